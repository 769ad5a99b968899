"""The connection to the archive's file: private, shared by threads, and with errors that name their remedy."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import ArchiveError
from .migrations import migrate

_BUSY_SECONDS = 3.0
_REMEDIES = {
    sqlite3.SQLITE_FULL: "free some disk space",
    sqlite3.SQLITE_IOERR: "check the disk and its free space",
    sqlite3.SQLITE_BUSY: "another process holds it",
    sqlite3.SQLITE_CORRUPT: "move the file aside, and a new one is started",
    sqlite3.SQLITE_NOTADB: "move the file aside, and a new one is started",
    sqlite3.SQLITE_READONLY: "make the file and its folder writable",
}


class Database:
    def __init__(self, path: Path | None) -> None:
        """Without a path, it lives in memory."""
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                if self.path:
                    self.close()  # the user may replace the file before the next try
                remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
                raise ArchiveError(f"{self.path}: {error}" + (f" ({remedy})" if remedy else "")) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():  # closing any descriptor of the file would drop this process's locks on it
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite gives the WAL the same mode
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _switch_to_wal(connection)
            for pragma in (
                "synchronous = NORMAL",
                "foreign_keys = ON",
                "secure_delete = ON",
                "journal_size_limit = 8388608",
            ):
                connection.execute(f"PRAGMA {pragma}")
            migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """This pragma ignores the busy timeout when two processes create the file at once."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
