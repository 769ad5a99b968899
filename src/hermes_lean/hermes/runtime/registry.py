"""The way from Hermes' callbacks to a profile. The engine is imported on first use, so `hermes config` never pays."""

from __future__ import annotations

import threading
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import internals

if TYPE_CHECKING:
    from .sessions import Profile

# The session that this thread last started or sent a request for. An engine that agents share has no other clue.
session_here: ContextVar[str] = ContextVar("hermes_lean_session", default="")


class ProfileRegistry:
    """Every home that this process serves."""

    def __init__(self, plugin_context: Any) -> None:
        self.plugin_context = plugin_context
        self._by_home: dict[Path, Profile] = {}
        self._lock = threading.Lock()

    def get(self, home: Path | None = None) -> Profile:
        """The profile with this home; by default the one that Hermes is serving now."""
        from .sessions import Profile

        home = home or internals.home()
        with self._lock:
            if home not in self._by_home:
                self._by_home[home] = Profile(home, self.plugin_context)
            return self._by_home[home]
