"""What ties a session to others: the person whose it is, or the conversation that started it as a subagent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ....archive.pins import read_pins
from ....archive.tables import Archive
from ....core.request_context import RequestContext
from ....engine.briefing import Briefing
from ....errors import ArchiveError
from ....wire.view import Tool
from . import persons
from .earlier_sessions import Reach

_SEARCH_TOOL = "session_search"  # whoever switches it off wants no session to see another
_SECONDS_A_DAY = 86_400


@dataclass
class Ties:
    """Each request sets all but `briefing` anew, since a session can be resumed or handed on somewhere else."""

    person: str = persons.NOBODY
    reach: Reach | None = None
    pins: Sequence[str] | None = None  # that person's, for every session; None leaves a conversation those that it has
    briefing: Briefing | None = None

    def read_pins(self, archive: Archive, *, is_subagent: bool) -> None:
        """A subagent keeps those of its briefing, also where a busy profile has closed its session meanwhile."""
        if not self.person:
            self.pins = None if is_subagent else ()
            return
        try:
            self.pins = read_pins(archive, self.person)
        except ArchiveError:  # the conversation meets the same error, and tells the user
            self.pins = None

    def set_reach(self, home: Path, session_id: str, context: RequestContext, tools: Sequence[Tool]) -> None:
        """Earlier sessions are in reach where the user allows the model to search them, back to `retention_days`."""
        settings = context.settings
        is_allowed = settings.earlier_sessions and any(tool.name == _SEARCH_TOOL for tool in tools)
        since = context.clock() - settings.retention_days * _SECONDS_A_DAY if settings.retention_days else 0.0
        self.reach = Reach(home, session_id, self.person, since, context.day_of) if is_allowed and self.person else None
