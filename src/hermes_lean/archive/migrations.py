"""The archive's format. `PRAGMA user_version` counts the migrations applied; a released one never changes."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from ..errors import ArchiveError
from .format_1 import convert

Step = str | Callable[[sqlite3.Connection], None]

_FORMAT_1: tuple[Step, ...] = (
    """CREATE TABLE conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        created REAL NOT NULL,
        updated REAL NOT NULL,
        revision INTEGER NOT NULL,
        state TEXT NOT NULL
    )""",
    # Decisions change and originals never do, so they are kept apart.
    """CREATE TABLE items (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        decisions TEXT NOT NULL,
        PRIMARY KEY (conversation, number)
    ) WITHOUT ROWID""",
    # `text` is UTF-8 with lone surrogates passed through, which SQLite would refuse as TEXT.
    """CREATE TABLE originals (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        at REAL NOT NULL,
        extra TEXT NOT NULL,
        text BLOB NOT NULL,
        PRIMARY KEY (conversation, number)
    )""",
    # A file that was written in this format also has the full-text index `passages`, which format 2 drops.
    """CREATE TABLE requests (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        at REAL NOT NULL,
        record TEXT NOT NULL
    )""",
    "CREATE INDEX requests_by_conversation ON requests (conversation)",
    # For clients that name no conversation. All four blobs are hashes.
    """CREATE TABLE heads (
        conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
        asked BLOB NOT NULL,
        tip BLOB NOT NULL,
        reply BLOB NOT NULL,
        has_tools INTEGER NOT NULL
    )""",
    "CREATE INDEX heads_by_tip ON heads (tip)",
    "CREATE INDEX heads_by_reply ON heads (reply)",
    """CREATE TABLE links (
        hash BLOB NOT NULL,
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        PRIMARY KEY (hash, conversation)
    ) WITHOUT ROWID""",
    "CREATE INDEX links_by_conversation ON links (conversation)",
    """CREATE TABLE hidden (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        anchor TEXT NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (conversation, anchor)
    )""",
)

# A process of the release before may still have the file open. Each of its writes names a table or a column that is
# gone, so it fails whole; the process then opens the file again, finds a newer format, and goes on in memory.
_FORMAT_2: tuple[Step, ...] = (
    # `usage` repeats a few fields of the state. `path` and `asked` are NULL where a host names the conversation.
    """CREATE TABLE new_conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        created REAL NOT NULL,
        updated REAL NOT NULL,
        family INTEGER NOT NULL,
        tip INTEGER NOT NULL,
        path BLOB,
        asked BLOB,
        usage TEXT NOT NULL DEFAULT '{}'
    )""",
    # `writer` is the conversation that made a commit, which a branch may outlive. Only the commit that follows a
    # reply has a `path`. No id is ever used twice, so a sighting of a deleted commit leads nowhere.
    # An erased commit has no `change`, and an erased text no `writer`: see erasing.py.
    """CREATE TABLE commits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent INTEGER,
        writer INTEGER NOT NULL,
        family INTEGER NOT NULL,
        at REAL NOT NULL,
        path BLOB,
        asked BLOB,
        change TEXT
    )""",
    # `text` is UTF-8 with lone surrogates passed through, which SQLite would refuse as TEXT.
    """CREATE TABLE texts (
        writer INTEGER,
        number INTEGER NOT NULL,
        commit_id INTEGER NOT NULL,
        at REAL NOT NULL,
        searchable INTEGER NOT NULL,
        extra TEXT NOT NULL,
        text BLOB NOT NULL,
        UNIQUE (writer, number)
    )""",
    """CREATE TABLE sightings (
        tag INTEGER NOT NULL,
        family INTEGER NOT NULL,
        writer INTEGER NOT NULL,
        commit_id INTEGER NOT NULL,
        PRIMARY KEY (tag, family, writer)
    ) WITHOUT ROWID""",
    """CREATE TABLE marks (
        hash BLOB NOT NULL,
        commit_id INTEGER NOT NULL,
        PRIMARY KEY (hash, commit_id)
    ) WITHOUT ROWID""",
    "CREATE TABLE erased (bytes INTEGER NOT NULL)",
    "INSERT INTO erased VALUES (0)",
    convert,
    *(f"DROP TABLE IF EXISTS {table}" for table in ("items", "originals", "heads", "links", "hidden", "conversations")),
    "ALTER TABLE new_conversations RENAME TO conversations",
    "CREATE INDEX conversations_by_tip ON conversations (tip)",
    "CREATE INDEX conversations_by_update ON conversations (updated)",
    "CREATE INDEX conversations_by_path ON conversations (path)",
    "CREATE INDEX conversations_by_asked ON conversations (asked)",
    "CREATE INDEX commits_by_parent ON commits (parent)",
    "CREATE INDEX commits_by_path ON commits (path) WHERE path IS NOT NULL",
    "CREATE INDEX marks_by_commit ON marks (commit_id)",
)

MIGRATIONS = (_FORMAT_1, _FORMAT_2)


def migrate(database: sqlite3.Connection, target: int | None = None) -> None:
    """Bring a file to the newest format, or to `target`. It is one transaction, so a kill halfway changes nothing."""
    target = target or len(MIGRATIONS)
    if format_of(database) == target:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")  # another process may be migrating too
        version = format_of(database)
        if version > target:
            raise ArchiveError(f"the archive has format {version}, from a newer hermes-lean; upgrade this one")
        for steps in MIGRATIONS[version:target]:
            for step in steps:
                if isinstance(step, str):
                    database.execute(step)
                else:
                    step(database)
        database.execute(f"PRAGMA user_version = {target}")


def format_of(database: sqlite3.Connection) -> int:
    """The file's format; 0 for a new one."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])
