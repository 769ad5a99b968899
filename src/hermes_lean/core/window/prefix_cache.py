"""How long a server keeps a prefix, what its cache costs, and so when moving the prefix is worth it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...wire.options import marked_seconds
from ...wire.values import Json
from ...wire.view import Role
from ..messages import Message
from ..request_context import RequestContext
from ..tokens import CACHE_READ_PRICE, CACHE_WRITE_PRICE

# The longest that a provider says it keeps an unused prefix, by the model's name. The others state no limit.
_DEFAULT_SECONDS = (
    (re.compile(r"claude", re.IGNORECASE), 300),
    (re.compile(r"(?:^|/)(?:gpt-\d|o\d)", re.IGNORECASE), 3_600),
)


def lifetime(request: Json, context: RequestContext) -> int | None:
    """For how many seconds the server keeps this request's prefix; None where it is not known to drop it."""
    if context.settings.cache_seconds is not None:
        return context.settings.cache_seconds or None
    if context.local:
        return None  # it keeps a prefix until it needs the room, and ignores markers
    defaults = (seconds for name, seconds in _DEFAULT_SECONDS if name.search(context.model))
    return marked_seconds(request) or next(defaults, None)


def compaction_pays(history: Sequence[Message], kept_tokens: int) -> bool:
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
    return carried * CACHE_READ_PRICE >= kept_tokens * (CACHE_WRITE_PRICE - CACHE_READ_PRICE)
