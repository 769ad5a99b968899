"""Reads whole sessions from Hermes' state.db, one at a time, in the form of `hermes sessions export`."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path

from ..core.conventions import JSON_MARK
from ..core.language import authors
from ..core.messages import Author
from ..core.wording import without_quotes
from ..errors import LeanError
from ..wire.values import Json, as_list, as_text, get, try_json
from ..wire.view import Role

_BULK_SECONDS = 1e-5  # rows that are written at once are a microsecond apart, or keep their old times
_ACTIVE_SINCE = """
    SELECT id FROM sessions
    WHERE (SELECT max(timestamp) FROM messages WHERE session_id = sessions.id) >= ? ORDER BY started_at
"""


def session_ids(home: Path, since: float) -> list[str]:
    """The sessions with a message at that time or later, oldest first."""
    if not (home / "state.db").exists():
        return []
    with reading(home) as database:
        return [row["id"] for row in database.execute(_ACTIVE_SINCE, (since,))]


def read_session(home: Path, session_id: str) -> Json:
    """A session as it was held: with what a compression took out, and without what the user undid."""
    with reading(home) as database:
        session = dict(database.execute("SELECT * FROM sessions WHERE id = ?", (session_id,)).fetchone() or {})
        rows = database.execute("SELECT * FROM messages WHERE session_id = ? ORDER BY id", (session_id,))
        return session | {"messages": list(_as_held(list(map(dict, rows))))}


@contextmanager
def reading(home: Path) -> Iterator[sqlite3.Connection]:
    """A profile's state.db, for a command that must leave no trace. Its errors become one for the user."""
    path = (home / "state.db").resolve()
    # Even a read-only connection leaves WAL files beside a database that has none.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda raw: raw.decode("utf-8", "replace")
            yield database
    except sqlite3.Error as error:
        raise LeanError(f"cannot read {path}: {error}") from None


def _as_held(rows: Sequence[Json]) -> Iterator[Json]:
    """A compression marks every row as compacted, then writes its summary and what it kept again, all at once."""
    compacted: set[tuple[str, str]] = set()
    for place, row in enumerate(rows):
        text = as_text(row.get("api_content") or row["content"])
        calls = as_list(try_json(row["tool_calls"] or ""))
        # A copy of a call or a result may have been shortened, so its id stands for it.
        call_id = row["tool_call_id"] or (as_text(get(calls[0], "id")) if calls else "")
        key = (row["role"], call_id or without_quotes(as_text(row["content"])))
        is_copy = bool(compacted) and _was_written_in_bulk(rows, place) and (key in compacted or _is_summary(text))
        if row.get("compacted"):
            compacted.add(key)
        if not is_copy and (row.get("active", True) or row.get("compacted")):
            content = try_json(text.removeprefix(JSON_MARK)) if text.startswith(JSON_MARK) else text
            yield row | {"content": content, "tool_calls": calls or None}


def _was_written_in_bulk(rows: Sequence[Json], place: int) -> bool:
    neighbours = pairwise(rows[max(place - 1, 0) : place + 2])
    return any(later["timestamp"] - earlier["timestamp"] < _BULK_SECONDS for earlier, later in neighbours)


def _is_summary(text: str) -> bool:
    return any(span.author is Author.SUMMARY for span in authors.split(Role.USER, text))
