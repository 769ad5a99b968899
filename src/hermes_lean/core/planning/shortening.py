"""Gives a step that is too large the short form that suits it."""

from __future__ import annotations

import re

from ...wire.view import Role
from .. import data
from ..history import excerpt
from ..history.work_log import name_words
from ..state import Step
from ..tokens import estimate
from ..wording import STEER, Voice, paragraphs, without_quotes

_SAVED_COPY = re.compile(r"^Full output saved to: .+$", re.MULTILINE)
_LONGEST_STEER = 2_000


def short_form(step: Step, original: str, tokens: int, voice: Voice) -> str:
    item = step.item
    if item.role is Role.USER:  # the request often comes after the pasted text, so the end stays too
        return excerpt.ends_and_errors(without_quotes(original), item.id, tokens, voice, errors=False)
    saved = _SAVED_COPY.search(step.entry.text) if len(original) > item.length else None
    return paragraphs(
        original if estimate(original) <= tokens else _excerpt(step, original, tokens, voice),
        saved[0] if saved else "",
        voice.say("marker.media", id=item.id, count=step.entry.media) if step.entry.media else "",
    )


def _excerpt(step: Step, text: str, tokens: int, voice: Voice) -> str:
    item = step.item
    if item.source != voice.recall and name_words(item.source).isdisjoint(data.load("history")["tools"]["pages"]):
        return excerpt.ends_and_errors(text, item.id, tokens, voice)
    # Behind a proxy nobody can vouch for a mid-turn message, but it must not be cut off either.
    steer = STEER.search(text, max(len(text) - _LONGEST_STEER, 0))
    return paragraphs(
        excerpt.first_page(text, item.id, tokens, voice), steer[0] if steer and steer.end() == len(text) else ""
    )
