"""Passages, the pieces in which the archive is searched, and the labels that say who wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from ...wire.view import Role
from ..messages import Author, Span, StoredMessage
from ..wording import Wording, one_line, paragraphs, without_labels
from .excerpt import page_end
from .statements import paragraph_spans

PASSAGE_CHARS = 600  # a paragraph: enough to answer from, and several fit a small window
_MAX_WHOLE_CHARS = 4_000  # a longer line is pasted data, and no paragraph
_MAX_NAME_CHARS = 80  # of a speaker, a file or a tool in a label
_ID = re.compile(r"\[?m?(\d{1,9})\]?", re.IGNORECASE)
_NO_BRACKETS = str.maketrans("[]", "()")


class Passage(NamedTuple):
    """A stretch of an archived message that begins at the offset `start`."""

    stored: StoredMessage
    start: int
    text: str
    untrusted: bool  # the host had marked the message as coming from outside
    score: float = 0.0
    alike: bool = False  # it was found by its meaning, so it need not share a word with the query

    @property
    def place(self) -> tuple[int, int]:
        return self.stored.number, self.start

    @property
    def spans(self) -> list[Span]:
        """Who wrote each part of it, in offsets of the message."""
        stop = self.start + len(self.text)
        inside = []
        for span in _spans_of(self.stored, stop):
            if max(span.start, self.start) < min(span.stop, stop):
                inside.append(span._replace(start=max(span.start, self.start), stop=min(span.stop, stop)))
        return inside

    @property
    def is_users(self) -> bool:
        """Whether the user wrote any of it."""
        return any(span.author is Author.USER for span in self.spans)


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each passage of a text starts and stops."""
    start = 0
    while start < len(text):
        stop = page_end(text, start, PASSAGE_CHARS)
        yield start, stop
        start = stop


def in_whole_paragraphs(passage: Passage, text: str) -> Passage:
    """The passage, widened so that it cuts none of the user's paragraphs. `text` is that of its message."""
    start = passage.start
    stop = start + len(passage.text)
    for span in _spans_of(passage.stored, len(text)):
        for first, last in paragraph_spans(text[span.start : span.stop]) if span.author is Author.USER else ():
            overlaps = span.start + first < stop and start < span.start + last
            if overlaps and last - first <= _MAX_WHOLE_CHARS:
                start = min(start, span.start + first)
                stop = max(stop, span.start + last)
    return passage._replace(start=start, text=text[start:stop])


def message_number(written: object) -> int:
    """The number in an id as a model or a person writes it ("m12", "[M12]", 12); 0 if there is none."""
    found = _ID.fullmatch(str(written).strip())
    return int(found[1]) if found else 0


def labelled(passage: Passage, wording: Wording, day: date | None = None) -> str:
    """The passage, with a label above the part of each author. Nothing in its text can pass for such a label."""
    parts = []
    for span in passage.spans:
        text = without_labels(passage.text[span.start - passage.start : span.stop - passage.start])
        if span.author is Author.USER and _goes_on(passage.stored, span):
            text = f"{text.rstrip()} {wording.say('recall.goes_on')}"
        if passage.untrusted:
            text = wording.untrusted(passage.stored.source, text)
        parts.append(f"{label(passage.stored, span, wording, day)}\n{text}")
    return paragraphs(*parts)


def label(stored: StoredMessage, span: Span, wording: Wording, day: date | None = None) -> str:
    """The line that gives the id, the author, any day of archiving, and the offset that `recall` takes."""
    name = (stored.source or wording.say("author.any_tool")) if span.author is Author.TOOL else span.label
    author = wording.say(f"author.{span.author}", name=one_line(name, _MAX_NAME_CHARS).translate(_NO_BRACKETS))
    offset = f", offset {span.start}" if span.start else ""
    dated = wording.say("recall.archived", day=day) if day else ""
    return f"[{stored.id}, {author.rstrip(': ')}{dated}{offset}]"


def _goes_on(stored: StoredMessage, part: Span) -> bool:
    """Whether the user's words go on after this part of them."""
    return any(span.start <= part.start and part.stop < span.stop for span in _spans_of(stored, stored.length))


def _spans_of(stored: StoredMessage, length: int) -> list[Span]:
    """The message's spans, up to `length` at least."""
    if stored.role is Role.USER and stored.spans:
        return list(stored.spans)
    if stored.role is Role.USER and stored.words:
        author = Author.USER
    else:
        author = {Role.ASSISTANT: Author.ASSISTANT, Role.RESULT: Author.TOOL}.get(stored.role, Author.NOTE)
    # The archive has more than the spans cover: an assistant's calls, and the whole of a result that the host cut.
    covered = stored.spans[-1].stop if stored.spans else 0
    return [*stored.spans, Span(author, covered, length)]
