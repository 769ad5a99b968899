"""The model server: where a client's path leads, and what of its headers goes along."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http.cookiejar import CookieJar, DefaultCookiePolicy
from urllib.parse import urlsplit

import httpx
from starlette.requests import Request

from ..backends.http_json import api_url
from ..core.settings import is_local
from ..errors import LeanError
from ..relay.messages import Answer, passed
from ..wire import FORMATS
from ..wire.errors import HttpError

_CONNECT_SECONDS = 10  # the only timeout: a local model may think for long, so the client decides the rest
_MAX_IDLE_CONNECTIONS = 16  # httpx looks through all of them for each request
_MAX_IDLE_SECONDS = 3  # below the 5 after which llama.cpp and uvicorn close a connection

_API_PATHS = ("/models", "/completions", "/embeddings", *(f"/{wire_format.route}" for wire_format in FORMATS.values()))


class Upstream:
    """The connections to the model server. `api` is the URL under which the API's routes lie."""

    def __init__(self, url: str, *, exact: bool = False) -> None:
        """A URL that names no version gets /v1, unless it is `exact`."""
        url = checked_url(url)
        self.api = url if exact else api_url(url)
        self._root = url.removesuffix("/v1")
        self._client = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx.Limits(
                max_connections=None,
                max_keepalive_connections=_MAX_IDLE_CONNECTIONS,
                keepalive_expiry=_MAX_IDLE_SECONDS,
            ),
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            trust_env=not is_local(url),
        )

    @asynccontextmanager
    async def send(self, client: Request, path: str, body: bytes, *, rewritten: bool) -> AsyncIterator[httpx.Response]:
        """Send `body` with the client's method, headers and query. `rewritten` says that it is not the client's own.

        Leaving the block ends the call, which is how a model server learns to stop.
        """
        headers = passed(client.headers.raw, rewritten=rewritten)
        try:
            request = httpx.Request(client.method, self.url_of(client, path), headers=headers, content=body)
            request.extensions["timeout"] = self._client.timeout.as_dict()
            response = await self._client.send(request, stream=True)
            try:
                yield response
            finally:
                await response.aclose()
        except httpx.InvalidURL:
            raise HttpError(400, "the path cannot be passed on") from None
        except httpx.LocalProtocolError:  # its message would quote the header, which may be a key
            raise HttpError(400, "a header cannot be passed on") from None
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise HttpError(502, f"the connection to the model server at {self.api} failed: {cause}") from None

    @asynccontextmanager
    async def ask(self, client: Request, path: str, body: bytes) -> AsyncIterator[Answer]:
        """`send`, for one round of a `Relay`."""
        async with self.send(client, path, body, rewritten=True) as response:
            yield Answer(response.status_code, response.headers.raw, response.aiter_bytes())

    async def close(self) -> None:
        await self._client.aclose()

    def url_of(self, client: Request, path: str) -> str:
        """An API route lies under the base URL, and a server's own, such as /props, under its root."""
        if query := client.scope["query_string"].decode("latin-1"):
            path += f"?{query}"
        if path.startswith("/v1/"):
            return self.api + path.removeprefix("/v1")
        if path.startswith(_API_PATHS):
            return self.api + path
        return self._root + path


def checked_url(url: str, source: str = "--upstream") -> str:
    """The URL without its closing slash, or a `LeanError` that says what is wrong with it."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        readable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and httpx.URL(url)
    except (ValueError, httpx.InvalidURL):
        readable = False
    if readable and (parts.username or parts.password or parts.query or parts.fragment):
        raise LeanError(f"{source} takes no credentials or query; the client sends those, and they are passed on")
    if not readable:
        raise LeanError(f"{source} is not an http:// or https:// URL, such as http://127.0.0.1:8080/v1")
    return url
