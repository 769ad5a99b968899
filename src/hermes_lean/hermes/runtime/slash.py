"""`/lean` and `/router`. Hermes tells a slash command nothing about where it was typed, so that is worked out here."""

from __future__ import annotations

import asyncio
from collections import OrderedDict
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from . import internals
from .registry import ProfileRegistry

_ROUTER_WORDS = ("status", "on", "off", "reset")
_UNKNOWN = "hermes-lean cannot tell which conversation this is, so it changed nothing. {remedy}"
_SUBAGENTS_KEPT = 1_000

# Each gateway message is handled in a task of its own, so this never holds another chat's event.
_gateway_event: ContextVar[tuple[Any, Any, object] | None] = ContextVar("hermes_lean_event", default=None)


class SlashCommands:
    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._serves_gateway = False
        self._parents: OrderedDict[str, str] = OrderedDict()

    def lean(self, line: str) -> str:
        return self._run(
            line, (*_ROUTER_WORDS, "pin", "unpin"), "/lean status | on | off | reset | pin TEXT | unpin [NUMBER]"
        )

    def router(self, line: str) -> str:
        return self._run(line, _ROUTER_WORDS, "/router status | on | off | reset")

    def on_gateway_event(self, event: Any = None, gateway: Any = None, **_: Any) -> None:
        self._serves_gateway = True
        _gateway_event.set((gateway, event.source, _current_task()))

    def on_subagent(self, parent_session_id: str = "", child_session_id: str = "", **_: Any) -> None:
        """Starting a subagent overwrites the process's session id."""
        self._parents[child_session_id] = self._parents.get(parent_session_id, parent_session_id)
        if len(self._parents) > _SUBAGENTS_KEPT:
            self._parents.popitem(last=False)

    def _run(self, line: str, words: tuple[str, ...], usage: str) -> str:
        word, text = [*line.split(maxsplit=1), "", ""][:2]
        word = word.lower() or "status"
        if word not in words:
            return f"Usage: {usage}"
        session_id, home, remedy = self._where()
        if not session_id:
            return _UNKNOWN.format(remedy=remedy)
        session = self._profiles.get(home).session(session_id)
        reply = session.conversation.control(word, text.strip())
        return "\n".join([reply, *(f"Note: {fault}" for fault in session.faults if word == "status")])

    def _where(self) -> tuple[str, Path | None, str]:
        event, remedy = _gateway_event.get(), "Send a message first."
        if event and _is_being_handled(*event):
            return *internals.gateway_session(event[0], event[1]), remedy
        if cli := internals.interactive_cli():
            return str(cli.session_id), None, remedy
        if (open_sessions := internals.terminal_ui_sessions()) is not None:
            return open_sessions[0] if len(open_sessions) == 1 else "", None, "It works while only one is open here."
        bound = "" if self._serves_gateway else internals.bound_session()
        return self._parents.get(bound, bound), None, remedy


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
