"""Reads a conversation commit by commit, for a report of how it came to be. Nothing is stored for that purpose.

A request leaves up to two commits: one with its decisions before it is sent, and one with the server's reply. Its
figures are in the table `requests`, under the second.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..core.state import RequestStats
from ..wire.values import Json
from .snapshot import Snapshot
from .tables import Archive

# The fields of the state that `State.record_request` sets. A commit that changes one holds a request's decisions.
_REQUEST_FIELDS = frozenset({"sent_system", "sent_tools", "sent_parts", "sent_through", "stock"})


class Record(NamedTuple):
    """The figures of a request whose reply has come."""

    at: float
    stats: RequestStats
    newest: int | None  # the number of its newest message, where no commit has its contents


class Step(NamedTuple):
    """One commit. All steps share one `snapshot`, which moves on with the next."""

    at: float
    snapshot: Snapshot
    changed: set[int]  # the numbers of the messages that are new, or have other decisions or another place
    sends: bool  # a request went out with these decisions
    records: list[Record]


def read_steps(archive: Archive, tip: int) -> Iterator[Step]:
    """The commits that lead to `tip`, oldest first. A branch's begin with those that it shares."""
    records = defaultdict(list)
    with archive.database.reading() as database:
        rows = archive.changes(tip)
        sql = "SELECT commit_id, at, record, newest FROM requests WHERE conversation = ? ORDER BY rowid"
        for writer in {row[1] for row in rows}:
            for commit, at, text, newest in database.execute(sql, (writer,)):
                records[commit].append(Record(at, RequestStats.parse(text), newest))
    snapshot = Snapshot()
    for commit, writer, at, text in rows:
        change = json.loads(text)
        snapshot.apply(change, writer)
        sends = not _REQUEST_FIELDS.isdisjoint(change.get("state", ())) and snapshot.fields.get("sent_parts") != "{}"
        yield Step(at, snapshot, _changed_messages(change), sends, records[commit])


def _changed_messages(change: Json) -> set[int]:
    numbers = set(map(int, change.get("messages", ())))
    for first, count, _ in change.get("moved", ()):
        numbers.update(range(first, first + count))
    return numbers
