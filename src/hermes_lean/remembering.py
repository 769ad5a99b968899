"""Brings archived text back: when the model asks, unasked with each new message, and as a summary."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable

from .archive.journal import Journal
from .backends import summariser
from .core import planner, recall
from .core.draft import Draft
from .core.policy import Policy
from .core.state import Item, Summary
from .core.text import Voice, paragraphs
from .core.tokens import estimate
from .host import Host
from .wire.view import Json, Role

_PASSAGES_ASKED, _PASSAGES_UNASKED = 12, 8
_UNASKED_SHARE, _MOST_UNASKED = 1 / 14, 1_200
_SUMMARISE_FROM = 0.6  # of the threshold, so that the summary is there when the compaction comes
_LEAST_PROSE = 1 / 16
_RETRY_AFTER_ITEMS = 30


def answer_recall(arguments: Json, journal: Journal, window: int, voice: Voice) -> str:
    written_id, query = arguments.get("id"), str(arguments.get("query") or "")
    item = journal.item(recall.item_number(written_id))
    offset = int(offset_text) if (offset_text := str(arguments.get("offset"))).isdecimal() else 0
    if query and not offset:
        latest = max((item.number for item in journal.items if item.opens_turn and not item.withdrawn), default=0)
        # Small models fill in an id that they made up, so an id narrows a search only where that finds something.
        passages = journal.search(query, lambda other: other is item, _PASSAGES_ASKED) if item else []
        passages = passages or journal.search(
            query, lambda other: other.number != latest or bool(other.short), _PASSAGES_ASKED
        )
        if passages:
            quoted = recall.quote_passages(passages, min(recall.page_tokens(window) * 2 // 3, 1_500), voice, "archive")
            return f"{quoted}\n{voice.say('recall.more')}"
    if item:
        return recall.page(item, journal.read(item).readable, offset, window, voice)
    if query:
        return voice.say("recall.nothing")
    return voice.say("recall.no_item", id=str(written_id)[:40]) if written_id else voice.say("recall.usage")


def recall_unasked(draft: Draft, journal: Journal) -> None:
    """A small model does not think of `recall`, so the new message brings what bears on it."""
    message, state = planner.new_message(draft), draft.state
    if not message or not draft.policy.settings.auto_recall or state.off:
        return
    visible = draft.visible()
    if not state.carry and all(step.item.short is None for step in visible):
        return
    in_view = {step.item.number for step in visible if step.item.short is None} | {message.item.number}
    carried = state.carry.before + state.carry.after if state.carry else ""

    def out_of_view(item: Item) -> bool:
        return in_view.isdisjoint((item.number, item.parent)) and not (item.words and item.words in carried)

    found = journal.search(message.item.words[:2_000], out_of_view, _PASSAGES_UNASKED, telling=True)
    shown = "".join((step.item.short or "") + step.item.note for step in visible)
    tokens = min(draft.budget.share(_UNASKED_SHARE), _MOST_UNASKED)
    quoted = recall.quote_passages([p for p in found if p.text not in shown], tokens, draft.policy.voice, "passages")
    if draft.budget.fits(draft.size() + estimate(quoted)):
        message.item.note = paragraphs(message.item.note, quoted)


class Summaries:
    """Summarises finished turns in the background. A summary enters the request at the next compaction."""

    def __init__(self, keep: Callable[[Summary], None], report: Callable[[str], None]) -> None:
        self._keep, self._report = keep, report
        self._worker: threading.Thread | None = None
        self._tried_through = -_RETRY_AFTER_ITEMS

    def start_if_due(self, journal: Journal, policy: Policy, host: Host) -> None:
        state = journal.state
        nearly_full = state.carry or state.sent * state.scale > state.window * policy.threshold * _SUMMARISE_FROM
        if not (policy.settings.summary.enabled and nearly_full) or (self._worker and self._worker.is_alive()):
            return
        if len(journal.items) < self._tried_through + _RETRY_AFTER_ITEMS:
            return
        unread = journal.items[state.summaries[-1].last if state.summaries else 0 :]
        items = [item for item in unread if not item.withdrawn and (item.words or item.role is Role.ASSISTANT)]
        prose = [(item, text) for item in items if (text := item.words or journal.read(item).text)]
        if sum(estimate(text) for _, text in prose) >= state.window * _LEAST_PROSE:
            job = (self._run, prose, policy, host, state.window)
            self._worker = threading.Thread(target=contextvars.copy_context().run, args=job, daemon=True)
            self._worker.start()

    def _run(self, prose: list[tuple[Item, str]], policy: Policy, host: Host, window: int) -> None:
        endpoint = policy.settings.summary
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
