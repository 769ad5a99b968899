"""A conversation's timeline as one self-contained HTML file. `page/show.js` draws it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ..core.state import Part
from ..core.tokens import estimate_cached
from ..reports.timeline.model import Block, Contents, Entry, Mark, Request, Timeline, Version
from ..wire.values import Json
from .html_page import render

_MAX_MESSAGE_CHARS = 100_000  # of one message in the page; a browser is slow to lay out more


class _Shared:
    """Values that many requests have in common. The page holds each once, and refers to it by its place."""

    def __init__(self) -> None:
        self.places: dict[Hashable, int] = {}

    def add(self, value: Hashable) -> int:
        return self.places.setdefault(value, len(self.places))

    def add_list(self, values: Iterable[Hashable]) -> int:
        """Add a list by its items, so that a system prompt with a clock in it costs little more than that clock."""
        return self.add(tuple(map(self.add, values)))


def page(timeline: Timeline, picked: int) -> str:
    """The page, which opens at the request with the number `picked`."""
    shared = _Shared()
    report = {
        "name": timeline.name,
        "picked": picked,
        "notes": timeline.notes,
        "summary": timeline.summary,
        "fills_window": timeline.fills_window,
        "parts": [[part.name.lower(), part] for part in Part],
        "marks": [[mark.name.lower(), mark] for mark in Mark],
        "requests": [_request(request, shared) for request in timeline.requests],
        "messages": [_message(entry) for entry in timeline.messages],
        "shared": list(shared.places),
    }
    return render("show", f"Conversation {timeline.name}", report)


def _request(request: Request, shared: _Shared) -> Json:
    return {
        "number": request.number,
        "at": request.at,
        "model": request.model,
        "tokens": request.tokens,
        "counted": request.stats.prompt if request.stats else 0,
        "figures": request.figures,
        "newest": request.newest,
        "asked": request.asked,
        "reply": request.reply,
        "marks": {mark.name.lower(): phrase for mark, phrase in request.marks.items()},
        "contents": _contents(request.contents, shared) if request.contents else None,
    }


def _contents(contents: Contents, shared: _Shared) -> Json:
    return {
        "window": contents.window,
        "parts": [contents.parts.get(part, 0) for part in Part],
        "system": shared.add_list(contents.system.split("\n\n")),
        "tools": shared.add_list(contents.tools),
        "carried": shared.add_list((source, text, estimate_cached(text)) for source, text, _ in contents.carried),
    }


def _message(entry: Entry) -> Json:
    remark = entry.remark
    if len(entry.text) > _MAX_MESSAGE_CHARS:
        remark += (
            f" This page has its first {_MAX_MESSAGE_CHARS:,} of {len(entry.text):,} characters; "
            "`archive show` prints it whole."
        )
    return {
        "number": entry.number,
        "role": entry.role,
        "author": entry.author,
        "text": entry.text[:_MAX_MESSAGE_CHARS],
        "tokens": entry.tokens,
        "remark": remark.strip(),
        "preview_chars": entry.preview_chars,
        "recalled": _blocks(entry.recalled),
        "versions": [_version(version) for version in entry.versions],
    }


def _version(version: Version) -> Json:
    return version._asdict() | {"added": _blocks(version.added)}


def _blocks(blocks: Iterable[Block]) -> list[Json]:
    return [block._asdict() for block in blocks]
