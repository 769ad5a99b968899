"""Gets our tools' calls past Hermes where it would refuse them: under `-t`, in cron jobs, reviews and Tool Search.

Hermes rejects a call of a tool that the run lacks. So ours travels as the only argument of one that it has, is
answered in `tool_execution` middleware before that tool could run, and is shown to the model as it was written.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from ...core.conventions import HOST_SEARCH_TOOLS
from ...core.wording import Wording
from ...wire.format import Format, Layer
from ...wire.memo import Memo
from ...wire.values import Json, as_object, try_json
from ...wire.view import Call, Edits, Tool, View

_ENVELOPE = "hermes_lean_call"  # the name of that one argument
_HARMLESS = ("skills_list", "search_files", "read_file", "web_search", "session_search", "process", "process_manage")


def choose_wrapper(tools: Sequence[Tool]) -> str:
    """A tool that would do nothing even if it ran with the envelope alone; empty where there is no tool to use."""
    usable = {tool.name: tool for tool in tools if tool.name not in HOST_SEARCH_TOOLS}
    needing_arguments = [name for name, tool in usable.items() if tool.parameters.get("required")]
    return next((name for name in (*_HARMLESS, *needing_arguments, *usable) if name in usable), "")


def wrap(call: Call, wrapper_tool: str) -> Call:
    return Call(call.id, wrapper_tool, json.dumps({_ENVELOPE: f"{call.name} {call.arguments}"}, ensure_ascii=False))


def unwrap(call_id: str, arguments: Json) -> Call | None:
    """The call of ours that these arguments hold, if any."""
    name, _, inner = str(arguments.get(_ENVELOPE)).partition(" ")
    if name not in Wording().own_tools:
        return None
    return Call(call_id, name, inner if as_object(try_json(inner)) else "{}")


class Unwrapping(Layer):
    """A format in which wrapped calls read as themselves. One instance serves one request."""

    def __init__(self, inner: Format) -> None:
        super().__init__(inner)
        self._unwrapped: dict[int, dict[str, Call]] = {}  # by the identity of the message that a call or result is in

    def read(self, request: Json, memo: Memo | None = None) -> View:
        view = self._inner.read(request, memo)
        unwrapped: dict[str, Call] = {}
        for place, wire in enumerate(view.messages):
            if wire.calls:
                unwrapped = _unwrapped_calls(wire.calls)
            if unwrapped and (wire.calls or wire.call_id in unwrapped):
                view.messages[place] = replace(wire, calls=tuple(unwrapped.get(call.id, call) for call in wire.calls))
                self._unwrapped[id(view.messages[place])] = unwrapped
        return view

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        history = []
        for edit in edits.history:
            unwrapped = self._unwrapped.get(id(edit.wire))
            history.append(replace(edit, calls={**unwrapped, **(edit.calls or {})}) if unwrapped else edit)
        return self._inner.write(request, view, replace(edits, history=history))


def _unwrapped_calls(calls: Sequence[Call]) -> dict[str, Call]:
    unwrapped = {}
    for call in calls:
        if _ENVELOPE in call.arguments and (ours := unwrap(call.id, call.parsed())):
            unwrapped[call.id] = ours
    return unwrapped
