"""A request's history as hashes. Only what survives a client's storing and re-serialising goes into them.

Every hash is seeded with the *scope*, which is all that says who is asking, so two scopes never share one.
"""

from __future__ import annotations

import hashlib
import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, takewhile
from operator import is_
from typing import Literal

from ..core.history.identity import attachments_of, calls_digest, is_random_id, plain_id
from ..core.language.thoughts import without_thoughts
from ..wire.view import Role, View, WireMessage

_OUR_NOTICES = "\n\nhermes-lean: "  # the plugin puts them below a reply
_SENTENCE_END = re.compile(r"[.:>\n]")
_FINGERPRINT_BYTES = 7  # with a sign, that fits SQLite's integers
_ID_CHARS = 24  # of a call id; some clients cut a longer one short
_MAX_TAIL_MESSAGES = 8  # of what was said; a longer end of one chat is hardly the whole of another
_EXCERPT_CHARS = 400  # a summary is known by this many; a shorter text may be a stock phrase
_MAX_EXCERPTS = 1_000  # looked for in one request, from its end


class History:
    """The hashes of one request's messages. `add` appends the reply, once there is one."""

    def __init__(self, scope: str, view: View, session: str = "", earlier: History | None = None) -> None:
        """`session` is a client's id for a chat together with the side chats that it starts, such as a subagent's.

        The messages that an `earlier` history starts with too, as the very same objects, are not hashed again.
        """
        self.seed = digest(b"", scope)
        self.session = session
        self.has_tools = view.has_tools
        self.messages: list[WireMessage] = []
        self.fingerprints: list[int] = []  # of each message alone
        self.replies: list[int] = []  # the places of the model's replies
        self.reply_keys: list[str] = []  # names for those, which an edit elsewhere in the history leaves alone
        self.random_calls: list[int] = []  # the places of the replies whose calls have new, random ids
        tools = [(tool.name, tool.description, tool.parameters) for tool in view.tools]
        self._prompt = [view.system, tools, view.opaque_tools]
        same = earlier if earlier and earlier._prompt == self._prompt else None
        self._setting: str = same._setting if same else digest(b"", json.dumps(self._prompt, default=str)).hex()
        self._reply_counts: Counter[int] = Counter()
        self._spoken_places: list[int] = []
        self._own_paths: list[bytes] = []  # those from the seed on, as far as they were asked for
        if earlier and earlier.seed == self.seed:
            self._take_over(earlier, sum(takewhile(bool, map(is_, view.messages, earlier.messages))))
        for message in view.messages[len(self.messages) :]:
            self.add(message)

    def add(self, message: WireMessage) -> None:
        fingerprint = self._fingerprint(f"{message.role} {_content(message)}")
        if message.role is Role.ASSISTANT:
            self._reply_counts[fingerprint] += 1
            self.replies.append(len(self.messages))
            self.reply_keys.append(f"{fingerprint:x} {self._reply_counts[fingerprint]}")
        if _random_ids(call.id for call in message.calls) and self._reply_counts[fingerprint] == 1:
            self.random_calls.append(len(self.messages))
        if _is_spoken(message):
            self._spoken_places.append(len(self.messages))
        self.messages.append(message)
        self.fingerprints.append(fingerprint)

    def paths(self, start: bytes, first: int) -> list[bytes]:
        """The path after each message from `first` on, for a conversation whose path was `start` before it.

        A path hashes all that a client has sent and been sent, with the system prompt and tools of the time. Two
        conversations with one path know the same, so either can serve both clients.
        """
        if start != self.seed or first:
            return self._paths_from(start, first)
        known = self._own_paths
        self._own_paths = known + self._paths_from(known[-1] if known else start, len(known))
        return self._own_paths

    def _paths_from(self, start: bytes, first: int) -> list[bytes]:
        paths = []
        for message, fingerprint in zip(self.messages[first:], self.fingerprints[first:], strict=True):
            arguments = calls_digest(message.calls) if message.calls else ""
            start = digest(start, f"{self._setting} {fingerprint} {arguments}")
            paths.append(start)
        return paths

    def is_step(self, place: int, before: bytes, after: bytes) -> bool:
        """Whether this message led from one path to the other, and so under the same system prompt and tools."""
        return self.paths(before, place)[0] == after

    def locators(self, place: int, *, recording: bool = False) -> list[int]:
        """Fingerprints of a reply with all that was said before it, and with all since the last random call id.

        Tool traffic counts only on the way to a call, since clients drop that of earlier turns. `recording` adds the
        ends of the transcript: a client that keeps only those must not pass for a chat that began with the same words.
        """
        reply = self.fingerprints[place]
        locators = []
        for end in self._ends(place, recording=recording):
            places = self._spoken(end)
            ways = [places]
            if self.messages[place].calls:
                places += range(max(places, default=-1) + 1, end)
            elif recording:
                ways += [places[-count:] for count in range(1, _MAX_TAIL_MESSAGES)]
            if calls := [call for call in self.random_calls if call < end]:
                ways.append([calls[-1], *(at for at in places if at > calls[-1])])
            locators += [self._fingerprint(f"{[self.fingerprints[at] for at in way]} {reply}") for way in ways]
        return locators

    def questions(self, place: int, state: Literal["asked", "answered"], *, recording: bool = False) -> list[int]:
        """Fingerprints of all that was said before a place, where an answer is due or has been given."""
        said = ([self.fingerprints[at] for at in self._spoken(end)] for end in self._ends(place, recording=recording))
        return [self._fingerprint(f"{fingerprints} {state}") for fingerprints in said]

    def session_mark(self, end: int = 0) -> bytes:
        """Stands for the replies before `end` in this session, whatever has become of the messages between them."""
        return self.mark(f"session {self.session} {[self.fingerprints[at] for at in self.replies if at < end]}")

    def exchange(self, place: int) -> int:
        """The fingerprint of a message together with the one before it."""
        return self._fingerprint(f"exchange {self.fingerprints[max(place - 1, 0) : place + 1]}")

    def summary_excerpt(self, text: str) -> bytes | None:
        """A mark for the middle of a reply, by which `excerpts` finds it inside another message."""
        joined, starts = _sentences(text)
        fitting = [start for start in starts if start + _EXCERPT_CHARS <= len(joined)]
        if not fitting:
            return None
        start = fitting[len(fitting) // 2]
        return self.mark(joined[start : start + _EXCERPT_CHARS])

    def excerpts(self) -> list[tuple[int, bytes]]:
        """The marks for all that could be such a middle, each with the place of its message."""
        excerpts: list[tuple[int, bytes]] = []
        for place in reversed(self._spoken(len(self.messages))):
            if len(excerpts) < _MAX_EXCERPTS:
                joined, starts = _sentences(self.messages[place].text)
                fitting = [start for start in starts[:_MAX_EXCERPTS] if start + _EXCERPT_CHARS <= len(joined)]
                excerpts += [(place, self.mark(joined[start : start + _EXCERPT_CHARS])) for start in fitting]
        return excerpts

    def mark(self, text: str) -> bytes:
        """A hash of any text, within this scope."""
        return digest(self.seed, f"mark {text}")

    def _take_over(self, earlier: History, count: int) -> None:
        """Start with that many of an earlier history's messages."""
        self.messages = earlier.messages[:count]
        self.fingerprints = earlier.fingerprints[:count]
        self.replies = _before(count, earlier.replies)
        self.reply_keys = earlier.reply_keys[: len(self.replies)]
        self.random_calls = _before(count, earlier.random_calls)
        self._spoken_places = earlier._spoken(count)
        self._reply_counts.update(map(self.fingerprints.__getitem__, self.replies))
        if earlier._setting == self._setting:
            self._own_paths = earlier._own_paths[:count]

    def _spoken(self, end: int) -> list[int]:
        return _before(end, self._spoken_places)

    def _ends(self, place: int, *, recording: bool) -> list[int]:
        """Where the messages before a reply may end. Some clients end a request with a note that the next lacks."""
        roles = [message.role for message in self.messages[max(place - 2, 0) : place]]
        may_be_note = len(roles) == 2 and roles[0] is not Role.ASSISTANT and roles[1] is not Role.RESULT
        return [place, place - 1] if recording and may_be_note else [place]

    def _fingerprint(self, text: str) -> int:
        return fingerprint_of(digest(self.seed, text))


def digest(before: bytes, text: str) -> bytes:
    """A hash of a text that follows another hash."""
    return hashlib.sha256(before + text.encode("utf-8", "surrogatepass")).digest()[:16]


def fingerprint_of(hashed: bytes) -> int:
    """A hash as a number, to be kept in sets and in JSON."""
    return int.from_bytes(hashed[:_FINGERPRINT_BYTES])


def as_supplied(fingerprint: int) -> int:
    """What a conversation notes beside a call that it first met as history, such as an app's example."""
    return -fingerprint


def _before(end: int, places: list[int]) -> list[int]:
    return places[: bisect_left(places, end)]


def _content(message: WireMessage) -> str:
    if message.calls:
        return _random_ids(call.id for call in message.calls) or calls_digest(message.calls)
    if message.role is Role.ASSISTANT:
        return _squeezed(without_thoughts(message.text).partition(_OUR_NOTICES)[0])
    return f"{_random_ids([message.call_id])} {attachments_of(message)} {message.opaque} {message.text.strip()}"


def _random_ids(call_ids: Iterable[str]) -> str:
    """The ids as any client spells them; empty if one of them only counts."""
    ids = list(call_ids)
    if not all(map(is_random_id, ids)):
        return ""
    return " ".join(sorted(plain_id(call_id)[:_ID_CHARS] for call_id in ids))


def _is_spoken(message: WireMessage) -> bool:
    """Whether a client that keeps no tool traffic keeps this message."""
    return message.role is Role.USER or (message.role is Role.ASSISTANT and not message.calls)


def _sentences(text: str) -> tuple[str, list[int]]:
    """The text without spaces and stops, and where in that its sentences start."""
    sentences = list(filter(None, map(_squeezed, _SENTENCE_END.split(text))))
    return "".join(sentences), list(accumulate(map(len, sentences), initial=0))[:-1]


def _squeezed(text: str) -> str:
    return "".join(text.split())
