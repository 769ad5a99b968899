"""Adds up the requests of one run."""

from __future__ import annotations

from collections.abc import Sequence

from ..relay.outcome import Outcome
from ..reports.savings import add_up
from ..reports.timeline.model import counted


def saved_line(outcomes: Sequence[Outcome]) -> str:
    """What was saved, or lost. A compaction earns nothing, since the agent would have made one too."""
    if not outcomes:
        return "no request for a model came through the proxy, so nothing was saved"
    compactions = sum(bool(outcome.compacted) for outcome in outcomes)
    savings = add_up([stats for outcome in outcomes for stats in outcome.rounds])
    line = counted(len(outcomes), "request")
    if not savings.stock.tokens:
        return f"{line}, and nothing was saved"
    share = 1 - savings.lean.tokens / savings.stock.tokens
    line += f", {savings.lean.tokens:,} prompt tokens instead of {savings.stock.tokens:,}"
    line += f" ({share:.0%} saved)" if share >= 0 else f" ({-share:.0%} more)"
    if savings.reported.cached:
        line += f", {savings.reported.cached / savings.reported.tokens:.0%} cached"
    return f"{line}, {counted(compactions, 'compaction')}" if compactions else line
