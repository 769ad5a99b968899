"""Server-sent events, read from bytes that may be split anywhere."""

from __future__ import annotations

import codecs
import json
import re
from typing import NamedTuple

from .errors import HttpError, damaged

_LINE_END = re.compile(r"\r\n|\r|\n")
_MAX_EVENT_CHARACTERS = 64 << 20  # an event is held in memory, and may hold a generated image


class Event(NamedTuple):
    """One event. Its name is empty where the server gave none."""

    name: str
    data: str


class Reader:
    """Reads one stream: `feed` it each chunk, then call `end`."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")()
        self._line: list[str] = []  # the pieces of an unfinished one
        self._after_return = False
        self._start_event()

    def feed(self, chunk: bytes) -> list[Event]:
        """The events that this chunk completes."""
        try:
            text = self._decoder.decode(chunk)
        except UnicodeDecodeError:
            raise damaged("it is not UTF-8") from None
        if not text:
            return []
        self._size += len(text)
        if self._size > _MAX_EVENT_CHARACTERS:
            raise HttpError(502, f"the model server sent an event of more than {_MAX_EVENT_CHARACTERS >> 20} MB")
        *lines, rest = _LINE_END.split(text.removeprefix("\n") if self._after_return else text)
        self._after_return = text.endswith("\r")
        if lines:
            lines[0] = "".join([*self._line, lines[0]])
            self._line = []
        self._line.append(rest)
        return [event for event in map(self._take, lines) if event]

    def end(self) -> list[Event]:
        """The last event, where the server left out the blank line after it."""
        return self.feed(b"\n\n\n")

    def _start_event(self) -> None:
        self._name = ""
        self._data: list[str] = []
        self._size = 0

    def _take(self, line: str) -> Event | None:
        """Take in one line. A blank one completes an event."""
        if not line:
            event = Event(self._name, "\n".join(self._data)) if self._data else None
            self._start_event()
            return event
        field, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if field == "event":
            self._name = value
        elif field == "data":
            self._data.append(value)
        elif field == "error":  # older llama.cpp
            self._name = field
            self._data = [f'{{"error": {value}}}']
        elif field not in ("", "id", "retry") and line.endswith("}"):
            raise damaged("an event has lost its start")
        return None


def encode(data: object, name: str = "") -> bytes:
    """One event with JSON data. It is ASCII, so that a lone surrogate survives."""
    head = f"event: {name}\n" if name.isprintable() and name else ""
    return f"{head}data: {json.dumps(data, separators=(',', ':'))}\n\n".encode()
