"""A compaction of the history that the host itself stores, for `/compress` and for hosts that must shed messages."""

from __future__ import annotations

import time

from ...wire.view import Edit, Edits, Role, View
from ..history import compaction
from ..request_context import RequestContext
from ..state import Cause, Compaction, Message, State, StoredMessage
from ..window.budget import Budget
from ..wording import without_quotes

_UNKNOWN_FIXED_SHARE = 1 / 4


def compact(
    view: View,
    messages: list[Message],
    stored_messages: list[StoredMessage],
    state: State,
    context: RequestContext,
    focus: str | None,
) -> tuple[Edits, list[StoredMessage]]:
    """The history to store, and the items that changed. The carry is written into it, so it reads well without us."""
    last = max((message.stored.number for message in messages), default=0)
    # `/compress here N` passes the older part only, and the host joins the rest on again.
    later = sorted(
        (stored for stored in stored_messages[last:] if stored.position is not None),
        key=lambda stored: stored.position or 0,
    )
    changed = (
        []
        if focus is None
        else _compact(messages, [i for i in stored_messages if i.number <= last or i.parent], state, context, focus)
    )
    kept = [message for message in messages if not message.stored.compacted]
    positions = {stored.number: place for place, stored in enumerate([*(message.stored for message in kept), *later])}
    for stored in stored_messages:
        if stored.position != positions.get(stored.number):
            stored.position = positions.get(stored.number)
            changed.append(stored)
    return Edits(view.system, view.tools, [_edit(message, state) for message in kept], view.output_cap), changed


def _compact(
    messages: list[Message], stored_messages: list[StoredMessage], state: State, context: RequestContext, focus: str
) -> list[StoredMessage]:
    budget = Budget(state.window, context.threshold_for(state.window), state)
    visible = [message for message in messages if not message.stored.compacted]
    before = sum(message.tokens for message in visible)
    fixed = state.sent_fixed or budget.share(_UNKNOWN_FIXED_SHARE)
    share = budget.history_share(fixed) // 2
    rules = compaction.Rules(
        share, context.wording, context.protect_first, context.protect_last, focus, largest_tail=before // 3
    )
    plan = compaction.plan(visible, stored_messages, state.summaries, rules)
    if len(plan.kept) == len(visible) and not (focus and state.carry):
        return []
    changed = compaction.apply(plan, visible, state)
    after = sum(message.tokens for message in plan.kept) + compaction.carry_tokens(plan.carry)
    state.record_compaction(Compaction(time.time(), len(visible) - len(plan.kept), fixed + before, fixed + after))
    used = {
        *state.fresh_tools,
        *context.wording.own_tools,
        *(call.name for message in visible for call in message.wire.calls),
    }
    state.keep_only_tools(used)
    state.break_prefix(Cause.COMPACTION)
    state.rebuild_tools(Cause.COMPACTION)
    return changed


def _edit(message: Message, state: State) -> Edit:
    wire, carry = message.wire, state.carry
    if wire.role is not Role.USER or not carry:
        return Edit(wire)
    plain = without_quotes(wire.text)
    edit = Edit(wire, None if plain == wire.text else plain)
    if message.stored.number == carry.turn_start:
        edit.before, edit.after = carry.before, carry.after
    return edit
