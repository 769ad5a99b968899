"""What a conversation learns about its server's limits, from refusals and from reported usage.

A limit that is too low does its harm unseen, while one that is too high costs a refused request. So nothing that is
learned here lasts: a limit that the server stated is tried again after an hour, and a guess soon gives way.
"""

from __future__ import annotations

import re
import time
from collections.abc import Sequence

from ...wire.view import Role, Usage, WireMessage
from ..learned import Learned
from ..request_context import RequestContext
from ..request_stats import RequestStats
from ..state import State
from ..tokens import MEDIA_TOKENS, estimate
from .budget import MIN_ANSWER_TOKENS, calibrate
from .overflow import Overflow

_LATIN = re.compile(r"[\x00-\u024f\u2000-\u2bff]+")  # with punctuation and drawing characters
_SAMPLE_CHARACTERS = 40_000  # of a result: enough to tell its script
_WORST_NON_LATIN_SCALE = 2.5  # assumed until the server has counted such a text
_MIN_NON_LATIN_SHARE = 1 / 32  # of the window; the margin covers less

_LIMIT_SECONDS = 3_600  # servers are restarted with other flags
_GUESS_ANSWERS = 8  # after so many, a guess is raised
_GUESS_SHARE = 0.7  # of a refused request: two refusals in a row halve it
_GUESS_GROWTH = 1.25  # less than undoes one guess, so that a single refusal mends a step too far
MIN_WINDOW_TOKENS = 2_048  # the smallest default of any server
_UNDERCOUNT_FACTOR = 1.3  # where the window was right and the request was still too long
_NON_LATIN_UNDERCOUNT_FACTOR = 2.5  # two such steps reach a vocabulary that spends a token on each byte

# The signs that a server dropped a part of a request.
_MAX_SHORT_SHARE = 0.6  # its count is below this share of our estimate of the plain text
_MAX_STALLED_SHARE = 0.25  # or it grew by less than this share of what was added,
_TEMPLATE_NOISE_TOKENS = 100  # beyond what a chat template can account for


def settle_window(state: State, context: RequestContext) -> int:
    """The window for this request: the context's, unless another was learned that still holds."""
    learned = state.learned
    basis = f"{context.model} {context.window}"
    if learned.basis != basis:
        learned.basis = basis
        learned.media_bytes = 0
        learned.answer_room = 0
        learned.forget_limits()
    is_outranked = context.window_stated and learned.is_inferred
    if (learned.window or learned.cap or learned.refused_pictures) and (is_outranked or learned.until < time.time()):
        learned.forget_limits()
    if not learned.window:
        state.set_window(context.window, context.window_source)
    return state.window


def allow_for_non_latin(state: State, new: Sequence[WireMessage]) -> None:
    """Note new text in another script, on which vocabularies differ sevenfold, and raise the scale for such results.

    A message of the user's is not cut on that guess. A request that is sent again has nothing new, and keeps the note.
    """
    if not new:
        return
    in_results = _is_non_latin([wire.text for wire in new if wire.role is Role.RESULT], state.window)
    in_message = _is_non_latin([wire.text for wire in new if wire.role is Role.USER], state.window)
    state.sent_non_latin = in_results or in_message
    if in_results:
        state.learned.scale = max(state.learned.scale, state.learned.non_latin_scale or _WORST_NON_LATIN_SCALE)


def _is_non_latin(texts: Sequence[str], window: int) -> bool:
    other = sum(estimate(_LATIN.sub("", text[:_SAMPLE_CHARACTERS])) for text in texts if not text.isascii())
    whole = sum(estimate(text[:_SAMPLE_CHARACTERS]) for text in texts) if other else 0
    return other > max(window * _MIN_NON_LATIN_SHARE, whole // 3)


def met_full_pool(overflow: Overflow, context: RequestContext) -> bool:
    """Whether a refusal is about all the requests that ran together, and says nothing of this one's size."""
    return context.shares_pool and overflow.blames_server and overflow == Overflow()


def learn_from_overflow(state: State, overflow: Overflow, cap_sent: int | None, context: RequestContext) -> bool:
    """Take in a refusal for size, and say whether the same request is worth another try."""
    if met_full_pool(overflow, context):
        return True  # all of them have failed, so the pool is free now
    learned = state.learned
    if overflow.cap:
        learned.cap = overflow.cap
        _hold_for_now(learned)
        return bool(cap_sent and cap_sent > overflow.cap)
    expected = int(state.sent * max(learned.scale, 1.0))
    calibrate(state, overflow.prompt)
    if overflow.window:
        if overflow.window >= state.window and not learned.reported:  # then it was our count that was too low
            _raise_scale(state)
        ceiling = context.window if context.window_stated else overflow.window
        if min(overflow.window, ceiling) != state.window:
            learn_window(state, min(overflow.window, ceiling), "the server's overflow error")
    elif (cap_sent or 0) > max(expected, 4 * MIN_ANSWER_TOKENS) and not (learned.cap or overflow.excess):
        learned.cap = max(expected // 4, 2 * MIN_ANSWER_TOKENS)  # cheaper to try than dropping history
        _hold_for_now(learned, _GUESS_ANSWERS)
    else:
        refused = min(overflow.prompt or expected, state.window)
        guess = max(min(int(refused * _GUESS_SHARE), refused - overflow.excess), MIN_WINDOW_TOKENS)
        learn_window(state, guess, "a guess after an overflow error without numbers", _GUESS_ANSWERS)
    return True


def learn_from_too_many_pictures(state: State, stated: int | None, sent: int) -> bool:
    """Take in a refusal of `sent` pictures, and say whether fewer would now go out. `stated` is the server's limit."""
    limit = sent // 2 if stated is None else stated
    if limit >= sent:
        return False
    state.learned.refused_pictures = limit + 1
    _hold_for_now(state.learned, state.learned.guess_answers)
    return True


def learn_from_usage(
    state: State,
    stats: RequestStats,
    last_count: int,
    context: RequestContext,
    usage: Usage | None,
    shown: Sequence[WireMessage],
) -> str:
    """Take in an answer to the request that held `shown`. `last_count` is the server's count of the one before.

    Gives a notice for the user where the counts show that the server dropped a part of the request.
    """
    _age_guess(state, context)
    count = usage.of_request if usage else 0
    if context.truncates_silently and _looks_truncated(stats, last_count, state.learned.scale, shown):
        # Served windows are powers of two in practice, and this one holds at least what the server counted.
        window = max(1 << (max(count, last_count) - 1).bit_length(), MIN_WINDOW_TOKENS)
        if window <= state.learned.suspected_window:
            return _learn_from_truncation(state, stats, context)
        state.learned.suspected_window = window
    elif count > state.learned.suspected_window:
        state.learned.suspected_window = 0
    # A repeated result goes out as a short pointer, whose count says nothing about its script.
    went_out = state.sent_non_latin and stats.fresh > state.window * _MIN_NON_LATIN_SHARE
    if went_out and last_count and not stats.break_reason and count > last_count:
        state.learned.non_latin_scale = (count - last_count) / stats.fresh
    calibrate(state, count)
    return ""


def learn_window(state: State, window: int, source: str, guess_answers: int = 0, *, is_inferred: bool = False) -> None:
    """Use another window than the stated one, for now."""
    state.set_window(window, source)
    state.learned.window = window
    state.learned.is_inferred = is_inferred
    _hold_for_now(state.learned, guess_answers)


def _raise_scale(state: State) -> None:
    """Guess at a count that was too low. Where text in another script is to blame, prompt and tools are not."""
    learned = state.learned
    if state.sent_non_latin:
        learned.scale = max(learned.scale, 1.0) * _NON_LATIN_UNDERCOUNT_FACTOR
        learned.fixed_scale = learned.fixed_scale or _UNDERCOUNT_FACTOR
    else:
        learned.scale = max(learned.scale, 1.0) * _UNDERCOUNT_FACTOR
        learned.fixed_scale = 0.0


def _hold_for_now(learned: Learned, guess_answers: int = 0) -> None:
    """Let the limits that were just learned expire in due time."""
    learned.until = time.time() + _LIMIT_SECONDS
    learned.guess_answers = guess_answers


def _age_guess(state: State, context: RequestContext) -> None:
    """Count an answer. A guess below a stated window only gets one request through; any other rises in steps."""
    learned = state.learned
    if not learned.guess_answers:
        return
    raised = int(learned.window * _GUESS_GROWTH)
    if learned.window and context.window_stated:
        learned.forget_limits()
    elif learned.guess_answers > 1:
        _hold_for_now(learned, learned.guess_answers - 1)
    elif 0 < raised < context.window:
        learn_window(state, raised, state.window_source, _GUESS_ANSWERS, is_inferred=learned.is_inferred)
    else:
        learned.forget_limits()


def _looks_truncated(stats: RequestStats, last_count: int, scale: float, shown: Sequence[WireMessage]) -> bool:
    """Whether a count is too low even for the plain text. An unusual text can cause that, so once proves nothing.

    Reasoning and media are left out: a template may drop the first at any turn, and a picture may cost very little.
    """
    if stats.prompt < MIN_WINDOW_TOKENS // 4:
        return False  # no server cuts a prompt so short
    uncertain = sum(estimate(wire.reasoning + wire.opaque) + wire.media * MEDIA_TOKENS for wire in shown)
    if last_count and not stats.break_reason:
        growth = stats.prompt - last_count + 2 * uncertain * max(scale, 1.0)
        return growth < (stats.fresh - _TEMPLATE_NOISE_TOKENS) * min(scale, 1.0) * _MAX_STALLED_SHARE
    return stats.prompt < (stats.sent - uncertain) * min(scale, 1.0) * _MAX_SHORT_SHARE


def _learn_from_truncation(state: State, stats: RequestStats, context: RequestContext) -> str:
    """Act on the second count that stayed within the suspected window, and give the notice."""
    window = state.learned.suspected_window
    state.learned.suspected_window = 0
    state.learned.forget_count()
    if window >= state.window:
        state.learned.scale = max(state.learned.scale, 1.0) * _UNDERCOUNT_FACTOR
    elif context.window_stated:
        return (
            f"The server's counts stay below {window:,} tokens although requests grow, so it may be dropping text. "
            f"The window is {state.window:,} tokens (from {state.window_source}); if that is wrong, set `window`. "
            f"{context.window_advice}"
        )
    else:
        learn_window(state, window, "the server's usage, which showed silent truncation", is_inferred=True)
    return (
        f"The server silently dropped part of a request: it counted {stats.prompt:,} of about {stats.sent:,} "
        f"tokens, so that answer may have missed something. Requests now fit {state.window:,} tokens. "
        f"{context.window_advice}"
    )
