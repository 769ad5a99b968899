"""One request for a model: its rounds with the upstream, and the one response that the client gets.

It is written once, as coroutines. They wait for nothing but what the host hands in, so a host without an event loop
hands in blocking functions and steps through them by itself.
"""

from __future__ import annotations

import json
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar

from ..engine.error_log import ErrorLog
from ..engine.holder import Holder
from ..errors import WindowTooSmall
from ..wire import sse
from ..wire.errors import HttpError
from ..wire.stream import StreamFailed
from ..wire.values import Json, as_object, try_json, without
from .exchange import Exchange
from .held_text import HoldingStream
from .messages import Answer, ClientRequest, Piece, RawHeaders, header, passed, refusal
from .outcome import Outcome
from .service import Service, log

Result = TypeVar("Result")
Pieces = AsyncGenerator[Piece, None]
# Sends one body upstream. It raises an `HttpError` for a connection that fails, also while the answer is being read.
Ask = Callable[[bytes], AbstractAsyncContextManager[Answer]]

# A sign of life from the upstream goes on after this much silence. Until then, an error can still be a status.
_KEEPALIVE_SECONDS = 0.5
_EVENTS = "text/event-stream"
_JSON = "application/json"
_TOO_LONG = "context_length_exceeded"  # the code on which clients start their own recovery


class Offload(Protocol):
    """Runs a function that blocks, as `asyncio.to_thread` does."""

    async def __call__(self, work: Callable[[], Result], /) -> Result: ...


class Untouched(Exception):
    """An internal error came before any response, so the host should send the client's request as it is."""


@dataclass
class Link:
    """What all relays to one upstream share."""

    service: Service
    base_url: str = ""  # where it is not the service's own
    api_key: str | None = field(default=None, repr=False)  # where the request's own would go to another server
    errors: ErrorLog = field(default_factory=ErrorLog)
    on_done: Callable[[Outcome], None] = lambda _: None
    takes_stream_options: bool = True  # until the upstream has refused them


class Relay:
    """The send loop. A host makes one for each request for a model, and writes out what `pieces` gives.

    Each round sends a request and hands the answer to the `Exchange`, until that has the response for the client.
    """

    def __init__(self, link: Link, request: ClientRequest, ask: Ask, offload: Offload) -> None:
        self._link = link
        self._request = request
        self._ask = ask
        self._offload = offload
        self._format = request.wire_format
        self._stream = HoldingStream(request.body, request.wire_format)
        self._streaming = bool(request.body.get("stream"))
        self._headers: RawHeaders = []  # of the latest round
        self._started = False  # whether the client has had a piece
        self._last_piece_at = time.monotonic()
        self._failure: Piece | None = None  # the upstream's error, which ends the request

    async def pieces(self) -> Pieces:
        """The response, or the upstream's error. An error of our own is an `HttpError`, for `refuse`.

        This is the one fail-open boundary: an internal error is logged once, and raises `Untouched` if it still can.
        """
        try:
            async with aclosing(self._converse()) as pieces:
                async for piece in pieces:
                    if piece.data or piece.last:
                        self._started = True
                        yield piece
                        self._last_piece_at = time.monotonic()
        except WindowTooSmall as error:
            raise HttpError(400, str(error), _TOO_LONG) from None
        except HttpError:
            raise
        except Exception as error:  # noqa: BLE001 - the client must get its answer
            self._link.errors.report(error)
            if self._started:
                raise HttpError(500, "an internal error ended this response; the log has the details") from None
            raise Untouched from None

    def refuse(self, error: HttpError) -> Piece:
        """The piece that ends the response with this error: as its status, or as an event once a stream has begun."""
        if not self._started:
            return refusal(error, self._format)
        return self._error_event(self._format.error_body(error)["error"])

    async def _converse(self) -> Pieces:
        exchange = await self._offload(self._open_exchange)
        self._stream.holds_all = exchange.is_one_document
        try:
            while exchange.response is None and not self._failure:
                async with aclosing(self._round(exchange)) as pieces:
                    async for piece in pieces:
                        yield piece
        except (HttpError, WindowTooSmall) as error:
            exchange.outcome.failure = str(error).removeprefix("hermes-lean: ")
            raise
        finally:
            # Before the response ends, since the client's next request has to find this one stored.
            await self._offload(partial(self._close, exchange))
        if exchange.response is None:
            assert self._failure
            yield self._failure
        elif self._streaming:
            yield self._piece(self._stream.finish(exchange.response, exchange.synthetic_text), last=True)
        else:
            yield self._piece(json.dumps(exchange.response).encode(), last=True)

    def _open_exchange(self) -> Exchange:
        link = self._link
        return Exchange(
            link.service, self._request.body, self._format, self._request.caller(link.api_key), link.base_url
        )

    def _close(self, exchange: Exchange) -> None:
        exchange.close()
        log.info("%s", exchange.outcome.line())
        self._link.on_done(exchange.outcome)

    async def _round(self, exchange: Exchange) -> Pieces:
        """Ask the upstream once, and give what the client sees of that at once."""
        outgoing, holder = await self._offload(partial(self._prepare, exchange))
        if exchange.response is not None:  # the user's yes needs no model
            return
        if "extra_body" in outgoing and "extra_body" not in self._request.body:  # ours, for an SDK to merge
            outgoing = without(outgoing, "extra_body") | outgoing["extra_body"]
        counted = self._format.asking_for_usage(outgoing) if self._link.takes_stream_options else outgoing
        content = b""
        try:
            async with self._ask(json.dumps(counted, separators=(",", ":"), check_circular=False).encode()) as answer:
                self._headers = passed(answer.headers, rewritten=True)
                streamed = answer.is_success and _EVENTS in header(answer.headers, "content-type")
                if streamed:
                    async with aclosing(self._read_stream(answer, holder)) as pieces:
                        async for piece in pieces:
                            yield piece
                else:
                    content = b"".join([chunk async for chunk in answer.chunks])
        except StreamFailed as failure:
            if not await self._refit(exchange, str(failure)):
                exchange.outcome.failure = "the model server's stream reported an error"
                self._failure = self._piece(self._stream.fail(failure.event), last=True)
            return
        response = self._stream.whole() if streamed else as_object(try_json(content))
        if not streamed and (not (answer.is_success and response) or response.get("error")):
            await self._take_error(exchange, answer, content, asked_for_usage=counted is not outgoing)
            return
        if self._started and not streamed:
            raise HttpError(502, "the model server stopped streaming between two rounds")
        self._streaming = streamed
        await self._offload(partial(self._receive, exchange, response))

    def _prepare(self, exchange: Exchange) -> tuple[Json, Holder | None]:
        """Both in one step, so that the first token does not wait for another thread."""
        return exchange.prepare(self._link.errors.report), exchange.conversation.holder()

    def _receive(self, exchange: Exchange, response: Json) -> None:
        try:
            exchange.receive(response, shown=self._streaming and not self._stream.holds_all)
        except Exception as error:  # noqa: BLE001 - the response may need nothing of us
            self._link.errors.report(error)
            exchange.accept(response)

    async def _read_stream(self, answer: Answer, holder: Holder | None) -> Pieces:
        """A round's events, as they come."""
        reader = sse.Reader()
        stream = self._stream
        stream.begin_round(holder)
        self._streaming = True
        async for chunk in answer.chunks:
            for event in reader.feed(chunk):
                yield self._piece(stream.take(event))
            if time.monotonic() - self._last_piece_at > _KEEPALIVE_SECONDS:
                yield self._piece(stream.keepalive())
        for event in reader.end():
            yield self._piece(stream.take(event))

    async def _take_error(self, exchange: Exchange, answer: Answer, content: bytes, *, asked_for_usage: bool) -> None:
        """Learn from an error, or else keep it for the client: as it came, or as an event once a stream has begun."""
        text = content.decode("utf-8", "replace")
        if asked_for_usage and "stream_options" in text:
            self._link.takes_stream_options = False
            return
        if await self._refit(exchange, f"HTTP {answer.status}. {text}"):
            return
        exchange.outcome.failure = f"the model server answered {answer.status}"
        if not self._started:
            self._failure = Piece(answer.status, self._headers, content, last=True)
            return
        error = as_object(try_json(content)).get("error")
        details = error if isinstance(error, dict) else {"type": "api_error", "message": str(error or text)}
        lost = {"status": answer.status, "retry_after": header(answer.headers, "retry-after") or None}
        self._failure = self._error_event(details | lost)

    async def _refit(self, exchange: Exchange, error: str) -> bool:
        """Whether the error taught us enough to try again. A refusal for size that did not is explained."""
        if await self._offload(partial(exchange.learn_from_error, error, self._stream.client.told_id)):
            return True
        if explanation := exchange.conversation.explain_refusal(error):
            raise WindowTooSmall(explanation)
        return False

    def _error_event(self, error: Json) -> Piece:
        return self._piece(self._stream.fail(self._stream.client.error_event(error)), last=True)

    def _piece(self, data: bytes, *, last: bool = False) -> Piece:
        content_type = _EVENTS if self._streaming else _JSON
        return Piece(200, self._headers or [(b"content-type", content_type.encode())], data, last)
