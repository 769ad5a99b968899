"""Short forms of texts that are too large for the window. Each says where the rest is."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..conventions import UNTRUSTED_CLOSE, is_untrusted
from ..tokens import estimate, fitting_length
from ..wording import Wording

ERROR_LINE = re.compile(
    r"(?i:error|fail|fatal|panic|exception|traceback|denied|refused|critical|timed out|not found|assert|segfault)"
    r"|✗|错误|失败"
)
_LINE_END = re.compile(r"\n|\\n")  # output inside a JSON string has its line ends escaped
_WHOLE_LINES = re.compile(f".*(?:{_LINE_END.pattern})", re.DOTALL)
_WORD_WITH_DIGIT = re.compile(r"\b[^\W\d]*+\d\w*+")
_MARKER_TOKENS = 60  # the line that says where the rest is
_MIN_SHOWN_TOKENS = 30  # a marker with less beside it shows nothing
_MAX_CHARS_PER_TOKEN = 6  # so much text is enough to cut an excerpt from
_MAX_ERROR_LINE_CHARS = 240  # the rest of such a line is usually data
_MAX_ERROR_LINES = 400  # of different wording; more would never fit
_END_SHARE = 0.3  # of the room, for each end of a log
_ERROR_SHARE = 0.4  # and for the error lines between them
_MAX_ADDED_CHARS = 400  # that tidying puts in front of a text


@dataclass(frozen=True)
class Source:
    """The archived message that a text comes from. Markers name positions in it, since `recall` takes those."""

    id: str
    original: str
    wording: Wording
    start: int = 0  # of the text in the original

    def position_after(self, shown: str) -> int:
        """Where the original goes on after the start of the text. It errs early, so that paging leaves no gap."""
        if self.original.startswith(shown, self.start):
            return self.start + len(shown)
        last_line = shown.rstrip("\n").rpartition("\n")[2]
        earliest = self.start + max(len(shown) - len(last_line) - _MAX_ADDED_CHARS, 0)
        for spelling in (last_line, json.dumps(last_line, ensure_ascii=False)[1:-1], json.dumps(last_line)[1:-1]):
            if (place := self.original.find(spelling, earliest)) >= 0:
                return place + len(spelling)
        return earliest


def page_end(text: str, start: int, length: int) -> int:
    """The end of a page of at most `length` characters: after a line, where one ends in its second half."""
    stop = start + max(length, 1)
    if stop >= len(text):
        return len(text)
    lines = _WHOLE_LINES.match(text, start + length // 2, stop)
    return lines.end() if lines else stop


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
    gap = source.wording.say("marker.gap", id=source.id)
    error_room = int(room * _ERROR_SHARE) - 2 * estimate(gap) if errors else 0
    middle = _error_lines(text, head_end, tail_start, error_room)
    marker = source.wording.say(
        "marker.gaps",
        id=source.id,
        shown=head_end + sum(map(len, middle)) + len(text) - tail_start,
        length=len(source.original),
        offset=source.position_after(text[:head_end]),
    )
    return "\n".join([text[:head_end], marker, *middle, *([gap] if middle else []), text[tail_start:]])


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


def _error_lines(text: str, start: int, stop: int, tokens: int) -> list[str]:
    """One line of each wording, so that a repeated warning cannot crowd out the one real failure."""
    by_wording: dict[str, str] = {}
    while tokens > 0 and len(by_wording) < _MAX_ERROR_LINES and (hit := ERROR_LINE.search(text, start, stop)):
        before = _LINE_END.split(text[max(start, hit.start() - _MAX_ERROR_LINE_CHARS // 2) : hit.start()])[-1]
        after = _LINE_END.split(text[hit.start() : min(stop, hit.start() + _MAX_ERROR_LINE_CHARS)])[0]
        by_wording.setdefault(_WORD_WITH_DIGIT.sub("", before + after), before + after)
        start = hit.start() + len(after)
    lines = list(by_wording.values())
    outside_in = sorted(range(len(lines)), key=lambda place: min(place, len(lines) - 1 - place))
    kept = set(fitting_lines([lines[place] for place in outside_in], tokens))
    return [line for line in lines if line in kept]
