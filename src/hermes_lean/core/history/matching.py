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

from ...wire.view import Call, Entry, Role
from .. import data
from ..state import Item, Step
from ..tokens import entry_tokens, estimate
from ..wording import STEER, without_quotes
from . import work_log

_LONGEST_WORDS = 24_000
_BY_CALL_ID = "cr"  # how the keys of calls and of results begin


class Witness:
    """What only a host can know about a message. This one knows nothing."""

    def steer_start(self, result: Entry) -> int:
        """Where the messages that the user sent mid-turn begin in a result's text."""
        return len(result.text)

    def whole_result(self, result: Entry) -> str | None:
        """The tool's output, where the host put only a preview into the history."""
        return None

    def typed_text(self, message: Entry) -> str:
        """The part of a user message that the user wrote."""
        return message.text


@dataclass(slots=True)
class Original:
    """A new item with everything that the archive keeps of it."""

    item: Item
    text: str
    entry: Entry | None = None


@dataclass
class Intake:
    steps: list[Step] = field(default_factory=list)
    new: dict[int, Original] = field(default_factory=dict)
    changed: list[Item] = field(default_factory=list)
    withdrawn: list[Item] = field(default_factory=list)
    edited_at: int | None = None  # the first place where the host changed its history other than at the end


def take_in(
    entries: Sequence[Entry], items: list[Item], witness: Witness, *, partial: bool = False, continuing: bool = False
) -> Intake:
    """Pair every entry with an item, adding to `items`.

    A `partial` history may lack its end without that being withdrawn, unless it goes on with something new.
    A `continuing` one follows a history that the server keeps.
    """
    held = sorted((item for item in items if item.position is not None), key=lambda item: item.position or 0)
    keys = [key_of(entry) for entry in entries]
    intake, calls = Intake(), dict[str, Call]()
    if continuing:
        for earlier in held:
            earlier.position = None
        intake.changed, held = held, []
    matches = _match(keys, held, items)
    last_match = max(matches, default=-1)
    partial = partial and last_match == len(entries) - 1
    for position, entry in enumerate(entries):
        if entry.calls:
            calls = {call.id: call for call in entry.calls}
        item = matches.get(position)
        if item and entry.role is Role.RESULT and not _same_result(entry, item, items, intake):
            item = None
        if item is None:
            item = _admit(entry, keys[position], calls.get(entry.call_id), items, witness, intake)
            if position <= last_match and intake.edited_at is None:
                intake.edited_at = position
        if item.position != position and not (partial and position in matches):
            item.position = position
            intake.changed.append(item)
        intake.steps.append(Step(entry, item))
    if not partial:
        _release_missing(held, set(map(id, matches.values())), items, intake)
    return intake


def add_reply(text: str, items: list[Item]) -> Original:
    """The model's closing words, which no later request may ever bring."""
    entry, intake = Entry(Role.ASSISTANT, text), Intake()
    position = 1 + max((item.position for item in items if item.position is not None), default=-1)
    item = _admit(entry, key_of(entry), None, items, Witness(), intake)
    item.position = position
    return intake.new[item.number]


def key_of(entry: Entry) -> str:
    """The same in every format, and after a host has reloaded the message."""
    if entry.role is Role.RESULT:
        return f"r{entry.call_id}"
    if entry.calls:
        return "c" + " ".join(call.id for call in entry.calls)
    text = without_quotes(entry.text).strip().encode("utf-8", "replace")
    return entry.role[0] + hashlib.blake2b(text, digest_size=8).hexdigest()


def _match(keys: list[str], held: list[Item], items: list[Item]) -> dict[int, Item]:
    pairs = enumerate(zip(keys, held, strict=False))
    common = next((place for place, (key, item) in pairs if key != item.key), min(len(keys), len(held)))
    matches = dict(enumerate(held[:common]))
    if common in (len(keys), len(held)):
        return matches
    floor = held[common - 1].number if common else 0
    left = [item for item in items if item.position is None and not item.withdrawn and item.number > floor]
    rest = held[common:] if not left else sorted(left + held[common:], key=lambda item: item.number)
    blocks = SequenceMatcher(None, [item.key for item in rest], keys[common:], autojunk=False).get_matching_blocks()
    # A lone "go on" or "Done." after an undo has not brought the withdrawn turns back.
    while blocks and (blocks[-1].size == 0 or (blocks[-1].size == 1 and rest[blocks[-1].a].key[0] not in _BY_CALL_ID)):
        blocks.pop()
    return matches | {common + new + n: rest[old + n] for old, new, size in blocks for n in range(size)}


def _release_missing(held: list[Item], matched: set[int], items: list[Item], intake: Intake) -> None:
    present = {step.item.number for step in intake.steps}
    last_match = max((place for place, item in enumerate(held) if id(item) in matched), default=-1)
    for place, item in enumerate(held):
        if item.number not in present:
            item.position = None
            intake.changed.append(item)
            if place < last_match:
                intake.edited_at = min(place, intake.edited_at if intake.edited_at is not None else place)
    gone = [item.number for item in held[last_match + 1 :] if item.number not in present]
    for item in items[min(gone) - 1 :] if gone else ():
        if item.position is None and not item.withdrawn and item.parent not in present:
            item.withdrawn = True
            intake.withdrawn.append(item)
            intake.changed.append(item)


def _same_result(entry: Entry, item: Item, items: list[Item], intake: Intake) -> bool:
    """A mid-turn message may have been appended since, or lost in a crash. Any other change makes a new item."""
    if not item.compacted and _checksum(entry.text[: item.length]) != item.checksum:
        return False
    if len(entry.text) in (item.length, item.length + len(item.steer)):
        return True
    added = entry.text[item.length :].removeprefix(item.steer)
    if not added or STEER.sub("", added).strip():
        return False
    _add_steer(added, item, items, intake)
    intake.changed.append(item)
    return True


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _admit(entry: Entry, key: str, call: Call | None, items: list[Item], witness: Witness, intake: Intake) -> Item:
    item = Item(len(items) + 1, key, entry.role, length=len(entry.text), tokens=entry_tokens(entry))
    items.append(item)
    original = intake.new[item.number] = Original(item, entry.text, entry)
    if entry.role is Role.USER:
        item.words, item.opens_turn = _users_words(entry, witness)
    elif entry.role is Role.RESULT:
        start = witness.steer_start(entry)
        if start < len(entry.text):
            original.text = entry.text[:start].rstrip()
            item.length = len(original.text)
            item.tokens -= estimate(entry.text[item.length :])
            _add_steer(entry.text[item.length :], item, items, intake)
        item.checksum = _checksum(original.text)
        original.text = witness.whole_result(entry) or original.text
        if call:
            item.source = call.name
            item.facts = work_log.facts(call, original.text, item.id)
            item.words = work_log.clarify_answer(call, original.text)
    return item


def _add_steer(text: str, result: Item, items: list[Item], intake: Intake) -> None:
    result.steer += text
    result.tokens += estimate(text)
    words = "\n".join(STEER.findall(text))
    item = Item(len(items) + 1, "steer", Role.USER, words=words, parent=result.number, compacted=result.compacted)
    items.append(item)
    intake.new[item.number] = Original(item, words)


def _users_words(entry: Entry, witness: Witness) -> tuple[str, bool]:
    """The words, and whether they start a turn."""
    text = without_quotes(witness.typed_text(entry)).strip()
    if steer := STEER.fullmatch(text):  # later Hermes releases send it as a message of its own
        return steer[1], False
    if text.startswith(tuple(data.load("history")["host_openings"])):
        _, closed, rest = text.rpartition("</system-reminder>")
        text = rest.strip() if closed and text.startswith("<") else ""
        return text, bool(text)
    if len(text) > _LONGEST_WORDS:
        text = f"{text[: _LONGEST_WORDS // 2]}\n…\n{text[-_LONGEST_WORDS // 2 :]}"
    return text, True
