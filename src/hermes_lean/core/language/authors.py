"""Says who wrote each part of a message.

The role `user` does not: hosts put their own instructions, passing notes, attached files and other people's lines into
user messages, and a folder's rules into tool results. The markers are in `data/authors.toml`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ...wire.view import Role
from .. import data
from ..conventions import JSON_PREVIEW, STEER
from ..messages import Author, Span

_SPACE = re.compile(r"\s*")
_TAG = re.compile(r"<([\w -]{1,60})>")
_NUMBERED_LINE = re.compile(r"^ *\d+(?:→|\t|[|:] ?)", re.MULTILINE)
_QUEUED = "queued message"  # the label of the host's note in front of one
_MAX_LABEL_CHARS = 60  # of a span that is known only by its first words


@dataclass(frozen=True)
class _Marker:
    """One entry of `authors.toml`, which explains the fields."""

    open: re.Pattern[str]
    close: re.Pattern[str] | None
    author: Author
    opening: Author
    label: str
    last: bool
    leading: bool


def split(role: Role, text: str, *, instruction: bool = False, opening: bool = False) -> list[Span]:
    """The spans of a message, in order. Only the white space between them is left out.

    `instruction` marks a system or developer message, and `opening` a message before the model's first reply.
    """
    if role is Role.USER:
        return _user_spans(text, opening)
    if role is Role.RESULT:
        return _result_spans(text)
    if role is Role.ASSISTANT:
        return list(_scan(text, 0, "assistant", Author.ASSISTANT))
    if instruction and _queued(text, _after_space(text, 0)):
        return _user_spans(text, opening)
    if instruction:
        tag = _TAG.match(text.lstrip())
        return [Span(Author.INSTRUCTION, 0, len(text), tag[1] if tag else "")]
    return [Span(Author.NOTE, 0, len(text))]


def words_of(text: str, spans: Iterable[Span]) -> str:
    """What the user wrote, without all that the host put around it."""
    return "\n".join(text[span.start : span.stop] for span in spans if span.author is Author.USER)


def speaker_of(spans: Iterable[Span]) -> str:
    """The name and warning tag of the user who wrote a message in a group chat; else empty."""
    return next((span.label for span in spans if span.author is Author.USER and span.label), "")


def opens_turn(text: str, spans: Sequence[Span]) -> bool:
    """Whether a user message is a new request, and not a note that the host slipped into the running one."""
    if STEER.fullmatch(text.strip()):
        return False
    asking = (Author.USER, Author.SKILL, Author.QUOTED, Author.HOST_REQUEST)
    queued = {span.stop for span in spans if span.label == _QUEUED}
    return not spans or any(span.author in asking and span.start not in queued for span in spans)


def asks_for_summary(text: str) -> bool:
    """Whether a user message reads like the question that a client puts in front of its own summary."""
    return text.strip() in data.load("authors")["asks_for_summary"]


def json_object_end(text: str) -> int:
    """Where the JSON object ends that a result starts with; 0 where it starts with none."""
    if not text.startswith("{"):
        return 0
    try:
        return json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):
        return 0


def _user_spans(text: str, opening: bool) -> list[Span]:
    if STEER.fullmatch(text.strip()):  # later Hermes releases send a mid-turn message as one of its own
        steer = STEER.search(text)
        assert steer
        return [Span(Author.USER, *steer.span(1))]
    spans: list[Span] = []
    for span in _scan(text, 0, "user", Author.USER, opening=opening):
        spans += _by_line(text, span) if span.author is Author.SPEAKER else [span]
    return spans


def _result_spans(text: str) -> list[Span]:
    """A marker counts only where the tool's own output cannot stand, or any file could claim to be a folder's rules."""
    preview = JSON_PREVIEW.match(text)
    if json_end := json_object_end(text) or (preview.end() if preview else 0):
        return [Span(Author.TOOL, 0, json_end), *_scan(text, json_end, "after_json", Author.TOOL)]
    if _NUMBERED_LINE.search(text, 0, 400):
        return list(_scan(text, 0, "after_file", Author.TOOL))
    return [Span(Author.TOOL, 0, len(text))]


def _scan(text: str, position: int, section: str, plain: Author, *, opening: bool = False) -> Iterator[Span]:
    """Read on from `position`, one span at a time, so that no marker inside a span counts."""
    markers = _markers(section)
    leading = True
    speaker = ""
    while (position := _after_space(text, position)) < len(text):
        if plain is Author.USER and (queued := _queued(text, position)):
            yield from queued
            position = queued[-1].stop
        elif span := _marked_span(text, position, markers, leading, opening):
            yield span
            position = span.stop
        elif plain is Author.USER and leading and not speaker and (name := _speaker().match(text, position)):
            speaker = _speaker_label(name)
            position = name.end()
        else:
            next_marker = _anywhere(section).search(text, position + 1)
            stop = next_marker.start() if next_marker else len(text)
            yield Span(plain, position, position + len(text[position:stop].rstrip()), speaker)
            position = stop
            leading = False


def _queued(text: str, start: int) -> list[Span]:
    """The host's wrapper and the user's words inside it, if a message that was typed mid-turn starts here."""
    table = data.load("authors")
    opened = re.compile(table["queued_open"]).match(text, start)
    closed = re.compile(table["queued_close"]).search(text, opened.end()) if opened else None
    if not opened or not closed:
        return []
    return [
        Span(Author.NOTE, start, opened.end(), _QUEUED),
        Span(Author.USER, opened.end(), closed.start()),
        Span(Author.NOTE, *closed.span()),
    ]


def _marked_span(text: str, start: int, markers: Sequence[_Marker], leading: bool, opening: bool) -> Span | None:
    for marker in markers:
        opened = marker.open.match(text, start) if leading or not marker.leading else None
        if not opened:
            continue
        stop = len(text)
        for closed in marker.close.finditer(text, opened.end()) if marker.close else ():
            stop = closed.end()
            if not marker.last:
                break
        author = marker.opening if opening else marker.author
        label = next(filter(None, opened.groups()), marker.label)
        if author is Author.INSTRUCTION and not label:
            label = " ".join(text[opened.end() : min(stop, opened.end() + _MAX_LABEL_CHARS)].split())
        return Span(author, start, stop, label)
    return None


def _by_line(text: str, block: Span) -> Iterator[Span]:
    """Other people's messages, each with its sender. A line without a name goes on with the message above it."""
    start = block.start
    label = ""
    position = block.start
    for line in text[block.start : block.stop].split("\n"):
        if name := _speaker().match(line):
            yield Span(Author.SPEAKER, start, position - 1, label)
            start = position
            label = _speaker_label(name)
        position += len(line) + 1
    yield Span(Author.SPEAKER, start, block.stop, label)


def _speaker_label(name: re.Match[str]) -> str:
    return f"{name[2]} ({name[1]})" if name[1] else name[2]


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


@cache
def _markers(section: str) -> tuple[_Marker, ...]:
    return tuple(
        _Marker(
            open=re.compile(entry["open"]),
            close=re.compile(entry["close"]) if "close" in entry else None,
            author=Author(entry["author"]),
            opening=Author(entry.get("opening", entry["author"])),
            label=entry.get("label", ""),
            last=entry.get("last", False),
            leading=entry.get("leading", False),
        )
        for entry in data.load("authors")[section]
    )


@cache
def _anywhere(section: str) -> re.Pattern[str]:
    """Finds the next line that starts with a marker."""
    openings = [marker.open.pattern for marker in _markers(section) if not marker.leading]
    return re.compile(f"^(?:{'|'.join(openings) or '(?!)'})", re.MULTILINE)


@cache
def _speaker() -> re.Pattern[str]:
    return re.compile(data.load("authors")["speaker"])
