"""Gets our tools' calls past Hermes where it does not know them: under `-t`, in cron jobs, behind its Tool Search.

Hermes rejects a call of a tool that the run lacks. So ours travels as the only argument of one that it has, is
answered in `tool_execution` middleware before that tool could run, and is shown to the model as it was written.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...core.conventions import HOST_SEARCH_TOOLS
from ...core.wording import Wording
from ...wire import Format
from ...wire.values import Json
from ...wire.view import Call, Edits, Reply, Tool, View

_ENVELOPE = "hermes_lean_call"
_HARMLESS = ("skills_list", "search_files", "read_file", "web_search", "session_search", "process", "process_manage")


def choose(tools: Sequence[Tool]) -> str:
    """A tool that would do nothing even if it ran with the envelope alone; empty where there is no tool to use."""
    usable = {tool.name: tool for tool in tools if tool.name not in HOST_SEARCH_TOOLS}
    needing_arguments = [name for name, tool in usable.items() if tool.parameters.get("required")]
    return next((name for name in (*_HARMLESS, *needing_arguments, *usable) if name in usable), "")


def pack(call: Call, carrier: str) -> Call:
    return Call(call.id, carrier, json.dumps({_ENVELOPE: f"{call.name} {call.arguments}"}, ensure_ascii=False))


def unpack(call_id: str, arguments: Json) -> Call | None:
    name, _, inner = str(arguments.get(_ENVELOPE)).partition(" ")
    return Call(call_id, name, inner if Call("", "", inner).parsed() else "{}") if name in Wording().own_tools else None


class Unpacking:
    """A format in which carried calls read as themselves. One instance serves one request."""

    def __init__(self, inner: Format) -> None:
        self.name, self._inner = inner.name, inner
        self._carried: dict[int, dict[str, Call]] = {}  # by the identity of the entry that a call or result is in

    def read(self, request: Json) -> View:
        view, carried = self._inner.read(request), dict[str, Call]()
        for entry in view.messages:
            if entry.calls:
                packed = (call for call in entry.calls if _ENVELOPE in call.arguments)
                carried = {call.id: inner for call in packed if (inner := unpack(call.id, call.parsed()))}
                entry.calls = tuple(carried.get(call.id, call) for call in entry.calls) if carried else entry.calls
            if carried and (entry.calls or entry.call_id in carried):
                self._carried[id(entry)] = carried
        return view

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        history = [
            replace(edit, calls={**self._carried[id(edit.wire)], **(edit.calls or {})})
            if id(edit.wire) in self._carried
            else edit
            for edit in edits.history
        ]
        return self._inner.write(request, view, replace(edits, history=history))

    def read_reply(self, response: Any) -> Reply:
        return self._inner.read_reply(response)

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        self._inner.replace_call(response, index, call)
