"""Keeps the latest requests as they were read, so that a long conversation pays only for its new messages."""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from ..recognition.history import History
from ..wire.memo import Memo
from ..wire.values import Json

_MAX_READINGS = 64  # conversations that take turns; each holds one request
_MIN_ITEMS = 8  # a shorter history is quickly read, and single questions would crowd out the conversations


@dataclass(eq=False, repr=False)
class Reading:
    """One conversation's last request. Only the start that the next request has too is used again."""

    scope: str
    request: Json = field(default_factory=dict)
    items: list[Any] = field(default_factory=list)  # its history
    as_given: Memo = field(default_factory=Memo)
    with_hidden_rounds: Memo = field(default_factory=Memo)
    history: History | None = None

    def resembles(self, items: list[Any]) -> bool:
        """Whether a history has the same middle. Many chats share a start, and clients change the end."""
        middle = slice(len(self.items) // 2, len(self.items) // 2 + 2)
        return any(old == new for old, new in zip(self.items[middle], items[middle], strict=False))


class Readings:
    """The most recently used readings. A wrong pick costs time and nothing else, and none crosses a scope."""

    def __init__(self) -> None:
        self._readings: deque[Reading] = deque(maxlen=_MAX_READINGS)
        self._lock = threading.Lock()

    def find(self, scope: str, items: list[Any]) -> Reading | None:
        """The reading that a history probably goes on from."""
        with self._lock:
            return next((each for each in self._readings if each.scope == scope and each.resembles(items)), None)

    def take(self, scope: str, request: Json, items: list[Any]) -> Reading:
        """That reading or a new one, which is kept for the request after."""
        reading = self.find(scope, items) or Reading(scope)
        with self._lock:
            reading.request = request
            reading.items = items
            if reading in self._readings:
                self._readings.remove(reading)
            if len(items) >= _MIN_ITEMS:
                self._readings.appendleft(reading)
        return reading
