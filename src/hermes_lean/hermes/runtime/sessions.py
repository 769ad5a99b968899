"""One Hermes home: its settings, its archive and its open conversations."""

from __future__ import annotations

import os
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...archive.conversation_store import ConversationStore
from ...archive.tables import Archive
from ...backends.windows import HostWindow, Windows, with_window
from ...core.request_context import RequestContext
from ...core.settings import is_local, read_settings
from ...engine.conversation import Conversation
from ...errors import ArchiveError
from .. import state_db
from ..config import HERMES_MINIMUM, SETTINGS, lookup, section, whole_number
from ..endpoint import Model, read_endpoint
from . import internals
from .host import HermesHost

_OPEN_SESSIONS = 128
_FAULTS_KEPT = 12
_SWEEP_SECONDS = 60
_REVIEW_TOOLSETS = ("memory", "skills")
_PROBED_PROVIDERS = ("custom", "openrouter", "anthropic", "auto", "")


@dataclass
class Session:
    conversation: Conversation
    host: HermesHost
    context: RequestContext | None = None
    side_run: bool = False
    hand_over: bool = False  # Hermes should now shed what is out of view from its own history
    untouched: bool = False  # the last request went out as Hermes built it
    faults: list[str] = field(default_factory=list)  # of this process, for status

    def note_fault(self, text: str) -> bool:
        """Whether it is new."""
        if text in self.faults:
            return False
        self.faults = [*self.faults[1 - _FAULTS_KEPT :], text]
        return True


@dataclass
class Profile:
    home: Path
    plugin_context: Any
    problems: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.archive = Archive(state_db.archive_path(self.home))
        self._sessions: OrderedDict[tuple[str, str], Session] = OrderedDict()
        self._lock = threading.RLock()
        self._windows = Windows()
        self._told: dict[tuple[str, str], tuple[int, str]] = {}
        self._config: dict[str, Any] = {}
        self._config_stamp: object = None
        self._defaults = RequestContext(HERMES_MINIMUM)
        self._next_sweep = 0.0

    def session(self, session_id: str, *, subagent: bool = False) -> Session:
        with self._lock:
            if (session_id, "") not in self._sessions:
                origin, parent = state_db.look_up(self.home, session_id)
                with suppress(ArchiveError):  # the journal meets the same error, and tells the user
                    if parent and not subagent:
                        self.archive.fork(parent, session_id, origin)
                self._open((session_id, ""), Conversation(ConversationStore(self.archive, session_id, origin)))
            self._sessions.move_to_end((session_id, ""))
            return self._sessions[session_id, ""]

    def side_session(self, session_id: str, turn_id: str) -> Session:
        with self._lock:
            if (session_id, turn_id) not in self._sessions:
                self._open((session_id, turn_id), self.session(session_id).conversation.side_branch()).side_run = True
            return self._sessions[session_id, turn_id]

    def running(self, session_id: str, turn_id: str) -> Session | None:
        with self._lock:
            return self._sessions.get((session_id, turn_id)) or self._sessions.get((session_id, ""))

    def remember_model(self, model: Model, window: int, api_key: str) -> None:
        """What Hermes passes to its engine and withholds from middleware."""
        self._told[model.name, model.base_url] = window, api_key

    def context(self, model: Model, *, side_run: bool = False) -> RequestContext:
        self._follow_config()
        if (model.name, model.base_url) not in self._told:
            self.remember_model(model, internals.model_window(model.name, model.base_url, model.provider), "")
        window, api_key = self._told[model.name, model.base_url]
        local, server_info = is_local(model.base_url, model.provider), None
        if local or model.provider.partition(":")[0] in _PROBED_PROVIDERS:
            server_info = self._windows.server_info(model.base_url, model.name, api_key, local=local)
        floor = (
            *(_REVIEW_TOOLSETS if side_run else ()),
            *(("kanban",) if os.environ.get("HERMES_KANBAN_TASK") else ()),
        )
        context = replace(self._defaults, model=model.name, local=local, floor=floor)
        return with_window(context, server_info, self._host_window(model, window))

    def iteration_limit(self, *, subagent: bool) -> int:
        key, default = (("delegation", "max_iterations"), 50) if subagent else (("agent", "max_turns"), 90)
        return whole_number(lookup(self._config, key)) or default

    def sweep(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + _SWEEP_SECONDS
            with suppress(ArchiveError):
                state_db.remove_unwanted(self.archive, self.home, self._defaults.settings.retention_days)

    def _open(self, key: tuple[str, str], conversation: Conversation) -> Session:
        self._sessions[key] = Session(conversation, HermesHost(self.home, self.plugin_context))
        if len(self._sessions) > _OPEN_SESSIONS:
            self._sessions.popitem(last=False)
        return self._sessions[key]

    def _host_window(self, model: Model, window: int) -> HostWindow:
        endpoint = read_endpoint(self._config, {})
        if endpoint.context_length and endpoint.model == model.name:
            # Hermes tells users of small models to write its minimum here, so that figure states no wish.
            return HostWindow(
                endpoint.context_length, "model.context_length", endpoint.context_length != HERMES_MINIMUM
            )
        return HostWindow(window, "Hermes' model data")

    def _follow_config(self) -> None:
        try:
            status = (self.home / "config.yaml").stat()
            stamp: object = status.st_mtime_ns, status.st_size
        except OSError:
            stamp = "missing"
        if stamp != self._config_stamp:
            self._config = internals.written_config()
            self._defaults, self.problems = _read_context(self._config)
            self._config_stamp = stamp


def _read_context(config: dict[str, Any]) -> tuple[RequestContext, list[str]]:
    settings, wrong = read_settings(lookup(config, SETTINGS, None))
    problems = [f"{'.'.join(SETTINGS)}: {problem}" for problem in wrong]
    compression = section(config, "compression")
    context = RequestContext(
        HERMES_MINIMUM,
        settings=settings,
        protect_first=whole_number(compression.get("protect_first_n")) or 0,
        protect_last=whole_number(compression.get("protect_last_n")) or 0,
        scripts=True,
        stock_defers=True,
    )
    if (written := compression.get("threshold")) is not None:
        with suppress(ValueError):
            if 0 < float(str(written)) <= 1:
                return replace(context, threshold=float(str(written))), problems
        problems.append(f"compression.threshold is {written!r}; allowed: a number above 0, up to 1")
    return context, problems
