"""Finds the later sentences that may have changed a statement, so that it is never shown without them.

Nothing here understands a sentence. It goes by signs: a shared subject, a word such as "instead", a new number, a
short message that follows at once. A wrong link shows one sentence too many and a missed one misleads the model, so
the signs are generous. Whoever shows a statement shows all that `companions` gives for it, or leaves it out.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from ...wire.view import Role
from ..language.cues import lexicon
from ..language.words import stems
from ..messages import StoredMessage
from .passages import Passage
from .sentences import Sentence, sentences_of

# Distances are counted in the user's messages.
_NEXT = 1
_NEAR = 3  # "make it 9090" can still go without naming its subject
_RECENT = 12  # the same sitting
_FAR = 60  # "back to normal" can still mean a standing rule

_MAX_TERSE_TOKENS = 12  # "On sera sept.": too short to be a new request
_MAX_SHORT_TOKENS = 24  # about one clause
_MAX_POINTING_STEMS = 3  # "Ignore my last message" has no subject of its own
_MIN_SHARED = 0.3  # of the shorter sentence's words, if one of them is rare: the two have one subject
_MIN_RESTATED = 0.5  # likewise, of any words: the later says the same thing anew
_MIN_SHARED_STEMS = 2  # between longer texts, where one shared word is chance
_CACHED_PASSAGES = 64  # each of a search's passages is compared with all the others
_MAX_RARE_SHARE = 1 / 100  # of all sentences: a word in more of them is no subject
_MIN_RARE_COUNT = 4  # a word in so few sentences is a subject, however short the conversation
_RESEMBLING_AT_EACH_END = 2  # else "Run job 1" would bring every later job, or stay out for lack of room
_MAX_COMPARED = 30  # of the sentences that share one word or topic, the latest; it keeps the work linear


class Link(IntEnum):
    """How sure it is that one sentence changed another."""

    NONE = 0
    POSSIBLE = 1  # followed for two steps at most: in a run of short messages each would bring the next
    LIKELY = 2  # followed from a correction too, which may have been corrected in its turn


class Corrections:
    """The user's sentences in order, indexed by what could link one to another."""

    def __init__(self, messages: Iterable[StoredMessage] = ()) -> None:
        self.messages: list[StoredMessage] = []
        self._numbers: list[int] = []
        self._sentences: list[list[Sentence]] = []  # of each message
        self._count = 0
        self._by_stem: dict[str, list[Sentence]] = defaultdict(list)
        self._by_topic: dict[str, list[Sentence]] = defaultdict(list)
        self._changing: list[Sentence] = []  # those with a cue of change
        self._known_links: dict[Sentence, list[tuple[Sentence, Link]]] = {}  # until the next message
        self.extend(messages)

    def extend(self, messages: Iterable[StoredMessage]) -> None:
        """Add messages that are later than all those added before."""
        for stored in messages:
            self._known_links.clear()
            sentences = sentences_of(stored, stored.words)
            self.messages.append(stored)
            self._numbers.append(stored.number)
            self._sentences.append(sentences)
            self._count += len(sentences)
            for sentence in sentences:
                for stem in sentence.signs.stems:
                    self._by_stem[stem].append(sentence)
                for topic in sentence.signs.topics:
                    self._by_topic[topic].append(sentence)
                if sentence.signs.changes:
                    self._changing.append(sentence)

    def sentences(self, stored: StoredMessage) -> Sequence[Sentence]:
        """The user's sentences in one message; none if it was not added."""
        place = bisect_left(self._numbers, stored.number)
        return self._sentences[place] if self._numbers[place : place + 1] == [stored.number] else ()

    def companions(self, statement: Sentence) -> Iterator[Sentence]:
        """The sentences without which one of the user's must not be shown. They are found as they are asked for."""
        return self._reached(statement, Link.POSSIBLE)

    def of_reply(self, stored: StoredMessage, text: str) -> Iterator[Sentence]:
        """The same for a text of the assistant's, which repeats and confirms what the user said.

        It also says much else, so only a clear link counts.
        """
        for statement in sentences_of(stored, text):
            yield from self._reached(statement, Link.LIKELY)

    def _reached(self, statement: Sentence, weakest: Link) -> Iterator[Sentence]:
        """Each sentence that a chain of links leads to, the nearest first."""
        seen = {statement}
        waiting = deque([(statement, weakest, 0)])
        while waiting:
            sentence, weakest, steps = waiting.popleft()
            needed = [later for later, link in self._links(sentence) if link >= weakest]
            for other in [*needed, *self._pointed_at(sentence)]:
                if other not in seen:
                    seen.add(other)
                    # One that came by a weak sign and has no cue may be no correction, but a statement of its own.
                    is_statement = steps == 0 and not other.signs.changes
                    waiting.append((other, weakest if is_statement else Link.LIKELY, steps + 1))
                    yield other

    def _links(self, statement: Sentence) -> list[tuple[Sentence, Link]]:
        """The later sentences that have a link to `statement`."""
        if statement not in self._known_links:
            links = ((later, self._link(statement, later)) for later in self._candidates(statement))
            linked = [(later, link) for later, link in links if link]
            # Of many that only resemble it, the first may correct it and the last says how things stand.
            resembling = [later for later, link in linked if link is Link.POSSIBLE and not later.signs.changes]
            middle = set(resembling[_RESEMBLING_AT_EACH_END:-_RESEMBLING_AT_EACH_END])
            self._known_links[statement] = [(later, link) for later, link in linked if later not in middle]
        return self._known_links[statement]

    def _link(self, statement: Sentence, later: Sentence) -> Link:
        """How sure it is that `later` changed `statement`."""
        if later.signs.is_question and not later.signs.changes:
            return Link.NONE
        by_place = _link_by_place(statement, later, self._messages_until(later) - self._messages_until(statement))
        if statement.signs.is_question and not statement.signs.is_standing:
            return by_place
        if later.stored is statement.stored and not later.signs.changes:
            return Link.NONE
        return max(by_place, self._link_by_subject(statement, later))

    def _link_by_subject(self, statement: Sentence, later: Sentence) -> Link:
        old = statement.signs
        new = later.signs
        is_short = new.tokens <= _MAX_SHORT_TOKENS
        if old.topics & new.topics and (new.tokens <= _MAX_TERSE_TOKENS or (is_short and (new.changes or new.is_rule))):
            return Link.LIKELY
        shared = old.stems & new.stems
        if not shared or statement.text == later.text:
            return Link.NONE
        share = len(shared) / min(len(old.stems), len(new.stems))
        if old.is_standing and new.changes and is_short:  # however often the rule's subject has come up
            return Link.LIKELY
        if any(map(self._is_rare, shared)):
            if new.changes and is_short and (old.is_rule or share >= _MIN_SHARED):
                return Link.LIKELY
            if old.is_standing and (is_short or new.changes or new.is_rule):
                return Link.POSSIBLE
            if share >= _MIN_SHARED and (new.retracts or (is_short and old.tokens <= _MAX_SHORT_TOKENS)):
                return Link.POSSIBLE
        is_restated = share >= _MIN_RESTATED and (len(shared) >= _MIN_SHARED_STEMS or new.tokens <= _MAX_TERSE_TOKENS)
        if is_restated and (new.changes or (old.has_number and new.has_number)):
            return Link.POSSIBLE
        return Link.NONE

    def _messages_until(self, sentence: Sentence) -> int:
        """How many messages the user had written when `sentence` was said, its own included."""
        return bisect_right(self._numbers, sentence.stored.number)

    def _is_rare(self, stem: str) -> bool:
        return len(self._by_stem.get(stem, ())) <= max(self._count * _MAX_RARE_SHARE, _MIN_RARE_COUNT)

    def _candidates(self, statement: Sentence) -> list[Sentence]:
        """The sentences that `_link` could accept, in order."""
        place = bisect_left(self._numbers, statement.stored.number)
        found = {later for message in self._sentences[place : place + _NEAR + 1] for later in message[-_MAX_COMPARED:]}
        found.update(self.sentences(statement.stored)[statement.place : statement.place + _MAX_COMPARED])
        for stem in statement.signs.stems:
            found.update(self._by_stem.get(stem, [])[-_MAX_COMPARED:])
        for topic in statement.signs.topics:
            found.update(self._by_topic.get(topic, [])[-_MAX_COMPARED:])
        if statement.signs.is_rule:
            first = bisect_right(self._changing, statement.order, key=lambda later: later.order)
            found.update(self._changing[first : first + _FAR])
        return sorted((later for later in found if later.order > statement.order), key=lambda later: later.order)

    def _pointed_at(self, sentence: Sentence) -> Sequence[Sentence]:
        """What a bare "forget that" follows. Without it, it would seem to take back whatever is shown above it."""
        signs = sentence.signs
        if not signs.retracts or signs.topics or len(signs.stems) > _MAX_POINTING_STEMS or not sentence.stored.words:
            return ()
        place = bisect_left(self._numbers, sentence.stored.number)
        if sentence.place:
            return self._sentences[place][sentence.place - 1 : sentence.place]
        return self._sentences[place - 1][-1:] if place else ()


def admissions(passage: Passage, found: Iterable[Passage]) -> Iterator[Passage]:
    """Those of `found` in which the assistant takes back something on the subject of its own earlier `passage`."""
    if passage.stored.role is not Role.ASSISTANT:
        return
    for later in found:
        is_later = later.stored.role is Role.ASSISTANT and later.stored.number > passage.stored.number
        if is_later and _admits(later.text) and len(stems(passage.text) & stems(later.text)) >= _MIN_SHARED_STEMS:
            yield later


@lru_cache(maxsize=_CACHED_PASSAGES)
def _admits(text: str) -> bool:
    return "admission" in lexicon().lists_in(text)


def _link_by_place(statement: Sentence, later: Sentence, distance: int) -> Link:
    """The link of a sentence that does not name what it changes. The clearer the signs, the further it reaches."""
    old = statement.signs
    new = later.signs
    if new.tokens > _MAX_SHORT_TOKENS:
        return Link.NONE
    is_terse = new.tokens <= _MAX_TERSE_TOKENS
    if new.retracts and distance <= (_FAR if old.is_standing else _NEAR):
        return Link.LIKELY
    reach = -1
    if is_terse and not new.is_chatter and (old.is_rule or not new.is_english):
        reach = _NEXT
    if old.has_number and new.has_number and (is_terse or new.changes):
        reach = _NEAR
    if new.changes:
        # One step further for each: a rule, a standing one, and a sentence that can have no subject of its own.
        steps = old.is_rule + old.is_standing + (is_terse or new.retracts)
        reach = max(reach, (-1, _NEAR, _RECENT, _FAR)[steps])
    return Link.POSSIBLE if distance <= reach else Link.NONE
