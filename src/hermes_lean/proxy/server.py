"""Listens, and stops cleanly."""

from __future__ import annotations

import gc
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from ..errors import LeanError
from .app import Proxy

_GRACE_SECONDS = 5  # for requests under way when the proxy is told to stop
_BRIEF_GRACE_SECONDS = 1  # where their client has ended
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # more than one parsed history has


def listen(host: str, port: int) -> socket.socket:
    """A listening socket, or a `LeanError` that says why the address cannot be used."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        raise LeanError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}") from None
    # asyncio sets this only on sockets of its own making; without it, each first token waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(proxy: Proxy, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM. Requests under way then get a few seconds to finish."""
    server = _server(proxy, _GRACE_SECONDS)
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
        signal.signal(number, server.handle_exit)
    server.run([listener])


@contextmanager
def serving(proxy: Proxy, listener: socket.socket) -> Iterator[None]:
    """Serve from another thread until the block ends. Signals and the log's handlers stay the caller's."""
    server = _server(proxy, _BRIEF_GRACE_SECONDS, log_config=None)
    thread = threading.Thread(target=server.run, args=([listener],), name="hermes-lean proxy", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(_GRACE_SECONDS)


def _server(proxy: Proxy, grace_seconds: int, **options: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        proxy.application(),
        ws="none",
        lifespan="on",
        log_level="warning",
        access_log=False,  # a path or a query may hold a token
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,  # longer than clients keep a connection, so that it is they who close it
        timeout_graceful_shutdown=grace_seconds,
        **options,
    )
    # One parsed history is thousands of objects without cycles; by default each request would set off collections.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return uvicorn.Server(config)
