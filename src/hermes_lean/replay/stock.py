"""A model of what stock Hermes 0.19 sends: every tool, and the history until its compressor takes out the middle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..core.tokens import estimate, message_tokens
from ..wire.values import Json
from ..wire.view import Role, View, WireMessage
from .meter import Meter, tokens_of

# Hermes' defaults.
MIN_WINDOW_TOKENS = 64_000  # it refuses a smaller window, and compresses no earlier than here if it can help it
_LARGE_WINDOW_TOKENS = 512_000  # from here on it compresses at half of the window
_THRESHOLD = 0.75  # of a smaller one
_LAST_THRESHOLD = 0.85  # of a window that is no larger than the minimum
_HEAD_MESSAGES = 3  # stay
_TAIL_SHARE = 0.2  # of the threshold stays
_SUMMARY_SHARE = 0.05  # of the window
_MAX_SUMMARY_TOKENS = 10_000
_MIN_SUMMARY_TOKENS = 2_000
_SUMMARISED_SHARE = 0.2  # of what the summariser is shown
_INSTRUCTIONS_TOKENS = 1_000  # to the summariser
_MAX_RESULT_CHARS = 200  # it is shown a line in place of a longer result
_MAX_ARGUMENTS_CHARS = 500
_MAX_TEXT_CHARS = 6_000
_SUMMARY_WORD = "word "  # one token


@dataclass
class StockArm:
    """Call `add` for each message, and `request` before each of the model's."""

    opening: View  # a request without messages
    tools: Sequence[Json]
    meter: Meter
    history: list[WireMessage] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._size = sum(map(tokens_of, self.tools)) + sum(map(tokens_of, self.opening.system))

    def add(self, wire: WireMessage) -> None:
        self.history.append(wire)
        self._size += message_tokens(wire)

    def request(self, time: float) -> None:
        if self._size >= self._threshold():
            self._compress()
        self.meter.take(self.tools, replace(self.opening, messages=self.history), time)

    def _threshold(self) -> float:
        window = self.meter.window
        if window <= MIN_WINDOW_TOKENS:
            return window * _LAST_THRESHOLD
        return max(window * (_THRESHOLD if window < _LARGE_WINDOW_TOKENS else 0.5), MIN_WINDOW_TOKENS)

    def _compress(self) -> None:
        """Put a summary in place of the middle. It quotes no line, and the request for it reads an extract anew."""
        start = len(self.history)
        room = self._threshold() * _TAIL_SHARE
        while start > _HEAD_MESSAGES and (room > 0 or self.history[start].role is Role.RESULT):
            start -= 1
            room -= message_tokens(self.history[start])
        middle_tokens = sum(map(message_tokens, self.history[_HEAD_MESSAGES:start]))
        shown_tokens = sum(map(_shown_to_summariser, self.history[_HEAD_MESSAGES:start]))
        wanted_tokens = max(shown_tokens * _SUMMARISED_SHARE, _MIN_SUMMARY_TOKENS)
        summary_tokens = int(min(wanted_tokens, self.meter.window * _SUMMARY_SHARE, _MAX_SUMMARY_TOKENS))
        if middle_tokens > summary_tokens:
            self.meter.take_uncached(_INSTRUCTIONS_TOKENS + shown_tokens)
            self.meter.tally.compactions += 1
            text = f"{self.meter.tally.compactions} {_SUMMARY_WORD * summary_tokens}"
            self.history[_HEAD_MESSAGES:start] = [WireMessage(Role.USER, text)]
            self._size += summary_tokens - middle_tokens


def _shown_to_summariser(wire: WireMessage) -> int:
    """The tokens of a message that are left in the request for a summary."""
    text = wire.text[: _MAX_RESULT_CHARS if wire.role is Role.RESULT else _MAX_TEXT_CHARS]
    return estimate(text) + sum(estimate(call.arguments[:_MAX_ARGUMENTS_CHARS]) for call in wire.calls)
