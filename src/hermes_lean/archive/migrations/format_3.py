"""Format 3: notes are blocks of kind, subject and text, causes are codes, and a request's figures name their commit.

It is not released yet, so a new table is one more statement at the end of `STEPS`.

A process of the release before may still have the file open. It can neither load, add to nor delete a conversation
without naming `commits.change` or `conversations.usage`. Both are gone, so it fails whole; it then opens the file
again, finds a newer format, and goes on in memory.
"""

from __future__ import annotations

import json
import re
import sqlite3
from bisect import bisect_right
from collections import defaultdict, deque
from contextlib import suppress
from itertools import accumulate
from typing import Any

from .format_2 import dump

_DAMAGE = (ValueError, TypeError, AttributeError, LookupError)  # such a row stays as it is, for `archive check`
_REQUEST_FIELDS = {"sent_system", "sent_tools", "sent_parts", "sent_through", "stock"}
_REWRITTEN_FIELDS = ("layout_due", "break_due", "carry", "window_source")
_LEARNED = {
    "limits_basis": "basis",
    "learned_window": "window",
    "learned_cap": "cap",
    "limits_until": "until",
    "learned_media_bytes": "media_bytes",
    "script_scale": "non_latin_scale",
} | {name: name for name in ("guess_answers", "suspected_window", "answer_room", "scale", "fixed_scale", "reported")}
_NEW_NAMES = {old: f"learned.{new}" for old, new in _LEARNED.items()} | {"sent_other_script": "sent_non_latin"}

# The words of formats 1 and 2, which this is the last code to read.
_CAUSES = {
    "first request": "first_request",
    "reset": "reset",
    "lean is on": "switched_on",
    "lean is off": "switched_off",
    "model changed to": "model_changed",
    "settings changed": "settings_changed",
    "the full prompt is too large for the window": "prompt_too_large",
    "pins changed": "pins_changed",
    "compaction": "compaction",
    "the cache had expired": "cache_expired",
    "loaded": "tool_loaded",
    "full schema of": "schema_completed",
    "host changed": "host_changed",
}
_BLOCK_START = re.compile(r'\n\n(?=<lean:quote source="|\(Hint from the host: )')
_RULES = re.compile(r'<lean:quote source="rules in (.*) \((m\d+)\), which hold')
_PUSH = re.compile(r"\A\(Hint .*(?:reply with its call and nothing else|[Cc]all (?:it )?again|Try once more)", re.S)


def _convert(database: sqlite3.Connection) -> None:
    """Copy each commit. Rows that grew in place would leave stray copies of their text, which no deletion finds."""
    records: dict[tuple[int, float], deque[int]] = defaultdict(deque)  # a coarse clock gives several one time
    for rowid, writer, at, text in database.execute("SELECT rowid, conversation, at, record FROM requests").fetchall():
        records[writer, at].append(rowid)
        with suppress(*_DAMAGE):
            record = json.loads(text)
            record["break_reason"] = _reason(record.pop("cache_break", ""))
            database.execute("UPDATE requests SET record = ? WHERE rowid = ?", (dump(record), rowid))
    fields: dict[int, dict[str, str]] = {}  # for each commit, the old JSON text of `_REWRITTEN_FIELDS`
    for *row, text in database.execute("SELECT * FROM old_commits ORDER BY id"):
        commit, parent, writer, _, at = row[:5]
        fields[commit] = fields.get(parent, {})
        with suppress(*_DAMAGE):
            change = json.loads(text)
            state = change.get("state", {})
            if count := change.pop("format_1", 0):
                _claim_first_records(database, commit, writer, change, count)
            elif records.get((writer, at)) and _REQUEST_FIELDS.isdisjoint(state):
                _claim(database, records[writer, at].popleft(), commit)
            if parent is None:
                compactions = json.loads(state["compactions"][2]) if "compactions" in state else ()
                state = {"reading": _whole(1), "compaction_count": _whole(len(compactions))} | state
            fields[commit] = _rewrite_state(state, fields[commit])
            if "push" in _rewrite_notes(change.get("messages", {})):
                state["guarded"] = _whole(True)  # a turn that is under way has it in view
            if state:
                change["state"] = {_NEW_NAMES.get(name, name): edit for name, edit in state.items()}
            text = dump(change)
        database.execute("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, text))


def _rewrite_state(state: dict[str, Any], before: dict[str, str]) -> dict[str, str]:
    """Change one commit's edits in place. Gives the old texts as of this commit, for its children to edit."""
    texts = {}
    for name in state.keys() & _REWRITTEN_FIELDS:
        front, back, middle = state[name]
        old = before.get(name, "")
        texts[name] = old[:front] + middle + old[len(old) - back :]
        value = json.loads(texts[name])
        if name == "window_source":
            state["learned.is_inferred"] = _whole(value == "the server's usage, which showed silent truncation")
        elif name == "carry":
            state[name] = _whole(value and [*value, _rules_in(value[1] + value[2])])
        else:
            state[name] = _whole(_reason(value))
    return before | texts if texts else before


def _rewrite_notes(messages: dict[str, Any]) -> set[str]:
    """Split one commit's notes into blocks, in place, and give their kinds."""
    for message in messages.values():
        if "note" in message:
            text = message.pop("note")
            message["notes"] = list(map(_note, _BLOCK_START.split(text))) if text else None
    return {note[0] for message in messages.values() for note in message.get("notes") or ()}


def _claim_first_records(database: sqlite3.Connection, commit: int, writer: int, change: Any, count: int) -> None:
    """A conversation of format 1 became one commit, with the contents of its last request only."""
    sql = "SELECT rowid, at, record FROM requests WHERE conversation = ? ORDER BY rowid LIMIT ?"
    records = database.execute(sql, (writer, count)).fetchall()
    last_size = sum(json.loads(change["state"]["sent_parts"][2]).values())
    if records and json.loads(records[-1][2])["sent"] == last_size:
        _claim(database, records.pop()[0], commit)
    sql = "SELECT at FROM texts WHERE writer = ? AND commit_id = ? ORDER BY number"
    times = list(accumulate((at for (at,) in database.execute(sql, (writer, commit))), max))
    for rowid, at, _ in records:
        newest = bisect_right(times, at)
        is_reply = change["messages"].get(str(newest), {}).get("role") == "assistant"
        _claim(database, rowid, commit, newest - 1 if is_reply else newest)


def _claim(database: sqlite3.Connection, rowid: int, commit: int, newest: int | None = None) -> None:
    database.execute("UPDATE requests SET commit_id = ?, newest = ? WHERE rowid = ?", (commit, newest, rowid))


def _note(text: str) -> tuple[str, str, str]:
    if _RULES.match(text):
        return "folder_rules", _rules_in(text)[0], text
    if text.startswith('<lean:quote source="archived passages'):
        return "passages", "", text
    if _PUSH.match(text):
        return "push", "", text
    return "skill_list" if "All skills, by category:" in text else "hint", "", text


def _rules_in(text: str) -> list[str]:
    return [f"{message} {name}" for name, message in _RULES.findall(text)]


def _reason(phrase: str) -> tuple[str, str] | None:
    known = ((code, phrase.removeprefix(words).strip()) for words, code in _CAUSES.items() if phrase.startswith(words))
    return next(known, None)


def _whole(value: object) -> tuple[int, int, str]:
    """The edit that replaces a field."""
    return 0, 0, dump(value)


STEPS = (
    "ALTER TABLE conversations RENAME COLUMN usage TO habits",
    # `newest` is set where the commit lacks the request's contents, and is the number of its newest message.
    "ALTER TABLE requests ADD COLUMN commit_id INTEGER",
    "ALTER TABLE requests ADD COLUMN newest INTEGER",
    "ALTER TABLE commits RENAME TO old_commits",
    """CREATE TABLE commits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent INTEGER,
        writer INTEGER NOT NULL,
        family INTEGER NOT NULL,
        at REAL NOT NULL,
        path BLOB,
        asked BLOB,
        delta TEXT
    )""",
    "UPDATE sqlite_sequence SET name = 'commits' WHERE name = 'old_commits'",  # no id is ever used twice
    _convert,
    "DROP TABLE old_commits",
    "CREATE INDEX commits_by_parent ON commits (parent)",
    "CREATE INDEX commits_by_path ON commits (path) WHERE path IS NOT NULL",
    "CREATE TABLE pins (person TEXT PRIMARY KEY, texts TEXT NOT NULL)",  # a JSON list, for all of a person's sessions
)
