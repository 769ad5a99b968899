"""One budget for prompt, tools, history and answer.

Sizes are in the estimate's tokens. The server's count anchors what it has seen, so only the rest needs a margin.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..state import Part, State

MIN_ANSWER_TOKENS = 512
_MARGIN, _CAP_MARGIN, _FIXED_MARGIN = 1.3, 1.5, 1.04
_MOSTLY_FIXED = 0.85
_SLACK = 48  # the template's opening of the answer
_PLAUSIBLE_SCALE = (0.3, 5.0)


@dataclass(frozen=True)
class Budget:
    window: int
    threshold: float
    state: State

    @property
    def _factor(self) -> float:
        # A tokenizer that did well on the text so far may not on the next, so a scale below 1 buys nothing.
        return max(self.state.scale, 1.0)

    def share(self, fraction: float) -> int:
        return int(self.window * fraction / self._factor)

    def expected(self, size: int) -> int:
        """What the server will probably count."""
        return self._count(size, 1.0)

    def ceiling(self, size: int) -> int:
        """What it will count at most."""
        return self._count(size, _MARGIN) + _SLACK

    def _count(self, size: int, margin: float) -> int:
        state = self.state
        if state.reported and size >= state.sent:
            return state.reported + int((size - state.sent) * self._factor * margin)
        fixed = min(state.sent_fixed, size) if state.fixed_scale else 0
        return int(fixed * state.fixed_scale * min(margin, _FIXED_MARGIN) + (size - fixed) * self._factor * margin)

    def _weighed(self, fixed: int) -> int:
        return int(fixed * (self.state.fixed_scale or self._factor) / self._factor)

    def note_tools(self, tokens: int) -> None:
        """Tools that leave may have been cheap for their estimate, which makes the rest of the fixed part dearer."""
        state = self.state
        removed = state.sent_parts.get(Part.TOOLS, 0) - tokens
        if removed > 0 and state.fixed_scale:
            rest = state.sent_fixed - removed
            fixed_scale = min(state.fixed_scale * (rest + removed / 2) / rest, self._factor * _MARGIN)
            state.shrink_sent_tools(tokens, fixed_scale)

    def fits(self, size: int) -> bool:
        return self.ceiling(size) + MIN_ANSWER_TOKENS <= self.window

    def excess(self, size: int) -> int:
        return int((self.ceiling(size) + MIN_ANSWER_TOKENS - self.window) / self._factor / _MARGIN) + 1

    def history_share(self, fixed: int) -> int:
        """Up to the threshold, but a quarter of the window where the fixed part alone comes near that."""
        fixed = self._weighed(fixed)
        most = self.share(1 - min(max(self.window // 8, MIN_ANSWER_TOKENS), 16_384) / self.window)
        return max(min(max(self.share(self.threshold), fixed + self.share(1 / 4)), most) - fixed, 0)

    def is_full(self, size: int, fixed: int) -> bool:
        return self.expected(size) / self._factor > self._weighed(fixed) + self.history_share(fixed)

    def output_cap(self, size: int, asked: int | None) -> int | None:
        if asked is None:
            return None
        # A cap that is a little low costs nothing, so it gets a wider margin than the history does.
        room = self.window - self._count(size, _CAP_MARGIN) - _SLACK
        return min(asked, self.state.learned_cap or asked, max(room, MIN_ANSWER_TOKENS))


def calibrate(state: State, prompt_tokens: int) -> None:
    """Take the server's count of the last request, unless it cannot be a count of that request."""
    scale = prompt_tokens / max(state.sent, 1)
    if not _PLAUSIBLE_SCALE[0] <= scale <= _PLAUSIBLE_SCALE[1]:
        state.forget_server_count()
        return
    state.take_server_count(prompt_tokens)
    if state.sent_fixed >= state.sent * _MOSTLY_FIXED:
        # This outlives a compaction, so a large prompt is not charged the margin again after each one.
        state.rescale(fixed=(prompt_tokens - (state.sent - state.sent_fixed) * scale / 2) / state.sent_fixed)
