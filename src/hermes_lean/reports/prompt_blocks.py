"""Cutting a system prompt into named pieces that cover all of it. A name never quotes the prompt's own text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from ..core.prompt import guidance

# Hermes' cache tiers, with the labels of `hermes prompt-size`.
TIERS = {
    "stable": "stable (identity/guidance/skills)",
    "context": "context (AGENTS.md/cwd files)",
    "volatile": "volatile (memory/profile/timestamp)",
}
IDENTITY, MEMORY, USER_PROFILE, SEPARATORS = "identity", "MEMORY.md", "USER.md", "separators"
OWN_PROMPT = "agent.system_prompt"
GUIDANCE, SKILLS, OWN = "guidance", "skills", "own"
_OTHER = "other text"
_OWN_BLOCKS = (IDENTITY, MEMORY, USER_PROFILE, OWN_PROMPT)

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
_CONTEXT_FILE = re.compile(
    r"^## ((?:\S*/)?(?:AGENTS(?:\.override)?\.md|CLAUDE\.md|\.?HERMES\.md|\.cursorrules|[^\s/]+\.mdc))$",
    re.MULTILINE | re.IGNORECASE,
)
_INDEX = re.compile(r"^<available_skills>$.*?^</available_skills>", re.MULTILINE | re.DOTALL)

Texts = Mapping[str, str]


class Piece(NamedTuple):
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


def split_prompt(prompt: str, tiers: Texts, texts: Texts, known_guidance: Texts) -> list[Piece]:
    tier_spans = dict(_located(prompt, tiers))
    exact = list(_exact_spans(prompt, texts, known_guidance))
    labels = {edge: _Label(_OTHER) for span in [(0, 0), *tier_spans.values(), *(s for _, s in exact)] for edge in span}
    labels |= {at: label for at, label in _openings(prompt) if not any(a <= at < b for _, (a, b) in exact)}
    labels |= {start: label for label, (start, _) in exact}

    pieces = []
    for start, end in pairwise(sorted({*labels, len(prompt)})):
        text = prompt[start:end]
        first, last = end - len(text.lstrip()), start + len(text.rstrip())
        tier = next((name for name, (a, b) in tier_spans.items() if a <= start < b), "")
        gap = _Label(SEPARATORS)
        spans = [(gap, start, first), (labels[start], first, last), (gap, last, end)] if text.strip() else []
        for label, a, b in spans or [(gap, start, end)]:
            if a < b:
                pieces.append(Piece(*label, tier or _outside(label, bool(tier_spans)), a, b))
    return pieces


def _outside(label: _Label, has_tiers: bool) -> str:
    if not has_tiers:
        return ""
    return SEPARATORS if label.name == SEPARATORS else "added per request"


def _located(prompt: str, texts: Texts) -> Iterator[tuple[str, tuple[int, int]]]:
    for name, text in texts.items():
        if text := text.strip():
            start = prompt.rfind(text) if name == OWN_PROMPT else prompt.find(text)
            yield from [(name, (start, start + len(text)))] if start >= 0 else []


def _exact_spans(prompt: str, texts: Texts, known_guidance: Texts) -> Iterator[tuple[_Label, tuple[int, int]]]:
    blocks = guidance.blocks(prompt, known_guidance, [texts[name] for name in _OWN_BLOCKS if name in texts])
    if not any(block.name == guidance.SKILLS_INDEX for block in blocks) and (index := _INDEX.search(prompt)):
        yield _Label(guidance.SKILLS_INDEX, SKILLS), index.span()  # amid text that is not Hermes' guidance
    for block in blocks:
        yield _Label(block.name, SKILLS if block.name.startswith("skills_") else GUIDANCE, block.tool), block.span
    if blocks and IDENTITY not in texts:
        texts = {IDENTITY: prompt[: blocks[0].span[0]], **texts}
    for name, (start, end) in _located(prompt, texts):
        if not any(start < block.span[1] and block.span[0] < end for block in blocks):
            yield _Label(name, OWN if name in _OWN_BLOCKS else GUIDANCE), (start, end)


def _openings(prompt: str) -> Iterator[tuple[int, _Label]]:
    for name, opening in _OPENINGS.items():
        for match in re.finditer(f"^(?:{opening})", prompt, re.MULTILINE):
            yield match.start(), _Label(name, OWN if name in _OWN_BLOCKS else GUIDANCE)
    for match in _CONTEXT_FILE.finditer(prompt):
        yield match.start(), _Label(match[1], OWN)
