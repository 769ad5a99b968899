"""Makes a request fit its window: shortens what is too large, compacts when it is full, or says why it cannot."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ..wire.view import Role
from . import compaction, data, excerpt
from .budget import LEAST_ANSWER
from .draft import Draft
from .errors import WindowTooSmall
from .history import Intake
from .ledger import name_words
from .state import Compaction, Item, Step
from .text import STEER, paragraphs, without_quotes
from .tokens import estimate

_TOO_LARGE, _SHORTENED = 1 / 3, 1 / 6
_LARGEST_SHORT_FORM = 8_000
_LARGEST_PREVIEW = 1_500  # where the host itself thought a result too large
_SMALLEST_SHORT_FORM = 150
_CRAMPED = 1 / 5
_SAVED_COPY = re.compile(r"^Full output saved to: .+$", re.MULTILINE)
_REMEDIES = {
    "system prompt": "Shorten the context files (AGENTS.md, SOUL.md), memory or pins; `hermes-lean audit` ranks them",
    "tools": "Take toolsets out of floor_toolsets; `hermes-lean audit` ranks them",
    "carried over": "Start a new conversation",
    "messages": "Send fewer attachments or a shorter message",
}


@dataclass
class Fitter:
    draft: Draft
    intake: Intake
    original: Callable[[Item], str]
    notices: list[str] = field(default_factory=list)
    hid_text: bool = False
    _shortened: set[int] = field(default_factory=set)

    def fit(self) -> None:
        draft, budget = self.draft, self.draft.budget
        self._shorten_new_results()
        size, fixed = draft.size(), draft.fixed()
        share = budget.history_share(fixed)
        # A compaction that frees little would come again at once, so it waits until the request stops fitting.
        worthwhile = budget.is_full(size, fixed) and self._droppable() >= max(share // 3, budget.share(1 / 16))
        if draft.state.compaction_due or worthwhile or not budget.fits(size):
            self._make_room()

    def _shorten_new_results(self) -> None:
        budget, own = self.draft.budget, self.draft.policy.voice.names
        for step in self.draft.visible():
            item = step.item
            if item.role is not Role.RESULT or item.number <= self.draft.state.sent_through or item.short:
                continue
            previewed = len(self.original(item)) > item.length
            if item.source not in own and (previewed or item.tokens > budget.share(_TOO_LARGE)):
                self._shorten(
                    step, min(budget.share(_SHORTENED), _LARGEST_PREVIEW if previewed else _LARGEST_SHORT_FORM)
                )

    def _shorten(self, step: Step, tokens: int) -> None:
        item, voice, text = step.item, self.draft.policy.voice, self.original(step.item)
        if item.role is Role.USER:
            # The request often comes after the pasted text, so the end stays too.
            short = excerpt.ends_and_errors(without_quotes(text), item.id, tokens, voice, errors=False)
        elif estimate(text) <= tokens:
            short = text
        elif item.source == voice.recall or name_words(item.source) & set(data.load("history")["tools"]["pages"]):
            unverified_steer = STEER.search(text, max(len(text) - 2_000, 0))
            short = excerpt.first_page(text, item.id, tokens, voice)
            short = paragraphs(
                short, unverified_steer[0] if unverified_steer and text.endswith(unverified_steer[0]) else ""
            )
        else:
            short = excerpt.ends_and_errors(text, item.id, tokens, voice)
        if len(text) > item.length and (saved := _SAVED_COPY.search(step.entry.text)):
            short = paragraphs(short, saved[0])
        if step.entry.media and item.role is Role.RESULT:
            short = paragraphs(short, voice.say("marker.media", id=item.id, count=step.entry.media))
        item.short, self.hid_text = short, True
        self._shortened.add(item.number)
        self.intake.changed.append(item)

    def _droppable(self) -> int:
        visible = self.draft.visible()
        cuts = compaction.cut_points(visible)
        start, anchor = cuts[-1] if cuts else (0, 0)
        return sum(step.tokens for place, step in enumerate(visible[:start]) if place != anchor)

    def _make_room(self) -> None:
        """Give up the least that will do: old steps, then spare tools and the carry, then the newest texts."""
        draft, state, budget = self.draft, self.draft.state, self.draft.budget
        before, visible = draft.size(), draft.visible()
        target = budget.history_share(min(draft.fixed(), draft.parts()["system prompt"] + budget.share(1 / 3))) // 2
        for fraction, smallest in (
            (1, budget.share(1 / 12)),
            (1 / 2, _SMALLEST_SHORT_FORM),
            (1 / 4, _SMALLEST_SHORT_FORM),
        ):
            self._compact(visible, int(target * fraction), tight=fraction < 1)
            self._squeeze(max(smallest, _SMALLEST_SHORT_FORM))
            if budget.fits(draft.size()):
                break
        else:
            self._last_resort(visible, target)
        if left := len(visible) - len(draft.visible()):
            state.note_compaction(Compaction(time.time(), left, before, draft.size()))
        state.compaction_due = False
        self._tell_user(visible)

    def _last_resort(self, visible: list[Step], target: int) -> None:
        """The latest call's own arguments may be what does not fit. They are whole or absent, so it leaves."""
        draft, budget = self.draft, self.draft.budget
        if sum(step.tokens for step in draft.visible()[1:]) > budget.share(1 / 6):
            self._compact(visible, target, tight=True, keep_last_round=False)
            self._squeeze(_SMALLEST_SHORT_FORM)
        if budget.expected(draft.size()) + LEAST_ANSWER > budget.window:
            raise WindowTooSmall(self._diagnosis("This request does not fit"))

    def _compact(self, visible: list[Step], target: int, *, tight: bool, keep_last_round: bool = True) -> None:
        draft, state, policy = self.draft, self.draft.state, self.draft.policy
        recently_called = draft.called(visible)
        rules = compaction.Rules(target, policy.voice, policy.protect_first, policy.protect_last, "", keep_last_round)
        plan = compaction.plan(visible, draft.items, state.summaries, rules)
        was = (state.carry, dict(state.offered))
        self.intake.changed += compaction.apply(plan, visible, state)
        if draft.view.tools:
            known = {**state.described, **state.offered}
            needed = [*draft.called(plan.kept), *draft.view.forced_tools, *state.fresh_tools[-1:]]
            welcome = [*state.fresh_tools, *recently_called] + (list(state.offered) if not plan.carry else [])
            draft.loader.lay_out(
                {name: known[name].why if name in known else "called" for name in needed},
                {name: known[name].why for name in welcome if name in known},
                tight=tight,
            )
        if (state.carry, state.offered) != was:
            state.break_due, state.reported, self.hid_text = "compaction", 0, True

    def _squeeze(self, smallest: int) -> None:
        """Cut the largest texts down to a common size. The user's are touched only when results cannot give enough."""
        draft, budget = self.draft, self.draft.budget
        for role in (Role.RESULT, Role.USER):
            if budget.fits(draft.size()):
                return
            steps = [step for step in draft.visible() if step.item.role is role and step.tokens > smallest]
            if role is Role.USER:
                steps = [step for step in steps if estimate(step.entry.text) > budget.share(1 / 6)]
                if budget.expected(draft.size()) + 2 * LEAST_ANSWER <= budget.window:
                    return
            total = sum(step.tokens for step in steps)
            # Half as much again as is needed, or the next round would not fit either.
            level = max(
                min((total - budget.excess(draft.size())) * 2 // 3 // max(len(steps), 1), budget.share(_TOO_LARGE)),
                smallest,
            )
            for step in steps:
                if step.tokens > level:
                    self._shorten(step, level)
                    if step.item.number <= draft.state.sent_through:
                        draft.state.break_due, draft.state.reported = "compaction", 0

    def _tell_user(self, visible: list[Step]) -> None:
        draft, budget = self.draft, self.draft.budget
        for step in visible:
            if step.item.role is Role.USER and step.item.number in self._shortened:
                self.notices.append(
                    f"Your message (about {step.item.tokens:,} tokens) does not fit the {budget.window:,}-token "
                    f"window. It is archived whole as {step.item.id}; the model sees its start and end, and can "
                    "page through the rest."
                )
        if budget.history_share(draft.fixed()) < budget.share(_CRAMPED) and draft.state.fixed_scale:
            self.notices.append(self._diagnosis("Little room is left for the conversation in", fixed_only=True))

    def _diagnosis(self, opening: str, *, fixed_only: bool = False) -> str:
        draft, policy = self.draft, self.draft.policy
        parts = dict(list(draft.parts().items())[: 2 if fixed_only else None])
        largest = max(parts, key=parts.__getitem__)
        return (
            f"{opening} the {draft.budget.window:,}-token window (from {draft.state.window_source}). "
            f"The largest piece is the {largest}, about {round(parts[largest], -2):,} tokens. {_REMEDIES[largest]}. "
            f"{policy.window_advice or 'Or give the model a larger window.'}"
        )
