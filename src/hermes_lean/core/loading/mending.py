"""Finds the replies in which a model talks where it should have called, and has it asked once more.

Such a reply becomes a call of `request_toolset` for the fitting tools, whose answer the model then sees, so no host
needs a loop for that. No call of the user's tools is ever made up. The patterns are in data/assist.toml.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...wire.view import Call
from .. import data
from ..language import needs
from ..language.index import content_terms
from ..language.message_kind import UserRequest, unwrap
from ..language.thoughts import after_thinking
from ..language.words import fold, sentences_of
from ..messages import Message, NoteKind
from ..state import Lapse
from ..tools import routing
from ..tools.catalog import Catalog
from ..tools.routing import Route
from ..wording import Wording
from .written_calls import new_id

_RETRY_ID_PREFIX = "lr"
_OPENING_CHARS = 200  # a model says at once what it cannot do, or has done
_MAX_HELD_CHARS = 800  # a longer reply goes on to give an answer, which a stream must not keep waiting
_MAX_RETRY_TOOLS = 6  # named at once; their units come with them
_LIKELY = 0.85  # the chance from which a message is plainly about a tool
_ASKED_FOR = 0.95  # and from which it asks for a built-in one, and not just for text on its subject
_FENCE = "```"
_PUNCTUATION = re.compile(r"[,.!]")


class Fault(NamedTuple):
    """What is wrong with a reply, and the tools that the model should have called."""

    lapse: Lapse | None  # None where it only put the work off, which earns it nothing
    tools: list[str]


def find_fault(text: str, request: Message, turn: Sequence[Message], catalog: Catalog) -> Fault | None:
    """The fault of a reply without calls, or None where it stands. `turn` has the steps since the user's `request`."""
    opening = _opening(text)
    if not _may_be_faulty(opening) or any(is_retry(call) for step in turn for call in step.wire.calls):
        return None
    asked = unwrap(request.wire.text, request.stored.spans)
    route = routing.route(request.wire.text, catalog, spans=request.stored.spans)
    if wants_no_push(asked) or not (route.is_task or route.small_talk):
        return None
    denials = [found["denied"] for sentence in sentences_of(opening) if (found := _search("denial", sentence))]
    if denials:
        tools = _tools_able_to(denials[0], route, catalog)
        has_tried = any(step.stored.source in tools for step in turn)  # then it is reporting what happened
        return Fault(Lapse.DENIED, list(dict.fromkeys([*tools, *_likely(route)]))) if tools and not has_tried else None
    tools = _tools_ordered(asked, route, catalog)
    if not tools or any(step.wire.calls for step in turn):
        return None
    if _search("claim", opening):
        return Fault(Lapse.CLAIMED, tools)
    return Fault(None, tools) if request.stored.has_note(NoteKind.PUSH) else None


def wants_no_push(asked: UserRequest) -> bool:
    """Whether a message asks only for words, or is the host's own review, for which no call may be the right answer."""
    return asked.reviews or wants_words(asked.text)


def wants_words(text: str) -> bool:
    """Whether the user seems to ask how or what if, or to want no action yet."""
    return bool(_search("wants_words", fold(text)))


def retry(fault: Fault, wording: Wording) -> Call:
    """The call that has the model asked again."""
    arguments = json.dumps({"toolsets": fault.tools[:_MAX_RETRY_TOOLS]})
    return Call(new_id(_RETRY_ID_PREFIX), wording.request_toolset, arguments)


def is_retry(call: Call) -> bool:
    """Whether `retry` made this call."""
    return call.id.startswith(_RETRY_ID_PREFIX) and "toolsets" in call.parsed()


def is_held(text: str, turn: Sequence[Message]) -> bool:
    """Whether a stream holds back all of this growing reply, since it may yet have a fault. After a call, none is."""
    answer = text[after_thinking(text) :]
    opening = _opening(text)
    words = _PUNCTUATION.sub("", opening)
    if not any(phrase.startswith(words) or words.startswith(phrase) for phrase in _openings()):
        return False
    is_undecided = len(answer) < _OPENING_CHARS and _FENCE not in answer
    may_have_fault = is_undecided or (len(answer) < _MAX_HELD_CHARS and _may_be_faulty(opening))
    return may_have_fault and not any(step.wire.calls for step in turn)


def _opening(text: str) -> str:
    start = after_thinking(text)
    return fold(text[start : start + _OPENING_CHARS].partition(_FENCE)[0].lstrip())


def _may_be_faulty(opening: str) -> bool:
    return not _search("stands", opening) and any(_search(name, opening) for name in ("denial", "claim", "evasion"))


def _tools_able_to(denied: str, route: Route, catalog: Catalog) -> list[str]:
    """The tools that plainly do what a model says it cannot. One that only has a word in common with that does not."""
    evidence = needs.detect(denied)
    strongest = max((found.strength for found in evidence), default=0.0)
    kinds = [kind for found in evidence if found.strength == strongest for kind in needs.toolsets()[found.need]]
    able = [name for kind in kinds for name in catalog.of_kind(kind)]
    named = set(content_terms(denied)).difference(content_terms(data.load("assist")["vague"]))
    for name in (*_likely(route), *routing.proposed_in(denied, catalog)):
        if named.issubset(content_terms(f"{name} {catalog.tools[name].description}")):
            able.append(name)
    return able


def _tools_ordered(asked: UserRequest, route: Route, catalog: Catalog) -> list[str]:
    """The tools for work that a message orders. One that states, asks or brings its own text to work on has none."""
    if not asked.steps or _FENCE in asked.text:
        return []
    return [name for name in _likely(route) if name in catalog.unfamiliar or route.chances[name] >= _ASKED_FOR]


def _likely(route: Route) -> list[str]:
    return [name for name in route.tools if route.chances[name] >= _LIKELY]


def _search(pattern_name: str, text: str) -> re.Match[str] | None:
    return re.search(data.load("assist")["patterns"][pattern_name], text)


@cache
def _openings() -> tuple[str, ...]:
    return tuple(needs.phrases(data.load("assist")["openings"]))
