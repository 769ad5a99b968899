"""Finds what a person's earlier sessions say on a query, and the later messages that may have changed it.

The constants were fitted on the tuning half of benchmarks/earlier_sessions.py.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from ...language.index import commonplace, word_list
from ...language.message_kind import UserRequest
from ...language.words import fold, words_by_stem
from ..passages import PASSAGE_CHARS, passage_spans
from ..statements import have_one_subject, likeliest_changes, statement_spans, subject_of
from .source import EarlierMessage, EarlierSessions, Excerpt

_MAX_WORDS = 32  # of a text that is searched for; each is a pass over the index
_MAX_POSTINGS = 200  # of one word, the latest; in more messages than this it is merely common
_MAX_RARE_POSTINGS = 12  # a word in so few messages ties them to one subject
_CANDIDATES = 40  # messages that are read: about twice what the largest quotation holds
_MAX_EXCERPTS = 16  # of one message that are looked at; the rest of it is a pasted document
_USER_WEIGHT = 2.0  # the assistant's text is mostly about what the user said, and far longer
_BREVITY_EXPONENT = 0.3  # a short statement of the user's is a fact, and takes little room
_SHORTEST_CHARS = 150  # a still shorter one gains no more
_LEADS = 2  # the user's best excerpts, whose own rare words are searched for too: "my dog" leads to "Max"
_LEAD_WEIGHT = 0.25  # of such a word, against one of the query's
_COVERED_WEIGHT = 0.7  # of a word, for each excerpt before this one that has it
_MIN_SHARE_OF_BEST = 0.15  # an excerpt that scores less has matched by chance

# How much of a message one excerpt has to cover, by the weight of its words, before anything is shown unasked:
_LITTLE = 0.1  # of a question in another language, where a name matches: we cannot tell its filler words
_SOME = 0.2  # of a question about the user's own affairs, where a name or several words match
_THIRD = 0.35  # where one word does
_HALF = 0.45  # of a request that takes something for known, as in "call the plumber"
_MOST = 0.8  # of any other message

_NEXT_MESSAGES = 2  # "make it 9090" can go without naming its subject this soon after
_MAX_BARE_WORDS = 2  # a message with no more to say than this has no subject of its own
_MAX_SHORT_WORDS = 10  # a sentence or two
_MAX_COMPARED = 24  # of the later messages that share one word, the latest

_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-ÞΑ-ΩА-Я]\w+")  # a capital inside a sentence
_DEFINITE = re.compile(r"\b(?:the|my|our) (\w+)", re.IGNORECASE)
_YOU_DID = re.compile(r"\b(?:did you|you (?:\w+ed|said|told|gave|wrote|made))\b", re.IGNORECASE)
_ASKS_ABOUT_US = re.compile(r"(?:wh|how).*\b(?:me|we|us|our)\b", re.IGNORECASE)  # "can we…" is a request
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class _Match:
    excerpt: Excerpt
    weights: Mapping[str, float]  # of the stems that it has

    @property
    def factor(self) -> float:
        brevity = math.pow(PASSAGE_CHARS / max(len(self.excerpt.text), _SHORTEST_CHARS), _BREVITY_EXPONENT)
        return _USER_WEIGHT * brevity if self.excerpt.message.is_users else 1.0

    @property
    def score(self) -> float:
        return self.factor * sum(self.weights.values())


class Search:
    """One query against the earlier sessions."""

    def __init__(self, sessions: EarlierSessions, query: str) -> None:
        self._sessions = sessions
        self._query = query
        self._subject = subject_of(query)
        words = _subject_words(query)
        postings = {stem: sessions.having([word], _MAX_POSTINGS) for stem, word in words.items()}
        self._weights = {stem: _weight(len(found)) for stem, found in postings.items()}
        common = [stem for stem, found in postings.items() if len(found) == _MAX_POSTINGS]
        if len(common) > 1:  # an old message with all of them is in none of those lists
            together = sessions.having([words[stem] for stem in common], _CANDIDATES)
            postings |= {stem: postings[stem] | together for stem in common}
        self._postings = postings
        self._read: dict[int, list[tuple[Excerpt, frozenset[str]]]] = {}
        self._matches = self._match(self._weights)

    @property
    def is_personal(self) -> bool:
        """Whether the query seems to ask about the user's own affairs. In other languages, any question does."""
        request = UserRequest(self._query)
        speaks_of_self = _has_any(request.text, "personal") or bool(_ASKS_ABOUT_US.match(request.text))
        return request.asks and (speaks_of_self or request.is_foreign)

    def is_on_subject(self, said: str) -> bool:
        """Whether enough of the query was found to show it unasked. Some old message shares a word with any new one.

        `said` is the conversation so far. A message whose matching words all occur there is most likely about that.
        """
        query = self._query
        request = UserRequest(query)
        asks = request.asks
        is_personal = self.is_personal
        said = fold(said)
        asks_of_assistant = asks and bool(_YOU_DID.search(query))
        names = subject_of(" ".join(_NAME.findall(query)))
        known = names | subject_of(" ".join(_DEFINITE.findall(query)))
        telling = {stem: weight for stem, weight in self._weights.items() if stem not in commonplace()}
        telling = self._weights if is_personal and not telling else telling  # "What is my name?"

        def least_coverage(shared: set[str], is_users: bool) -> float:
            if not is_users:
                is_wanted = asks_of_assistant or (is_personal and len(shared) > 2)
                return (_SOME if len(shared) > 1 else _MOST) if is_wanted else math.inf
            if asks and shared & names and request.is_foreign:
                return _LITTLE
            if asks and (shared & names or (len(shared) > 1 and (is_personal or shared & known))):
                return _SOME
            if is_personal:
                return _THIRD
            if shared & known:
                return _HALF
            return _MOST if len(shared) > 1 else math.inf

        for match in self._matches:
            shared = telling.keys() & match.weights.keys()
            coverage = sum(telling[stem] for stem in shared) / sum(telling.values()) if shared else 0.0
            least = least_coverage(shared, match.excerpt.message.is_users)
            if coverage >= least and (any(stem not in said for stem in shared) or (is_personal and coverage >= _HALF)):
                return True
        return False

    def excerpts(self) -> list[Excerpt]:
        """What was found, in the order in which it deserves room."""
        weights = dict(self._weights)
        leads = [match.excerpt for match in self._matches if match.excerpt.message.is_users][:_LEADS]
        for lead in leads:
            for stem, word in _subject_words(lead.text).items():
                found = {} if stem in weights else self._sessions.having([word], _MAX_RARE_POSTINGS + 1)
                if 1 < len(found) <= _MAX_RARE_POSTINGS:
                    self._postings[stem] = found
                    weights[stem] = _weight(len(found)) * _LEAD_WEIGHT
        floor = max((match.score for match in self._matches), default=0.0) * _MIN_SHARE_OF_BEST
        return _ranked([match for match in self._match(weights) if match.score >= floor])

    def _match(self, weights: Mapping[str, float]) -> list[_Match]:
        """The excerpts of the messages that have most of these stems, best first."""
        scores: dict[int, float] = defaultdict(float)
        for stem, weight in weights.items():
            for number, is_users in self._postings[stem].items():
                scores[number] += weight * (_USER_WEIGHT if is_users else 1)
        numbers = sorted(scores, key=lambda number: (-scores[number], -number))[:_CANDIDATES]
        for message in self._sessions.read([number for number in numbers if number not in self._read]):
            self._read[message.number] = [(one, subject_of(one.text)) for one in _excerpts(message, weights)]
        matches = {}  # by text, so that of a repeated message only the latest counts
        for number in sorted(self._read):
            for excerpt, stems in self._read[number]:
                counted = weights if excerpt.message.is_users else self._weights
                shared = {stem: weight for stem, weight in counted.items() if stem in stems}
                is_same_question = stems <= self._subject and UserRequest(excerpt.text).asks
                if shared and not is_same_question and excerpt.text != self._query:
                    matches[excerpt.text] = _Match(excerpt, shared)
        return sorted(matches.values(), key=lambda match: (-match.score, -match.excerpt.message.number))


def follow_ups(sessions: EarlierSessions, excerpt: Excerpt) -> list[Excerpt]:
    """The user's statements that are likeliest to have changed an excerpt. Others may have, too."""
    message = excerpt.message
    following = sessions.following(message, _NEXT_MESSAGES if message.is_users else 1)
    replies = [Excerpt(later, 0, len(later.text)) for later in following if _points_back(later.text, excerpt.text)]
    return replies + _on_subject(sessions, excerpt)


def _weight(messages: int) -> float:
    """Of a word that is in so many messages."""
    return math.log(1 + _MAX_POSTINGS / (messages + 1))


def _subject_words(text: str) -> dict[str, str]:
    subject = subject_of(text)
    return {stem: word for stem, word in words_by_stem(text, _MAX_WORDS).items() if stem in subject}


def _excerpts(message: EarlierMessage, stems: Collection[str]) -> Iterator[Excerpt]:
    """The parts of a message that may have one of the stems. The user's paragraphs stay whole."""
    spans = statement_spans(message.text) if message.is_users else passage_spans(message.text)
    parts = ((Excerpt(message, start, stop), fold(message.text[start:stop])) for start, stop in spans)
    return islice((excerpt for excerpt, folded in parts if any(stem in folded for stem in stems)), _MAX_EXCERPTS)


def _ranked(matches: list[_Match]) -> list[Excerpt]:
    """A word counts less each time that an excerpt has it, so that one subject cannot take all the room."""
    left = matches[:_CANDIDATES]
    covered: Counter[str] = Counter()

    def worth(match: _Match) -> float:
        return match.factor * sum(weight * _COVERED_WEIGHT ** covered[stem] for stem, weight in match.weights.items())

    ranked = []
    while left:
        best = max(left, key=worth)
        left.remove(best)
        ranked.append(best.excerpt)
        covered.update(best.weights.keys())
    return ranked


def _points_back(text: str, earlier: str) -> bool:
    """Whether a message that comes right after another is short, and may be about that one without saying so."""
    count = len(subject_of(text[:PASSAGE_CHARS]))
    if count > _MAX_SHORT_WORDS or len(text) > PASSAGE_CHARS:
        return False
    gives_new_number = bool(_DIGIT.search(text) and _DIGIT.search(earlier))
    is_unreadable = UserRequest(text).is_foreign  # our list of words is English
    return 0 < count <= _MAX_BARE_WORDS or gives_new_number or is_unreadable or _has_any(text, "pointing_back")


def _on_subject(sessions: EarlierSessions, excerpt: Excerpt) -> list[Excerpt]:
    """The later statements on its subject that are likeliest to have changed it.

    They are looked for by each word of a short excerpt, and by the names in a long one.
    """
    subject = subject_of(excerpt.text)
    names = _subject_words(" ".join(_NAME.findall(excerpt.text)[:_MAX_SHORT_WORDS]))
    words = _subject_words(excerpt.text) if len(subject) <= _MAX_SHORT_WORDS else names
    after = excerpt.message.number
    postings = [sessions.having([word], _MAX_COMPARED, users_after=after) for word in words.values()]
    shared = Counter(number for found in postings for number in found)
    rare = {number for found in postings if len(found) <= _MAX_RARE_POSTINGS for number in found}
    numbers = sorted(shared, key=lambda number: (-shared[number], number not in rare, -number))[:_MAX_COMPARED]

    def may_change_it(text: str) -> bool:
        stems = subject_of(text)
        is_pointed = bool(stems & names.keys()) or (bool(stems & subject) and _has_any(text, "pointing_back"))
        return have_one_subject(subject, stems) or (is_pointed and len(stems) <= _MAX_SHORT_WORDS)

    later = (one for message in sessions.read(numbers) for one in _excerpts(message, words))
    found = [one for one in later if one.text != excerpt.text and may_change_it(one.text)]
    return [found[place] for place in likeliest_changes([one.text for one in found])]


def _has_any(text: str, name: str) -> bool:
    return not word_list(name).isdisjoint(re.findall(r"\w+", text.lower()))
