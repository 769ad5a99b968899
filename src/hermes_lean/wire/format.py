"""The seam between the core and a request format."""

from __future__ import annotations

from typing import Any, Protocol

from .values import Json
from .view import Call, Edits, Reply, View


class Format(Protocol):
    name: str

    def read(self, request: Json) -> View:
        """Never raises on an unknown or malformed part: that part goes out as it came in."""

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        """A patched copy. It shares what is unchanged with `request`, which is left alone."""

    def read_reply(self, response: Any) -> Reply: ...

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        """Change a call in place, so that a signature beside it survives."""
