"""Text and reasoning go on at once. Calls wait for the round's end, when it is known whose they are."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from typing import Any

from ...wire.values import Json, as_text
from .. import sse
from ..errors import HttpError


class StreamFailed(Exception):
    """The server reported an error inside its stream."""

    def __init__(self, event: Json) -> None:
        super().__init__(json.dumps(event))
        self.event = event


class Stream(ABC):
    """Each method gives the bytes for the client.

    The opening waits for the first thing worth sending, so that the error of a later round can still be a status.
    """

    def __init__(self, request: Json) -> None:
        self._request = request
        self._opened = False
        self._head: Json = {}  # this round's response, without its content
        self._ended = False
        self.begin_round()

    def begin_round(self) -> None:
        self._head, self._ended = {}, False

    def take(self, event: sse.Event) -> bytes:
        if event.data.strip() == "[DONE]":
            self._ended = True
        try:
            data = json.loads(event.data)
        except (ValueError, RecursionError):
            data = {"error": {"message": event.data}} if event.name == "error" else None
        if not isinstance(data, dict):
            return b""
        if data.get("error") or "error" in (event.name, data.get("type")) or data.get("type") == "response.failed":
            raise StreamFailed(data)
        return self._send(self._take(data))

    def whole(self) -> Json:
        """This round's response, as the server would have given it without streaming."""
        if not (self._ended and self._head):
            raise HttpError(502, "the model server's stream ended before its response was complete")
        return self._whole()

    def finish(self, response: Json, synthetic_text: str) -> bytes:
        """`response` has the calls that are the client's. `unsaid` is its text, where no round has streamed that."""
        self._head = response
        return self._send(self._closing(response, synthetic_text))

    def pulse(self) -> bytes:
        """A sign of life, while a long call is held back."""
        return self._open() + self._pulse() if self._head or self._opened else b""

    def fail(self, event: Json) -> bytes:
        return (self._open() if self._head else b"") + self._encode(event)

    def error_event(self, error: Json) -> Json:
        """For an error body, once the status has gone out."""
        return {"type": "error", "error": error}

    def _open(self) -> bytes:
        opened, self._opened = self._opened, True
        return b"" if opened else b"".join(map(self._encode, self._opening()))

    def _send(self, events: list[Json]) -> bytes:
        return self._open() + b"".join(map(self._encode, events)) if events else b""

    def _encode(self, event: Json) -> bytes:
        return sse.encode(event, as_text(event.get("type")))

    def _pulse(self) -> bytes:
        return b": waiting\n\n"

    @abstractmethod
    def _take(self, event: Json) -> list[Json]: ...

    @abstractmethod
    def _whole(self) -> Json: ...

    @abstractmethod
    def _opening(self) -> list[Json]: ...

    @abstractmethod
    def _closing(self, response: Json, synthetic_text: str) -> list[Json]: ...


def as_index(value: Any) -> int | None:
    return value if isinstance(value, int) else None
