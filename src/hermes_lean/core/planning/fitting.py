"""Makes a request fit its window: shortens what is too large, compacts when it is full, or says why it cannot."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ...errors import WindowTooSmall
from ...wire.view import Role
from ..history import compaction
from ..history.matching import HistoryDiff
from ..state import Cause, Compaction, Message, Part, StoredMessage, Why
from ..tokens import estimate
from ..window import calibration
from ..window.budget import MIN_ANSWER_TOKENS
from .draft import Draft
from .shortening import short_form

_TOO_LARGE, _SHORTENED, _SQUEEZED = 1 / 3, 1 / 6, 1 / 12  # of the window
_LARGEST_SHORT_FORM = 8_000
_LARGEST_PREVIEW = 1_500  # where the host itself thought a result too large
_SMALLEST_SHORT_FORM = 150
_CRAMPED = 1 / 5
_REMEDIES = {
    Part.SYSTEM: "Shorten the context files (AGENTS.md, SOUL.md), memory or pins; `hermes-lean audit` ranks them",
    Part.TOOLS: "Take toolsets out of floor_toolsets; `hermes-lean audit` ranks them",
    Part.CARRIED: "Start a new conversation",
    Part.MESSAGES: "Send fewer attachments or a shorter message",
}


@dataclass
class Fitter:
    draft: Draft
    diff: HistoryDiff
    original: Callable[[StoredMessage], str]
    notices: list[str] = field(default_factory=list)
    hid_text: bool = False
    _shortened: set[int] = field(default_factory=set)

    def fit(self) -> None:
        draft, budget = self.draft, self.draft.budget
        new = [
            s for s in draft.visible() if s.stored.role is Role.RESULT and s.stored.number > draft.state.sent_through
        ]
        calibration.allow_for_non_latin(draft.state, [message.wire.text for message in new])
        self._shorten_new_results(new)
        size, fixed = draft.size(), draft.fixed()
        share = budget.history_share(fixed)
        # A compaction that frees little would come again at once, so it waits until the request stops fitting.
        worthwhile = budget.is_full(size, fixed) and self._droppable() >= max(share // 3, budget.share(1 / 16))
        if draft.state.compaction_due or worthwhile or not budget.fits(size):
            self._make_room()

    def _shorten_new_results(self, new: list[Message]) -> None:
        budget = self.draft.budget
        for message in new:
            if message.stored.source in self.draft.context.wording.own_tools:
                continue
            if len(self.original(message.stored)) > message.stored.length:
                self._shorten(message, min(budget.share(_SHORTENED), _LARGEST_PREVIEW))
            elif message.stored.tokens > budget.share(_TOO_LARGE):
                self._shorten(message, min(budget.share(_SHORTENED), _LARGEST_SHORT_FORM))

    def _shorten(self, message: Message, tokens: int) -> None:
        stored, state = message.stored, self.draft.state
        stored.short, self.hid_text = (
            short_form(message, self.original(stored), tokens, self.draft.context.wording),
            True,
        )
        self._shortened.add(stored.number)
        self.diff.changed.append(stored)
        if stored.number <= state.sent_through:
            state.break_prefix(Cause.COMPACTION)

    def _droppable(self) -> int:
        visible = self.draft.visible()
        cuts = compaction.cut_points(visible)
        start, turn_start = cuts[-1] if cuts else (0, 0)
        return sum(message.tokens for place, message in enumerate(visible[:start]) if place != turn_start)

    def _make_room(self) -> None:
        """Give up the least that will do: old steps, then spare tools and the carry, then the newest texts."""
        draft, state, budget = self.draft, self.draft.state, self.draft.budget
        before, visible = draft.size(), draft.visible()
        target = budget.history_share(min(draft.fixed(), draft.parts()[Part.SYSTEM] + budget.share(1 / 3))) // 2
        for fraction in (1, 1 / 2, 1 / 4):
            self._compact(visible, int(target * fraction), tight=fraction < 1)
            self._squeeze(max(int(budget.share(_SQUEEZED) * fraction**2), _SMALLEST_SHORT_FORM))
            if budget.fits(draft.size()):
                break
        else:
            self._last_resort(visible, target)
        if left := len(visible) - len(draft.visible()):
            state.record_compaction(Compaction(time.time(), left, before, draft.size()))
        self._tell_user(visible)

    def _last_resort(self, visible: list[Message], target: int) -> None:
        """The latest call's own arguments may be what does not fit. They are whole or absent, so it leaves."""
        draft, budget = self.draft, self.draft.budget
        if sum(message.tokens for message in draft.visible()[1:]) > budget.share(1 / 6):
            self._compact(visible, target, tight=True, keep_last_round=False)
            self._squeeze(_SMALLEST_SHORT_FORM)
        if budget.expected(draft.size()) + MIN_ANSWER_TOKENS > budget.window:
            raise WindowTooSmall(self._diagnosis("This request does not fit"))

    def _compact(self, visible: list[Message], target: int, *, tight: bool, keep_last_round: bool = True) -> None:
        draft, state, context = self.draft, self.draft.state, self.draft.context
        recently_called = draft.called(visible)
        rules = compaction.Rules(
            target, context.wording, context.protect_first, context.protect_last, "", keep_last_round
        )
        plan = compaction.plan(visible, draft.stored_messages, state.summaries, rules)
        was = (state.carry, dict(state.offered))
        self.diff.changed += compaction.apply(plan, visible, state)
        if draft.view.tools:
            known = {**state.described, **state.offered}
            needed = [*draft.called(plan.kept), *draft.view.forced_tools, *state.fresh_tools[-1:]]
            # A built-in toolset in use stays whole. The next message would load its other tools again, and a native
            # load has the server read the conversation anew.
            catalog = draft.loader.tool_forms.catalog
            in_use = [catalog.toolset_of(name) for name in recently_called if catalog.is_builtin(name)]
            siblings = [name for toolset in in_use for name in catalog.toolsets[toolset]]
            optional = [*state.fresh_tools, *recently_called, *(siblings if plan.carry else state.offered)]
            draft.loader.rebuild(
                {name: known[name].why if name in known else Why.CALLED for name in needed},
                {name: known[name].why for name in optional if name in known},
                tight=tight,
            )
        if (state.carry, state.offered) != was:
            state.break_prefix(Cause.COMPACTION)
            self.hid_text = True

    def _squeeze(self, smallest: int) -> None:
        """The user's messages are paged only when results cannot give enough, and never for the margin's sake alone."""
        draft, budget = self.draft, self.draft.budget
        self._level([message for message in draft.visible() if message.stored.role is Role.RESULT], smallest)
        user_messages = [message for message in draft.visible() if message.stored.role is Role.USER]
        user_messages = [message for message in user_messages if estimate(message.wire.text) > budget.share(_SHORTENED)]
        if budget.expected(draft.size()) + 2 * MIN_ANSWER_TOKENS <= budget.window:
            user_messages = [
                message for message in user_messages if message.stored.number <= draft.state.sent_through
            ]  # read once already
        self._level(user_messages, smallest)

    def _level(self, messages: list[Message], smallest: int) -> None:
        """Cut the largest down to a common size, with room to spare, or the next round would not fit either."""
        draft, budget = self.draft, self.draft.budget
        messages = [message for message in messages if message.tokens > smallest]
        if not messages or budget.fits(draft.size()):
            return
        room = (sum(message.tokens for message in messages) - budget.excess(draft.size())) * 2 // 3
        level = max(min(room // len(messages), budget.share(_TOO_LARGE)), smallest)
        for message in messages:
            if message.tokens > level:
                self._shorten(message, level)

    def _tell_user(self, visible: list[Message]) -> None:
        draft, budget = self.draft, self.draft.budget
        rest = "can page through the rest" if draft.context.wording.offered else "has no tool to read the rest"
        for message in visible:
            if message.stored.role is Role.USER and message.stored.number in self._shortened:
                self.notices.append(
                    f"Your message (about {message.stored.tokens:,} tokens) does not fit the {budget.window:,}-token "
                    f"window. It is archived whole as {message.stored.id}; the model sees its start and end, and "
                    f"{rest}."
                )
        if budget.history_share(draft.fixed()) < budget.share(_CRAMPED) and draft.state.fixed_scale:
            self.notices.append(self._diagnosis("Little room is left for the conversation in", fixed_only=True))

    def _diagnosis(self, opening: str, *, fixed_only: bool = False) -> str:
        draft, context = self.draft, self.draft.context
        parts = dict(list(draft.parts().items())[: 2 if fixed_only else None])
        largest = max(parts, key=parts.__getitem__)
        return (
            f"{opening} the {draft.budget.window:,}-token window (from {draft.state.window_source}). "
            f"The largest piece is the {largest}, about {round(parts[largest], -2):,} tokens. {_REMEDIES[largest]}. "
            f"{context.window_advice or 'Or give the model a larger window.'}"
        )
