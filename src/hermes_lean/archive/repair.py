"""Tests an archive's file, and saves what can be read of a damaged one into a new file."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..core.messages import StoredMessage, parse_message
from ..core.state import State
from ..errors import ArchiveError
from ..wire.values import Json, as_object, try_json
from ..wire.view import Role
from .conversation_store import ConversationStore, new_family
from .database import DamagedArchive, lenient_text
from .erasing import reclaim
from .migrations import MIGRATIONS, format_1, format_of, migrate
from .snapshot import Snapshot
from .tables import Archive, Commit, ConversationRow, Head, StoredText

_SINGLE_STEPS = 256  # rowids tried one by one past a damaged page, which holds fewer rows; then the steps grow
_MAX_GAP = 10_000_000  # unreadable rowids in a row, after which the table is taken to have ended
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)  # the second where the message quotes a damaged schema
_SIDE_FILES = ("-wal", "-shm", "-journal")


@dataclass
class Repair:
    """What `repair` saved, and where the damaged file went."""

    kept_as: Path
    whole: list[str] = field(default_factory=list)  # the names of conversations
    in_part: dict[str, int] = field(default_factory=dict)  # how many messages each has left


def find_damage(archive: Archive) -> str:
    """The first thing that is wrong with the file or with a conversation in it; empty where nothing is.

    A file of an older format is judged by a copy, so that a damaged one is repaired before it is migrated.
    """
    if (path := archive.database.path) and path.exists():
        with suppress(*_UNREADABLE), closing(sqlite3.connect(path)) as source:
            if 0 < format_of(source) < len(MIGRATIONS):
                with TemporaryDirectory(dir=path.parent) as folder:
                    copy = Archive(Path(folder, path.name))
                    with closing(sqlite3.connect(Path(folder, path.name))) as target:
                        source.backup(target)
                    with closing(copy.database):
                        return _first_damage(copy)
    return _first_damage(archive)


def _first_damage(archive: Archive) -> str:
    try:
        with archive.database.reading() as database:
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            return " ".join(verdict.split())
        broken = next((row for row in archive.conversations() if not _is_whole(archive, row)), None)
    except ArchiveError as error:
        # Our statements fit our schema, so one that SQLite rejects has met another.
        is_rejected = getattr(error.__cause__, "sqlite_errorcode", 0) == sqlite3.SQLITE_ERROR
        if not (is_rejected or isinstance(error, DamagedArchive)):
            raise
        return str(error.__cause__ or error)
    return f"the conversation {broken.name!r} cannot be read whole" if broken else ""


def repair(path: Path) -> Repair:
    """Put a new file with all that can be read in the place of a damaged one, which is kept beside it."""
    result = Repair(path.with_name(f"{path.name}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"))
    draft = path.with_name(f"{path.name}.repairing")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    _copy_readable(path, draft)
    archive = Archive(draft)
    with closing(archive.database):
        _mend(archive, result)
        reclaim(archive.database)
    for suffix in ("", *_SIDE_FILES):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{result.kept_as}{suffix}")
    draft.replace(path)
    return result


def _is_whole(archive: Archive, row: ConversationRow) -> bool:
    store = ConversationStore(archive, row.name)
    try:
        store.open_at(row)
        archive.records(row.id)
        with archive.database.reading():
            for stored in store.stored_messages:
                store.read(stored)
    except DamagedArchive:
        return False
    return True


# The first step: rows, whatever they mean


def _copy_readable(source_path: Path, target_path: Path) -> None:
    with (
        closing(sqlite3.connect(source_path)) as source,
        closing(sqlite3.connect(target_path, isolation_level=None)) as target,
    ):
        source.text_factory = lenient_text
        try:
            source.execute("PRAGMA writable_schema = ON")  # SQLite then reads a file that has been cut short
            version = min(format_of(source), len(MIGRATIONS))
        except _UNREADABLE:
            return
        migrate(target, version)
        target.execute("BEGIN")
        tables = target.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'erased')"
        )
        for table, definition in tables.fetchall():
            rows = _rows_from_both_ends(source, table) if "WITHOUT ROWID" in definition else _rows(source, table)
            for row in rows:
                with suppress(sqlite3.Error):
                    target.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        if version == 1:
            target.execute(format_1.NAME_THE_NAMELESS)
        target.execute("COMMIT")


def _rows(source: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Each row that can be read. They are asked for one by one, so that a damaged page costs only its own."""
    rowid = 0
    gap = 0
    while gap < _MAX_GAP:
        try:
            row = source.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1", (rowid,)).fetchone()
        except _UNREADABLE:
            step = 1 + gap // _SINGLE_STEPS
            gap += step
            rowid += step
            continue
        if row is None:
            return
        gap = 0
        rowid = max(rowid, row[0]) + 1
        yield row[1:]


def _rows_from_both_ends(source: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    for order in ("1, 2", "1 DESC, 2 DESC"):
        with suppress(*_UNREADABLE):
            yield from source.execute(f"SELECT * FROM {table} ORDER BY {order}")


# The second step: conversations


def _mend(archive: Archive, result: Repair) -> None:
    """Make anew each conversation that lacks a part, and each whose name was lost."""
    broken = []
    for row in archive.conversations():
        if _is_whole(archive, row):
            result.whole.append(row.name)
        else:
            broken.append(row)
    with archive.database.writing() as database:
        # An id that the lost rows had must not be given out again.
        database.execute("DELETE FROM sqlite_sequence")
        database.execute(_RAISE_SEQUENCES)
        remains = [(row.name, row.origin, _remains(archive, database, row.id, row.tip)) for row in broken]
        for writer, tip in database.execute(_NAMELESS).fetchall():
            remains.append((f"recovered-{writer}", "recovered", _remains(archive, database, writer, tip)))
        database.executemany("DELETE FROM conversations WHERE id = ?", [(row.id,) for row in broken])
        database.execute(_DELETE_UNREACHABLE)
        for table in ("texts", "marks"):
            database.execute(f"DELETE FROM {table} WHERE commit_id NOT IN (SELECT id FROM commits)")
        for name, origin, commit in remains:
            archive.save(Head(name, origin, new_family()), [commit])
            result.in_part[name] = len(commit.texts)


_RAISE_SEQUENCES = """
    INSERT INTO sqlite_sequence
    SELECT 'conversations', max(id) FROM (
        SELECT id FROM conversations UNION SELECT writer FROM texts UNION SELECT writer FROM commits UNION SELECT 0
    )
    UNION ALL SELECT 'commits', max(id) FROM (
        SELECT id FROM commits UNION SELECT commit_id FROM sightings UNION SELECT commit_id FROM texts UNION SELECT 0
    )
"""
_REACHABLE = """
    WITH RECURSIVE reachable(id) AS (
        SELECT tip FROM conversations UNION SELECT parent FROM commits JOIN reachable USING (id) WHERE parent < id
    )
"""
_NAMELESS = f"""{_REACHABLE}
    SELECT writer, (SELECT max(id) FROM commits WHERE writer = texts.writer) FROM texts
    WHERE commit_id NOT IN reachable AND writer > 0 AND writer NOT IN (SELECT id FROM conversations) GROUP BY writer
"""
_DELETE_UNREACHABLE = f"{_REACHABLE} DELETE FROM commits WHERE id NOT IN reachable"


def _remains(archive: Archive, database: sqlite3.Connection, writer: int, tip: int | None) -> Commit:
    """A first commit with the messages that are left of a conversation. All other decisions are made anew."""
    last_commits = {writer: float("inf")}  # of each conversation that wrote a part of it
    changes = []
    while True:
        sql = "SELECT parent, writer, delta, id FROM commits WHERE id = :id"
        earlier = "SELECT parent, writer, delta, id FROM commits WHERE writer = :writer AND id < :id ORDER BY id DESC"
        values = {"id": tip, "writer": writer}
        row = database.execute(sql, values).fetchone() or database.execute(earlier, values).fetchone()
        if not row:
            break
        parent, writer, change, commit_id = row
        last_commits.setdefault(writer, commit_id)
        changes.append(as_object(try_json(change)))
        tip = parent if isinstance(parent, int) and parent < commit_id else None
    decisions: dict[str, Json] = {}
    for change in reversed(changes):
        for number, values in as_object(change.get("messages")).items():
            decisions[number] = decisions.get(number, {}) | as_object(values)
    texts: dict[int, StoredText] = {}
    messages = []
    for writer, last in reversed(last_commits.items()):
        sql = "SELECT number FROM texts WHERE writer = ? AND commit_id <= ? ORDER BY number"
        for (number,) in database.execute(sql, (writer, last)).fetchall():
            with suppress(ArchiveError):
                if text := archive.read_text(writer, number):
                    texts[len(texts) + 1] = text
                    messages.append(_facts_of(decisions.get(str(number), {}), len(texts)))
    return Commit(Snapshot().change_to(State(reading=0), messages), texts)


def _facts_of(values: Json, number: int) -> StoredMessage:
    """What is known of a message, without what was decided about it. Its key lets a host's copy find it again."""
    try:
        stored = parse_message({name: value for name, value in values.items() if value is not None})
    except (ValueError, TypeError):
        return StoredMessage(number, "lost", Role.OTHER)
    kept = ("key", "role", "source", "length", "checksum", "tokens", "withdrawn", "opens_turn", "words")
    return StoredMessage(number, **{name: getattr(stored, name) for name in kept})
