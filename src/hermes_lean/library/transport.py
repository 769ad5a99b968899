"""Puts a `Relay` under an SDK's client, as its HTTP transport, so that the SDK itself parses what we answer.

The SDKs build on httpx, and their later releases on its fork httpx2. Neither takes the other's objects, so the classes
here are made from the library that the client brought, and this module imports neither.
"""

from __future__ import annotations

import asyncio
import sys
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, asynccontextmanager
from functools import cache, lru_cache
from typing import Any, TypeVar

from ..backends.http_json import is_same_server
from ..errors import LeanError
from ..relay.exchange import obstacle
from ..relay.loop import Link, Pieces, Relay, Untouched
from ..relay.messages import Answer, ClientRequest, Piece, header, passed
from ..relay.service import Service
from ..wire import Format, at_route
from ..wire.errors import HttpError
from ..wire.values import MAX_NESTING_LEVELS, TOO_DEEP, as_object, nesting, try_json

Result = TypeVar("Result")
Client = TypeVar("Client")

_HTTP_LIBRARIES = ("httpx", "httpx2")
_MAX_SERVERS = 64  # of one wrapped client and its copies, for which a refused option is remembered
_SIGNED_BODY = "AWS4-"  # starts an Authorization that covers the body, which then must not change


def wrap(client: Client, service: Service, api_key: str) -> Client:
    """A copy of an OpenAI or Anthropic client whose requests for a model go through the service.

    `api_key` is for the service's own `base_url`.
    """
    sdk: Any = client
    inner: Any = getattr(sdk, "_client", None)  # the SDKs take an HTTP client, and have no public way to give it back
    kind = next(filter(_is_http_client, type(inner).__mro__), None)
    if kind is None or not (hasattr(sdk, "with_options") and hasattr(sdk, "base_url")):
        raise LeanError(f"wrap takes a client of the openai or the anthropic package, not {type(client).__name__}")
    if isinstance(inner._transport, _Transport):
        raise LeanError("this client is wrapped already")
    http = sys.modules[kind.__module__.partition(".")[0]]
    own_url = str(sdk.base_url)

    @lru_cache(_MAX_SERVERS)
    def link_to(url: str) -> Link:
        """`with_options` keeps the transport and may change the server, so each request's own URL counts."""
        if service.base_url and is_same_server(url, service.base_url):
            return Link(service)
        if service.base_url and is_same_server(url, own_url):
            return Link(service, api_key=api_key)
        return Link(service, url)

    transport = (_AsyncTransport if kind is http.AsyncClient else _SyncTransport)(http, inner, link_to)
    # What a client adds to a request when it builds it. All else, such as proxies and hooks, acts in `inner.send`.
    settings = {name: getattr(inner, name) for name in ("base_url", "headers", "cookies", "params", "timeout")}
    wrapped: Client = sdk.with_options(http_client=kind(transport=transport, trust_env=False, **settings))
    return wrapped


class _ConnectionFailed(HttpError):
    """Carries the HTTP library's own error through the relay, for the SDK to retry or to report as always."""

    def __init__(self, error: Exception) -> None:
        super().__init__(502, f"the connection to the model server failed: {type(error).__name__}")
        self.error = error


class _Transport(ABC):
    """Answers a request for a model from a `Relay`, and sends any other on through the client's own connections."""

    def __init__(self, http: Any, inner: Any, link_to: Callable[[str], Link]) -> None:
        self._http = http
        self._inner = inner
        self._link_to = link_to

    async def _respond(self, request: Any) -> Any:
        client_request = self._for_a_model(request)
        if client_request:
            pieces = self._pieces(request, client_request)
            try:
                first = await anext(pieces)
            except Untouched:
                pass
            else:
                body = _body_class(self._http)(first, pieces)
                return self._http.Response(first.status, headers=first.headers, stream=body)
        answer = await self._send(request)
        if answer.is_stream_consumed:  # by one of the client's hooks
            headers = passed(answer.headers.raw, rewritten=True)
            return self._http.Response(answer.status_code, headers=headers, content=answer.content)
        parts = {"headers": answer.headers, "stream": answer.stream, "extensions": answer.extensions}
        return self._http.Response(answer.status_code, **parts)

    def _for_a_model(self, request: Any) -> ClientRequest | None:
        """The request as the relay takes it; None for one that is none of its business."""
        wire_format = at_route(request.url.path)
        headers = request.headers.raw
        is_json = request.method == "POST" and header(headers, "content-type").startswith("application/json")
        if not (wire_format and is_json):
            return None
        body = as_object(try_json(request.content))
        is_signed = header(headers, "authorization").startswith(_SIGNED_BODY)
        if reason := "its body is signed for AWS" if is_signed else obstacle(body, wire_format):
            self._link_for(request, wire_format).service.note_untouched(reason)
            return None
        url = str(request.url) if self._goes_to_its_url() else ""
        return ClientRequest(body, wire_format, headers, request.url.params.multi_items(), url)

    def _link_for(self, request: Any, wire_format: Format) -> Link:
        return self._link_to(str(request.url.copy_with(query=None)).removesuffix(f"/{wire_format.route}"))

    def _goes_to_its_url(self) -> bool:
        """Whether the client connects to the host that a URL names. A transport of its own may lead anywhere."""
        transport = self._inner._transport
        is_usual = type(transport) in (self._http.HTTPTransport, self._http.AsyncHTTPTransport)
        return is_usual and not getattr(transport._pool, "_uds", None)

    async def _pieces(self, request: Any, client_request: ClientRequest) -> Pieces:
        link = self._link_for(request, client_request.wire_format)
        relay = Relay(link, client_request, lambda body: self._ask(request, body), self._offload)
        try:
            if nesting([client_request.body]) > MAX_NESTING_LEVELS:
                raise HttpError(400, TOO_DEEP)
            async with aclosing(relay.pieces()) as pieces:
                async for piece in pieces:
                    yield piece
        except _ConnectionFailed as failure:
            raise failure.error from None
        except HttpError as error:
            yield relay.refuse(error)

    @asynccontextmanager
    async def _ask(self, request: Any, body: bytes) -> AsyncIterator[Answer]:
        headers = passed(request.headers.raw, rewritten=True)
        lean = self._http.Request("POST", request.url, headers=headers, content=body, extensions=request.extensions)
        try:
            answer = await self._send(lean)
        except Exception as error:  # noqa: BLE001 - the client's own transport and hooks may raise anything
            raise _ConnectionFailed(error) from None
        try:
            async with aclosing(self._chunks(answer)) as chunks:
                yield Answer(answer.status_code, answer.headers.raw, chunks)
        except self._http.HTTPError as error:
            raise _ConnectionFailed(error) from None
        finally:
            await self._release(answer)

    @abstractmethod
    async def _send(self, request: Any) -> Any:
        """The server's response, with its body still to come."""

    @abstractmethod
    def _chunks(self, answer: Any) -> AsyncGenerator[bytes, None]:
        """The body of that response."""

    @abstractmethod
    async def _release(self, answer: Any) -> None:
        """End that response, which is how a model server learns to stop."""

    @abstractmethod
    async def _offload(self, work: Callable[[], Result], /) -> Result:
        """Run a function that blocks."""


class _AsyncTransport(_Transport):
    """For a client on asyncio."""

    async def handle_async_request(self, request: Any) -> Any:
        return await self._respond(request)

    async def aclose(self) -> None:
        await self._inner.aclose()

    async def _send(self, request: Any) -> Any:
        return await self._inner.send(request, stream=True)

    async def _chunks(self, answer: Any) -> AsyncGenerator[bytes, None]:
        async for chunk in answer.aiter_bytes():
            yield chunk

    async def _release(self, answer: Any) -> None:
        await answer.aclose()

    async def _offload(self, work: Callable[[], Result], /) -> Result:
        return await asyncio.shield(asyncio.to_thread(work))  # a cancelled request still has to be stored


class _SyncTransport(_Transport):
    """For a plain client. Its coroutines block and never wait, so they need no event loop."""

    def handle_request(self, request: Any) -> Any:
        return _finished(self._respond(request))

    def close(self) -> None:
        self._inner.close()

    async def _send(self, request: Any) -> Any:
        return self._inner.send(request, stream=True)

    async def _chunks(self, answer: Any) -> AsyncGenerator[bytes, None]:
        for chunk in answer.iter_bytes():
            yield chunk

    async def _release(self, answer: Any) -> None:
        answer.close()

    async def _offload(self, work: Callable[[], Result], /) -> Result:
        return work()


class _Body:
    """The body of our response, for either kind of client. Closing it ends the request to the model."""

    def __init__(self, first: Piece, rest: Pieces) -> None:
        self._first = first
        self._rest = rest

    def __iter__(self) -> Iterator[bytes]:
        piece: Piece | None = self._first
        while piece:
            yield piece.data
            piece = _finished(anext(self._rest, None))

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self._first.data
        async for piece in self._rest:
            yield piece.data

    def close(self) -> None:
        _finished(self._rest.aclose())

    async def aclose(self) -> None:
        await self._rest.aclose()


@cache
def _body_class(http: Any) -> type[_Body]:
    """`_Body` as one of this library's streams, since a client checks for that."""
    return type("Body", (_Body, http.SyncByteStream, http.AsyncByteStream), {})


def _is_http_client(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in _HTTP_LIBRARIES and kind.__name__ in ("Client", "AsyncClient")


def _finished(work: Awaitable[Result]) -> Result:
    """The result of a coroutine that never waits."""
    try:
        next(work.__await__())
    except StopIteration as end:
        result: Result = end.value
        return result
    raise RuntimeError("a blocking client's request waited for an event loop")
