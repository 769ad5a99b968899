"""The runner's end of a script's connections."""

from __future__ import annotations

import contextvars
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from .rpc import CallRefused, LoadResult, ToolCall, decode, encode, error_reply

MAX_REQUEST_BYTES = 64 * 2**20  # a request is held in memory whole
_ACCEPT_TIMEOUT_SECONDS = 0.25  # the longest that `close` waits where it cannot wake the listener


class Server:
    """Answers each connection on a thread of its own, in the context of the thread that made the server."""

    def __init__(self, folder: Path, answer: Callable[[ToolCall | LoadResult], Any]) -> None:
        self.token = secrets.token_hex(16)
        self._listener = _listen(folder / "rpc")
        self.address: str | tuple[str, int] = self._listener.getsockname()
        self._answer = answer
        self._context = contextvars.copy_context()
        self._connections: list[socket.socket] = []
        self._closing = False
        self._acceptor = threading.Thread(target=self._accept, name="lean-script-accept", daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        """Stop listening and end each connection. A call that is still running goes on, and its answer is lost."""
        self._closing = True
        with suppress(OSError), socket.socket(self._listener.family) as knock:
            knock.setblocking(False)
            knock.connect(self.address)  # wakes accept(); if the script has removed the socket, its timeout does
        self._acceptor.join()
        self._listener.close()
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        self._listener.settimeout(_ACCEPT_TIMEOUT_SECONDS)
        while not self._closing:
            with suppress(OSError):
                connection, _ = self._listener.accept()
                connection.settimeout(None)
                self._connections.append(connection)
                run = self._context.copy().run
                threading.Thread(target=run, args=(self._serve, connection), name="lean-script", daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        """Answer one connection's requests, a line each, if its first line is the token."""
        greeting = f"{self.token}\n".encode()
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            if not secrets.compare_digest(stream.readline(len(greeting)), greeting):
                return
            while line := stream.readline(MAX_REQUEST_BYTES):
                oversized = not line.endswith(b"\n")
                while line and not line.endswith(b"\n"):
                    line = stream.readline(MAX_REQUEST_BYTES)
                connection.sendall(self._reply(None if oversized else line) + b"\n")

    def _reply(self, line: bytes | None) -> bytes:
        """The encoded reply to a request. None stands for one that was too long."""
        try:
            if line is None:
                raise CallRefused(f"The arguments of a call may take {MAX_REQUEST_BYTES:,} bytes at most.")
            return encode({"result": self._answer(decode(line))})
        except Exception as error:  # noqa: BLE001  # whatever the host's tool raised is the script's to handle
            return encode(error_reply(error))


def _listen(path: Path) -> socket.socket:
    """A listening socket at `path`, or else on a loopback port."""
    # Windows has no AF_UNIX, and elsewhere a deep temporary folder can exceed the length of a socket's path.
    with suppress(AttributeError, OSError):
        return socket.create_server(str(path), family=socket.AF_UNIX)
    return socket.create_server(("127.0.0.1", 0))
