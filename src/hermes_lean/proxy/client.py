"""The way back to the client. Its status can be chosen until the first byte has gone out."""

from __future__ import annotations

import time

from starlette.types import Send

from .upstream import RawHeaders


class Client:
    def __init__(self, send: Send) -> None:
        self.started = False
        self.last_write = time.monotonic()
        self._send = send

    async def write(self, status: int, headers: RawHeaders, data: bytes, *, last: bool = False) -> None:
        if not self.started:
            self.started = True
            length = [(b"content-length", str(len(data)).encode())] if last and data else []
            await self._send({"type": "http.response.start", "status": status, "headers": [*headers, *length]})
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})
        self.last_write = time.monotonic()
