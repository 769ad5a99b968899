"""One conversation, for any host: load its state, plan, perform the effects, commit."""

from __future__ import annotations

import logging
import os
import threading
from dataclasses import dataclass, replace
from typing import Any

from ..archive.conversation_store import ConversationStore
from ..backends.classifier import classify
from ..core.history import matching
from ..core.history.passages import message_number
from ..core.loading import bridge, request_toolset
from ..core.loading.loader import Loader
from ..core.planning import accounting, host_history, planner, tool_choice
from ..core.planning.draft import Draft
from ..core.planning.fitting import Fitter
from ..core.prompt.skills import SkillIndex
from ..core.request_context import RequestContext
from ..core.state import Message, RequestStats, State, Summary
from ..core.tools.routing import Route, route
from ..core.window import budget, calibration
from ..core.window.overflow import read_overflow
from ..core.wording import paragraphs
from ..errors import ArchiveError
from ..wire import Format
from ..wire.values import Json
from ..wire.view import Call, Reply, Tool, View
from . import commands
from .host import Host
from .recall import Recall
from .shared_cache import index_request
from .summaries import Summaries

log = logging.getLogger("hermes_lean")

_NOTICES_KEPT = 5
_MOST_REFITS = 2  # in a row; hosts give a request about three tries


@dataclass(frozen=True)
class Prepared:
    request: Json
    hid_text: bool = False  # text left the model's view, so a host must not answer a repeated read with "unchanged"
    hidden_messages: int = 0  # of those that the host sent


@dataclass
class _InFlight:
    """What the response and our own tools need to know of the latest request."""

    loader: Loader
    skills: SkillIndex
    wire_format: Format
    host: Host
    output_cap: int | None
    record: RequestStats | None = None
    counted: bool = True
    last_prompt_tokens: int = 0


class Conversation:
    def __init__(self, store: ConversationStore) -> None:
        self.store = store
        self._lock = threading.RLock()
        self._flight: _InFlight | None = None
        self._untold: list[str] = []
        self._refits = 0
        self._memory = Recall(store)
        self._summaries = Summaries(self._keep_summary, self.log_status)

    @property
    def state(self) -> State:
        return self.store.state

    @property
    def tools(self) -> dict[str, Tool]:
        """Every tool that the host allows this conversation, loaded or not."""
        return self._flight.loader.tool_forms.catalog.tools if self._flight else {}

    def side_branch(self) -> Conversation:
        """Starts with this one's decisions, and so with its cached prefix, but leaves no trace."""
        with self._lock:
            self.store.refresh()
            return Conversation(self.store.temporary_copy())

    def prepare(
        self, request: Json, wire_format: Format, context: RequestContext, host: Host, view: View | None = None
    ) -> Prepared:
        """The request to send instead. Originals and decisions are stored before it is returned.

        `view` is for a host that has read the request already.
        """
        with self._lock:
            try:
                view = view or wire_format.read(request)
                for _ in range(2):
                    prepared, committed = self._plan(request, view, wire_format, context, host)
                    if committed:
                        break
            except BaseException:
                self.store.forget()  # half-made decisions must not outlive the attempt
                raise
            if self.store.last_error:
                self.warn_once(
                    f"The archive cannot be written: {self.store.last_error}. What leaves the window is kept in "
                    "memory, and is archived as soon as that works again."
                )
            return prepared

    def replay(self, request: Json, wire_format: Format, context: RequestContext, host: Host) -> Json:
        """After `prepare` failed: archive what is new and apply the stored decisions, making none."""
        with self._lock:
            draft, diff, _ = self._draft(wire_format.read(request), wire_format, context, host)
            planner.follow_host(draft, diff)
            self.store.commit(diff.changed)
            if not self.state.sent_parts:
                return request
            return wire_format.write(request, draft.view, draft.edits(draft.output_cap()))

    def receive(self, response: Any) -> Reply:
        """Rewrites the response's calls, in place, into those that the host should run."""
        with self._lock:
            flight, self._refits = self._require_flight(), 0
            reply = flight.wire_format.read_reply(response)
            calls = [
                bridge.dispatch(replace(call, id=call.id or f"call_{os.urandom(6).hex()}"), flight.loader)
                for call in reply.calls
            ]
            for index, (written, call) in enumerate(zip(reply.calls, calls, strict=True)):
                if call != written:
                    flight.wire_format.replace_call(response, index, call)
            reply = replace(reply, calls=tuple(calls))
            self._settle(flight, reply)
            return reply

    def answer(self, call: Call, context: RequestContext) -> str:
        """The result of one of our own tools."""
        with self._lock:
            wording, arguments = context.wording, call.parsed()
            if call.name == wording.recall:
                try:
                    return self._memory.answer(arguments, context)
                except ArchiveError as error:
                    self.warn_once(f"The archive cannot be read: {error}.")
                    return wording.say("recall.unreadable")
            if self._flight is None:
                return wording.say("loading.nothing_hidden")
            if call.name == wording.use_tool:
                return request_toolset.refusal(arguments, self._flight.loader)
            text = request_toolset.answer(arguments, self._flight.loader, self._flight.skills)
            self.store.commit()
            return text

    def learn_from_error(self, error: str) -> bool:
        """Whether the server's error taught us enough to send the same request again, refitted."""
        with self._lock:
            overflow = read_overflow(error)
            if not overflow or not self._flight or not self._flight.counted:
                return False
            learned = calibration.learn_from_overflow(self.state, overflow, self._flight.output_cap)
            self.store.commit()
            self._refits += 1
            if self._refits > _MOST_REFITS:
                self._refits = 0
                return False
            return learned

    def control(self, word: str, text: str = "") -> str:
        with self._lock:
            self.store.refresh()
            reply = commands.control(self.state, word, text)
            if word != "status":
                self.store.commit()
            return paragraphs(
                reply, f"The archive is failing: {self.store.last_error}" if self.store.last_error else ""
            )

    def read_archived(self, written_id: str) -> str | None:
        with self._lock:
            stored = self.store.message(message_number(written_id))
            return self.store.read(stored).readable if stored else None

    def compact_host_history(
        self, request: Json, wire_format: Format, context: RequestContext, host: Host, focus: str | None
    ) -> Json:
        """Compact a history that the host will store in place of its own.

        Without a `focus`, even an empty one, only what is already out of view is taken out.
        """
        with self._lock:
            self.store.refresh()
            view = wire_format.read(request)
            diff = matching.match_history(view.messages, self.store.stored_messages, host, partial=True)
            self.store.add(diff.new.values(), context.wording.own_tools)
            if not self.store.commit(diff.changed) or self.store.last_error:
                raise ArchiveError(
                    f"nothing was compacted, since the archive cannot be written: {self.store.last_error}"
                )
            calibration.settle_window(self.state, context)
            edits, changed = host_history.hand_over(
                view, diff.messages, self.store.stored_messages, self.state, context, focus
            )
            self.store.commit(changed)
            return wire_format.write(request, view, edits)

    def log_status(self, text: str) -> None:
        """For status and the log."""
        with self._lock:
            if text not in self.state.notices:
                log.warning("hermes-lean: %s", text)
                self.state.notices = [*self.state.notices[1 - _NOTICES_KEPT :], text]

    def notify_user(self, text: str) -> None:
        """For the user, at the end of the turn."""
        with self._lock:
            self._untold.append(text)

    def warn_once(self, text: str) -> None:
        if text not in self.state.notices:
            self.log_status(text)
            self.notify_user(text)

    def take_notices(self) -> list[str]:
        with self._lock:
            notices, self._untold = self._untold, []
            return notices

    def _plan(
        self, request: Json, view: View, wire_format: Format, context: RequestContext, host: Host
    ) -> tuple[Prepared, bool]:
        draft, diff, flight = self._draft(view, wire_format, context, host)
        planner.choose_modes(draft, diff)
        planner.follow_host(draft, diff)
        tool_choice.choose_tools(draft, lambda latest: _route(latest, draft, host))
        tool_choice.name_skills(draft, flight.skills)
        fitter = Fitter(draft, diff, lambda stored: self.store.read(stored).text)
        if flight.counted:
            fitter.fit()
            self._memory.offer_unasked(draft)
        for notice in fitter.notices:
            self.warn_once(notice)
        noted = [message.stored for message in draft.messages if message.stored.number > self.state.sent_through]
        flight.output_cap, flight.last_prompt_tokens = draft.output_cap(), self.state.reported
        flight.record = accounting.account(draft, diff)
        edits = draft.edits(flight.output_cap)
        prepared = Prepared(
            wire_format.write(request, draft.view, edits), fitter.hid_text, len(draft.messages) - len(edits.history)
        )
        return prepared, self.store.commit([*diff.changed, *noted])

    def _draft(
        self, view: View, wire_format: Format, context: RequestContext, host: Host
    ) -> tuple[Draft, matching.HistoryDiff, _InFlight]:
        self.store.refresh()
        stored_messages = self.store.stored_messages
        if not view.tools:
            context = replace(context, wording=replace(context.wording, offered=False))
        diff = matching.match_history(view.messages, stored_messages, host, continuing=view.history_on_server)
        self.store.add(diff.new.values(), context.wording.own_tools)
        index = index_request(view, context, host, self.store.archive.database.path)
        if index.problem:
            self.warn_once(index.problem)
        window = calibration.settle_window(self.state, context)
        room = budget.Budget(window, context.threshold_for(window), self.state)
        loader = Loader(self.state, index.tool_forms, room, context, index.has_skills)
        self._flight = _InFlight(
            loader, index.skills, wire_format, host, view.output_cap, counted=not view.history_on_server
        )
        return Draft(view, diff.messages, stored_messages, index.prompts, loader), diff, self._flight

    def _settle(self, flight: _InFlight, reply: Reply) -> None:
        record, context, flight.record = flight.record, flight.loader.context, None
        if record is None:
            return
        if reply.usage:
            record.prompt, record.cached, record.output = reply.usage.prompt, reply.usage.cached, reply.usage.output
        if flight.counted and calibration.learn_from_usage(self.state, record, flight.last_prompt_tokens, context):
            self.warn_once(
                f"The server silently dropped part of a request: it counted {record.prompt:,} of about {record.sent:,} "
                f"tokens, so that answer may have missed something. Requests now fit {self.state.window:,} tokens. "
                f"{context.window_advice}"
            )
        names = {call.name for call in reply.calls}
        if names and names <= set(context.wording.own_tools):
            record.extra_turn = "recall" if context.wording.recall in names else "loading"
        if reply.text and not reply.calls:
            self.store.add([matching.add_reply(reply.text, self.store.stored_messages)])
        self.store.commit(record=record)
        if not reply.calls and not self.store.last_error:
            self._summaries.start_if_due(self.store, context, flight.host)

    def _keep_summary(self, summary: Summary) -> None:
        with self._lock:
            if self.store.message(summary.last):  # or it was undone meanwhile
                self.state.summaries.append(summary)
                self.store.commit()

    def _require_flight(self) -> _InFlight:
        if self._flight is None:
            raise RuntimeError("a response came before any request was prepared")
        return self._flight


def _route(latest: Message, draft: Draft, host: Host) -> Route:
    settings, catalog = draft.context.settings, draft.loader.tool_forms.catalog
    found = route(latest.stored.words, catalog, settings.confidence_threshold, media=latest.wire.media)
    if found.sure or not settings.classifier.enabled:
        return found
    key = host.secret(settings.classifier.api_key_env)
    return classify(latest.stored.words, catalog, settings.classifier, key) or found
