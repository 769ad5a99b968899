"""Recognises a conversation that has had no request since the archive had format 1, by the hashes of that time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from ..archive import format_1 as marks
from ..archive.evidence import Evidence, Place
from ..core.history.identity import is_random_id, key_of, without_thoughts
from ..core.messages import StoredMessage
from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .history import digest

_MIN_TELLING_ID_CHARS = 20  # this and the next are format 1's own rule for a reply that names its conversation
_MIN_TELLING_TEXT_CHARS = 80
_MIN_SHARED_CHARS = 48  # from the first question on; more than "Thanks" and "You're welcome"


class Match(NamedTuple):
    """The end of a conversation of format 1, and how a request relates to it."""

    place: Place
    covered: int  # how many of the request's messages it has had
    has_reply: bool  # its last reply is among them


class OldHistory:
    """A history as format 1 hashed it: a chain of links, seeded with the credentials alone."""

    def __init__(self, credentials: str, messages: Sequence[WireMessage]) -> None:
        self._seed = digest(b"", credentials)
        self._links: list[bytes] = []
        self._reply_keys: list[str] = []
        self._first_reply = len(messages)
        self._telling_reply: tuple[int, bytes] | None = None  # the latest reply's place and hash, if it is telling
        counts: Counter[bytes] = Counter()
        link = self._seed
        for place, message in enumerate(messages):
            content = _content(message)
            link = digest(link, f"{message.role} {content}")
            self._links.append(link)
            if message.role is Role.ASSISTANT:
                reply = digest(self._seed, content)
                counts[reply] += 1
                self._reply_keys.append(f"{reply.hex()} {counts[reply]}")
                self._first_reply = min(self._first_reply, place)
                is_telling = len(content) >= (_MIN_TELLING_ID_CHARS if message.calls else _MIN_TELLING_TEXT_CHARS)
                self._telling_reply = (place, reply) if is_telling and place else None

    def find(self, evidence: Evidence) -> Match | None:
        """The only conversation that ended in this history, if there is one."""
        candidates = [(place + 1, True, marks.TIP + link) for place, link in enumerate(self._links)]
        candidates += [(place + 1, False, marks.ASKED + link) for place, link in enumerate(self._links)]
        if self._telling_reply:
            candidates.append((self._telling_reply[0] + 1, True, marks.REPLY + self._telling_reply[1]))
        candidates = sorted(candidate for candidate in candidates if candidate[0] > self._first_reply)
        for number, places in reversed(evidence.marked([mark for _, _, mark in candidates])):
            covered, has_reply, _ = candidates[number]
            if len(places) == 1:
                return Match(places[0], covered, has_reply)
        return None

    def find_kept(self, evidence: Evidence, server_id: str) -> Match | None:
        """The conversation whose history the server keeps under this id."""
        found = evidence.marked([marks.LINK + digest(self._seed, f"server {server_id}")])
        return Match(found[0][1][0], 0, has_reply=True) if found else None

    def rekeyed(self, hidden: Mapping[str, Json], reply_keys: Sequence[str]) -> dict[str, Json]:
        """The changes that put the hidden rounds of this history under today's keys."""
        records: dict[str, Json] = {}
        for old, new in zip(self._reply_keys, reply_keys, strict=True):
            if old in hidden:
                records |= {new: hidden[old], old: {}}
        return records


def bears_out(messages: Sequence[WireMessage], stored_messages: Sequence[StoredMessage]) -> bool:
    """Whether a history may have a conversation that one of format 1's hashes led it to.

    Those hashes cover only what the client last sent. So where the conversation holds more than the history does, the
    two must share a call with a random id, or a question and what followed it.
    """
    keys = [key_of(message) for message in messages]
    stored_keys = {stored.key for stored in stored_messages if not stored.withdrawn}
    if stored_keys.issubset(keys):
        return True
    shared = [message for message, key in zip(messages, keys, strict=True) if key in stored_keys]
    if any(is_random_id(call.id) for message in shared for call in message.calls):
        return True
    from_question = dropwhile(lambda message: message.role is Role.ASSISTANT, shared)
    return sum(len(message.text) for message in from_question) >= _MIN_SHARED_CHARS


def _content(message: WireMessage) -> str:
    if message.calls:
        return " ".join(sorted(call.id for call in message.calls))
    if message.role is Role.ASSISTANT:
        return "".join(without_thoughts(message.text).split())
    return f"{message.call_id} {message.media} {message.text.strip()}"
