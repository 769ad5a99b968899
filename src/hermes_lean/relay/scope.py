"""Who is asking, and what they call their conversation. Requests of different scopes never share anything."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from ..backends.reading import Destination
from ..errors import LeanError
from ..wire.values import Json, get

_MAX_NAME_CHARS = 200  # room for any id or title, and a listing stays readable
# Load balancers, bot filters and analytics set these, and change them in the middle of a session.
_PASSING_COOKIE = re.compile(r"__cf|_cfuvid|cf_clearance|AWSALB|AWSELB|GCLB|ARRAffinity|_ga|_gid|_gcl|_fbp|_hj|_dd_s")


@dataclass(frozen=True, repr=False)
class Caller:
    """What a request says about its client, besides its body."""

    credentials: str  # all that may tell the server who is asking
    api_key: str  # for our own questions, about the window and the size of a prompt
    conversation: str = ""  # the client's own name for it
    session: str = ""  # an id that the conversation shares with its side chats
    cookies: str = ""
    destination: Destination | None = None  # of its requests, if we can send one there by ourselves

    def scope(self, request: Json) -> str:
        """All that tells this client from another, the user whom the body names included. It only ever seeds a hash."""
        pairs = sorted(filter(None, map(str.strip, self.cookies.split(";"))))
        lasting = [pair for pair in pairs if not _PASSING_COOKIE.match(pair)]
        users = [request.get("user"), request.get("safety_identifier"), get(request.get("metadata"), "user_id")]
        return json.dumps([self.credentials, lasting, [user or None for user in users]], default=str)


def checked_name(name: object) -> str:
    """A client's name for its conversation, or a `LeanError` that says what is wrong with it."""
    if not (isinstance(name, str) and len(name) <= _MAX_NAME_CHARS and name.isprintable()):
        raise LeanError(f"a conversation's name is printable text of at most {_MAX_NAME_CHARS} characters")
    return name
