"""A compaction of the history that the host itself stores, for `/compress` and for hosts that must shed messages."""

from __future__ import annotations

import time

from ...wire.view import Edit, Edits, Role, View
from ..history import compaction
from ..request_context import Policy
from ..state import Compaction, Item, State, Step
from ..window.budget import Budget
from ..wording import without_quotes

_UNKNOWN_FIXED_SHARE = 1 / 4


def hand_over(
    view: View, steps: list[Step], items: list[Item], state: State, policy: Policy, focus: str | None
) -> tuple[Edits, list[Item]]:
    """The history to store, and the items that changed. The carry is written into it, so it reads well without us."""
    last = max((step.item.number for step in steps), default=0)
    # `/compress here N` passes the older part only, and the host joins the rest on again.
    later = sorted((item for item in items[last:] if item.position is not None), key=lambda item: item.position or 0)
    changed = (
        []
        if focus is None
        else _compact(steps, [i for i in items if i.number <= last or i.parent], state, policy, focus)
    )
    kept = [step for step in steps if not step.item.compacted]
    positions = {item.number: place for place, item in enumerate([*(step.item for step in kept), *later])}
    for item in items:
        if item.position != positions.get(item.number):
            item.position = positions.get(item.number)
            changed.append(item)
    return Edits(view.system, view.tools, [_edit(step, state) for step in kept], view.output_cap), changed


def _compact(steps: list[Step], items: list[Item], state: State, policy: Policy, focus: str) -> list[Item]:
    budget = Budget(state.window, policy.threshold_for(state.window), state)
    visible = [step for step in steps if not step.item.compacted]
    before = sum(step.tokens for step in visible)
    fixed = state.sent_fixed or budget.share(_UNKNOWN_FIXED_SHARE)
    share = budget.history_share(fixed) // 2
    rules = compaction.Rules(
        share, policy.voice, policy.protect_first, policy.protect_last, focus, largest_tail=before // 3
    )
    plan = compaction.plan(visible, items, state.summaries, rules)
    if len(plan.kept) == len(visible) and not (focus and state.carry):
        return []
    changed = compaction.apply(plan, visible, state)
    after = sum(step.tokens for step in plan.kept) + compaction.carry_tokens(plan.carry)
    state.note_compaction(Compaction(time.time(), len(visible) - len(plan.kept), fixed + before, fixed + after))
    used = {*state.fresh_tools, *policy.voice.names, *(call.name for step in visible for call in step.entry.calls)}
    state.offered = {name: offer for name, offer in state.offered.items() if name in used}
    state.described = {name: offer for name, offer in state.described.items() if name in used}
    state.break_due, state.layout_due, state.reported = "compaction", state.layout_due or "compaction", 0
    return changed


def _edit(step: Step, state: State) -> Edit:
    entry, carry = step.entry, state.carry
    if entry.role is not Role.USER or not carry:
        return Edit(entry)
    plain = without_quotes(entry.text)
    edit = Edit(entry, None if plain == entry.text else plain)
    if step.item.number == carry.anchor:
        edit.before, edit.after = carry.before, carry.after
    return edit
