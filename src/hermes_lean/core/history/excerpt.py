"""Short forms of texts that are too large for the window. Each cut says how much is gone, and never what it was."""

from __future__ import annotations

import heapq
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..conventions import UNTRUSTED_CLOSE, is_untrusted
from ..tokens import estimate, fitting_length
from ..wording import Wording

_ERROR_WORDS = (
    "error", "fail", "fatal", "panic", "exception", "traceback", "denied", "refused", "critical", "timed out",
    "not found", "assert", "segfault", "✗", "错误", "失败",
)  # fmt: skip
_LINE_END = re.compile(r"\r?\n|\r|\\n")  # output inside a JSON string has its line ends escaped
_WHOLE_LINES = re.compile(f".*(?:{_LINE_END.pattern})", re.DOTALL)
_WHOLE_WORDS = re.compile(r".*[ \t]", re.DOTALL)
_WORD_WITH_DIGIT = re.compile(r"\b[^\W\d]*+\d\w*+")
_MARKER_TOKENS = 60  # the line that says where the rest is
_MIN_SHOWN_TOKENS = 30  # a marker with less beside it shows nothing
_MAX_CHARS_PER_TOKEN = 6  # so much text is enough to cut an excerpt from
_MAX_ERROR_LINE_CHARS = 240  # the rest of such a line is usually data
_MAX_ERROR_LINES = 400  # more would never fit
_MAX_ALIKE_LINES = 5  # of those that differ only in their numbers
_GAP_TOKENS = 16  # the line that says how much is left out
_END_SHARE = 0.3  # of the room, for each end of a log
_ERROR_SHARE = 0.4  # and for the error lines between them


@dataclass(frozen=True)
class Source:
    """The archived message that a text comes from. Markers name positions in it, since `recall` takes those."""

    id: str
    original: str
    wording: Wording
    start: int = 0  # of the text in the original
    heading_chars: int = 0  # at the start of the text, which the original has in another place

    def position_after(self, shown: str) -> int:
        """Where the original goes on after the start of the text. It errs early, so that paging leaves no gap."""
        shown = shown[self.heading_chars :]
        for spelling in (shown, json.dumps(shown, ensure_ascii=False)[1:-1], json.dumps(shown)[1:-1]):
            if (place := self.original.find(spelling, self.start)) >= 0:
                return place + len(spelling)
        return self.start + len(shown)


def has_error_word(line: str) -> bool:
    return any(map(_lower(line).__contains__, _ERROR_WORDS))


def page_end(text: str, start: int, length: int) -> int:
    """The end of a page of at most `length` characters: after a line or else a word that ends in its second half.

    Half of a key would not be masked, and half of a number is another number.
    """
    stop = start + max(length, 1)
    if stop >= len(text):
        return len(text)
    middle = start + length // 2
    whole = _WHOLE_LINES.match(text, middle, stop) or _WHOLE_WORDS.match(text, middle, stop)
    return whole.end() if whole else stop


def first_page(text: str, source: Source, tokens: int) -> str:
    """The start of a text that is read in order and without gaps, such as a file or a skill."""
    if estimate(text) <= tokens:
        return text
    page = text[: page_end(text, 0, fitting_length(text, max(tokens - _MARKER_TOKENS, _MIN_SHOWN_TOKENS)))]
    stop = source.position_after(page)
    marker = source.wording.say("marker.page", id=source.id, start=source.start, stop=stop, length=len(source.original))
    return "\n".join(filter(None, (page, UNTRUSTED_CLOSE if is_untrusted(text) else "", marker)))


def ends_and_errors(text: str, source: Source, tokens: int, *, errors: bool = True) -> str:
    """The start of a log, the lines that report trouble, and its end. Without `errors`, more of the start."""
    if estimate(text) <= tokens:
        return text
    room = max(tokens - _MARKER_TOKENS, _MIN_SHOWN_TOKENS)
    head_share = _END_SHARE if errors else _END_SHARE + _ERROR_SHARE
    head_end = page_end(text, 0, fitting_length(text, int(room * head_share)))
    last = text[max(head_end, len(text) - room * _MAX_CHARS_PER_TOKEN) :]
    tail_start = len(text) - fitting_length(last[::-1], int(room * _END_SHARE))
    if line_end := _LINE_END.search(text, tail_start, (tail_start + len(text)) // 2):
        tail_start = line_end.end()
    middle = _error_lines(text, head_end, tail_start, int(room * _ERROR_SHARE) if errors else 0)
    offset = source.position_after(text[:head_end])
    pieces = [text[:head_end]]
    position = head_end
    marker = "marker.first_cut"
    for start, stop in [*middle, (tail_start, len(text))]:
        if start > position:
            amount = _amount(text, position, start, source.wording)
            pieces += ["" if pieces[-1].endswith("\n") else "\n"]
            pieces += [source.wording.say(marker, id=source.id, amount=amount, offset=offset), "\n"]
            marker = "marker.cut"
        pieces.append(text[start:stop])
        position = stop
    return "".join(pieces)


def fitting_lines(lines: Sequence[str], tokens: float) -> list[str]:
    """Those of the lines that fit, earlier ones first. One that is too long is passed over."""
    kept = []
    for line in lines:
        if tokens < 3:
            break
        size = estimate(line) + 1
        if size <= tokens:
            tokens -= size
            kept.append(line)
    return kept


def _amount(text: str, start: int, stop: int, wording: Wording) -> str:
    """The size of a cut: in lines where it takes whole ones."""
    if text[start - 1] == text[stop - 1] == "\n":
        return wording.say("amount.lines", count=text.count("\n", start, stop))
    return wording.say("amount.characters", count=stop - start)


def _error_lines(text: str, start: int, stop: int, tokens: int) -> list[tuple[int, int]]:
    """Where the error lines are that fit. One of each wording comes first, so that no warning hides the rest."""
    alike = Counter[str]()
    found = []
    for line_start, line_stop in _lines_with_errors(text, start, stop) if tokens else ():
        wording = _WORD_WITH_DIGIT.sub("", text[line_start:line_stop])
        alike[wording] += 1
        if alike[wording] <= _MAX_ALIKE_LINES:
            found.append((alike[wording], line_start, line_stop))
        if len(found) == _MAX_ERROR_LINES:
            break
    kept: dict[int, int] = {}
    outside_in = sorted(range(len(found)), key=lambda place: (found[place][0], min(place, len(found) - 1 - place)))
    for _, line_start, line_stop in (found[place] for place in outside_in):
        adjoins = line_stop in kept or line_start in kept.values()
        size = estimate(text[line_start:line_stop]) + (0 if adjoins else _GAP_TOKENS)
        if size <= tokens:
            tokens -= size
            kept[line_start] = line_stop
    return sorted(kept.items())


def _lines_with_errors(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Where each starts and stops, with its line end. Of a long line, only the part around the word."""
    lower = _lower(text)
    # One pass for each word is ten times as fast as one pattern for them all.
    for hit in heapq.merge(*(_places_of(word, lower, start, stop) for word in _ERROR_WORDS)):
        if hit < start:
            continue
        earliest = max(start, hit - _MAX_ERROR_LINE_CHARS // 2)
        latest = min(stop, hit + _MAX_ERROR_LINE_CHARS)
        before = _WHOLE_LINES.match(text, earliest, hit)
        line_end = _LINE_END.search(text, hit, latest)
        start = line_end.end() if line_end else latest
        yield before.end() if before else earliest, start


def _places_of(word: str, text: str, start: int, stop: int) -> Iterator[int]:
    while (start := text.find(word, start, stop)) >= 0:
        yield start
        start += 1


def _lower(text: str) -> str:
    """The text in lower case, with each character in its place. Only the dotted I would become two."""
    return text.replace("İ", "i").lower()
