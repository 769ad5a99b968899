"""Judges the calls that a model wrote as text by the shape of its reply, and never by its words."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from ...wire.values import Json, as_object
from ...wire.view import Call, Reply, Role, Tool
from ..conventions import SKILL_TOOL
from ..messages import Message
from ..tools.catalog import Catalog
from ..tools.provider_schema import types_of
from ..tools.validation import problems
from . import text_calls
from .bridge import in_its_namespace, read_json
from .loader import Loader
from .own_tools import own_tools
from .text_calls import WrittenCall

_WRITTEN_ID_PREFIX = "lw"
_NOT_A_WORD = re.compile(r"(?:\\{1,8}[nrt]|[\W_])+")
_CALL_SIGN = re.compile(
    r"""["'](?:arguments|parameters|params|args|input)\\{0,8}["']|<function=|\[ARGS\]"""
    r"|\w\((?:\s|\\n){0,40}(?:\w{1,60} ?=|\))"
)


class Shape(Enum):
    """How a reply holds calls."""

    NONE = auto()
    OWN = auto()  # the reply is only calls, or ends in a model's own markup: the model makes them
    SHOWN = auto()  # they stand among prose, which may say anything about them
    DAMAGED = auto()  # the model tried to make a call, which cannot be run as it was written


class Written(NamedTuple):
    """What a reply's text comes to."""

    shape: Shape
    text: str  # what precedes the calls; the whole reply where there are none
    calls: list[Call]  # for DAMAGED, the one that has the model asked again, or none if it has been


def judge(reply: Reply, history: Sequence[Message], loader: Loader, skills: Collection[str]) -> Written:
    """The calls in the text of a reply, valid and with new ids. `skills` has the names of the host's skills."""
    nothing = Written(Shape.NONE, reply.text, [])
    written = text_calls.read(reply.text)
    if not written:
        return nothing
    catalog = loader.tool_forms.catalog
    ours = {name: tool for name, tool in own_tools(loader.context.wording).items() if name in loader.state.offered}
    calls: dict[tuple[str, str], Call] = {}
    for call in (_skill_as_call(call, skills, catalog) for call in written.calls):
        name = call.name.removeprefix("functions.")
        tool = catalog.tools.get(in_its_namespace(name, loader) or name) or ours.get(name)
        arguments = _valid_arguments(call, tool) if tool else None
        if arguments is None or _is_repeated(name, arguments, history):
            return nothing
        dumped = json.dumps(arguments, ensure_ascii=False)
        calls.setdefault((name, dumped), Call(new_id(_WRITTEN_ID_PREFIX), name, dumped))
    has_lead_in = bool(written.lead_in[text_calls.after_thinking(written.lead_in) :].strip())
    is_markup = reply.text[len(written.lead_in) :].lstrip().startswith(("<", "[TOOL_CALLS]"))
    is_own = not written.sequel and (is_markup or not has_lead_in)
    return Written(Shape.OWN if is_own else Shape.SHOWN, written.lead_in, list(calls.values()))


def new_id(prefix: str) -> str:
    """An id for a call of our making: nine letters and digits, the only kind that Mistral's templates take."""
    return prefix + os.urandom(4).hex()[:7]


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
            arguments[key] = read_json(value)
            if arguments[key] is None:
                return None
    return None if problems(tool, arguments) else arguments


def _is_repeated(name: str, arguments: Json, history: Sequence[Message]) -> bool:
    """Whether the model was given this call as text, however spaced or escaped. A page must not get its call run."""
    parts = [_letters(part) for part in (name, *_parts(arguments))]
    for message in history:
        text = message.wire.text
        if message.stored.role is not Role.ASSISTANT and name in text and _CALL_SIGN.search(text):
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
