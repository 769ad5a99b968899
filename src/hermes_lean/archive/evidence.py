"""What the archive knows about who has seen what, for finding the conversation that a request belongs to.

A *sighting* says that a conversation got to something with a certain fingerprint, such as a transcript or a call id.
Sightings stay when their conversation is deleted: what two chats have had must never seem to be only one's.
A *mark* is a hash that leads straight to a commit, such as that of a server's id for a response.

While the file cannot be used, a second archive in memory takes what would have gone into it. That one has no
messages, so it only ever leads to a conversation that is still open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from sqlite3 import Connection
from typing import Literal, NamedTuple, TypeVar

from ..errors import ArchiveError
from .tables import Archive, Commit, Head, Point, Trace, tag_of, write_trace

Row = TypeVar("Row")

_MAX_HOLDERS = 32  # of one point; enough to find one that no other request is using
_PLACE = "commits.id, commits.family, commits.writer, commits.path, commits.asked"


class Place(NamedTuple):
    """A commit at which a reply had just been given."""

    commit: int  # 0 for one that is not in the file yet
    family: int
    writer: int
    point: Point


class Evidence:
    """The look-ups of the finder. None fails, and each goes by an index."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._stand_in: Archive | None = None

    @property
    def has_stand_in(self) -> bool:
        """Whether some traces are only in memory."""
        return self._stand_in is not None

    def is_complete(self) -> bool:
        """Whether the file can be read, so that what is not found has not been recorded."""
        try:
            self._archive.find("")
        except ArchiveError:
            return False
        return True

    def sightings(self, fingerprint: int) -> list[Place | None]:
        """Where something was seen, twice at most. None stands for anywhere but at a reply that is still archived."""
        sql = f"""
            SELECT sightings.family, {_PLACE} FROM sightings LEFT JOIN commits ON id = commit_id WHERE tag = ? LIMIT 2
        """
        places: list[Place | None] = []
        copies = set()  # the stand-in repeats some of what the file has
        for archive, rows in self._ask(lambda database: database.execute(sql, (tag_of(fingerprint),)).fetchall()):
            places += [
                self._place(archive, row[1:]) if row[4] else None for row in rows if (row[0], row[4]) not in copies
            ]
            copies = {(row[0], row[4]) for row in rows}
        return places

    def only_place(self, fingerprint: int) -> Place | None:
        """The reply at which something was seen, if it was seen nowhere else."""
        places = self.sightings(fingerprint)
        return places[0] if len(places) == 1 else None

    def is_sighted_without(self, fingerprint: int, lacking: int, but: int) -> bool:
        """Whether any family `but` one has seen the first fingerprint and not the second."""
        sql = """
            SELECT 1 FROM sightings AS first WHERE tag = ? AND family != ?
            AND NOT EXISTS (SELECT 1 FROM sightings WHERE tag = ? AND family = first.family AND writer = first.writer)
        """
        values = (tag_of(fingerprint), but, tag_of(lacking))
        return any(row for _, row in self._ask(lambda database: database.execute(sql, values).fetchone()))

    def deepest(self, paths: Sequence[bytes]) -> tuple[int, Place] | None:
        """The last of these paths at which some conversation was given a reply: its place in the list, and where."""

        def look(database: Connection) -> tuple[int, tuple[int, int, int, bytes, bytes]] | None:
            sql = f"SELECT {_PLACE} FROM commits WHERE path = ? ORDER BY id DESC LIMIT 1"
            for place in reversed(range(len(paths))):
                if row := database.execute(sql, (paths[place],)).fetchone():
                    return place, row
            return None

        found = [(hit[0], self._place(archive, hit[1])) for archive, hit in self._ask(look) if hit]
        return max(found, key=lambda hit: hit[0], default=None)

    def marked(self, marks: Sequence[bytes]) -> list[tuple[int, list[Place]]]:
        """Those of the marks that lead somewhere: their places in the list, and their latest two commits."""
        sql = (
            f"SELECT {_PLACE} FROM marks JOIN commits ON id = commit_id WHERE hash = ? ORDER BY commit_id DESC LIMIT 2"
        )
        found: dict[int, list[Place]] = {}
        for archive, rows in self._ask(lambda database: [database.execute(sql, (mark,)).fetchall() for mark in marks]):
            for place, commits in enumerate(rows):
                if commits:
                    found[place] = [self._place(archive, row) for row in commits] + found.get(place, [])
        return sorted(found.items())

    def holders(self, column: Literal["path", "asked"], values: Sequence[bytes]) -> list[tuple[int, str, int]]:
        """The conversations that now stand at one of these: the value's place in the list, their name and their id."""
        sql = f"SELECT name, id FROM conversations WHERE {column} = ? ORDER BY id DESC LIMIT {_MAX_HOLDERS}"

        def look(database: Connection) -> list[tuple[int, str, int]]:
            return [
                (place, name, conversation)
                for place, value in enumerate(values)
                for name, conversation in database.execute(sql, (value,))
            ]

        return [holder for _, holders in self._ask(look) for holder in holders]

    def record(self, trace: Trace, family: int = 0, commit: int = 0) -> None:
        """Enter the trace of a request that is not archived. Its marks lead to `commit`."""
        if not (trace.sightings or trace.marks):
            return
        try:
            with self._archive.database.writing() as database:
                write_trace(database, Trace(None, trace.sightings), family, 0, 0)
                write_trace(database, Trace(None, marks=trace.marks), family, 0, commit)
        except ArchiveError:
            with self._ensure_stand_in().database.writing() as database:
                write_trace(database, Trace(None, trace.sightings), family, 0, 0)

    def stand_in_for(self, head: Head, traces: Iterable[Trace]) -> None:
        """Keep the traces of a conversation whose commits could not be written."""
        archive = self._ensure_stand_in()
        row = archive.find(head.name)
        twin = Head(head.name, "", head.family, row.id if row else 0, row.tip if row else 0, head.point)
        archive.save(twin, [Commit(trace=trace) for trace in traces])

    def drop_stand_in(self) -> None:
        """The file has caught up."""
        if self._stand_in:
            self._stand_in.database.close()
        self._stand_in = None

    def _ensure_stand_in(self) -> Archive:
        self._stand_in = self._stand_in or Archive(None)
        return self._stand_in

    def _ask(self, look: Callable[[Connection], Row]) -> Iterator[tuple[Archive, Row]]:
        """The answers of the file, if it can be read, and of its stand-in, if there is one."""
        for archive in filter(None, (self._archive, self._stand_in)):
            # The conversation's store meets the same error, and tells the user.
            with suppress(ArchiveError):
                with archive.database.reading() as database:
                    answer = look(database)
                yield archive, answer

    def _place(self, archive: Archive, row: tuple[int, int, int, bytes, bytes]) -> Place:
        commit, family, writer, path, asked = row
        if archive is not self._archive:
            return Place(0, family, 0, Point(path, asked))
        return Place(commit, family, writer, Point(path, asked))
