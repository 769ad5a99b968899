"""Turns a small model's reply into the calls that it stands for. The patterns are in data/assist.toml.

A call that was written as text becomes that call. A claim to lack an ability, or talk in the place of a call that was
invited, becomes a call of `request_toolset` for the fitting tools, whose answer the model then sees: so it is asked
once more, and no host needs a loop for that. Either way the host gets an ordinary call, which passes its approvals. No
call of the user's tools is ever made up.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...wire.view import Call
from .. import data
from ..language.needs import phrases
from ..language.words import ends, fold
from ..messages import Message
from ..tools import routing
from ..tools.catalog import Catalog
from . import hints, text_calls
from .loader import Loader
from .written_calls import Shape, Written, new_id

_RETRY_ID_PREFIX = "lr"
_MAX_DENIAL_CHARS = 300  # a model says at once what it cannot do
_MAX_USER_CHARS = 2_000  # that are read for what the user wants
_MAX_RETRY_TOOLS = 6  # named at once; their units come with them
_SENTENCE = re.compile(r"[^.!?\n。]+")


class Mended(NamedTuple):
    """A reply as it should have been."""

    text: str
    calls: list[Call]


def mend(
    text: str, written: Written, history: Sequence[Message], turn: Sequence[Message], loader: Loader
) -> Mended | None:
    """What a reply without calls stands for, or None where it stands for itself. `turn` has this turn's steps."""
    if written.shape in (Shape.OWN, Shape.DAMAGED):
        return Mended(written.text, written.calls) if written.calls else None
    if written.shape is Shape.SHOWN:
        return None
    request = next((message for message in reversed(history) if message.stored.opens_turn), None)
    words = ends(request.stored.words, _MAX_USER_CHARS) if request else ""
    awaits_call = bool(request and hints.was_urged(request, loader)) and not any(step.wire.calls for step in turn)
    return _second_try(text, words, turn, awaits_call, loader)


def held_from(text: str) -> int:
    """Where the part of a growing reply begins that `mend` may take away. A stream shows only what precedes it."""
    start = text_calls.after_thinking(text)
    opening = fold(text[start : start + _MAX_DENIAL_CHARS].lstrip())
    may_deny = any(phrase.startswith(opening) or opening.startswith(phrase) for phrase in _denial_openings())
    if may_deny and (len(text) - start < _MAX_DENIAL_CHARS or _denial(opening)):
        return start
    return text_calls.held_from(text)


def _second_try(
    text: str, user_words: str, turn: Sequence[Message], awaits_call: bool, loader: Loader
) -> Mended | None:
    """A call that has the model asked again. With `awaits_call`, it was invited to make one and has made none."""
    start = text_calls.after_thinking(text)
    opening = fold(text[start : start + _MAX_DENIAL_CHARS].lstrip())
    denial = _denial(opening)
    if not (denial or (awaits_call and _evades(opening, user_words))):
        return None
    if any(call.id.startswith(_RETRY_ID_PREFIX) for step in turn for call in step.wire.calls):
        return None
    names = _tools_with_ability(denial, user_words, loader.tool_forms.catalog)
    if not names or any(step.stored.source in names for step in turn):
        return None  # a model that has tried the tool is reporting what happened
    arguments = json.dumps({"toolsets": names[:_MAX_RETRY_TOOLS]})
    call = Call(new_id(_RETRY_ID_PREFIX), loader.context.wording.request_toolset, arguments)
    # A model that sees its own denial repeats it. One further on in the reply has been streamed already, and stays.
    return Mended(text[:start] if held_from(text) == start else text, [call])


def _denial(opening: str) -> str:
    """The sentence in which a model says that it is not able to do something, as opposed to not willing."""
    if _matches("refusal", opening):
        return ""
    return next((sentence for sentence in _SENTENCE.findall(opening) if _matches("denial", sentence)), "")


def _evades(opening: str, user_words: str) -> bool:
    """Whether a reply puts words in the place of the work, where the user wanted the work and the model is willing."""
    if _matches("refusal", opening) or _matches("consults", opening) or _matches("asks_to_see", fold(user_words)):
        return False
    return _matches_any("evasions", opening)


def _tools_with_ability(denial: str, user_words: str, catalog: Catalog) -> list[str]:
    """The tools for what the sentence names; if it names no ability that we know, those that the user's words do."""
    kinds = [kind for kind, pattern in data.load("assist")["abilities"].items() if re.search(pattern, denial)]
    names = [name for kind in kinds for name in catalog.of_kind(kind)]
    names += [name for name in routing.proposed_in(denial, catalog) if name in catalog.unfamiliar]
    if not (names or kinds):
        names = list(routing.proposed_in(user_words, catalog))
    return list(dict.fromkeys(names))


def _matches(pattern_name: str, text: str) -> bool:
    return bool(re.search(data.load("assist")["patterns"][pattern_name], text))


def _matches_any(table_name: str, text: str) -> bool:
    return any(re.search(pattern, text) for pattern in data.load("assist")[table_name].values())


@cache
def _denial_openings() -> tuple[str, ...]:
    return tuple(phrases(data.load("assist")["denial_openings"]))
