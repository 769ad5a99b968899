"""Short forms of texts that are too large for the window. Each says where the rest is."""

from __future__ import annotations

import re

from ..conventions import UNTRUSTED_CLOSE, UNTRUSTED_OPEN
from ..tokens import estimate, fitting_length
from ..wording import Wording

ERROR_LINE = re.compile(
    r"(?i:error|fail|fatal|panic|exception|traceback|denied|refused|critical|timed out|not found|assert|segfault)"
    r"|✗|错误|失败"
)
_LINE_END = re.compile(r"\n|\\n")  # output inside a JSON string has its line ends escaped
_MARKER_TOKENS = 60
_ERROR_LINE_LENGTH = 240
_MOST_ERROR_LINES = 400


def lines_of(text: str) -> list[str]:
    return _LINE_END.split(text)


def page_end(text: str, start: int, length: int) -> int:
    """The end of a page of at most `length` characters: after a line, where one ends in its second half."""
    stop = start + max(length, 1)
    if stop >= len(text):
        return len(text)
    return max((end.end() for end in _LINE_END.finditer(text, start + length // 2, stop)), default=stop)


def first_page(text: str, message_id: str, tokens: int, wording: Wording) -> str:
    """For files and skills, which are read in order and without gaps."""
    stop = page_end(text, 0, fitting_length(text, tokens - _MARKER_TOKENS))
    closing = UNTRUSTED_CLOSE if text.startswith(UNTRUSTED_OPEN) else ""
    marker = wording.say("marker.page", id=message_id, start=0, stop=stop, length=len(text))
    return "\n".join(filter(None, (text[:stop], closing, marker)))


def ends_and_errors(text: str, message_id: str, tokens: int, wording: Wording, *, errors: bool = True) -> str:
    """For logs and command output: the start, the lines that report trouble, and the end."""
    room = max(tokens - _MARKER_TOKENS, 30)
    stop = page_end(text, 0, fitting_length(text, room * 3 // 10 if errors else room * 7 // 10))
    last = text[max(stop, len(text) - room * 6) :]
    start = len(text) - fitting_length(last[::-1], room * 3 // 10)
    if line_end := _LINE_END.search(text, start, (start + len(text)) // 2):
        start = line_end.end()
    gap = wording.say("marker.gap", id=message_id)
    middle = _error_lines(text, stop, start, room * 4 // 10 - 2 * estimate(gap)) if errors else []
    shown = stop + len(text) - start + sum(map(len, middle))
    marker = wording.say("marker.gaps", id=message_id, shown=shown, length=len(text), offset=stop)
    return "\n".join([text[:stop], marker, *middle, *([gap] if middle else []), text[start:]])


def _error_lines(text: str, start: int, stop: int, tokens: int) -> list[str]:
    """One line of each wording, so that a repeated warning cannot crowd out the one real failure."""
    by_wording: dict[str, str] = {}
    while len(by_wording) < _MOST_ERROR_LINES and (hit := ERROR_LINE.search(text, start, stop)):
        before = lines_of(text[max(start, hit.start() - _ERROR_LINE_LENGTH // 2) : hit.start()])[-1]
        after = lines_of(text[hit.start() : min(stop, hit.start() + _ERROR_LINE_LENGTH)])[0]
        by_wording.setdefault(re.sub(r"\w*\d\w*", "", before + after), before + after)
        start = hit.start() + len(after)
    lines, kept = list(by_wording.values()), set[int]()
    for place in sorted(range(len(lines)), key=lambda place: min(place, len(lines) - 1 - place)):
        if (tokens := tokens - estimate(lines[place]) - 1) < 0:
            break
        kept.add(place)
    return [lines[place] for place in sorted(kept)]
