"""The way back to the client. Its status can be chosen until the first byte has gone out."""

from __future__ import annotations

from starlette.types import Send

from ..relay.loop import Relay
from ..relay.messages import Piece, refusal
from ..wire import Format
from ..wire.errors import HttpError


class ClientConnection:
    """Writes one response. The status and headers of the first piece count."""

    def __init__(self, send: Send) -> None:
        self.relay: Relay | None = None  # whose response is being written
        self._started = False
        self._ended = False
        self._send = send

    async def refuse(self, error: HttpError, wire_format: Format) -> None:
        """End the response with an error.

        A body that was being passed through has no place for one, so its connection just drops.
        """
        if not self._started:
            await self.write(refusal(error, wire_format))
        elif self.relay and not self._ended:
            await self.write(self.relay.refuse(error))

    async def write(self, piece: Piece) -> None:
        if not self._started:
            self._started = True
            length = [(b"content-length", str(len(piece.data)).encode())] if piece.last and piece.data else []
            headers = [*piece.headers, *length]
            await self._send({"type": "http.response.start", "status": piece.status, "headers": headers})
        self._ended = piece.last
        await self._send({"type": "http.response.body", "body": piece.data, "more_body": not piece.last})
