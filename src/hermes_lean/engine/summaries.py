"""When and how the optional summary is made."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..archive.conversation_store import ConversationStore
from ..backends import summariser
from ..backends.summariser import Complete, Prose
from ..core.request_context import RequestContext
from ..core.state import State, Summary
from ..core.tokens import estimate
from ..wire.view import Role
from .host import Host

_START_SHARE = 0.6  # of the threshold, so that the summary is there when the compaction comes
_MIN_PROSE_SHARE = 1 / 16  # of the window; less is carried as it is
_RETRY_AFTER_MESSAGES = 30  # a summariser that failed is not asked at every turn


class SummaryListener(NamedTuple):
    """Who hears of a summary, or of its failure. Only the worker holds one, or a conversation would hold itself."""

    keep: Callable[[Summary], None]
    report: Callable[[str], None]


class Summaries:
    """Summarises finished turns in the background. A summary enters the request at the next compaction."""

    def __init__(self) -> None:
        self._worker: threading.Thread | None = None
        self._failed_at = -_RETRY_AFTER_MESSAGES

    def start_if_due(
        self,
        store: ConversationStore,
        context: RequestContext,
        host: Host,
        continuation: Callable[[], Complete | None],
        listener: SummaryListener,
    ) -> None:
        """`continuation` gives a way to add a question to the request that was just answered, if the host has one."""
        state = store.state
        busy = self._worker is not None and self._worker.is_alive()
        if not context.settings.summary.enabled or busy or not _is_nearly_full(state, context):
            return
        if len(store.stored_messages) < self._failed_at + _RETRY_AFTER_MESSAGES:
            return
        prose = _unsummarised(store)
        if sum(estimate(text) for _, text in prose) < state.window * _MIN_PROSE_SHARE:
            return
        # On the main model, a request of its own would push the conversation out of the server's cache.
        if not context.settings.summary.base_url and (complete := continuation()):
            free = state.window - int(state.sent * max(state.learned.scale, 1.0)) - estimate(prose[-1][1])
            job = partial(summariser.summarise_in_place, prose, complete, free, _seconds(context))
        else:
            job = partial(_from_originals, prose, context, host, state.window)
        arguments = (self._run, job, prose[-1][0].number, listener, host)
        self._worker = threading.Thread(
            target=contextvars.copy_context().run, args=arguments, name="lean-summary", daemon=True
        )
        self._worker.start()

    def _run(self, job: Callable[[], Iterator[Summary]], newest: int, listener: SummaryListener, host: Host) -> None:
        try:
            for summary in job():
                listener.keep(summary._replace(text=host.without_secrets(summary.text, False)))
        except Exception as error:  # noqa: BLE001 - the host's client may raise anything, and a summary is an extra
            self._failed_at = newest
            listener.report(f"The optional summary failed ({error}); nothing is lost.")


def _is_nearly_full(state: State, context: RequestContext) -> bool:
    threshold = state.window * context.threshold_for(state.window)
    return bool(state.carry) or state.sent * state.learned.scale > threshold * _START_SHARE


def _unsummarised(store: ConversationStore) -> Prose:
    """What the user and the assistant have said since the last summary."""
    summaries = store.state.summaries
    prose = []
    for stored in store.stored_messages[summaries[-1].last if summaries else 0 :]:
        text = store.read(stored).text if stored.role is Role.ASSISTANT and not stored.withdrawn else stored.words
        if text and not stored.withdrawn:
            prose.append((stored, text))
    return prose


def _from_originals(prose: Prose, context: RequestContext, host: Host, window: int) -> Iterator[Summary]:
    endpoint = context.settings.summary
    complete = host.own_model()
    if endpoint.base_url:
        complete, window = summariser.connect(endpoint, host.secret(endpoint.api_key_env))
    if complete is None:
        raise ValueError("summary.base_url is not set")
    masked = [(stored, host.without_secrets(text, False)) for stored, text in prose]
    return summariser.summarise(masked, complete, window, _seconds(context))


def _seconds(context: RequestContext) -> float:
    return context.settings.summary.timeout_ms / 1000
