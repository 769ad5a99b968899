"""Compares each request with the one before: what it costs, what stock would have cost, and what broke the cache."""

from __future__ import annotations

import os

from ...wire.view import Role
from ..history.matching import HistoryDiff
from ..state import RequestStats
from .draft import Draft

_SHOWN_AROUND = 24


def account(draft: Draft, diff: HistoryDiff) -> RequestStats:
    """Also notes the request in the state, as the one to compare the next with."""
    state, parts = draft.state, draft.parts()
    system = "\n\n".join(draft.system())
    tools = [form.digest for form in draft.loader.forms()] if draft.view.tools else []
    first = not state.sent_parts
    fixed_part_holds = system == state.sent_system and tools == state.sent_tools
    host_cause = "" if first else _host_break(draft, diff, system, tools)
    own_cause = state.break_due if not fixed_part_holds or state.break_due == "compaction" else ""
    cause = "" if first else own_cause or host_cause
    if first or cause:
        state.stale_through = max((message.stored.number for message in draft.messages), default=0)

    size, stock = sum(parts.values()), _stock_size(draft)
    fresh, stock_fresh = max(size - state.sent, 0), max(stock - state.stock, 0)
    if cause:
        fresh = parts["carried over"] + parts["messages"] if fixed_part_holds else size
    if cause == "compaction" or (cause and not own_cause):  # stock compacts too, and its host breaks the same bytes
        stock_fresh = parts["carried over"] + parts["messages"] if fixed_part_holds or own_cause else stock
    state.reported = 0  # until the server has counted this request
    state.sent_system, state.sent_tools, state.sent_parts, state.stock = system, tools, parts, stock
    state.sent_through, state.break_due = len(draft.stored_messages), ""
    return RequestStats(state.model, size, fresh, stock, stock_fresh, cause)


def _stock_size(draft: Draft) -> int:
    """Stock's prompt and tools with the history that we show. Stock would have compacted too, so that earns nothing."""
    context, own = draft.context, draft.context.wording.own_tools
    theirs = [message for message in draft.visible() if message.stored.source not in own]
    history = sum(message.stored.tokens for message in theirs) + draft.parts()["carried over"]
    return (
        draft.stock_system_tokens()
        + draft.loader.tool_forms.stock_tokens(context.window, context.stock_defers)
        + history
    )


def _host_break(draft: Draft, diff: HistoryDiff, system: str, tools: list[str]) -> str:
    state = draft.state
    if tools != state.sent_tools:
        changed = sorted({digest.split()[0] for digest in set(tools) ^ set(state.sent_tools)})
        return f"host changed tools: {', '.join(changed[:5])}"
    if system != state.sent_system:
        return f"host changed the system prompt {_first_difference(state.sent_system, system)}"
    if diff.edited_at is not None:
        place = min(diff.edited_at, len(draft.messages) - 1)
        role = draft.messages[place].stored.role if draft.messages else Role.OTHER
        return f"host changed the history at message {place + 1} ({role})"
    return ""


def _first_difference(before: str, now: str) -> str:
    same = len(os.path.commonprefix([before, now]))
    window = slice(max(same - _SHOWN_AROUND, 0), same + _SHOWN_AROUND)
    return f"at byte {len(now[:same].encode('utf-8', 'replace'))}: {before[window]!r} became {now[window]!r}"
