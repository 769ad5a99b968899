"""The request as the stored decisions make it. Building one decides nothing, so it is also the way to replay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...wire import namespaces
from ...wire.view import Call, Edit, Edits, Role, View
from ..loading import bridge
from ..loading.loader import Loader
from ..messages import Message, StoredMessage
from ..prompt.guidance import Prompt
from ..prompt.outline import Outline, outline_of
from ..request_context import RequestContext
from ..state import CompactedText, Lapse, Part, State
from ..tokens import MESSAGE_TOKENS, estimate_cached
from ..window.budget import Budget
from ..wording import paragraphs, without_quotes


@dataclass
class Draft:
    """A request in the making. The planner's steps change the state, and the draft shows what follows."""

    view: View  # the host's request
    messages: list[Message]  # its history
    stored_messages: list[StoredMessage]  # all that the conversation ever had
    prompts: Sequence[Prompt]  # the short form of each system block
    state: State
    context: RequestContext
    budget: Budget
    loader: Loader

    def __post_init__(self) -> None:
        # Most of a long history is out of view, and the steps ask for the rest many times.
        self._visible_at_first = [message for message in self.messages if not message.stored.compacted]

    @cached_property
    def cold(self) -> bool:
        """Whether the server has dropped the last request's prefix, so that moving it costs nothing."""
        renewed_until = self.context.cache_renewed + (self.context.cache_seconds or 0)
        return bool(self.state.cached_until) and max(self.state.cached_until, renewed_until) < self.context.clock()

    def visible(self) -> list[Message]:
        """The messages that go out."""
        return [message for message in self._visible_at_first if not message.stored.compacted]

    def show_all(self) -> None:
        """Bring every message of the history back into view."""
        for message in self.messages:
            message.stored.compacted = False
        self._visible_at_first = self.messages

    def new_messages(self) -> list[Message]:
        """The visible messages that no earlier request had."""
        return [message for message in self.visible() if message.stored.number > self.state.sent_through]

    def with_media(self) -> list[Message]:
        """The visible messages whose attachments go out."""
        messages = (message for message in self.visible() if message.wire.role in (Role.USER, Role.RESULT))
        return [message for message in messages if message.wire.media and not message.stored.media_dropped]

    def latest_message(self) -> Message | None:
        """The user's message that opened the current turn."""
        return next((message for message in reversed(self.messages) if message.stored.opens_turn), None)

    def new_message(self) -> Message | None:
        """The user's latest message, unless it was sent before."""
        latest = self.latest_message()
        return latest if latest and latest.stored.number > self.state.sent_through else None

    def needs_pushes(self) -> bool:
        """Whether the model has earned the words that urge it to call."""
        return self.context.assists and not self.state.off and self.state.lapse_of(self.context.model) is not Lapse.NONE

    def outline(self, window: int = 0) -> Outline:
        """The context files as they are laid out, or would be for `window`. Nothing waits where they pass whole."""
        return outline_of(self.prompts, window or self.state.outlined_for)

    def system(self) -> list[str]:
        """The blocks of the system prompt as they go out, with the pins and what a subagent is told of the user."""
        texts = [prompt.text for prompt in self.prompts] if self.state.short_prompt else list(self.view.system)
        if self.state.outlined_for:
            texts = [self.outline().apply(text, self.state.sections_in_prompt, self.context.wording) for text in texts]
        if self.state.parent_words and texts:
            texts[-1] = paragraphs(texts[-1], self.state.parent_words)
        if self.state.all_pins and texts:
            pins = "\n".join([self.context.wording.say("carry.pins"), *(f"- {pin}" for pin in self.state.all_pins)])
            texts[-1] = paragraphs(texts[-1], pins)
        return texts

    def stock_system_tokens(self) -> int:
        return MESSAGE_TOKENS + sum(map(estimate_cached, self.view.system))

    def parts(self) -> dict[Part, int]:
        carry = self.state.carry
        return {
            Part.SYSTEM: self._system_tokens(),
            Part.TOOLS: self._tool_tokens(),
            Part.CARRIED: estimate_cached(carry.before) + estimate_cached(carry.after) if carry else 0,
            Part.MESSAGES: sum(message.tokens for message in self.visible()),
        }

    def _system_tokens(self) -> int:
        return MESSAGE_TOKENS + sum(map(estimate_cached, self.system()))

    def _tool_tokens(self) -> int:
        view = self.view
        if not view.has_tools:
            return estimate_cached(view.opaque_text)
        in_use = {namespaces.split(name)[0] for name in self.state.offered} if view.namespace_texts else set()
        texts = [text for namespace, text in view.namespace_texts.items() if namespace in in_use]
        return self.loader.tokens() + sum(map(estimate_cached, [view.opaque_text, *texts]))

    def size(self) -> int:
        return sum(self.parts().values())

    def fixed(self) -> int:
        """The size of prompt and tools."""
        return self._system_tokens() + self._tool_tokens()

    def called(self, messages: Sequence[Message]) -> list[str]:
        """The tools that these messages show calls of, latest first."""
        names = (self._unbridged(call).name for message in reversed(messages) for call in message.wire.calls)
        known = (*self.context.wording.own_tools, *self.state.offered)
        return [name for name in dict.fromkeys(names) if name in self.loader.tool_forms or name in known]

    def _unbridged(self, call: Call) -> Call:
        return call if self.loader.bridging else bridge.shown(call, self.loader)

    def output_cap(self) -> int | None:
        asked = self.view.output_cap
        if self.view.history_on_server:
            return asked
        return self.budget.output_cap(self.size(), asked, self.view.min_output_cap)

    def edits(self, output_cap: int | None) -> Edits:
        """How the host's request has to be changed."""
        history = []
        renamed: dict[str, Call] = {}
        for message in self.visible():
            if message.wire.calls:
                pairs = ((call, bridge.shown(call, self.loader)) for call in message.wire.calls)
                renamed = {call.id: shown for call, shown in pairs if shown is not call}
            edit = self._edit(message)
            if renamed and (message.wire.calls or message.wire.call_id in renamed):
                edit.calls = renamed
            history.append(edit)
        return Edits(self.system(), [form.tool for form in self.loader.forms()], history, output_cap)

    def _edit(self, message: Message) -> Edit:
        wire = message.wire
        stored = message.stored
        if stored.role is Role.ASSISTANT:
            return Edit(wire, drop_reasoning=stored.number <= self.state.stale_through)
        edit = Edit(wire, stored.short, after=stored.note, drop_media=stored.media_dropped)
        if stored.media_dropped and wire.media:
            edit.after = paragraphs(
                self.context.wording.say("marker.media", id=stored.id, count=wire.media), edit.after
            )
        if stored.steer and (
            edit.text is not None or edit.after or len(wire.text) != stored.length + len(stored.steer)
        ):
            # A mid-turn message stays last in its result, also where the host lost it in a crash.
            edit.text = paragraphs(stored.short or wire.text[: stored.length], edit.after) + stored.steer
            edit.after = ""
        return with_carry(edit, stored, self.state.carry)


def with_carry(edit: Edit, stored: StoredMessage, carry: CompactedText | None) -> Edit:
    """The edit of a message, with the carried text where that is the user's message which it goes around."""
    if stored.role is Role.USER and carry:
        if edit.text is None and (plain := without_quotes(edit.wire.text)) != edit.wire.text:
            edit.text = plain  # the host holds the carried text of an earlier `/compress`
        if stored.number == carry.turn_start:
            edit.before = carry.before
            edit.after = paragraphs(edit.after, carry.after)
    return edit
