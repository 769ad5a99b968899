"""Spares reading a whole history again, since a request is mostly the one before it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple, TypeVar

Read = TypeVar("Read")


class _Reading(NamedTuple):
    basis: object
    items: list[Any]
    results: list[Any]


class Memo:
    """The last history's items, and what each was read as. What it gives is shared, so nobody may change that.

    It reads copies of its own, since a host may change its messages in place.
    """

    def __init__(self) -> None:
        self._last = _Reading(None, [], [])  # replaced as a whole, so threads may share the memo

    def read(self, items: list[Any], read_item: Callable[[int, Any], Read], basis: object) -> list[Read]:
        """`read_item` of each place and item, called only from the first item that differs from last time.

        `basis` is all else that the results depend on.
        """
        last = self._last
        same = common_start(items, last.items) if basis == last.basis else 0
        new = _copy(items[same:])
        results = last.results[:same] + [read_item(place, item) for place, item in enumerate(new, same)]
        self._last = _Reading(_copy(basis), last.items[:same] + new, results)
        return list(results)


def read_each(items: list[Any], read_item: Callable[[int, Any], Read], memo: Memo | None, basis: object) -> list[Read]:
    """`read_item` of each place and item, through the memo if there is one."""
    if memo:
        return memo.read(items, read_item, basis)
    return [read_item(place, item) for place, item in enumerate(items)]


def common_start(first: Sequence[object], second: Sequence[object]) -> int:
    """How many items at the start of both are equal."""
    return sum(takewhile(bool, map(eq, first, second)))


def _copy(value: Any) -> Any:
    """A copy of the lists and dicts in a JSON value. `copy.deepcopy` takes five times as long."""
    if isinstance(value, dict):
        return {key: _copy(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_copy(inner) for inner in value]
    return value
