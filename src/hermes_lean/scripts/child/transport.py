"""Carries a script's calls to the runner: a line with the token, then one line of JSON each way per call."""

from __future__ import annotations

import json
import os
import socket


class Client:
    """The script's end of its connections to the runner."""

    def __init__(self, address: str | tuple[str, int], token: str, error: type[Exception]) -> None:
        self._address = address
        self._token = token
        self._error = error
        self._idle: dict[int, list[socket.socket]] = {}  # by process, since a fork must not share a connection

    def send(self, request: object) -> object:
        """Send a request and return its result. An error in the reply is raised as `error`."""
        line = json.dumps(request).encode() + b"\n"
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            connection = idle.pop()
        except IndexError:  # every call in flight has its own connection, so threads never wait for each other
            connection = self._connect()
        connection.sendall(line)
        with connection.makefile("rb") as stream:
            answer = stream.readline()
        if not answer:
            raise self._error("The runner closed the connection.")
        idle.append(connection)
        reply = json.loads(answer)
        if "error" in reply:
            raise self._error(reply["error"])
        return reply["result"]

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX if isinstance(self._address, str) else socket.AF_INET)
        connection.settimeout(None)  # whatever default the script has set
        connection.connect(self._address)
        connection.sendall(self._token.encode() + b"\n")
        return connection
