"""One Hermes home: its settings, its archive and its open conversations."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...archive.conversation_store import ConversationStore
from ...archive.tables import Archive
from ...backends.windows import Windows, with_window
from ...core.request_context import RequestContext
from ...core.settings import is_local, read_settings
from ...engine.conversation import Conversation
from ...engine.open_conversations import OpenConversations
from ...errors import ArchiveError
from .. import state_db
from ..config import HERMES_MINIMUM, SETTINGS, lookup, section, whole_number
from ..endpoint import Model, read_endpoint
from ..window import host_window
from . import internals
from .host import HermesHost

_MAX_FAULTS_KEPT = 12  # status shows them all
_REVIEW_TOOLSETS = ("memory", "skills")  # what Hermes' background review works with
_PROBED_PROVIDERS = ("custom", "openrouter", "anthropic", "auto", "")  # whose servers may state a window
_DEFAULT_TURN_REQUESTS = 90  # Hermes' own default for `agent.max_turns`
_DEFAULT_SUBAGENT_REQUESTS = 50  # and for `delegation.max_iterations`


@dataclass
class Session:
    """A conversation, with what the plugin's callbacks tell each other about it."""

    conversation: Conversation
    host: HermesHost
    context: RequestContext | None = None
    side_run: bool = False
    hand_over: bool = False  # Hermes should now shed what is out of view from its own history
    untouched: bool = False  # the last request went out as Hermes built it
    faults: list[str] = field(default_factory=list)  # of this process, for status

    def note_fault(self, text: str) -> bool:
        """Keep a line for status. True where it is new."""
        if text in self.faults:
            return False
        self.faults = [*self.faults, text][-_MAX_FAULTS_KEPT:]
        return True


class Profile:
    """One Hermes home. Every callback of the plugin starts here, to find its session and its settings."""

    def __init__(self, home: Path, plugin_context: Any) -> None:
        self.home = home
        self.problems: list[str] = []  # with the settings
        self.archive = Archive(state_db.archive_path(home))
        self._plugin_context = plugin_context
        self._sessions: OpenConversations[Session] = OpenConversations(self._remove_unwanted)
        self._lock = threading.RLock()
        self._windows = Windows()
        self._models: dict[tuple[str, str], tuple[int, str]] = {}  # window and key, by name and base URL
        self._config: dict[str, Any] = {}
        self._config_stamp: object = None
        self._defaults = RequestContext(HERMES_MINIMUM)

    def session(self, session_id: str, *, subagent: bool = False) -> Session:
        """The session with this id. One that continues another, as after `/branch`, starts from that one."""
        with self._lock:
            if session := self._sessions.get(session_id):
                return session
            origin, parent = state_db.look_up(self.home, session_id)
            if parent and not subagent:
                with suppress(ArchiveError):  # the store meets the same error, and tells the user
                    self.archive.fork(parent, session_id, origin)
            return self._open(session_id, Conversation(ConversationStore(self.archive, session_id, origin)))

    def side_session(self, session_id: str, turn_id: str) -> Session:
        """The session of a background review, which runs under its parent's id and stores nothing."""
        with self._lock:
            session = self._sessions.get((session_id, turn_id))
            if session is None:
                session = self._open((session_id, turn_id), self.session(session_id).conversation.side_branch())
                session.side_run = True
            return session

    def running(self, session_id: str, turn_id: str) -> Session | None:
        """The session that a turn runs in, if it is open."""
        with self._lock:
            return self._sessions.get((session_id, turn_id)) or self._sessions.get(session_id)

    def remember_model(self, model: Model, window: int, api_key: str) -> None:
        """Keep what Hermes passes to its context engine and withholds from middleware."""
        self._models[model.name, model.base_url] = window, api_key

    def context(self, model: Model, *, side_run: bool = False) -> RequestContext:
        """What the engine has to know for a request to this model."""
        self._follow_config()
        if (model.name, model.base_url) not in self._models:
            self.remember_model(model, internals.model_window(model.name, model.base_url, model.provider), "")
        window, api_key = self._models[model.name, model.base_url]
        local = is_local(model.base_url, model.provider)
        server_info = None
        if local or model.provider.partition(":")[0] in _PROBED_PROVIDERS:
            server_info = self._windows.server_info(model.base_url, model.name, api_key, local=local)
        floor = list(_REVIEW_TOOLSETS) if side_run else []
        if os.environ.get("HERMES_KANBAN_TASK"):
            floor.append("kanban")
        context = replace(self._defaults, model=model.name, local=local, floor=tuple(floor))
        return with_window(context, server_info, host_window(read_endpoint(self._config, {}), model.name, window))

    def iteration_limit(self, *, subagent: bool) -> int:
        """How many requests Hermes allows one turn."""
        if subagent:
            return whole_number(lookup(self._config, ("delegation", "max_iterations"))) or _DEFAULT_SUBAGENT_REQUESTS
        return whole_number(lookup(self._config, ("agent", "max_turns"))) or _DEFAULT_TURN_REQUESTS

    def sweep(self) -> None:
        """Now and then, delete from the archive what the user deleted in Hermes, and what has expired."""
        self._sessions.sweep()

    def _remove_unwanted(self) -> None:
        state_db.remove_unwanted(self.archive, self.home, self._defaults.settings.retention_days)

    def _open(self, key: str | tuple[str, str], conversation: Conversation) -> Session:
        return self._sessions.put(key, Session(conversation, HermesHost(self.home, self._plugin_context)))

    def _follow_config(self) -> None:
        """Read config.yaml again if it has changed."""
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
    """What config.yaml says about every request, and what is wrong in it."""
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
    written = compression.get("threshold")
    if written is not None:
        with suppress(ValueError):
            if 0 < float(str(written)) <= 1:
                return replace(context, threshold=float(str(written))), problems
        problems.append(f"compression.threshold is {written!r}; allowed: a number above 0, up to 1")
    return context, problems
