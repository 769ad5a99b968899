"""One conversation, for any host: load its state, plan, perform the effects, commit."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from ..archive.conversation_store import ConversationStore
from ..core.history import matching
from ..core.history.carry.known_files import FileHistory, KnownFiles
from ..core.history.passages import message_number
from ..core.loading import request_toolset, written_calls
from ..core.messages import StoredMessage
from ..core.planning import explanations, planner, section_choice, waits
from ..core.planning.draft import Draft
from ..core.planning.host_history import HostHistory
from ..core.prompt.outline import outline_of
from ..core.request_context import RequestContext
from ..core.request_stats import RequestStats
from ..core.state import State, Summary
from ..core.window import calibration, prefix_cache
from ..core.window.overflow import read_overflow
from ..core.wording import paragraphs
from ..errors import ArchiveError, WindowTooSmall
from ..wire import Format
from ..wire.openrouter import without_middle_out
from ..wire.options import allows_parallel_calls
from ..wire.values import Json
from ..wire.view import Call, Reply, Tool, View
from . import commands, earlier
from .assist import Assistance
from .holder import Holder
from .host import Host
from .in_flight import InFlight
from .planning.effects import ArchivedOriginals, RequestEffects
from .planning.pause import OtherHistory, PausePlanner
from .planning.steps import Planning
from .recall import Recall
from .shared_cache import index_request
from .summaries import Summaries, SummaryListener

log = logging.getLogger("hermes_lean")
Result = TypeVar("Result")

MAX_HIDDEN_MESSAGES = 2_000  # beyond this a host should shed them, since it copies and we match each for every request

_MAX_REFITS = 2  # in a row; hosts give a request about three tries
_MAX_WRITE_TRIES = 3  # a conflict needs a second process on the same conversation, so a repeated one is rare


@dataclass(frozen=True)
class Prepared:
    """The request to send, and what the host has to know about it."""

    request: Json
    hid_text: bool = False  # text left the model's view, so a host must not answer a repeated read with "unchanged"
    hidden_messages: int = 0  # of those that the host sent
    fault: Exception | None = None  # the internal error for which `request` is the host's own, unchanged
    stats: RequestStats | None = None  # the server's counts join them with the response
    compacted: int = 0  # messages that left the view with this request
    warnings: int = 0  # that the user has not had before
    granted: bool = False  # the user said yes to our question: ask no model, and have `receive` fill an empty response


class Conversation:
    """A host calls `prepare` for each request, then `receive` with the response or `learn_from_error` with the error.

    It passes calls of our own tools to `answer`, and the user's commands to `control`. Threads may share it.
    """

    def __init__(self, store: ConversationStore) -> None:
        self.store = store
        self.lock = threading.RLock()  # a host holds it to use `store` itself
        self._flight: InFlight | None = None
        self._untold: list[str] = []
        self._changed: list[StoredMessage] = []  # by the change that `_update` is making
        self._refits = 0
        self._pause = PausePlanner()
        self._recall = Recall(store)
        self._summaries = Summaries()
        self._file_history = FileHistory()
        self._lasting: dict[object, Any] = {}  # see `carry.past.lasting`

    @property
    def state(self) -> State:
        return self.store.state

    @property
    def tools(self) -> dict[str, Tool]:
        """Every tool that the host allows this conversation, loaded or not."""
        return self._flight.index.tool_forms.catalog.tools if self._flight else {}

    @property
    def question(self) -> str:
        """The question to the user with which the last reply was made to end, if any."""
        return self._flight.assistance.question if self._flight else ""

    @property
    def model_spoke(self) -> bool:
        """Whether the last reply had text as the server sent it, which a stream may have shown."""
        return bool(self._flight and self._flight.model_spoke)

    def needs_yes(self, call: Call) -> bool:
        """Whether a call of the last reply must not run without the user's word."""
        return self._flight.assistance.needs_yes(call) if self._flight else False

    def side_branch(self) -> Conversation:
        """A copy that starts with this one's decisions, and so with its cached prefix, but stores nothing."""
        with self.lock:
            self.store.refresh()
            return Conversation(self.store.temporary_copy())

    def prepare(
        self, request: Json, wire_format: Format, context: RequestContext, host: Host, view: View | None = None
    ) -> Prepared:
        """The request to send instead of the host's. Originals and decisions are stored before it is returned.

        `view` is for a host that has read the request already.
        """
        with self.lock:
            view = view or wire_format.read(request)
            prepared = self._update(lambda: self._plan(request, view, wire_format, context, host))
            if self.store.last_error:
                self.warn_once(
                    f"The archive cannot be written: {self.store.last_error}. What leaves the window is kept in "
                    "memory, and is archived as soon as that works again."
                )
            for notice in self.store.take_notices():
                self.warn_once(notice)
            return prepared

    def prepare_or_replay(
        self,
        request: Json,
        wire_format: Format,
        context: RequestContext,
        host: Host,
        report: Callable[[Exception], None],
        view: View | None = None,
    ) -> Prepared:
        """`prepare`, failing open: after an internal error, the request under the stored decisions, or else unchanged.

        Each such error goes to `report`. Only `WindowTooSmall` is raised, once the new messages are archived.
        """
        try:
            return self.prepare(request, wire_format, context, host, view)
        except Exception as error:  # noqa: BLE001 - the agent must go on
            fault = error
        if not isinstance(fault, WindowTooSmall):
            report(fault)
        replayed = request
        try:
            replayed = self.replay(request, wire_format, context, host)
        except Exception as error:  # noqa: BLE001
            report(error)
        if isinstance(fault, WindowTooSmall):
            raise fault
        return Prepared(replayed, fault=fault if replayed is request else None)

    def prepare_ahead(self, request: Json, wire_format: Format, context: RequestContext, host: Host) -> Json | None:
        """In the user's pause: a request that has the server read all of the next one but the user's message.

        `request` is the host's, with the reply that ended the turn. If the next turn is likely to need a compaction,
        that is made and stored now. None where the history is not the archived one; nothing is stored then.
        """
        view = wire_format.read(request)
        context = replace(context, count_tokens=None)  # to a server, a reply at the end is one to be continued

        def plan_pause() -> Json:
            self._pause.check(view, self.store.stored_messages)
            planning = self._take_in(request, view, wire_format, context, host)
            to_read, fitted = self._pause.plan(planning)
            self._changed += planning.diff.changed
            self._tell(fitted, host)
            return to_read

        with self.lock:
            flight = self._flight
            try:
                return self._update(plan_pause)
            except (OtherHistory, WindowTooSmall):
                return None
            finally:
                self._flight = flight

    def receive(self, response: Any) -> Reply:
        """Rewrite the response's calls, in place, into those that the host should run, and store the reply."""
        with self.lock:
            flight = self._flight
            if flight is None:
                raise RuntimeError("a response came before any request was prepared")
            self._refits = 0
            reply = flight.rewrite_calls(self.state, response)
            self._settle(flight, reply)
            return reply

    def holder(self) -> Holder | None:
        """What tells a stream how much to hold back of the coming reply. None where that will stay as it is."""
        with self.lock:
            return self._flight.assistance.holder() if self._flight else None

    def answer(self, call: Call, context: RequestContext) -> str:
        """The result of a call of one of our own tools."""
        with self.lock:
            wording = context.wording
            arguments = call.parsed()
            flight = self._flight
            if flight and written_calls.is_asking_again(call):
                return self._update(lambda: written_calls.answer(call, flight.loader(self.state)))
            if call.name == wording.recall:
                outline = outline_of(flight.index.prompts if flight else (), self.state.outlined_for)
                from_archive = partial(self._recall.answer, arguments, context, flight.host if flight else Host())
                try:
                    return section_choice.answer(arguments, outline, wording, from_archive)
                except ArchiveError as error:
                    self.warn_once(f"The archive cannot be read: {error}.")
                    return wording.say("recall.unreadable")
            if flight is None:
                return wording.say("loading.nothing_hidden")
            if call.name == wording.use_tool:
                return request_toolset.refusal(arguments, flight.loader(self.state))
            skills = flight.index.skills
            return self._update(lambda: request_toolset.answer(arguments, flight.loader(self.state), skills))

    def learn_from_error(self, error: str) -> bool:
        """Whether the server's error taught us enough to send the same request again, refitted."""
        with self.lock:
            overflow = read_overflow(error)
            flight = self._flight
            if not overflow or not flight or flight.view.history_on_server:
                return False
            learned = self._update(lambda: flight.learn_from_overflow(self.state, overflow))
            self._refits += 1
            if self._refits > _MAX_REFITS:
                self._refits = 0
                return False
            return learned

    def explain_refusal(self, error: str) -> str:
        """For an error that `learn_from_error` could not mend: why the request is too large. Empty for any other."""
        with self.lock:
            overflow = read_overflow(error)
            if not overflow or not self._flight:
                return ""
            return explanations.refused(self.state, self._flight.context, self._flight.view, overflow)

    def control(self, word: str, text: str = "") -> str:
        """Carry out `/lean WORD TEXT`, and give the answer for the user."""
        with self.lock:
            if word in commands.CHANGES:
                reply = self._update(lambda: commands.change(self.state, word, text))
            else:
                self.store.refresh()
                is_show = word == "show"
                reply = (
                    commands.show(self.state, self.store.stored_messages) if is_show else commands.status(self.store)
                )
            failing = f"The archive is failing: {self.store.last_error}" if self.store.last_error else ""
            return paragraphs(reply, failing)

    def read_archived(self, written_id: str) -> str | None:
        """The whole text of a message, by its id as a model wrote it."""
        with self.lock:
            stored = self.store.message(message_number(written_id))
            return self.store.read(stored).readable if stored else None

    def compact_host_history(
        self,
        request: Json,
        wire_format: Format,
        context: RequestContext,
        host: Host,
        focus: str | None,
        provider_note: str = "",
    ) -> Json:
        """Compact a history that the host will store in place of its own.

        Without a `focus`, even an empty one, only what is already out of view is taken out.
        """
        with self.lock:
            self.store.refresh()
            view = wire_format.read(request)
            stored_messages = self.store.stored_messages
            diff = matching.match_history(view.messages, stored_messages, host, partial=True)
            self.store.add(diff.new.values(), context.wording.own_tools)
            if not self.store.commit(diff.changed) or self.store.last_error:
                cause = self.store.last_error or "another process is writing this conversation"
                raise ArchiveError(f"nothing was compacted, since the archive cannot be written: {cause}")
            calibration.settle_window(self.state, context)
            history = HostHistory(view, diff.messages, stored_messages, self.state, context)
            self.state.keep_provider_note(provider_note)
            files = KnownFiles(self._file_history, host.read_file)
            originals = ArchivedOriginals(self.store, self._lasting)
            compacted = [] if focus is None else history.compact(focus, originals, files)
            edits, moved = history.shed()
            self.store.commit([*compacted, *moved])
            return wire_format.write(request, view, edits)

    def log_status(self, text: str) -> None:
        """Put a line into `/lean status` and the log."""
        with self.lock:
            if text not in self.state.notices:
                log.warning("hermes-lean: %s", text)
                self.state.add_notice(text)

    def notify_user(self, text: str) -> None:
        """Keep a line for the host to show at the end of the turn."""
        with self.lock:
            if text not in self._untold:
                self._untold.append(text)

    def warn_once(self, text: str) -> None:
        """Both of the above, unless status has the line already."""
        if text not in self.state.notices:
            self.log_status(text)
            self.notify_user(text)

    def take_notices(self) -> list[str]:
        """The lines for the user since the last call."""
        with self.lock:
            notices = self._untold
            self._untold = []
            return notices

    def _update(self, change: Callable[[], Result], stats: RequestStats | None = None) -> Result:
        """Make a change to the newest stored state, and commit it. Where another process was first, start over."""
        try:
            for _ in range(_MAX_WRITE_TRIES):
                self.store.refresh()
                self._changed = []
                outcome = change()
                if self.store.commit(self._changed, stats):
                    return outcome
        except BaseException:
            self.store.forget()  # half-made decisions must not outlive the attempt
            raise
        raise ArchiveError("another process keeps writing this conversation")

    def _plan(self, request: Json, view: View, wire_format: Format, context: RequestContext, host: Host) -> Prepared:
        planning = self._take_in(request, view, wire_format, context, host)
        draft = planning.draft
        flight = planning.flight
        sent_through = self.state.sent_through
        plan = planning.decide(planner.plan_request)
        flight.output_cap = plan.edits.output_cap
        flight.assistance.expect_reply(request, draft)
        granted = bool(flight.assistance.granted)
        flight.stats = None if granted else plan.stats
        flight.last_prompt_tokens = plan.last_prompt_tokens
        flight.media = [message.wire for message in draft.with_media()]
        warnings = self._tell(plan, host)
        if line := waits.announcement(draft, plan.stats, self._pause.ahead, planning.effects):
            log.info("hermes-lean: %s", line)
            host.announce_wait(line)
        flight.sent_at = context.clock()
        self._changed += planning.diff.changed
        self._changed += [message.stored for message in draft.messages if message.stored.number > sent_through]
        hidden = len(draft.messages) - len(plan.edits.history)
        compacted = planning.compacted + self._pause.compacted
        hid_text = plan.hid_text or self._pause.hid_text
        self._pause = PausePlanner()
        flight.sent = planning.write(plan.edits)
        flight.shown = [edit.wire for edit in plan.edits.history]
        if context.cuts_middle and not view.history_on_server:
            flight.sent = without_middle_out(flight.sent)
        return Prepared(flight.sent, hid_text, hidden, None, flight.stats, compacted, warnings, granted)

    def replay(self, request: Json, wire_format: Format, context: RequestContext, host: Host) -> Json:
        """Archive what is new and apply the stored decisions, making none."""

        def follow_host() -> Planning:
            planning = self._take_in(request, wire_format.read(request), wire_format, context, host)
            planner.follow_host(planning.draft, planning.diff)
            self._changed += planning.diff.changed
            return planning

        with self.lock:
            planning = self._update(follow_host)
            if not self.state.sent_parts:
                return request
            return planning.write(planning.draft.edits(planning.draft.output_cap()))

    def _take_in(self, request: Json, view: View, wire_format: Format, context: RequestContext, host: Host) -> Planning:
        """Take in the request's new messages, and set up the request as the stored decisions make it."""
        parallel_calls = context.parallel_calls and allows_parallel_calls(request)
        context = replace(context, cache_seconds=prefix_cache.lifetime(request, context), parallel_calls=parallel_calls)
        stored_messages = self.store.stored_messages
        context = replace(context, opaque_tools=view.opaque_names) if view.opaque_names else context
        if not view.has_tools:
            context = replace(context, wording=replace(context.wording, offered=False))
        diff = matching.match_history(
            view.messages,
            stored_messages,
            host,
            continuing=view.history_on_server,
            settled=self.store.settled,
            last=self._flight.messages if self._flight else (),
        )
        self.store.add(diff.new.values(), context.wording.own_tools)
        index = index_request(view, context, host, self.store.archive.database.path)
        if index.problem:
            self.warn_once(index.problem)
        assistance = Assistance(index.tool_forms.catalog, context, wire_format, host, self.state.guarded)
        flight = InFlight(index, context, wire_format, host, view, diff.messages, view.output_cap, assistance)
        self._flight = flight
        loader = flight.loader(self.state)
        draft = Draft(view, diff.messages, stored_messages, index.prompts, self.state, context, loader.budget, loader)
        self._changed += earlier.follow_user(draft, host)
        files = self._file_history
        effects = RequestEffects(self.store, self._lasting, self._recall, host, request, wire_format, files)
        return Planning(draft, diff, flight, effects)

    def _tell(self, fitted: planner.Fitted, host: Host) -> int:
        """Pass on what the planner has to say to the user. Gives the number of warnings that are new."""
        warnings = [warning for warning in fitted.warnings if warning not in self.state.notices]
        for warning in warnings:
            self.warn_once(warning)
        if line := fitted.announcement:
            log.info("hermes-lean: %s", line)
            if not host.announce(line):
                self.notify_user(line)
        return len(warnings)

    def _settle(self, flight: InFlight, reply: Reply) -> None:
        """Learn from the response's usage, and store its figures and its closing words."""
        stats = flight.stats
        flight.stats = None
        if stats is None:
            return
        if flight.context.local:
            stats.seconds = round(max(flight.context.clock() - flight.sent_at, 0.0), 3)
        if reply.usage:
            stats.prompt = reply.usage.prompt
            stats.cached = reply.usage.cached
            stats.output = reply.usage.output
        wording = flight.context.wording
        called = {call.name for call in reply.calls}
        if called and called.issubset(wording.own_tools):
            stats.extra_turn = "recall" if wording.recall in called else "loading"
        self.store.refresh()
        if not self.state.sent_parts:  # the conversation was deleted meanwhile
            return
        self._update(lambda: self._store_reply(flight, stats, reply), stats)
        if not reply.calls and not self.store.last_error:
            continuation = partial(flight.host.continuation, flight.sent, reply.text)
            listener = SummaryListener(self._keep_summary, self.log_status)
            self._summaries.start_if_due(self.store, flight.context, flight.host, continuation, listener)

    def _store_reply(self, flight: InFlight, stats: RequestStats, reply: Reply) -> None:
        for warning in flight.learn_from_reply(self.state, stats, reply):
            self.warn_once(warning)
        flight.assistance.store(self.state)
        text = flight.host.stored_reply(reply.text)
        if text and not reply.calls:
            self.store.add([matching.add_reply(text, self.store.stored_messages)])

    def _keep_summary(self, summary: Summary) -> None:
        with self.lock:
            self.store.refresh()
            if self.store.message(summary.last):  # or it was undone meanwhile
                self._update(lambda: self.state.summaries.append(summary))
