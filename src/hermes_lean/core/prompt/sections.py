"""Cuts a Markdown or plain text into sections that can be read by themselves. Together they are the whole text."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..tokens import estimate, fitting_length

_PART_TOKENS = 250  # of a text that has no headings to go by: a few paragraphs
_BOLD_LEVEL = 7  # a line in bold serves as a heading below all real ones
_FENCED = re.compile(r"^[ \t]*+(`{3,}+(?=[^`\n]*+$)|~{3,}+).*?^[ \t]*+\1[`~]*+[ \t\r]*+$", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(
    r"^ {0,3}(?P<hashes>#{1,6})[^\S\n]++(?P<marked>\S.*)"
    r"|(?:\A|(?<=\n\n)|(?<=\n\r\n))(?P<underlined>\w.*)\n(?P<line>={3,}|-{3,})[ \t\r]*$"
    r"|^\*\*(?P<bold>[^*\n]++)\*\*:?[ \t\r]*$",
    re.MULTILINE,
)
# Where a text without headings may be cut, the best first: a paragraph, an item, a line, a sentence, a word.
_BREAKS = tuple(map(re.compile, (r"\n\s*\n(?=\S)", r"\n(?=[-*+] |\d+[.)] )", r"\n", r"[.!?] +|[。！？]", r"\s")))


class Section(NamedTuple):
    """A stretch of a text, and the headings that it stands under, the outermost first."""

    headings: tuple[str, ...]  # none for the text's opening
    text: str
    is_part: bool = False  # of a longer text under those headings


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def split(text: str, max_tokens: int) -> list[Section]:
    """The opening, which runs to the first heading that follows some text, and then each section.

    A section keeps its subsections unless it is larger than `max_tokens`. A text with no heading left comes in parts.
    """
    masked = without_code(text)
    headings = [_heading(match) for match in _HEADING.finditer(masked)]
    starts = [heading.start for heading in headings]

    def divided(start: int, stop: int, above: tuple[str, ...]) -> Iterator[Section]:
        inner = _after_text(text, start, headings[bisect_left(starts, start) : bisect_left(starts, stop)])
        if (above or not inner) and estimate(text[start:stop]) <= max_tokens:
            yield Section(above, text[start:stop])
        elif not inner:
            yield from (Section(above, part, is_part=True) for part in _parts(text[start:stop], masked[start:stop]))
        else:
            outermost = _outermost(inner)
            yield from divided(start, outermost[0].start, above)
            for heading, following in pairwise([*outermost, _Heading(stop, stop, 0, "")]):
                yield from divided(heading.start, following.start, (*above, heading.title))

    return list(divided(0, len(text), ()))


def without_code(text: str) -> str:
    """The text with each fenced block of code blanked out. A fence that is never closed is none."""
    return _FENCED.sub(lambda block: "\0" * len(block[0]), text)


def _heading(match: re.Match[str]) -> _Heading:
    if match["hashes"]:
        level = len(match["hashes"])
    elif match["line"]:
        level = 1 if match["line"].startswith("=") else 2
    else:
        level = _BOLD_LEVEL
    title = match["marked"] or match["underlined"] or match["bold"]
    return _Heading(match.start(), match.end(), level, title.strip(" \t\r#*:"))


def _after_text(text: str, start: int, headings: Sequence[_Heading]) -> Sequence[_Heading]:
    """The headings without those that the stretch begins with, since a heading alone is no section."""
    for place, heading in enumerate(headings):
        if text[start : heading.start].strip():
            return headings[place:]
        start = heading.end
    return []


def _outermost(headings: Sequence[_Heading]) -> list[_Heading]:
    """Those that stand under none of the others."""
    found = [headings[0]]
    for heading in headings[1:]:
        if heading.level <= found[-1].level:
            found.append(heading)
    return found


def _parts(text: str, masked: str) -> Iterator[str]:
    """The text in parts of about one size. A block of code is cut only where it is larger than a part."""
    start = 0
    while start < len(text):
        stop = start + fitting_length(text[start:], _PART_TOKENS)
        if stop < len(text):
            earliest = start + (stop - start) // 4
            searches = [(pattern, source) for source in (masked, text) for pattern in _BREAKS]
            found = (list(pattern.finditer(source, earliest, stop)) for pattern, source in searches)
            stop = next((breaks[-1].end() for breaks in found if breaks), stop)
        yield text[start:stop]
        start = stop
