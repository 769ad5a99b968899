"""Matches the history that a host sends with the items seen before, and takes in what is new.

Hosts append, but they also take turns back (undo, retry), compact on their own, and reload an edited copy. What is
missing before the last recognised message has only left the host; what is missing after it was withdrawn.
"""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ...wire.view import Call, Role, WireMessage
from .. import data
from ..conventions import STEER
from ..state import Message, StoredMessage
from ..tokens import estimate, message_tokens
from ..wording import without_quotes
from . import work_log

_LONGEST_WORDS = 24_000
_BY_CALL_ID = "cr"  # how the keys of calls and of results begin


class MessageInspector:
    """What only a host can know about a message. This one knows nothing."""

    def steer_start(self, result: WireMessage) -> int:
        """Where the messages that the user sent mid-turn begin in a result's text."""
        return len(result.text)

    def whole_result(self, result: WireMessage) -> str | None:
        """The tool's output, where the host put only a preview into the history."""
        return None

    def typed_text(self, wire: WireMessage) -> str:
        """The part of a user message that the user wrote."""
        return wire.text


@dataclass(slots=True)
class NewMessage:
    """A new item with everything that the archive keeps of it."""

    stored: StoredMessage
    text: str
    wire: WireMessage | None = None


@dataclass
class HistoryDiff:
    messages: list[Message] = field(default_factory=list)
    new: dict[int, NewMessage] = field(default_factory=dict)
    changed: list[StoredMessage] = field(default_factory=list)
    withdrawn: list[StoredMessage] = field(default_factory=list)
    edited_at: int | None = None  # the first place where the host changed its history other than at the end


def match_history(
    wire_messages: Sequence[WireMessage],
    stored_messages: list[StoredMessage],
    inspector: MessageInspector,
    *,
    partial: bool = False,
    continuing: bool = False,
) -> HistoryDiff:
    """Pair every entry with an item, adding to `items`.

    A `partial` history may lack its end without that being withdrawn, unless it goes on with something new.
    A `continuing` one follows a history that the server keeps.
    """
    held = sorted(
        (stored for stored in stored_messages if stored.position is not None), key=lambda stored: stored.position or 0
    )
    keys = [key_of(wire) for wire in wire_messages]
    diff, calls = HistoryDiff(), dict[str, Call]()
    if continuing:
        for earlier in held:
            earlier.position = None
        diff.changed, held = held, []
    matches = _match(keys, held, stored_messages)
    last_match = max(matches, default=-1)
    partial = partial and last_match == len(wire_messages) - 1
    for position, wire in enumerate(wire_messages):
        if wire.calls:
            calls = {call.id: call for call in wire.calls}
        stored = matches.get(position)
        if stored and wire.role is Role.RESULT and not _same_result(wire, stored, stored_messages, diff):
            stored = None
        if stored is None:
            stored = _admit(wire, keys[position], calls.get(wire.call_id), stored_messages, inspector, diff)
            if position <= last_match and diff.edited_at is None:
                diff.edited_at = position
        if stored.position != position and not (partial and position in matches):
            stored.position = position
            diff.changed.append(stored)
        diff.messages.append(Message(wire, stored))
    if not partial:
        _release_missing(held, set(map(id, matches.values())), stored_messages, diff)
    return diff


def add_reply(text: str, stored_messages: list[StoredMessage]) -> NewMessage:
    """The model's closing words, which no later request may ever bring."""
    wire, diff = WireMessage(Role.ASSISTANT, text), HistoryDiff()
    position = 1 + max((stored.position for stored in stored_messages if stored.position is not None), default=-1)
    stored = _admit(wire, key_of(wire), None, stored_messages, MessageInspector(), diff)
    stored.position = position
    return diff.new[stored.number]


def key_of(wire: WireMessage) -> str:
    """The same in every format, and after a host has reloaded the message."""
    if wire.role is Role.RESULT:
        return f"r{wire.call_id}"
    if wire.calls:
        return "c" + " ".join(call.id for call in wire.calls)
    text = without_quotes(wire.text).strip().encode("utf-8", "replace")
    return wire.role[0] + hashlib.blake2b(text, digest_size=8).hexdigest()


def _match(
    keys: list[str], held: list[StoredMessage], stored_messages: list[StoredMessage]
) -> dict[int, StoredMessage]:
    pairs = enumerate(zip(keys, held, strict=False))
    common = next((place for place, (key, stored) in pairs if key != stored.key), min(len(keys), len(held)))
    matches = dict(enumerate(held[:common]))
    if common in (len(keys), len(held)):
        return matches
    floor = held[common - 1].number if common else 0
    left = [
        stored
        for stored in stored_messages
        if stored.position is None and not stored.withdrawn and stored.number > floor
    ]
    rest = held[common:] if not left else sorted(left + held[common:], key=lambda stored: stored.number)
    blocks = SequenceMatcher(None, [stored.key for stored in rest], keys[common:], autojunk=False).get_matching_blocks()
    # A lone "go on" or "Done." after an undo has not brought the withdrawn turns back.
    while blocks and (blocks[-1].size == 0 or (blocks[-1].size == 1 and rest[blocks[-1].a].key[0] not in _BY_CALL_ID)):
        blocks.pop()
    return matches | {common + new + n: rest[old + n] for old, new, size in blocks for n in range(size)}


def _release_missing(
    held: list[StoredMessage], matched: set[int], stored_messages: list[StoredMessage], diff: HistoryDiff
) -> None:
    present = {message.stored.number for message in diff.messages}
    last_match = max((place for place, stored in enumerate(held) if id(stored) in matched), default=-1)
    for place, stored in enumerate(held):
        if stored.number not in present:
            stored.position = None
            diff.changed.append(stored)
            if place < last_match:
                diff.edited_at = min(place, diff.edited_at if diff.edited_at is not None else place)
    gone = [stored.number for stored in held[last_match + 1 :] if stored.number not in present]
    for stored in stored_messages[min(gone) - 1 :] if gone else ():
        if stored.position is None and not stored.withdrawn and stored.parent not in present:
            stored.withdrawn = True
            diff.withdrawn.append(stored)
            diff.changed.append(stored)


def _same_result(
    wire: WireMessage, stored: StoredMessage, stored_messages: list[StoredMessage], diff: HistoryDiff
) -> bool:
    """A mid-turn message may have been appended since, or lost in a crash. Any other change makes a new item."""
    if not stored.compacted and _checksum(wire.text[: stored.length]) != stored.checksum:
        return False
    if len(wire.text) in (stored.length, stored.length + len(stored.steer)):
        return True
    added = wire.text[stored.length :].removeprefix(stored.steer)
    if not added or STEER.sub("", added).strip():
        return False
    _add_steer(added, stored, stored_messages, diff)
    diff.changed.append(stored)
    return True


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _admit(
    wire: WireMessage,
    key: str,
    call: Call | None,
    stored_messages: list[StoredMessage],
    inspector: MessageInspector,
    diff: HistoryDiff,
) -> StoredMessage:
    stored = StoredMessage(len(stored_messages) + 1, key, wire.role, length=len(wire.text), tokens=message_tokens(wire))
    stored_messages.append(stored)
    original = diff.new[stored.number] = NewMessage(stored, wire.text, wire)
    if wire.role is Role.USER:
        stored.words, stored.opens_turn = _users_words(wire, inspector)
    elif wire.role is Role.RESULT:
        start = inspector.steer_start(wire)
        if start < len(wire.text):
            original.text = wire.text[:start].rstrip()
            stored.length = len(original.text)
            stored.tokens -= estimate(wire.text[stored.length :])
            _add_steer(wire.text[stored.length :], stored, stored_messages, diff)
        stored.checksum = _checksum(original.text)
        original.text = inspector.whole_result(wire) or original.text
        if call:
            stored.source = call.name
            stored.facts = work_log.facts(call, original.text, stored.id)
            stored.words = work_log.clarify_answer(call, original.text)
    return stored


def _add_steer(text: str, result: StoredMessage, stored_messages: list[StoredMessage], diff: HistoryDiff) -> None:
    result.steer += text
    result.tokens += estimate(text)
    words = "\n".join(STEER.findall(text))
    stored = StoredMessage(
        len(stored_messages) + 1, "steer", Role.USER, words=words, parent=result.number, compacted=result.compacted
    )
    stored_messages.append(stored)
    diff.new[stored.number] = NewMessage(stored, words)


def _users_words(wire: WireMessage, inspector: MessageInspector) -> tuple[str, bool]:
    """The words, and whether they start a turn."""
    text = without_quotes(inspector.typed_text(wire)).strip()
    if steer := STEER.fullmatch(text):  # later Hermes releases send it as a message of its own
        return steer[1], False
    if text.startswith(tuple(data.load("history")["host_openings"])):
        _, closed, rest = text.rpartition("</system-reminder>")
        text = rest.strip() if closed and text.startswith("<") else ""
        return text, bool(text)
    if len(text) > _LONGEST_WORDS:
        text = f"{text[: _LONGEST_WORDS // 2]}\n…\n{text[-_LONGEST_WORDS // 2 :]}"
    return text, True
