"""Finds the sentences of a context file that forbid or require something, so that they can stay while the rest waits.

A rule such as "never force-push" has to be in view before the call that would bring its section.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .. import data
from ..language.needs import needle, padded, phrases
from ..language.words import fold
from .sections import Section, without_code

_MAX_WHOLE_CHARS = 140  # an item or paragraph up to this is quoted whole, so that its rule keeps its exception
_HEADING_DEPTH = -2  # of what leads into a list, against the indentation of its items
_PARAGRAPH_DEPTH = -1
_BLOCK_START = re.compile(r"\n\s*?\n|\n(?=[ \t]*(?:[-*+•] |\d+[.)] |[#|]))")
_BLANKED_CODE = re.compile(r"(:\s*)?(\0+)")
_ITEM = re.compile(r"([ \t]*)(?:[-*+•]|\d+[.)]) ")
_HEADING = re.compile(r"^ {0,3}#{1,6}\s.*$|^\*\*[^*\n]+\*\*:?[ \t\r]*$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\w\.) +(?![a-z])|(?<=[。！？])")
_POINTS_BACK = re.compile(r"\b(?:it|that|this|so|them|these|those|there)\b(?! \w)", re.IGNORECASE)
_QUALIFIES = re.compile(r"(?:but|except|unless|otherwise|instead|the (?:\w+ )?exception)\b", re.IGNORECASE)


class Rule(NamedTuple):
    """A sentence or an item on one line, after the words that lead into it."""

    text: str
    forbids: bool


def rules_of(section: Section) -> list[Rule]:
    """The section's rules, in order. Each item under "Never:" is one, and is never quoted without that word."""
    found = []
    for lead, block in _blocks(section):
        for statement in _statements(block):
            text = f"{lead}{statement}"
            openings = (padded(fold(sentence)) for sentence in _SENTENCE_END.split(statement))
            if _has_cue(text) or any(opening.startswith(_needles("opening")) for opening in openings):
                found.append(Rule(text, _has(text, "forbidding")))
    return list(dict.fromkeys(found))


def _blocks(section: Section) -> Iterator[tuple[str, str]]:
    """Each paragraph and item, with what leads into it: headings, a line that ends in a colon, and outer items."""
    above = [title for title in section.headings if _has_cue(title)]
    leads: list[tuple[int, str]] = []
    for block in _BLOCK_START.split(_HEADING.sub(r"\n\n\g<0>\n\n", _prose(section.text))):
        item = _ITEM.match(block)
        is_heading = bool(_HEADING.match(block.strip()))
        depth = len(item[1]) if item else _HEADING_DEPTH if is_heading else _PARAGRAPH_DEPTH
        text = " ".join(block[item.end() if item else 0 :].split())
        if not text:
            continue
        leads = [lead for lead in leads if lead[0] < depth]
        if is_heading:
            title = text.strip(" #*:")
            leads += [] if title in section.headings else [(depth, title)]
            continue
        *before, last = _SENTENCE_END.sub("\n", text).strip().split("\n")
        leads_on = last.rstrip("*_").endswith((":", "："))
        lead_in = "".join(f"{lead}: " for lead in (*above, *(lead for _, lead in leads)))
        yield lead_in, " ".join(before) if leads_on else text
        if item or leads_on:
            leads.append((depth, last.rstrip("*_:：.")))


def _prose(text: str) -> str:
    """The text without its blocks of code. One that a colon announces becomes an item, on one line."""

    def item(block: re.Match[str]) -> str:
        lines = text[block.start(2) : block.end(2)].splitlines()[1:-1]
        return f"{block[1]}\n- {'; '.join(lines)}\n\n" if block[1] else "\n\n"

    return _BLANKED_CODE.sub(item, without_code(text))


def _statements(block: str) -> list[str]:
    """A short block whole, or else its sentences. One that leans on the sentence before it stays with that."""
    statements: list[str] = []
    for sentence in filter(None, _SENTENCE_END.split(block)):
        leans = _QUALIFIES.match(sentence) or (_POINTS_BACK.search(sentence) and _has_cue(sentence))
        if statements and (leans or len(block) <= _MAX_WHOLE_CHARS):
            statements[-1] += f" {sentence}"
        else:
            statements.append(sentence)
    return statements


def _has_cue(text: str) -> bool:
    return _has(text, "forbidding") or _has(text, "requiring")


def _has(text: str, name: str) -> bool:
    spaced = padded(fold(text))
    return any(phrase in spaced for phrase in _needles(name))


@cache
def _needles(name: str) -> tuple[str, ...]:
    return tuple(map(needle, phrases(data.load("rules")[name])))
