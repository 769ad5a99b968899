"""Holds back the part of a streamed reply that may turn out to be a call written as text, or a denial.

The engine mends a reply once it is whole. By then a stream would have shown the client the text that it takes away.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ...core.loading.mending import held_from
from ...wire import FORMATS
from ...wire.values import Json, as_list, as_object, as_text, get, try_json
from . import sse
from .streams import STREAMS


class HoldingStream:
    """A `Stream` that passes on the server's events late where their text is in doubt, and then as it was mended."""

    def __init__(self, request: Json, format_name: str) -> None:
        self._format = FORMATS[format_name]
        self._client = STREAMS[format_name](request)  # gets the events that the client is to see
        self._server = STREAMS[format_name](request)  # gets them all at once, to put the response together
        self._held: list[sse.Event] = []
        self._text = ""  # of this round
        self._shown_chars = 0  # of that text
        self._response: Json | None = None  # the engine edits it in place
        self._late = b""  # of the last round, to go out before anything else

    def begin_round(self) -> None:
        self._late = self._release()
        self._text = ""
        self._shown_chars = 0
        self._response = None
        self._client.begin_round()
        self._server.begin_round()

    def take(self, event: sse.Event) -> bytes:
        self._server.take(event)
        data = as_object(try_json(event.data))
        holder, key = _text_delta(data)
        self._text += as_text(holder.get(key))
        in_doubt = not self._text or held_from(self._text) < len(self._text)
        holds = in_doubt and (self._held or _is_about_text(data))
        self._held.append(event)
        return b"" if holds else self._release()

    def whole(self) -> Json:
        self._response = self._server.whole()
        return self._response

    def finish(self, response: Json, synthetic_text: str) -> bytes:
        return self._release() + self._client.finish(response, synthetic_text)

    def keepalive(self) -> bytes:
        return self._client.keepalive()

    def fail(self, event: Json) -> bytes:
        return self._release() + self._client.fail(event)

    def error_event(self, error: Json) -> Json:
        return self._client.error_event(error)

    def _release(self) -> bytes:
        """The bytes for all that was held."""
        kept = self._format.read_reply(self._response).text if self._response else self._text
        events = self._held if kept == self._text else self._mended(kept)
        written = self._late + b"".join(map(self._client.take, events))
        self._late = b""
        self._held = []
        self._shown_chars = len(self._text)
        return written

    def _mended(self, kept: str) -> Iterator[sse.Event]:
        """The held events, as they would have been had the model written only `kept`."""
        unshown = kept[self._shown_chars :]
        for event in self._held:
            data = as_object(try_json(event.data))
            if not _is_about_text(data):
                yield event
            elif kept:
                data = _replaced(data, self._text, kept)
                holder, key = _text_delta(data)
                if holder:
                    holder[key] = unshown
                    unshown = ""
                yield event._replace(data=json.dumps(data))


def _text_delta(event: Json) -> tuple[Json, str]:
    """The object and the key under which an event of any format has a new piece of the reply's text."""
    if event.get("type") == "response.output_text.delta":
        return event, "delta"
    if get(event.get("delta"), "type") == "text_delta":
        return event["delta"], "text"
    delta = as_object(get(next(iter(as_list(event.get("choices"))), None), "delta"))
    return (delta, "content") if delta.get("content") else ({}, "")


def _is_about_text(event: Json) -> bool:
    """Whether an event opens, continues or repeats the reply's text."""
    kinds = [get(event.get(key), "type") for key in ("content_block", "item", "part")]
    opens_or_repeats = any(kind in ("text", "message", "output_text") for kind in kinds)
    return opens_or_repeats or event.get("type") == "response.output_text.done" or bool(_text_delta(event)[0])


def _replaced(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {
            key: new if (key, inner) == ("text", old) else _replaced(inner, old, new) for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_replaced(inner, old, new) for inner in value]
    return value
