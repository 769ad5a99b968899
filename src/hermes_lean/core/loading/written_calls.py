"""Judges the calls that a model wrote as text: they run with every value as it was written, or not at all.

For a damaged one the model is asked once more. That takes the form of a call of one of our own tools, whose result
says what happened and urges nothing, so no host needs a loop for it.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from ...wire import namespaces
from ...wire.values import Json, as_list, as_object, as_text
from ...wire.view import Call, Reply, Role, Tool
from ..conventions import SKILL_TOOL
from ..language.thoughts import after_thinking
from ..messages import Message
from ..state import Why
from ..tools.provider_schema import properties_of, required_of, resolve, types_of
from ..tools.validation import problems
from ..wording import paragraphs
from . import text_calls
from .bridge import in_its_namespace, plain_name
from .loader import Loader
from .notations import Unreadable, Untyped, WrittenCall, read_value
from .own_tools import own_tools

# The start of an id says why we made the call.
_WRITTEN = "lw"
_DAMAGED = "ld"
_IN_REASONING = "lt"
_ASKS_AGAIN = re.compile(rf"({_DAMAGED}|{_IN_REASONING})[0-9a-f]{{7}}")
_MAX_CALLS = 16  # in one reply; more is a model that repeats itself
_MAX_BRANCH_DEPTH = 4  # of unions and references around a parameter's type
_NOT_A_WORD = re.compile(r"(?:\\{1,8}[nrt]|[\W_])+")
_KINDS = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}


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
    names = callable_names(loader, skills)
    answer_start = after_thinking(reply.text)
    if not (reply.text[answer_start:].strip() or reply.cut_off):
        blocks = text_calls.blocks_in(reply.reasoning or reply.text, names)
        thought = [call for block in blocks for call in block.calls]
        return _ask_again(_IN_REASONING, thought[-1], reply.text, history, loader) if thought else nothing
    placed = text_calls.read(reply.text, names)
    if not placed or (placed.is_own and reply.cut_off):  # more was to follow, and the host has its way to get it
        return nothing
    block = placed.block
    lead_in = reply.text[: block.start] if reply.text[: block.start].strip() else ""
    checked = [_checked(call, loader, skills) for call in block.calls]
    broken = next((call for call in checked if call.arguments is None), None)
    if _is_copied(block.calls, reply.text[block.start : block.end], history):
        return nothing
    if broken:  # asked about a call that it only showed, a model would make it
        return _ask_again(_DAMAGED, broken, lead_in, history, loader) if placed.is_own else nothing
    distinct = dict.fromkeys((call.name, json.dumps(call.arguments, ensure_ascii=False)) for call in checked)
    if len(distinct) > _MAX_CALLS:
        return nothing
    calls = [Call(new_id(_WRITTEN), name, arguments) for name, arguments in distinct]
    shape = Shape.OWN if placed.is_own else Shape.SHOWN
    return Written(shape, lead_in, calls if loader.context.parallel_calls else calls[:1])


def callable_names(loader: Loader, skills: Collection[str]) -> set[str]:
    """Every name that a written call may have."""
    tools = _tools(loader)
    bare = (namespaces.split(name)[1] for name in tools)
    return {*tools, *bare, *(skills if SKILL_TOOL in tools else ())}


def is_asking_again(call: Call) -> bool:
    """Whether this is the call that stands for a damaged one."""
    return bool(_ASKS_AGAIN.fullmatch(call.id))


def answer(call: Call, loader: Loader) -> str:
    """The result of such a call. A hidden tool is loaded, or a server's grammar would force another on the model."""
    wording = loader.context.wording
    tool = _tools(loader).get(as_text(call.parsed().get("query")))
    schemas = loader.load({tool.name: Why.ASKED_FOR})[0] if tool and tool.name not in loader.known() else ""
    lines = [wording.say("again.damaged" if call.id.startswith(_DAMAGED) else "again.in_reasoning")]
    if tool and call.id.startswith(_DAMAGED):
        listed = ", ".join(required_of(tool.parameters))
        lines += [wording.say("again.required", name=tool.name, required=listed)] if listed else []
    return paragraphs(" ".join([*lines, wording.say("again.go_on")]), schemas)


def new_id(prefix: str) -> str:
    """An id for a call of our making: nine letters and digits, the only kind that Mistral's templates take."""
    return prefix + os.urandom(4).hex()[:7]


def _ask_again(why: str, call: WrittenCall, text: str, history: Sequence[Message], loader: Loader) -> Written:
    latest = next((step for step in reversed(history) if step.wire.calls or step.stored.opens_turn), None)
    if latest and any(map(is_asking_again, latest.wire.calls)):
        return Written(Shape.DAMAGED, text, [])
    wording = loader.context.wording
    # Either takes a query. Offering a tool only for this would make the server read the conversation again.
    own_tool = wording.request_toolset if wording.request_toolset in loader.state.offered else wording.recall
    arguments = json.dumps({"query": _full_name(call.name, loader)})
    return Written(Shape.DAMAGED, text, [Call(new_id(why), own_tool, arguments)])


def _tools(loader: Loader) -> dict[str, Tool]:
    ours = {name: tool for name, tool in own_tools(loader.context.wording).items() if name in loader.state.offered}
    return {**loader.tool_forms.catalog.tools, **ours}


def _full_name(written: str, loader: Loader) -> str:
    name = written if written in loader.tool_forms else plain_name(written)
    return in_its_namespace(name, loader) or name


def _checked(call: WrittenCall, loader: Loader, skills: Collection[str]) -> WrittenCall:
    """The call under its tool's name, with typed values. It has no arguments where it cannot run as it was written."""
    tools = _tools(loader)
    name = _full_name(call.name, loader)
    if name in skills and name not in tools:  # a model that calls a skill as if it were a tool wants to read it
        return _checked(WrittenCall(SKILL_TOOL, {"name": name}), loader, ())
    if name not in tools or call.arguments is None:
        return WrittenCall(name, None)
    try:
        arguments = {key: _typed(key, value, tools[name].parameters) for key, value in call.arguments.items()}
    except Unreadable:
        return WrittenCall(name, None)
    return WrittenCall(name, None if problems(tools[name], arguments) else arguments)


def _typed(key: str, value: Any, parameters: Json) -> Any:
    """The value as the type that the schema gives it. Raises for one that the tool would not get."""
    schema = properties_of(parameters).get(key, parameters.get("additionalProperties", False))
    if schema is False:
        raise Unreadable
    if not isinstance(value, Untyped):
        return value
    kinds = _kinds(as_object(schema), parameters)
    may_be_text = not kinds or "string" in kinds
    try:
        typed = read_value(value) if kinds - {"string"} else str(value)
    except Unreadable:
        if may_be_text:
            return str(value)
        raise
    if may_be_text:  # "1.10" and "None" are texts that a number or a null would change
        return typed if isinstance(typed, bool | list | dict) and _KINDS[type(typed)] in kinds else str(value)
    if typed is None and "null" not in kinds:
        raise Unreadable
    return typed


def _kinds(schema: Json, root: Json, depth: int = 0) -> set[str]:
    """The types that a schema allows, in any of its branches."""
    branches = [branch for key in ("anyOf", "oneOf", "allOf") for branch in as_list(schema.get(key))]
    kinds = {*types_of(schema), *(_KINDS.get(type(option), "number") for option in as_list(schema.get("enum")))}
    if depth < _MAX_BRANCH_DEPTH:
        for branch in filter(None, [*branches, resolve(root, schema.get("$ref"))]):
            kinds |= _kinds(as_object(branch), root, depth + 1)
    return kinds


def _is_copied(calls: Sequence[WrittenCall], source: str, history: Sequence[Message]) -> bool:
    """Whether the model was given one of these as text, however spaced or escaped. A page must not get its call run."""
    given = [message.wire.text for message in history if message.stored.role is not Role.ASSISTANT]
    for call in calls:
        name = plain_name(call.name)
        parts = [_letters(part) for part in _parts(source if call.arguments is None else call.arguments)]
        texts = (_letters(_unescaped(text)) for text in given if name in text and text_calls.has_notation(text))
        if any(all(part in text for part in parts) for text in texts):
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
