"""Reads and writes conversations in the archive."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.state import RequestStats, State, StoredMessage, dump_message, parse_message
from ..errors import ArchiveError
from ..wire.values import Json
from . import passages
from .database import Database


class Conflict(Exception):
    """Another process wrote this conversation since it was loaded."""


class ConversationRow(NamedTuple):
    id: int
    name: str
    origin: str
    created: float
    updated: float
    revision: int


@dataclass(frozen=True)
class StoredText:
    """A message as it was. `extra` has its calls, its reasoning, and the raw form of anything that is not text."""

    text: str
    extra: Json = field(default_factory=dict)
    searchable: bool = True
    at: float = field(default_factory=time.time)

    @property
    def readable(self) -> str:
        calls = [f"{call['name']}({call['arguments']})" for call in self.extra.get("calls", ())]
        return "\n".join(filter(None, [self.text, *calls])) if calls else self.text


@dataclass
class Batch:
    """What one commit adds."""

    stored_messages: dict[int, StoredMessage] = field(default_factory=dict)
    originals: dict[int, StoredText] = field(default_factory=dict)
    records: list[RequestStats] = field(default_factory=list)


class Archive:
    def __init__(self, path: Path | None) -> None:
        self.database = Database(path)

    def find(self, name: str) -> ConversationRow | None:
        return next(iter(self._listed("WHERE name = ?", name)), None)

    def conversations(self) -> list[ConversationRow]:
        return self._listed("ORDER BY updated DESC")

    def load(self, conversation: int) -> tuple[int, State, list[StoredMessage]]:
        with self.database.reading() as database, database:
            database.execute("BEGIN")  # one snapshot for both
            row = database.execute("SELECT revision, state FROM conversations WHERE id = ?", (conversation,)).fetchone()
            rows = database.execute(
                "SELECT decisions FROM items WHERE conversation = ? ORDER BY number", (conversation,)
            )
            try:
                return row[0], State.parse(row[1]), [parse_message(text) for (text,) in rows]
            except (ValueError, TypeError, AttributeError) as error:
                raise ArchiveError(f"{self.database.path}: unreadable decisions ({error})") from error

    def save(self, name: str, origin: str, revision: int, state: State, batch: Batch) -> int:
        """All or nothing. `revision` is the one that was loaded, or 0 for a new conversation. Gives its id."""
        now = time.time()
        with self.database.writing() as database:
            original = self.find(name)
            if (original.revision if original else 0) != revision:
                raise Conflict(name)
            if original:
                conversation = original.id
                sql = "UPDATE conversations SET updated = ?, revision = ?, state = ? WHERE id = ?"
                database.execute(sql, (now, revision + 1, state.dump(), conversation))
            else:
                sql = "INSERT INTO conversations VALUES (NULL, ?, ?, ?, ?, 1, ?)"
                conversation = database.execute(sql, (name, origin, now, now, state.dump())).lastrowid or 0
            _write_batch(database, conversation, batch, now)
        return conversation

    def read(self, conversation: int, number: int) -> StoredText | None:
        with self.database.reading() as database:
            sql = "SELECT text, extra, at FROM originals WHERE conversation = ? AND number = ?"
            row = database.execute(sql, (conversation, number)).fetchone()
        return StoredText(row[0].decode("utf-8", "surrogatepass"), json.loads(row[1]), at=row[2]) if row else None

    def search(
        self, conversation: int, text: str, allowed: Callable[[int], bool], limit: int, *, rare_terms_only: bool = False
    ) -> list[passages.PassageHit]:
        with self.database.reading() as database:
            return passages.search(database, conversation, text, allowed, limit, rare_terms_only=rare_terms_only)

    def records(self, conversation: int, since: float = 0) -> list[tuple[float, RequestStats]]:
        with self.database.reading() as database:
            sql = "SELECT at, record FROM requests WHERE conversation = ? AND at >= ? ORDER BY rowid"
            return [(at, RequestStats(**json.loads(text))) for at, text in database.execute(sql, (conversation, since))]

    def size(self, conversation: int) -> tuple[int, int]:
        """Messages, and their bytes."""
        with self.database.reading() as database:
            sql = "SELECT count(*), total(length(text) + length(extra)) FROM originals WHERE conversation = ?"
            messages, size = database.execute(sql, (conversation,)).fetchone()
        return messages, int(size)

    def fork(self, source: str, name: str, origin: str) -> None:
        """A continuation gets a copy, so that either side can be changed or deleted without the other."""
        with self.database.writing() as database:
            if not (old := self.find(source)) or self.find(name):
                return
            sql = "INSERT INTO conversations SELECT NULL, ?, ?, ?3, ?3, 1, state FROM conversations WHERE id = ?4"
            new = database.execute(sql, (name, origin, time.time(), old.id)).lastrowid or 0
            for table, columns in (("items", "number, decisions"), ("originals", "number, at, extra, text")):
                database.execute(
                    f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE conversation = ?", (new, old.id)
                )
            database.execute(
                "INSERT INTO passages (rowid, text, number, start, stop)"
                " SELECT rowid + ?, text, number, start, stop FROM passages WHERE rowid BETWEEN ? AND ?",
                (new - old.id << 32, *passages.rowids(old.id)),
            )

    def set_origin(self, conversations: Iterable[int], origin: str) -> None:
        if rows := [(origin, conversation) for conversation in conversations]:
            with self.database.writing() as database:
                database.executemany("UPDATE conversations SET origin = ? WHERE id = ?", rows)

    def delete(self, conversations: Collection[int]) -> None:
        """Leaves none of their words in the file: not in free pages, the index or the log."""
        if not conversations:
            return
        with self.database.writing() as database:
            for conversation in conversations:
                database.execute("DELETE FROM conversations WHERE id = ?", (conversation,))
                database.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", passages.rowids(conversation))
            database.execute("INSERT INTO passages (passages) VALUES ('optimize')")
        with self.database.reading() as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def older_than(self, days: float) -> list[ConversationRow]:
        return self._listed("WHERE updated < ?", time.time() - days * 86_400)

    def _listed(self, clause: str, *values: object) -> list[ConversationRow]:
        with self.database.reading() as database:
            return list(
                map(
                    ConversationRow._make,
                    database.execute(
                        f"SELECT {', '.join(ConversationRow._fields)} FROM conversations {clause}", values
                    ),
                )
            )


def _write_batch(database: sqlite3.Connection, conversation: int, batch: Batch, now: float) -> None:
    rows = ((conversation, number, dump_message(stored)) for number, stored in batch.stored_messages.items())
    database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", rows)
    for number, original in batch.originals.items():
        row = (
            conversation,
            number,
            original.at,
            json.dumps(original.extra, default=str),
            original.text.encode("utf-8", "surrogatepass"),
        )
        database.execute("INSERT INTO originals VALUES (?, ?, ?, ?, ?)", row)
        if original.searchable:
            passages.index(database, conversation, number, original.readable)
    records = ((conversation, now, json.dumps(vars(record))) for record in batch.records)
    database.executemany("INSERT INTO requests VALUES (?, ?, ?)", records)
