"""Keeps the archive in step with Hermes' own state.db, which is only ever read.

A session that is missing there was deleted by the user, or the file was replaced, as by an older backup. To tell which,
a conversation's origin names the file and a *witness*: the id of the session's first message. Hermes never uses an id
twice, so a deletion leaves a hole at the witness. In a restored file that id is still to come, or is another's.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..archive.conversation_store import BRANCH_SIGN
from ..archive.tables import Archive, ConversationRow

UNSEEN = "hermes"  # the origin of a conversation that state.db has not been seen to hold

_WAIT_SECONDS = 1  # for Hermes to finish a write
# A parent is also recorded for a subagent, and in later releases after `/new`. Neither continues it.
_SOURCE = """
    SELECT parent.id, child.started_at FROM sessions AS child
    JOIN sessions AS parent ON parent.id = child.parent_session_id
    WHERE child.id = ?
        AND (parent.end_reason IN ('compression', 'branched') OR child.model_config LIKE '%"_branched_from"%')
"""
_LAST_ID = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'messages'), 0)"
_WITNESSES = f"""
    SELECT id, coalesce((SELECT min(id) FROM messages WHERE session_id = sessions.id), {_LAST_ID} + 1) FROM sessions
"""
_IS_HOLE = f"SELECT :id <= {_LAST_ID} AND NOT EXISTS (SELECT 1 FROM messages WHERE id = :id)"


class SessionFacts(NamedTuple):
    """What state.db says about a session."""

    origin: str = UNSEEN  # to archive it under
    parent: str = ""  # the session that it continues or branches from
    started: float | None = None  # when it did so


def archive_path(home: Path) -> Path:
    return home / "hermes-lean" / "archive.db"


def look_up(home: Path, session: str) -> SessionFacts:
    """What state.db says about a session; the defaults where it cannot be read or lacks it."""
    with suppress(sqlite3.Error, OSError), _state_db(home) as (database, inode):
        if row := database.execute(f"{_WITNESSES} WHERE id = ?", (session,)).fetchone():
            source = database.execute(_SOURCE, (session,)).fetchone() or ()
            return SessionFacts(_origin(inode, row[1]), *source)
    return SessionFacts()


def remove_unwanted(archive: Archive, home: Path, retention_days: int | None) -> None:
    """Delete what the user deleted in Hermes, and what is past the retention period."""
    unwanted = {row.id for row in archive.older_than(retention_days)} if retention_days else set()
    # Listed first, so that a conversation begun meanwhile cannot look deleted.
    conversations = [row for row in archive.conversations() if row.origin.startswith(UNSEEN)]
    origins = {}
    with suppress(sqlite3.Error, OSError), _state_db(home) as (database, inode):
        for row in conversations:
            origin = _current_origin(database, inode, row)
            if origin is None:
                unwanted.add(row.id)
            elif origin != row.origin:
                origins[row.id] = origin
    archive.set_origins(origins)
    archive.delete(unwanted)


@contextmanager
def _state_db(home: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """The database as it is at one moment, and the number of its file."""
    path = (home / "state.db").resolve()
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", timeout=_WAIT_SECONDS, uri=True)) as database:
        database.execute("BEGIN")
        yield database, path.stat().st_ino


def _origin(inode: int, witness: int) -> str:
    return f"{UNSEEN}:{inode}:{witness}"


def _current_origin(database: sqlite3.Connection, inode: int, row: ConversationRow) -> str | None:
    """The origin that a conversation should have now; None where its session was deleted."""
    names = row.name, row.name.rpartition(BRANCH_SIGN)[0]
    if session := database.execute(f"{_WITNESSES} WHERE id IN (?, ?)", names).fetchone():
        return _origin(inode, session[1])
    witness = row.origin.removeprefix(f"{UNSEEN}:{inode}:")
    if witness.isdecimal() and database.execute(_IS_HOLE, {"id": int(witness)}).fetchone()[0]:
        return None
    return UNSEEN
