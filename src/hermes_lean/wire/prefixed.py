"""A format whose tool names all carry a prefix on the wire, as with Anthropic's OAuth sign-in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from .format import Format
from .values import Json
from .view import Call, Edits, Reply, Tool, View

Named = TypeVar("Named", Tool, Call)


class Prefixed:
    """Shows the core the plain names. `plain` maps a wire name to its plain one."""

    def __init__(self, inner: Format, prefix: str, plain: Mapping[str, str]) -> None:
        self.name = inner.name
        self._inner, self._prefix, self._plain = inner, prefix, plain
        self._on_wire = {name: wire_name for wire_name, name in plain.items()}

    def read(self, request: Json) -> View:
        view = self._inner.read(request)
        view.tools = [self._bare(tool) for tool in view.tools]
        view.forced_tools = tuple(self._plain.get(name, name) for name in view.forced_tools)
        for entry in view.messages:
            entry.calls = tuple(map(self._bare, entry.calls))
        return view

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        history = [
            replace(edit, calls={key: self._dressed(call) for key, call in edit.calls.items()}) if edit.calls else edit
            for edit in edits.history
        ]
        tools = [self._dressed(tool) for tool in edits.tools]
        return self._inner.write(request, view, replace(edits, tools=tools, history=history))

    def read_reply(self, response: Any) -> Reply:
        reply = self._inner.read_reply(response)
        return replace(reply, calls=tuple(map(self._bare, reply.calls)))

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        self._inner.replace_call(response, index, self._dressed(call))

    def _bare(self, named: Named) -> Named:
        return replace(named, name=self._plain.get(named.name, named.name.removeprefix(self._prefix)))

    def _dressed(self, named: Named) -> Named:
        return replace(named, name=self._on_wire.get(named.name, self._prefix + named.name))
