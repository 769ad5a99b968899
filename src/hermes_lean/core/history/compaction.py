"""Plans a compaction: which messages stay, and the text that stands in for the others.

What stays is a *tail* of the latest messages, the user message whose turn the tail starts in, and the messages that no
text can stand in for. Planning changes nothing; `apply` does.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ...wire.view import Role
from ..messages import Author, Message, NoteKind, StoredMessage
from ..state import CompactedText, State
from ..tokens import estimate
from ..wording import Wording
from .carry.compose import Carried, FileRoom, Wishes, compose
from .carry.past import Originals, Past

_HEAD_SHARE = 0.25  # of the target, for the messages that `protect_first` asks for
_MIN_TAIL_SHARE = 0.1  # of the target is kept from the files, for the calls just before the last
_MAX_TAIL_SHARE = 0.5  # of the target; old output is not kept just because there is room
_INSTRUCTIONS_IN_PLACE_SHARE = 0.6  # of the limit, for system and developer messages


@dataclass(frozen=True)
class Rules:
    """What a compaction is asked to do."""

    wishes: Wishes
    wording: Wording
    protect_first: int = 0
    protect_last: int = 0
    keep_last_round: bool = True
    max_tail_tokens: int = sys.maxsize


@dataclass(frozen=True)
class CompactionPlan:
    kept: list[Message]
    carry: CompactedText | None
    cut_instructions: list[str] = field(default_factory=list)  # ids of standing instructions that do not stay whole
    cut_answered: list[str] = field(default_factory=list)  # and of the words that the live request answers
    lacks_short_words: bool = False  # of the user's


class Cut(NamedTuple):
    """Places in the visible messages."""

    tail_start: int
    turn_start: int  # the user message whose turn that is in


def plan(
    messages: Sequence[Message], stored_messages: Sequence[StoredMessage], originals: Originals, rules: Rules
) -> CompactionPlan:
    """`messages` are those still shown, and `stored_messages` all that the conversation ever had."""
    cuts = cut_points(messages)
    if not cuts:
        return CompactionPlan(list(messages), None)
    if not rules.keep_last_round:
        cuts.append(Cut(len(messages), cuts[-1].turn_start))
    target = rules.wishes.target
    fixed = _staying_in_place(messages, rules.wishes.limit)
    fixed_tokens = sum(messages[place].tokens for place in fixed)
    sizes = [0, *accumulate(0 if place in fixed else message.tokens for place, message in enumerate(messages))]
    reviewing = any(span.author is Author.HOST_REQUEST for span in messages[cuts[-1].turn_start].stored.spans)
    files = _file_room(rules, reviewing)
    redact = rules.wording.redact
    any_past = Past(stored_messages, [], originals, replace(rules.wording, redact=redact and cache(redact)))

    def kept_by(cut: Cut, head: int) -> list[Message]:
        places = {*range(head), *fixed, cut.turn_start, *range(cut.tail_start, len(messages))}
        return [messages[place] for place in sorted(places)]

    def carried_by(cut: Cut, head: int, files: FileRoom, reserved: int = 0) -> Carried | None:
        past = replace(any_past, kept=kept_by(cut, head))
        taken = fixed_tokens + sizes[head] + _tail_tokens(sizes, cut) + reserved
        return compose(past, messages[cut.turn_start].stored, rules.wishes, taken, files) if past.gone else None

    # The last cut carries the most, so a tail that fits beside its text fits beside its own. Both texts are put
    # together from what was derived and masked once.
    files_before_tail = files if files is FileRoom.ASSURED else FileRoom.NONE
    largest = carried_by(cuts[-1], 0, files_before_tail, int(target * _MIN_TAIL_SHARE))
    room = target - fixed_tokens - carry_tokens(largest.text if largest else None)
    head = _head_length(messages, sizes, min(int(target * _HEAD_SHARE), room - _tail_tokens(sizes, cuts[-1])), rules)
    cut = _choose_cut(cuts, sizes, head, min(room - sizes[head], rules.max_tail_tokens), rules, reviewing)
    carried = carried_by(cut, head, files)
    if not carried:
        return CompactionPlan(list(messages), None)
    return CompactionPlan(kept_by(cut, head), *carried)


def cut_points(messages: Sequence[Message]) -> list[Cut]:
    """Each place where the tail may start. A call and its result stay or leave together."""
    cuts: list[Cut] = []
    turn_start = None
    for place, message in enumerate(messages):
        stored = message.stored
        if stored.opens_turn or (turn_start is None and stored.role is Role.USER):
            turn_start = place
        if message.wire.follows_on:  # so it needs the assistant's message before it
            while cuts and not _has_assistant_message(messages[cuts[-1].tail_start : place]):
                cuts.pop()
            continue
        before_result = place + 1 < len(messages) and messages[place + 1].stored.role is Role.RESULT
        splits_call = before_result and not message.wire.calls
        if turn_start is not None and not splits_call and (place == turn_start or stored.role is Role.ASSISTANT):
            cuts.append(Cut(place, turn_start))
    return cuts


def carry_tokens(carry: CompactedText | None) -> int:
    return estimate(carry.before) + estimate(carry.after) if carry else 0


def apply(plan: CompactionPlan, messages: Sequence[Message], state: State) -> list[StoredMessage]:
    """Hide what the plan leaves out of `messages`, and give the stored messages that changed."""
    kept = {message.stored.number for message in plan.kept}
    changed = [message.stored for message in messages if message.stored.compacted == (message.stored.number in kept)]
    for stored in changed:
        stored.compacted = stored.number not in kept
    state.set_carry(plan.carry)
    if changed:  # the prefix moves anyway, so the hints of past turns go too
        live = max((message.stored.number for message in plan.kept if message.stored.opens_turn), default=0)
        for message in plan.kept:
            if message.stored.number < live and message.stored.drop_notes(*set(NoteKind) - {NoteKind.PUSH}):
                changed.append(message.stored)
    return changed


def restore_repeats(messages: Sequence[Message]) -> list[StoredMessage]:
    """Show again the lines that were left out for being in view, before their first copy leaves. Gives what changed."""
    changed = [message.stored for message in messages if message.stored.lacks_repeats]
    for stored in changed:
        stored.short = None
        stored.lacks_repeats = False
    return changed


def _file_room(rules: Rules, reviewing: bool) -> FileRoom:
    """A review edits no file, and the messages that the user protects come before the files."""
    if reviewing:
        return FileRoom.NONE
    return FileRoom.SPARE if rules.protect_first or rules.protect_last else FileRoom.ASSURED


def _staying_in_place(messages: Sequence[Message], limit: int) -> set[int]:
    """The places of the server's own state, and of the newest version of each system or developer message.

    Those keep their role and so their authority. Any that find no room here are left to the carried text.
    """
    places = {place for place, message in enumerate(messages) if message.wire.must_stay}
    room = limit * _INSTRUCTIONS_IN_PLACE_SHARE
    topics = set()
    for place in reversed(range(len(messages))):
        message = messages[place]
        if not message.wire.instruction:
            continue
        topic = next((span.label for span in message.stored.spans), "") or message.wire.text
        if topic not in topics and message.tokens <= room:
            places.add(place)
            room -= message.tokens
        topics.add(topic)
    return places


def _choose_cut(cuts: list[Cut], sizes: list[int], head: int, room: int, rules: Rules, reviewing: bool) -> Cut:
    """The longest tail that is modest, or as long a one as `protect_last` asks for; both within `room`."""
    fitting = [cut for cut in cuts if cut.tail_start >= head and _tail_tokens(sizes, cut) <= room] or cuts[-1:]
    modest_tokens = room if reviewing else rules.wishes.target * _MAX_TAIL_SHARE
    modest = next((cut for cut in fitting if _tail_tokens(sizes, cut) <= modest_tokens), fitting[-1])
    count = len(sizes) - 1
    protected = next((cut for cut in reversed(fitting) if count - cut.tail_start >= rules.protect_last), fitting[0])
    return min(modest, protected)


def _tail_tokens(sizes: list[int], cut: Cut) -> int:
    """The size of a tail with its user message. `sizes` are the running totals of the messages."""
    tokens = sizes[-1] - sizes[cut.tail_start]
    if cut.turn_start < cut.tail_start:
        tokens += sizes[cut.turn_start + 1] - sizes[cut.turn_start]
    return tokens


def _head_length(messages: Sequence[Message], sizes: list[int], room: int, rules: Rules) -> int:
    """The first whole turns that cover `protect_first` messages; a part of a turn would break strict templates."""
    length = 0
    for place, message in enumerate(messages):
        if length >= rules.protect_first or sizes[place] > room or message.stored.position != place:
            break
        if place and message.stored.opens_turn and messages[place - 1].stored.role is Role.ASSISTANT:
            length = place
    return length


def _has_assistant_message(messages: Sequence[Message]) -> bool:
    return any(message.stored.role is Role.ASSISTANT for message in messages)
