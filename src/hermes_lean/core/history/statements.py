"""The user's words as statements, which are shown whole or not at all, and the later ones that may bear on each.

Nothing here understands a statement. "Pedro took over accounting" changes "Send every invoice to Marta" without a word
in common, so no caller may conclude from `follow_ups` that a statement still holds.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from .. import data
from ..language.words import fold, stems
from ..messages import StoredMessage
from ..tokens import estimate

_MAX_JOINED_CHARS = 600  # paragraphs stay together up to this length, so that a usual message is one statement
_MAX_PARAGRAPH_CHARS = 2_000  # a longer run without a blank line was pasted, and each of its lines stands alone
_BLANK_LINE = re.compile(r"\n(?:[^\S\n]*\n)+")
_LINE_END = re.compile(r"\n")
_ONE_QUESTION = re.compile(r"[^.!。！\n]*[?？؟]\s*")
_DIGITS = re.compile(r"\d+")

_SHORT_TOKENS = 32  # a sentence or two: a rule, a fact or a correction seldom takes more, in any language
_NEXT_STATEMENTS = 2  # "make it 9090" can go without naming its subject this soon after
_MIN_SHARED = 0.3  # of the shorter text's words, if one of them is rare: the two have one subject
_MIN_RESTATED = 0.6  # likewise, of any words
_MAX_RARE_SHARE = 1 / 50  # of all statements: a word in more of them is no subject
_MIN_RARE_COUNT = 4  # a word in so few statements is a subject, however short the conversation
_MAX_LATEST_CHANGES = 4  # short statements on one subject; more would seldom fit a quotation together
_MAX_COMPARED = 30  # of the statements that share one word, the latest; it keeps the work linear


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A message of the user's, or one or more whole paragraphs of a long one."""

    stored: StoredMessage
    place: int  # among all the statements of the conversation
    text: str
    tokens: int
    subject: frozenset[str]
    pattern: int  # equal for statements that differ only in case and numbers

    @property
    def is_short(self) -> bool:
        return self.tokens <= _SHORT_TOKENS


class Statements:
    """A conversation's statements in order. Each message is read once, when `update` first sees it."""

    def __init__(self) -> None:
        self._said: list[tuple[StoredMessage, str]] = []
        self._all: list[Statement] = []
        self._numbers: list[int] = []  # of each statement's message
        self._by_stem: dict[str, list[Statement]] = defaultdict(list)

    def update(self, messages: Iterable[StoredMessage]) -> Statements:
        """Catch up with all the messages of the conversation. After an undo it starts again."""
        said = [(stored, stored.words) for stored in messages if stored.words and not stored.withdrawn]
        if said[: len(self._said)] != self._said:
            self._said, self._all, self._numbers = [], [], []
            self._by_stem.clear()
        for stored, _ in said[len(self._said) :]:
            self._add(stored)
        self._said = said
        return self

    def of(self, stored: StoredMessage) -> Sequence[Statement]:
        """The statements in one message."""
        return self._all[bisect_left(self._numbers, stored.number) : self._first_after(stored)]

    def after(self, stored: StoredMessage) -> Sequence[Statement]:
        """The statements in all later messages."""
        return self._all[self._first_after(stored) :]

    def follow_ups(self, statement: Statement) -> list[Statement]:
        """The statements likeliest to have changed it: short ones soon after, and later ones on its subject."""
        start = statement.place + 1
        soon_after = [later for later in self._all[start : start + _NEXT_STATEMENTS] if later.is_short]
        return list(dict.fromkeys([*soon_after, *self._on_subject(statement.subject, start)]))

    def replies_to(self, stored: StoredMessage, text: str) -> list[Statement]:
        """The later statements on the subject of a text of the assistant's, which often repeats what the user said."""
        return self._on_subject(subject_of(text), self._first_after(stored))

    def _on_subject(self, subject: frozenset[str], start: int) -> list[Statement]:
        sharing = {later for stem in subject for later in self._by_stem.get(stem, [])[-_MAX_COMPARED:]}
        found = [later for later in sharing if later.place >= start and self._is_about(subject, later)]
        found.sort(key=lambda later: later.place)
        return [found[place] for place in likeliest_changes([later.text for later in found])]

    def _is_about(self, subject: frozenset[str], statement: Statement) -> bool:
        shared = subject & statement.subject
        most = max(len(self._all) * _MAX_RARE_SHARE, _MIN_RARE_COUNT)
        if any(len(self._by_stem[stem]) <= most for stem in shared):
            return have_one_subject(subject, statement.subject)
        return len(shared) >= max(_MIN_RESTATED * min(len(subject), len(statement.subject)), 2)

    def _first_after(self, stored: StoredMessage) -> int:
        return bisect_right(self._numbers, stored.number)

    def _add(self, stored: StoredMessage) -> None:
        for start, stop in statement_spans(stored.words):
            text = stored.words[start:stop]
            pattern = hash((stored.speaker, _DIGITS.sub("0", fold(text))))
            statement = Statement(stored, len(self._all), text, estimate(text), subject_of(text), pattern)
            self._all.append(statement)
            self._numbers.append(stored.number)
            for stem in statement.subject:
                self._by_stem[stem].append(statement)


def likeliest_changes(texts: Sequence[str]) -> list[int]:
    """The places of those to show, of the later texts on one subject, which are given oldest first.

    The first may correct what was said, and the last says how things stand. The latest short statements come too, so
    that questions and long requests on the subject cannot crowd them out.
    """
    places = range(len(texts))
    telling = [place for place in places if _tells_briefly(texts[place])]
    return sorted({*places[:1], *places[-1:], *telling[-_MAX_LATEST_CHANGES:]})


def _tells_briefly(text: str) -> bool:
    return estimate(text) <= _SHORT_TOKENS and not _ONE_QUESTION.fullmatch(text)


def subject_of(text: str) -> frozenset[str]:
    """The stems of the words that can say what a text is about."""
    return stems(text) - _filler()


def have_one_subject(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether two texts share a good part of the shorter one's words."""
    return len(first & second) >= max(_MIN_SHARED * min(len(first), len(second)), 1)


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each paragraph of a text starts and stops."""
    for start, stop in _between(_BLANK_LINE, text, 0, len(text)):
        if stop - start <= _MAX_PARAGRAPH_CHARS:
            yield start, stop
        else:
            yield from _between(_LINE_END, text, start, stop)


def _between(separator: re.Pattern[str], text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for found in separator.finditer(text, start, stop):
        if start < found.start():
            yield start, found.start()
        start = found.end()
    if start < stop:
        yield start, stop


def statement_spans(text: str) -> list[tuple[int, int]]:
    """Where each statement of a user's message starts and stops."""
    spans: list[tuple[int, int]] = []
    for start, stop in paragraph_spans(text):
        if spans and stop - spans[-1][0] <= _MAX_JOINED_CHARS:
            spans[-1] = (spans[-1][0], stop)
        else:
            spans.append((start, stop))
    return spans


@cache
def _filler() -> frozenset[str]:
    return stems(data.load("words")["filler"])
