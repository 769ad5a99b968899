"""The seam between the core and a request format."""

from __future__ import annotations

from typing import Any, Protocol

from .memo import Memo
from .values import Json
from .view import Call, Edits, Reply, View


class Format(Protocol):
    """One request format. The engine calls `read` and `write` on a request, then `read_reply` on its response."""

    name: str  # as Hermes calls it

    def read(self, request: Json, memo: Memo | None = None) -> View:
        """The view of a request. It never raises on an unknown or malformed part, which goes out as it came in.

        With the `memo` of the last request, the messages that both start with are not read again.
        """

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        """A patched copy. It shares what is unchanged with `request`, which is left alone."""

    def read_reply(self, response: Any) -> Reply:
        """The text, calls and usage of a response, which may be a dict or an SDK's object."""

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        """Change a call in place, so that a signature beside it survives."""
