"""Converts the conversations of format 1, in which each had its own copy of everything, into one commit each."""

from __future__ import annotations

import os
import sqlite3
from collections import defaultdict

from ..core.history.identity import attachments_suffix, calls_suffix
from ..wire.values import Json, as_list, as_object, as_text, get, try_json
from ..wire.view import Call
from .snapshot import Snapshot, dump_json

# Format 1's hashes were seeded with credentials that nobody stored, so they cannot be made anew. They become marks,
# behind a byte that says what they were. The first byte alone is a mark too, and says that there are such marks.
ANY = b"\x01"
TIP = b"\x02"
ASKED = b"\x03"
REPLY = b"\x04"
LINK = b"\x05"

_OPENING_MESSAGES = 2  # chats that have nothing to do with each other often share this many


def convert(database: sqlite3.Connection) -> None:
    """Fill the tables of format 2. A row that cannot be read costs only what it held."""
    searchable = _searchable(database)
    database.execute("DROP TABLE IF EXISTS passages")  # now, so that the new tables take its room
    sql = "SELECT id, name, origin, created, updated, state FROM conversations ORDER BY id"
    for conversation, name, origin, created, updated, state in database.execute(sql):
        marks = _marks(database, conversation)
        path = os.urandom(16) if marks else None  # no other conversation is known to have seen the same
        change = _change(database, conversation, as_object(try_json(state)), created if marks else 0)
        counting = "SELECT count(*) FROM requests WHERE conversation = ?"
        change["format_1"] = database.execute(counting, (conversation,)).fetchone()[0]
        # Its time is its start, so that a session which Hermes branched from it earlier still finds it.
        row = (conversation, conversation, created, path, path, dump_json(change))
        commit = database.execute("INSERT INTO commits VALUES (NULL, NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        database.execute(
            "INSERT INTO new_conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '{}')",
            (conversation, name, origin, created, updated, conversation, commit, path, path),
        )
        database.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?)", [(mark, commit) for mark in marks])
        database.execute(
            "INSERT INTO texts SELECT conversation, number, ?, at, ?, extra, text"
            " FROM originals WHERE conversation = ?",
            (commit, conversation not in searchable, conversation),
        )
        database.executemany(
            "UPDATE texts SET searchable = 1 WHERE writer = ? AND number = ?",
            [(conversation, number) for number in searchable.get(conversation, ())],
        )
        database.execute("DELETE FROM originals WHERE conversation = ?", (conversation,))  # the next takes its room


def _searchable(database: sqlite3.Connection) -> dict[int, set[int]]:
    """The numbers of the messages that each conversation had in the index, where the file has one."""
    numbers = defaultdict(set)
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'passages'").fetchone():
        for conversation, number in database.execute("SELECT DISTINCT rowid >> 32, number FROM passages"):
            numbers[conversation].add(number)
    return dict(numbers)


def _marks(database: sqlite3.Connection, conversation: int) -> list[bytes]:
    head = database.execute("SELECT tip, asked, reply FROM heads WHERE conversation = ?", (conversation,)).fetchone()
    if not head:
        return []
    links = database.execute("SELECT hash FROM links WHERE conversation = ?", (conversation,))
    return [ANY, TIP + head[0], ASKED + head[1], REPLY + head[2], *(LINK + link for (link,) in links)]


def _change(database: sqlite3.Connection, conversation: int, state: Json, found_at: float) -> Json:
    """`found_at` is when the conversation began, if it was found by its history and not by a name."""
    rows = database.execute("SELECT number, decisions FROM items WHERE conversation = ?", (conversation,))
    messages = {number: as_object(try_json(decisions)) for number, decisions in rows}
    copied = []
    sql = "SELECT number, at, extra FROM originals WHERE conversation = ?"
    for number, at, extra in database.execute(sql, (conversation,)):
        message = messages.setdefault(number, {})
        if isinstance(message.get("key"), str):
            message["key"] += _key_suffix(message, as_object(try_json(extra)))
        if at < found_at:
            copied.append(message)
    for number in range(1, max(messages, default=0) + 1):
        if not messages.get(number):
            messages[number] = {"number": number, "key": "lost", "role": "other"}
    if _was_copied_from_a_stranger(copied):
        _withdraw_copies(copied, state)
    rows = database.execute("SELECT anchor, record FROM hidden WHERE conversation = ?", (conversation,))
    hidden = {key: try_json(record) for key, record in rows}
    return Snapshot().change_to_values(state, messages) | ({"hidden": hidden} if hidden else {})


def _key_suffix(message: Json, extra: Json) -> str:
    """What a key has gained since: the arguments of calls with counted ids, and attachments."""
    if message.get("role") == "assistant":
        calls = as_list(extra.get("calls"))
        return calls_suffix([Call(*(as_text(get(call, key)) for key in ("id", "name", "arguments"))) for call in calls])
    return attachments_suffix(extra.get("raw"))


def _was_copied_from_a_stranger(copied: list[Json]) -> bool:
    """Whether a chat began as a copy of another with which it shared no more than an opening, such as a greeting."""
    later = copied[_OPENING_MESSAGES:]
    return bool(later) and not any("position" in message for message in later)


def _withdraw_copies(copied: list[Json], state: Json) -> None:
    """Keep another chat's messages from being recalled or carried. They stay in the file, and in an export."""
    foreign = [message for message in copied if "position" not in message and not message.get("withdrawn")]
    if not foreign:
        return
    for message in foreign:
        message["withdrawn"] = True
    state["summaries"] = []
    if state.get("carry"):
        state["carry"] = [0, "", ""]  # it belongs to no message now, so the next request makes it anew
