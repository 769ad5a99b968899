"""Keeps the archive in step with Hermes' own state.db, which is only ever read.

A session that is missing there was deleted by the user, or the file was replaced, as by an older backup. To tell which,
a conversation's origin names the file and a *witness*: the id of the session's first message. Hermes never uses an id
twice, so a deletion leaves a hole at the witness. In a restored file that id is still to come, or is another's.
The origin also names the session, where the conversation has another name.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..archive.conversation_store import BRANCH_SIGN
from ..archive.tables import Archive, ConversationRow
from .config import PLUGIN

UNSEEN = "hermes"  # the origin of a conversation that state.db has not been seen to hold

# Hermes leaves a name with this ending out of a profile's clone, and keeps it in a backup, as it does with state.db.
_PRIVATE_FOLDER = "private.sock"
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
_SESSION_OF_MESSAGE = """
    SELECT session_id FROM messages WHERE role = 'user' AND id >= :first
    ORDER BY (instr(:text, content) > 0) * length(content) DESC, id DESC LIMIT 1
"""
_WAS_RUNNING = """
    SELECT :at BETWEEN min(timestamp) - 60 AND max(timestamp) + 60 FROM messages WHERE session_id = :session
"""


class SessionFacts(NamedTuple):
    """What state.db says about a session."""

    origin: str = UNSEEN  # to archive it under
    parent: str = ""  # the session that it continues or branches from
    started: float | None = None  # when it did so


def archive_path(home: Path) -> Path:
    """The profile's archive. One that lies where formats 1 and 2 had it is moved there first."""
    earlier = home / PLUGIN / "archive.db"
    path = earlier.parent / _PRIVATE_FOLDER / earlier.name
    try:
        if earlier.is_file() and not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            # The file itself goes last, so that a move which was cut short is taken up again, and its log is not lost.
            for file in (*earlier.parent.glob("archive.db?*"), *earlier.parent.glob("vectors.db*"), earlier):
                with suppress(FileNotFoundError):  # another process is moving them too
                    file.rename(path.with_name(file.name))
    except OSError:
        return earlier
    return path


def look_up(home: Path, session: str) -> SessionFacts:
    """What state.db says about a session; the defaults where it cannot be read or lacks it."""
    with suppress(sqlite3.Error, OSError), opened(home) as (database, inode):
        if row := database.execute(f"{_WITNESSES} WHERE id = ?", (session,)).fetchone():
            source = database.execute(_SOURCE, (session,)).fetchone() or ()
            return SessionFacts(_origin(inode, row[1]), *source)
    return SessionFacts()


def next_message(home: Path) -> int:
    """The id that Hermes will give its next message."""
    with suppress(sqlite3.Error, OSError), opened(home) as (database, _):
        return int(database.execute(f"SELECT {_LAST_ID} + 1").fetchone()[0])
    return 0


def origin_by_message(home: Path, text: str, first: int) -> str | None:
    """The origin for a request that came without its session's id, and whose latest user message is `text`.

    Hermes stores a message before it sends it. So of those from the id `first` on, it is the newest that fits best.
    """
    values = {"text": text.encode("utf-8", "replace").decode(), "first": first}
    with suppress(sqlite3.Error, OSError), opened(home) as (database, inode):
        if row := database.execute(f"{_WITNESSES} WHERE id = ({_SESSION_OF_MESSAGE})", values).fetchone():
            return _origin(inode, row[1], row[0])
    return None


def remove_unwanted(archive: Archive, home: Path, retention_days: int | None) -> None:
    """Delete what the user deleted in Hermes, what a clone took along, and what is past the retention period."""
    unwanted = {row.id for row in archive.older_than(retention_days)} if retention_days else set()
    # Listed first, so that a conversation begun meanwhile cannot look deleted.
    conversations = [row for row in archive.conversations() if row.origin.startswith(UNSEEN)]
    origins = {}
    unseen = []
    with suppress(sqlite3.Error, OSError), opened(home) as (database, inode):
        for row in conversations:
            origin = _current_origin(database, inode, row)
            if origin is None:
                unwanted.add(row.id)
            elif origin != row.origin:
                origins[row.id] = origin
            if origin == UNSEEN:
                unseen.append(row)
    unwanted.update(_of_other_profiles(home, unseen))
    archive.set_origins(origins)
    archive.delete(unwanted)


@contextmanager
def opened(home: Path) -> Iterator[tuple[sqlite3.Connection, int]]:
    """The database as it is at one moment, and the number of its file."""
    path = (home / "state.db").resolve()
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", timeout=_WAIT_SECONDS, uri=True)) as database:
        database.execute("BEGIN")
        yield database, path.stat().st_ino


def _origin(inode: int, witness: int, session: str = "") -> str:
    return f"{UNSEEN}:{inode}:{witness}:{session}".removesuffix(":")


def _current_origin(database: sqlite3.Connection, inode: int, row: ConversationRow) -> str | None:
    """The origin that a conversation should have now; None where its session was deleted."""
    _, file, witness, session = [*row.origin.split(":", 3), "", "", ""][:4]
    names = session or row.name, row.name.rpartition(BRANCH_SIGN)[0]
    if found := database.execute(f"{_WITNESSES} WHERE id IN (?, ?)", names).fetchone():
        return _origin(inode, found[1], session)
    if file == str(inode) and witness.isdecimal() and database.execute(_IS_HOLE, {"id": int(witness)}).fetchone()[0]:
        return None
    return _origin(0, 0, session) if session else UNSEEN


def _of_other_profiles(home: Path, unseen: list[ConversationRow]) -> Iterator[int]:
    """Those conversations that began in another profile's session. A clone copied them before the archive had moved."""
    if not (unseen and home.parent.name == "profiles"):
        return
    for other in {home.parents[1], *home.parent.glob("*")} - {home}:
        with suppress(sqlite3.Error, OSError), opened(other) as (database, _):
            for row in unseen:
                values = {"session": row.name.partition(BRANCH_SIGN)[0], "at": row.created}
                if database.execute(_WAS_RUNNING, values).fetchone()[0]:
                    yield row.id
