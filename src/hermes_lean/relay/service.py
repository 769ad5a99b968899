"""What all requests of one library user or one proxy share."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping
from pathlib import Path

from ..archive.tables import Archive
from ..backends.windows import HostWindow, Windows, with_window
from ..core.conventions import SCRIPT_TOOL
from ..core.request_context import RequestContext
from ..core.settings import Settings, is_local
from ..core.wording import Wording
from ..engine.host import Host
from ..engine.read_ahead import end_pauses_of
from ..recognition.finder import ConversationFinder
from ..wire.openrouter import is_openrouter
from .paused_scripts import Scripts
from .readings import Readings

log = logging.getLogger("hermes_lean")

MAX_ROUNDS = 8  # model requests for one of the client's; a model that needs more is going in circles


class Service:
    """The settings, the archive and what is known of the server. Each `Exchange` draws on it."""

    def __init__(
        self,
        base_url: str,
        settings: Settings,
        archive: Path | None,
        origin: str,
        *,
        max_rounds: int = MAX_ROUNDS,
        script_seconds: float | None = None,
        host_windows: Mapping[str, HostWindow] | None = None,
    ) -> None:
        self.max_rounds = max_rounds
        self.origin = origin
        self.host = Host()
        self.readings = Readings()
        self.scripts = Scripts(script_seconds) if script_seconds else None
        self.base_url = base_url
        self.obstacles: list[str] = []  # for which requests have passed untouched
        self._host_windows = host_windows or {}  # by model
        self._settings = settings
        self._windows = Windows()
        self._logged_windows: dict[str, int] = {}
        self._archive = Archive(archive)
        self.finder = ConversationFinder(self._archive, self._remove_expired)

    def check_archive(self) -> None:
        """Raises ArchiveError where the file cannot be used."""
        self._archive.find("")

    def note_untouched(self, obstacle: str) -> None:
        """Warn that a request for a model passes as it came, once for each reason."""
        if obstacle not in self.obstacles:
            self.obstacles.append(obstacle)
            log.warning("hermes-lean: a request passed untouched, as will any like it: %s", obstacle)

    def script_name(self, client_tools: Collection[str]) -> str:
        """The name of the tool that runs scripts; empty where they are not offered."""
        return _free_name(SCRIPT_TOOL, client_tools) if self.scripts and client_tools else ""

    def context(self, model: str, api_key: str, client_tools: Collection[str], base_url: str = "") -> RequestContext:
        """What the engine has to know for a request to this model with these tools. `base_url` names another server."""
        base_url = base_url or self.base_url
        local = is_local(base_url)
        script_name = self.script_name(client_tools)
        own_tools = [_free_name(name, client_tools) for name in Wording().own_tools]
        context = RequestContext(
            0,
            model=model,
            local=local,
            cuts_middle=is_openrouter(base_url),
            settings=self._settings,
            floor=(script_name,) if script_name else (),
            scripts=script_name == SCRIPT_TOOL,
            wording=Wording(own_tools[0], own_tools[1], own_tools[2]),
        )
        server_info = self._windows.server_info(base_url, model, api_key, local=local) if base_url else None
        context = with_window(context, server_info, self._host_windows.get(model, HostWindow()))
        if self._logged_windows.get(model) != context.window:
            self._logged_windows[model] = context.window
            log.info("Window of %.80r: %s tokens, from %s", model, f"{context.window:,}", context.window_source)
        return context

    def close(self) -> None:
        end_pauses_of(self)
        if self.scripts:
            self.scripts.close()
        self.finder.close()
        self._archive.database.close()

    def _remove_expired(self) -> None:
        if self._settings.retention_days:
            expired = self._archive.older_than(self._settings.retention_days)
            self._archive.delete([row.id for row in expired if row.origin == self.origin])


def _free_name(name: str, taken: Collection[str]) -> str:
    """A name for one of our tools that none of the client's has."""
    while name in taken:
        name = f"lean_{name}"
    return name
