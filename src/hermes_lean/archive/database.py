"""The connection to the archive's file: private, shared by threads, and doing little harm when the file is bad.

A file that is deleted or replaced is opened anew. One that is locked is waited for once. One that is damaged is left
alone, and every use fails at once, until the file changes. Each error names its remedy.
"""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ..errors import ArchiveError
from ..invocation import command
from .journal_mode import choose_journal_mode
from .migrations import migrate

_WAIT_SECONDS = 1.5  # for another process's write, which takes milliseconds
_BRIEF_WAIT_SECONDS = 0.01  # once that wait was in vain, until a write succeeds
_PRAGMAS = (
    "synchronous = NORMAL",
    "secure_delete = ON",  # deleted text is overwritten
    "journal_size_limit = 8388608",  # bytes; a log that one large result has blown up shrinks again
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_REMEDIES = {
    sqlite3.SQLITE_FULL: "free some disk space",
    sqlite3.SQLITE_IOERR: "check the disk and its free space",
    sqlite3.SQLITE_BUSY: "another process holds it",
    sqlite3.SQLITE_READONLY: "make the file and its folder writable",
}


class DamagedArchive(ArchiveError):
    """The file, or a conversation in it, holds something that we never wrote."""


class Database:
    """One SQLite file, opened on first use. Without a path, it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.generation = 0  # rises whenever what was read earlier can no longer be relied on
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._wait_seconds = _WAIT_SECONDS
        self._opened: os.stat_result | None = None  # of the file that the connection has
        self._damage = ""  # the error to give for as long as the file is as in `_damaged_file`
        self._damaged_file: object = None
        self._notices: list[str] = []

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """The connection, for statements that all see the file as it was at one moment."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The connection, for changes that are made all together or not at all."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection
        self._set_wait(_WAIT_SECONDS)

    def maintain(self, statement: str) -> None:
        """Run a statement that cannot be part of a transaction."""
        with self._connected() as connection:
            connection.execute(statement)

    def take_notices(self) -> list[str]:
        """What has happened to the file that the user has not been told yet."""
        with self._lock:
            notices = self._notices
            self._notices = []
            return notices

    def close(self) -> None:
        """Close the connection. The next use opens another."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._connection and self._connection.in_transaction:  # it is part of this thread's outer one
                yield self._connection
                return
            with self._connected() as connection, connection:
                connection.execute(begin)
                yield connection

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._damage and self._damaged_file == self._file_stamp():
                raise DamagedArchive(self._damage)
            try:
                self._follow_file()
                self._connection = self._connection or self._connect()
                yield self._connection
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                raise self._explained(error) from error

    def _follow_file(self) -> None:
        """Let go of a file that is no longer at its path. What was written to it would be lost without a word."""
        if not (self.path and self._opened):
            return
        try:
            if os.path.samestat(self._opened, self.path.stat()):
                return
        except FileNotFoundError:
            pass
        self._let_go()
        self._notices.append(
            f"The archive {self.path} was deleted or replaced while in use, and has been opened anew. "
            "What only the old file held can no longer be recalled."
        )

    def _let_go(self) -> None:
        self.close()
        self._opened = None
        self.generation += 1

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():  # closing any descriptor of the file would drop this process's locks on it
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))  # SQLite gives its journal the same mode
            self._opened = self.path.stat()
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=self._wait_seconds, isolation_level=None, check_same_thread=False
        )
        connection.text_factory = lenient_text
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            migrate(connection)
            if self.path:
                choose_journal_mode(connection, self.path)
            connection.execute("PRAGMA foreign_keys = ON")  # only now: a migration replaces tables
        except BaseException:
            connection.close()
            raise
        self._damage = ""
        return connection

    def _explained(self, error: Exception) -> ArchiveError:
        """The error for the user. This is also where the connection adapts to it."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        text = f"{self.path}: {error}"
        if code in _REMEDIES:
            text += f" ({_REMEDIES[code]})"
        # Python cannot decode SQLite's message where that quotes a damaged schema.
        if code in _DAMAGE or isinstance(error, UnicodeDecodeError):
            text += f" ({check_advice()}; or move the file aside, and a new one is started)"
            self._let_go()
            self._damage = text
            self._damaged_file = self._file_stamp()
            return DamagedArchive(text)
        if code == sqlite3.SQLITE_BUSY:
            self._set_wait(_BRIEF_WAIT_SECONDS)
        elif self.path:
            self.close()  # the user may mend its rights before the next try
        return ArchiveError(text)

    def _set_wait(self, seconds: float) -> None:
        with self._lock:
            if self._connection and seconds != self._wait_seconds:
                self._connection.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
            self._wait_seconds = seconds

    def _file_stamp(self) -> object:
        with suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_ino, status.st_size, status.st_mtime_ns
        return None


def lenient_text(stored: bytes) -> str:
    """A column's text. With the default, one damaged byte makes the whole query fail."""
    return stored.decode("utf-8", "replace")


def check_advice() -> str:
    """What to tell the user about a damaged file."""
    return f"`{command('archive check')}` saves what it can"
