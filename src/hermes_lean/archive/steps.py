"""Reads a conversation commit by commit, for a report of how it came to be. Nothing is stored for that purpose.

A request leaves up to two commits: one with its decisions before it is sent, and one with the server's reply. Its
figures are in the table `requests`, under the writer and the time of the second.
"""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from ..core.state import RequestStats
from ..wire.values import Json
from .snapshot import Snapshot
from .tables import ANCESTORS, Archive

# The fields of the state that `State.record_request` sets. A commit that changes one holds a request's decisions.
_REQUEST_FIELDS = frozenset({"sent_system", "sent_tools", "sent_parts", "sent_through", "stock"})

Record = tuple[float, RequestStats]  # with the time of the reply


class Step(NamedTuple):
    """One commit. All steps share one `snapshot`, which moves on with the next."""

    at: float
    snapshot: Snapshot
    changed: set[int]  # the numbers of the messages that are new, or have other decisions or another place
    sends: bool  # a request went out with these decisions
    reply: RequestStats | None  # the figures of the latest request, whose reply has come
    format_1: list[Record] | None  # the requests from before, where this commit is a converted conversation


def read_steps(archive: Archive, tip: int) -> Iterator[Step]:
    """The commits that lead to `tip`, oldest first. A branch's begin with those that it shares."""
    with archive.database.reading() as database:
        sql = f"{ANCESTORS} SELECT parent, writer, at, change FROM ancestors JOIN commits USING (id) ORDER BY id"
        rows = database.execute(sql, {"tip": tip}).fetchall()
        records = {writer: archive.records(writer) for writer in {row[1] for row in rows}}
    if not rows or rows[0][0] is not None:
        raise archive.damaged("a commit is missing")
    replies: dict[tuple[int, float], deque[RequestStats]] = defaultdict(deque)  # a coarse clock gives several one time
    for writer, written in records.items():
        for at, stats in written:
            replies[writer, at].append(stats)
    snapshot = Snapshot()
    for _, writer, at, text in rows:
        change = json.loads(text)
        snapshot.apply(change, writer)
        sends = not _REQUEST_FIELDS.isdisjoint(change.get("state", ())) and snapshot.fields.get("sent_parts") != "{}"
        waiting = replies.get((writer, at))
        reply = waiting.popleft() if waiting and not sends else None
        format_1 = records[writer][: change["format_1"]] if "format_1" in change else None
        yield Step(at, snapshot, _changed_messages(change), sends, reply, format_1)


def _changed_messages(change: Json) -> set[int]:
    numbers = set(map(int, change.get("messages", ())))
    for first, count, _ in change.get("moved", ()):
        numbers.update(range(first, first + count))
    return numbers
