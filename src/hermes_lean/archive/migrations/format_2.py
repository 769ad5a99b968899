"""Format 2: a tree of commits. Each conversation of format 1 becomes one commit."""

from __future__ import annotations

import hashlib
import json
import os
import re
import sqlite3
from collections import defaultdict
from contextlib import suppress
from typing import Any

from .format_1 import ANY, ASKED, LINK, REPLY, TIP, Step

Json = dict[str, Any]

_PAYLOAD_FIELDS = ("url", "image_url", "data", "file_data", "file_id", "file_url")
_OPENING_MESSAGES = 2  # chats that have nothing to do with each other often share this many


def _convert(database: sqlite3.Connection) -> None:
    """Fill the tables of format 2. A row that cannot be read costs only what it held."""
    searchable = _searchable(database)
    database.execute("DROP TABLE IF EXISTS passages")  # now, so that the new tables take its room
    sql = "SELECT id, name, origin, created, updated, state FROM conversations ORDER BY id"
    for conversation, name, origin, created, updated, state in database.execute(sql):
        marks = _marks(database, conversation)
        path = os.urandom(16) if marks else None  # no other conversation is known to have seen the same
        change = _change(database, conversation, _object(state), created if marks else 0)
        counting = "SELECT count(*) FROM requests WHERE conversation = ?"
        change["format_1"] = database.execute(counting, (conversation,)).fetchone()[0]
        # Its time is its start, so that a session which Hermes branched from it earlier still finds it.
        row = (conversation, conversation, created, path, path, dump(change))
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
    messages = {number: _object(decisions) for number, decisions in rows}
    copied = []
    sql = "SELECT number, at, extra FROM originals WHERE conversation = ?"
    for number, at, extra in database.execute(sql, (conversation,)):
        message = messages.setdefault(number, {})
        if isinstance(message.get("key"), str):
            parts = _object(extra)
            is_reply = message.get("role") == "assistant"
            with suppress(TypeError, KeyError):  # damaged calls
                message["key"] += (
                    _calls_suffix(parts.get("calls", [])) if is_reply else _attachments_suffix(parts.get("raw"))
                )
        if at < found_at:
            copied.append(message)
    for number in range(1, max(messages, default=0) + 1):
        if not messages.get(number):
            messages[number] = {"number": number, "key": "lost", "role": "other"}
    if _was_copied_from_a_stranger(copied):
        _withdraw_copies(copied, state)
    rows = database.execute("SELECT anchor, record FROM hidden WHERE conversation = ?", (conversation,))
    places = {number: message.pop("position", None) for number, message in sorted(messages.items())}
    return {
        "state": {name: [0, 0, dump(value)] for name, value in state.items()},
        "messages": {number: messages[number] for number in places},
        "moved": [[number, 1, place] for number, place in places.items() if place is not None],
        "hidden": {key: _parsed(record) for key, record in rows},
    }


def _calls_suffix(calls: list[Json]) -> str:
    """What a key has gained in format 2 where the calls' ids are not random: a hash of their arguments."""
    ids = [re.sub(r"[\W_]+", "", call["id"]) for call in calls]
    if all(len(plain) >= 16 and len(re.findall(r"[^\W\d_]\d", plain)) >= 3 for plain in ids):
        return ""
    digests = []
    for call in calls:
        parsed = _parsed(call["arguments"] or "{}")
        arguments = call["arguments"] if parsed is None else json.dumps(parsed, sort_keys=True)
        digests.append(f"{call['name']} {_digest(arguments)}")
    return "+" + _digest(" ".join(sorted(digests)))


def _attachments_suffix(raw: Any) -> str:
    """What the key of a message with attachments has gained: a hash of them."""
    payloads = []
    pending = [raw]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            payloads += [inner for name, inner in value.items() if name in _PAYLOAD_FIELDS and isinstance(inner, str)]
            pending += value.values()
    text = "".join(re.sub(r"\Adata:[^,]{0,194},", "", payload) + "\0" for payload in payloads)
    return "+" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16] if payloads else ""


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _object(text: str) -> Json:
    return value if isinstance(value := _parsed(text), dict) else {}


def dump(value: object) -> str:
    """A value as JSON without spaces."""
    return json.dumps(value, separators=(",", ":"))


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


# A process of the release before may still have the file open. Each of its writes names a table or a column that is
# gone, so it fails whole; the process then opens the file again, finds a newer format, and goes on in memory.
STEPS: tuple[Step, ...] = (
    # `usage` repeats a few fields of the state. `path` and `asked` are NULL where a host names the conversation.
    """CREATE TABLE new_conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        created REAL NOT NULL,
        updated REAL NOT NULL,
        family INTEGER NOT NULL,
        tip INTEGER NOT NULL,
        path BLOB,
        asked BLOB,
        usage TEXT NOT NULL DEFAULT '{}'
    )""",
    # `writer` is the conversation that made a commit, which a branch may outlive. Only the commit that follows a
    # reply has a `path`. No id is ever used twice, so a sighting of a deleted commit leads nowhere.
    # An erased commit has no `change`, and an erased text no `writer`: see erasing.py.
    """CREATE TABLE commits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent INTEGER,
        writer INTEGER NOT NULL,
        family INTEGER NOT NULL,
        at REAL NOT NULL,
        path BLOB,
        asked BLOB,
        change TEXT
    )""",
    # `text` is UTF-8 with lone surrogates passed through, which SQLite would refuse as TEXT.
    """CREATE TABLE texts (
        writer INTEGER,
        number INTEGER NOT NULL,
        commit_id INTEGER NOT NULL,
        at REAL NOT NULL,
        searchable INTEGER NOT NULL,
        extra TEXT NOT NULL,
        text BLOB NOT NULL,
        UNIQUE (writer, number)
    )""",
    """CREATE TABLE sightings (
        tag INTEGER NOT NULL,
        family INTEGER NOT NULL,
        writer INTEGER NOT NULL,
        commit_id INTEGER NOT NULL,
        PRIMARY KEY (tag, family, writer)
    ) WITHOUT ROWID""",
    """CREATE TABLE marks (
        hash BLOB NOT NULL,
        commit_id INTEGER NOT NULL,
        PRIMARY KEY (hash, commit_id)
    ) WITHOUT ROWID""",
    "CREATE TABLE erased (bytes INTEGER NOT NULL)",
    "INSERT INTO erased VALUES (0)",
    _convert,
    *(f"DROP TABLE IF EXISTS {table}" for table in ("items", "originals", "heads", "links", "hidden", "conversations")),
    "ALTER TABLE new_conversations RENAME TO conversations",
    "CREATE INDEX conversations_by_tip ON conversations (tip)",
    "CREATE INDEX conversations_by_update ON conversations (updated)",
    "CREATE INDEX conversations_by_path ON conversations (path)",
    "CREATE INDEX conversations_by_asked ON conversations (asked)",
    "CREATE INDEX commits_by_parent ON commits (parent)",
    "CREATE INDEX commits_by_path ON commits (path) WHERE path IS NOT NULL",
    "CREATE INDEX marks_by_commit ON marks (commit_id)",
)
