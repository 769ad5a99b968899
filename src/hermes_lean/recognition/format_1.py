"""Recognises a conversation that has had no request since the archive had format 1, by the hashes of that time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..archive.evidence import Evidence, Place
from ..archive.migrations import format_1 as marks
from ..core.language.thoughts import without_thoughts
from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .history import digest

_MIN_TELLING_ID_CHARS = 20  # this and the next are format 1's own rule for a reply that names its conversation
_MIN_TELLING_TEXT_CHARS = 80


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


def _content(message: WireMessage) -> str:
    if message.calls:
        return " ".join(sorted(call.id for call in message.calls))
    if message.role is Role.ASSISTANT:
        return "".join(without_thoughts(message.text).split())
    return f"{message.call_id} {message.media} {message.text.strip()}"
