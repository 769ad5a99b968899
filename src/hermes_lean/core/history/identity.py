"""What makes two messages the same, and what makes two histories the same, once a host has stored and reloaded them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ...wire.values import try_json
from ...wire.view import Call, Role, WireMessage
from ..wording import without_quotes

# The fields that hold an attachment or point to it, in all formats.
_PAYLOAD_FIELDS = frozenset(("url", "image_url", "data", "file_data", "file_id", "file_url"))
_DATA_URL_HEAD_CHARS = 200  # enough for any media type with its parameters

# A random id ends in a long run of letters and digits. A server that counts gives `call_0` or `functions.read:3`.
_ID_PUNCTUATION = re.compile(r"[\W_]+")
_LETTER_THEN_DIGIT = re.compile(r"[^\W\d_]\d")
_MIN_RANDOM_ID_CHARS = 16  # without punctuation; hosted providers' ids have more than 20
_MIN_RANDOM_ID_SWITCHES = 3  # from a letter to a digit; a name with a number has one
_MAX_CACHED_CALLS = 4_096  # whose id and arguments have been read; each request holds all earlier calls again

_MIN_TELLING_CHARS = 48  # more than a stock phrase such as "Hello! How can I help you today?"
_CHARS_FOR_A_STRANGE_REPLY = 80  # of known text, to outweigh one reply that the conversation never had


def key_of(wire: WireMessage) -> str:
    """What a message is recognised by. It is the same in every format."""
    if wire.calls:
        return "c" + " ".join(call.id for call in wire.calls) + calls_suffix(wire.calls)
    if wire.role is Role.RESULT:
        return f"r{wire.call_id}{attachments_of(wire)}"
    text = without_quotes(wire.text).strip()
    if wire.role is Role.OTHER:
        text += wire.opaque
    return wire.role[0] + _digest(text) + attachments_of(wire)


def calls_suffix(calls: Sequence[Call]) -> str:
    """What tells calls apart whose ids do not; empty where they do."""
    if all(is_random_id(call.id) for call in calls):
        return ""
    return "+" + calls_digest(calls)


def calls_digest(calls: Iterable[Call]) -> str:
    """A hash of the calls' names and arguments, however a host has spaced and ordered their JSON."""
    return _digest(" ".join(sorted(f"{call.name} {_arguments_digest(call.arguments)}" for call in calls)))


def plain_id(call_id: str) -> str:
    """A call's id without the punctuation, which some clients remove or replace."""
    return _ID_PUNCTUATION.sub("", call_id)


@lru_cache(_MAX_CACHED_CALLS)
def is_random_id(call_id: str) -> bool:
    """Whether no other call is likely ever to have had this id."""
    plain = plain_id(call_id)
    return len(plain) >= _MIN_RANDOM_ID_CHARS and len(_LETTER_THEN_DIGIT.findall(plain)) >= _MIN_RANDOM_ID_SWITCHES


def attachments_of(wire: WireMessage) -> str:
    """The digest of a message's attachments. What a model sends along with a reply is left out, as clients drop it."""
    if wire.role is Role.ASSISTANT or not (wire.media or wire.opaque or wire.role is Role.OTHER):
        return ""
    return attachments_suffix(getattr(wire.raw, "content", wire.raw))


def attachments_suffix(raw: Any) -> str:
    """A hash of the images, sounds and files in a message's raw form; empty where it has none."""
    payloads = []
    pending = [raw]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            payloads += [inner for name, inner in value.items() if name in _PAYLOAD_FIELDS and isinstance(inner, str)]
            pending += value.values()
    if not payloads:
        return ""
    digest = hashlib.sha256()
    for payload in payloads:
        start = payload.find(",", 0, _DATA_URL_HEAD_CHARS) + 1 if payload.startswith("data:") else 0
        digest.update(payload[start:].encode("utf-8", "replace") + b"\0")
    return f"+{digest.hexdigest()[:16]}"


def is_telling(reply: WireMessage) -> bool:
    """Whether a reply says enough to be unlikely to have come about twice."""
    return any(is_random_id(call.id) for call in reply.calls) or len(reply.text.strip()) >= _MIN_TELLING_CHARS


def is_same_history(known: Sequence[WireMessage], strange: Iterable[WireMessage]) -> bool:
    """Whether a history is a conversation's own, given which of its messages that conversation has had.

    A client may rewrite what the user said, and put in a summary. But replies that the conversation never had mean
    another chat, which merely ends in the same "Thanks" and "You're welcome".
    """
    if any(is_random_id(call.id) for message in known for call in message.calls):
        return True
    strange_replies = sum(message.role is Role.ASSISTANT and not message.calls for message in strange)
    known_replies = sum(message.role is Role.ASSISTANT for message in known)
    known_chars = sum(len(message.text) for message in known)
    return strange_replies <= min(known_replies, known_chars // _CHARS_FOR_A_STRANGE_REPLY)


@lru_cache(_MAX_CACHED_CALLS)
def _arguments_digest(arguments: str) -> str:
    parsed = try_json(arguments or "{}")
    return _digest(arguments if parsed is None else json.dumps(parsed, sort_keys=True))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).hexdigest()
