"""What the model gets back from the archive: passages or a page, with their follow-ups, fenced as quoted data."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from datetime import date
from itertools import combinations

from ...wire.view import Role
from ..conventions import is_untrusted
from ..messages import Author, Span, StoredMessage
from ..tokens import estimate, fitting_length
from ..wording import Wording, paragraphs, without_labels
from .excerpt import page_end
from .passages import Passage, label, labelled
from .statements import Statement, Statements, have_one_subject, subject_of

_PAGE_SHARE = 1 / 6  # of the window
_MAX_PAGE_TOKENS = 6_000  # a model that wants more of one message asks for the next page
_MIN_PAGE_CHARS = 7_000  # Hermes moves a result to a file above 8,000, or above 15% of the window at four a token
_FOLLOW_UPS_SHARE = 1 / 4  # of a page's tokens, on top of them
_SHORT_SINCE_SHARE = 1 / 2  # of a quotation's tokens, for the short statements since its best passage
_MAX_NAMED_FOLLOW_UPS = 12  # ids of those that do not fit; the model would not read more
_MIN_SHARE_OF_BEST = 0.1  # a passage that scores less has matched by chance
_EDGE_CHARS = 30  # of a statement: enough to know it by in a passage that cuts it
_LABEL_TOKENS = 8  # "[m123, user]" and the line ends around it
_DATE_TOKENS = 12  # ", archived Tuesday 2025-12-30"


class Quotation:
    """Passages that fit a number of tokens, each with the user's later statements that are likeliest to bear on it.

    Such a follow-up is quoted even where it is in view, since a compaction could take it and leave the quotation.
    Only `live` is not: the message that the quotation will be attached to. `earlier_day` gives the day on which
    a message was archived, unless that is today, so that an old "tomorrow" can be read.
    """

    def __init__(
        self,
        statements: Statements,
        tokens: int,
        wording: Wording,
        earlier_day: Callable[[StoredMessage], date | None],
        live: StoredMessage | None = None,
    ) -> None:
        self._statements = statements
        self._tokens = tokens
        self._wording = wording
        self._earlier_day = earlier_day
        self._live = live
        self._passages: list[Passage] = []
        self._later: set[Statement] = set()  # follow-ups that lie in none of the passages
        self._unquoted: list[str] = []  # the ids of the messages with follow-ups that did not fit

    def fill(self, found: Sequence[Passage], is_in_view: Callable[[Statement], bool]) -> None:
        """Take the best of `found` that fit together with their follow-ups."""
        floor = max((passage.score for passage in found), default=0.0) * _MIN_SHARE_OF_BEST
        revisions = _revisions(found)
        for passage in found:
            if passage.score >= floor and (self._has(passage) or estimate(passage.text) <= self._tokens):
                group = (passage, revisions.get(passage))
                self._take_whole([one for one in group if one and not self._has(one)])
            if passage is found[0] and self._has(passage):
                self._take_short_since(passage, is_in_view)

    def insist(self, passage: Passage) -> None:
        """Take a passage that the model asked for, whatever its size. Follow-ups that do not fit are named."""
        self._passages.append(passage)
        for statement in sorted(set(self._follow_ups(passage)), key=lambda later: -later.place):
            if self._unquoted or self._cost(statement) > self._tokens:
                self._unquoted.append(statement.stored.id)
            else:
                self._later.add(statement)
                self._tokens -= self._cost(statement)

    def text(self, source: str) -> str:
        """All that was taken, in the order in which it was said; empty if nothing was."""
        wording = self._wording
        parts = [((*passage.place, 0), self._labelled(passage)) for passage in self._passages]
        for statement in self._later:
            stored = statement.stored
            heading = label(stored, Span(Author.USER, 0, 0, stored.speaker), wording, self._earlier_day(stored))
            after_passages = (stored.number, sys.maxsize, statement.place)
            parts.append((after_passages, f"{heading}\n{without_labels(statement.text)}"))
        texts = [text for _, text in sorted(parts)]
        if count := self._count_said_since():
            texts.append(wording.say("recall.said_since", count=count))
        if self._unquoted:
            ids = list(dict.fromkeys(self._unquoted))[:_MAX_NAMED_FOLLOW_UPS]
            texts.append(wording.say("recall.changed_later", ids=", ".join(ids)))
        return wording.quote(source, paragraphs(*texts))

    def _count_said_since(self) -> int:
        """How many messages of the user's follow the oldest words in the quotation, and are not whole in it."""
        spoken = [one.stored for one in self._passages if one.stored.words or one.stored.role is Role.ASSISTANT]
        if not spoken:
            return 0
        since = self._statements.after(min(spoken, key=lambda stored: stored.number))
        missing = {one.stored for one in since if one not in self._later and not _lies_in(one, self._passages)}
        return len(missing - {self._live})

    def _take_whole(self, group: list[Passage]) -> None:
        """Take these passages and their follow-ups, or nothing if they do not fit."""
        passages = self._passages + group
        needed = self._later.union(*map(self._follow_ups, group))
        later = {statement for statement in needed if not _lies_in(statement, passages)}
        cost = sum(estimate(self._labelled(passage)) + 1 for passage in group)
        cost += sum(map(self._cost, later)) - sum(map(self._cost, self._later))
        if cost <= self._tokens:
            self._passages = passages
            self._later = later
            self._tokens -= cost

    def _take_short_since(self, passage: Passage, is_in_view: Callable[[Statement], bool]) -> None:
        """If the passage is a short statement, take those since that are out of view, from the nearest on.

        It is likely to be a rule or a fact, and any of them may have changed it without a word in common.
        """
        if not any(one.is_short and _touches(one, passage) for one in self._statements.of(passage.stored)):
            return
        to_keep = self._tokens * (1 - _SHORT_SINCE_SHARE)
        for later in self._statements.after(passage.stored):
            if not later.is_short or later in self._later or is_in_view(later):
                continue
            if self._tokens - self._cost(later) < to_keep:
                return
            self._later.add(later)
            self._tokens -= self._cost(later)

    def _labelled(self, passage: Passage) -> str:
        return labelled(passage, self._wording, self._earlier_day(passage.stored))

    def _cost(self, statement: Statement) -> int:
        stored = statement.stored
        date_tokens = _DATE_TOKENS if self._earlier_day(stored) else 0
        return statement.tokens + _LABEL_TOKENS + date_tokens + estimate(stored.speaker)

    def _has(self, passage: Passage) -> bool:
        return any(passage.text in other.text for other in self._passages)

    def _follow_ups(self, passage: Passage) -> list[Statement]:
        """The user's statements outside `passage` without which it is not shown unasked."""
        statements = self._statements
        if passage.stored.role is Role.ASSISTANT:
            found = statements.replies_to(passage.stored, passage.text)
        else:
            touched = [statement for statement in statements.of(passage.stored) if _touches(statement, passage)]
            found = [later for statement in touched for later in statements.follow_ups(statement)]
        return [later for later in found if later.stored is not self._live and not _lies_in(later, [passage])]


def page_tokens(window: int) -> int:
    return min(int(window * _PAGE_SHARE), _MAX_PAGE_TOKENS)


def page(
    stored: StoredMessage,
    text: str,
    offset: int,
    window: int,
    quotation_of: Callable[[int], Quotation],
    wording: Wording,
) -> str:
    """As much of a message from `offset` on as one result may hold, and how to read on.

    `quotation_of` makes an empty quotation with room for so many tokens.
    """
    if offset and offset >= len(text):
        return wording.say("recall.past_end", id=stored.id, length=len(text))
    longest = max(window // 2, _MIN_PAGE_CHARS)
    stop = page_end(text, offset, fitting_length(text[offset : offset + longest], page_tokens(window)))
    quotation = quotation_of(int(page_tokens(window) * _FOLLOW_UPS_SHARE))
    quotation.insist(Passage(stored, offset, text[offset:stop], is_untrusted(text)))
    ending = "marker.page" if stop < len(text) else "recall.end"
    return (
        f"{quotation.text('archive')}\n{wording.say(ending, id=stored.id, start=offset, stop=stop, length=len(text))}"
    )


def _revisions(found: Sequence[Passage]) -> dict[Passage, Passage]:
    """For passages of the assistant's, its next words on the same subject among `found`. They may take it back."""
    own = sorted((one for one in found if one.stored.role is Role.ASSISTANT), key=lambda one: one.place)
    subjects = {passage: subject_of(passage.text) for passage in own}
    revisions: dict[Passage, Passage] = {}
    for passage, later in combinations(own, 2):
        if later.stored is not passage.stored and have_one_subject(subjects[passage], subjects[later]):
            revisions.setdefault(passage, later)
    return revisions


def _lies_in(statement: Statement, passages: Sequence[Passage]) -> bool:
    return any(passage.stored is statement.stored and statement.text in passage.text for passage in passages)


def _touches(statement: Statement, passage: Passage) -> bool:
    ends = (statement.text[:_EDGE_CHARS], statement.text[-_EDGE_CHARS:])
    return any(end in passage.text for end in ends) or passage.text.strip() in statement.text
