"""Works with Hermes' cache warmer, which sends a request again in a pause, so that the provider keeps its prefix.

The warmer passes no middleware. It copies the request that Hermes built, which no provider has seen, so left alone it
would pay to have every hidden schema and message written to the cache.
"""

from __future__ import annotations

from typing import Any

from ...wire.values import Json
from .. import internals_table as table
from . import internals
from .scripts.tunnel import NextCall

WARMING_TASK = "cache_warm"  # its name among Hermes' auxiliary calls


class CacheWarmer:
    """Tells the warmer what was really sent, and knows when it has renewed a cache."""

    def __init__(self) -> None:
        # When, by model. In a pause Hermes does not say for which conversation, so all of them count as warm.
        self.renewed: dict[str, float] = {}

    def told_of(self, next_call: NextCall, built: Json, call_info: Json) -> NextCall:
        """`next_call`, after which the request that Hermes has `built` holds what was sent in its place."""
        if not table.WARM_AFTER_REPLY.if_loaded():
            return next_call

        def send(outgoing: Json) -> Any:
            warm_meanwhile = table.WARM_DURING_REPLY.if_loaded()
            if warm_meanwhile and (agent := internals.calling_agent(call_info.get("session_id") or "")):
                warm_meanwhile(agent, outgoing)  # which ends a run that Hermes began with its own request
            response = next_call(outgoing)
            sent = dict(outgoing)
            # Behind another plugin's middleware, `built` may be a copy, and the original is what Hermes holds.
            for held in (built, call_info.get("original_request", built)):
                held.clear()
                held.update(sent)
            return response

        return send
