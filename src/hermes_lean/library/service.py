"""What all requests of one library user or one proxy share."""

from __future__ import annotations

import logging
from collections.abc import Collection
from pathlib import Path

from ..archive.tables import Archive
from ..backends.windows import Belief, Windows, with_window
from ..core.loading.tool_forms import SCRIPT_TOOL
from ..core.request_context import Policy
from ..core.settings import Settings, is_local
from ..core.wording import Voice
from ..engine.host import Host
from .finder import Threads
from .paused_scripts import Scripts

log = logging.getLogger("hermes_lean")

MOST_ROUNDS = 8


class Engine:
    def __init__(
        self,
        base_url: str,
        settings: Settings,
        archive: Path | None,
        origin: str,
        *,
        most_rounds: int = MOST_ROUNDS,
        script_seconds: float | None = None,
    ) -> None:
        self.most_rounds, self.host = most_rounds, Host()
        self.scripts = Scripts(script_seconds) if script_seconds else None
        self._base_url, self._settings, self._windows = base_url, settings, Windows()
        self._logged_windows: dict[str, int] = {}
        self._archive = Archive(archive)
        self.threads = Threads(self._archive, origin, settings.retention_days)

    def check_archive(self) -> None:
        """Raises ArchiveError where the file cannot be used."""
        self._archive.find("")

    def script_name(self, client_tools: Collection[str]) -> str:
        """Empty where scripts are not offered."""
        return _free_name(SCRIPT_TOOL, client_tools) if self.scripts and client_tools else ""

    def policy(self, model: str, api_key: str, client_tools: Collection[str]) -> Policy:
        local, script_name = is_local(self._base_url), self.script_name(client_tools)
        request_toolset, use_tool, recall = (_free_name(name, client_tools) for name in Voice().names)
        policy = Policy(
            0,
            model=model,
            local=local,
            settings=self._settings,
            floor=(script_name,) if script_name else (),
            scripts=script_name == SCRIPT_TOOL,
            voice=Voice(request_toolset, use_tool, recall),
        )
        served = self._windows.served(self._base_url, model, api_key, local=local) if self._base_url else None
        policy = with_window(policy, served, Belief())
        if self._logged_windows.get(model) != policy.window:
            self._logged_windows[model] = policy.window
            log.info("Window of %.80r: %s tokens, from %s", model, f"{policy.window:,}", policy.window_source)
        return policy

    def close(self) -> None:
        if self.scripts:
            self.scripts.close()
        self._archive.database.close()


def _free_name(name: str, taken: Collection[str]) -> str:
    return _free_name(f"lean_{name}", taken) if name in taken else name
