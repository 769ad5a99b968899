"""A format whose tool names all carry a prefix on the wire, as with Anthropic's OAuth sign-in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from .format import Format, Layer
from .memo import Memo
from .values import Json
from .view import Call, Edit, Edits, Reply, Tool, View

Named = TypeVar("Named", Tool, Call)


class Prefixed(Layer):
    """A format that shows the core the plain names. `plain` maps a name on the wire to its plain one."""

    def __init__(self, inner: Format, prefix: str, plain: Mapping[str, str]) -> None:
        super().__init__(inner)
        self._prefix = prefix
        self._plain = plain
        self._on_wire = {name: wire_name for wire_name, name in plain.items()}

    def read(self, request: Json, memo: Memo | None = None) -> View:
        view = self._inner.read(request)  # without the memo, since the messages are changed below
        view.tools = [self._without_prefix(tool) for tool in view.tools]
        view.forced_tools = tuple(self._plain.get(name, name) for name in view.forced_tools)
        for message in view.messages:
            message.calls = tuple(map(self._without_prefix, message.calls))
        return view

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        history = [self._with_prefixed_calls(edit) for edit in edits.history]
        tools = [self._with_prefix(tool) for tool in edits.tools]
        return self._inner.write(request, view, replace(edits, tools=tools, history=history))

    def read_reply(self, response: Any) -> Reply:
        reply = self._inner.read_reply(response)
        return replace(reply, calls=tuple(map(self._without_prefix, reply.calls)))

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        self._inner.replace_call(response, index, self._with_prefix(call))

    def put_calls(self, response: Any, text: str, calls: Sequence[Call]) -> None:
        self._inner.put_calls(response, text, [self._with_prefix(call) for call in calls])

    def _with_prefixed_calls(self, edit: Edit) -> Edit:
        if not edit.calls:
            return edit
        return replace(edit, calls={call_id: self._with_prefix(call) for call_id, call in edit.calls.items()})

    def _without_prefix(self, named: Named) -> Named:
        return replace(named, name=self._plain.get(named.name, named.name.removeprefix(self._prefix)))

    def _with_prefix(self, named: Named) -> Named:
        return replace(named, name=self._on_wire.get(named.name, self._prefix + named.name))
