"""Who is asking, and what they call their conversation. Requests of different scopes never share anything."""

from __future__ import annotations

import json
import re

from ..errors import LeanError
from ..wire.values import Json, get

_MAX_NAME_CHARS = 200  # room for any id or title, and a listing stays readable
# Load balancers, bot filters and analytics set these, and change them in the middle of a session.
_PASSING_COOKIE = re.compile(r"__cf|_cfuvid|cf_clearance|AWSALB|AWSELB|GCLB|ARRAffinity|_ga|_gid|_gcl|_fbp|_hj|_dd_s")


def scope_of(request: Json, credentials: str, cookies: str) -> str:
    """All that tells a client from another: its credentials, its Cookie header, and the user whom the body names.

    It only ever seeds a hash.
    """
    pairs = sorted(filter(None, map(str.strip, cookies.split(";"))))
    lasting = [pair for pair in pairs if not _PASSING_COOKIE.match(pair)]
    users = [request.get("user"), request.get("safety_identifier"), get(request.get("metadata"), "user_id")]
    return json.dumps([credentials, lasting, [user or None for user in users]], default=str)


def checked_name(name: object) -> str:
    """A client's name for its conversation, or a `LeanError` that says what is wrong with it."""
    if not (isinstance(name, str) and len(name) <= _MAX_NAME_CHARS and name.isprintable()):
        raise LeanError(f"a conversation's name is printable text of at most {_MAX_NAME_CHARS} characters")
    return name
