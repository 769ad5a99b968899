"""How long a server keeps a prefix, what its cache costs, and so when moving the prefix is worth it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...wire.options import marked_lifetimes
from ...wire.values import Json, as_text
from ...wire.view import Role
from .. import data
from ..messages import Message
from ..request_context import RequestContext
from ..tokens import CACHE_READ_PRICE, CACHE_READ_WAIT, CACHE_WRITE_PRICE


class CachePrices(NamedTuple):
    """What a token costs when it is read from the cache and when it enters it. The defaults are the usual ones."""

    read: float = CACHE_READ_PRICE
    write: float = CACHE_WRITE_PRICE


_WAITS = CachePrices(read=CACHE_READ_WAIT, write=1.0)  # on a local server the price is the wait


def lifetime(request: Json, context: RequestContext) -> int | None:
    """For how many seconds the server keeps this request's prefix; None where it is not known to drop it."""
    if context.settings.cache_seconds is not None:
        return context.settings.cache_seconds or None
    if context.local:
        return None  # it keeps a prefix until it needs the room, and ignores markers
    documented = _documented("lifetimes", context.model)
    retention = as_text(request.get("prompt_cache_retention"))
    if "markers" in documented and (marked := marked_lifetimes(request)):
        asked = [documented["markers"].get(ttl) for ttl in marked]
    elif "retentions" in documented and retention:
        asked = [documented["retentions"].get(retention)]
    else:
        asked = [documented.get("default")]
    return max(asked) if all(asked) else None  # taking a warm cache for cold is the costly mistake


def documented_prices(model: str) -> CachePrices | None:
    """The prices of the model's provider, in plain input tokens; None where we do not know them."""
    documented = _documented("prices", model)
    return CachePrices(documented["read"], documented["write"]) if documented else None


def prices(context: RequestContext) -> CachePrices | None:
    """What this server's cache costs; None where it is not known to charge less for a prefix that it has."""
    if context.local:
        return _WAITS
    if documented := documented_prices(context.model):
        return documented
    return CachePrices() if context.cache_seconds else None


def compaction_pays(history: Sequence[Message], kept_tokens: int, prices: CachePrices) -> bool:
    """Whether carrying more than `kept_tokens` of this history has by now cost as much as writing those anew would.

    Nobody knows how long the conversation will go on. By this rule it pays at most twice what it would have had to.
    """
    size = 0
    carried = 0
    for message in history:
        if message.stored.role is Role.ASSISTANT:  # so a request had everything before it
            carried += max(size - kept_tokens, 0)
        size += message.tokens
    carried += max(size - kept_tokens, 0)
    return carried * prices.read >= kept_tokens * (prices.write - prices.read)


def _documented(table: str, model: str) -> Json:
    """The model's entry in that table of caches.toml; empty where it has none."""
    return next((entry for entry in data.load("caches")[table] if re.search(entry["models"], model.lower())), {})
