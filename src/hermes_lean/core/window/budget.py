"""One budget for prompt, tools, history and answer.

Sizes are in the estimate's tokens, and limits in the server's. What the server has counted is taken as it is, so only
the rest needs a margin.
"""

from __future__ import annotations

import sys
from bisect import bisect_left
from dataclasses import dataclass, field

from ...wire.view import View
from ..request_context import RequestContext
from ..state import Part, State

MIN_ANSWER_TOKENS = 512  # with less room than this, a request is not sent

_ANSWER_SHARE = 1 / 6  # of the window is kept for reasoning and answer, unless `answer_tokens` says otherwise
_MAX_ANSWER_SHARE = 0.6  # of what prompt and tools leave; the history needs the rest
_MAX_THINKING_SHARE = 1 / 3  # of the window at most is kept free for a thinking budget
_MIN_HISTORY_SHARE = 1 / 4  # of the window, where prompt and tools alone come near the threshold
_MARGIN = 1.3  # on text that the server has not counted
_FIXED_MARGIN = 1.04  # on prompt and tools, once it has
_SEEN_MARGIN = 1.1  # on a history that is rebuilt from text which it has
_NARROW_MARGIN = 1.08  # where the usual one would leave too little room to answer
_MIN_FREE_USED_SHARE = 0.85  # of what is probably free goes to the answer, however wide the usual margin is
_SLACK_TOKENS = 48  # the template's opening of the answer
_MOSTLY_FIXED_SHARE = 0.85  # of a request; the count of such a one tells the scale of prompt and tools
_MIN_PLAUSIBLE_SCALE = 0.3  # a count beyond these two is of something else than the request
_MAX_PLAUSIBLE_SCALE = 5.0


@dataclass
class Budget:
    """What fits, for one request."""

    window: int
    threshold: float  # the share of the window at which the history is compacted
    state: State
    wanted_answer: int = MIN_ANSWER_TOKENS
    unseen: int = sys.maxsize  # how much of the history is new in this request, where that is known
    _counted: tuple[int, int] | None = field(default=None, init=False)  # an estimate, and the server's count for it

    @classmethod
    def for_request(cls, state: State, context: RequestContext, view: View | None = None) -> Budget:
        window = state.window
        answer = max(context.settings.answer_tokens or int(window * _ANSWER_SHARE) + 1, state.learned.answer_room)
        answer = max(answer, min(view.min_output_cap if view else 0, int(window * _MAX_THINKING_SHARE)))
        caps = (view.output_cap if view else None, state.learned.cap)
        return cls(window, context.threshold_for(window), state, min(filter(None, (answer, *caps))))

    @property
    def answer(self) -> int:
        """The room that every request leaves for reasoning and answer."""
        free = self.window - self._count(self.state.sent_fixed, 1.0)
        return max(min(self.wanted_answer, int(free * _MAX_ANSWER_SHARE)), MIN_ANSWER_TOKENS)

    def share(self, fraction: float) -> int:
        """A part of the window, in the estimate's tokens."""
        return int(self.window * fraction / self._factor)

    def expected(self, size: int) -> int:
        """What the server will probably count."""
        return self._count(size, 1.0)

    def ceiling(self, size: int) -> int:
        """What it will count at most."""
        return self._count(size, _MARGIN) + _SLACK_TOKENS

    def fits(self, size: int) -> bool:
        return self.ceiling(size) + self.answer <= self.window

    def excess(self, size: int) -> int:
        """By how much a size has to shrink to fit. Its parts have different margins, so this is found by search."""
        if self.fits(size):
            return 0
        return size + 1 - bisect_left(range(size), True, key=lambda smaller: not self.fits(smaller))

    def is_full(self, size: int, fixed: int) -> bool:
        """Whether the history has reached the threshold. `fixed` is the size of prompt and tools."""
        return self.expected(size) / self._factor > self._weighed(fixed) + self.history_share(fixed)

    def history_share(self, fixed: int) -> int:
        """The size of the history at the threshold."""
        fixed = self._weighed(fixed)
        wanted = max(self.share(self.threshold), fixed + self.share(_MIN_HISTORY_SHARE))
        return max(min(wanted, self.share(1 - self.answer / self.window)) - fixed, 0)

    def history_limit(self, fixed: int) -> int:
        """The largest history that surely fits after it was rebuilt."""
        free = max(self.window - self.answer - _SLACK_TOKENS - self._uncounted(fixed, _MARGIN), 0)
        unseen = min(self.unseen, free / self._factor / _MARGIN)
        return int(unseen + (free - unseen * self._factor * _MARGIN) / self._rebuilt_factor / _SEEN_MARGIN)

    def output_cap(self, size: int, asked: int | None, for_thinking: int = 0) -> int | None:
        """The host's cap on the answer, lowered to what is free. Its thinking budget needs a cap of `for_thinking`."""
        if asked is None:
            return None
        surely_free = self.window - self.ceiling(size)
        probably_free = self.window - self._count(size, _NARROW_MARGIN) - _SLACK_TOKENS
        at_least = self.answer
        if not self.state.sent_non_latin:  # another script needs the whole margin
            at_least = max(at_least, int((self.window - self.expected(size)) * _MIN_FREE_USED_SHARE))
        room = max(surely_free, min(at_least, probably_free), MIN_ANSWER_TOKENS)
        if room < for_thinking:  # so the budget shrinks: once, to fit the room that every request leaves
            room = min(room, self.answer)
        return min(asked, self.state.learned.cap or asked, room)

    def use_count(self, size: int, tokens: int | None) -> None:
        """Take the server's count of this very request in place of a margin; None where the request has changed."""
        self._counted = (size, tokens) if tokens else None

    def note_tools(self, tokens: int) -> None:
        """Allow for a smaller tool list. The tools that left may have been cheap for their estimate."""
        state = self.state
        removed = state.sent_parts.get(Part.TOOLS, 0) - tokens
        if removed > 0 and state.learned.fixed_scale:
            rest = state.sent_fixed - removed
            fixed_scale = min(state.learned.fixed_scale * (rest + removed / 2) / rest, self._factor * _MARGIN)
            state.shrink_sent_tools(tokens, fixed_scale)

    @property
    def _factor(self) -> float:
        """Server tokens for each estimated one. A tokenizer that did well so far may not on the next text."""
        return max(self.state.learned.scale, 1.0)

    @property
    def _rebuilt_factor(self) -> float:
        """The same for text that the server has seen before, in another order."""
        return (self._factor + self.state.learned.scale) / 2

    def _count(self, size: int, margin: float) -> int:
        state = self.state
        known_size, known_tokens = self._counted or (state.sent, state.learned.reported)
        if known_tokens and size >= known_size:
            return known_tokens + int((size - known_size) * self._factor * margin)
        return self._uncounted(size, margin)

    def _uncounted(self, size: int, margin: float) -> int:
        state = self.state
        fixed = min(state.sent_fixed, size) if state.learned.fixed_scale else 0
        fixed_tokens = fixed * state.learned.fixed_scale * min(margin, _FIXED_MARGIN)
        unseen = min(self.unseen, size - fixed)
        seen_tokens = (size - fixed - unseen) * self._rebuilt_factor * min(margin, _SEEN_MARGIN)
        return int(fixed_tokens + seen_tokens + unseen * self._factor * margin)

    def _weighed(self, fixed: int) -> int:
        """The size of prompt and tools, in the same tokens as the history."""
        return int(fixed * (self.state.learned.fixed_scale or self._factor) / self._factor)


def calibrate(state: State, prompt_tokens: int) -> None:
    """Take the server's count of the last request, unless it cannot be a count of that request."""
    scale = prompt_tokens / max(state.sent, 1)
    if not _MIN_PLAUSIBLE_SCALE <= scale <= _MAX_PLAUSIBLE_SCALE:
        state.learned.forget_count()
        return
    state.learned.reported = prompt_tokens
    state.learned.scale = scale
    if state.sent_fixed >= state.sent * _MOSTLY_FIXED_SHARE:
        # This outlives a compaction, so a large prompt is not charged the margin again after each one.
        state.learned.fixed_scale = (prompt_tokens - (state.sent - state.sent_fixed) * scale / 2) / state.sent_fixed
