"""The archive's format. `PRAGMA user_version` counts the migrations applied; a released one never changes."""

from __future__ import annotations

import sqlite3

from ..errors import ArchiveError

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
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
        # The upper 32 bits of a rowid are the conversation, so that a search can never leave its own.
        """CREATE VIRTUAL TABLE passages USING fts5(
            text, number UNINDEXED, start UNINDEXED, stop UNINDEXED, tokenize = 'porter unicode61 remove_diacritics 2'
        )""",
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
    ),
)


def migrate(database: sqlite3.Connection) -> None:
    if _version(database) == len(MIGRATIONS):
        return
    with database:
        database.execute("BEGIN IMMEDIATE")  # another process may be migrating too
        version = _version(database)
        if version > len(MIGRATIONS):
            raise ArchiveError(f"the archive has format {version}, from a newer hermes-lean; upgrade this one")
        for statements in MIGRATIONS[version:]:
            for statement in statements:
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
