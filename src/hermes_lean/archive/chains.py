"""The hash chains that lead from a history to its conversation, and the rounds that a client never saw."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from ..wire.values import Json
from .tables import Archive

_MOST_CANDIDATES = 256
_HEADS = "SELECT name, asked, tip, reply, has_tools FROM heads JOIN conversations ON id = heads.conversation"


class Head(NamedTuple):
    """Where a conversation stands."""

    name: str
    asked: bytes  # the last link of its latest request
    tip: bytes  # the link of the reply to that; `asked` where none came
    reply: bytes  # its latest reply, hashed without the history
    has_tools: bool


class Chains:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._database = archive, archive.database

    def known_depth(self, links: Sequence[bytes]) -> int:
        """How many of a history's links some conversation has had."""
        with self._database.reading() as database:
            sql = "SELECT 1 FROM links WHERE hash = ? LIMIT 1"
            depths = range(len(links), 0, -1)
            return next((depth for depth in depths if database.execute(sql, (links[depth - 1],)).fetchone()), 0)

    def heads(self, column: Literal["tip", "reply"], value: bytes) -> list[Head]:
        return self._heads(f"WHERE {column} = ?", value)

    def holders(self, link: bytes) -> list[Head]:
        return self._heads("JOIN links USING (conversation) WHERE hash = ?", link)

    def hidden(self, name: str) -> dict[str, Json]:
        with self._database.reading() as database:
            sql = "SELECT anchor, record FROM hidden JOIN conversations ON id = conversation WHERE name = ?"
            return {anchor: json.loads(record) for anchor, record in database.execute(sql, (name,))}

    def fork(self, source: str, name: str, origin: str) -> None:
        self._archive.fork(source, name, origin)
        with self._database.writing() as database:
            database.execute(
                "INSERT INTO hidden SELECT new.id, anchor, record FROM conversations new, conversations old"
                " JOIN hidden ON conversation = old.id WHERE new.name = ? AND old.name = ?",
                (name, source),
            )

    def advance(self, head: Head, links: Iterable[bytes], hidden: Mapping[str, Json]) -> None:
        """An empty record removes its anchor. Does nothing where the conversation was deleted meanwhile."""
        with self._database.writing() as database:
            if not (listed := self._archive.find(head.name)):
                return
            database.execute("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?, ?)", (listed.id, *head[1:]))
            database.executemany("INSERT OR IGNORE INTO links VALUES (?, ?)", ((link, listed.id) for link in links))
            for anchor, record in hidden.items():
                database.execute("DELETE FROM hidden WHERE conversation = ? AND anchor = ?", (listed.id, anchor))
                if record:
                    database.execute("INSERT INTO hidden VALUES (?, ?, ?)", (listed.id, anchor, json.dumps(record)))

    def _heads(self, clause: str, value: bytes) -> list[Head]:
        with self._database.reading() as database:
            sql = f"{_HEADS} {clause} ORDER BY id DESC LIMIT {_MOST_CANDIDATES}"
            return list(map(Head._make, database.execute(sql, (value,))))
