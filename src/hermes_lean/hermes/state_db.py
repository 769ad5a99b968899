"""Keeps the archive in step with Hermes' own state.db, which is only ever read."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..archive.tables import Archive

UNSEEN = "hermes"  # the origin of a conversation that state.db has not been seen to hold
# A parent is also recorded for a subagent, and in later releases after `/new`. Neither continues it.
_SOURCE = """
    SELECT parent.id FROM sessions AS child LEFT JOIN sessions AS parent ON parent.id = child.parent_session_id
        AND (parent.end_reason IN ('compression', 'branched') OR child.model_config LIKE '%"_branched_from"%')
    WHERE child.id = ?
"""


def archive_path(home: Path) -> Path:
    return home / "hermes-lean" / "archive.db"


@contextmanager
def _state_db(home: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(f"{(home / 'state.db').resolve().as_uri()}?mode=ro", timeout=1, uri=True)) as database:
        yield database


def _origin(home: Path) -> str:
    """Names this very file: after state.db was replaced, a session's absence says nothing about the user's wishes."""
    return f"{UNSEEN}:{(home / 'state.db').stat().st_ino}"


def look_up(home: Path, session: str) -> tuple[str, str]:
    """The origin to archive a session under, and the session that it continues or branches from."""
    try:
        with _state_db(home) as database:
            row = database.execute(_SOURCE, (session,)).fetchone()
        return (_origin(home), row[0] or "") if row else (UNSEEN, "")
    except (sqlite3.Error, OSError):
        return UNSEEN, ""


def remove_unwanted(archive: Archive, home: Path, retention_days: int | None) -> list[str]:
    """Delete what the user deleted in Hermes, and what is past the retention period. Gives their names."""
    unwanted = archive.older_than(retention_days) if retention_days else []
    # Listed first, so that a conversation begun meanwhile cannot look deleted.
    conversations = [listed for listed in archive.conversations() if listed.origin.startswith(UNSEEN)]
    try:
        with _state_db(home) as database:
            sessions = {name for (name,) in database.execute("SELECT id FROM sessions")}
        origin = _origin(home)
    except (sqlite3.Error, OSError):
        pass
    else:
        archive.set_origin((c.id for c in conversations if c.name in sessions and c.origin != origin), origin)
        unwanted += [c for c in conversations if c.name not in sessions and c.origin == origin]
    archive.delete({listed.id for listed in unwanted})
    return sorted({listed.name for listed in unwanted})
