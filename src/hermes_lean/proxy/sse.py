"""Server-sent events, read from bytes that may be split anywhere."""

from __future__ import annotations

import codecs
import json
import re
from typing import NamedTuple

from .errors import HttpError

_LINE_END = re.compile(r"\r\n|\r|\n")
_LARGEST_EVENT = 64 << 20


class Event(NamedTuple):
    name: str
    data: str


class Reader:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._line: list[str] = []  # the pieces of an unfinished one
        self._after_return = False
        self._name, self._data, self._size = "", list[str](), 0

    def feed(self, chunk: bytes) -> list[Event]:
        if not (text := self._decoder.decode(chunk)):
            return []
        self._size += len(text)
        if self._size > _LARGEST_EVENT:
            raise HttpError(502, f"the model server sent an event of more than {_LARGEST_EVENT >> 20} MB")
        *lines, rest = _LINE_END.split(text.removeprefix("\n") if self._after_return else text)
        self._after_return = text.endswith("\r")
        if lines:
            lines[0], self._line = "".join([*self._line, lines[0]]), []
        self._line.append(rest)
        return [event for line in lines if (event := self._take(line))]

    def end(self) -> list[Event]:
        """Some servers leave out the blank line after their last event."""
        return self.feed(b"\n\n\n")

    def _take(self, line: str) -> Event | None:
        if not line:
            event = Event(self._name, "\n".join(self._data)) if self._data else None
            self._name, self._data, self._size = "", [], 0
            return event
        field, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if field == "event":
            self._name = value
        elif field == "data":
            self._data.append(value)
        elif field == "error":  # older llama.cpp
            self._name, self._data = field, [f'{{"error": {value}}}']
        return None


def encode(data: object, name: str = "") -> bytes:
    """ASCII, so that a lone surrogate survives."""
    head = f"event: {name}\n" if name.isprintable() and name else ""
    return f"{head}data: {json.dumps(data, separators=(',', ':'))}\n\n".encode()
