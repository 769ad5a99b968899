"""Chooses between SQLite's write-ahead log (WAL), which is faster, and its rollback journal, which is safe anywhere."""

from __future__ import annotations

import sqlite3
from pathlib import Path

# Before these releases, a checkpoint that overlaps another process's write can damage the file:
# https://sqlite.org/wal.html#walresetbug
_FIXED_SINCE = (3, 51, 3)
_FIXED_IN_OLDER_SERIES = {(3, 44): 6, (3, 50): 7}

# WAL needs memory that all users of the file share, which a file system of the network or of a virtual machine's
# host does not give. These are known to be local.
_LOCAL_FILE_SYSTEMS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay")
_MOUNTS = Path("/proc/mounts")


def choose_journal_mode(connection: sqlite3.Connection, path: Path) -> None:
    """Put the file into the mode that is safe for it. While another process has it open, it may keep the other."""
    mode = "WAL" if _has_fix(sqlite3.sqlite_version_info) and _is_local(path) else "DELETE"
    try:
        connection.execute(f"PRAGMA journal_mode = {mode}")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise


def _has_fix(version: tuple[int, int, int]) -> bool:
    first_fixed = _FIXED_IN_OLDER_SERIES.get(version[:2])
    return version >= _FIXED_SINCE or (first_fixed is not None and version[2] >= first_fixed)


def _is_local(path: Path) -> bool:
    """Whether the file is known to be on a local disk. Only Linux says so."""
    try:
        mounts = [line.split() for line in _MOUNTS.read_text("utf-8", "replace").splitlines()]
    except OSError:
        return False
    kinds = {Path(folder.replace("\\040", " ")): kind for _, folder, kind, *_ in mounts}
    nearest = next(filter(kinds.__contains__, path.resolve().parents), None)
    return nearest is not None and kinds[nearest] in _LOCAL_FILE_SYSTEMS
