"""What a conversation learns about its server's limits, from refusals and from reported usage."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..request_context import RequestContext
from ..state import RequestStats, State
from ..tokens import estimate
from .budget import MIN_ANSWER_TOKENS, calibrate
from .overflow import Overflow

_LATIN = re.compile(r"[\x00-\u024f\u2000-\u2bff]+")  # with punctuation and drawing characters
_SAMPLED = 40_000
_WORST_NON_LATIN_SCALE = 2.5
_SHRINK = 0.7
_SMALLEST_GUESS = 2_048
_UNDERCOUNT = 1.3
_NOTICEABLE_GROWTH = 300
_FAR_BELOW = 0.65


def settle_window(state: State, context: RequestContext) -> int:
    """What was learned holds until the model or its stated window changes."""
    state.use_stated_window(context.model, context.window, context.window_source)
    return state.window


def allow_for_non_latin(state: State, new_results: Sequence[str]) -> None:
    """Vocabularies differ threefold on other scripts, which a scale learned from English does not show."""
    other = sum(estimate(_LATIN.sub("", text[:_SAMPLED])) for text in new_results if not text.isascii())
    whole = sum(estimate(text[:_SAMPLED]) for text in new_results) if other else 0
    state.mark_non_latin(other > max(state.window // 32, whole // 3))
    if state.sent_non_latin:
        state.rescale(scale=max(state.scale, state.non_latin_scale or _WORST_NON_LATIN_SCALE))


def learn_from_overflow(state: State, overflow: Overflow, cap_sent: int | None) -> bool:
    """Whether the same request would now go out smaller."""
    if overflow.cap:
        state.learn_cap(overflow.cap)
        return bool(cap_sent and cap_sent > overflow.cap)
    expected = int(state.sent * max(state.scale, 1.0))
    calibrate(state, overflow.prompt)
    if overflow.window and overflow.window < state.window:
        state.learn_window(overflow.window, "the server's overflow error")
    elif overflow.window and not state.reported:
        # The window was right, so our count was too low.
        state.rescale(scale=max(state.scale, 1.0) * _UNDERCOUNT, fixed=0.0)
    elif not overflow.window and (cap_sent or 0) > max(expected, 4 * MIN_ANSWER_TOKENS) and not state.learned_cap:
        state.learn_cap(max(expected // 4, 2 * MIN_ANSWER_TOKENS))  # cheaper to try than dropping history
    elif not overflow.window:
        guess = int(min(overflow.prompt or expected, state.window) * _SHRINK)
        state.learn_window(max(guess, _SMALLEST_GUESS), "a guess after an overflow error without numbers")
    return True


def learn_from_usage(state: State, record: RequestStats, last_count: int, context: RequestContext) -> bool:
    """Anchor on the server's count. True where that shows that the server dropped a part of the request."""
    if not (context.truncates_silently and _was_truncated(record, last_count, state.scale)):
        if state.sent_non_latin and last_count and not record.cache_break and record.prompt > last_count:
            state.rescale(non_latin=(record.prompt - last_count) / max(record.fresh, 1))
        calibrate(state, record.prompt)
        return False
    # Served windows are powers of two in practice, and this one holds at least what the server counted.
    window = max(1 << (max(record.prompt, last_count) - 1).bit_length(), _SMALLEST_GUESS)
    state.forget_server_count()
    if window < state.window:
        state.learn_window(window, "the server's usage, which showed silent truncation")
    else:
        state.rescale(scale=state.scale * _UNDERCOUNT)
    return True


def _was_truncated(record: RequestStats, last_count: int, scale: float) -> bool:
    if record.prompt < _SMALLEST_GUESS // 4:
        return False
    if last_count and not record.cache_break:
        return record.fresh > _NOTICEABLE_GROWTH and record.prompt - last_count < record.fresh * scale / 4
    return record.prompt < record.sent * scale * _FAR_BELOW
