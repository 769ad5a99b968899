"""Measures the requests of one arm of a replay, in the same way for each arm."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field

from ..core.history.results.calls import edits_of
from ..core.tokens import MESSAGE_TOKENS, estimate, message_tokens
from ..reports.savings import Totals
from ..wire.memo import common_start
from ..wire.values import Json, as_json_text
from ..wire.view import Call, View, WireMessage

RequestPart = Json | str | WireMessage  # a tool, a block of the system prompt, or a message


@dataclass
class Measurements:
    """What some requests cost, and what they lacked."""

    requests: int = 0
    prompt_tokens: int = 0
    uncached_tokens: int = 0
    waited_tokens: int = 0  # those of them that were not read in a pause of the user's
    compactions: int = 0
    overflows: int = 0  # requests that did not fit the window
    calls: int = 0
    calls_not_offered: int = 0
    edits: int = 0  # whose longest replaced line the session had shown before
    edits_out_of_view: int = 0

    def __add__(self, other: Measurements) -> Measurements:
        return Measurements(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def totals(self) -> Totals:
        return Totals(self.requests, self.prompt_tokens, self.uncached_tokens)


@dataclass
class Meter:
    """A server that counts by our estimate, and caches the longest common prefix with the last request."""

    window: int
    cache_seconds: int | None
    local: bool  # its cache can end inside a message; a provider's ends between two
    tally: Measurements = field(default_factory=Measurements)
    _pieces: list[RequestPart] = field(default_factory=list)  # of the last request
    _sizes: list[int] = field(default_factory=list)  # of each
    _read: int = 0  # tokens from its start
    _time: float = 0.0

    def take(self, tools: Sequence[Json], view: View, time: float) -> int:
        """Count a request, and give its tokens."""
        size, cached = self._replace_last(self.laid_out(tools, view), time)
        self.take_uncached(size - cached)
        self.tally.prompt_tokens += cached
        self.tally.overflows += size > self.window
        return size

    def take_ahead(self, tools: Sequence[Json], view: View, time: float, most: int) -> None:
        """Read a request in a pause, which has time for `most` tokens."""
        size, cached = self._replace_last(self.laid_out(tools, view), time)
        self._read = min(size, cached + most)
        self.tally.uncached_tokens += self._read - cached

    def take_uncached(self, tokens: int) -> None:
        """Count a request that shares no prefix with the conversation."""
        self.tally.requests += 1
        self.tally.prompt_tokens += tokens
        self.tally.uncached_tokens += tokens
        self.tally.waited_tokens += tokens

    def laid_out(self, tools: Sequence[Json], view: View) -> list[RequestPart]:
        """The parts of a request in the order in which the server reads them."""
        return [*tools, *view.system, *view.messages]

    def _replace_last(self, pieces: list[RequestPart], time: float) -> tuple[int, int]:
        """Put a request into the cache. Gives its tokens, and how many of them were there."""
        same = common_start(pieces, self._pieces)
        self._sizes[same:] = map(tokens_of, pieces[same:])
        cached = sum(self._sizes[:same])
        if self.local and same < min(len(pieces), len(self._pieces)):
            cached += _shared_tokens(pieces[same], self._pieces[same])
        expired = self.cache_seconds and time - self._time > self.cache_seconds
        cached = 0 if expired else min(cached, self._read)
        self._pieces = pieces
        self._read = sum(self._sizes)
        self._time = time
        return self._read, cached

    def check_edits(self, lines: Sequence[str], shown: Sequence[WireMessage]) -> None:
        """Count edits by the lines that they replace, given the messages of the request that they answer."""
        self.tally.edits += len(lines)
        self.tally.edits_out_of_view += sum(not is_shown(line, reversed(shown)) for line in lines)


def tokens_of(piece: RequestPart) -> int:
    if isinstance(piece, WireMessage):
        return message_tokens(piece)
    return MESSAGE_TOKENS + estimate(as_json_text(piece))


def _shared_tokens(first: RequestPart, second: RequestPart) -> int:
    """The size of the text with which two messages of one role both start."""
    if isinstance(first, WireMessage) and isinstance(second, WireMessage) and first.role is second.role:
        return estimate(os.path.commonprefix([first.text, second.text]))
    return 0


def replaced_lines(calls: Sequence[Call]) -> list[str]:
    """The longest line that each edit replaces. The model has to quote it exactly, so it must have it in view."""
    olds = (edit.old for call in calls for edit in edits_of(call))
    return [max(map(str.strip, old.splitlines()), key=len) for old in olds if old and old.strip()]


def is_shown(line: str, messages: Iterable[WireMessage]) -> bool:
    """Whether a line stands in any of the messages, plain or inside JSON."""
    forms = {line, json.dumps(line)[1:-1], json.dumps(line, ensure_ascii=False)[1:-1]}
    texts = (text for wire in messages for text in (wire.text, *(call.arguments for call in wire.calls)))
    return any(form in text for text in texts for form in forms)
