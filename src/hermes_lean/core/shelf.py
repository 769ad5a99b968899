"""What many requests share and is costly to derive: catalogs with their indexes, and shortened prompts."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Shelf(Generic[Value]):
    """A small cache for keys that cannot be hashed. Hosts mostly send the same objects, which compare at once."""

    def __init__(self, size: int) -> None:
        self._entries: deque[tuple[object, Value]] = deque(maxlen=size)
        self._lock = threading.Lock()

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        with self._lock:
            for place, (known, value) in enumerate(self._entries):
                if known == key:
                    del self._entries[place]
                    self._entries.appendleft((key, value))
                    return value
        value = make()
        with self._lock:
            self._entries.appendleft((key, value))
        return value
