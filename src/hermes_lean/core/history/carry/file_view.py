"""What is known of one file: the lines that were read, with the edits that applied exactly since."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import groupby
from operator import attrgetter

from ..results.calls import FileEdit
from .file_pages import FilePage

_HALF_LIFE_MESSAGES = 10  # of a line's use
_NEAR_LINES = 20  # this far from an edit, a line is half as likely to be edited next as the edit's own
_FOCUSED_READ_LINES = 60  # a read of no more than this shows what the model was after
_WRITTEN_WEIGHT = 0.4  # of a line that an edit wrote, against 1 for one that a focused read showed
_SAME_FILE_WEIGHT = 0.15  # of any line of a file that was edited
_LIKENESS = 0.75  # a lenient tool may take a line that is this like a quoted one for it
_LOOSE_STRETCH = 2  # and a place with this many times as many lines for the quoted ones
_UNPLACED_STEP = 1_000_000  # between the numbers of two runs whose places are not known
_IN_DOUBT = -1  # as `seen`: before any call that may have changed the line
_MIN_TELLING_CHARS = 12  # a shorter line, such as a brace, stands in many places
_NUMBER = attrgetter("number")


@dataclass(slots=True)
class Line:
    """A line in one view. It is changed in place, since each call on a file touches all of its lines."""

    number: int  # negative where the place is not known; such lines still count up within their run
    text: str
    use: float  # how much, and how lately, the model has worked with it
    seen: int  # the number of the latest result that showed it to be in the file


@dataclass
class FileView:
    """For each result in turn, call `advance`, and then `read`, `edit` or `end`."""

    path: str
    latest: int = 0  # the number of the latest result that read or edited the file
    was_read: bool = False
    was_written: bool = False  # as a whole
    is_worked_on: bool = False  # edited, read again or read from a chosen line on; else it was only glanced at
    from_disk: bool = False
    has_end: bool = False  # the last of the lines is the file's last
    numbers_exact: bool = True
    lines: list[Line] = field(default_factory=list)  # in the file's order
    former: list[Line] = field(default_factory=list)  # what it had when it last ended. Only their use still counts

    @property
    def is_whole(self) -> bool:
        return self.has_end and [line.number for line in self.lines] == list(range(1, len(self.lines) + 1))

    def advance(self, number: int) -> None:
        """Go on to the result with this number."""
        fading = self.fading(number)
        for line in (*self.lines, *self.former):
            line.use *= fading
        self.latest = number

    def fading(self, number: int) -> float:
        """The share of the lines' use that is left at a later message."""
        return float(0.5 ** ((number - self.latest) / _HALF_LIFE_MESSAGES))

    def read(self, page: FilePage) -> None:
        """Take a page in. Other lines stay only if it agrees with them, and has not found the file shorter."""
        use_of = self._use_by_text()
        is_whole = page.first == 1 and page.reaches_end
        if is_whole or (self.numbers_exact and not self.agrees_with(page)):
            self.end()
        elif not self.agrees_with(page):  # the lines may only have moved
            self._unplace(self.runs())
        shown = {text.strip() for text in page.lines.values() if is_telling(text)}
        self.lines = [line for line in self.lines if line.number > 0 or line.text.strip() not in shown]
        others = [line for line in self.lines if not page.first <= line.number <= page.last]
        is_placed = page.numbers_exact or any(is_telling(page.lines.get(line.number, "")) for line in self.lines)
        has_numbers = any(line.number > 0 for line in others)
        self.numbers_exact = is_placed and self.numbers_exact if has_numbers else page.numbers_exact
        self.has_end = page.reaches_end or (self.has_end and bool(others))
        gain = min(_FOCUSED_READ_LINES / max(len(page.lines), 1), 1.0) ** 0.5
        fresh = [Line(number, text, use_of.get(text, 0.0) + gain, self.latest) for number, text in page.lines.items()]
        self.lines = sorted([*others, *fresh], key=_NUMBER)

    def agrees_with(self, page: FilePage) -> bool:
        """Whether the page neither has another text at a known line's place, nor finds the file's end before it."""
        if page.reaches_end and self.lines and self.lines[-1].number > page.last:
            return False
        return all(page.lines.get(line.number, line.text) == line.text for line in self.lines)

    def edit(self, edit: FileEdit) -> bool:
        """Apply an edit that its result confirmed. False, with the lines as they were, unless its place is certain."""
        self.is_worked_on = True
        if edit.old is None:
            self.was_written = True
            self.end()
            self.read(FilePage.of_text(edit.new))
            return True
        old, new = (text.replace("\r\n", "\n") for text in (edit.old, edit.new))
        runs = list(self.runs())
        counts = [text_of(run).count(old) if old else 0 for run in runs]
        if not any(counts) or (sum(counts) > 1 and not edit.everywhere):
            return False
        if edit.everywhere and "\n" in old and not self.is_whole:  # a place may lie half outside the known lines
            return False
        self.lines = []
        shift = 0
        for run, count in zip(runs, counts, strict=True):
            edited = self._replaced(run, old, new) if count else run
            first = run[0].number + shift
            if run[0].number > 0:
                shift += len(edited) - len(run)
            elif len(edited) != len(run):
                self.numbers_exact = False
            for number, line in enumerate(edited, first):
                line.number = number
                line.use += _SAME_FILE_WEIGHT
            self.lines += edited
        # It may have had places that were never read, and hosts differ on whether a line that is emptied stays.
        if (edit.everywhere and "\n" in new and not self.is_whole) or not (new or old.endswith("\n")):
            self.numbers_exact = False
        return True

    def edit_elsewhere(self, edit: FileEdit) -> None:
        """Take in an edit whose place is not known: it was loose, or in lines that were never read.

        Lines stay only where the second is possible and they are far from any like the quoted ones. They are then in
        doubt, as is the new text, which a lenient tool may have indented.
        """
        quoted = (edit.old or "").split("\n")
        may_be_unread = any(map(is_telling, quoted)) and not self.is_whole
        runs = [part for run in self.runs() for part in _parts_unlike(run, quoted)] if may_be_unread else []
        numbers_exact = self.numbers_exact and (edit.old or "").count("\n") == edit.new.count("\n")
        self.end()
        use = _WRITTEN_WEIGHT + _SAME_FILE_WEIGHT
        written = [Line(0, text, use, _IN_DOUBT) for text in FilePage.of_text(edit.new).lines.values()]
        kept = [[Line(line.number, line.text, line.use + _SAME_FILE_WEIGHT, _IN_DOUBT) for line in run] for run in runs]
        self._unplace([written, *(run for run in kept if run[0].number < 0)])
        self.lines += [line for run in kept for line in run if line.number > 0]
        self.numbers_exact = numbers_exact

    def end(self) -> None:
        """Forget the lines, since the file may no longer hold them."""
        if self.lines:
            texts = {line.text for line in self.lines}
            self.former = [*(line for line in self.former if line.text not in texts), *self.lines]
        self.lines = []
        self.numbers_exact = True
        self.has_end = False

    def most_used(self) -> int:
        """The number of the line that the model has worked with most."""
        return max([*self.former, *self.lines], key=lambda line: line.use, default=Line(0, "", 0, 0)).number

    def as_on_disk(self, page: FilePage, number: int) -> FileView:
        """A view of a page that was just read from disk. A line has the use of the same text, or of one near its place.

        Of a file that the model wrote and never read, only its own lines are taken.
        """
        known = [*self.former, *self.lines]
        use_of = self._use_by_text()
        use_at = {line.number: line.use for line in known}
        texts = {line.text for line in known}
        lines = []
        near, near_use = 0, 0.0
        for place, text in page.lines.items():
            if use := use_of.get(text) or use_at.get(place):
                near, near_use = place, use
            if self.was_read or text in texts:
                lines.append(Line(place, text, near_use if place - near <= _NEAR_LINES else 0.0, number))
        return replace(self, lines=lines, former=[], numbers_exact=True, from_disk=True)

    def runs(self) -> Iterator[list[Line]]:
        """The stretches of lines that are known to follow one another."""
        start = 0
        for place in range(1, len(self.lines) + 1):
            if place == len(self.lines) or self.lines[place].number > self.lines[place - 1].number + 1:
                yield self.lines[start:place]
                start = place

    def _unplace(self, runs: Iterable[list[Line]]) -> None:
        """Keep just these runs, without their places."""
        numbered = enumerate(list(runs), 1)
        lines = (
            replace(line, number=place) for n, run in numbered for place, line in enumerate(run, -n * _UNPLACED_STEP)
        )
        self.lines = sorted(lines, key=_NUMBER)
        self.has_end = False

    def _use_by_text(self) -> dict[str, float]:
        return {line.text: line.use for line in (*self.former, *self.lines) if is_telling(line.text)}

    def _replaced(self, run: list[Line], old: str, new: str) -> list[Line]:
        """A run with the edit made, and not yet numbered. Lines gain use by their nearness to its first place."""
        text = text_of(run)
        # The last piece is empty, or else is joined to a line that is not known.
        texts = text.replace(old, new).split("\n")[:-1]
        first = text.count("\n", 0, text.find(old))
        last = first + new.count("\n")
        growth = len(texts) - len(run)
        gain = _WRITTEN_WEIGHT * _NEAR_LINES
        edited = []
        for index, line_text in enumerate(texts):
            if index < first:
                before, distance = run[index], first - index
            elif index <= last:
                before, distance = run[first], 0
            else:
                before, distance = run[max(index - growth, 0)], index - last
            edited.append(Line(0, line_text, before.use + gain / (_NEAR_LINES + distance), before.seen))
        return edited


def _parts_unlike(run: list[Line], quoted: list[str]) -> list[list[Line]]:
    """What is left of a run without each place where a lenient tool may have found the quoted lines."""
    texts = {line.text.strip() for line in run}
    alike: set[str] = set()
    for wanted in {line.strip() for line in quoted if is_telling(line)}:
        alike.update(text for text in texts if wanted in text)
        alike.update(get_close_matches(wanted, texts, len(texts), _LIKENESS))
    reach = len(quoted) * _LOOSE_STRETCH
    suspects = (line.number for line in run if line.text.strip() in alike)
    near = {number for suspect in suspects for number in range(suspect - reach, suspect + reach + 1)}
    return [list(part) for is_near, part in groupby(run, lambda line: line.number in near) if not is_near]


def text_of(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def is_telling(text: str) -> bool:
    return len(text.strip()) >= _MIN_TELLING_CHARS
