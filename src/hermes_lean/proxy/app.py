"""The ASGI application: requests for a model go through the library, and all others pass."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from .. import __version__
from ..engine.error_log import ErrorLog
from ..engine.read_ahead import RealRequest
from ..relay.exchange import obstacle
from ..relay.loop import Link, Relay, Untouched
from ..relay.messages import CONVERSATION_HEADER, SESSION_HEADER, ClientRequest, Piece, RawHeaders, passed
from ..relay.outcome import Outcome
from ..relay.service import Service
from ..wire import FORMATS, Format, at_route
from ..wire.errors import HttpError
from ..wire.values import Json
from ..wire.view import Role
from .access import Guard
from .advertise import advertised, describes_models
from .body import parse, read_body
from .client import ClientConnection
from .upstream import Upstream

_VERSIONS = re.compile(r"^(?:/v1)*/")  # a client may add one to a base URL that has one
_RUNS_MODEL = re.compile(r"/(?:completions?|infill|embed(?:dings?)?|api/chat|api/generate)/?$")
_REWRITE_COUNT = re.compile(r":\d+$")  # OpenClaw ends a session's id in the number of its compactions and resets
_MAX_WORKER_THREADS = 96  # a script or a slow classifier holds one for long
_MAX_INLINE_BODY_BYTES = 1 << 20  # a larger one is parsed off the event loop


@dataclass(eq=False)
class Proxy:
    """Admits each request, then hands it to a `Relay` if it is for a model, or else passes it on unread."""

    upstream: Upstream
    service: Service
    guard: Guard = field(default_factory=Guard)
    advertised_window: int | None = None
    errors: ErrorLog = field(default_factory=ErrorLog)
    on_done: Callable[[Outcome], None] = lambda _: None  # hears of each request for a model
    naming_header: str = ""  # in which the one agent that uses this proxy names its conversation
    session_header: str = ""  # or gives its session's id

    def __post_init__(self) -> None:
        self._link = Link(self.service, errors=self.errors, on_done=self.on_done)

    def application(self) -> Starlette:
        """The application for a server to run. It closes the upstream and the archive when it stops."""

        @asynccontextmanager
        async def lifespan(_: Starlette) -> AsyncIterator[None]:
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_MAX_WORKER_THREADS))
            yield
            await self.upstream.close()
            self.service.close()

        return Starlette(routes=[Route("/{path:path}", self)], lifespan=lifespan)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(self.guard.screened(scope), receive)
        client = ClientConnection(send)
        path = scope["raw_path"].decode("latin-1")
        try:
            self.guard.check_source(request.headers)
            if path == "/health":
                status = {"status": "ok", "version": __version__, "internal_errors": self.errors.count}
                return await JSONResponse(status)(scope, receive, send)
            path = self.guard.admit(path, request.headers)
            if request.headers.get("upgrade", "").lower() == "websocket":
                raise HttpError(426, "WebSockets are not served; use HTTP")  # on which Codex does so at once
            body = await read_body(request)
            await _until_disconnect(self._serve(request, path, body, client), receive)
        except ClientDisconnect:
            pass
        except (HttpError, asyncio.CancelledError) as error:  # only uvicorn cancels, when its time to stop is up
            refusal = error if isinstance(error, HttpError) else HttpError(503, "the proxy is stopping")
            await client.refuse(refusal, _format_for_errors(path, request))

    async def _serve(self, request: Request, path: str, body: bytes, client: ClientConnection) -> None:
        route = _VERSIONS.sub("", path).removesuffix("/")
        wire_format = at_route(f"/{route}")
        if request.method != "POST" or not wire_format or wire_format.route != route:
            await self._pass(request, path, body, client)
            return
        path = f"/v1/{route}"
        asked = await _parse(body, request.headers.get("content-encoding", ""))
        if reason := obstacle(asked, wire_format):
            self.service.note_untouched(reason)
            await self._pass(request, path, body, client)
            return
        headers = [*request.headers.raw, *self._name_of(request, asked, wire_format)]
        url = self.upstream.url_of(request, path)
        client_request = ClientRequest(asked, wire_format, headers, request.query_params.multi_items(), url)
        client.relay = Relay(self._link, client_request, partial(self.upstream.ask, request, path), asyncio.to_thread)
        try:
            async with aclosing(client.relay.pieces()) as pieces:
                async for piece in pieces:
                    await client.write(piece)
        except Untouched:
            client.relay = None
            await self._pass(request, path, body, client)

    def _name_of(self, request: Request, asked: Json, wire_format: Format) -> RawHeaders:
        """The agent's own header as ours. A single question without tools only asks for the conversation's title."""
        if session := request.headers.get(self.session_header):
            return [(SESSION_HEADER.encode(), _REWRITE_COUNT.sub("", session).encode("latin-1"))]
        name = request.headers.get(self.naming_header)
        if name and not asked.get("tools"):
            view = wire_format.read(asked)
            if not (view.has_tools or any(message.role is Role.ASSISTANT for message in view.messages)):
                return []
        return [(CONVERSATION_HEADER.encode(), name.encode("latin-1"))] if name else []

    async def _pass(self, request: Request, path: str, body: bytes, client: ClientConnection) -> None:
        """Send the request on as it came, and its answer back. If it runs a model, reading ahead gives way to it."""
        if request.method != "POST" or not (at_route(path.removesuffix("/")) or _RUNS_MODEL.search(path)):
            return await self._forward(request, path, body, client)
        with closing(await asyncio.to_thread(RealRequest, self.upstream.api)) as real:
            real.is_aside = True
            return await self._forward(request, path, body, client)

    async def _forward(self, request: Request, path: str, body: bytes, client: ClientConnection) -> None:
        """Only an advertised window is changed."""
        window = self.advertised_window if describes_models(path) else None
        async with self.upstream.send(request, path, body, rewritten=bool(window)) as answer:
            piece = partial(Piece, answer.status_code, passed(answer.headers.raw, rewritten=bool(window)))
            if window:
                content = await answer.aread()
                await client.write(piece(advertised(content, window) if answer.is_success else content, last=True))
            else:
                async for chunk in answer.aiter_raw():
                    await client.write(piece(chunk))
                await client.write(piece(b"", last=True))


def _format_for_errors(path: str, request: Request) -> Format:
    """The format that the client reads, also on a route that is not for a model."""
    by_header = (wire_format for wire_format in FORMATS.values() if wire_format.own_header in request.headers)
    return next(by_header, None) or at_route(path) or FORMATS["chat_completions"]


async def _parse(body: bytes, encoding: str) -> Json:
    if encoding or len(body) > _MAX_INLINE_BODY_BYTES:
        return await asyncio.to_thread(parse, body, encoding)
    return parse(body, encoding)


async def _until_disconnect(work: Coroutine[Any, Any, None], receive: Receive) -> None:
    """Do the work, and cancel it if the client goes away, also while nothing is being written to it."""
    working = asyncio.ensure_future(work)
    watching = asyncio.ensure_future(receive())  # after the body, only the end of the connection can come
    try:
        await asyncio.wait((working, watching), return_when=asyncio.FIRST_COMPLETED)
    finally:
        watching.cancel()
        working.cancel()
        with suppress(asyncio.CancelledError):
            await working
