"""A request's history as hashes. Only what survives a client's storing and re-serialising goes into them.

Every hash is seeded with the *scope*, which is all that says who is asking, so two scopes never share one.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from ..core.history.identity import attachments_of, calls_digest, is_random_id, plain_id, without_thoughts
from ..wire.view import Role, View, WireMessage

_OUR_NOTICES = "\n\nhermes-lean: "  # the plugin puts them below a reply
_SENTENCE_END = re.compile(r"[.:>\n]")
_FINGERPRINT_BYTES = 7  # with a sign, that fits SQLite's integers
_ID_CHARS = 24  # of a call id; some clients cut a longer one short
_RECENT_MESSAGES = 3  # a question, and the exchange before it
_EXCERPT_CHARS = (400, 80)  # a summary is known by the longest of these that it has
_MAX_EXCERPTS = 1_000  # looked for in one request, from its end


class History:
    """The hashes of one request's messages. `add` appends the reply, once there is one."""

    def __init__(self, scope: str, view: View) -> None:
        self.seed = digest(b"", scope)
        self.has_tools = view.has_tools
        self.messages: list[WireMessage] = []
        self.fingerprints: list[int] = []  # of each message alone
        self.replies: list[int] = []  # the places of the model's replies
        self.reply_keys: list[str] = []  # names for those, which an edit elsewhere in the history leaves alone
        tools = [(tool.name, tool.description, tool.parameters) for tool in view.tools]
        self._setting = digest(b"", json.dumps([view.system, tools, view.opaque_tools], default=str)).hex()
        self._reply_counts: Counter[int] = Counter()
        for message in view.messages:
            self.add(message)

    def add(self, message: WireMessage) -> None:
        fingerprint = self._fingerprint(f"{message.role} {_content(message)}")
        if message.role is Role.ASSISTANT:
            self._reply_counts[fingerprint] += 1
            self.replies.append(len(self.messages))
            self.reply_keys.append(f"{fingerprint:x} {self._reply_counts[fingerprint]}")
        self.messages.append(message)
        self.fingerprints.append(fingerprint)

    def paths(self, start: bytes, first: int) -> list[bytes]:
        """The path after each message from `first` on, for a conversation whose path was `start` before it.

        A path hashes all that a client has sent and been sent, with the system prompt and tools of the time. Two
        conversations with one path know the same, so either can serve both clients.
        """
        paths = []
        for message, fingerprint in zip(self.messages[first:], self.fingerprints[first:], strict=True):
            arguments = calls_digest(message.calls) if message.calls else ""
            start = digest(start, f"{self._setting} {fingerprint} {arguments}")
            paths.append(start)
        return paths

    def locators(self, place: int, *, recording: bool = False) -> set[int]:
        """Fingerprints of a reply together with what led to it. A later request has one, whatever it has dropped.

        Some clients end each request with a note of their own that the next lacks, so `recording` covers both cases.
        """
        ends = [place]
        roles = [message.role for message in self.messages[max(place - 2, 0) : place]]
        if recording and len(roles) == 2 and roles[0] is not Role.ASSISTANT and roles[1] is not Role.RESULT:
            ends.append(place - 1)
        reply = self.fingerprints[place]
        locators = set()
        for end in ends:
            spoken = [at for at in range(end) if _is_spoken(self.messages[at])]
            asking = [at for at in spoken if self.messages[at].role is Role.USER]
            for places in (range(end)[-1:], asking[-1:], spoken[-_RECENT_MESSAGES:], spoken):
                locators.add(self._fingerprint(f"{[self.fingerprints[at] for at in places]} {reply}"))
        return locators

    def supplied(self, *, is_opening: bool) -> list[int]:
        """The fingerprints of all but what the request now puts to the model.

        Such a message, if it is new, may be an app's example or a context that it writes into every chat. So may all
        before the last message of a chat's opening request.
        """
        asked_from = max(self.replies, default=-1) + 1
        if is_opening:
            asked_from = max(asked_from, len(self.messages) - 1)
        return self.fingerprints[:asked_from]

    def summary_excerpt(self, text: str) -> bytes | None:
        """A mark for the middle of a reply, by which `excerpts` finds it inside another message."""
        joined, starts = _sentences(text)
        for length in _EXCERPT_CHARS:
            fitting = [start for start in starts if start + length <= len(joined)]
            if fitting:
                start = fitting[len(fitting) // 2]
                return self.mark(joined[start : start + length])
        return None

    def excerpts(self) -> list[tuple[int, bytes]]:
        """The marks for all that could be such a middle, each with the place of its message."""
        excerpts: list[tuple[int, bytes]] = []
        for place in reversed(range(len(self.messages))):
            if _is_spoken(self.messages[place]) and len(excerpts) < _MAX_EXCERPTS:
                joined, starts = _sentences(self.messages[place].text)
                for start in starts[:_MAX_EXCERPTS]:
                    excerpts += [(place, self.mark(joined[start : start + length])) for length in _EXCERPT_CHARS]
        return excerpts

    def mark(self, text: str) -> bytes:
        """A hash of any text, within this scope."""
        return digest(self.seed, f"mark {text}")

    def _fingerprint(self, text: str) -> int:
        return fingerprint_of(digest(self.seed, text))


def digest(before: bytes, text: str) -> bytes:
    """A hash of a text that follows another hash."""
    return hashlib.sha256(before + text.encode("utf-8", "surrogatepass")).digest()[:16]


def fingerprint_of(hashed: bytes) -> int:
    """A hash as a number, to be kept in sets and in JSON."""
    return int.from_bytes(hashed[:_FINGERPRINT_BYTES])


def as_supplied(fingerprint: int) -> int:
    """What a conversation notes beside the fingerprint of a message that it first met as history, which is no proof."""
    return -fingerprint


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
