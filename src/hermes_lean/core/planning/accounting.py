"""Compares each request with the one before: what it costs, what stock would have cost, and what broke the cache."""

from __future__ import annotations

import os

from ...wire.view import Role
from ..history.matching import HistoryDiff
from ..request_stats import RequestStats
from ..state import Cause, Part, Reason
from ..tokens import estimate_cached
from .draft import Draft

_CHARS_AROUND_CHANGE = 24  # quoted on each side of the first byte that the host changed
_MAX_TOOLS_NAMED = 5  # in the cause of a cache break


def account(draft: Draft, diff: HistoryDiff) -> RequestStats:
    """Measure the request, and record it in the state as the one to compare the next with."""
    state = draft.state
    parts = draft.parts()
    system = "\n\n".join(draft.system())
    tools = [form.digest for form in draft.loader.forms()] if draft.view.has_tools else []
    size = sum(parts.values())
    stock = _stock_size(draft)
    stats = RequestStats(state.model, size, max(size - state.sent, 0), stock, max(stock - state.stock, 0))
    if state.sent_parts:
        _price_cache_break(stats, draft, diff, system, tools)
    if stats.break_reason or not state.sent_parts:
        state.stale_through = max((message.stored.number for message in draft.messages), default=0)
    if draft.cold:  # after the above, since the prefix itself may be as it was
        stats.break_reason = stats.break_reason or Reason(Cause.CACHE_EXPIRED)
        stats.fresh = size
        stats.stock_fresh = stock
    seconds = draft.context.cache_seconds
    state.cached_until = draft.context.clock() + seconds if seconds else 0.0
    state.record_request(system, tools, parts, stock, len(draft.stored_messages))
    return stats


def _price_cache_break(stats: RequestStats, draft: Draft, diff: HistoryDiff, system: str, tools: list[str]) -> None:
    """Where the request does not extend the last, name the cause and count what the server must read again."""
    state = draft.state
    history = stats.sent - draft.fixed()
    fixed_part_holds = system == state.sent_system and tools == state.sent_tools
    if state.break_due and state.break_due.cause is Cause.COMPACTION:
        stats.break_reason = state.break_due
        stats.stock_fresh = history  # stock compacts too
    elif state.break_due and (state.break_due.cause is Cause.PASSAGES_WITHDRAWN or not fixed_part_holds):
        stats.break_reason = state.break_due
    elif change := _host_change(draft, diff, system, tools):
        stats.break_reason = Reason(Cause.HOST_CHANGED, change)
        stats.stock_fresh = history if fixed_part_holds else stats.stock  # the host breaks the same bytes without us
    if stats.break_reason:
        stats.fresh = history if fixed_part_holds else stats.sent


def _stock_size(draft: Draft) -> int:
    """Stock's prompt and tools with the history that we show. Stock would have compacted too, so that earns nothing."""
    context = draft.context
    own_tools = context.wording.own_tools
    messages = sum(message.stored.tokens for message in draft.visible() if message.stored.source not in own_tools)
    tools = draft.loader.tool_forms.stock_tokens(context.window, context.stock_defers)
    tools += sum(map(estimate_cached, [draft.view.opaque_text, *draft.view.namespace_texts.values()]))
    return draft.stock_system_tokens() + tools + draft.parts()[Part.CARRIED] + messages


def _host_change(draft: Draft, diff: HistoryDiff, system: str, tools: list[str]) -> str:
    """What the host changed since the last request; empty where it only appended."""
    state = draft.state
    if tools != state.sent_tools:
        changed = sorted({digest.split()[0] for digest in set(tools) ^ set(state.sent_tools)})
        return f"tools: {', '.join(changed[:_MAX_TOOLS_NAMED])}"
    if system != state.sent_system:
        return f"the system prompt {_first_difference(state.sent_system, system)}"
    if diff.edited_at is not None:
        place = min(diff.edited_at, len(draft.messages) - 1)
        role = draft.messages[place].stored.role if draft.messages else Role.OTHER
        return f"the history at message {place + 1} ({role})"
    return ""


def _first_difference(before: str, now: str) -> str:
    same = len(os.path.commonprefix([before, now]))
    around = slice(max(same - _CHARS_AROUND_CHANGE, 0), same + _CHARS_AROUND_CHANGE)
    return f"at byte {len(now[:same].encode('utf-8', 'replace'))}: {before[around]!r} became {now[around]!r}"
