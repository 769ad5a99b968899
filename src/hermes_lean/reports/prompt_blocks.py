"""Cuts a system prompt into named pieces that cover all of it. A name never quotes the prompt's own text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from ..core import data
from ..core.conventions import CONTEXT_FILE_HEADING
from ..core.prompt import guidance

# Hermes' cache tiers, with the labels of `hermes prompt-size`.
TIERS = {
    "stable": "stable (identity/guidance/skills)",
    "context": "context (AGENTS.md/cwd files)",
    "volatile": "volatile (memory/profile/timestamp)",
}

# Names of blocks.
IDENTITY = "identity"
MEMORY = "MEMORY.md"
USER_PROFILE = "USER.md"
OWN_PROMPT = "agent.system_prompt"
SEPARATORS = "separators"
_OTHER = "other text"
_OWN_BLOCKS = (IDENTITY, MEMORY, USER_PROFILE, OWN_PROMPT)

# Kinds of blocks: Hermes' guidance, its text about skills, and the user's own text.
GUIDANCE = "guidance"
SKILLS = "skills"
OWN = "own"

# Blocks that differ from one session to the next are known by how they begin.
_OPENINGS = {
    "environment": r"(?:# Hermes runtime environment\n\n)?(?:Host|Terminal backend): |Python toolchain: ",
    "workspace": r"Workspace \(snapshot",
    "profile": r"Active Hermes profile: ",
    "context_heading": r"# Project Context$",
    "date_and_model": r"Conversation started: ",
    MEMORY: r"═{10,}\nMEMORY ",
    USER_PROFILE: r"═{10,}\nUSER PROFILE",
}
_INDEX = re.compile(r"^<available_skills>$.*?^</available_skills>", re.MULTILINE | re.DOTALL)

Texts = Mapping[str, str]  # by name
_Span = tuple[int, int]  # start and end in the prompt


class PromptPiece(NamedTuple):
    """A stretch of the prompt, and the block that it belongs to."""

    name: str
    kind: str
    tool: str  # the tool that brings it
    tier: str
    start: int
    end: int


class _Label(NamedTuple):
    name: str
    kind: str = GUIDANCE
    tool: str = ""


def split_prompt(prompt: str, tiers: Texts, texts: Texts, known_guidance: Texts) -> list[PromptPiece]:
    """The pieces of `prompt`, in order. The white space around a block is a piece of its own."""
    tier_spans = dict(_located(prompt, tiers))
    labels = _labels(prompt, tier_spans.values(), list(_exact_spans(prompt, texts, known_guidance)))
    pieces = []
    for start, end in pairwise(sorted({*labels, len(prompt)})):
        tier = next((name for name, span in tier_spans.items() if _holds(span, start)), "")
        for label, span in _apart_from_space(prompt, labels[start], start, end):
            pieces.append(PromptPiece(*label, tier or _tier_outside(label, bool(tier_spans)), *span))
    return pieces


def _labels(prompt: str, tier_spans: Iterable[_Span], exact: list[tuple[_Label, _Span]]) -> dict[int, _Label]:
    """Each place where a block begins, with its label. A known text outranks an opening that lies inside it."""
    exact_spans = [span for _, span in exact]
    labels = {0: _Label(_OTHER)}
    for span in [*tier_spans, *exact_spans]:
        labels |= dict.fromkeys(span, _Label(_OTHER))
    for start, label in _openings(prompt):
        if not any(_holds(span, start) for span in exact_spans):
            labels[start] = label
    for label, (start, _) in exact:
        labels[start] = label
    return labels


def _apart_from_space(prompt: str, label: _Label, start: int, end: int) -> list[tuple[_Label, _Span]]:
    """A block as up to three parts: the white space before it, its text, and the white space after it."""
    text = prompt[start:end]
    space = _Label(SEPARATORS)
    if not text.strip():
        return [(space, (start, end))]
    first = end - len(text.lstrip())
    last = start + len(text.rstrip())
    parts = [(space, (start, first)), (label, (first, last)), (space, (last, end))]
    return [(part, span) for part, span in parts if span[0] < span[1]]


def _holds(span: _Span, place: int) -> bool:
    return span[0] <= place < span[1]


def _tier_outside(label: _Label, has_tiers: bool) -> str:
    """What stands in for the tier of a piece that lies in none."""
    if not has_tiers:
        return ""
    return SEPARATORS if label.name == SEPARATORS else "added per request"


def _located(prompt: str, texts: Texts) -> Iterator[tuple[str, _Span]]:
    """The name and the span of each of `texts` that is in the prompt."""
    for name, padded in texts.items():
        text = padded.strip()
        start = prompt.rfind(text) if name == OWN_PROMPT else prompt.find(text)
        if text and start >= 0:
            yield name, (start, start + len(text))


def _exact_spans(prompt: str, texts: Texts, known_guidance: Texts) -> Iterator[tuple[_Label, _Span]]:
    """The blocks whose start and end are both known."""
    blocks = guidance.blocks(prompt, known_guidance, [texts[name] for name in _OWN_BLOCKS if name in texts])
    index = _INDEX.search(prompt)
    if index and not any(block.name == guidance.SKILLS_INDEX for block in blocks):
        yield _Label(guidance.SKILLS_INDEX, SKILLS), index.span()  # amid text that is not Hermes' guidance
    for block in blocks:
        kind = SKILLS if block.name.startswith("skills_") else GUIDANCE
        yield _Label(block.name, kind, block.tool), block.span
    if blocks and IDENTITY not in texts:
        texts = {IDENTITY: prompt[: blocks[0].span[0]], **texts}
    before_help, short_help, _ = prompt.partition(data.load("guidance")["help"]["short"])
    if short_help:  # the plugin's prompt, which may have an outline in place of a part of the identity
        texts = {**texts, IDENTITY: before_help}
    for name, (start, end) in _located(prompt, texts):
        if not any(start < block.span[1] and block.span[0] < end for block in blocks):
            yield _label_of(name), (start, end)


def _openings(prompt: str) -> Iterator[tuple[int, _Label]]:
    """The blocks of which only the start is known."""
    for name, opening in _OPENINGS.items():
        for match in re.finditer(f"^(?:{opening})", prompt, re.MULTILINE):
            yield match.start(), _label_of(name)
    for match in CONTEXT_FILE_HEADING.finditer(prompt):
        yield match.start(), _Label(match[1], OWN)


def _label_of(name: str) -> _Label:
    return _Label(name, OWN if name in _OWN_BLOCKS else GUIDANCE)
