"""Removes commits so that none of their text stays in the file, at a cost that follows their own size.

SQLite's `secure_delete` overwrites a deleted row. But a DELETE also makes it even out the neighbouring pages, which
leaves stray copies of *other* rows in their unused space, and those are never overwritten. Appending rows and
shrinking them moves nothing. So the rows that hold text are only blanked, and once half of the file is blank, it is
written anew without them.
"""

from __future__ import annotations

import sqlite3

from .database import Database

_MIN_RECLAIMED_BYTES = 1_000_000  # less is not worth writing the file anew

_UNSHARED = """
    SELECT parent, writer, length(delta) FROM commits WHERE id = :id AND delta IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM commits WHERE parent = :id)
    AND NOT EXISTS (SELECT 1 FROM conversations WHERE tip = :id)
"""
_BLANK_COMMIT = "UPDATE commits SET parent = NULL, at = 0, path = NULL, asked = NULL, delta = NULL WHERE id = ?"
_OF_COMMITS = "WHERE writer = ? AND commit_id >= ?"


def erase_unshared(database: sqlite3.Connection, commit: int) -> None:
    """Blank a commit and its ancestors, up to the first that another commit or a conversation rests on."""
    erased_bytes = 0
    first_erased = {}  # of each conversation that wrote some of them
    while row := database.execute(_UNSHARED, {"id": commit}).fetchone():
        database.execute(_BLANK_COMMIT, (commit,))
        database.execute("DELETE FROM marks WHERE commit_id = ?", (commit,))
        parent, writer, size = row
        erased_bytes += size
        first_erased[writer] = commit
        commit = parent
    for values in first_erased.items():
        sql = f"SELECT total(length(text) + length(extra)) FROM texts {_OF_COMMITS}"
        erased_bytes += int(database.execute(sql, values).fetchone()[0])
        database.execute(f"UPDATE texts SET writer = NULL, at = 0, extra = '', text = x'' {_OF_COMMITS}", values)
    database.execute("UPDATE erased SET bytes = bytes + ?", (erased_bytes,))


def reclaim_if_due(database: Database) -> None:
    """Give the room of blanked rows back, once they have held half as much as the file's size."""
    with database.reading() as connection:
        sql = "SELECT bytes, page_count * page_size FROM erased, pragma_page_count, pragma_page_size"
        erased_bytes, file_bytes = connection.execute(sql).fetchone()
    if erased_bytes >= max(file_bytes / 2, _MIN_RECLAIMED_BYTES):
        reclaim(database)


def reclaim(database: Database) -> None:
    """Write the file anew without its blanked rows. If that is cut short, it stays due."""
    with database.writing() as connection:
        connection.execute("DELETE FROM commits WHERE delta IS NULL")
        connection.execute("DELETE FROM texts WHERE writer IS NULL")
    database.maintain("VACUUM")
    with database.writing() as connection:
        connection.execute("UPDATE erased SET bytes = 0")
