"""What planning needs from outside. The core itself does no I/O, so the engine passes this in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from ..history.carry.known_files import KnownFiles
from ..history.carry.past import Originals
from ..messages import Message
from ..request_context import RequestContext
from ..request_stats import RequestStats
from ..state import Conduct, ToolList
from ..tools.routing import Route
from .draft import Draft


class Effects(Originals, Protocol):
    """The archive, the helper models, the server and the host."""

    def known_files(self) -> KnownFiles:
        """The conversation's files, and the host's way to read them."""

    def route(self, message: Message, draft: Draft) -> Route:
        """The tools that a user's message asks for."""

    def recent_calls(self, owner: str) -> list[list[str]]:
        """The tools that each of this owner's latest conversations called."""

    def latest_conduct(self, context: RequestContext) -> Conduct | None:
        """What this model last showed about its need for pushes, in any conversation of this owner's."""

    def latest_tool_lists(self, context: RequestContext) -> list[ToolList]:
        """The tools that this owner's latest conversations last sent to this model, the latest first."""

    def latest_records(self) -> list[RequestStats]:
        """The figures of the latest requests, in any conversation."""

    def allows_calls(self) -> bool:
        """Whether the client takes a call for an answer."""

    def file_exists(self, path: str) -> bool | None:
        """Whether the host's tools would find a file there; None where that cannot be told."""

    def count(self, draft: Draft) -> int | None:
        """The server's own count of the request as it stands; None where it gives none."""

    def before_compaction(self, messages: Sequence[Message]) -> str:
        """Tell the host that some of these messages are about to leave. Gives what it wants kept of them."""

    def recall_unasked(self, draft: Draft) -> None:
        """Add to the new user message what the archive has on it."""
