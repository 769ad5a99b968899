"""Reads and writes conversations in the archive.

The archive is a tree of commits, each of which holds one change (see `snapshot.py`) and never changes itself. A
conversation is a name for one commit, its *tip*, and knows only that commit's ancestors. So a branch is a second
name for an earlier commit: it shares all before that point, and cannot reach what came after.
"""

from __future__ import annotations

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.request_stats import RequestStats
from ..errors import ArchiveError
from ..wire.values import Json
from .database import DamagedArchive, Database, check_advice
from .erasing import erase_unshared, reclaim_if_due
from .snapshot import Snapshot, dump_json

_SECONDS_A_DAY = 86_400

_ANCESTORS = """
    WITH RECURSIVE ancestors(id) AS (
        SELECT :tip UNION ALL SELECT parent FROM commits JOIN ancestors USING (id) WHERE parent < id
    )
"""
_OWN_TEXTS = f"""{_ANCESTORS}
    SELECT {{columns}}
    FROM (SELECT writer, max(id) AS last FROM ancestors JOIN commits USING (id) GROUP BY writer)
    JOIN texts USING (writer) WHERE commit_id <= last
"""


class Conflict(Exception):
    """Another process wrote or deleted this conversation since it was loaded."""


class ConversationRow(NamedTuple):
    """One conversation, as listed."""

    id: int
    name: str
    origin: str  # the host that it belongs to
    created: float
    updated: float
    family: int  # the same for all branches of one conversation
    tip: int
    path: bytes | None  # this and the next are its `Point`, if it has one
    asked: bytes | None


class Point(NamedTuple):
    """Two hashes of all that a client has sent and been sent."""

    path: bytes
    asked: bytes  # the same without the latest reply

    @property
    def is_answered(self) -> bool:
        """Whether the latest request has had its reply."""
        return self.path != self.asked


@dataclass(frozen=True)
class StoredText:
    """A message as it was. `extra` has its calls, its reasoning, and the raw form of anything that is not text."""

    text: str
    extra: Json = field(default_factory=dict)
    searchable: bool = True
    at: float = field(default_factory=time.time)

    @property
    def readable(self) -> str:
        """The text, followed by the calls."""
        calls = [f"{call['name']}({call['arguments']})" for call in self.extra.get("calls", ())]
        return "\n".join(filter(None, [self.text, *calls])) if calls else self.text


@dataclass
class Trace:
    """What a commit leaves for `evidence.py` to find, so that a later request can be led back to it."""

    point: Point | None  # None for a conversation that has a name
    sightings: Collection[int] = ()
    marks: Collection[bytes] = ()


@dataclass
class Commit:
    """One step of a conversation, ready to be written."""

    change: Json = field(default_factory=dict)
    texts: dict[int, StoredText] = field(default_factory=dict)  # by the number of their message
    stats: RequestStats | None = None
    trace: Trace | None = None
    at: float = field(default_factory=time.time)


@dataclass
class Head:
    """Where a conversation stands, as far as one process knows."""

    name: str
    origin: str
    family: int
    id: int = 0  # 0 until it is written
    tip: int = 0  # 0 for one that starts from nothing
    point: Point | None = None


class Archive:
    """The conversations in one file. Without a path, they live in memory."""

    def __init__(self, path: Path | None) -> None:
        self.database = Database(path)

    def find(self, name: str) -> ConversationRow | None:
        """The conversation with exactly this name."""
        return next(iter(self._listed("WHERE name = ?", name)), None)

    def conversations(self) -> list[ConversationRow]:
        """All of them, the latest used first."""
        return self._listed("ORDER BY updated DESC")

    def older_than(self, days: float) -> list[ConversationRow]:
        """Those that were last used more than this many days ago."""
        return self._listed("WHERE updated < ?", time.time() - days * _SECONDS_A_DAY)

    def changes(self, tip: int) -> list[tuple[int, int, float, str]]:
        """The id, writer, time and change of each commit that leads to this one, oldest first."""
        with self.database.reading() as database:
            sql = (
                f"{_ANCESTORS} SELECT parent, id, writer, at, delta FROM ancestors JOIN commits USING (id) ORDER BY id"
            )
            rows = database.execute(sql, {"tip": tip}).fetchall()
        if not rows or rows[0][0] is not None:
            raise self.damaged("a commit is missing")
        return [row[1:] for row in rows]

    def load(self, tip: int) -> Snapshot:
        """A conversation as it was at this commit."""
        snapshot = Snapshot()
        with self.parsing():
            for _, writer, _, change in self.changes(tip):
                snapshot.apply(json.loads(change), writer)
        return snapshot

    def save(self, head: Head, commits: Sequence[Commit], habits: str = "{}") -> tuple[int, int]:
        """Add commits to a conversation, all or none. Gives its id and its new tip."""
        with self.database.writing() as database:
            conversation = self._claim(database, head)
            tip = head.tip
            for commit in commits:
                tip = _write_commit(database, conversation, head.family, tip, commit)
            database.execute(
                "UPDATE conversations SET updated = ?, tip = ?, path = ?, asked = ?, habits = ? WHERE id = ?",
                (time.time(), tip, *(head.point or (None, None)), habits, conversation),
            )
        return conversation, tip

    def read_text(self, writer: int, number: int) -> StoredText | None:
        """A message, by the conversation that archived it."""
        with self.database.reading() as database:
            sql = "SELECT text, extra, searchable, at FROM texts WHERE writer = ? AND number = ?"
            row = database.execute(sql, (writer, number)).fetchone()
        return self._parse_text(row) if row else None

    def read(self, conversation: int, number: int) -> StoredText | None:
        """A message of a conversation that is not loaded."""
        with self.database.reading() as database:
            sql = _OWN_TEXTS.format(columns="writer") + "AND number = :number"
            row = database.execute(sql, {"tip": _tip_of(database, conversation), "number": number}).fetchone()
            return self.read_text(row[0], number) if row else None

    def records(self, conversation: int, since: float = 0) -> list[tuple[float, RequestStats]]:
        """The time and the figures of each of its requests."""
        with self.database.reading() as database, self.parsing():
            sql = "SELECT at, record FROM requests WHERE conversation = ? AND at >= ? ORDER BY rowid"
            return [(at, RequestStats.parse(text)) for at, text in database.execute(sql, (conversation, since))]

    def records_by_commit(self, writers: Iterable[int]) -> dict[int, list[tuple[float, RequestStats, int | None]]]:
        """The same under the commit with their reply. Where none has a request's contents, its newest message too."""
        records = defaultdict(list)
        with self.database.reading() as database:
            sql = "SELECT commit_id, at, record, newest FROM requests WHERE conversation = ? ORDER BY rowid"
            for writer in writers:
                for commit, at, text, newest in database.execute(sql, (writer,)):
                    records[commit].append((at, RequestStats.parse(text), newest))
        return records

    def size(self, conversation: int) -> tuple[int, int]:
        """The number of its messages, shared ones included, and their bytes."""
        with self.database.reading() as database:
            sql = _OWN_TEXTS.format(columns="count(*), total(length(text) + length(extra))")
            messages, size = database.execute(sql, {"tip": _tip_of(database, conversation)}).fetchone()
        return messages, int(size)

    def fork(self, source: str, name: str, origin: str, at: float | None = None) -> None:
        """Start the conversation `name`, unless it exists, from `source` as that is now or was at a given time."""
        if self.find(name):
            return
        with self.database.writing() as database:
            parent = self.find(source)
            if not parent or self.find(name):
                return
            sql = f"{_ANCESTORS} SELECT max(id) FROM ancestors JOIN commits USING (id) WHERE at <= :at"
            (tip,) = database.execute(sql, {"tip": parent.tip, "at": at or float("inf")}).fetchone()
            if tip:
                self.save(Head(name, origin, parent.family, tip=tip), ())

    def set_origins(self, origins: Mapping[int, str]) -> None:
        """Give conversations, by their ids, new origins."""
        if origins:
            with self.database.writing() as database:
                rows = [(origin, conversation) for conversation, origin in origins.items()]
                database.executemany("UPDATE conversations SET origin = ? WHERE id = ?", rows)

    def delete(self, conversations: Collection[int]) -> None:
        """Remove conversations, and overwrite all that no other shares with them."""
        if not conversations:
            return
        with self.database.writing() as database:
            for conversation in conversations:
                tip = _tip_of(database, conversation)
                database.execute("DELETE FROM conversations WHERE id = ?", (conversation,))
                erase_unshared(database, tip)
        with suppress(ArchiveError):  # it needs room on the disk, and is tried again with the next deletion
            reclaim_if_due(self.database)
        self.database.maintain("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds earlier versions of pages

    def damaged(self, what: str) -> DamagedArchive:
        """The error for something in the file that we cannot have written."""
        return DamagedArchive(f"{self.database.path}: {what} ({check_advice()})")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Around code that interprets stored decisions, so that it fails with that error."""
        try:
            yield
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise self.damaged(f"unreadable decisions, {error!r}") from error

    def _claim(self, database: sqlite3.Connection, head: Head) -> int:
        """The conversation's id, provided that the file has it as `head` says. A new one is entered."""
        row = self.find(head.name)
        if row and (row.id, row.tip) == (head.id, head.tip):
            return row.id
        if row or head.id:
            raise Conflict(head.name)
        sql = "SELECT 1 FROM commits WHERE id = ? AND delta IS NOT NULL"
        if head.tip and not database.execute(sql, (head.tip,)).fetchone():
            raise Conflict(head.name)
        now = time.time()
        sql = "INSERT INTO conversations (name, origin, created, updated, family, tip) VALUES (?, ?, ?, ?, ?, ?)"
        return database.execute(sql, (head.name, head.origin, now, now, head.family, head.tip)).lastrowid or 0

    def _parse_text(self, row: tuple[bytes, str, int, float]) -> StoredText:
        text, extra, searchable, at = row
        try:
            return StoredText(text.decode("utf-8", "surrogatepass"), json.loads(extra), bool(searchable), at)
        except (ValueError, TypeError, AttributeError) as error:
            raise self.damaged("an unreadable message") from error

    def _listed(self, clause: str, *values: object) -> list[ConversationRow]:
        with self.database.reading() as database:
            sql = f"SELECT {', '.join(ConversationRow._fields)} FROM conversations {clause}"
            return list(map(ConversationRow._make, database.execute(sql, values)))


def write_trace(database: sqlite3.Connection, trace: Trace, family: int, writer: int, commit: int) -> None:
    """Enter what leads to a commit. Of several sightings of one thing by one conversation, the first counts."""
    sightings = [(tag_of(fingerprint), family, writer, commit) for fingerprint in trace.sightings]
    database.executemany("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?, ?)", sightings)
    sql = "INSERT OR IGNORE INTO marks SELECT ?, id FROM commits WHERE id = ? AND path IS NOT NULL"
    database.executemany(sql, [(mark, commit) for mark in trace.marks])


def tag_of(fingerprint: int) -> int:
    """The 31 bits of a fingerprint that a sighting keeps. It outlives its conversation, so it is kept short."""
    return fingerprint & 0x7FFF_FFFF


def _write_commit(database: sqlite3.Connection, writer: int, family: int, parent: int, commit: Commit) -> int:
    point = commit.trace.point if commit.trace else None
    answered = point if point and point.is_answered else (None, None)
    row = (parent or None, writer, family, commit.at, *answered, dump_json(commit.change))
    commit_id = database.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
    for number, stored in commit.texts.items():
        text = stored.text.encode("utf-8", "surrogatepass")
        values = (writer, number, commit_id, stored.at, stored.searchable, json.dumps(stored.extra, default=str), text)
        database.execute("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)", values)
    if commit.stats:
        record = (writer, commit.at, dump_json(vars(commit.stats)), commit_id)
        database.execute("INSERT INTO requests VALUES (?, ?, ?, ?, NULL)", record)
    if commit.trace:
        write_trace(database, commit.trace, family, writer, commit_id)
    return commit_id


def _tip_of(database: sqlite3.Connection, conversation: int) -> int:
    row = database.execute("SELECT tip FROM conversations WHERE id = ?", (conversation,)).fetchone()
    return int(row[0]) if row else 0
