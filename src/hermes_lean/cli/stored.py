"""What `archive`, `savings` and `show` share: finding the archive, and a conversation in it."""

from __future__ import annotations

import argparse
import time
from contextlib import suppress
from pathlib import Path

from ..archive.conversation_store import NAME_SIGN, ConversationStore
from ..archive.tables import Archive, ConversationRow
from ..errors import ArchiveError, LeanError
from ..hermes.locate import find_home
from ..hermes.state_db import archive_path, remove_unwanted
from ..invocation import command


def add_archive_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME", help="the Hermes profile whose archive to use")
    parser.add_argument("--archive", metavar="FILE", type=Path, help="an archive elsewhere, such as a proxy's")


def open_archive(args: argparse.Namespace, *, as_it_is: bool = False) -> Archive:
    """The archive that the options name. A profile's first loses what was deleted in Hermes since its last request."""
    if args.archive and not args.archive.is_file():
        raise LeanError(f"there is no archive at {args.archive}")
    if args.archive:
        return Archive(args.archive)
    home = find_home(args.profile)
    archive = archive_of(home)
    if not as_it_is:
        with suppress(ArchiveError):  # one that cannot be written can still be read
            remove_unwanted(archive, home, None)
    return archive


def archive_of(home: Path) -> Archive:
    """A profile's archive. Looking creates nothing: where there is none yet, an empty one stands in."""
    path = archive_path(home)
    return Archive(path if path.exists() else None)


def named(archive: Archive, name: str) -> ConversationRow:
    """The conversation with this name, or the only one whose name starts so."""
    if exact := archive.find(name):
        return exact
    alike = [row for row in archive.conversations() if name and row.name.startswith(name)]
    alike = [row for row in alike if row.name.rpartition(NAME_SIGN)[0] == name] or alike  # a client's own name
    if len(alike) != 1:
        problem = f"{len(alike)} conversations start with" if alike else "no archived conversation is named"
        raise LeanError(f"{problem} {name!r}; `{command('archive list')}` shows them")
    return alike[0]


def store_of(archive: Archive, row: ConversationRow) -> ConversationStore:
    """A listed conversation, loaded."""
    store = ConversationStore(archive, row.name)
    store.open_at(row)
    return store


def when(timestamp: float) -> str:
    """A time for a listing, in the local zone."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp))
