"""Plans a compaction: which steps stay, and the text that stands in for the others."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...wire.view import Role
from ..state import CompactedText, Message, State, StoredMessage, Summary
from ..tokens import estimate
from ..wording import Wording, paragraphs
from . import user_words, work_log

# Shares of what may stay. The user's words come first, then the ledger, then the latest steps.
_WORDS, _LEDGER, _SUMMARY, _HEAD, _TAIL = 0.55, 0.22, 0.12, 0.25, 0.35
_SMALL_ROOM, _LARGEST_LEDGER = 2_500, 5_000
_FENCE_TOKENS = 100


@dataclass(frozen=True)
class Rules:
    target: int  # tokens of history that may stay
    wording: Wording
    protect_first: int = 0
    protect_last: int = 0
    focus: str = ""
    keep_last_round: bool = True
    largest_tail: int = sys.maxsize


@dataclass(frozen=True)
class CompactionPlan:
    kept: list[Message]
    carry: CompactedText | None


def plan(
    messages: Sequence[Message], stored_messages: Sequence[StoredMessage], summaries: Sequence[Summary], rules: Rules
) -> CompactionPlan:
    """`steps` are those still shown, and `items` all that the conversation ever had."""
    cuts = cut_points(messages)
    if not cuts:
        return CompactionPlan(list(messages), None)
    if not rules.keep_last_round:
        cuts.append((len(messages), cuts[-1][1]))
    # The carry of the last possible cut is the largest, so a tail that fits beside it fits beside its own.
    room = rules.target - carry_tokens(
        _carry(_kept(messages, 0, *cuts[-1]), stored_messages, summaries, rules, messages[cuts[-1][1]])
    )
    sizes = [0, *accumulate(message.tokens for message in messages)]
    head = _head_length(messages, sizes, min(int(rules.target * _HEAD), room - _tail_size(sizes, *cuts[-1])), rules)
    room = min(room - sizes[head], rules.largest_tail)
    fitting = [cut for cut in cuts if cut[0] >= head and _tail_size(sizes, *cut) <= room] or cuts[-1:]
    modest = next((cut for cut in fitting if _tail_size(sizes, *cut) <= rules.target * _TAIL), fitting[-1])
    protected = next((cut for cut in reversed(fitting) if len(messages) - cut[0] >= rules.protect_last), fitting[0])
    start, turn_start = min(modest, protected)
    kept = _kept(messages, head, start, turn_start)
    return CompactionPlan(kept, _carry(kept, stored_messages, summaries, rules, messages[turn_start]))


def cut_points(messages: Sequence[Message]) -> list[tuple[int, int]]:
    """Each place where the tail may start, with the user message that its turn answers.

    A tail never starts at a result or between a call and its result, so the two stay or leave together.
    """
    cuts, turn_start = [], None
    for place, message in enumerate(messages):
        if message.stored.opens_turn or (turn_start is None and message.stored.role is Role.USER):
            turn_start = place
        waiting = (
            place + 1 < len(messages) and messages[place + 1].stored.role is Role.RESULT and not message.wire.calls
        )
        if turn_start is not None and not waiting and (place == turn_start or message.stored.role is Role.ASSISTANT):
            cuts.append((place, turn_start))
    return cuts


def _tail_size(sizes: list[int], start: int, turn_start: int) -> int:
    return sizes[-1] - sizes[start] + (sizes[turn_start + 1] - sizes[turn_start] if turn_start < start else 0)


def _head_length(messages: Sequence[Message], sizes: list[int], room: int, rules: Rules) -> int:
    """The first whole turns that cover `protect_first` steps; a part of a turn would break strict templates."""
    length = 0
    for place, message in enumerate(messages):
        if length >= rules.protect_first or sizes[place] > room or message.stored.position != place:
            break
        if place and message.stored.opens_turn and messages[place - 1].stored.role is Role.ASSISTANT:
            length = place
    return length


def _kept(messages: Sequence[Message], head: int, start: int, turn_start: int) -> list[Message]:
    return [message for place, message in enumerate(messages) if place < head or place == turn_start or place >= start]


def carry_tokens(carry: CompactedText | None) -> int:
    return estimate(carry.before + carry.after) if carry else 0


def _carry(
    kept: list[Message],
    stored_messages: Sequence[StoredMessage],
    summaries: Sequence[Summary],
    rules: Rules,
    turn_start: Message,
) -> CompactedText | None:
    shown = {message.stored.number for message in kept}
    gone = [
        stored
        for stored in stored_messages
        if not stored.withdrawn and stored.number not in shown and stored.parent not in shown
    ]
    if not gone:
        return None
    wording, room = rules.wording, max(rules.target - _FENCE_TOKENS, 0)
    done = [fact.subject for stored in gone for fact in stored.facts if fact.kind in ("read", "changed", "command")]
    said = [stored for stored in gone if stored.words]
    # What the user added after the anchor amends it, so it has to be read after it.
    later = [stored for stored in said if stored.number > turn_start.stored.number and not stored.opens_turn]
    earlier = [stored for stored in said if stored.number < turn_start.stored.number or stored.opens_turn]
    steers = user_words.render(later, done, int(room * _WORDS / 2), wording, rules.focus)
    words = user_words.render(earlier, done, int(room * _WORDS) - estimate(steers), wording, rules.focus)
    # A small window's ledger gets what the user's words leave; a large one's has room for the names in use too.
    ledger_room = max(room * _LEDGER, room * (_WORDS + _LEDGER) / 2 - estimate(words + steers))
    ledger_room = min(max(ledger_room, (2 * room - _SMALL_ROOM) * _LEDGER), _LARGEST_LEDGER)
    names_in_view = work_log.names_in(message.stored for message in kept)
    before = paragraphs(
        wording.quote("words", words),
        wording.quote("summary", _newest_summaries(summaries, gone, int(room * _SUMMARY))),
        wording.quote("ledger", work_log.render(gone, int(ledger_room), wording, rules.focus, names_in_view)),
    )
    nothing_follows = kept[-1] is turn_start and gone[-1].number > turn_start.stored.number
    under_way = wording.say("carry.under_way") if nothing_follows else ""
    return CompactedText(
        turn_start.stored.number, before, paragraphs(wording.quote("steers", steers), wording.quote("hint", under_way))
    )


def _newest_summaries(summaries: Sequence[Summary], gone: list[StoredMessage], budget: int) -> str:
    texts: list[str] = []
    for summary in reversed(summaries):
        if summary.first <= gone[-1].number and (budget := budget - estimate(summary.text)) >= 0:
            texts.insert(0, summary.text)
    return "\n".join(texts)


def apply(plan: CompactionPlan, messages: Sequence[Message], state: State) -> list[StoredMessage]:
    """Hide what the plan leaves out of `steps`, and give the items that changed."""
    kept = {message.stored.number for message in plan.kept}
    changed = [message.stored for message in messages if message.stored.compacted == (message.stored.number in kept)]
    for stored in changed:
        stored.compacted = stored.number not in kept
    state.set_carry(plan.carry)
    if changed:  # the prefix moves anyway, so the hints of past turns go too
        current = max((message.stored.number for message in plan.kept if message.stored.opens_turn), default=0)
        for message in plan.kept:
            if message.stored.note and message.stored.number < current:
                message.stored.note = ""
                changed.append(message.stored)
    return changed
