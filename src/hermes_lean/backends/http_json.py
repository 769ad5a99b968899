"""A JSON request with a deadline for the whole exchange. On the request path, so it uses the standard library only."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ..core.settings import is_local
from ..wire.values import try_json

_MAX_RESPONSE_BYTES = 16 << 20  # several times the longest list of models
_VERSION = re.compile(r"[^/]/v\d")  # in the path, and not the start of a host's name


class Unreachable(Exception):
    """No answer came in time."""


def fetch_json(url: str, headers: Mapping[str, str], seconds: float, body: object = None) -> Any:
    """The server's answer, or None for an error status or anything but JSON. With a body, it is a POST."""
    outcome: list[Any] = []
    # A socket's timeout starts again with every byte, and does not cover the name lookup.
    worker = threading.Thread(target=lambda: outcome.append(_exchange(url, headers, seconds, body)), daemon=True)
    if seconds > 0:
        worker.start()
        worker.join(seconds)
    if not outcome:
        raise Unreachable(f"no answer within {max(seconds, 0):.1f} s")
    if isinstance(outcome[0], Exception):
        raise Unreachable(str(outcome[0]))
    return outcome[0]


def bearer(api_key: str) -> dict[str, str]:
    """The header that carries a key, or none without one."""
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


def api_url(base_url: str) -> str:
    """The URL under which the API's routes lie. A base URL that names no version gets /v1."""
    base_url = base_url.rstrip("/")
    return base_url if _VERSION.search(base_url) else f"{base_url}/v1"


def is_same_server(url: str, other: str) -> bool:
    """Whether a key that was given for one URL may go to the other: they have the same scheme, host and port."""
    return server_of(url) == server_of(other)


def server_of(url: str) -> tuple[str, str]:
    """A URL's scheme, and its host with its port."""
    parts = urlsplit(url)
    address = parts.netloc.lower().rpartition("@")[2].removesuffix(":443" if parts.scheme == "https" else ":80")
    return parts.scheme, re.sub(r"^localhost(?=:|$)", "127.0.0.1", address)


def _exchange(url: str, headers: Mapping[str, str], seconds: float, body: object) -> Any:
    """The answer, or the exception that ended the exchange: this runs in a thread of its own."""
    import http.client
    import urllib.request as web

    # Built by hand to leave out redirects, which would carry the key to another host.
    opener = web.OpenerDirector()
    opener.add_handler(web.HTTPSHandler() if url.startswith("https") else web.HTTPHandler())
    if not is_local(url):
        opener.add_handler(web.ProxyHandler())
    data = None if body is None else json.dumps(body).encode()
    try:
        request = web.Request(url, data, {"Content-Type": "application/json", "User-Agent": "hermes-lean", **headers})
        with opener.open(request, timeout=seconds) as response:
            if response.status != http.client.OK:
                return None
            return try_json(response.read(_MAX_RESPONSE_BYTES))
    except (OSError, ValueError, TypeError, http.client.HTTPException) as error:
        return error
