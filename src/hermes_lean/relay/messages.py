"""HTTP as the relay sees it, whichever library speaks it: the client's request, the server's answer, and ours."""

from __future__ import annotations

import json
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..backends.reading import Destination
from ..errors import LeanError
from ..wire import Format
from ..wire.errors import HttpError
from ..wire.values import Json
from .scope import Caller, checked_name

RawHeaders = list[tuple[bytes, bytes]]

TOKEN_HEADER = "x-lean-token"
CONVERSATION_HEADER = "x-lean-conversation"
SESSION_HEADER = "x-lean-session"

_OUR_HEADERS = (TOKEN_HEADER, CONVERSATION_HEADER, SESSION_HEADER)
_OF_ONE_HOP = ("connection", "keep-alive", "proxy-authorization", "proxy-connection", "te", "trailer", "upgrade")
_NEVER_PASSED = (*_OF_ONE_HOP, "transfer-encoding", "content-length", "host", "expect", "date", *_OUR_HEADERS)
_OF_THE_OLD_BODY = ("content-encoding", "accept-encoding", "content-md5", "etag", "idempotency-key")
_CREDENTIAL = re.compile(r"authorization|(?:^|[-_]|api)(?:key|token|secret|organization|project)$", re.IGNORECASE)


@dataclass(frozen=True)
class ClientRequest:
    """A client's request for a model."""

    body: Json
    wire_format: Format
    headers: RawHeaders = field(repr=False)
    query: Sequence[tuple[str, str]] = field(repr=False)
    url: str = field(repr=False)  # at which the model server takes it; empty where only the client can reach that

    def caller(self, api_key: str | None) -> Caller:
        """Who sent it. `api_key` is for our own questions, where those go to another server than the request."""
        headers = _decoded(self.headers)
        named = (pair for pair in (*headers, *self.query) if _CREDENTIAL.search(pair[0]))
        credentials = sorted(pair for pair in named if not pair[0].endswith(("idempotency-key", TOKEN_HEADER)))
        if api_key is None:
            api_key = header(self.headers, "x-api-key") or header(self.headers, "authorization").partition(" ")[2]
        written = header(self.headers, CONVERSATION_HEADER).encode("latin-1")
        try:
            conversation = checked_name(written.decode("utf-8", "backslashreplace"))
        except LeanError as error:
            raise HttpError(400, f"X-Lean-Conversation: {error}") from None
        cookies = ";".join(value for name, value in headers if name == "cookie")
        onward = passed(self.headers, rewritten=True)
        destination = Destination(self.url, dict(_decoded(onward))) if self.url else None
        session = header(self.headers, SESSION_HEADER)
        return Caller(json.dumps(credentials), api_key, conversation, session, cookies, destination)


class Answer(NamedTuple):
    """The model server's response to one round."""

    status: int
    headers: RawHeaders
    chunks: AsyncIterator[bytes]  # with their content encoding undone

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class Piece(NamedTuple):
    """A part of the response for the client. The status and headers of the first one count."""

    status: int
    headers: RawHeaders
    data: bytes
    last: bool = False


def header(headers: RawHeaders, name: str) -> str:
    """The first value of a header, whose name is given in lower case."""
    return next((value.decode("latin-1") for key, value in headers if key.decode("latin-1").lower() == name), "")


def passed(headers: Iterable[tuple[bytes, bytes]], *, rewritten: bool) -> RawHeaders:
    """The headers that go on to the other side, in either direction. `rewritten` says that the body is a new one."""
    dropped = _NEVER_PASSED + _OF_THE_OLD_BODY if rewritten else _NEVER_PASSED
    return [(name.lower(), value) for name, value in headers if name.decode("latin-1").lower() not in dropped]


def _decoded(headers: RawHeaders) -> list[tuple[str, str]]:
    return [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers]


def refusal(error: HttpError, wire_format: Format) -> Piece:
    """A whole response for one of our own errors."""
    body = json.dumps(wire_format.error_body(error)).encode()
    return Piece(error.status, [(b"content-type", b"application/json")], body, last=True)
