"""The conversations that a host holds in memory, their catching up after an outage, and the timer for deletions."""

from __future__ import annotations

import atexit
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

from ..errors import ArchiveError
from .conversation import Conversation

_MAX_OPEN = 128  # conversations; one that has left is read from the archive again
_MAX_WAITING = 2_048  # more that stay because the archive could not take them
_SWEEP_SECONDS = 60  # how long a conversation that is due for deletion may stay


class HasConversation(Protocol):
    """The form in which a host keeps a conversation."""

    conversation: Conversation


Opened = TypeVar("Opened", bound=HasConversation)


class OpenConversations(Generic[Opened]):
    """The most recently used conversations. One with unwritten messages stays until they are written, or says so."""

    def __init__(self, remove_unwanted: Callable[[], object]) -> None:
        self._remove_unwanted = remove_unwanted
        self._open: OrderedDict[Hashable, Opened] = OrderedDict()
        self._waiting: OrderedDict[Hashable, Opened] = OrderedDict()  # those that would have left
        self._next_sweep = 0.0
        self._lock = threading.RLock()
        atexit.register(_close_if_alive, weakref.ref(self))

    def get(self, key: Hashable) -> Opened | None:
        """The conversation if it is open, which counts as a use."""
        with self._lock:
            opened = self._waiting.pop(key, None) or self._open.get(key)
            return self.put(key, opened) if opened else None

    def put(self, key: Hashable, opened: Opened) -> Opened:
        """Keep a conversation open, in place of the least recently used one where there are too many."""
        with self._lock:
            replaced = self._waiting.pop(key, None) or self._open.pop(key, None)
            if replaced and replaced.conversation is not opened.conversation:
                self._keep_if_unwritten(object(), replaced)
            self._open[key] = opened
            if len(self._open) > _MAX_OPEN:
                self._keep_if_unwritten(*self._open.popitem(last=False))
            return opened

    def values(self) -> list[Opened]:
        with self._lock:
            return [*self._waiting.values(), *self._open.values()]

    def sweep(self) -> None:
        """Before a request: write what waits, and now and then have the host remove unwanted conversations."""
        self.catch_up()
        if time.monotonic() < self._next_sweep:
            return
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS
        with suppress(ArchiveError):  # the next write meets the same error, and tells the user
            self._remove_unwanted()

    def catch_up(self) -> None:
        """Write what the archive could not take earlier. It stops at the first failure, since each may cost a wait."""
        for opened in self.values():
            conversation = opened.conversation
            if conversation.store.is_waiting and conversation.lock.acquire(blocking=False):  # or it writes by itself
                try:
                    if not conversation.store.write_again():
                        return
                finally:
                    conversation.lock.release()
        with self._lock:
            for key in [key for key, opened in self._waiting.items() if opened.conversation.store.is_written]:
                del self._waiting[key]

    def close(self) -> None:
        """Make a last try at writing, and announce what is lost."""
        stores = {opened.conversation.store for opened in self.values() if opened.conversation.store.is_waiting}
        for database in {store.archive.database for store in stores}:
            database.end_pause()
        self.catch_up()
        if lost := [store for store in stores if store.is_waiting]:
            lost[0].archive.database.announce_loss(f"{len(lost)} conversation(s) ended while it could not be written")
        with self._lock:
            self._open.clear()
            self._waiting.clear()

    def _keep_if_unwritten(self, key: Hashable, opened: Opened) -> None:
        if not opened.conversation.store.is_written:
            self._waiting[key] = opened
        if len(self._waiting) > _MAX_WAITING:
            store = self._waiting.popitem(last=False)[1].conversation.store
            if not store.is_written:
                store.archive.database.announce_loss(f"more than {_MAX_WAITING:,} conversations waited for it")


def _close_if_alive(reference: weakref.ref[OpenConversations[Any]]) -> None:
    """Hermes never tells a plugin that it ends, and a program may not close its `Lean`."""
    if conversations := reference():
        conversations.close()
