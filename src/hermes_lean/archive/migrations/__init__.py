"""The archive's formats. `PRAGMA user_version` counts the migrations applied.

A released one never changes, and so imports no code that does.
"""

from __future__ import annotations

import sqlite3

from ...errors import ArchiveError
from . import format_1, format_2, format_3

MIGRATIONS: tuple[tuple[format_1.Step, ...], ...] = (format_1.STEPS, format_2.STEPS, format_3.STEPS)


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
