"""The request as the stored decisions make it. Building one decides nothing, so it is also the way to replay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...wire.view import Call, Edit, Edits, Role, View
from ..loading import bridge
from ..loading.loader import Loader
from ..prompt.guidance import Prompt
from ..request_context import Policy
from ..state import Item, State, Step
from ..tokens import MESSAGE_TOKENS, estimate_lasting
from ..window.budget import Budget
from ..wording import paragraphs, without_quotes


@dataclass
class Draft:
    view: View
    steps: list[Step]
    items: list[Item]
    prompts: Sequence[Prompt]  # the short form of each system block
    loader: Loader

    @property
    def state(self) -> State:
        return self.loader.state

    @property
    def policy(self) -> Policy:
        return self.loader.policy

    @property
    def budget(self) -> Budget:
        return self.loader.budget

    def visible(self) -> list[Step]:
        return [step for step in self.steps if not step.item.compacted]

    def system(self) -> list[str]:
        texts = [prompt.text for prompt in self.prompts] if self.state.short_prompt else list(self.view.system)
        if self.state.pins and texts:
            pins = "\n".join([self.policy.voice.say("carry.pins"), *(f"- {pin}" for pin in self.state.pins)])
            texts[-1] = paragraphs(texts[-1], pins)
        return texts

    def stock_system_tokens(self) -> int:
        return MESSAGE_TOKENS + sum(map(estimate_lasting, self.view.system))

    def parts(self) -> dict[str, int]:
        carry = self.state.carry
        return {
            "system prompt": MESSAGE_TOKENS + sum(map(estimate_lasting, self.system())),
            "tools": self.loader.tokens() if self.view.tools else 0,
            "carried over": estimate_lasting(carry.before) + estimate_lasting(carry.after) if carry else 0,
            "messages": sum(step.tokens for step in self.visible()),
        }

    def size(self) -> int:
        return sum(self.parts().values())

    def fixed(self) -> int:
        parts = self.parts()
        return parts["system prompt"] + parts["tools"]

    def called(self, steps: Sequence[Step]) -> list[str]:
        """The tools that these steps show calls of, latest first."""
        names = (self._unbridged(call).name for step in reversed(steps) for call in step.entry.calls)
        known = (*self.policy.voice.names, *self.state.offered)
        return [name for name in dict.fromkeys(names) if name in self.loader.toolbox or name in known]

    def _unbridged(self, call: Call) -> Call:
        return call if self.loader.bridging else bridge.shown(call, self.loader)

    def output_cap(self) -> int | None:
        asked = self.view.output_cap
        return asked if self.view.history_on_server else self.budget.output_cap(self.size(), asked)

    def edits(self, output_cap: int | None) -> Edits:
        history, renamed = [], dict[str, Call]()
        for step in self.visible():
            if step.entry.calls:
                pairs = ((call, bridge.shown(call, self.loader)) for call in step.entry.calls)
                renamed = {call.id: shown for call, shown in pairs if shown is not call}
            edit = self._edit(step)
            if renamed and (step.entry.calls or step.entry.call_id in renamed):
                edit.calls = renamed
            history.append(edit)
        return Edits(self.system(), [form.tool for form in self.loader.forms()], history, output_cap)

    def _edit(self, step: Step) -> Edit:
        entry, item, carry = step.entry, step.item, self.state.carry
        if item.role is Role.ASSISTANT:
            return Edit(entry, drop_reasoning=item.number <= self.state.stale_through)
        edit = Edit(entry, after=item.note)
        if item.steer and (item.short is not None or item.note or len(entry.text) != item.length + len(item.steer)):
            # A mid-turn message stays last in its result, also where the host lost it in a crash.
            edit.text = paragraphs(item.short or entry.text[: item.length], item.note) + item.steer
            edit.after = ""
        elif item.short is not None:
            edit.text = item.short
        edit.drop_media = item.short is not None and item.role is Role.RESULT
        if carry and item.role is Role.USER:
            if edit.text is None and (plain := without_quotes(entry.text)) != entry.text:
                edit.text = plain  # the host holds the carry of an earlier `/compress`
            if item.number == carry.anchor:
                edit.before, edit.after = carry.before, paragraphs(item.note, carry.after)
        return edit
