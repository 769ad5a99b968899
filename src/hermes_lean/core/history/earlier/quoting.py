"""Quotes excerpts of earlier sessions, each with its date, its session and its follow-ups."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from datetime import date
from os.path import commonprefix

from ...tokens import estimate, fitting_length
from ...wording import Wording, one_line, paragraphs, without_labels
from ..excerpt import page_end
from .search import follow_ups
from .source import ID_PREFIX, EarlierMessage, EarlierSessions, Excerpt

_MAX_SESSION_CHARS = 60  # of a session's id in a label
_MAX_CHARS_A_TOKEN = 8
_ID = re.compile(rf"\[?{ID_PREFIX}[ _]?(\d{{1,15}})\]?", re.IGNORECASE)


def earlier_number(written: object) -> int:
    """The number in the id of an earlier message, as a model writes it; 0 for any other id."""
    found = _ID.fullmatch(str(written).strip())
    return int(found[1]) if found else 0


def choose(
    sessions: EarlierSessions, found: Iterable[Excerpt], tokens: int, wording: Wording, shown: str = ""
) -> list[Excerpt]:
    """The best of `found` that fit together with their follow-ups. Those that `shown` has are left out."""
    chosen: list[Excerpt] = []
    tokens -= estimate(wording.quote("earlier", wording.say("earlier.caveat"), today=date.max))
    for excerpt in found:
        if excerpt.text.strip() in shown or _cost(excerpt, wording) > tokens:
            continue
        group = [one for one in dict.fromkeys([excerpt, *follow_ups(sessions, excerpt)]) if one not in chosen]
        cost = sum(_cost(one, wording) for one in group)
        if cost <= tokens:
            chosen += group
            tokens -= cost
    return chosen


def quoted(excerpts: Collection[Excerpt], today: date, wording: Wording) -> str:
    """The excerpts in a fence, in the order in which they were said; empty for none."""
    if not excerpts:
        return ""
    return wording.quote("earlier", _in_order(excerpts, wording), today=today)


def page(sessions: EarlierSessions, message: EarlierMessage, offset: int, tokens: int, wording: Wording) -> str:
    """As much of a message from `offset` on as fits, with its follow-ups, and how to read on."""
    text = message.text
    name = f"{ID_PREFIX}{message.number}"
    if offset >= len(text):
        return wording.say("recall.past_end", id=name, length=len(text))
    stop = page_end(text, offset, fitting_length(text[offset : offset + tokens * _MAX_CHARS_A_TOKEN], tokens))
    excerpt = Excerpt(message, offset, stop)
    quotation = wording.quote("earlier_page", _in_order({excerpt, *follow_ups(sessions, excerpt)}, wording))
    ending = "marker.page" if stop < len(text) else "recall.end"
    return f"{quotation}\n{wording.say(ending, id=name, start=offset, stop=stop, length=len(text))}"


def _in_order(excerpts: Collection[Excerpt], wording: Wording) -> str:
    ordered = sorted(excerpts, key=lambda excerpt: (excerpt.message.day, excerpt.place))
    texts = {excerpt: _masked(excerpt, wording) for excerpt in ordered}
    has_mask = any(text != excerpt.text for excerpt, text in texts.items())
    return paragraphs(
        *(_labelled(excerpt, text, wording) for excerpt, text in texts.items()),
        wording.say("earlier.masked") if has_mask else "",
        wording.say("earlier.caveat"),
    )


def _masked(excerpt: Excerpt, wording: Wording) -> str:
    """The excerpt, cut from its message after the host has masked that. Half a secret would not be recognised."""
    if not wording.redact:
        return excerpt.text
    text = excerpt.message.text
    masked = wording.redact(text, False)
    if masked == text:
        return excerpt.text
    start = len(commonprefix([masked, wording.redact(text[: excerpt.start], False)]))
    stop = len(commonprefix([masked, wording.redact(text[: excerpt.stop], False)]))
    return masked[start:stop]


def _labelled(excerpt: Excerpt, text: str, wording: Wording) -> str:
    message = excerpt.message
    label = wording.say(
        "earlier.label",
        id=f"{ID_PREFIX}{message.number}",
        author="user" if message.is_users else "assistant",
        day=message.day,
        session=one_line(message.session, _MAX_SESSION_CHARS),
        offset=f", offset {excerpt.start}" if excerpt.start else "",
    )
    goes_on = f" {wording.say('recall.goes_on')}" if excerpt.stop < len(message.text) else ""
    return f"{label}\n{without_labels(text).strip()}{goes_on}"


def _cost(excerpt: Excerpt, wording: Wording) -> int:
    return estimate(_labelled(excerpt, excerpt.text, wording)) + 1
