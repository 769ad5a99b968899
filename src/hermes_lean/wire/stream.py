"""Text and reasoning go on at once. Calls wait for the round's end, when it is known whose they are."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from typing import Any

from . import sse
from .errors import HttpError, damaged
from .values import Json, as_text, try_json

DONE = "[DONE]"
_COMMENT = b": waiting\n\n"


class StreamFailed(Exception):
    """The server reported an error inside its stream."""

    def __init__(self, event: Json) -> None:
        super().__init__(json.dumps(event))
        self.event = event


class Stream(ABC):
    """The client's stream. For each round: `begin_round`, `take` for each event, `whole`. At the end, `finish`.

    Methods that give bytes give them for the client. The opening events wait for the first thing worth sending, so that
    the error of a later round can still be a status.
    """

    def __init__(self, request: Json) -> None:
        self._request = request
        self.told_id = ""  # that of the round in which the stream opened; the client knows no other
        self._opened = False
        self.begin_round()

    def begin_round(self) -> None:
        """Forget the round before."""
        self._head: Json = {}  # this round's response, without its content
        self._ended = False

    def take(self, event: sse.Event) -> bytes:
        """What the client gets of one of the server's events. Raises `StreamFailed` for an error."""
        if event.data.strip() in (DONE, "") or event.name == "ping":
            return b""
        data = try_json(event.data)
        if data is None and event.name == "error":
            data = {"error": {"message": event.data}}
        if not isinstance(data, dict):
            raise damaged("an event is not a JSON object")
        if data.get("error") or "error" in (event.name, data.get("type")) or data.get("type") == "response.failed":
            raise StreamFailed(data)
        return self._send(self._take(data))

    def whole(self) -> Json:
        """This round's response, as the server would have given it without streaming."""
        if not (self._ended and self._head):
            raise HttpError(502, "the model server's stream ended before its response was complete")
        return self._whole()

    def finish(self, response: Json, synthetic_text: str) -> bytes:
        """The closing events, with the client's calls. `synthetic_text` is text that no round has streamed."""
        self._head = response
        return self._send(self._closing(response, synthetic_text))

    def keepalive(self) -> bytes:
        """A sign of life, while the server reads a long prompt or a long call is held back."""
        if not (self._head or self._opened):
            return _COMMENT  # no event may come before the opening, which needs the server's first
        return self._open() + self._keepalive()

    def fail(self, event: Json) -> bytes:
        """End the stream with an error event."""
        opening = self._open() if self._head else b""
        return opening + self._encode(event)

    def error_event(self, error: Json) -> Json:
        """The event that stands for an error body, once the status has gone out."""
        return {"type": "error", "error": error}

    @abstractmethod
    def text_delta(self, event: Json) -> tuple[Json, str]:
        """The object and the key under which an event has a new piece of the reply's text; else both empty."""

    def is_about_text(self, event: Json) -> bool:
        """Whether an event opens, continues or repeats the reply's text."""
        return bool(self.text_delta(event)[0])

    def _open(self) -> bytes:
        if self._opened:
            return b""
        self._opened = True
        self.told_id = as_text(self._head.get("id"))
        return b"".join(map(self._encode, self._opening()))

    def _send(self, events: list[Json]) -> bytes:
        return self._open() + b"".join(map(self._encode, events)) if events else b""

    def _encode(self, event: Json) -> bytes:
        return sse.encode(event, as_text(event.get("type")))

    def _keepalive(self) -> bytes:
        return _COMMENT

    @abstractmethod
    def _take(self, event: Json) -> list[Json]:
        """Add an event to this round's response, and give those that the client gets at once."""

    @abstractmethod
    def _whole(self) -> Json:
        """The response that this round's events add up to."""

    @abstractmethod
    def _opening(self) -> list[Json]:
        """The events that a stream starts with."""

    @abstractmethod
    def _closing(self, response: Json, synthetic_text: str) -> list[Json]:
        """The events for what was held back, and those that a stream ends with."""


def as_index(value: Any) -> int | None:
    return value if isinstance(value, int) else None
