"""Makes a request fit its window: shortens what is too large, compacts when it is full, or says why it cannot."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ...errors import WindowTooSmall
from ...wire.view import Role
from ..history import compaction
from ..history.matching import Intake
from ..state import Compaction, Item, Step
from ..tokens import estimate
from ..window import calibration
from ..window.budget import LEAST_ANSWER
from .draft import Draft
from .shortening import short_form

_TOO_LARGE, _SHORTENED, _SQUEEZED = 1 / 3, 1 / 6, 1 / 12  # of the window
_LARGEST_SHORT_FORM = 8_000
_LARGEST_PREVIEW = 1_500  # where the host itself thought a result too large
_SMALLEST_SHORT_FORM = 150
_CRAMPED = 1 / 5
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
        new = [s for s in draft.visible() if s.item.role is Role.RESULT and s.item.number > draft.state.sent_through]
        calibration.allow_for_script(draft.state, [step.entry.text for step in new])
        self._shorten_new_results(new)
        size, fixed = draft.size(), draft.fixed()
        share = budget.history_share(fixed)
        # A compaction that frees little would come again at once, so it waits until the request stops fitting.
        worthwhile = budget.is_full(size, fixed) and self._droppable() >= max(share // 3, budget.share(1 / 16))
        if draft.state.compaction_due or worthwhile or not budget.fits(size):
            self._make_room()

    def _shorten_new_results(self, new: list[Step]) -> None:
        budget = self.draft.budget
        for step in new:
            if step.item.source in self.draft.policy.voice.names:
                continue
            if len(self.original(step.item)) > step.item.length:
                self._shorten(step, min(budget.share(_SHORTENED), _LARGEST_PREVIEW))
            elif step.item.tokens > budget.share(_TOO_LARGE):
                self._shorten(step, min(budget.share(_SHORTENED), _LARGEST_SHORT_FORM))

    def _shorten(self, step: Step, tokens: int) -> None:
        item, state = step.item, self.draft.state
        item.short, self.hid_text = short_form(step, self.original(item), tokens, self.draft.policy.voice), True
        self._shortened.add(item.number)
        self.intake.changed.append(item)
        if item.number <= state.sent_through:
            state.break_due, state.reported = "compaction", 0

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
        for fraction in (1, 1 / 2, 1 / 4):
            self._compact(visible, int(target * fraction), tight=fraction < 1)
            self._squeeze(max(int(budget.share(_SQUEEZED) * fraction**2), _SMALLEST_SHORT_FORM))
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
            # A built-in toolset in use stays whole. The next message would load its other tools again, and a native
            # load has the server read the conversation anew.
            catalog = draft.loader.toolbox.catalog
            in_use = [catalog.toolset_of(name) for name in recently_called if catalog.is_builtin(name)]
            siblings = [name for toolset in in_use for name in catalog.toolsets[toolset]]
            welcome = [*state.fresh_tools, *recently_called, *(siblings if plan.carry else state.offered)]
            draft.loader.lay_out(
                {name: known[name].why if name in known else "called" for name in needed},
                {name: known[name].why for name in welcome if name in known},
                tight=tight,
            )
        if (state.carry, state.offered) != was:
            state.break_due, state.reported, self.hid_text = "compaction", 0, True

    def _squeeze(self, smallest: int) -> None:
        """The user's messages are paged only when results cannot give enough, and never for the margin's sake alone."""
        draft, budget = self.draft, self.draft.budget
        self._level([step for step in draft.visible() if step.item.role is Role.RESULT], smallest)
        messages = [step for step in draft.visible() if step.item.role is Role.USER]
        messages = [step for step in messages if estimate(step.entry.text) > budget.share(_SHORTENED)]
        if budget.expected(draft.size()) + 2 * LEAST_ANSWER <= budget.window:
            messages = [step for step in messages if step.item.number <= draft.state.sent_through]  # read once already
        self._level(messages, smallest)

    def _level(self, steps: list[Step], smallest: int) -> None:
        """Cut the largest down to a common size, with room to spare, or the next round would not fit either."""
        draft, budget = self.draft, self.draft.budget
        steps = [step for step in steps if step.tokens > smallest]
        if not steps or budget.fits(draft.size()):
            return
        room = (sum(step.tokens for step in steps) - budget.excess(draft.size())) * 2 // 3
        level = max(min(room // len(steps), budget.share(_TOO_LARGE)), smallest)
        for step in steps:
            if step.tokens > level:
                self._shorten(step, level)

    def _tell_user(self, visible: list[Step]) -> None:
        draft, budget = self.draft, self.draft.budget
        rest = "can page through the rest" if draft.policy.voice.offered else "has no tool to read the rest"
        for step in visible:
            if step.item.role is Role.USER and step.item.number in self._shortened:
                self.notices.append(
                    f"Your message (about {step.item.tokens:,} tokens) does not fit the {budget.window:,}-token "
                    f"window. It is archived whole as {step.item.id}; the model sees its start and end, and {rest}."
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
