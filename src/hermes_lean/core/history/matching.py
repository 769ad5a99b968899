"""Matches the history that a host sends with the messages stored before, and has what is new taken in.

Hosts append, but they also take turns back (undo, retry), compact on their own, and reload an edited copy. What is
missing before the last recognised message has only left the host; what is missing after it was withdrawn.

A host's name for a session is no proof that the history is that session's. Unless the caller has settled that, a
history that departs from the stored one must show that it is the same. If not, all from that point on is withdrawn.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from ...wire.memo import common_start
from ...wire.view import Role, WireMessage
from ..conventions import STEER
from ..messages import Message, StoredMessage
from .alignment import align
from .identity import is_same_history, is_telling, key_of
from .intake import Intake, MessageInspector, NewMessage, checksum

Matches = dict[int, StoredMessage]  # by their place in the host's history


@dataclass
class HistoryDiff:
    """The host's history paired with the stored messages, and how it differs from the last one."""

    messages: list[Message] = field(default_factory=list)
    new: dict[int, NewMessage] = field(default_factory=dict)
    changed: list[StoredMessage] = field(default_factory=list)
    withdrawn: list[StoredMessage] = field(default_factory=list)
    edited_at: int | None = None  # the first place where the host changed its history other than at the end

    def note_edit(self, place: int) -> None:
        self.edited_at = place if self.edited_at is None else min(place, self.edited_at)


def match_history(
    wire_messages: Sequence[WireMessage],
    stored_messages: list[StoredMessage],
    inspector: MessageInspector,
    *,
    partial: bool = False,
    continuing: bool = False,
    settled: int | None = None,
    last: Sequence[Message] = (),
) -> HistoryDiff:
    """Pair every message of the host's with a stored one, adding to `stored_messages`.

    A `partial` history may lack its end without that being withdrawn, unless it goes on with something new.
    A `continuing` one follows a history that the server keeps. `settled` says that the history is this conversation's,
    and that no message up to that number was undone. `last` has the pairs of the request before, which saves time.
    """
    diff = HistoryDiff()
    held = [stored for stored in stored_messages if stored.position is not None]
    held.sort(key=attrgetter("position"))
    if continuing:
        _release(held, diff)
        held = []
    diff.messages = _still_paired(last, wire_messages, held)
    keys = [message.stored.key for message in diff.messages]
    keys += map(key_of, wire_messages[len(keys) :])
    matches = _match(wire_messages, keys, held, stored_messages, check=settled is None)
    partial = partial and max(matches, default=-1) == len(wire_messages) - 1
    opening = not (continuing and any(stored.role is Role.ASSISTANT for stored in stored_messages))
    intake = Intake(stored_messages, inspector, diff.new)
    _pair(wire_messages, keys, matches, intake, diff, partial=partial, opening=opening)
    if not partial:
        _release_missing(held, matches, stored_messages, diff, settled)
    return diff


def add_reply(text: str, stored_messages: list[StoredMessage]) -> NewMessage:
    """Take in the model's closing words, which no later request may ever bring."""
    wire = WireMessage(Role.ASSISTANT, text)
    intake = Intake(stored_messages, MessageInspector(), {})
    position = 1 + max((stored.position for stored in stored_messages if stored.position is not None), default=-1)
    stored = intake.admit(wire, key_of(wire), None)
    stored.position = position
    return intake.new[stored.number]


def _still_paired(
    last: Sequence[Message], wire_messages: Sequence[WireMessage], held: list[StoredMessage]
) -> list[Message]:
    """The first pairs of the last request, as far as both sides are still the very same objects in the same place."""
    for place, (message, wire, stored) in enumerate(zip(last, wire_messages, held, strict=False)):
        if message.wire is not wire or message.stored is not stored or stored.position != place:
            return list(last[:place])
    return list(last[: min(len(wire_messages), len(held))])


def _match(
    wire_messages: Sequence[WireMessage],
    keys: list[str],
    held: list[StoredMessage],
    stored_messages: list[StoredMessage],
    *,
    check: bool,
) -> Matches:
    """The messages that are known: the common start, and what can be aligned after it."""
    common = common_start(keys, [stored.key for stored in held])
    start = dict(enumerate(held[:common]))
    if common in (len(keys), len(held)):
        return start
    floor = held[common - 1].number if common else 0
    rest = held[common:]
    left = [stored for stored in stored_messages[floor:] if stored.position is None and not stored.withdrawn]
    if left:
        rest = sorted(left + rest, key=lambda stored: stored.number)
    later = _align(wire_messages, keys, common, rest)
    if check and later and _is_another_history(wire_messages, keys, common, later, stored_messages):
        return start
    return start | later


def _align(wire_messages: Sequence[WireMessage], keys: list[str], first: int, rest: list[StoredMessage]) -> Matches:
    """Match the history from `first` on. What follows its last reply is known only if it goes on from a known message.

    So a new "go on" after an undo does not bring the withdrawn turns back.
    """
    replies = [place for place in range(first, len(keys)) if wire_messages[place].role is Role.ASSISTANT]
    stop = replies[-1] + 1 if replies else first
    pairs = align([stored.key for stored in rest], keys[first:stop])
    matches = {first + new: rest[old] for old, new in pairs}
    if pairs and first + pairs[-1][1] == stop - 1:
        for place, stored in zip(range(stop, len(keys)), rest[pairs[-1][0] + 1 :], strict=False):
            if keys[place] != stored.key:
                break
            matches[place] = stored
    return matches


def _is_another_history(
    wire_messages: Sequence[WireMessage],
    keys: list[str],
    common: int,
    later: Matches,
    stored_messages: list[StoredMessage],
) -> bool:
    """Whether the `later` matches are chance: the host has gone back to withdrawn turns, or serves another chat."""
    strange = [place for place in range(common, max(later)) if place not in later]
    withdrawn = {stored.key for stored in stored_messages if stored.withdrawn}
    if any(keys[place] in withdrawn and wire_messages[place].role is Role.USER for place in strange):
        return True
    known = [wire_messages[place] for place in later]
    if strange and len(known) == 1 and not is_telling(known[0]):  # a lone "Done." may answer anything
        return True
    return not is_same_history(known, (wire_messages[place] for place in strange))


def _pair(
    wire_messages: Sequence[WireMessage],
    keys: list[str],
    matches: Matches,
    intake: Intake,
    diff: HistoryDiff,
    *,
    partial: bool,
    opening: bool,
) -> None:
    """Complete `diff.messages`, taking in each message that has no match.

    `opening` says that the history starts at the conversation's start. A host may write that part anew on a resume.
    """
    last_match = max(matches, default=-1)
    paired = diff.messages
    calls = {call.id: call for call in next((pair.wire.calls for pair in reversed(paired) if pair.wire.calls), ())}
    opening = opening and not any(pair.wire.role is Role.ASSISTANT for pair in paired)
    for position, wire in enumerate(wire_messages[len(paired) :], len(paired)):
        if wire.calls:
            calls = {call.id: call for call in wire.calls}
        opening = opening and wire.role is not Role.ASSISTANT
        stored = matches.get(position)
        if stored is None or (wire.role is Role.RESULT and not _same_result(wire, stored, intake, diff)):
            age = len(wire_messages) - 1 - position
            stored = intake.admit(wire, keys[position], calls.get(wire.call_id), opening=opening, age=age)
            if position <= last_match:
                diff.note_edit(position)
        if stored.position != position and not (partial and position in matches):
            stored.position = position
            diff.changed.append(stored)
        diff.messages.append(Message(wire, stored))


def _release_missing(
    held: list[StoredMessage],
    matches: Matches,
    stored_messages: list[StoredMessage],
    diff: HistoryDiff,
    settled: int | None,
) -> None:
    """Note what the host no longer holds, and withdraw what it has undone."""
    present = {message.stored.number for message in diff.messages}
    missing = [place for place, stored in enumerate(held) if stored.number not in present]
    if not missing:
        return
    matched = set(matches.values())
    last_match = max((place for place, stored in enumerate(held) if stored in matched), default=-1)
    _release([held[place] for place in missing], diff)
    undone = []
    for place in missing:
        if place >= last_match and held[place].number > (settled or 0):
            undone.append(held[place].number)
        elif not held[place].compacted:  # or the request is the same without it
            diff.note_edit(place)
    if not undone:
        return
    # A history that shares nothing with the stored one has no claim on what the host dropped earlier, either.
    first = min(undone) if matches or settled is not None else 1
    for stored in stored_messages[first - 1 :]:
        if stored.position is None and not stored.withdrawn and stored.parent not in present:
            stored.withdrawn = True
            diff.withdrawn.append(stored)
            diff.changed.append(stored)


def _release(messages: list[StoredMessage], diff: HistoryDiff) -> None:
    for stored in messages:
        stored.position = None
    diff.changed += messages


def _same_result(wire: WireMessage, stored: StoredMessage, intake: Intake, diff: HistoryDiff) -> bool:
    """Whether a result is the stored one. A mid-turn message may have been appended since, or lost in a crash."""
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
