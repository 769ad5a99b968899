"""Which tools a user message needs, and how sure that is. No model and no network: a vocabulary, and search."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..language import needs
from ..language.index import SearchHit, content_terms, telling, word_list
from ..language.message_kind import MessageKind, UserRequest, unwrap
from ..language.needs import ASK, HINT, TOPIC, Clue
from ..language.words import stems
from ..messages import Span
from ..state import Why
from .catalog import Catalog
from .pricing import Prospect, Prospects, combined, worth_loading

_SMALL_TALK = 0.99  # the confidence that small talk needs no tool
_KNOWLEDGE = 0.92  # and that a question of knowledge needs none
_GUESS = 0.8  # the most that evidence can give which does not account for the whole message
_MAX_FOUND_TOOLS = 5  # taken from one search
_MAX_GUESSED_TOOLS = 3  # of those, on a weak match
_LONG_MESSAGE_WORDS = 25  # from here on, one topic does not account for a whole message
_POOLED_HITS = 30  # in small servers; enough that one wish of a message does not crowd out the others
_MAX_RELATED_SERVERS = 3
_LOOKUPS_PER_SERVER = 3  # for a blank task; each more has a smaller share of the chance
_MIN_STEPS = 3  # from which work is worth a todo list

# The chance that a tool will be needed, by the strength of the evidence for it.
_CHANCES = {ASK: 0.95, TOPIC: 0.85, _GUESS: 0.5, HINT: 0.25}
_HINT_BONUS = 0.05  # what a mere hint adds to a built-in tool's usual chance
_CHANCE_PER_SIGN = 0.1  # that a small server is needed, for each sign of it, such as a word that it shares
# The usual chance of a built-in toolset, where a task says nothing that we understand.
_USUAL_CHANCES = {"terminal": 0.5, "file": 0.5, "web": 0.3}
_OTHER_USUAL_CHANCE = 0.09
_MAX_SERVER_CHANCE = 0.3  # of a small server there, however few servers there are

_RELATED_REASON = "its server is close to the message"
_ATTACHMENT_NEEDS = ("vision", "watch", "files")  # the rest of its text is not the user's
_WORD = re.compile(r"[\w-]+", re.ASCII)
_JOINT = re.compile(r"\w[_-]\w|[a-z][A-Z]")


@dataclass(frozen=True, slots=True)
class Route:
    """The tools that a message needs, each with a reason for people to read."""

    tools: tuple[str, ...]  # best first; when unsure, the best guesses
    confidence: float
    sure: bool
    reasons: Mapping[str, str] = field(default_factory=dict)
    chances: Mapping[str, float] = field(default_factory=dict)  # also of tools too unlikely to be among `tools`
    small_talk: bool = False
    is_task: bool = True
    is_blank: bool = False  # a task whose words point clearly to no tool, and hint at most at the web or a server


NOTHING = Route((), _SMALL_TALK, sure=True, small_talk=True, is_task=False)


class _Choice(NamedTuple):
    tool: str
    strength: float
    reason: str
    stands_in: bool = False  # the agent has no tool for the need, and this one may do


def route(
    message: str, catalog: Catalog, threshold: float = 0.9, *, media: int = 0, spans: Sequence[Span] = ()
) -> Route:
    """Route a message that has `media` attachments. The route is sure from a confidence of `threshold`."""
    request = unwrap(message, spans)
    evidence = _evidence(request, media)
    if request.is_small_talk and not (
        media or request.attachments or request.runs_skill or any(found.strength >= ASK for found in evidence)
    ):
        return replace(NOTHING, sure=threshold <= _SMALL_TALK)

    kind = request.kind(evidence)
    choices = [*_named(request.text, catalog), *([] if kind is MessageKind.KNOWLEDGE else _served(evidence, catalog))]
    explained = kind is not MessageKind.TASK or any(choice.strength >= TOPIC for choice in choices)
    choices += _found(request.text, catalog, explained)
    choices.sort(key=lambda choice: -choice.strength)
    confidence = max((choice.strength for choice in choices), default=0.0)
    if kind is not MessageKind.TASK:
        confidence = max(confidence, _KNOWLEDGE)
    elif _is_partly_read(request, evidence, confidence):
        confidence = min(confidence, _GUESS)

    if kind is MessageKind.TASK:
        choices += _helpers(request, choices, catalog)

    reasons: dict[str, str] = {}
    chances = {} if kind is MessageKind.KNOWLEDGE else _related(request, catalog, explained)
    is_blank = not (explained or any(map(_points_somewhere, evidence)))
    for choice in choices:
        reasons.setdefault(choice.tool, choice.reason)
        chances[choice.tool] = max(chances.get(choice.tool, 0.0), _chance(choice, catalog))
    is_task = kind is MessageKind.TASK
    sure = confidence >= threshold
    return Route(tuple(reasons), confidence, sure, reasons, chances, is_task=is_task, is_blank=is_blank)


def prospects(route: Route) -> Prospects:
    """The tools that a message may need."""
    return {
        name: Prospect(route.chances.get(name, route.confidence), route.reasons.get(name, _RELATED_REASON))
        for name in dict.fromkeys([*route.tools, *route.chances])
    }


def usual_tools(catalog: Catalog, *, mainstays_only: bool = False) -> Prospects:
    """The built-in tools, with the chance that each has where a message is unclear."""
    names = [name for name in catalog.builtins if is_mainstay(name, catalog) or not mainstays_only]
    return {name: Prospect(_usual_chance(name, catalog), Why.UNCLEAR) for name in names}


def ways_into_servers(route: Route, catalog: Catalog) -> Prospects:
    """For a blank task, the main tools by which each small server lists or finds things.

    "Where are my boots?" shares no word with a server of parcels. But a first call has no id yet, so it mostly looks
    something up, and then brings the rest of its server. The servers share the chance of a guess.
    """
    lookups = catalog.lookups if route.is_blank else {}
    chance = min(_CHANCES[_GUESS] / max(len(lookups), 1), _MAX_SERVER_CHANCE)
    main = [names[:_LOOKUPS_PER_SERVER] for names in lookups.values()]
    return {name: Prospect(chance / len(names), Why.UNCLEAR) for names in main for name in names}


def opening_tools(route: Route, catalog: Catalog, budget: int) -> list[str]:
    """What a first message gets by its words alone, within `budget` tokens, the likeliest first."""
    usual = {} if route.sure else usual_tools(catalog)
    return list(worth_loading(combined(prospects(route), usual, ways_into_servers(route, catalog)), catalog, budget))


def proposed_in(text: str, catalog: Catalog) -> Prospects:
    """The tools for which a text of the assistant has more than a hint. That it speaks of them is no certainty."""
    found = route(text, catalog)
    chance = _CHANCES[_GUESS]
    likely = [name for name in found.tools if found.chances[name] >= chance]
    return {name: Prospect(chance, "the assistant proposed it") for name in likely}


def is_mainstay(name: str, catalog: Catalog) -> bool:
    """Whether much of all work needs this tool, whatever a message says."""
    return catalog.kind_of(name) in _USUAL_CHANCES


def _usual_chance(name: str, catalog: Catalog) -> float:
    return _USUAL_CHANCES.get(catalog.kind_of(name), _OTHER_USUAL_CHANCE)


def _chance(choice: _Choice, catalog: Catalog) -> float:
    if choice.tool not in catalog.unfamiliar and (choice.strength == HINT or choice.stands_in):
        return _usual_chance(choice.tool, catalog) + _HINT_BONUS
    return _CHANCES[choice.strength]


def _helpers(request: UserRequest, choices: list[_Choice], catalog: Catalog) -> list[_Choice]:
    """Tools for the shape of the work: a todo list for many steps, and a script for many calls of a server."""
    helpers = []
    if request.steps >= _MIN_STEPS:
        helpers += [_Choice(name, _GUESS, "work of several steps") for name in catalog.of_kind("todo")]
    uses_server = any(choice.strength > HINT and not catalog.is_builtin(choice.tool) for choice in choices)
    if uses_server and request.is_bulk:
        helpers += [_Choice(name, _GUESS, "work in bulk") for name in catalog.of_kind("code_execution")]
    return helpers


def _related(request: UserRequest, catalog: Catalog, explained: bool) -> dict[str, float]:
    """The small servers that are closest to the message, each by its best hit, with the chance that it is needed.

    The hit itself is often wrong, but the right tool is mostly beside it, so all of a server's hits count together.
    """
    among = catalog.in_small_servers
    hits = catalog.search_descriptions(request.text, _POOLED_HITS, among) if among else []
    by_server: dict[str, list[SearchHit]] = {}
    for hit in hits:
        by_server.setdefault(catalog.toolset_of(hit.name), []).append(hit)
    named = catalog.mentioned(set(content_terms(request.text)))
    signs = {}
    for server, its_hits in by_server.items():
        words = telling(word for hit in its_hits for word in hit.words)
        in_names = stems(" ".join(word for hit in its_hits for word in hit.name_words))
        is_named = server in named or any(len(hit.name_words) > 1 for hit in its_hits)
        is_by_chance = not (words or is_named) and its_hits[0].similarity is None  # any server has an "add" or a "set"
        is_best_guess = not (explained or is_by_chance) and its_hits[0] in _leading(hits)
        signs[its_hits[0].name] = len(words) + len(words & in_names) + 2 * is_named + is_best_guess
    closest = sorted(signs, key=lambda name: -signs[name])[:_MAX_RELATED_SERVERS]
    # Where nothing else accounts for a task, the servers share the chance of a guess, however few their signs.
    per_sign = max(_CHANCE_PER_SIGN, 0 if explained else _CHANCES[_GUESS] / max(sum(signs.values()), 1))
    return {name: min(signs[name] * per_sign, _CHANCES[_GUESS]) for name in closest if signs[name]}


def _points_somewhere(clue: Clue) -> bool:
    """Whether a clue says what kind of work is meant. A hint of the web, such as "today", fits any errand."""
    return clue.strength > HINT or "web" not in needs.toolsets()[clue.need]


def _is_partly_read(request: UserRequest, evidence: list[Clue], confidence: float) -> bool:
    """Whether the evidence shows one need while the rest of the message may well hold others."""
    if request.runs_skill or (request.is_foreign and not any(found.foreign for found in evidence)):
        return True
    return confidence < ASK and len(request.text.split()) > _LONG_MESSAGE_WORDS


def _evidence(request: UserRequest, media: int) -> list[Clue]:
    if request.reviews:
        return [Clue(need, ASK, "background review") for need in ("memory", "skills")]
    evidence = needs.detect(request.text)
    if request.scheduled:  # "every morning" in a job that is already running asks for no new job
        evidence = [found for found in evidence if found.need != "schedule"]
    if request.runs_skill:
        evidence.append(Clue("files", HINT, "a skill is run"))
    for found in needs.detect(request.attachments):
        if found.need in _ATTACHMENT_NEEDS and found.strength > HINT:
            evidence.append(Clue(found.need, TOPIC, "an attachment"))
    if media:
        evidence.append(Clue("vision", TOPIC, "an attachment"))
    return evidence


def _served(evidence: list[Clue], catalog: Catalog) -> Iterator[_Choice]:
    strongest: dict[str, Clue] = {}
    for found in evidence:
        strongest.setdefault(found.need, found)
    for found in strongest.values():
        for need in (found.need, *needs.companions(found.need)):
            for name in catalog.serving(need):
                stands_in = catalog.kind_of(name) not in needs.toolsets()[need]
                yield _Choice(name, found.strength, found.reason, stands_in)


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
