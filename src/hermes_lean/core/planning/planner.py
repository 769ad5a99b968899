"""The decisions that a request calls for before it is fitted to the window: modes, tools and hints."""

from __future__ import annotations

from ...wire.view import Role
from ..history.matching import HistoryDiff
from .draft import Draft

_STOCK_PROMPT_SHARE = 1 / 4


def choose_modes(draft: Draft, diff: HistoryDiff) -> None:
    """Modes are fixed for a model. Another model has no cached prefix, so it starts cold."""
    state, context, settings, window = draft.state, draft.context, draft.context.settings, draft.budget.window
    chosen = (settings.loading in ("auto", state.loading)) and (settings.detail in ("auto", state.detail))
    if not state.loading or (
        diff.withdrawn and all(message.stored.number > state.sent_through for message in diff.messages)
    ):
        state.layout_due = "first request"
    elif state.model != context.model:
        state.layout_due = state.layout_due or f"model changed to {context.model}"
        state.scale, state.fixed_scale, state.script_scale, state.reported = 1.0, 0.0, 0.0, 0
    elif not chosen:
        state.layout_due = state.layout_due or "settings changed"
    if state.layout_due and state.layout_due != "compaction":
        state.model = context.model
        state.loading = settings.loading_for(context.local, window)
        state.detail = settings.detail_for(context.local, window)
        state.short_prompt = state.detail == "compact" and not state.off
    if not state.short_prompt and draft.stock_system_tokens() > window * _STOCK_PROMPT_SHARE:
        state.short_prompt, state.break_due = True, "the full prompt is too large for the window"


def follow_host(draft: Draft, diff: HistoryDiff) -> None:
    """Forget what was decided about messages that the host has taken back or changed."""
    state = draft.state
    if any(stored.number <= state.sent_through for stored in diff.withdrawn):
        first = min(stored.number for stored in diff.withdrawn)
        state.summaries = [summary for summary in state.summaries if summary.last < first]
        state.described, state.reported = {}, 0
    if diff.edited_at is not None:
        state.reported = 0
    if state.carry and (any(stored.compacted for stored in diff.withdrawn) or not _carry_holds(draft)):
        state.carry, state.compaction_due = None, True
        for message in draft.messages:
            message.stored.compacted = False
            diff.changed.append(message.stored)


def _carry_holds(draft: Draft) -> bool:
    assert draft.state.carry
    messages, turn_start, sent_through = draft.messages, draft.state.carry.turn_start, draft.state.sent_through
    last_hidden = max((place for place, message in enumerate(messages) if message.stored.compacted), default=-1)
    return (
        any(message.stored.number == turn_start for message in messages)
        and not any(
            message.stored.number > sent_through and not message.stored.compacted
            for message in messages[: last_hidden + 1]
        )
        and not (0 <= last_hidden < len(messages) - 1 and messages[last_hidden + 1].stored.role is Role.RESULT)
    )
