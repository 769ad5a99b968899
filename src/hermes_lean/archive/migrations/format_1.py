"""Format 1, in which each conversation had its own copy of everything."""

import sqlite3
from collections.abc import Callable

Step = str | Callable[[sqlite3.Connection], None]

# Format 1's hashes were seeded with credentials that nobody stored, so they cannot be made anew. They become marks,
# behind a byte that says what they were. The first byte alone is a mark too, and says that there are such marks.
ANY = b"\x01"
TIP = b"\x02"
ASKED = b"\x03"
REPLY = b"\x04"
LINK = b"\x05"

STEPS = (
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

# A damaged file is repaired in its own format, and the migration keeps only conversations that have a row.
NAME_THE_NAMELESS = """
    INSERT OR IGNORE INTO conversations
    SELECT DISTINCT conversation, 'recovered-' || conversation, 'recovered', 0, strftime('%s'), 1, '{}' FROM originals
    WHERE typeof(conversation) = 'integer'
"""
