"""Keeps an agent's own credentials from a server that they were not given for."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from starlette.types import Receive, Scope, Send

from ..proxy.app import Proxy

_CREDENTIAL = re.compile(rb"auth|key|token|secret|pass|credential|cookie|jwt|signature|organization|project", re.I)


@dataclass(eq=False, kw_only=True)
class ScreeningProxy(Proxy):
    """Drops each header and query parameter that may hold a credential other than `api_key`, before it is read."""

    api_key: str = field(repr=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowed = (self.api_key.encode(), f"Bearer {self.api_key}".encode())
        headers = [
            (name, value) for name, value in scope["headers"] if value in allowed or not _CREDENTIAL.search(name)
        ]
        query = [pair for pair in scope["query_string"].split(b"&") if not _CREDENTIAL.search(pair.partition(b"=")[0])]
        await super().__call__({**scope, "headers": headers, "query_string": b"&".join(query)}, receive, send)
