"""Whether a request gets passages from the archive unasked, and how much room they may take."""

from __future__ import annotations

import re

from ..language.message_kind import UserRequest
from ..language.words import ends
from .draft import Draft

_SHARE = 1 / 14  # of the window; it can be paid with every message, at the uncached price
_MAX_TOKENS = 1_500  # a large window loses little, and carries more
_QUESTION_FACTOR = 1.5  # beyond it, more passages answer hardly any more questions
_QUESTION_END = re.compile(r"[?؟](?!\w)|？")
_MAX_QUERY_CHARS = 2_000  # of a message; the middle of a longer one was pasted


def query(draft: Draft) -> str:
    """What to search for: the user's own words in the new message. Empty where there is to be no search."""
    new = draft.new_message()
    if not new or not draft.context.settings.auto_recall or draft.state.off:
        return ""
    if not draft.state.carry and all(message.stored.short is None for message in draft.visible()):
        return ""  # everything is in view
    words = ends(new.stored.words, _MAX_QUERY_CHARS)
    return "" if UserRequest(words).is_small_talk else words


def room(draft: Draft) -> int:
    """The tokens for passages. A question gets more, as its answer may lie in several turns and nowhere else."""
    words = query(draft)
    if not words:
        return 0
    tokens = min(draft.budget.share(_SHARE), _MAX_TOKENS)
    return int(tokens * _QUESTION_FACTOR) if _QUESTION_END.search(words) else tokens
