"""What the conversation knows of one file: the lines that were read, with the edits made since."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ..results.calls import FileEdit

_NEAR_LINES = 20  # this far from an edit, a line is half as likely to be edited next as the edit's own
_FOCUSED_READ_LINES = 60  # a read of no more than this shows what the model was after
_WRITTEN_WEIGHT = 0.4  # of a line that an edit wrote, against 1 for one that a focused read showed
_SAME_FILE_WEIGHT = 0.15  # of any line of a file that was edited
_MIN_TELLING_CHARS = 12  # a shorter line, such as a brace, stands in many places


@dataclass(slots=True)
class Line:
    number: int  # 0 where it is not known
    text: str
    use: float = 0.0  # how much, and how lately, the model has worked with it


@dataclass
class FileView:
    """Call `read` and `edit` in the order of the calls. `weight` is lower for an older call."""

    path: str
    last_id: str = ""  # of the latest result that changed this view
    numbers_exact: bool = True  # false once an edit at an unknown place may have moved lines
    lines: list[Line] = field(default_factory=list)  # those with a number, in order
    unplaced: list[list[Line]] = field(default_factory=list)  # runs of lines whose numbers are not known

    def read(self, shown: list[tuple[int, str]], weight: float) -> None:
        """Take a read in. It replaces what was known of its lines, and all else if it shows that the file changed."""
        if not shown:
            return
        use_of = {line.text: line.use for run in self.runs() for line in run if is_telling(line.text)}
        known = {line.number: line.text for line in self.lines}
        if not self.numbers_exact:
            self.unplaced = [[Line(0, line.text, line.use) for line in run] for run in self.runs()]
            self.lines = []
        elif any(known.get(number, text) != text for number, text in shown):
            self.unplaced = []
            self.lines = []
        self._drop_unplaced({text.strip() for _, text in shown if is_telling(text)})
        gain = weight * min(_FOCUSED_READ_LINES / len(shown), 1.0) ** 0.5
        fresh = [Line(number, text, use_of.get(text, 0.0) + gain) for number, text in shown]
        others = [line for line in self.lines if not shown[0][0] <= line.number <= shown[-1][0]]
        self.lines = sorted([*others, *fresh], key=lambda line: line.number)
        self.numbers_exact = True

    def edit(self, edit: FileEdit, weight: float) -> None:
        """Apply an edit that its result confirmed."""
        for run in self.runs():
            for line in run:
                line.use += weight * _SAME_FILE_WEIGHT
        if edit.old is None:
            self.lines = []
            self.unplaced = []
            self.read(list(enumerate(edit.new.splitlines(), 1)), weight)
            return
        found = False
        for run in reversed(list(self.runs())):  # from the end, since an edit moves the lines after it
            if edit.old and (edit.everywhere or not found):
                found = self._replace(run, edit, weight) or found
        if not found:
            self.forget(edit)
            new = [Line(0, text, weight * _WRITTEN_WEIGHT) for text in edit.new.splitlines()]
            self.unplaced += [new] if new else []

    def forget(self, edit: FileEdit) -> None:
        """Drop the lines that an edit may have changed, where it cannot be applied or may not have been made."""
        if edit.old is None:
            self.lines = []
            self.unplaced = []
            return
        replaced = set(filter(is_telling, (text.strip() for text in edit.old.splitlines())))
        self.lines = [line for line in self.lines if line.text.strip() not in replaced]
        self._drop_unplaced(replaced)
        self.numbers_exact = self.numbers_exact and edit.old.count("\n") == edit.new.count("\n")

    def runs(self) -> Iterator[list[Line]]:
        """The stretches of lines that are known to follow one another."""
        start = 0
        for place in range(1, len(self.lines) + 1):
            if place == len(self.lines) or self.lines[place].number != self.lines[place - 1].number + 1:
                yield self.lines[start:place]
                start = place
        yield from self.unplaced

    def _drop_unplaced(self, texts: set[str]) -> None:
        """Take these lines out of the unplaced runs, and with them any piece too plain to be recognised."""
        pieces = []
        for run in self.unplaced:
            pieces += [
                list(piece) for dropped, piece in groupby(run, lambda line: line.text.strip() in texts) if not dropped
            ]
        self.unplaced = [piece for piece in pieces if any(is_telling(line.text) for line in piece)]

    def _replace(self, run: list[Line], edit: FileEdit, weight: float) -> bool:
        assert edit.old
        text = "\n".join(line.text for line in run) + "\n"
        place = text.find(edit.old)
        if place < 0:
            return False
        texts = text.replace(edit.old, edit.new, -1 if edit.everywhere else 1).removesuffix("\n").split("\n")
        first = text.count("\n", 0, place)
        last = first + edit.new.count("\n")
        growth = len(texts) - len(run)
        start = run[0].number
        edited = []
        for index, line_text in enumerate(texts):
            old_index = min(index, first) if index <= last else index - growth
            distance = max(first - index, index - last, 0)
            use = run[max(min(old_index, len(run) - 1), 0)].use
            use += weight * _WRITTEN_WEIGHT * _NEAR_LINES / (_NEAR_LINES + distance)
            edited.append(Line(start + index if start else 0, line_text, use))
        if not start:
            run[:] = edited
            self.numbers_exact = self.numbers_exact and not growth
            return True
        after = [Line(line.number + growth, line.text, line.use) for line in self.lines if line.number > run[-1].number]
        self.lines = [*(line for line in self.lines if line.number < start), *edited, *after]
        return True


def is_telling(text: str) -> bool:
    return len(text.strip()) >= _MIN_TELLING_CHARS
