"""The way back to the client. Its status can be chosen until the first byte has gone out."""

from __future__ import annotations

import json
import time
from collections.abc import Callable

from starlette.types import Send

from ..wire.values import Json
from .errors import HttpError
from .upstream import RawHeaders


class ClientConnection:
    """Writes one response. The status and headers of the first write count."""

    def __init__(self, send: Send) -> None:
        self.started = False
        self.last_write = time.monotonic()
        self.error_event: Callable[[Json], bytes] | None = None  # of the stream that it is being sent
        self._send = send

    async def refuse(self, refusal: HttpError, *, anthropic: bool) -> None:
        """End the response with an error.

        A body that was being passed through has no place for one, so its connection just drops.
        """
        body = refusal.body(anthropic=anthropic)
        if not self.started:
            await self.write(
                refusal.status, [(b"content-type", b"application/json")], json.dumps(body).encode(), last=True
            )
        elif self.error_event:
            await self.write(200, [], self.error_event(body["error"]), last=True)

    async def write(self, status: int, headers: RawHeaders, data: bytes, *, last: bool = False) -> None:
        if not self.started:
            self.started = True
            if last and data:
                headers = [*headers, (b"content-length", str(len(data)).encode())]
            await self._send({"type": "http.response.start", "status": status, "headers": headers})
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})
        self.last_write = time.monotonic()
