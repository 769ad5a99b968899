"""A conversation as of one commit, and the change that leads from one commit to the next.

A change is JSON, and has only what differs, so that a conversation takes room in proportion to its text:

    state     for each field of `State`, an edit of its JSON text: [characters kept in front, kept behind, new middle]
    messages  for each message, by its number, the fields of `StoredMessage` that differ; null for a default
    moved     runs of messages with new places in the host's history: [first number, count, first place or null]
    hidden    records of hidden rounds, by their key; null for one that is removed
    seen      fingerprints of the messages that the client has newly sent or been sent, and marks made from them
    asked     how many messages there were once a client's request had been taken in
"""

from __future__ import annotations

import copy
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any

from ..core.messages import StoredMessage, dump_message, parse_message
from ..core.state import State
from ..wire.values import Json, without_nulls

_MIN_EDITED_CHARS = 80  # a shorter value is stored whole
_UNCHANGING = (str, int, float, tuple, type(None))
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=str, check_circular=False)


@dataclass
class Snapshot:
    """What all the changes up to one commit add up to. Message number n is at n - 1 in each list."""

    fields: dict[str, str] = field(default_factory=dict)  # of the state, each as JSON text
    decisions: list[Json] = field(default_factory=list)
    positions: list[int | None] = field(default_factory=list)
    writers: list[int] = field(default_factory=list)  # the conversation that archived its text; 0 until that is written
    hidden: dict[str, Json] = field(default_factory=dict)
    seen: set[int] = field(default_factory=set)
    asked: int = 0
    _dumped: dict[str, tuple[object, str]] = field(default_factory=dict)  # each field's last value, and its JSON

    def state(self) -> State:
        return State.parse(self.dump_fields(self.fields))

    def dump_fields(self, names: Iterable[str]) -> str:
        """These fields of the state, as a JSON object."""
        return "{" + ",".join(f'"{name}":{self.fields[name]}' for name in names if name in self.fields) + "}"

    def message(self, number: int) -> StoredMessage:
        stored = parse_message(self.decisions[number - 1])
        stored.position = self.positions[number - 1]
        return stored

    def change_to(self, state: State, changed: Iterable[StoredMessage]) -> Json:
        """The change that gives this state, and these decisions about new or known messages."""
        edits = {}
        for name, value in state.stored_values().items():
            text = self._dump(name, value)
            if text != self.fields.get(name):
                edits[name] = _edit(self.fields.get(name, ""), text)
        differences = {}
        moves = []
        for number, values in sorted({stored.number: dump_message(stored) for stored in changed}.items()):
            position = values.pop("position", None)
            is_known = number <= len(self.decisions)
            if difference := _difference(self.decisions[number - 1] if is_known else {}, values):
                differences[str(number)] = difference
            if position != (self.positions[number - 1] if is_known else None):
                moves.append((number, position))
        change = {"state": edits, "messages": differences, "moved": _runs(moves)}
        return {part: value for part, value in change.items() if value}

    def apply(self, change: Json, writer: int = 0) -> None:
        """Move on by one commit. Its values are never changed in place, so a shallow copy of each part is a copy."""
        for name, (front, back, middle) in change.get("state", {}).items():
            old = self.fields.get(name, "")
            self.fields[name] = old[:front] + middle + old[len(old) - back :]
        for number, difference in change.get("messages", {}).items():
            place = int(number) - 1
            if place == len(self.decisions):
                self.decisions.append({})
                self.positions.append(None)
                self.writers.append(writer)
            self.decisions[place] = without_nulls(self.decisions[place] | difference)
        for first, count, position in change.get("moved", ()):
            for step in range(count):
                self.positions[first - 1 + step] = None if position is None else position + step
        if "hidden" in change:
            self.hidden = without_nulls(self.hidden | change["hidden"])
        self.seen.update(change.get("seen", ()))
        self.asked = change.get("asked", self.asked)

    def claim_texts(self, writer: int) -> None:
        """Note who has now written the texts that were waiting."""
        place = len(self.writers)
        while place and not self.writers[place - 1]:
            place -= 1
            self.writers[place] = writer

    def copy(self) -> Snapshot:
        return Snapshot(**{name: copy.copy(part) for name, part in vars(self).items()})

    def _dump(self, name: str, value: object) -> str:
        """A field as JSON. The largest, such as the carried text, are replaced and never changed in place."""
        last, text = self._dumped.get(name, (None, "null"))
        if last is not value or not isinstance(value, _UNCHANGING):
            text = dump_json(value)
            self._dumped[name] = value, text
        return text


def dump_json(value: Any) -> str:
    """A value as JSON without spaces."""
    return _ENCODER.encode(value)


def _edit(old: str, new: str) -> tuple[int, int, str]:
    """How to make `new` of `old`. A system prompt with a clock in it then costs a few bytes for each request."""
    if len(new) < _MIN_EDITED_CHARS:
        return 0, 0, new
    front = len(commonprefix((old, new)))
    back = len(commonprefix((old[front:][::-1], new[front:][::-1])))
    return front, back, new[front : len(new) - back]


def _difference(old: Json, new: Json) -> Json:
    removed = dict.fromkeys(old.keys() - new.keys())
    return removed | {name: value for name, value in new.items() if old.get(name) != value}


def _runs(moves: list[tuple[int, int | None]]) -> list[list[Any]]:
    """Join the moves of neighbours. A client that keeps its last N messages moves them all with each request."""
    runs: list[list[Any]] = []
    for number, position in moves:
        if runs:
            first, count, start = runs[-1]
            if number == first + count and position == (None if start is None else start + count):
                runs[-1][1] += 1
                continue
        runs.append([number, 1, position])
    return runs
