"""A conversation's latest request, and what is done with the server's answer to it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.loading import bridge
from ..core.loading.loader import Loader
from ..core.messages import Message
from ..core.request_context import RequestContext
from ..core.request_stats import RequestStats
from ..core.state import State
from ..core.window import calibration, hard_limits
from ..core.window.budget import Budget
from ..core.window.overflow import Overflow
from ..wire import Format
from ..wire.values import Json
from ..wire.view import Reply, View, WireMessage
from .assist import Assistance
from .host import Host
from .shared_cache import RequestIndex


@dataclass
class InFlight:
    """What the response and our own tools need to know of the latest request.

    Each method takes the current state, since another process may have replaced it after the request was made.
    """

    index: RequestIndex
    context: RequestContext
    wire_format: Format
    host: Host
    view: View
    messages: Sequence[Message]  # its whole history
    output_cap: int | None  # as it went out
    assistance: Assistance
    sent: Json = field(default_factory=dict)
    shown: Sequence[WireMessage] = ()  # the messages in it
    media: Sequence[WireMessage] = ()  # those that went out with their attachments
    stats: RequestStats | None = None  # None for a replayed request, and once the response is in
    last_prompt_tokens: int = 0  # the server's count of the request before
    sent_at: float = 0.0
    model_spoke: bool = False  # its reply had text before we changed any

    def loader(self, state: State) -> Loader:
        """What loads tools into this request."""
        calibration.settle_window(state, self.context)
        budget = Budget.for_request(state, self.context, self.view)
        return Loader(state, self.index.tool_forms, budget, self.context, self.index.has_skills)

    def rewrite_calls(self, state: State, response: Any) -> Reply:
        """Make the response's calls, in place, into those that the host should run. Gives the reply as it then is."""
        reply = self.wire_format.read_reply(response)
        self.model_spoke = bool(reply.text)
        if self.assistance.mend(response, reply):
            reply = self.wire_format.read_reply(response)
        loader = self.loader(state)
        calls = []
        for place, written in enumerate(reply.calls):
            call = bridge.dispatch(replace(written, id=written.id or f"call_{os.urandom(6).hex()}"), loader)
            if call != written:
                self.wire_format.replace_call(response, place, call)
            calls.append(call)
        reply = replace(reply, calls=tuple(calls))
        if self.assistance.withhold(response, reply, self.messages):
            return self.wire_format.read_reply(response)
        return reply

    def learn_from_overflow(self, state: State, overflow: Overflow) -> bool:
        """Whether the server's refusal has taught the state something new about its limits."""
        if overflow.too_many_bytes:
            return hard_limits.learn_from_too_many_bytes(state, sum(wire.media_bytes for wire in self.media))
        if overflow.too_many_pictures:
            sent = sum(wire.media for wire in self.media)
            return calibration.learn_from_too_many_pictures(state, overflow.pictures, sent)
        return calibration.learn_from_overflow(state, overflow, self.output_cap, self.context)

    def learn_from_reply(self, state: State, stats: RequestStats, reply: Reply) -> list[str]:
        """Have the state learn from the server's token counts and from a reply that was cut off. Gives warnings."""
        warnings = []
        if state.sent == stats.sent and not self.view.history_on_server:  # or another process has sent since
            last_count = self.last_prompt_tokens
            warnings.append(
                calibration.learn_from_usage(state, stats, last_count, self.context, reply.usage, self.shown)
            )
        if reply.cut_off:
            warnings.append(hard_limits.learn_from_cut_off(state, self.view.output_cap, self.output_cap, stats))
        return [warning for warning in warnings if warning]
