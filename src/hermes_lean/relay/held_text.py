"""Holds back the part of a streamed reply that the client may not get in the end.

The engine mends a reply once it is whole. By then a stream would have shown the client the text that it takes away.
"""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator
from typing import Any

from ..engine.holder import Holder
from ..wire import Format, sse
from ..wire.values import Json, as_object, as_text, try_json


class HoldingStream:
    """A `Stream` that passes on the server's events late where their text is in doubt, and then as it was mended."""

    def __init__(self, request: Json, wire_format: Format) -> None:
        self.holds_all = False  # so that the client gets the last round's text alone
        self._format = wire_format
        self.client = wire_format.stream(request)  # gets the events that the client is to see
        self._server = wire_format.stream(request)  # gets them all at once, to put the response together
        self._holder: Holder | None = None
        self._held: deque[tuple[sse.Event, int]] = deque()  # each with the length that it brings the text to
        self._text = ""  # of this round
        self._shown_chars = 0  # of that text
        self._response: Json | None = None  # the engine edits it in place
        self._written = ""  # its text before that
        self._late = b""  # of the last round, to go out before anything else

    def begin_round(self, holder: Holder | None) -> None:
        """End the round before, which was a hidden or a failed one."""
        self._late = self._release("" if self.holds_all else self._kept())
        self._holder = holder
        self._text = ""
        self._shown_chars = 0
        self._response = None
        self.client.begin_round()
        self._server.begin_round()

    def take(self, event: sse.Event) -> bytes:
        if not (self._holder or self.holds_all):
            return self._take_late() + self.client.take(event)
        self._server.take(event)
        data = as_object(try_json(event.data))
        parent, key = self.client.text_delta(data)
        self._text += as_text(parent.get(key))
        if not (self._held or self.client.is_about_text(data)):
            return self._take_late() + self.client.take(event)
        self._held.append((event, len(self._text)))
        free_chars = self._holder.free_chars(self._text) if self._holder and not self.holds_all else 0
        return self._take_late() + b"".join(map(self.client.take, self._free_events(free_chars)))

    def whole(self) -> Json:
        self._response = (self._server if self._holder or self.holds_all else self.client).whole()
        self._written = self._format.read_reply(self._response).text
        return self._response

    def finish(self, response: Json, synthetic_text: str) -> bytes:
        is_replaced = self.holds_all and response is not self._response
        return self._release("" if is_replaced else self._kept()) + self.client.finish(response, synthetic_text)

    def keepalive(self) -> bytes:
        return self._take_late() + self.client.keepalive()

    def fail(self, event: Json) -> bytes:
        return self._release("" if self.holds_all else self._kept()) + self.client.fail(event)

    def _take_late(self) -> bytes:
        late = self._late
        self._late = b""
        return late

    def _free_events(self, free_chars: int) -> Iterator[sse.Event]:
        while self._held and free_chars and self._held[0][1] <= free_chars:
            event, self._shown_chars = self._held.popleft()
            yield event

    def _kept(self) -> str:
        """This round's text as the engine has left it. Of a round that never ended, what was in doubt is dropped."""
        return self._format.read_reply(self._response).text if self._response else self._text[: self._shown_chars]

    def _release(self, kept: str) -> bytes:
        """The bytes for all that was held."""
        held = [event for event, _ in self._held]
        self._held.clear()
        events = held if self._response and kept == self._written else self._mended(held, kept)
        return self._take_late() + b"".join(map(self.client.take, events))

    def _mended(self, held: list[sse.Event], kept: str) -> Iterator[sse.Event]:
        """The events as they would have been had the model written only `kept`. What was shown stays."""
        shown = self._text[: self._shown_chars]
        kept = kept if kept.startswith(shown) else shown
        unshown = kept[len(shown) :]
        for event in held:
            data = as_object(try_json(event.data))
            if not self.client.is_about_text(data):
                yield event
            elif kept:
                data = _replaced(data, self._text, kept)
                parent, key = self.client.text_delta(data)
                if parent:
                    parent[key] = unshown
                    unshown = ""
                yield event._replace(data=json.dumps(data))


def _replaced(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {
            key: new if (key, inner) == ("text", old) else _replaced(inner, old, new) for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_replaced(inner, old, new) for inner in value]
    return value
