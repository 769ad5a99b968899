"""Format 1, in which each conversation had its own copy of everything, and the hashes by which it knew a history."""

from __future__ import annotations

import hashlib
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Step = str | Callable[[sqlite3.Connection], None]

# Format 1's hashes were seeded with credentials that nobody stored, so they cannot be made anew. They become marks,
# behind a byte that says what they were. The first byte alone is a mark too, and says that there are such marks.
ANY = b"\x01"
TIP = b"\x02"
ASKED = b"\x03"
REPLY = b"\x04"
LINK = b"\x05"

_MIN_TELLING_ID_CHARS = 20  # this and the next are the rule for a reply that names its conversation
_MIN_TELLING_TEXT_CHARS = 80
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)

STEPS = (
    """CREATE TABLE conversations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        created REAL NOT NULL,
        updated REAL NOT NULL,
        revision INTEGER NOT NULL,
        state TEXT NOT NULL
    )""",
    # Decisions change and originals never do, so they are kept apart.
    """CREATE TABLE items (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        decisions TEXT NOT NULL,
        PRIMARY KEY (conversation, number)
    ) WITHOUT ROWID""",
    # `text` is UTF-8 with lone surrogates passed through, which SQLite would refuse as TEXT.
    """CREATE TABLE originals (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        at REAL NOT NULL,
        extra TEXT NOT NULL,
        text BLOB NOT NULL,
        PRIMARY KEY (conversation, number)
    )""",
    # A file that was written in this format also has the full-text index `passages`, which format 2 drops.
    """CREATE TABLE requests (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        at REAL NOT NULL,
        record TEXT NOT NULL
    )""",
    "CREATE INDEX requests_by_conversation ON requests (conversation)",
    # For clients that name no conversation. All four blobs are hashes.
    """CREATE TABLE heads (
        conversation INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
        asked BLOB NOT NULL,
        tip BLOB NOT NULL,
        reply BLOB NOT NULL,
        has_tools INTEGER NOT NULL
    )""",
    "CREATE INDEX heads_by_tip ON heads (tip)",
    "CREATE INDEX heads_by_reply ON heads (reply)",
    """CREATE TABLE links (
        hash BLOB NOT NULL,
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        PRIMARY KEY (hash, conversation)
    ) WITHOUT ROWID""",
    "CREATE INDEX links_by_conversation ON links (conversation)",
    """CREATE TABLE hidden (
        conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
        anchor TEXT NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (conversation, anchor)
    )""",
)

# A damaged file is repaired in its own format, and the migration keeps only conversations that have a row.
NAME_THE_NAMELESS = """
    INSERT OR IGNORE INTO conversations
    SELECT DISTINCT conversation, 'recovered-' || conversation, 'recovered', 0, strftime('%s'), 1, '{}' FROM originals
    WHERE typeof(conversation) = 'integer'
"""


class End(NamedTuple):
    """A way in which a conversation of this format may have ended in a request's history."""

    covered: int  # how many of the request's messages it has had
    has_reply: bool  # its last reply is among them
    mark: bytes


class OldHistory:
    """A request's messages as this format hashed them: a chain of links, seeded with the credentials alone.

    Only a request has those credentials, so this part of the migration runs at each conversation's next request.
    """

    def __init__(self, credentials: str, messages: Sequence[Any]) -> None:
        self._seed = _digest(b"", credentials)
        self._ends: list[End] = []
        self._reply_keys: list[str] = []
        telling = []  # the end at the latest reply, if that says enough
        counts: Counter[bytes] = Counter()
        link = self._seed
        for covered, message in enumerate(messages, 1):
            content = _content(message)
            link = _digest(link, f"{message.role} {content}")
            if message.role == "assistant":
                reply = _digest(self._seed, content)
                counts[reply] += 1
                self._reply_keys.append(f"{reply.hex()} {counts[reply]}")
                is_telling = len(content) >= (_MIN_TELLING_ID_CHARS if message.calls else _MIN_TELLING_TEXT_CHARS)
                telling = [End(covered, True, REPLY + reply)] if is_telling and covered > 1 else []
            if counts:  # what comes before the first reply, anyone may have said
                self._ends += [End(covered, True, TIP + link), End(covered, False, ASKED + link)]
        self._ends += telling

    def ends(self, server_id: str) -> list[End]:
        """The ends to look for, the best last. Where the server keeps the history, its id for that is the only one."""
        return [End(0, True, LINK + _digest(self._seed, f"server {server_id}"))] if server_id else sorted(self._ends)

    def rekeyed(self, hidden: Mapping[str, Any], reply_keys: Sequence[str]) -> dict[str, Any]:
        """The changes that put the hidden rounds of this history under today's keys."""
        records: dict[str, Any] = {}
        for old, new in zip(self._reply_keys, reply_keys, strict=True):
            if old in hidden:
                records |= {new: hidden[old], old: {}}
        return records


def _content(message: Any) -> str:
    if message.calls:
        return " ".join(sorted(call.id for call in message.calls))
    if message.role == "assistant":
        return "".join(_THOUGHTS.sub("", message.text).split())
    return f"{message.call_id} {message.media} {message.text.strip()}"


def _digest(before: bytes, text: str) -> bytes:
    return hashlib.sha256(before + text.encode("utf-8", "surrogatepass")).digest()[:16]
