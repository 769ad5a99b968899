"""Turns the model's calls into those that the host should run, and shows them again as the offered tools allow.

A call that must not run becomes a call of `use_tool`, which the host hands back to us; `refusal` then says why.
"""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...wire.values import Json
from ...wire.view import Call
from .. import data
from ..tools.short_schema import SchemaForm
from ..tools.validation import bound_problems, problems
from ..wording import MARKER, one_line
from .loader import Loader

_NAME_KEYS = ("name", "tool_name", "tool")
_ARGUMENT_KEYS = ("arguments", "args", "parameters", "params", "input")
_DEEPEST_NESTING = 4


class Target(NamedTuple):
    name: str
    arguments: Json | None  # None where they cannot be read


def dispatch(call: Call, loader: Loader) -> Call:
    wording, tool_forms = loader.context.wording, loader.tool_forms
    if call.name == wording.use_tool:
        return _dispatch_bridged(call, loader)
    if call.name not in tool_forms or not isinstance(arguments := _strict_json(call.arguments or "{}"), dict):
        return call  # the host has its own answers to an unknown name and to broken JSON
    tool, seen = tool_forms.catalog.tools[call.name], call.name in loader.state.offered
    if _has_marker(arguments) or (bound_problems if seen else problems)(tool, arguments):
        return _wrapped(call, loader)
    return call


def refusal(arguments: Json, loader: Loader) -> str:
    wording, tool_forms = loader.context.wording, loader.tool_forms
    name, given = unwrap(arguments, loader)
    example = json.dumps({"name": name or next(iter(loader.state.described), "TOOL"), "arguments": {"PARAMETER": "…"}})
    if not name:
        return wording.say("refusal.nameless", example=example)
    if name not in tool_forms:
        return wording.say("refusal.unknown", name=one_line(name, 80))
    schema = loader.schema(name, SchemaForm.WHOLE)
    if given is None:
        return f"{wording.say('refusal.unreadable', example=example)}\n{schema}"
    if _has_marker(given):
        return wording.say("refusal.marker", name=name)
    if wrong := problems(tool_forms.catalog.tools[name], given):
        return wording.say("refusal.invalid", name=name, problems=one_line("; ".join(wrong), 600), schema=schema)
    return wording.say("refusal.retry", name=name)


def shown(call: Call, loader: Loader) -> Call:
    """A model must never see a call of a tool that it is not offered: a grammar would force its next one astray."""
    state = loader.state
    if loader.bridging:
        bridged = call.name not in state.offered and (call.name in loader.tool_forms or call.name in state.described)
        return _wrapped(call, loader) if bridged else call
    if call.name == loader.context.wording.use_tool:
        name, arguments = unwrap(call.parsed(), loader)
        if name in loader.tool_forms:
            return Call(call.id, name, _dumps(arguments or {}))
    return call


def unwrap(envelope: Json, loader: Loader) -> Target:
    """Repairs only what has one reading: a JSON string, flattened arguments, self-nesting, another key's name."""
    name = ""
    for _ in range(_DEEPEST_NESTING):
        name_key = next((key for key in _NAME_KEYS if isinstance(envelope.get(key), str) and envelope[key]), "")
        name = _resolve(envelope.get(name_key, ""), loader)
        arguments = _arguments({k: v for k, v in envelope.items() if k != name_key}, _parameters(name, loader))
        if arguments is None or name not in ("", loader.context.wording.use_tool):
            return Target(name, arguments)
        envelope = arguments
    return Target("", None)


def read_json(text: str) -> Any:
    """JSON as models write it, with raw line ends or Python's quotes. None where it is neither."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        try:
            return json.loads(json.dumps(ast.literal_eval(text.strip())))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return None


def _dispatch_bridged(call: Call, loader: Loader) -> Call:
    catalog, wording = loader.tool_forms.catalog, loader.context.wording
    name, arguments = unwrap(call.parsed(), loader)
    if not name or arguments is None:
        return call
    if name in wording.own_tools:
        return Call(call.id, name, _dumps(arguments))
    if name in catalog.tools:
        refused = _has_marker(arguments) or problems(catalog.tools[name], arguments)
        return call if refused else Call(call.id, name, _dumps(arguments))
    if "tool_call" in catalog.tools and not _has_marker(arguments):
        # The host's own bridge knows the tools that it hid from us, and checks them against the session.
        inner = {"name": name, "arguments": arguments}
        return Call(
            call.id, "tool_call", _dumps({"calls": [inner]} if "calls" in _parameters("tool_call", loader) else inner)
        )
    return call


def _resolve(written: str, loader: Loader) -> str:
    name = written.strip().removeprefix("functions.")
    if not name or name in loader.tool_forms:
        return name
    loaded = {**loader.state.offered, **loader.state.described}
    alike = [known for known in loaded if known.lower() == name.lower() or known.endswith(f"__{name}")]
    return alike[0] if len(alike) == 1 else name


def _parameters(name: str, loader: Loader) -> Json:
    tool = loader.tool_forms.catalog.tools.get(name)
    properties = tool.parameters.get("properties") if tool else None
    return properties if isinstance(properties, dict) else {}


def _arguments(rest: Json, parameters: Json) -> Json | None:
    key = next((key for key in _ARGUMENT_KEYS if key in rest and (key == "arguments" or key not in parameters)), None)
    if key is None:
        return rest
    given = rest[key] or {}
    if isinstance(given, str):
        given = read_json(given)
    if isinstance(given, dict):
        return {**{name: value for name, value in rest.items() if name in parameters and name != key}, **given}
    return rest if key in parameters else None


def _has_marker(arguments: Json) -> bool:
    return any(MARKER.search(text) for text in _written_texts(arguments))


def _written_texts(arguments: Json) -> Iterator[str]:
    search_keys, pending = data.load("history")["tools"]["search_keys"], list[Any]([arguments])
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            pending += [inner for key, inner in value.items() if key not in search_keys]
        elif isinstance(value, list):
            pending += value


def _wrapped(call: Call, loader: Loader) -> Call:
    return Call(call.id, loader.context.wording.use_tool, _dumps({"name": call.name, "arguments": call.parsed()}))


def _strict_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _dumps(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
