"""What comes back from the archive: pages and passages, sized to the window and fenced as quoted data."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...wire.view import Role
from ..conventions import is_untrusted
from ..state import StoredMessage
from ..tokens import estimate, fitting_length
from ..wording import Wording, paragraphs
from .excerpt import page_end

PASSAGE_LENGTH = 600
_PAGE_SHARE = 1 / 6
_PROSE_PASSAGES, _SHORTEST_PROSE = 8, 24
_UNRELATED, _MEANING_WEIGHT = 0.3, 3.0
_ID = re.compile(r"\s*\[?m?(\d{1,9})\]?\s*", re.IGNORECASE)


class Passage(NamedTuple):
    stored: StoredMessage
    start: int
    text: str
    untrusted: bool
    score: float = 0.0


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        stop = page_end(text, start, PASSAGE_LENGTH)
        yield start, stop
        start = stop


def prose_passages(stored: StoredMessage, text: str) -> list[Passage]:
    """Those worth searching by meaning: not a bare "Done.", and not all of a pasted document."""
    spans = islice(passage_spans(text), _PROSE_PASSAGES)
    return [Passage(stored, start, text[start:stop], False) for start, stop in spans if stop - start >= _SHORTEST_PROSE]


def blend(by_words: Sequence[Passage], by_meaning: Iterable[tuple[Passage, float | None]]) -> list[Passage]:
    """A passage's words and its meaning add up; a weak likeness adds nothing."""
    best = max((passage.score for passage in by_words), default=1.0)
    found = {(p.stored.number, p.start): p._replace(score=p.score / best) for p in by_words}
    for passage, similarity in by_meaning:
        if similarity and similarity > _UNRELATED:
            known = found.setdefault((passage.stored.number, passage.start), passage)
            gain = _MEANING_WEIGHT * (similarity - _UNRELATED)
            found[passage.stored.number, passage.start] = known._replace(score=known.score + gain)
    return sorted(found.values(), key=lambda passage: -passage.score)


def message_number(written: object) -> int:
    found = _ID.fullmatch(str(written))
    return int(found[1]) if found else 0


def page_tokens(window: int) -> int:
    return min(int(window * _PAGE_SHARE), 6_000)


def page(stored: StoredMessage, text: str, offset: int, window: int, wording: Wording) -> str:
    if offset and offset >= len(text):
        return wording.say("recall.past_end", id=stored.id, length=len(text))
    # Hermes moves a result to a file above 15% of the window, counted as four characters a token, or 8,000.
    longest = max(window // 2, 7_000)
    stop = page_end(text, offset, fitting_length(text[offset : offset + longest], page_tokens(window)))
    shown = _labelled(Passage(stored, offset, text[offset:stop], is_untrusted(text)), wording)
    ending = wording.say(
        "marker.page" if stop < len(text) else "recall.end", id=stored.id, start=offset, stop=stop, length=len(text)
    )
    return f"{wording.quote('archive', shown)}\n{ending}"


def quote_passages(passages: Iterable[Passage], tokens: int, wording: Wording, source: str) -> str:
    """The best that fit, in the order in which they were said."""
    chosen: dict[str, Passage] = {}
    for passage in passages:
        if passage.text in chosen:
            continue
        if (size := estimate(_labelled(passage, wording))) > tokens and chosen:
            continue
        chosen[passage.text] = passage
        tokens -= size
    ordered = sorted(chosen.values(), key=lambda passage: (passage.stored.number, passage.start))
    return wording.quote(source, paragraphs(*(_labelled(passage, wording) for passage in ordered)))


def _labelled(passage: Passage, wording: Wording) -> str:
    stored = passage.stored
    author = f"result of {stored.source or 'a tool'}" if stored.role is Role.RESULT else str(stored.role)
    if stored.role is Role.USER and not stored.words:
        author = "the host"
    text = wording.untrusted(stored.source, passage.text) if passage.untrusted else passage.text
    return f"[{stored.id}, {author}, offset {passage.start}]\n{text}"
