"""When and how the optional summary is made."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable

from ..archive.conversation_store import ConversationStore
from ..backends import summariser
from ..core.request_context import RequestContext
from ..core.state import StoredMessage, Summary
from ..core.tokens import estimate
from ..wire.view import Role
from .host import Host

_SUMMARISE_FROM = 0.6  # of the threshold, so that the summary is there when the compaction comes
_LEAST_PROSE = 1 / 16
_RETRY_AFTER_ITEMS = 30


class Summaries:
    """Summarises finished turns in the background. A summary enters the request at the next compaction."""

    def __init__(self, keep: Callable[[Summary], None], report: Callable[[str], None]) -> None:
        self._keep, self._report = keep, report
        self._worker: threading.Thread | None = None
        self._tried_through = -_RETRY_AFTER_ITEMS

    def start_if_due(self, store: ConversationStore, context: RequestContext, host: Host) -> None:
        state = store.state
        nearly_full = (
            state.carry
            or state.sent * state.scale > state.window * context.threshold_for(state.window) * _SUMMARISE_FROM
        )
        if not (context.settings.summary.enabled and nearly_full) or (self._worker and self._worker.is_alive()):
            return
        if len(store.stored_messages) < self._tried_through + _RETRY_AFTER_ITEMS:
            return
        unread = store.stored_messages[state.summaries[-1].last if state.summaries else 0 :]
        stored_messages = [
            stored for stored in unread if not stored.withdrawn and (stored.words or stored.role is Role.ASSISTANT)
        ]
        prose = [(stored, text) for stored in stored_messages if (text := stored.words or store.read(stored).text)]
        if sum(estimate(text) for _, text in prose) >= state.window * _LEAST_PROSE:
            job = (self._run, prose, context, host, state.window)
            self._worker = threading.Thread(
                target=contextvars.copy_context().run, args=job, name="lean-summary", daemon=True
            )
            self._worker.start()

    def _run(self, prose: list[tuple[StoredMessage, str]], context: RequestContext, host: Host, window: int) -> None:
        endpoint = context.settings.summary
        try:
            complete = host.own_model()
            if endpoint.base_url:
                complete, window = summariser.through(endpoint, host.secret(endpoint.api_key_env))
            if complete is None:
                raise ValueError("summary.base_url is not set")
            for summary in summariser.summarise(prose, complete, window, endpoint.timeout_ms / 1000):
                self._keep(summary)
        except Exception as error:  # noqa: BLE001 - the host's client may raise anything, and a summary is an extra
            self._tried_through = prose[-1][0].number
            self._report(f"The optional summary failed ({error}); nothing is lost.")
