"""Adds up the requests of one run."""

from __future__ import annotations

import threading

from ..core.state import RequestStats
from ..relay.outcome import Outcome
from ..reports.savings import add_up


class Tally:
    """The proxy calls `add` for each request, from any thread."""

    def __init__(self) -> None:
        self.troubles = 0  # failures and warnings, which the log has
        self._requests = 0
        self._compactions = 0
        self._rounds: list[RequestStats] = []
        self._lock = threading.Lock()

    def add(self, outcome: Outcome) -> None:
        outcome.log()
        with self._lock:
            self._requests += 1
            self._rounds += outcome.rounds
            self._compactions += bool(outcome.compacted)
            self.troubles += outcome.warnings + bool(outcome.failure)

    def line(self) -> str:
        """What was saved, or lost. A compaction earns nothing, since the agent would have made one too."""
        if not self._requests:
            return "no request for a model came through the proxy, so nothing was saved"
        savings = add_up(self._rounds)
        line = _counted(self._requests, "request")
        if not savings.stock.tokens:
            return f"{line}, and nothing was saved"
        share = 1 - savings.lean.tokens / savings.stock.tokens
        line += f", {savings.lean.tokens:,} prompt tokens instead of {savings.stock.tokens:,}"
        line += f" ({share:.0%} saved)" if share >= 0 else f" ({-share:.0%} more)"
        if savings.reported.cached:
            line += f", {savings.reported.cached / savings.reported.tokens:.0%} cached"
        return f"{line}, {_counted(self._compactions, 'compaction')}" if self._compactions else line


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
