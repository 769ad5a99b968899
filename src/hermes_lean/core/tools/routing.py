"""Which tools a user message needs, and how sure that is. No model and no network: a vocabulary, and search."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..language import needs
from ..language.index import SearchHit, content_terms, word_list
from ..language.message_kind import Kind, UserRequest, unwrap
from ..language.needs import ASK, HINT, TOPIC, Evidence
from ..tokens import tool_tokens
from .catalog import Catalog
from .short_schema import SchemaForm, shorten

_SMALL_TALK = 0.99  # the confidence that small talk needs no tool
_KNOWLEDGE = 0.92  # and that a question of knowledge needs none
_GUESS = 0.8  # the most that evidence can give which does not account for the whole message
_MAX_FOUND_TOOLS = 5  # taken from one search
_MAX_GUESSED_TOOLS = 3  # of those, on a weak match
_LONG_MESSAGE_WORDS = 25  # from here on, one topic does not account for a whole message
_WORD = re.compile(r"[\w-]+", re.ASCII)
_JOINT = re.compile(r"\w[_-]\w|[a-z][A-Z]")


@dataclass(frozen=True, slots=True)
class Route:
    """The tools that a message needs, each with a reason for people to read."""

    tools: tuple[str, ...]  # best first; when unsure, the best guesses
    confidence: float
    sure: bool
    reasons: Mapping[str, str] = field(default_factory=dict)
    hinted: frozenset[str] = frozenset()  # those of `tools` that the message only hints at


class _Choice(NamedTuple):
    tool: str
    strength: float
    reason: str


def route(message: str, catalog: Catalog, threshold: float = 0.9, *, media: int = 0) -> Route:
    """Route a message that has `media` attachments. The route is sure from a confidence of `threshold`."""
    request = unwrap(message)
    evidence = _evidence(request, media)
    if request.is_small_talk and not (media or request.runs_skill or any(found.strength >= ASK for found in evidence)):
        return Route((), _SMALL_TALK, threshold <= _SMALL_TALK)

    kind = request.kind(evidence)
    choices = [*_named(request.text, catalog), *([] if kind is Kind.KNOWLEDGE else _served(evidence, catalog))]
    explained = kind is not Kind.TASK or any(choice.strength >= TOPIC for choice in choices)
    choices += _found(request.text, catalog, explained)
    choices.sort(key=lambda choice: -choice.strength)
    confidence = max((choice.strength for choice in choices), default=0.0)
    if kind is not Kind.TASK:
        confidence = max(confidence, _KNOWLEDGE)
    elif _is_partly_read(request, evidence, confidence):
        confidence = min(confidence, _GUESS)

    reasons: dict[str, str] = {}
    for choice in choices:
        reasons.setdefault(choice.tool, choice.reason)
    hinted = frozenset(reasons).difference(choice.tool for choice in choices if choice.strength > HINT)
    return Route(tuple(reasons), confidence, confidence >= threshold, reasons, hinted)


def opening_tools(route: Route, catalog: Catalog, budget: int) -> list[str]:
    """What a first message gets: when the route is unsure, its guesses and then the built-in tools that fit."""
    if route.sure:
        return list(route.tools)
    chosen = []
    for name in dict.fromkeys([*route.tools, *catalog.builtins]):
        size = tool_tokens(shorten(catalog.tools[name], SchemaForm.SHORT))
        if size <= budget:
            chosen.append(name)
            budget -= size
    return chosen


def _is_partly_read(request: UserRequest, evidence: list[Evidence], confidence: float) -> bool:
    """Whether the evidence shows one need while the rest of the message may well hold others."""
    if request.runs_skill or (request.is_foreign and not any(found.foreign for found in evidence)):
        return True
    return confidence < ASK and len(request.text.split()) > _LONG_MESSAGE_WORDS


def _evidence(request: UserRequest, media: int) -> list[Evidence]:
    if request.reviews:
        return [Evidence(need, ASK, "background review") for need in ("memory", "skills")]
    evidence = needs.detect(request.text)
    if request.scheduled:  # "every morning" in a job that is already running asks for no new job
        evidence = [found for found in evidence if found.need != "schedule"]
    if request.runs_skill:
        evidence.append(Evidence("files", HINT, "a skill is run"))
    if media:
        evidence.append(Evidence("vision", TOPIC, "an attachment"))
    return evidence


def _served(evidence: list[Evidence], catalog: Catalog) -> Iterator[_Choice]:
    strongest: dict[str, Evidence] = {}
    for found in evidence:
        strongest.setdefault(found.need, found)
    for found in strongest.values():
        for need in (found.need, *needs.companions(found.need)):
            for name in catalog.serving(need):
                yield _Choice(name, found.strength, found.reason)


def _named(text: str, catalog: Catalog) -> Iterator[_Choice]:
    for word in dict.fromkeys(_WORD.findall(text)):
        if _JOINT.search(word) and (name := catalog.resolve(word)):
            yield _Choice(name, ASK if "-" not in word else HINT, "named in the message")


def _found(text: str, catalog: Catalog, explained: bool) -> Iterator[_Choice]:
    """Tools that the vocabulary does not cover, by their own descriptions."""
    if not catalog.unfamiliar:
        return
    words = set(content_terms(text))
    within = {name for toolset in catalog.mentioned(words) for name in catalog.toolsets[toolset]} & catalog.unfamiliar
    for hit in _leading(catalog.search_descriptions(text, _MAX_FOUND_TOOLS, within) if within else []):
        if len(hit.words) > 1 or not explained:
            yield _Choice(hit.name, TOPIC if len(hit.words) > 1 else _GUESS, f"{catalog.toolset_of(hit.name)} is named")
    for place, hit in enumerate(_leading(catalog.search_descriptions(text, _MAX_FOUND_TOOLS, catalog.unfamiliar))):
        strength = _strength(hit, len(words))
        # A message that the vocabulary explains takes only a close match; any other also takes a few guesses.
        if strength > HINT or (strength and not explained and place < _MAX_GUESSED_TOOLS):
            shared = ", ".join(sorted(hit.words)[:4])
            yield _Choice(hit.name, strength, f"its description has {shared}" if shared else "close in meaning")


def _leading(hits: list[SearchHit]) -> list[SearchHit]:
    return [hit for hit in hits if hit.score >= 0.6 * hits[0].score]


def _strength(hit: SearchHit, message_words: int) -> float:
    rare = {word for word in hit.words - word_list("generic") if not word.isdigit()}
    share = len(hit.words) / max(message_words, 1)
    similarity = hit.similarity or 0.0
    if rare & hit.name_words and len(hit.name_words) >= 2 and share >= 0.6:
        return TOPIC
    if (len(rare) >= 2 and share >= (0.3 if hit.name_words else 0.6)) or len(rare) >= 4 or similarity >= 0.5:
        return _GUESS
    return HINT if rare & hit.name_words or len(rare) >= 2 or similarity >= 0.35 else 0.0
