"""When a server reads a conversation ahead: in the user's pause, and only while no real request needs it.

A server may have room for only one conversation, so the one that is read is the last to have ended a turn.
"""

from __future__ import annotations

import contextvars
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from weakref import WeakSet

from ..backends.http_json import server_of
from ..backends.probes import LLAMA_CPP
from ..backends.reading import Destination, ReadCall, body_of
from ..core.request_context import RequestContext
from ..wire import Format
from ..wire.memo import common_start
from ..wire.values import Json
from ..wire.view import Usage
from .conversation import Conversation
from .host import Host

log = logging.getLogger("hermes_lean")

_QUIET_SECONDS = 0.4  # before a pause counts as one; a program's next request, or one for a title, comes sooner
_STOP_SECONDS = 3.0  # that a real request waits for the server to let go; llama.cpp looks once a second
_MAX_READS = 3  # in one pause: the first, and one after a title and after a review
_MIN_JUDGED_TOKENS = 256  # a read of less shows nothing about the server
_NOISE_TOKENS = 32
_MAX_MISSES = 3  # in a row; another program may have displaced one read
_REST_SECONDS = 3_600  # after those, since servers are restarted with other flags


class Upcoming(NamedTuple):
    """A conversation's next request, as far as it is known: the host's own, with a history that ends in the reply."""

    conversation: Conversation
    request: Json
    wire_format: Format
    context: RequestContext
    host: Host
    destination: Destination


@dataclass
class Pause:
    """One pause of one conversation. Its functions are called in another thread, with the context variables of now."""

    upcoming: Callable[[], Upcoming | None]
    within: Callable[[Callable[[], None]], None] = lambda work: work()  # what the host has to put around our work
    is_server_busy: Callable[[], bool] = lambda: False  # with requests that do not pass through us
    owner: object = None  # see `end_pauses_of`
    reads_left: int = _MAX_READS
    variables: contextvars.Context = field(default_factory=contextvars.copy_context)


class RealRequest:
    """A request that somebody waits for. Making one ends any reading on its server, and none starts until `close`.

    That blocks until the server has let go. Otherwise llama.cpp would give the request another slot, without the
    cache, and fail both if they overfill its pool.
    """

    def __init__(self, url: str) -> None:
        self.pause: Pause | None = None  # that begins with `close`, where the request has ended a turn
        self.is_aside = False  # as for a title: it displaces the conversation that waits, which is then read again
        self._reader = _reader_of(url)
        self._reader.begin(self)

    def note_usage(self, sent: Json, usage: Usage | None) -> None:
        """Learn from the server's answer whether the last read was of use."""
        self._reader.judge(sent, usage)

    def close(self) -> None:
        self._reader.end(self)


def begin_pause(url: str, pause: Pause) -> None:
    """Put a pause that no request leads up to in place of the server's present one."""
    stand_in = RealRequest(url)
    stand_in.pause = pause
    stand_in.close()


def end_pauses_of(owner: object) -> None:
    """End the reading for a host that is closing."""
    for reader in list(_readers.values()):
        if (pause := reader.pause) and pause.owner is owner:
            reader.pause = None
            reader.stop()


class _Read(NamedTuple):
    upcoming: Upcoming
    sent: Json
    usage: Usage


class _Reader:
    """One for each server. All hosts in a process share it, so that each gives way to the others."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._requests: WeakSet[RealRequest] = WeakSet()  # a caller may just walk away
        self.pause: Pause | None = None
        self._running: tuple[ReadCall, threading.Thread] | None = None
        self._unjudged: _Read | None = None
        self._reports_cache = False
        self._misses: dict[str, int] = {}  # these two by model
        self._resting_until: dict[str, float] = {}

    def begin(self, request: RealRequest) -> None:
        with self._lock:
            self._requests.add(request)
        self.stop()

    def stop(self) -> None:
        """End the reading, and wait until the server has let go."""
        if running := self._running:
            call, thread = running
            call.stop()
            thread.join(_STOP_SECONDS)
            call.abandon()
            self._running = None

    def end(self, request: RealRequest) -> None:
        with self._lock, suppress(RuntimeError):  # no thread can start while the interpreter ends
            self._requests.discard(request)
            if not request.is_aside:
                self.pause = request.pause
            if self.pause and not (self._requests or self._running):
                call = ReadCall()
                work = partial(self.pause.variables.copy().run, self._run, self.pause, call)
                thread = threading.Thread(target=work, name="lean-read-ahead", daemon=True)
                thread.start()
                self._running = call, thread

    def judge(self, sent: Json, usage: Usage | None) -> None:
        with self._lock:
            read = self._unjudged
            self._unjudged = None
            if not usage:
                return
            self._reports_cache = self._reports_cache or usage.cached > 0
            if not (read and _goes_on_from(read, sent) and read.usage.prompt - read.usage.cached >= _MIN_JUDGED_TOKENS):
                return
            context = read.upcoming.context
            if usage.cached > read.usage.cached + _NOISE_TOKENS:
                self._misses.pop(context.model, None)
            elif self._reports_cache or context.runs_on == LLAMA_CPP:  # or a 0 only means that it does not say
                self._note_miss(context.model)

    def _run(self, pause: Pause, call: ReadCall) -> None:
        is_due = True
        while not call.stopped.wait(_QUIET_SECONDS) and pause.reads_left:
            if pause.is_server_busy():
                is_due = True
                continue
            if not is_due:
                return
            is_due = False
            pause.reads_left -= 1
            try:
                pause.within(partial(self._read, pause, call))
            except Exception:
                log.debug("hermes-lean: nothing was read ahead", exc_info=True)

    def _read(self, pause: Pause, call: ReadCall) -> None:
        upcoming = pause.upcoming()
        if not (upcoming and upcoming.context.reads_ahead):
            return
        conversation, request, wire_format, context, host, destination = upcoming
        if time.monotonic() < self._resting_until.get(context.model, 0):
            return
        with conversation.lock:  # a real request stops us before it takes this
            if call.stopped.is_set():
                return
            sent = conversation.prepare_ahead(body_of(request), wire_format, context, host)
        if not sent:
            return
        try:
            usage = call.send(destination, sent, wire_format)
        except Exception:
            if not call.stopped.is_set():
                with self._lock:
                    self._note_miss(context.model)
            raise
        if usage and not call.stopped.is_set():
            self._unjudged = _Read(upcoming, sent, usage)

    def _note_miss(self, model: str) -> None:
        self._misses[model] = self._misses.get(model, 0) + 1
        if self._misses[model] >= _MAX_MISSES:
            log.info("hermes-lean: reading ahead gains nothing on this server, and rests for an hour")
            self._resting_until[model] = time.monotonic() + _REST_SECONDS


_readers: dict[tuple[str, str], _Reader] = {}


def _reader_of(url: str) -> _Reader:
    try:
        server = server_of(url)
    except ValueError:  # the request itself fails on that, with a better message
        server = "", ""
    return _readers.get(server) or _readers.setdefault(server, _Reader())


def _goes_on_from(read: _Read, sent: Json) -> bool:
    """Whether a request has all that was read. The reply and the placeholder after it may differ."""
    wire_format = read.upcoming.wire_format
    history = wire_format.history(read.sent)
    same_start = all(sent.get(name) == read.sent.get(name) for name in ("model", "tools", "system", "instructions"))
    return same_start and common_start(history, wire_format.history(sent)) >= len(history) - 2
