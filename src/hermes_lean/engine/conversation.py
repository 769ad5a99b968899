"""One conversation, for any host: load its state, plan, perform the effects, commit."""

from __future__ import annotations

import logging
import os
import threading
from dataclasses import dataclass, replace
from typing import Any

from ..archive.conversation_store import Journal
from ..backends.classifier import classify
from ..core.history import matching
from ..core.history.passages import item_number
from ..core.loading import bridge, request_toolset
from ..core.loading.loader import Loader
from ..core.planning import accounting, host_history, planner
from ..core.planning.draft import Draft
from ..core.planning.fitting import Fitter
from ..core.prompt.skills import SkillIndex
from ..core.request_context import Policy
from ..core.state import Record, State, Step, Summary
from ..core.tools.routing import Route, route
from ..core.window import budget, calibration
from ..core.window.overflow import read_overflow
from ..core.wording import paragraphs
from ..errors import ArchiveError
from ..wire import Format
from ..wire.view import Call, Json, Reply, Tool, View
from . import commands
from .host import Host
from .recall import Memory
from .shared_cache import derive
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
    record: Record | None = None
    counted: bool = True
    anchor: int = 0


class Conversation:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._lock = threading.RLock()
        self._flight: _InFlight | None = None
        self._untold: list[str] = []
        self._refits = 0
        self._memory = Memory(journal)
        self._summaries = Summaries(self._keep_summary, self.note)

    @property
    def state(self) -> State:
        return self.journal.state

    @property
    def tools(self) -> dict[str, Tool]:
        """Every tool that the host allows this conversation, loaded or not."""
        return self._flight.loader.toolbox.catalog.tools if self._flight else {}

    def side_branch(self) -> Conversation:
        """Starts with this one's decisions, and so with its cached prefix, but leaves no trace."""
        with self._lock:
            self.journal.refresh()
            return Conversation(self.journal.temporary_copy())

    def prepare(
        self, request: Json, wire_format: Format, policy: Policy, host: Host, view: View | None = None
    ) -> Prepared:
        """The request to send instead. Originals and decisions are stored before it is returned.

        `view` is for a host that has read the request already.
        """
        with self._lock:
            try:
                view = view or wire_format.read(request)
                for _ in range(2):
                    prepared, committed = self._plan(request, view, wire_format, policy, host)
                    if committed:
                        break
            except BaseException:
                self.journal.forget()  # half-made decisions must not outlive the attempt
                raise
            if self.journal.trouble:
                self._warn(
                    f"The archive cannot be written: {self.journal.trouble}. What leaves the window is kept in "
                    "memory, and is archived as soon as that works again."
                )
            return prepared

    def replay(self, request: Json, wire_format: Format, policy: Policy, host: Host) -> Json:
        """After `prepare` failed: archive what is new and apply the stored decisions, making none."""
        with self._lock:
            draft, intake, _ = self._draft(wire_format.read(request), wire_format, policy, host)
            planner.follow_host(draft, intake)
            self.journal.commit(intake.changed)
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

    def answer(self, call: Call, policy: Policy) -> str:
        """The result of one of our own tools."""
        with self._lock:
            voice, arguments = policy.voice, call.parsed()
            if call.name == voice.recall:
                try:
                    return self._memory.answer(arguments, policy)
                except ArchiveError as error:
                    self._warn(f"The archive cannot be read: {error}.")
                    return voice.say("recall.unreadable")
            if self._flight is None:
                return voice.say("loading.nothing_hidden")
            if call.name == voice.use_tool:
                return request_toolset.refusal(arguments, self._flight.loader)
            text = request_toolset.answer(arguments, self._flight.loader, self._flight.skills)
            self.journal.commit()
            return text

    def learn_from_error(self, error: str) -> bool:
        """Whether the server's error taught us enough to send the same request again, refitted."""
        with self._lock:
            overflow = read_overflow(error)
            if not overflow or not self._flight or not self._flight.counted:
                return False
            learned = calibration.learn_from_refusal(self.state, overflow, self._flight.output_cap)
            self.journal.commit()
            self._refits += 1
            if self._refits > _MOST_REFITS:
                self._refits = 0
                return False
            return learned

    def control(self, word: str, text: str = "") -> str:
        with self._lock:
            self.journal.refresh()
            reply = commands.control(self.state, word, text)
            if word != "status":
                self.journal.commit()
            return paragraphs(reply, f"The archive is failing: {self.journal.trouble}" if self.journal.trouble else "")

    def read_archived(self, written_id: str) -> str | None:
        with self._lock:
            item = self.journal.item(item_number(written_id))
            return self.journal.read(item).readable if item else None

    def compact_stored(self, request: Json, wire_format: Format, policy: Policy, host: Host, focus: str | None) -> Json:
        """Compact a history that the host will store in place of its own.

        Without a `focus`, even an empty one, only what is already out of view is taken out.
        """
        with self._lock:
            self.journal.refresh()
            view = wire_format.read(request)
            intake = matching.take_in(view.entries, self.journal.items, host, partial=True)
            self.journal.add(intake.new.values(), policy.voice.names)
            if not self.journal.commit(intake.changed) or self.journal.trouble:
                raise ArchiveError(
                    f"nothing was compacted, since the archive cannot be written: {self.journal.trouble}"
                )
            calibration.settle_window(self.state, policy)
            edits, changed = host_history.hand_over(view, intake.steps, self.journal.items, self.state, policy, focus)
            self.journal.commit(changed)
            return wire_format.write(request, view, edits)

    def note(self, text: str) -> None:
        """For status and the log."""
        with self._lock:
            if text not in self.state.notices:
                log.warning("hermes-lean: %s", text)
                self.state.notices = [*self.state.notices[1 - _NOTICES_KEPT :], text]

    def tell(self, text: str) -> None:
        """For the user, at the end of the turn."""
        with self._lock:
            self._untold.append(text)

    def _warn(self, text: str) -> None:
        if text not in self.state.notices:
            self.note(text)
            self.tell(text)

    def take_notices(self) -> list[str]:
        with self._lock:
            notices, self._untold = self._untold, []
            return notices

    def _plan(
        self, request: Json, view: View, wire_format: Format, policy: Policy, host: Host
    ) -> tuple[Prepared, bool]:
        draft, intake, flight = self._draft(view, wire_format, policy, host)
        planner.choose_modes(draft, intake)
        planner.follow_host(draft, intake)
        planner.choose_tools(draft, lambda message: _route(message, draft, host))
        planner.name_skills(draft, flight.skills)
        fitter = Fitter(draft, intake, lambda item: self.journal.read(item).text)
        if flight.counted:
            fitter.fit()
            self._memory.offer_unasked(draft)
        for notice in fitter.notices:
            self._warn(notice)
        noted = [step.item for step in draft.steps if step.item.number > self.state.sent_through]
        flight.output_cap, flight.anchor = draft.output_cap(), self.state.reported
        flight.record = accounting.account(draft, intake)
        edits = draft.edits(flight.output_cap)
        prepared = Prepared(
            wire_format.write(request, draft.view, edits), fitter.hid_text, len(draft.steps) - len(edits.history)
        )
        return prepared, self.journal.commit([*intake.changed, *noted])

    def _draft(
        self, view: View, wire_format: Format, policy: Policy, host: Host
    ) -> tuple[Draft, matching.Intake, _InFlight]:
        self.journal.refresh()
        items = self.journal.items
        if not view.tools:
            policy = replace(policy, voice=replace(policy.voice, offered=False))
        intake = matching.take_in(view.entries, items, host, continuing=view.history_on_server)
        self.journal.add(intake.new.values(), policy.voice.names)
        derived = derive(view, policy, host, self.journal.archive.database.path)
        if derived.problem:
            self._warn(derived.problem)
        window = calibration.settle_window(self.state, policy)
        room = budget.Budget(window, policy.threshold_for(window), self.state)
        loader = Loader(self.state, derived.toolbox, room, policy, derived.has_skills)
        self._flight = _InFlight(
            loader, derived.skills, wire_format, host, view.output_cap, counted=not view.history_on_server
        )
        return Draft(view, intake.steps, items, derived.prompts, loader), intake, self._flight

    def _settle(self, flight: _InFlight, reply: Reply) -> None:
        record, policy, flight.record = flight.record, flight.loader.policy, None
        if record is None:
            return
        if reply.usage:
            record.prompt, record.cached, record.output = reply.usage.prompt, reply.usage.cached, reply.usage.output
        if flight.counted and calibration.learn_from_usage(self.state, record, flight.anchor, policy):
            self._warn(
                f"The server silently dropped part of a request: it counted {record.prompt:,} of about {record.sent:,} "
                f"tokens, so that answer may have missed something. Requests now fit {self.state.window:,} tokens. "
                f"{policy.window_advice}"
            )
        names = {call.name for call in reply.calls}
        if names and names <= set(policy.voice.names):
            record.extra_turn = "recall" if policy.voice.recall in names else "loading"
        if reply.text and not reply.calls:
            self.journal.add([matching.add_reply(reply.text, self.journal.items)])
        self.journal.commit(record=record)
        if not reply.calls and not self.journal.trouble:
            self._summaries.start_if_due(self.journal, policy, flight.host)

    def _keep_summary(self, summary: Summary) -> None:
        with self._lock:
            if self.journal.item(summary.last):  # or it was undone meanwhile
                self.state.summaries.append(summary)
                self.journal.commit()

    def _require_flight(self) -> _InFlight:
        if self._flight is None:
            raise RuntimeError("a response came before any request was prepared")
        return self._flight


def _route(message: Step, draft: Draft, host: Host) -> Route:
    settings, catalog = draft.policy.settings, draft.loader.toolbox.catalog
    found = route(message.item.words, catalog, settings.confidence_threshold, media=message.entry.media)
    if found.sure or not settings.classifier.enabled:
        return found
    key = host.secret(settings.classifier.api_key_env)
    return classify(message.item.words, catalog, settings.classifier, key) or found
