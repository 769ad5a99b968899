"""The context engine `lean`. Compaction happens on the request, so this mostly keeps Hermes' own from running.

It compacts Hermes' stored history only on `/compress`, on Hermes' overflow path, for a format that middleware
passes untouched, and when middleware asks for it.
"""

from __future__ import annotations

import copy
import logging
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...errors import LeanError
from ...wire import FORMATS
from ...wire.values import Json
from ..config import HERMES_MINIMUM
from ..endpoint import Model
from ..internals_table import CONTEXT_ENGINE
from . import internals, notices
from .registry import ProfileRegistry, session_here

if TYPE_CHECKING:
    from ...core.request_context import RequestContext
    from .sessions import Profile, Session

log = logging.getLogger("hermes_lean")


class LeanContextEngine(CONTEXT_ENGINE.require()):  # type: ignore[misc]
    """Hermes reads the window, its use and the count of compactions from here, for `/usage` and its status bar."""

    name = "lean"
    last_real_prompt_tokens = 0
    compression_count = 0
    # After a pause, Hermes may call `compress` unasked, if the last request was above this share of the threshold.
    summary_target_ratio = 1 / 2

    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._profile: Profile | None = None
        self._model = Model("", "", "")
        self._api_mode = ""
        self._session_id = ""
        self._subagent = False
        self._shared = True  # Hermes 0.17 gives all agents one instance
        self._agent: Callable[[], Any] = lambda: None  # a weak reference, once the agent is set up

    def __deepcopy__(self, _memo: object) -> LeanContextEngine:
        twin = copy.copy(self)
        twin._shared = False
        return twin

    def update_model(
        self,
        model: str,
        context_length: int,
        base_url: str = "",
        api_key: Any = "",
        provider: str = "",
        api_mode: str = "",
        **_: Any,
    ) -> None:
        self._model = Model(model, str(base_url or ""), provider or "")
        self._api_mode = api_mode
        self._profile = self._profile if self._profile and not self._shared else self._profiles.get()
        self._profile.remember_model(self._model, context_length, api_key if isinstance(api_key, str) else "")
        # Hermes refuses to start below its minimum. The first response puts the real window back.
        self._report_window(max(context_length, HERMES_MINIMUM))
        self._read_ahead()

    def on_session_start(self, session_id: str, **details: Any) -> None:
        self._subagent = details.get("platform") == "subagent"
        if not (self._shared and self._subagent):
            if agent := internals.calling_agent(session_id):
                self._agent = weakref.ref(agent)
            self.bind_session_state(session_id=session_id)

    def bind_session_state(self, session_db: object = None, session_id: str = "") -> None:
        """Hermes calls this, and not `on_session_start`, at `/new` and `/resume`."""
        self._session_id = session_id
        session_here.set(session_id)
        self._read_ahead()

    def on_session_reset(self) -> None:
        super().on_session_reset()
        self.last_real_prompt_tokens = 0

    def update_from_response(self, usage: Json) -> None:
        self.last_prompt_tokens = usage.get("prompt_tokens") or 0
        self.last_real_prompt_tokens = self.last_prompt_tokens
        self.last_completion_tokens = usage.get("completion_tokens") or 0
        self.last_total_tokens = usage.get("total_tokens") or 0
        if (session := self._running()) and session.context:
            state = session.conversation.state
            self._report_window(state.window or session.context.window, session.context)
            self.compression_count = state.compaction_count

    def should_defer_preflight_to_real_usage(self, rough_tokens: int) -> bool:
        """Hermes' estimate counts every schema and all history, and would replace the real figure on its status bar."""
        return not self.should_compress(rough_tokens)

    def should_compress(self, prompt_tokens: int | None = None) -> bool:
        session = self._running()
        if (session and session.untouched) or (self._api_mode and self._api_mode not in FORMATS):
            return bool((prompt_tokens or self.last_real_prompt_tokens) >= self.threshold_tokens)
        return bool(session and session.should_compact_history)

    def compress(
        self,
        messages: list[Json],
        current_tokens: int | None = None,
        focus_topic: str | None = None,
        force: bool = False,
        memory_context: str = "",
        **_: Any,
    ) -> list[Json]:
        """Hermes' stored history without what is out of view, compacted first unless the middleware asked."""
        profile = self._profile or self._profiles.get()
        session = profile.session(self._current_id(), subagent=self._subagent)
        focus = None if session.should_compact_history and not force else focus_topic or ""
        session.should_compact_history = False
        self._report_failure(None)
        # Hermes is about to read this, and from 2 on it warns of summaries made from summaries, which ours are not.
        self.compression_count = 0
        try:
            kept = _compact(messages, session, profile.context(self._model), focus, memory_context)
        except Exception as error:  # Hermes would end the turn
            log.error("hermes-lean: nothing was compacted", exc_info=not isinstance(error, LeanError))
            self._report_failure(str(error))
            return messages
        if force and kept is not messages:
            _tell_real_size(session, self._profiles.plugin_context)
        return kept

    def _read_ahead(self) -> None:
        """The session or the model is another now, and the server has yet to read the one for the other."""
        agent = self._agent()
        if self._profile and agent and agent.session_id == self._session_id:
            from . import pauses  # not at the top, since every start of Hermes loads this file

            try:
                pauses.after_resume_or_switch(self._profile, agent, self._model)
            except Exception:
                log.debug("hermes-lean: nothing is read ahead", exc_info=True)

    def _report_failure(self, cause: str | None) -> None:
        """Hermes shows this to the user."""
        self._last_compress_aborted = cause is not None
        self._last_summary_error = cause

    def _current_id(self) -> str:
        return (session_here.get() if self._shared else "") or self._session_id

    def _running(self) -> Session | None:
        return self._profile.running(self._current_id(), "") if self._profile else None

    def _report_window(self, window: int, context: RequestContext | None = None) -> None:
        from ...core.request_context import RequestContext  # not at the top: every start of Hermes loads this file

        self.context_length = window
        self.threshold_percent = (context or RequestContext(window)).threshold_for(window)
        self.threshold_tokens = int(window * self.threshold_percent)


def _tell_real_size(session: Session, plugin_context: Any) -> None:
    """`/compress` prints Hermes' estimate, which counts every schema that we hide."""
    state = session.conversation.state
    if state.compactions:
        tokens = round(int(state.compactions[-1].tokens_after * state.learned.scale), -2)
        line = f"hermes-lean: about {tokens:,} tokens will be sent. Hermes' figure has all tools in it."
        if not internals.print_status(line):
            notices.post(plugin_context, line)


def _compact(
    messages: list[Json], session: Session, context: RequestContext, focus: str | None, provider_note: str
) -> list[Json]:
    """Compact Hermes' own messages. `api_content` is what was really sent, so the archive knows a message by that."""
    as_sent = [
        notices.as_answered(
            {**message, "content": message.get("api_content") or message.get("content"), "_place": place}
        )
        for place, message in enumerate(messages)
    ]
    request = session.conversation.compact_host_history(
        {"messages": as_sent}, FORMATS["chat_completions"], context, session.host, focus, provider_note
    )
    kept = []
    for message in request["messages"]:
        stored = dict(messages[message["_place"]])
        if message["content"] != as_sent[message["_place"]]["content"]:
            stored["content"] = message["content"]
            stored.pop("api_content", None)
        kept.append(stored)
    if kept == messages:
        return messages
    # Hermes skips a message that carries this mark when it writes the new history.
    return [{key: value for key, value in message.items() if key != "_db_persisted"} for message in kept]
