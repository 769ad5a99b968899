"""Hermes' own guidance in the system prompt: recognised exactly, then shortened or moved to the tool it is about.

The prompt has no markers. It runs: identity or SOUL.md, guidance, context files, memory, the date. Releases after
0.19 put the platform hint and the skills between the context files and the memory.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from .. import data
from ..conventions import CONTEXT_FILES_START
from ..wording import Wording
from .context_files import ContextFile, find_files
from .skills import Skill, parse_index

SKILLS_INDEX = "skills_index"
_HEAD_CHARS = 24  # characters that are hashed to see whether a block may start at a place
_NOTHING: Mapping[str, str] = MappingProxyType({})
_LINE_START = re.compile(r"^(?=\S)", re.MULTILINE)
_INDEX = re.compile(r"<available_skills>\n( {2}\S(?:(?!<available_skills>).)*?)\n</available_skills>", re.DOTALL)
_MARKER = re.compile(r"^\[.+\]$", re.MULTILINE)
_SAFETY_SECTION = re.compile(r"^#+ [^\n]*Safety.*?(?=\n+#|\Z)", re.MULTILINE | re.DOTALL)
_MEMORY_OR_DATE = re.compile(r"^(?:═{10}|Conversation started: )", re.MULTILINE)
_PROFILE = re.compile(r"^Active Hermes profile: ", re.MULTILINE)
_PLUGIN_SECTIONS = re.compile(r"^<!-- hermes-plugin-sections:start", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class GuidanceBlock:
    """One piece of Hermes' guidance, and its place in the prompt."""

    name: str
    tool: str  # the tool that brings it into the prompt, if any
    span: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Prompt:
    """A shortened system prompt, and what was taken out of it to be shown elsewhere."""

    text: str
    tool_notes: Mapping[str, str]  # guidance that goes with a tool, by the tool's name
    skills: tuple[Skill, ...]
    files: tuple[ContextFile, ...] = ()  # they are whole in `text`


def fingerprint(text: str) -> str:
    """What recognises a text without holding it: digests of its start and of the whole, and its length."""
    return f"{_digest(text[:_HEAD_CHARS])} {len(text)} {_digest(text)}"


def shorten_prompt(
    text: str,
    known: Mapping[str, str] = _NOTHING,
    protected: Sequence[str] = (),
    request_toolset_name: str = Wording.request_toolset,
    read_file: Callable[[str], str] = lambda name: "",
) -> Prompt:
    """The prompt with Hermes' guidance shortened. `known` has the host's own blocks, `protected` the user's texts."""
    rules = data.load("guidance")
    notes: dict[str, str] = {}
    skills: tuple[Skill, ...] = ()
    pieces = []
    position = 0
    found = blocks(text, known, protected)
    for block in found:
        start, end = block.span
        original = text[start:end]
        rule = rules[block.name]
        if block.name == SKILLS_INDEX:
            skills = parse_index(original)
        for tool, note in rule.get("notes", {}).items():
            notes[tool] = f"{notes.get(tool, '')} {note}".lstrip()
        pieces += [text[position:start], _short_form(original, rule.get("short"), len(skills), request_toolset_name)]
        position = end
    short = _stitched([*pieces, text[position:]])
    if position and position == len(text):
        short = short.rstrip(" \n")
    return Prompt(short, notes, skills, find_files(text, {block.name: block.span[0] for block in found}, read_file))


def blocks(text: str, known: Mapping[str, str] = _NOTHING, protected: Sequence[str] = ()) -> list[GuidanceBlock]:
    """Hermes' guidance, in order. A copy of it inside the user's own texts is not Hermes' guidance."""
    for own in filter(None, map(str.strip, protected)):
        text = text.replace(own, "\0" * len(own), 1)
    found = list(_recognised(text, _table(tuple(known.items()))))
    if all(block.name == SKILLS_INDEX for block in found):
        return []  # another agent's prompt

    helps = [block.span[0] for block in found if block.name == "help"]
    after_soul = helps[0] if helps else 0
    memory = _first(_MEMORY_OR_DATE, text, after_soul)
    files = min(_first(CONTEXT_FILES_START, text, after_soul), memory)
    start = max((place for place in helps if place < files), default=0)
    chosen: dict[str, GuidanceBlock] = {}
    for block in found:
        if start <= block.span[0] < files:
            chosen.setdefault(block.name, block)
    if _first(_PROFILE, text, start) > files:
        end = min(memory, _first(_PROFILE, text, files), _first(_PLUGIN_SECTIONS, text, files))
        chosen = {block.name: block for block in _closing(text, found, files, end)} | chosen
    return sorted(chosen.values(), key=lambda block: block.span)


def _closing(text: str, found: Sequence[GuidanceBlock], start: int, end: int) -> Iterator[GuidanceBlock]:
    """The unbroken run of blocks that follows the context files in later releases."""
    for block in reversed(found):
        if start <= block.span[0] < end:
            if text[block.span[1] : end].strip() or not data.load("guidance")[block.name].get("late"):
                return
            yield block
            end = block.span[0]


def _recognised(text: str, table: Mapping[str, list[tuple[int, str, str]]]) -> Iterator[GuidanceBlock]:
    rules = data.load("guidance")
    position = 0
    for line in _LINE_START.finditer(text):
        start = line.start()
        while start >= position and (match := _block_at(text, start, table)):
            name, position = match
            yield GuidanceBlock(name, rules[name].get("tool", ""), (start, position))
            if text[position : position + 1] == " ":  # the guidance for several tools shares one paragraph
                start = position + 1


def _block_at(text: str, start: int, table: Mapping[str, list[tuple[int, str, str]]]) -> tuple[str, int] | None:
    """The name and the end of the block that starts here, if one does."""
    index = _INDEX.match(text, start)
    if index and parse_index(index[1]):
        return SKILLS_INDEX, index.end()
    for length, digest, name in table.get(_digest(text[start : start + _HEAD_CHARS]), ()):
        end = start + length
        if not text[end : end + 1].strip() and _digest(text[start:end]) == digest:
            return name, end
    return None


@lru_cache(maxsize=8)
def _table(known: tuple[tuple[str, str], ...]) -> dict[str, list[tuple[int, str, str]]]:
    """By the digest of a block's start: its length, digest and name, the longest first."""
    prints = [(name, entry) for name, entries in data.load("fingerprints").items() for entry in entries]
    prints += [(name.partition("#")[0], fingerprint(text.strip())) for name, text in known if len(text) >= _HEAD_CHARS]
    table: dict[str, list[tuple[int, str, str]]] = {}
    for name, entry in prints:
        if name in data.load("guidance"):
            head, length, digest = entry.split()
            table.setdefault(head, []).append((int(length), digest, name))
    return {head: sorted(entries, reverse=True) for head, entries in table.items()}


def _short_form(original: str, short: str | None, skill_count: int, request_toolset_name: str) -> str:
    """A block's short text, with the markers and the safety rules of the original."""
    markers = _MARKER.findall(original)
    if short is None or ("{open}" in short and len(markers) != 2):
        return original
    named_markers = dict(zip(("open", "close"), markers, strict=False))
    short = short.format(count=skill_count, request_toolset=request_toolset_name, **named_markers)
    return "\n".join(filter(None, [short, *_SAFETY_SECTION.findall(original)]))


def _stitched(pieces: Sequence[str]) -> str:
    """Join texts that pass and short forms, which alternate. Where a block is gone, one of its two gaps goes too."""
    text = pieces[0]
    for short, following in zip(pieces[1::2], pieces[2::2], strict=True):
        if short:
            text += short + following
        else:
            before = text.rstrip(" \n")
            after = following.lstrip(" \n")
            gap = max(text[len(before) :], following[: len(following) - len(after)], key=len)
            text = before + (gap if before else "") + after
    return text


def _first(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.search(text, start)
    return match.start() if match else len(text)


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()
