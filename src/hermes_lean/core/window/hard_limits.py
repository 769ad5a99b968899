"""What a conversation learns from an answer that was cut off, and from a request of too many bytes."""

from __future__ import annotations

from ..request_stats import RequestStats
from ..state import State
from .calibration import MIN_WINDOW_TOKENS, learn_window

_MAX_ANSWER_SHARE = 1 / 2  # of the window
_FULL_SHARE = 0.95  # of the window; a prompt and answer that reach this were stopped by the window
_BYTES_PER_TOKEN = 4  # of ordinary text
_SHRINK = 0.7  # a server that refuses a size seldom says which it would take


def learn_from_cut_off(state: State, asked_cap: int | None, sent_cap: int | None, stats: RequestStats) -> str:
    """Keep more room for answers, where it was lack of room that stopped this one. Gives what to tell the user."""
    lowered = (
        asked_cap is not None and sent_cap is not None and sent_cap < min(asked_cap, state.learned.cap or asked_cap)
    )
    if not lowered and stats.prompt + stats.output < state.window * _FULL_SHARE:
        return ""  # the host's own cap, or the model's
    written = stats.output or sent_cap or 0
    wanted = min(2 * written, int(state.window * _MAX_ANSWER_SHARE))
    opening = f"An answer was cut off after {written:,} tokens, all that was free of the {state.window:,}-token window."
    if wanted <= written:
        return f"{opening} Ask for less at a time, or give the model a larger window."
    room = state.learned.answer_room = max(state.learned.answer_room, wanted)
    return f"{opening} From now on up to {room:,} are kept free; `answer_tokens` sets that from the start."


def learn_from_too_many_bytes(state: State, media_bytes: int) -> bool:
    """Lower the limit on attachments, or the window where most of the request was text. True where that is smaller."""
    if media_bytes > state.sent * _BYTES_PER_TOKEN:
        state.learned.media_bytes = int(media_bytes * _SHRINK)
        return True
    window = max(int(state.sent * state.learned.scale * _SHRINK), MIN_WINDOW_TOKENS)
    if window >= state.window:
        return False
    learn_window(state, window, "the server's limit on a request's bytes")
    return True
