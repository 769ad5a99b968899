"""Chooses which of the user's earlier words stay in the request: all of them, verbatim, for as long as they fit.

Beyond that the latest stay, and then the short ones, from the newest back and with none skipped. Rules, facts and their
corrections are short in any language, while requests and pasted text are long. So what is shown comes with every later
short statement, though nobody knows which of them changed it. Room that is left goes to the others, shortest first.
The text says where statements are missing, and how many.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..messages import StoredMessage
from ..tokens import estimate
from ..wording import Wording, without_labels
from .statements import Statement, Statements, subject_of

_LATEST_SHARE = 1 / 5  # of the budget: the live request often goes on from the ones before it
_MAX_LATEST = 8  # statements that count as that
_FOLLOW_UPS_SHARE = 0.15  # for longer statements that may have changed those shown
_LABEL_TOKENS = 5  # "[m123] " and the end of the line


class Words(NamedTuple):
    text: str
    lacks_short: bool = False  # so a rule may have left


def render(
    said: Sequence[StoredMessage],
    statements: Statements,
    budget: int,
    wording: Wording,
    focus: str = "",
    in_view: Iterable[StoredMessage] = (),
    *,
    for_short: int = 0,
    with_ids: bool = True,
) -> Words:
    """The user's words in `said`, each behind its message's id, within `budget` tokens.

    The text grows up to `for_short` tokens where short statements would leave otherwise. `focus` is what the user asked
    to keep. The messages `in_view` stay whole, so their follow-ups come before all else.
    """
    among = [statement for stored in said for statement in statements.of(stored)]
    if sum(map(_cost, among)) <= budget:
        return Words("\n".join(_labelled(stored, stored.words, with_ids) for stored in said))
    closing = estimate(wording.say("recall.omitted", count=len(among)))
    usual = budget - closing
    most = max(budget, for_short) - closing
    kept = _Selection(among, wording)
    whole = [statement for stored in in_view for statement in statements.of(stored)]
    kept.add_each((later for statement in whole for later in statements.follow_ups(statement)), usual)
    wanted = subject_of(focus)
    for statement in reversed(among):
        if wanted & statement.subject:
            kept.add([statement, *statements.follow_ups(statement)], usual)

    latest = kept.distinct[-_MAX_LATEST:]
    for_latest = min(kept.used + int(budget * _LATEST_SHARE), usual)
    kept.add_while_they_fit(reversed(latest), for_latest)
    kept.add_while_they_fit(sorted(latest, key=_by_size), for_latest)

    shortest = sorted(kept.distinct, key=_by_size)
    short = [statement for statement in shortest if statement.is_short]
    for_follow_ups = int(budget * _FOLLOW_UPS_SHARE)
    kept.add_while_they_fit(short, most - for_follow_ups)
    kept.add_while_they_fit(shortest, usual - for_follow_ups)
    follow_ups = {later for statement in kept.shown for later in statements.follow_ups(statement)}
    kept.add_each(sorted(follow_ups, key=_by_size), min(max(kept.used + for_follow_ups, usual), most))

    kept.add_while_they_fit(short, most)
    kept.add_while_they_fit(shortest, usual)
    kept.add_while_they_fit(reversed(among), usual)
    return Words(kept.text(with_ids), not kept.shown.issuperset(short))


class _Selection:
    """The statements chosen so far from those that are out of view, and the tokens that their text takes."""

    def __init__(self, among: Sequence[Statement], wording: Wording) -> None:
        self.shown: set[Statement] = set()
        self.used = 0
        self._among = among
        self._places = {statement: place for place, statement in enumerate(among)}
        self._wording = wording
        self._gap_tokens = estimate(wording.say("recall.gap", count=len(among)))
        self._last_of_pattern = {statement.pattern: statement for statement in among}
        self.distinct = [statement for statement in among if not self._is_repeated(statement)]

    def add(self, group: Iterable[Statement], up_to: int) -> bool:
        """Take all of `group`, or none of it if the text would pass `up_to` tokens."""
        new: set[Statement] = set()
        used = self.used
        for statement in self._with_repeated_replies(group):
            if statement not in self.shown and statement not in new:
                beside = [self._neighbour(statement, step) for step in (-1, 1)]
                joined = sum(other is None or other in self.shown or other in new for other in beside)
                used += _cost(statement) + (1 - joined) * self._gap_tokens
                new.add(statement)
        if new and used + self._gap_tokens > up_to:
            return False
        self.shown |= new
        self.used = used
        return True

    def add_each(self, statements: Iterable[Statement], up_to: int) -> None:
        for statement in statements:
            self.add([statement], up_to)

    def add_while_they_fit(self, statements: Iterable[Statement], up_to: int) -> None:
        for statement in statements:
            if not self.add([statement], up_to):
                return

    def text(self, with_ids: bool) -> str:
        """The chosen statements in order, with a line for each gap, and one on all that is missing after the first."""
        places = sorted(self._places[statement] for statement in self.shown)
        lines = []
        expected = 0
        for place in [*places, len(self._among)] if places else ():
            if place > expected:
                lines.append(self._wording.say("recall.gap", count=place - expected))
            lines += [_labelled(one.stored, one.text, with_ids) for one in self._among[place : place + 1]]
            expected = place + 1
        if places and (missing := len(self._among) - places[0] - len(places)):
            lines.append(self._wording.say("recall.omitted", count=missing))
        return "\n".join(lines)

    def _with_repeated_replies(self, group: Iterable[Statement]) -> Iterable[Statement]:
        """A repeated statement waits for spare room. But "forget that" means something else after each statement."""
        for statement in filter(self._places.__contains__, group):
            yield statement
            following = self._neighbour(statement, 1)
            if following and self._is_repeated(following) and following.tokens <= statement.tokens:
                yield following

    def _is_repeated(self, statement: Statement) -> bool:
        return self._last_of_pattern[statement.pattern] is not statement

    def _neighbour(self, statement: Statement, step: int) -> Statement | None:
        place = self._places[statement] + step
        return self._among[place] if 0 <= place < len(self._among) else None


def _by_size(statement: Statement) -> tuple[int, int]:
    """Sorts the short ones first, whatever their size, and then the others by size. Of equals, the latest is first."""
    return 0 if statement.is_short else statement.tokens, -statement.place


def _labelled(stored: StoredMessage, text: str, with_id: bool) -> str:
    """The text behind its message's id. In a group chat each line has the speaker, so none can claim another."""
    name = stored.id if with_id else "user"
    if not stored.speaker:
        return f"[{name}] {without_labels(text)}"
    lines = filter(str.strip, without_labels(text).splitlines())
    return "\n".join(f"[{name}, {stored.speaker}] {line}" for line in lines)


def _cost(statement: Statement) -> int:
    speaker = statement.stored.speaker
    if not speaker:
        return statement.tokens + _LABEL_TOKENS
    return statement.tokens + (_LABEL_TOKENS + estimate(speaker) + 1) * len(statement.text.splitlines())
