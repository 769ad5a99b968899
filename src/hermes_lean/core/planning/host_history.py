"""A compaction of the history that the host itself stores, for `/compress` and for hosts that must shed messages."""

from __future__ import annotations

import time
from dataclasses import dataclass

from ...wire.view import Edit, Edits, View
from ..history import compaction
from ..history.carry.compose import Wishes
from ..history.carry.known_files import KnownFiles
from ..history.carry.past import Originals
from ..history.intake import reread
from ..messages import Message, StoredMessage
from ..request_context import RequestContext
from ..state import Cause, Compaction, State
from ..window.budget import Budget
from .draft import with_carry

_UNKNOWN_FIXED_SHARE = 1 / 4  # of the window, for prompt and tools where no request has shown their size
_KEPT_SHARE = 1 / 2  # of the history's size at the threshold, or of its present size
_MAX_TAIL_SHARE = 1 / 3  # of the present history, so that the command always does something
_MIN_TARGET_TOKENS = 1_500  # with less, the user's words would go for no gain


@dataclass
class HostHistory:
    """The host's stored history, as it hands it over."""

    view: View
    messages: list[Message]
    stored_messages: list[StoredMessage]
    state: State
    context: RequestContext

    def compact(self, focus: str, originals: Originals, files: KnownFiles) -> list[StoredMessage]:
        """Compact now, keeping most of what mentions `focus`. Gives the stored messages that changed."""
        state = self.state
        context = self.context
        visible = [message for message in self.messages if not message.stored.compacted]
        changed = reread(state, self.stored_messages, originals) + compaction.restore_repeats(visible)
        budget = Budget.for_request(state, context)
        fixed = state.sent_fixed or budget.share(_UNKNOWN_FIXED_SHARE)
        size = sum(message.tokens for message in visible) + compaction.carry_tokens(state.carry)
        target = int(min(budget.history_share(fixed), max(size, _MIN_TARGET_TOKENS / _KEPT_SHARE)) * _KEPT_SHARE)
        limit = budget.history_limit(fixed)
        wishes = Wishes(target, limit, target, focus, state.summaries, state.provider_note, files)
        max_tail = int(size * _MAX_TAIL_SHARE)
        rules = compaction.Rules(wishes, context.wording, context.protect_first, context.protect_last, True, max_tail)
        newest = self._newest
        handed_over = [stored for stored in self.stored_messages if stored.number <= newest or stored.parent]
        plan = compaction.plan(visible, handed_over, originals, rules)
        if len(plan.kept) == len(visible) and not (focus and state.carry):
            return changed
        changed += compaction.apply(plan, visible, state)
        after = sum(message.tokens for message in plan.kept) + compaction.carry_tokens(plan.carry)
        state.record_compaction(Compaction(time.time(), len(visible) - len(plan.kept), fixed + size, fixed + after))
        called = (call.name for message in visible for call in message.wire.calls)
        state.keep_only_tools({*state.fresh_tools, *context.wording.own_tools, *called})
        state.break_prefix(Cause.COMPACTION)
        state.rebuild_tools(Cause.COMPACTION)
        return changed

    def shed(self) -> tuple[Edits, list[StoredMessage]]:
        """The history without what is out of view, and the stored messages that changed.

        The carried text is written into it, so it also reads well without us.
        """
        kept = [message for message in self.messages if not message.stored.compacted]
        # `/compress here N` passes the older part only, and the host joins the rest on again.
        later = [stored for stored in self.stored_messages[self._newest :] if stored.position is not None]
        later.sort(key=lambda stored: stored.position or 0)
        order = [*(message.stored for message in kept), *later]
        positions = {stored.number: place for place, stored in enumerate(order)}
        changed = [stored for stored in self.stored_messages if stored.position != positions.get(stored.number)]
        for stored in changed:
            stored.position = positions.get(stored.number)
        view = self.view
        edits = [with_carry(Edit(message.wire), message.stored, self.state.carry) for message in kept]
        return Edits(view.system, view.tools, edits, view.output_cap), changed

    @property
    def _newest(self) -> int:
        return max((message.stored.number for message in self.messages), default=0)
