"""Gives a step that is too large the short form that suits it."""

from __future__ import annotations

import re

from ...wire.view import Role
from .. import data
from ..conventions import STEER
from ..history import excerpt
from ..history.work_log import name_words
from ..state import Message
from ..tokens import estimate
from ..wording import Wording, paragraphs, without_quotes

_SAVED_COPY = re.compile(r"^Full output saved to: .+$", re.MULTILINE)
_LONGEST_STEER = 2_000


def short_form(message: Message, original: str, tokens: int, wording: Wording) -> str:
    stored = message.stored
    if stored.role is Role.USER:  # the request often comes after the pasted text, so the end stays too
        return excerpt.ends_and_errors(without_quotes(original), stored.id, tokens, wording, errors=False)
    saved = _SAVED_COPY.search(message.wire.text) if len(original) > stored.length else None
    return paragraphs(
        original if estimate(original) <= tokens else _excerpt(message, original, tokens, wording),
        saved[0] if saved else "",
        wording.say("marker.media", id=stored.id, count=message.wire.media) if message.wire.media else "",
    )


def _excerpt(message: Message, text: str, tokens: int, wording: Wording) -> str:
    stored = message.stored
    if stored.source != wording.recall and name_words(stored.source).isdisjoint(data.load("history")["tools"]["pages"]):
        return excerpt.ends_and_errors(text, stored.id, tokens, wording)
    # Behind a proxy nobody can vouch for a mid-turn message, but it must not be cut off either.
    steer = STEER.search(text, max(len(text) - _LONGEST_STEER, 0))
    return paragraphs(
        excerpt.first_page(text, stored.id, tokens, wording), steer[0] if steer and steer.end() == len(text) else ""
    )
