"""A history as a hash chain. Only what survives a client's storing and re-serialising goes into it."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable

from ..wire.view import Role, WireMessage

_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
# From these lengths on, a reply is unlikely to have been given in another conversation.
_TELLING_IDS, _TELLING_TEXT = 20, 80


class HistoryHash:
    def __init__(self, scope: str, entries: Iterable[WireMessage]) -> None:
        """Histories of different scopes share no hash."""
        self.seed = _hash(b"", scope)
        self.links: list[bytes] = []
        self.replies: list[int] = []  # the places of the model's replies
        self.reply_keys: list[str] = []  # names for those, which an edit elsewhere in the history leaves alone
        self.reply = b""  # the latest one
        self.reply_is_telling = False
        self._seen: Counter[bytes] = Counter()
        for entry in entries:
            self.add(entry)

    @property
    def tip(self) -> bytes:
        return self.links[-1] if self.links else self.seed

    def add(self, entry: WireMessage) -> None:
        mark = _mark(entry)
        if entry.role is Role.ASSISTANT:
            self.reply = _hash(self.seed, mark)
            self.reply_is_telling = len(mark) >= (_TELLING_IDS if entry.calls else _TELLING_TEXT)
            self._seen[self.reply] += 1
            self.replies.append(len(self.links))
            self.reply_keys.append(f"{self.reply.hex()} {self._seen[self.reply]}")
        self.links.append(_hash(self.tip, f"{entry.role} {mark}"))

    def link_for(self, server_id: str) -> bytes:
        """Stands for a history that the server keeps under this id."""
        return _hash(self.seed, f"server {server_id}")


def _mark(entry: WireMessage) -> str:
    if entry.calls:
        return " ".join(sorted(call.id for call in entry.calls))
    if entry.role is Role.ASSISTANT:
        return "".join(_THOUGHTS.sub("", entry.text).split())
    return f"{entry.call_id} {entry.media} {entry.text.strip()}"


def _hash(before: bytes, text: str) -> bytes:
    return hashlib.sha256(before + text.encode("utf-8", "surrogatepass")).digest()[:16]
