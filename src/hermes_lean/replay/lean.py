"""The engine's side of a replay: a host whose model says what was recorded."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..core.request_context import RequestContext
from ..engine.conversation import MAX_HIDDEN_MESSAGES, Conversation
from ..engine.host import Host
from ..errors import WindowTooSmall
from ..wire.memo import Memo
from ..wire.values import Json
from ..wire.view import Call, Tool, WireMessage
from .meter import Meter
from .transcript import CHAT


@dataclass
class RecordedHost(Host):
    """Knows the toolsets of a recorded Hermes."""

    toolset_of: Mapping[str, str]

    def toolsets(self, tools: Sequence[Tool]) -> Mapping[str, str]:
        return self.toolset_of


@dataclass
class LeanArm:
    """Call `add` for each message, and `request` before each of the model's."""

    conversation: Conversation
    context: RequestContext
    host: Host
    system: Sequence[Json]
    tools: Sequence[Json]
    meter: Meter
    history: list[Json] = field(default_factory=list)
    shown: Sequence[WireMessage] = ()  # in the last request
    missed: set[str] = field(default_factory=set)  # tools that were called while they were hidden
    _memo: Memo = field(default_factory=Memo)

    def add(self, wire: WireMessage) -> None:
        self.history.append(wire.raw)

    def request(self, reply: WireMessage, time: float) -> None:
        """Send the request that `reply` answers. Where that calls hidden tools, one more request loads them first."""
        context = replace(self.context, clock=lambda: time)
        try:
            size = self._send(context, time)
            state = self.conversation.state
            hidden = [call.name for call in reply.calls if call.name in self.conversation.tools]
            hidden = [name for name in hidden if name not in state.offered and name not in state.described]
            self.meter.tally.calls_not_offered += len(hidden)
            if hidden:
                self.missed.update(hidden)
                self._load(hidden, context, size)
                size = self._send(context, time)
        except WindowTooSmall:
            self.meter.tally.overflows += 1
            self.shown = ()
            return
        self._receive(reply.raw, size)
        self.meter.tally.compactions = self.conversation.state.compaction_count

    def pause(self, time: float, tokens: int) -> None:
        """Use a pause that starts at `time`, and in which the server can read that many tokens."""
        context = replace(self.context, clock=lambda: time)
        if ahead := self.conversation.prepare_ahead(self._request(), CHAT, context, self.host):
            self.meter.take_ahead(ahead.get("tools") or [], CHAT.read(ahead), time, tokens)

    def _request(self) -> Json:
        return {"model": self.context.model, "messages": [*self.system, *self.history], "tools": list(self.tools)}

    def _send(self, context: RequestContext, time: float) -> int:
        request = self._request()
        prepared = self.conversation.prepare(request, CHAT, context, self.host, CHAT.read(request, self._memo))
        view = CHAT.read(prepared.request)
        self.shown = view.messages
        if prepared.hidden_messages > MAX_HIDDEN_MESSAGES:  # as in Hermes, and it keeps the time linear
            shed = self.conversation.compact_host_history({"messages": self.history}, CHAT, context, self.host, None)
            self.history = shed["messages"]
        return self.meter.take(prepared.request.get("tools") or [], view, time)

    def _load(self, names: Sequence[str], context: RequestContext, size: int) -> None:
        arguments = json.dumps({"tool_name": ",".join(dict.fromkeys(names))})
        call = Call(f"load_{self.meter.tally.requests}", context.wording.request_toolset, arguments)
        function = {"name": call.name, "arguments": call.arguments}
        message = {"role": "assistant", "tool_calls": [{"id": call.id, "type": "function", "function": function}]}
        self._receive(message, size)
        result = {"role": "tool", "tool_call_id": call.id, "content": self.conversation.answer(call, context)}
        self.history += [message, result]

    def _receive(self, message: Json, size: int) -> None:
        copy = json.loads(json.dumps(message))  # the engine rewrites a response in place
        self.conversation.receive({"choices": [{"message": copy}], "usage": {"prompt_tokens": size}})
