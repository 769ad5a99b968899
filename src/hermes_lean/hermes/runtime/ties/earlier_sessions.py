"""One person's earlier sessions, read from Hermes' state.db through Hermes' own full-text index.

So there is no index of ours to build or to clean: sessions from before the plugin are in it, and a deleted one is not.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from ....core.conventions import JSON_MARK
from ....core.history.earlier.source import EarlierMessage
from ....core.language import authors
from ....core.language.words import unstemmed_query
from ....core.messages import Author
from ....core.wording import without_quotes
from ....errors import ArchiveError
from ....wire.values import as_list, as_text, get, try_json
from ....wire.view import Role
from ...state_db import opened
from . import persons

Row = tuple[Any, ...]

_MAX_MESSAGE_CHARS = 100_000  # the rest of a longer one was pasted
_IDENTITY = ("user_id", "chat_id", "chat_type")

# A subagent or a job that the TUI starts has the TUI for its source, and a kanban worker has the CLI.
_SESSIONS = """
    SELECT id, source, {identity} FROM sessions WHERE id IN (SELECT value FROM json_each(?))
    AND id NOT GLOB 'cron_*' AND instr(coalesce(model_config, ''), '"_delegate_from"') = 0
"""
_CHILDREN = "SELECT id, parent_session_id FROM sessions WHERE parent_session_id > ''"
_INDEXED = "messages_fts JOIN messages ON id = messages_fts.rowid WHERE messages_fts MATCH :query"
_KANBAN_WORKERS = f"SELECT session_id FROM {_INDEXED} AND role = 'user'"
_KANBAN_OPENING = '^"work kanban task"'
_HAVING = f"""
    SELECT id, session_id, role = 'user' FROM {_INDEXED}
    AND messages_fts.rowid > :after AND role IN ('user', :other_role) {{scans}} ORDER BY messages_fts.rowid DESC
"""
# The index can find any word that is in a text of plain ASCII, which has as many bytes as characters.
_UNINDEXED = """
    SELECT id, session_id, role = 'user', CAST(content AS BLOB) FROM messages
    WHERE role IN ('user', 'assistant') AND content > ''
    AND (NOT :has_index OR length(content) < length(CAST(content AS BLOB))) ORDER BY id DESC
"""
# Hermes writes messages again, under a new date: a compression those that it keeps, and a branch those of its parent.
# Such a copy has an original, and was written in one go with its neighbour, where people take seconds.
_SAID = """
    SELECT id, session_id, timestamp, role, CAST(content AS BLOB) FROM messages AS said
    WHERE {condition} AND role IN ('user', 'assistant') AND (active OR {compacted}) AND timestamp >= ?
    AND NOT (
        EXISTS (
            SELECT 1 FROM messages WHERE id < said.id AND role = said.role AND content = said.content
            AND session_id = said.session_id AND active = 0 AND {compacted}
            UNION ALL
            SELECT 1 FROM messages WHERE id < said.id AND role = said.role AND content = said.content
            AND session_id = parent_of(said.session_id)
        ) AND EXISTS (
            SELECT 1 FROM messages WHERE id IN (said.id - 1, said.id + 1)
            AND (timestamp - said.timestamp) * (id - said.id) < 0.25
        )
    ) ORDER BY id
"""


@dataclass(frozen=True)
class Reach:
    """Which earlier sessions a running one may see."""

    home: Path
    session: str
    person: str
    since: float = 0.0  # nothing older is read
    day_of: Callable[[float], date] = date.fromtimestamp  # in the user's time zone

    @contextmanager
    def open(self) -> Iterator[StoredSessions]:
        """Those sessions as they are now. Raises `ArchiveError` where state.db cannot be read."""
        try:
            with opened(self.home) as (database, _):
                yield StoredSessions(database, self)
        except (sqlite3.Error, OSError) as error:
            raise ArchiveError(f"{self.home / 'state.db'}: {error}") from error


class StoredSessions:
    """`EarlierSessions` on an open state.db."""

    def __init__(self, database: sqlite3.Connection, reach: Reach) -> None:
        self._database = database
        self._reach = reach
        self._columns: dict[str, set[str]] = {}
        self._is_own: dict[str, bool] = {}  # by session, as far as that was looked up
        self._parents: dict[str, str] = dict(database.execute(_CHILDREN))
        database.create_function("parent_of", 1, self._parents.get, deterministic=True)

    def having(self, words: Sequence[str], limit: int, *, users_after: int | None = None) -> dict[int, bool]:
        if not self._is_at_home:
            return {}
        queries = {word: unstemmed_query(word) if self._has_index else "" for word in words}
        query = " AND ".join(f"({query})" for query in queries.values() if query)
        scanned = [word for word in words if not queries[word]]
        rows = self._from_index(query, scanned, users_after) if query else self._from_scan(scanned, users_after)
        return {number: bool(is_users) for number, _, is_users in islice(self._in_reach(rows, limit), limit)}

    def read(self, numbers: Collection[int]) -> list[EarlierMessage]:
        return list(self._said("id IN (SELECT value FROM json_each(?))", len(numbers), json.dumps(list(numbers))))

    def following(self, message: EarlierMessage, limit: int) -> list[EarlierMessage]:
        later = self._said("session_id = ? AND +id > ? AND role = 'user'", limit, message.session, message.number)
        return list(islice(later, limit))

    def _from_index(self, query: str, scanned: Sequence[str], users_after: int | None) -> Iterator[Row]:
        patterns = {f"word{place}": f"%{word}%" for place, word in enumerate(scanned)}
        sql = _HAVING.format(scans="".join(f" AND content LIKE :{name}" for name in patterns))
        other_role = "assistant" if users_after is None else "user"
        return self._database.execute(
            sql, {"query": query, "after": users_after or 0, "other_role": other_role} | patterns
        )

    def _from_scan(self, words: Sequence[str], users_after: int | None) -> Iterator[Row]:
        first = words[0] if words else ""
        for number, session, is_users, text in self._unindexed:
            if users_after is not None and number <= users_after:
                return
            if (is_users or users_after is None) and first in text and all(word in text for word in words):
                yield number, session, is_users

    @cached_property
    def _unindexed(self) -> list[Row]:
        """The texts in which the index may miss a word, latest first. SQLite would read the file anew for each word."""
        rows = self._database.execute(_UNINDEXED, {"has_index": self._has_index})
        return [(*row, content.lower().decode("utf-8", "replace")) for *row, content in rows]

    @cached_property
    def _has_index(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM sqlite_master WHERE name = 'messages_fts'").fetchone())

    @cached_property
    def _is_at_home(self) -> bool:
        """Whether the running session is the person's. Nothing is in reach where it is another's, resumed here."""
        self._look_up({self._reach.session})
        return self._is_own[self._reach.session]

    @cached_property
    def _kanban_workers(self) -> set[str]:
        rows = self._database.execute(_KANBAN_WORKERS, {"query": _KANBAN_OPENING}) if self._has_index else ()
        return {session for (session,) in rows}

    def _in_reach(self, rows: Iterator[Row], at_once: int) -> Iterator[Row]:
        """Those rows whose second column names one of the person's other sessions."""
        while self._is_at_home and (batch := list(islice(rows, at_once))):
            self._look_up({row[1] for row in batch})
            yield from (row for row in batch if self._is_own[row[1]] and row[1] != self._reach.session)

    def _look_up(self, sessions: set[str]) -> None:
        """Find out which of these are the person's. Asking about all sessions would slow every request down."""
        unknown = {session for session in sessions if session not in self._is_own}
        if not unknown:
            return
        while parents := {self._parents[child] for child in unknown if child in self._parents} - unknown:
            unknown |= parents
        identity = ", ".join(self._column("sessions", name) for name in _IDENTITY)
        rows = self._database.execute(_SESSIONS.format(identity=identity), (json.dumps(list(unknown)),))
        own = {session for session, *place in rows if persons.person_of(*place) == self._reach.person}
        own -= self._kanban_workers
        while copies := {child for child in own if self._parents.get(child, child) not in own}:
            own -= copies  # a branch starts with its parent's messages
        self._is_own.update({session: session in own for session in unknown})

    def _said(self, condition: str, at_once: int, *values: object) -> Iterator[EarlierMessage]:
        """The messages that meet a condition, without copies and without what the user undid."""
        sql = _SAID.format(condition=condition, compacted=self._column("messages", "compacted"))
        rows = self._database.execute(sql, (*values, self._reach.since))
        for number, session, at, role, content in self._in_reach(rows, at_once):
            if content and (text := _own_words(Role(role), content.decode("utf-8", "replace"))):
                yield EarlierMessage(number, session, self._reach.day_of(at), role == "user", text)

    def _column(self, table: str, name: str) -> str:
        """The name, or NULL where an earlier release of Hermes lacks that column."""
        if table not in self._columns:
            self._columns[table] = {row[1] for row in self._database.execute(f"PRAGMA table_info({table})")}
        return name if name in self._columns[table] else "NULL"


def _own_words(role: Role, content: str) -> str:
    """What a message's author wrote: no picture, attached file, skill or summary, and nothing that we quoted."""
    if content.startswith(JSON_MARK):
        content = "\n".join(as_text(get(part, "text")) for part in as_list(try_json(content.removeprefix(JSON_MARK))))
    text = without_quotes(content)
    spans = [span for span in authors.split(role, text) if span.author in (Author.USER, Author.ASSISTANT)]
    unnamed = (span for span in spans if not span.label)  # one with a speaker's name was written in a group
    return "\n".join(text[span.start : span.stop] for span in unnamed)[:_MAX_MESSAGE_CHARS]
