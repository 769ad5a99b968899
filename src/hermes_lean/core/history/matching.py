"""Matches the history that a host sends with the items seen before, and takes in what is new.

Hosts append, but they also take turns back (undo, retry), compact on their own, and reload an edited copy. What is
missing before the last recognised message has only left the host; what is missing after it was withdrawn.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ...wire.view import Call, Role, WireMessage
from ..conventions import STEER
from ..state import Message, StoredMessage
from ..wording import without_quotes
from .intake import Intake, NewMessage, checksum
from .intake import MessageInspector as MessageInspector

_BY_CALL_ID = "cr"  # how the keys of calls and of results begin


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
    diff = HistoryDiff()
    intake = Intake(stored_messages, inspector, diff.new)
    calls: dict[str, Call] = {}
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
        if stored and wire.role is Role.RESULT and not _same_result(wire, stored, intake, diff):
            stored = None
        if stored is None:
            stored = intake.admit(wire, keys[position], calls.get(wire.call_id))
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
    wire = WireMessage(Role.ASSISTANT, text)
    intake = Intake(stored_messages, MessageInspector(), {})
    position = 1 + max((stored.position for stored in stored_messages if stored.position is not None), default=-1)
    stored = intake.admit(wire, key_of(wire), None)
    stored.position = position
    return intake.new[stored.number]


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


def _same_result(wire: WireMessage, stored: StoredMessage, intake: Intake, diff: HistoryDiff) -> bool:
    """A mid-turn message may have been appended since, or lost in a crash. Any other change makes a new item."""
    if not stored.compacted and checksum(wire.text[: stored.length]) != stored.checksum:
        return False
    if len(wire.text) in (stored.length, stored.length + len(stored.steer)):
        return True
    added = wire.text[stored.length :].removeprefix(stored.steer)
    if not added or STEER.sub("", added).strip():
        return False
    intake.add_steer(added, stored)
    diff.changed.append(stored)
    return True
