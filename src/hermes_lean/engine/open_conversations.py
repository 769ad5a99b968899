"""The conversations that a host holds in memory, and the timer for clearing out the archive."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Generic, TypeVar

from ..errors import ArchiveError

Opened = TypeVar("Opened")

_MAX_OPEN = 128  # conversations; one that has left is read from the archive again
_SWEEP_SECONDS = 60  # how long a conversation that is due for deletion may stay


class OpenConversations(Generic[Opened]):
    """The most recently used conversations, each in the form that its host keeps. The host does the locking."""

    def __init__(self, remove_unwanted: Callable[[], object]) -> None:
        self._remove_unwanted = remove_unwanted
        self._open: OrderedDict[Hashable, Opened] = OrderedDict()
        self._next_sweep = 0.0

    def get(self, key: Hashable) -> Opened | None:
        """The conversation if it is open, which counts as a use."""
        if key in self._open:
            self._open.move_to_end(key)
        return self._open.get(key)

    def put(self, key: Hashable, opened: Opened) -> Opened:
        """Keep a conversation open, in place of the least recently used one where there are too many."""
        self._open[key] = opened
        self._open.move_to_end(key)
        if len(self._open) > _MAX_OPEN:
            self._open.popitem(last=False)
        return opened

    def values(self) -> list[Opened]:
        return list(self._open.values())

    def sweep(self) -> None:
        """Have the host remove unwanted conversations from the archive, unless it has just done so."""
        if time.monotonic() < self._next_sweep:
            return
        self._next_sweep = time.monotonic() + _SWEEP_SECONDS
        with suppress(ArchiveError):  # the next write meets the same error, and tells the user
            self._remove_unwanted()
