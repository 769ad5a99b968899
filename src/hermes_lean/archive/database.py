"""The connection to the archive's file: private, shared by threads, and doing little harm when the file is bad.

A file that is deleted or replaced is opened anew. One that is locked is waited for once. One that is damaged is left
alone, and every use fails at once, until the file changes. So does one that had no room for its migration, until there
is more room or some minutes have passed. Each error names its remedy.
"""

from __future__ import annotations

import logging
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import ArchiveError
from ..invocation import command
from .journal_mode import choose_journal_mode
from .migrations import MIGRATIONS, format_of, migrate

log = logging.getLogger("hermes_lean")

_WAIT_SECONDS = 1.5  # for another process's write, which takes milliseconds
_BRIEF_WAIT_SECONDS = 0.01  # once that wait was in vain, until a write succeeds
_PAUSE_SECONDS = 300  # after a migration that lacked room; the disk's free space does not show a raised quota
_ROOM_WORTH_A_TRY = 1 / 10  # of the file's size, freed since
_PRAGMAS = (
    "synchronous = NORMAL",
    "secure_delete = ON",  # deleted text is overwritten
    "journal_size_limit = 8388608",  # bytes; a log that one large result has blown up shrinks again
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_REMEDIES = {
    sqlite3.SQLITE_FULL: "free some disk space",
    sqlite3.SQLITE_IOERR: "check the disk and its free space",
    sqlite3.SQLITE_BUSY: "another process holds it",
    sqlite3.SQLITE_READONLY: "make the file and its folder writable",
}


class DamagedArchive(ArchiveError):
    """The file, or a conversation in it, holds something that we never wrote."""


class _Pause(NamedTuple):
    """A migration has failed for lack of room, after rewriting much of the file. It is not tried with each request."""

    error: str
    until: float
    file: int  # its inode
    free_bytes: float  # on the disk, from which on it is tried again

    def holds_for(self, path: Path) -> bool:
        has_room = shutil.disk_usage(path).free >= self.free_bytes
        return path.stat().st_ino == self.file and time.monotonic() < self.until and not has_room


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
        self._pause: _Pause | None = None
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

    def announce_loss(self, cause: str) -> None:
        """Say that messages which waited in memory will not be written: in the log, and with the next response."""
        text = (
            f"Messages that waited in memory for the archive {self.path} were dropped: {cause}. "
            "Those that the agent sends again are archived then."
        )
        with self._lock:
            if text not in self._notices:
                log.warning("hermes-lean: %s", text)
                self._notices.append(text)

    def end_pause(self) -> None:
        """Have the next use try a migration again that lacked room."""
        self._pause = None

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
            if self._pause and self._pause.holds_for(self.path):
                raise ArchiveError(self._pause.error)
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=self._wait_seconds, isolation_level=None, check_same_thread=False
        )
        connection.text_factory = lenient_text
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            self._migrate(connection)
            if self.path:
                choose_journal_mode(connection, self.path)
            connection.execute("PRAGMA foreign_keys = ON")  # only now: a migration replaces tables
        except BaseException:
            connection.close()
            raise
        self._damage = ""
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        is_upgrade = 0 < format_of(connection) < len(MIGRATIONS)
        try:
            migrate(connection)
        except sqlite3.Error as error:
            file = self._opened
            if not (self.path and file and is_upgrade and _code(error) in _NO_ROOM):
                raise
            connection.close()  # which gives the journal's room back
            text = f"{self.path}: {error} (its upgrade needs free disk space of about the file's size)"
            wanted = shutil.disk_usage(self.path).free + file.st_size * _ROOM_WORTH_A_TRY
            self._pause = _Pause(text, time.monotonic() + _PAUSE_SECONDS, file.st_ino, wanted)
            raise ArchiveError(text) from error

    def _explained(self, error: Exception) -> ArchiveError:
        """The error for the user. This is also where the connection adapts to it."""
        code = _code(error)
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


def _code(error: Exception) -> int:
    """SQLite's primary result code; 0 for an error that is not SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def lenient_text(stored: bytes) -> str:
    """A column's text. With the default, one damaged byte makes the whole query fail."""
    return stored.decode("utf-8", "replace")


def check_advice() -> str:
    """What to tell the user about a damaged file."""
    return f"`{command('archive check')}` saves what it can"
