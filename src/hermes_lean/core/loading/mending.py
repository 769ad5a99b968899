"""Turns a small model's reply into the calls that it stands for. The patterns are in data/assist.toml.

A call that was written as text becomes that call. A claim to lack an ability, or talk in the place of a call that was
invited, becomes a call of `request_toolset` for the fitting tools, whose answer the model then sees: so it is asked
once more, and no host needs a loop for that. Either way the host gets an ordinary call, which passes its approvals. No
call of the user's tools is ever made up.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from ...wire.values import Json, as_object, try_json
from ...wire.view import Call, Role, Tool
from .. import data
from ..conventions import SKILL_TOOL
from ..language.needs import phrases
from ..language.words import ends, fold
from ..messages import Message
from ..tools import routing
from ..tools.catalog import Catalog
from ..tools.provider_schema import types_of
from ..tools.validation import problems
from . import hints, text_calls
from .bridge import in_its_namespace
from .loader import Loader
from .own_tools import own_tools
from .text_calls import WrittenCall, WrittenCalls

# Ids are nine letters and digits, the only kind that Mistral's templates take.
_WRITTEN_ID_PREFIX = "lw"
_RETRY_ID_PREFIX = "lr"
_MAX_DENIAL_CHARS = 300  # a model says at once what it cannot do
_MAX_SEQUEL_CHARS = 400  # of what follows a call; further on, the model has left that subject
_MAX_USER_CHARS = 2_000  # that are read for what the user wants
_MAX_RETRY_TOOLS = 6  # named at once; their units come with them
_SENTENCE = re.compile(r"[^.!?\n。]+")
_NOT_A_WORD = re.compile(r"(?:\\{1,8}[nrt]|[\W_])+")


class Mended(NamedTuple):
    """A reply as it should have been."""

    text: str
    calls: list[Call]


def mend(
    text: str, history: Sequence[Message], turn: Sequence[Message], loader: Loader, skills: Collection[str]
) -> Mended | None:
    """What a reply without calls stands for, or None where it stands for itself.

    `turn` has this turn's steps, and `skills` the names of the host's skills.
    """
    request = next((message for message in reversed(history) if message.stored.opens_turn), None)
    words = ends(request.stored.words, _MAX_USER_CHARS) if request else ""
    awaits_call = bool(request and hints.was_urged(request, loader)) and not any(step.wire.calls for step in turn)
    return _written_calls(text, words, history, loader, skills) or _second_try(text, words, turn, awaits_call, loader)


def held_from(text: str) -> int:
    """Where the part of a growing reply begins that `mend` may take away. A stream shows only what precedes it."""
    start = text_calls.after_thinking(text)
    opening = fold(text[start : start + _MAX_DENIAL_CHARS].lstrip())
    may_deny = any(phrase.startswith(opening) or opening.startswith(phrase) for phrase in _denial_openings())
    if may_deny and (len(text) - start < _MAX_DENIAL_CHARS or _denial(opening)):
        return start
    return text_calls.held_from(text)


def _written_calls(
    text: str, user_words: str, history: Sequence[Message], loader: Loader, skills: Collection[str]
) -> Mended | None:
    written = text_calls.read(text)
    if not written or _is_only_shown(written, user_words):
        return None
    catalog = loader.tool_forms.catalog
    ours = {name: tool for name, tool in own_tools(loader.context.wording).items() if name in loader.state.offered}
    calls: dict[tuple[str, str], Call] = {}
    for call in (_skill_as_call(call, skills, catalog) for call in written.calls):
        name = call.name.removeprefix("functions.")
        tool = catalog.tools.get(in_its_namespace(name, loader) or name) or ours.get(name)
        arguments = _valid_arguments(call, tool) if tool else None
        if arguments is None or _is_repeated(name, arguments, history):
            return None
        dumped = json.dumps(arguments, ensure_ascii=False)
        calls.setdefault((name, dumped), Call(_new_id(_WRITTEN_ID_PREFIX), name, dumped))
    return Mended(written.lead_in, list(calls.values()))


def _is_only_shown(written: WrittenCalls, user_words: str) -> bool:
    """Whether the words around the calls, or the user's, present them as something to read and not to run."""
    lead_in = written.lead_in[text_calls.after_thinking(written.lead_in) :]
    return (
        _matches("quoting", fold(lead_in))
        or _matches_any("retractions", fold(written.sequel[:_MAX_SEQUEL_CHARS]))
        or _matches("asks_to_see", fold(user_words))
    )


def _skill_as_call(call: WrittenCall, skills: Collection[str], catalog: Catalog) -> WrittenCall:
    """A model that calls a skill as if it were a tool wants to read that skill."""
    is_skill = call.name in skills and call.name not in catalog.tools
    return WrittenCall(SKILL_TOOL, {"name": call.name}) if is_skill else call


def _valid_arguments(call: WrittenCall, tool: Tool) -> Json | None:
    properties = as_object(tool.parameters.get("properties"))
    arguments = dict(call.arguments)
    for key, value in call.arguments.items():
        if key not in properties and not tool.parameters.get("additionalProperties"):
            return None
        kinds = types_of(as_object(properties.get(key)))
        if call.as_strings and kinds and "string" not in kinds:
            arguments[key] = try_json(value)
    return None if problems(tool, arguments) else arguments


def _is_repeated(name: str, arguments: Json, history: Sequence[Message]) -> bool:
    """Whether the model was given this call as text, however spaced or escaped. A page must not get its call run."""
    parts = [_letters(part) for part in (name, *_parts(arguments))]
    for message in history:
        text = message.wire.text
        if message.stored.role is not Role.ASSISTANT and name in text and _matches("written_call", text):
            letters = _letters(_unescaped(text))
            if all(part in letters for part in parts):
                return True
    return False


def _parts(value: Any) -> Iterator[str]:
    """The keys and values in a call's arguments."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += value
        else:
            yield str(value)


def _unescaped(text: str) -> str:
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)


def _letters(text: str) -> str:
    return _NOT_A_WORD.sub("", text).lower()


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
    call = Call(_new_id(_RETRY_ID_PREFIX), loader.context.wording.request_toolset, arguments)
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


def _new_id(prefix: str) -> str:
    return prefix + os.urandom(4).hex()[:7]
