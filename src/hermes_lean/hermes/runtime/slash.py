"""`/lean` and `/router`. Later releases say in which session one was typed. For the others, that is worked out here."""

from __future__ import annotations

import asyncio
import re
from collections import OrderedDict
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import ArchiveError
from .. import NOT_SET_UP
from . import internals
from .registry import ProfileRegistry
from .ties import persons

_ROUTER_WORDS = ("status", "on", "off", "reset")
_UNKNOWN = "hermes-lean cannot tell which conversation this is, so it changed nothing. {remedy}"
_NOT_PRIVATE = "Nothing was changed: pins for every session work only in the CLI, TUI, Desktop or a private chat."
# At the start, where a phone may have turned its two hyphens into a dash, or at the end.
_ALWAYS = re.compile(r"^(?:--?|[–—])always(?:\s+|$)|\s--always$", re.IGNORECASE)
_MAX_SUBAGENTS_KEPT = 1_000  # only those still running matter

# Each gateway message is handled in a task of its own, so this never holds another chat's event.
_gateway_event: ContextVar[tuple[Any, Any, object] | None] = ContextVar("hermes_lean_event", default=None)


class _TypedIn(NamedTuple):
    """Where a command was typed."""

    session_id: str  # empty where that cannot be told
    home: Path | None = None  # of the profile, where a gateway serves several
    remedy: str = "Send a message first."  # for the user, where there is no session
    is_new: bool = False  # Hermes says that the chat has none yet


class SlashCommands:
    """Hermes calls `lean` and `router` with the rest of the line. The two hooks only watch."""

    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._serves_gateway = False
        self._parents: OrderedDict[str, str] = OrderedDict()

    def lean(self, line: str, **context: Any) -> str:
        return self._run(
            line,
            (*_ROUTER_WORDS, "show", "pin", "unpin"),
            "/lean status | show | on | off | reset | pin [--always] TEXT | unpin [--always] [NUMBER]",
            context,
        )

    def router(self, line: str, **context: Any) -> str:
        return self._run(line, _ROUTER_WORDS, "/router status | on | off | reset", context)

    def on_gateway_event(self, event: Any = None, gateway: Any = None, **_: Any) -> None:
        self._serves_gateway = True
        _gateway_event.set((gateway, event.source, _current_task()))

    def on_subagent(self, parent_session_id: str = "", child_session_id: str = "", **_: Any) -> None:
        """Starting a subagent overwrites the process's session id."""
        self._parents[child_session_id] = self._parents.get(parent_session_id, parent_session_id)
        if len(self._parents) > _MAX_SUBAGENTS_KEPT:
            self._parents.popitem(last=False)

    def _run(self, line: str, words: tuple[str, ...], usage: str, context: dict[str, Any]) -> str:
        parts = line.split(maxsplit=1) or ["status"]
        word = parts[0].lower()
        if word not in words:
            return f"Usage: {usage}"
        place = self._where(context)
        text = "".join(parts[1:]).strip()
        if word in ("pin", "unpin") and _ALWAYS.search(text):
            return self._change_lasting(word, _ALWAYS.sub("", text, count=1).strip(), place)
        if place.is_new and word in ("status", "show"):
            return "hermes-lean is on. After a message, this shows what fills the window."
        if not place.session_id:
            return _UNKNOWN.format(remedy=place.remedy)
        session = self._profiles.get(place.home).session(place.session_id)
        reply = session.conversation.control(word, text)
        faults = [*session.faults, NOT_SET_UP] if internals.lacks_setup() else session.faults
        return "\n".join([reply, *(f"Note: {fault}" for fault in faults if word == "status")])

    def _change_lasting(self, word: str, text: str, place: _TypedIn) -> str:
        """Carry out `pin --always` or `unpin --always`. They need no session, where it is known who typed them."""
        profile = self._profiles.get(place.home)
        if (event := _gateway_event.get()) and _is_being_handled(*event):
            source = event[1]
            person = persons.person_of(source.platform.value, source.user_id, source.chat_id, source.chat_type)
        elif not self._serves_gateway and (internals.interactive_cli() or internals.terminal_ui_sessions()):
            person = persons.OWNER
        elif place.session_id and (session := profile.running(place.session_id, "")) and session.context:
            person = session.host.ties.person
        else:
            return _UNKNOWN.format(remedy=place.remedy)
        if not person:
            return _NOT_PRIVATE
        try:
            return profile.change_pins(person, word, text)
        except ArchiveError as error:
            return f"Nothing was changed, since the archive is failing: {error}"

    def _where(self, context: dict[str, Any]) -> _TypedIn:
        if context.get("session_id"):
            return _TypedIn(context["session_id"])
        if (event := _gateway_event.get()) and _is_being_handled(*event):
            gateway, source, _ = event
            return _TypedIn(*internals.gateway_session(gateway, source))
        if "session_id" in context:
            return _TypedIn("", is_new=True)
        if cli := internals.interactive_cli():
            return _TypedIn(str(cli.session_id))
        open_sessions = internals.terminal_ui_sessions()
        if open_sessions is not None:
            only_one = open_sessions[0] if len(open_sessions) == 1 else ""
            return _TypedIn(only_one, remedy="It works while only one is open here.")
        bound = "" if self._serves_gateway else internals.bound_session()
        return _TypedIn(self._parents.get(bound, bound))


def _is_being_handled(gateway: Any, source: Any, task: object) -> bool:
    """A task inherits the context of the one that started it, so the event found there may be an older one."""
    if current := _current_task():
        return current is task
    return internals.is_bound_chat(gateway, source)  # later releases run a command on a thread, with its chat bound


def _current_task() -> object:
    try:
        return asyncio.current_task()
    except RuntimeError:
        return None
