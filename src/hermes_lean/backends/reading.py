"""Sends a request that a server is only to read, on a connection that another thread can end."""

from __future__ import annotations

import json
import socket
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..core.settings import is_local
from ..wire import Format, sse
from ..wire.values import Json, as_object, without
from ..wire.view import Usage
from .http_json import api_url, bearer

if TYPE_CHECKING:
    from http.client import HTTPConnection

_CONNECT_SECONDS = 2
_SILENCE_SECONDS = 3_600  # a CPU may read a full window for that long
_MAX_RESPONSE_BYTES = 1 << 18  # a server that writes more has ignored the cap, and is cut off
_SDK_OPTIONS = ("extra_body", "extra_headers", "extra_query", "timeout")
_HEADERS = {"content-type": "application/json", "accept": "text/event-stream"}


@dataclass(frozen=True)
class Destination:
    """Where a conversation's requests go, and with which headers."""

    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)

    @classmethod
    def of_sdk(cls, base_url: str, api_key: str, request: Json, wire_format: Format) -> Destination:
        """For a request that an SDK with this base URL and key would send."""
        headers = {**bearer(api_key), **as_object(request.get("extra_headers"))}
        return cls(f"{api_url(base_url)}/{wire_format.route}", headers)


def body_of(request: Json) -> Json:
    """What goes on the wire, of a request that may be written for an SDK."""
    return without(request, *_SDK_OPTIONS) | as_object(request.get("extra_body"))


class ReadCall:
    """One thread calls `send`, and any other may call `stop`."""

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()

    def send(self, destination: Destination, request: Json, wire_format: Format) -> Usage | None:
        """The server's counts, if it gives any. Raises unless it answered in full. A redirect is not followed."""
        body = json.dumps(request).encode()
        headers = {name.lower(): value for name, value in destination.headers.items()} | _HEADERS
        address = urlsplit(destination.url)
        with closing(_connect(destination.url)) as connection:
            with self._lock:
                if self.stopped.is_set():
                    return None
                self._socket = connection.sock
            connection.request("POST", f"{address.path}?{address.query}".removesuffix("?"), body, headers)
            with connection.getresponse() as response:
                content = response.read(_MAX_RESPONSE_BYTES)
        stream = wire_format.stream(request)
        reader = sse.Reader()
        for event in (*reader.feed(content), *reader.end()):
            stream.take(event)
        return wire_format.read_reply(stream.whole()).usage

    def stop(self) -> None:
        """Tell the server that nobody is listening. `send` returns once the server has noticed and closed its side.

        Only our side is closed, since that end is the one sign that the server has let go of its slot.
        """
        with self._lock, suppress(OSError):
            self.stopped.set()
            if self._socket:
                socket.socket.shutdown(self._socket, socket.SHUT_WR)  # below TLS, which cannot be half closed

    def abandon(self) -> None:
        """Have `send` return without waiting for the server."""
        with self._lock, suppress(OSError):
            if self._socket:
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


def _connect(url: str) -> HTTPConnection:
    import http.client
    import urllib.request as web

    address = urlsplit(url)
    if not is_local(url) and address.scheme in web.getproxies() and not web.proxy_bypass(address.hostname or ""):
        raise ConnectionError("this server is to be reached through a proxy, which would not pass on a stop")
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    connection = kind(address.netloc.rpartition("@")[2], timeout=_CONNECT_SECONDS)
    connection.connect()
    connection.sock.settimeout(_SILENCE_SECONDS)
    return connection
