"""Plans a compaction: which steps stay, and the text that stands in for the others."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...wire.view import Role
from ..state import Carry, Item, State, Step, Summary
from ..tokens import estimate
from ..wording import Voice, paragraphs
from . import user_words, work_log

# Shares of what may stay. The user's words come first, then the ledger, then the latest steps.
_WORDS, _LEDGER, _SUMMARY, _HEAD, _TAIL = 0.55, 0.22, 0.12, 0.25, 0.35
_SMALL_ROOM, _LARGEST_LEDGER = 2_500, 5_000
_FENCE_TOKENS = 100


@dataclass(frozen=True)
class Rules:
    target: int  # tokens of history that may stay
    voice: Voice
    protect_first: int = 0
    protect_last: int = 0
    focus: str = ""
    keep_last_round: bool = True
    largest_tail: int = sys.maxsize


@dataclass(frozen=True)
class Plan:
    kept: list[Step]
    carry: Carry | None


def plan(steps: Sequence[Step], items: Sequence[Item], summaries: Sequence[Summary], rules: Rules) -> Plan:
    """`steps` are those still shown, and `items` all that the conversation ever had."""
    cuts = cut_points(steps)
    if not cuts:
        return Plan(list(steps), None)
    if not rules.keep_last_round:
        cuts.append((len(steps), cuts[-1][1]))
    # The carry of the last possible cut is the largest, so a tail that fits beside it fits beside its own.
    room = rules.target - carry_tokens(_carry(_kept(steps, 0, *cuts[-1]), items, summaries, rules, steps[cuts[-1][1]]))
    sizes = [0, *accumulate(step.tokens for step in steps)]
    head = _head_length(steps, sizes, min(int(rules.target * _HEAD), room - _tail_size(sizes, *cuts[-1])), rules)
    room = min(room - sizes[head], rules.largest_tail)
    fitting = [cut for cut in cuts if cut[0] >= head and _tail_size(sizes, *cut) <= room] or cuts[-1:]
    modest = next((cut for cut in fitting if _tail_size(sizes, *cut) <= rules.target * _TAIL), fitting[-1])
    protected = next((cut for cut in reversed(fitting) if len(steps) - cut[0] >= rules.protect_last), fitting[0])
    start, anchor = min(modest, protected)
    kept = _kept(steps, head, start, anchor)
    return Plan(kept, _carry(kept, items, summaries, rules, steps[anchor]))


def cut_points(steps: Sequence[Step]) -> list[tuple[int, int]]:
    """Each place where the tail may start, with the user message that its turn answers.

    A tail never starts at a result or between a call and its result, so the two stay or leave together.
    """
    cuts, anchor = [], None
    for place, step in enumerate(steps):
        if step.item.opens_turn or (anchor is None and step.item.role is Role.USER):
            anchor = place
        waiting = place + 1 < len(steps) and steps[place + 1].item.role is Role.RESULT and not step.entry.calls
        if anchor is not None and not waiting and (place == anchor or step.item.role is Role.ASSISTANT):
            cuts.append((place, anchor))
    return cuts


def _tail_size(sizes: list[int], start: int, anchor: int) -> int:
    return sizes[-1] - sizes[start] + (sizes[anchor + 1] - sizes[anchor] if anchor < start else 0)


def _head_length(steps: Sequence[Step], sizes: list[int], room: int, rules: Rules) -> int:
    """The first whole turns that cover `protect_first` steps; a part of a turn would break strict templates."""
    length = 0
    for place, step in enumerate(steps):
        if length >= rules.protect_first or sizes[place] > room or step.item.position != place:
            break
        if place and step.item.opens_turn and steps[place - 1].item.role is Role.ASSISTANT:
            length = place
    return length


def _kept(steps: Sequence[Step], head: int, start: int, anchor: int) -> list[Step]:
    return [step for place, step in enumerate(steps) if place < head or place == anchor or place >= start]


def carry_tokens(carry: Carry | None) -> int:
    return estimate(carry.before + carry.after) if carry else 0


def _carry(
    kept: list[Step], items: Sequence[Item], summaries: Sequence[Summary], rules: Rules, anchor: Step
) -> Carry | None:
    shown = {step.item.number for step in kept}
    gone = [item for item in items if not item.withdrawn and item.number not in shown and item.parent not in shown]
    if not gone:
        return None
    voice, room = rules.voice, max(rules.target - _FENCE_TOKENS, 0)
    done = [fact.subject for item in gone for fact in item.facts if fact.kind in ("read", "changed", "command")]
    said = [item for item in gone if item.words]
    # What the user added after the anchor amends it, so it has to be read after it.
    later = [item for item in said if item.number > anchor.item.number and not item.opens_turn]
    earlier = [item for item in said if item.number < anchor.item.number or item.opens_turn]
    steers = user_words.render(later, done, int(room * _WORDS / 2), voice, rules.focus)
    words = user_words.render(earlier, done, int(room * _WORDS) - estimate(steers), voice, rules.focus)
    # A small window's ledger gets what the user's words leave; a large one's has room for the names in use too.
    ledger_room = max(room * _LEDGER, room * (_WORDS + _LEDGER) / 2 - estimate(words + steers))
    ledger_room = min(max(ledger_room, (2 * room - _SMALL_ROOM) * _LEDGER), _LARGEST_LEDGER)
    names_in_view = work_log.names_in(step.item for step in kept)
    before = paragraphs(
        voice.quote("words", words),
        voice.quote("summary", _newest_summaries(summaries, gone, int(room * _SUMMARY))),
        voice.quote("ledger", work_log.render(gone, int(ledger_room), voice, rules.focus, names_in_view)),
    )
    nothing_follows = kept[-1] is anchor and gone[-1].number > anchor.item.number
    under_way = voice.say("carry.under_way") if nothing_follows else ""
    return Carry(anchor.item.number, before, paragraphs(voice.quote("steers", steers), voice.quote("hint", under_way)))


def _newest_summaries(summaries: Sequence[Summary], gone: list[Item], budget: int) -> str:
    texts: list[str] = []
    for summary in reversed(summaries):
        if summary.first <= gone[-1].number and (budget := budget - estimate(summary.text)) >= 0:
            texts.insert(0, summary.text)
    return "\n".join(texts)


def apply(plan: Plan, steps: Sequence[Step], state: State) -> list[Item]:
    """Hide what the plan leaves out of `steps`, and give the items that changed."""
    kept = {step.item.number for step in plan.kept}
    changed = [step.item for step in steps if step.item.compacted == (step.item.number in kept)]
    for item in changed:
        item.compacted = item.number not in kept
    state.carry = plan.carry
    if changed:  # the prefix moves anyway, so the hints of past turns go too
        current = max((step.item.number for step in plan.kept if step.item.opens_turn), default=0)
        for step in plan.kept:
            if step.item.note and step.item.number < current:
                step.item.note = ""
                changed.append(step.item)
    return changed
