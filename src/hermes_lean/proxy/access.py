"""Who may use the proxy, and with which keys. A web page must not, though its requests come from this machine too."""

from __future__ import annotations

import hmac
import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope

from ..relay.messages import TOKEN_HEADER
from ..wire.errors import HttpError

_CREDENTIAL = re.compile(rb"auth|key|token|secret|pass|credential|cookie|jwt|signature|organization|project", re.I)


@dataclass(frozen=True)
class Guard:
    """Checks each request: first `check_source`, then `admit`. Both refuse with an `HttpError`."""

    token: str = field(default="", repr=False)
    names: frozenset[str] = frozenset()  # beside loopback, in lower case
    exposed: bool = False  # whether other machines can reach the proxy
    only_key: str | None = field(default=None, repr=False)  # where the client's own were not given for this server

    def screened(self, scope: Scope) -> Scope:
        """The request without any header or query parameter that may hold a credential other than `only_key`."""
        if self.only_key is None:
            return scope
        allowed = (self.only_key.encode(), f"Bearer {self.only_key}".encode())
        headers = [
            (name, value)
            for name, value in scope["headers"]
            if value in allowed or name == TOKEN_HEADER.encode() or not _CREDENTIAL.search(name)  # ours goes no further
        ]
        query = [pair for pair in scope["query_string"].split(b"&") if not _CREDENTIAL.search(pair.partition(b"=")[0])]
        return {**scope, "headers": headers, "query_string": b"&".join(query)}

    def check_source(self, headers: Headers) -> None:
        """Refuse a web page, which has an Origin, or else a name of its own that resolves to this machine."""
        host = _hostname(f"//{headers.get('host', '')}")
        if not (self._knows(host) or (self.exposed and _address(host))):
            raise HttpError(403, f"the Host {host!r} is not this machine; allow a name with --allow-host")
        origin = _hostname(headers.get("origin", ""))
        if "origin" in headers and not self._knows(origin):
            raise HttpError(403, f"requests from pages at {origin!r} are refused; allow a name with --allow-host")

    def admit(self, path: str, headers: Headers) -> str:
        """The path without the token, which may lead it since some clients can set nothing but their base URL."""
        if not self.token:
            return path
        first, _, rest = path.removeprefix("/").partition("/")
        if self._is_token(first):
            return f"/{rest}"
        if self._is_token(headers.get(TOKEN_HEADER, "")):
            return path
        raise HttpError(401, f"the token is missing or wrong; use the base URL /TOKEN/v1, or the header {TOKEN_HEADER}")

    def _knows(self, host: str) -> bool:
        return is_loopback(host) or host in self.names

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(), self.token.encode())


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _hostname(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
