"""One Hermes home: its settings, its archive and its open conversations."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...archive.conversation_store import ConversationStore
from ...archive.pins import editing_pins
from ...archive.tables import Archive
from ...backends.reading import Destination
from ...backends.windows import Windows, with_window
from ...core.request_context import RequestContext
from ...core.settings import is_local
from ...core.wording import Wording
from ...engine import commands
from ...engine.briefing import Briefing
from ...engine.conversation import Conversation
from ...engine.open_conversations import OpenConversations
from ...errors import ArchiveError, LeanError
from ...recognition.finder import Claim, ConversationFinder, Lease
from ...recognition.history import History
from ...wire import Format
from ...wire.memo import Memo
from ...wire.openrouter import is_openrouter
from ...wire.values import Json
from ...wire.view import Reply, Role, Tool, View, WireMessage
from .. import redaction, state_db
from ..config import HERMES_MINIMUM
from ..configured import host_window, read_context
from ..endpoint import Model, read_endpoint
from ..setup.record import SetupRecord
from . import internals
from .host import HermesHost

_MAX_FAULTS_KEPT = 12  # status shows them all
_API_PLATFORM = "api_server"
_REVIEW_TOOLSETS = ("memory", "skills")  # what Hermes' background review works with
_PROBED_PROVIDERS = ("custom", "openrouter", "anthropic", "auto", "")  # whose servers may state a window


@dataclass
class Session:
    """A conversation, with what the plugin's callbacks tell each other about it."""

    conversation: Conversation
    host: HermesHost
    context: RequestContext | None = None
    side_run: bool = False
    should_compact_history: bool = False  # Hermes should now shed what is out of view from its own history
    untouched: bool = False  # the last request went out as Hermes built it
    faults: list[str] = field(default_factory=list)  # of this process, for status
    memo: Memo = field(default_factory=Memo)  # of the last request

    def note_fault(self, text: str) -> bool:
        """Keep a line for status. True where it is new."""
        if text in self.faults:
            return False
        self.faults[:] = [*self.faults, text][-_MAX_FAULTS_KEPT:]
        return True

    def recognise(self, view: View) -> None:
        """Settle which conversation a request belongs to. Where Hermes keeps the history, the session's id has."""

    def note_reply(self, reply: Reply) -> None:
        """Hear the reply to that request."""


@dataclass(kw_only=True)
class ApiTurn(Session):
    """A turn of Hermes' API server, which takes a history from its client and names it after the first message.

    Chats that open alike share that name, so each request is led to its conversation by its history, as in the proxy.
    """

    finder: ConversationFinder
    claim: Claim
    _lease: Lease | None = None

    def recognise(self, view: View) -> None:
        self._release()  # the last request may have failed
        notices = self.conversation.take_notices()
        self._lease = self.finder.take(History(self.claim.session, view), self.claim)
        self.conversation = self._lease.conversation
        for notice in notices:
            self.conversation.notify_user(notice)

    def note_reply(self, reply: Reply) -> None:
        if self._lease:
            self._lease.history.add(WireMessage(Role.ASSISTANT, reply.text, calls=reply.calls))
        self._release()

    def _release(self) -> None:
        if self._lease:
            self.finder.release(self._lease, {})
        self._lease = None


# The API turn that this thread is running, for the callbacks that Hermes gives only the session's id.
_api_turn_here: ContextVar[ApiTurn | None] = ContextVar("hermes_lean_api_turn", default=None)


class Profile:
    """One Hermes home. Every callback of the plugin starts here, to find its session and its settings."""

    def __init__(self, home: Path, plugin_context: Any) -> None:
        self.home = home
        self.problems: list[str] = []  # with the settings
        self.archive = Archive(state_db.archive_path(home))
        self._plugin_context = plugin_context
        self._sessions: OpenConversations[Session] = OpenConversations(self.remove_unwanted)
        self._finder = ConversationFinder(self.archive, lambda: None)  # `sweep` covers its conversations too
        self._lock = threading.RLock()
        self._windows = Windows()
        self._models: dict[tuple[str, str], tuple[int, str]] = {}  # window and key, by name and base URL
        self._config: dict[str, Any] = {}
        self._config_stamp: object = None
        self._defaults = RequestContext(HERMES_MINIMUM)

    def turn_session(self, session_id: str, turn_id: str, platform: str, *, side_run: bool = False) -> Session:
        """The session for a turn. A `side_run` is a background review: it has its parent's id, and stores nothing."""
        with self._lock:
            if platform == _API_PLATFORM:
                return self._api_turn(session_id, turn_id, side_run=side_run)
            session = self.session(session_id, subagent=platform == "subagent")
            if not side_run:
                return session
            key = session_id, turn_id
            return self._sessions.get(key) or self._open(key, session.conversation.side_branch(), side_run=True)

    def session(self, session_id: str, *, subagent: bool = False) -> Session:
        """The session with this id. One that continues another, as after `/branch`, starts from that one."""
        with self._lock:
            if session := self.running(session_id, ""):
                return session
            facts = state_db.look_up(self.home, session_id)
            if facts.parent and not subagent:
                with suppress(ArchiveError):  # the store meets the same error, and tells the user
                    self.archive.fork(facts.parent, session_id, facts.origin, facts.started)
            store = ConversationStore(self.archive, session_id, facts.origin)
            return self._open(session_id, Conversation(store))

    def running(self, session_id: str, turn_id: str) -> Session | None:
        """The session that a turn runs in, if it is open."""
        here = _api_turn_here.get()
        if here and (here.finder is not self._finder or here.claim.session != session_id):
            here = None
        with self._lock:
            return self._sessions.get((session_id, turn_id)) or here or self._sessions.get(session_id)

    def remember_model(self, model: Model, window: int, api_key: str) -> None:
        """Keep what Hermes passes to its context engine and withholds from middleware."""
        if self._models.get((model.name, model.base_url), (window, ""))[0] != window:
            self._windows = Windows()  # as when Hermes has restarted its own llama.cpp with more room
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
        if server_info and internals.requests_are_transformed():  # a count or a read ahead would bypass that plugin
            server_info = replace(server_info, count_tokens=None, runs_model=False)
        floor = list(_REVIEW_TOOLSETS) if side_run else []
        if os.environ.get("HERMES_KANBAN_TASK"):
            floor.append("kanban")
        context = replace(
            self._defaults,
            model=model.name,
            local=local,
            floor=tuple(floor),
            cuts_middle=is_openrouter(model.base_url),
            wording=Wording(redact=redaction.for_one_request()),
            timezone=internals.timezone(),
        )
        return with_window(context, server_info, host_window(read_endpoint(self._config, {}), model.name, window))

    def configured_model(self) -> Model:
        """The default model, before any agent has named it. It gets the key that config.yaml has for its server."""
        self._follow_config()
        endpoint = read_endpoint(self._config, os.environ)
        model = Model(endpoint.model, endpoint.base_url, endpoint.provider)
        if (model.name, model.base_url) not in self._models:
            self.remember_model(model, endpoint.context_length or 0, endpoint.api_key)
        return model

    def destination(self, model: Model, request: Json, wire_format: Format) -> Destination:
        """Where Hermes sends a request for this model, whose `context` has been asked for."""
        return Destination.of_sdk(model.base_url, self._models[model.name, model.base_url][1], request, wire_format)

    def has_archived(self, session_id: str) -> bool:
        """Whether there is a conversation with this id. Asking creates no archive."""
        with suppress(ArchiveError):
            return state_db.archive_path(self.home).exists() and bool(self.archive.find(session_id))
        return False

    def tie(
        self, session: Session, context: RequestContext, platform: str, person: str, tools: Sequence[Tool]
    ) -> RequestContext:
        """Settle what this person's request gets from other sessions. Gives its context, which says so."""
        session_id = session.host.session_id
        ties = session.host.ties
        ties.person = person
        ties.read_pins(self.archive, is_subagent=platform == "subagent")
        ties.set_reach(self.home, session_id, context, tools)
        return replace(context, wording=replace(context.wording, reaches_earlier=bool(ties.reach)))

    def person_behind(self, side_run: Session) -> str:
        """Whose a review is. It starts as its parent's request did, and stays that person's if the parent is closed."""
        return (self._sessions.get(side_run.host.session_id) or side_run).host.ties.person

    def change_pins(self, person: str, word: str, text: str) -> str:
        """Carry out `/lean WORD --always TEXT` for that person, and give the answer."""
        with editing_pins(self.archive, person) as pins:
            return commands.change_lasting(pins, word, text)

    def brief(self, child_id: str, parent_id: str, parent_turn_id: str) -> None:
        """Give a subagent the user's words and pins. Its parent's own goal, if that is a subagent too, is not those."""
        if parent := self.running(parent_id, parent_turn_id):
            with parent.conversation.lock:
                briefing = parent.host.ties.briefing or Briefing.of(parent.conversation.store)
            self.session(child_id, subagent=True).host.ties.briefing = briefing

    def sweep(self) -> None:
        """Now and then, delete from the archive what the user deleted in Hermes, and what has expired."""
        self._sessions.sweep()

    def remove_unwanted(self) -> None:
        """The same, at once."""
        with suppress(LeanError):
            SetupRecord.read(self.home)  # which rids an old record of its copy of config.yaml
        state_db.remove_unwanted(self.archive, self.home, self._defaults.settings.retention_days)

    def _open(self, key: str | tuple[str, str], conversation: Conversation, *, side_run: bool = False) -> Session:
        host = HermesHost(self.home, self._plugin_context)
        return self._sessions.put(key, Session(conversation, host, side_run=side_run))

    def _api_turn(self, session_id: str, turn_id: str, *, side_run: bool) -> ApiTurn:
        turn = self._sessions.get((session_id, turn_id))
        if not isinstance(turn, ApiTurn):
            # Whatever asks by the id alone must not get the conversation of some chat that has it.
            by_id = self._sessions.get(session_id) or self._open(session_id, self._empty_conversation())
            turn = ApiTurn(
                self._empty_conversation(),
                HermesHost(self.home, self._plugin_context),
                side_run=side_run,
                faults=by_id.faults,
                finder=self._finder,
                claim=Claim(state_db.look_up(self.home, session_id).origin, session=session_id, aside=side_run),
            )
            self._sessions.put((session_id, turn_id), turn)
        _api_turn_here.set(turn)
        return turn

    def _empty_conversation(self) -> Conversation:
        """One that holds nothing and stores nothing."""
        return Conversation(ConversationStore(self.archive, "").temporary_copy())

    def _follow_config(self) -> None:
        """Read config.yaml again if it has changed."""
        try:
            status = (self.home / "config.yaml").stat()
            stamp: object = status.st_mtime_ns, status.st_size
        except OSError:
            stamp = "missing"
        if stamp != self._config_stamp:
            self._config = internals.written_config()
            self._defaults, self.problems = read_context(self._config)
            self._config_stamp = stamp
