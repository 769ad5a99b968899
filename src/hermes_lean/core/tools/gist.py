"""Shortens a description to its opening, its rules and the values that it lists. The patterns are in schemas.toml."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from .. import data

CUT_MARK = "…"

_MIN_SAVING_CHARS = 60  # to save less than this is not worth the loss, nor the remark that says so
_MAX_ITEM_CHARS = 110  # of a listed value and its explanation
_MAX_HEADING_CHARS = 80  # a longer one is a sentence, and stays only for its own sake
_MAX_READ_HEADING_CHARS = 300  # no real one is longer
_ITEM = re.compile(r"[-*•] |\d{1,2}[.)] ")
_LABEL = re.compile(r"#|[A-Z][\w ]{0,30}:")
_SENTENCE_END = re.compile(
    r"(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<!^\d\.)(?<!^\d\d\.)(?<=[^ ][.!?]) (?![a-z&|])|(?<=[。！？])"
)


@dataclass
class _Sentence:
    text: str
    block: int  # the number of its paragraph or item
    in_item: bool
    leads: bool  # it is the first sentence of an item, or the first under a heading
    heading: _Sentence | None  # of that list or section
    kept: str = ""

    @property
    def ending(self) -> str:
        """As much of a heading as is read again for each item under it."""
        return self.text[-_MAX_READ_HEADING_CHARS:]

    @property
    def is_heading(self) -> bool:
        return self.text.startswith("#") or self.text.rstrip("*").endswith((":", "："))


def tool_gist(text: str, opening_bytes: int, lists_values: Callable[[str], bool]) -> tuple[str, bool]:
    """A tool's description in short, and whether it was cut. A list stays if `lists_values` says so of its heading."""

    def is_needed(sentence: _Sentence) -> bool:
        return bool(sentence.leads and sentence.heading and lists_values(sentence.heading.ending))

    return _gist(text, opening_bytes, is_needed)


def parameter_gist(text: str, opening_bytes: int) -> str:
    """A parameter's description in short, with every sentence that gives a value or a format."""
    short, was_cut = _gist(text, opening_bytes, lambda sentence: sentence.leads or has("values", sentence.text))
    return f"{short} {CUT_MARK}" if was_cut and not short.endswith(CUT_MARK) else short


def has(pattern_name: str, text: str) -> bool:
    """Whether one of the general patterns occurs in a text."""
    return bool(_pattern(pattern_name).search(text))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(data.load("schemas")["general"][name], re.IGNORECASE)


def _gist(text: str, opening_bytes: int, is_needed: Callable[[_Sentence], bool]) -> tuple[str, bool]:
    sentences = list(_sentences(text))
    whole = _joined(sentences, lambda sentence: sentence.text)
    room = opening_bytes
    has_opening = False
    for sentence in sentences:
        room -= len(sentence.text.encode("utf-8", "replace"))
        if sentence.is_heading:
            continue  # it stays with what is under it, and so never dangles
        heading = sentence.heading
        under_rule = sentence.leads and heading is not None and has("rule", heading.ending)
        if room >= 0 or has("rule", sentence.text) or under_rule:
            sentence.kept = sentence.text
        elif is_needed(sentence):
            sentence.kept = _clipped(sentence.text, _MAX_ITEM_CHARS) if sentence.leads else sentence.text
        elif not has_opening:  # the first sentence is worth some overrun
            sentence.kept = _clipped(sentence.text, 2 * opening_bytes)
        if sentence.kept and heading and (sentence.leads or room >= 0 or len(heading.text) <= _MAX_HEADING_CHARS):
            heading.kept = heading.text
        has_opening = True
    short = _joined(sentences, lambda sentence: sentence.kept)
    if not short or len(whole) - len(short) < _MIN_SAVING_CHARS:
        return whole, False
    return short, True


def _sentences(text: str) -> Iterator[_Sentence]:
    heading = None
    previous = None
    for number, block in enumerate(_blocks(text)):
        is_item = bool(_ITEM.match(block))
        if previous and previous.in_item and not previous.is_heading and not is_item:
            heading = None  # the list has ended
        elif previous and heading and heading.in_item and is_item and not previous.in_item:
            heading = None  # that item introduced a passage, and this is the next item
        for place, part in enumerate(filter(None, map(str.strip, _split(block)))):
            leads = place == 0 and (is_item or (heading is not None and previous is heading))
            previous = _Sentence(part, number, is_item, leads, heading)
            yield previous
            if previous.is_heading:
                heading = previous


def _split(block: str) -> Iterator[str]:
    """The sentences of a block. One that ends inside a quotation goes on."""
    are_paired = block.count('"') % 2 == 0
    is_quoting = False
    parts: list[str] = []
    for part in _SENTENCE_END.split(block):
        parts.append(part)
        is_quoting ^= are_paired and part.count('"') % 2 == 1
        if not is_quoting:
            yield " ".join(parts)
            parts = []


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs, headings and the items of lists, each on one line."""
    lines: list[str] = []
    for written in text.splitlines():
        line = " ".join(written.split())
        after_heading = bool(lines) and (lines[-1].startswith("#") or lines[-1].endswith(":"))
        if lines and (not line or after_heading or _ITEM.match(line) or _LABEL.match(line)):
            yield " ".join(lines)
            lines = []
        if line:
            lines.append(line)
    if lines:
        yield " ".join(lines)


def _joined(sentences: list[_Sentence], text_of: Callable[[_Sentence], str]) -> str:
    """The texts, with a line for each paragraph or item."""
    lines: dict[int, list[str]] = {}
    for sentence in sentences:
        if text := text_of(sentence):
            lines.setdefault(sentence.block, []).append(text)
    return "\n".join(" ".join(line) for line in lines.values())


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + CUT_MARK
