"""Turns the model's calls into those that the host should run, and shows them again as the offered tools allow.

A call that must not run becomes a call of `use_tool`, which the host hands back to us; `refusal` then says why.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...wire import namespaces
from ...wire.values import Json, try_json
from ...wire.view import Call
from ..conventions import HOST_CALL_TOOL
from ..tools.provider_schema import properties_of
from ..tools.short_schema import SchemaForm
from ..tools.toolsets import CONNECTIONS, CONNECTOR_PREFIX, plain
from ..tools.validation import bound_problems, problems
from ..wording import MARKER, one_line
from .loader import Loader
from .notations import ARGUMENT_KEYS, NAME_KEYS, try_value

# What is looked for may hold a marker.
_SEARCH_KEYS = ("old_string", "old_text", "oldText", "oldString", "pattern", "query")
_SPECIAL_TOKEN = re.compile(r"<[^<>]*>|\[[A-Z_]+\]")
_MAX_ENVELOPES = 4  # a model may wrap `use_tool` in itself, but not more often than this
_MAX_NAME_CHARS = 80  # of an unknown name that is repeated to the model
_MAX_PROBLEM_CHARS = 600  # an enum's values can make one problem very long


class InnerCall(NamedTuple):
    """The call inside a call of `use_tool`."""

    name: str
    arguments: Json | None  # None where they cannot be read


def dispatch(call: Call, loader: Loader) -> Call:
    """The call that the host should run for one that the model made."""
    known = (*loader.tool_forms.catalog.tools, *loader.context.opaque_tools, *loader.context.wording.own_tools)
    if call.name not in known and plain_name(call.name) in known:
        call = replace(call, name=plain_name(call.name))
    if call.name == loader.context.wording.use_tool:
        return _dispatch_bridged(call, loader)
    if name := in_its_namespace(call.name, loader):
        call = replace(call, name=name)
    tool = loader.tool_forms.catalog.tools.get(call.name)
    arguments = try_json(call.arguments or "{}")
    if tool is None or not isinstance(arguments, dict):
        return call  # the host has its own answers to an unknown name and to broken JSON
    check = bound_problems if call.name in loader.state.offered else problems
    if _has_marker(arguments) or check(tool, arguments):
        return _wrapped(call, loader)
    return call


def plain_name(written: str) -> str:
    """A name without what a template puts around it: special tokens and what follows them, a prefix, a number."""
    name = next((piece.strip() for piece in _SPECIAL_TOKEN.split(written) if piece.strip()), "")
    return re.sub(r"^functions\.|:\d+$", "", name)


def in_its_namespace(written: str, loader: Loader) -> str:
    """The one loaded tool of a namespace that a name stands for, with that namespace left out or run into it.

    Empty where the name is a tool's as it stands.
    """
    context = loader.context
    if written in loader.tool_forms or written in context.opaque_tools or written in context.wording.own_tools:
        return ""
    said_namespace, said_name = namespaces.split(written)
    alike = []
    for name in loader.known():
        namespace, own_name = namespaces.split(name)
        if namespace and (plain(written) == plain(name) or (said_name == own_name and not said_namespace)):
            alike.append(name)
    return alike[0] if len(alike) == 1 else ""


def refusal(arguments: Json, loader: Loader) -> str:
    """Why the call inside these arguments of `use_tool` did not run, in words for the model."""
    wording = loader.context.wording
    tool_forms = loader.tool_forms
    name, given = unwrap(arguments, loader)
    example = json.dumps({"name": name or next(iter(loader.state.described), "TOOL"), "arguments": {"PARAMETER": "…"}})
    if not name:
        return wording.say("refusal.nameless", example=example)
    if name not in tool_forms:
        return wording.say("refusal.unknown", name=one_line(name, _MAX_NAME_CHARS))
    schema = loader.schema(name, SchemaForm.WHOLE)
    if given is None:
        return f"{wording.say('refusal.unreadable', example=example)}\n{schema}"
    if _has_marker(given):
        return wording.say("refusal.marker", name=name)
    if wrong := problems(tool_forms.catalog.tools[name], given):
        listed = one_line("; ".join(wrong), _MAX_PROBLEM_CHARS)
        return wording.say("refusal.invalid", name=name, problems=listed, schema=schema)
    return wording.say("refusal.retry", name=name)


def shown(call: Call, loader: Loader) -> Call:
    """A past call as the model is shown it: through the bridge unless its tool is offered.

    A model imitates the calls that it sees, and a server's grammar turns a call of an unlisted tool into another one.
    """
    state = loader.state
    if loader.bridging:
        bridged = call.name not in state.offered and (call.name in loader.tool_forms or call.name in state.described)
        return _wrapped(call, loader) if bridged else call
    if call.name == loader.context.wording.use_tool:
        name, arguments = unwrap(call.parsed(), loader)
        if name in loader.tool_forms:
            return Call(call.id, name, _dumps(arguments or {}))
    return call


def unwrap(envelope: Json, loader: Loader) -> InnerCall:
    """The call that the arguments of `use_tool` stand for.

    Repairs only what has one reading: a JSON string, flattened arguments, self-nesting, another name for a key.
    """
    name = ""
    for _ in range(_MAX_ENVELOPES):
        name_key = next((key for key in NAME_KEYS if isinstance(envelope.get(key), str) and envelope[key]), "")
        name = _resolve(envelope.get(name_key, ""), loader)
        rest = {key: value for key, value in envelope.items() if key != name_key}
        arguments = _arguments(rest, _parameters(name, loader))
        if arguments is None or name not in ("", loader.context.wording.use_tool):
            return InnerCall(name, arguments)
        envelope = arguments
    return InnerCall("", None)


def _dispatch_bridged(call: Call, loader: Loader) -> Call:
    catalog = loader.tool_forms.catalog
    name, arguments = unwrap(call.parsed(), loader)
    if not name or arguments is None:
        return call
    if name in loader.context.wording.own_tools:
        return Call(call.id, name, _dumps(arguments))
    if name in catalog.tools:
        refused = _has_marker(arguments) or problems(catalog.tools[name], arguments)
        return call if refused else Call(call.id, name, _dumps(arguments))
    may_be_behind = catalog.toolset_of(HOST_CALL_TOOL) != CONNECTIONS or name.startswith(CONNECTOR_PREFIX)
    if HOST_CALL_TOOL in catalog.tools and may_be_behind and not _has_marker(arguments):
        # The host's own bridge knows the tools that it hid from us, and checks them against the session.
        envelope: Json = {"name": name, "arguments": arguments}
        if "calls" in _parameters(HOST_CALL_TOOL, loader):
            envelope = {"calls": [envelope]}
        return Call(call.id, HOST_CALL_TOOL, _dumps(envelope))
    return call


def _resolve(written: str, loader: Loader) -> str:
    name = written if written in loader.tool_forms else plain_name(written)
    if not name or name in loader.tool_forms:
        return name
    loaded = {**loader.state.offered, **loader.state.described}
    alike = [known for known in loaded if known.lower() == name.lower() or known.endswith(f"__{name}")]
    return alike[0] if len(alike) == 1 else in_its_namespace(name, loader) or name


def _parameters(name: str, loader: Loader) -> Json:
    tool = loader.tool_forms.catalog.tools.get(name)
    return properties_of(tool.parameters) if tool else {}


def _arguments(rest: Json, parameters: Json) -> Json | None:
    """The arguments in an envelope without its name: under one of the usual keys, beside it, or both."""
    key = next((key for key in ARGUMENT_KEYS if key in rest and (key == "arguments" or key not in parameters)), None)
    if key is None:
        return rest
    given = rest[key] or {}
    if isinstance(given, str):
        given = try_value(given)
    if isinstance(given, dict):
        return {**{name: value for name, value in rest.items() if name in parameters and name != key}, **given}
    return rest if key in parameters else None


def _has_marker(arguments: Json) -> bool:
    """Whether the model copied an archive marker, and so is about to write it in place of text that it never saw."""
    return any(MARKER.search(text) for text in _written_texts(arguments))


def _written_texts(arguments: Json) -> Iterator[str]:
    pending: list[Any] = [arguments]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            pending += [inner for key, inner in value.items() if key not in _SEARCH_KEYS]
        elif isinstance(value, list):
            pending += value


def _wrapped(call: Call, loader: Loader) -> Call:
    return Call(call.id, loader.context.wording.use_tool, _dumps({"name": call.name, "arguments": call.parsed()}))


def _dumps(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))
