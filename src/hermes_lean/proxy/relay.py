"""One request for a model: its rounds with the upstream, and the one response that the client gets."""

from __future__ import annotations

import json
import time
from asyncio import to_thread
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import partial

import httpx

from ..engine.error_log import ErrorLog
from ..library.exchange import Exchange
from ..wire.chat import Chat
from ..wire.values import Json, as_object, try_json, without
from . import sse
from .client import ClientConnection
from .errors import HttpError
from .fail_open import attempt
from .held_text import HoldingStream
from .streams import STREAMS, Stream, StreamFailed
from .upstream import RawHeaders, passed

Ask = Callable[[bytes], AbstractAsyncContextManager[httpx.Response]]

# A sign of life from the upstream goes on after this much silence. Until then, an error can still be a status.
_KEEPALIVE_SECONDS = 0.5
_EVENTS = b"text/event-stream"
_JSON = b"application/json"


@dataclass
class UpstreamQuirks:
    """What the upstream has shown of itself."""

    takes_stream_options: bool = True


@dataclass
class Relay:
    """The proxy's send loop. `Proxy` makes one for each request for a model, and calls `run` once.

    Each round sends a request and hands the answer to the `Exchange`, until that has the response for the client.
    """

    request: Json
    format_name: str
    ask: Ask
    client: ClientConnection
    errors: ErrorLog
    quirks: UpstreamQuirks
    _headers: RawHeaders = field(default_factory=list)  # of the latest round

    def __post_init__(self) -> None:
        self._stream: Stream | HoldingStream = STREAMS[self.format_name](self.request)
        self._streaming = bool(self.request.get("stream"))

    async def run(self, exchange: Exchange) -> None:
        """Hold the rounds, and write the response or the upstream's error."""
        if exchange.assists:
            self._stream = HoldingStream(self.request, self.format_name)
        try:
            while exchange.response is None:
                if not await self._round(exchange):
                    return
        finally:
            # Before the response ends, since the client's next request has to find this one stored.
            await to_thread(exchange.close)
        if self._streaming:
            await self._write(self._stream.finish(exchange.response, exchange.synthetic_text), last=True)
        else:
            await self._write(json.dumps(exchange.response).encode(), last=True)

    def _error_event(self, error: Json) -> bytes:
        return self._stream.fail(self._stream.error_event(error))

    async def _round(self, exchange: Exchange) -> bool:
        """Ask the upstream once. False where the upstream's error has ended the request."""
        outgoing = await to_thread(exchange.prepare_or_replay, self.errors.report)
        if "extra_body" in outgoing and "extra_body" not in self.request:  # ours, for an SDK to merge
            outgoing = without(outgoing, "extra_body") | outgoing["extra_body"]
        counted = self._with_usage(outgoing)
        try:
            async with self.ask(json.dumps(counted, separators=(",", ":")).encode()) as answer:
                self._headers = passed(answer.headers.raw, rewritten=True)
                streamed = answer.is_success and _EVENTS.decode() in answer.headers.get("content-type", "")
                response = await self._read_stream(answer) if streamed else _json(await answer.aread())
        except StreamFailed as failure:
            refitted = await self._refit(exchange, str(failure))
            if not refitted:
                await self._write(self._stream.fail(failure.event), last=True)
            return refitted
        if not streamed:
            if not (answer.is_success and response) or response.get("error"):
                if counted is not outgoing and "stream_options" in answer.text:
                    self.quirks.takes_stream_options = False
                    return True
                refitted = await self._refit(exchange, f"HTTP {answer.status_code}. {answer.text}")
                if not refitted:
                    await self._pass_error(answer)
                return refitted
            if self.client.started:
                raise HttpError(502, "the model server stopped streaming between two rounds")
        self._streaming = streamed
        await attempt(
            partial(to_thread, exchange.receive, response, shown=streamed),
            partial(to_thread, exchange.accept, response),
            self.errors,
        )
        return True

    def _with_usage(self, request: Json) -> Json:
        """The request, asking for the server's token counts, which a chat stream gives only on request."""
        wanted = self.format_name == Chat.name and request.get("stream") and self.quirks.takes_stream_options
        options = as_object(request.get("stream_options"))
        if not wanted or options.get("include_usage"):
            return request
        return {**request, "stream_options": {**options, "include_usage": True}}

    async def _read_stream(self, answer: httpx.Response) -> Json:
        """Relay a round's events as they come, and give its whole response."""
        reader = sse.Reader()
        stream = self._stream
        stream.begin_round()
        self._streaming = True
        async for chunk in answer.aiter_bytes():
            await self._relay(reader.feed(chunk))
            if time.monotonic() - self.client.last_write > _KEEPALIVE_SECONDS:
                await self._write(stream.keepalive())
        await self._relay(reader.end())
        return stream.whole()

    async def _relay(self, events: list[sse.Event]) -> None:
        for event in events:
            await self._write(self._stream.take(event))

    async def _refit(self, exchange: Exchange, error: str) -> bool:
        """Whether the error taught us enough to try again."""
        refitted = await to_thread(exchange.learn_from_error, error)
        if not refitted:
            await to_thread(exchange.close)
        return refitted

    async def _pass_error(self, answer: httpx.Response) -> None:
        """Give the client the upstream's error: as it came, or as an event once the stream has begun."""
        if not self.client.started:
            await self.client.write(answer.status_code, self._headers, answer.content, last=True)
            return
        error = _json(answer.content).get("error")
        details = error if isinstance(error, dict) else {"type": "api_error", "message": str(error or answer.text)}
        lost = {"status": answer.status_code, "retry_after": answer.headers.get("retry-after")}
        await self._write(self._error_event(details | lost), last=True)

    async def _write(self, data: bytes, *, last: bool = False) -> None:
        if data:
            self.client.error_event = None if last else self._error_event
            headers = self._headers or [(b"content-type", _EVENTS if self._streaming else _JSON)]
            await self.client.write(200, headers, data, last=last)


def _json(content: bytes) -> Json:
    return as_object(try_json(content))
