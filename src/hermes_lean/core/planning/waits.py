"""Tells the user of a long wait for a local server, as it begins."""

from __future__ import annotations

from typing import NamedTuple

from ..request_stats import RequestStats
from ..window.waiting import duration, reading_speed
from .draft import Draft
from .effects import Effects

_MIN_LONG_TOKENS = 500  # fewer are not worth a look at the server's speed
_LONG_SECONDS = 15


class ReadAhead(NamedTuple):
    """What the server was given to read in a pause."""

    since: float
    tokens: int
    start: object  # what a request must have in common with it to gain from it

    @classmethod
    def of(cls, draft: Draft) -> ReadAhead:
        state = draft.state
        return cls(draft.context.clock(), draft.size(), (draft.system(), dict(state.offered), state.carry))


def announcement(draft: Draft, stats: RequestStats, ahead: ReadAhead | None, effects: Effects) -> str:
    """A line for a request that will take long to read; else empty."""
    scale = draft.state.learned.scale
    tokens = stats.fresh * scale
    if not draft.context.local or tokens < _MIN_LONG_TOKENS:
        return ""
    speed = reading_speed(effects.latest_records(), stats.model)
    if not speed:
        return ""
    if ahead and (now := ReadAhead.of(draft)).start == ahead.start:
        tokens = max(tokens - (now.since - ahead.since) * speed, (now.tokens - ahead.tokens) * scale)
    if tokens / speed < _LONG_SECONDS:
        return ""
    return (
        f"The server has up to {round(tokens, -2):,.0f} tokens to read, which takes about {duration(tokens / speed)}."
    )
