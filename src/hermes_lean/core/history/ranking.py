"""Orders the passages that a search found by how much each adds to an answer, and picks those that go unasked."""

from __future__ import annotations

import math
import re
import string
from collections.abc import Iterable, Sequence
from itertools import takewhile

from ...wire.view import Role
from ..language.index import commonplace
from ..language.message_kind import UserRequest
from ..language.words import phrases, stems
from .passages import PASSAGE_CHARS, Passage
from .statements import subject_of

_UNRELATED = 0.3  # a similarity that any two texts can have
_MEANING_WEIGHT = 3.0  # so that a close likeness counts as much as the best match of words
_USER_WEIGHT = 2.2  # the assistant's and the tools' text is mostly about what the user said, and far longer
_PHRASE_WEIGHT = 1.0  # added for having all the query's phrases letter for letter; the index knows only stems
_MIN_COVERED_SHARE = 1 / 3  # of a message's words: fewer turn up in any large file or log
_MAX_WORK_PASSAGES = 3  # of calls and results, unasked: the first few show where the rest can be recalled
_NAME = re.compile(r"\w[./_]\w|[a-z][A-Z]|[^\W\d]\d")  # in a word: it is a file, a symbol or a code
_BREVITY_EXPONENT = 0.3  # the index prefers long passages, but a user's short one is a fact and takes little room
_COVERED_WEIGHT = 0.7  # of a word of the query, for each passage before this one that has it


def blend(by_words: Sequence[Passage], by_meaning: Iterable[tuple[Passage, float | None]]) -> list[Passage]:
    """The passages of both searches, best first. Words and meaning add up; a weak likeness adds nothing."""
    best = max((passage.score for passage in by_words), default=1.0)
    found = {passage.place: passage._replace(score=passage.score / best) for passage in by_words}
    for passage, similarity in by_meaning:
        if similarity and similarity > _UNRELATED:
            known = found.get(passage.place, passage)
            score = known.score + _MEANING_WEIGHT * (similarity - _UNRELATED)
            found[passage.place] = known._replace(score=score, alike=True)
    return sorted(found.values(), key=lambda passage: -passage.score)


def rank(passages: Sequence[Passage], query: str) -> list[Passage]:
    """The passages in the order in which they deserve room.

    "Which came first, the hike or the concert?" needs a passage on each. So a word counts less each time that a
    passage has it, and one subject cannot take all the room.
    """
    asked = stems(query)
    asked_phrases = set(phrases(query))
    scores = {passage: passage.score * _weight(passage, asked_phrases) for passage in passages}
    matched = {passage: asked & stems(passage.text) for passage in scores}
    weights = dict.fromkeys(asked, 1.0)

    def worth(passage: Passage) -> float:
        if not matched[passage]:  # found by its meaning
            return scores[passage]
        return scores[passage] * sum(weights[stem] for stem in matched[passage]) / len(matched[passage])

    ranked = []
    while scores:
        best = max(scores, key=worth)
        ranked.append(best._replace(score=scores.pop(best)))
        for stem in matched[best]:
            weights[stem] *= _COVERED_WEIGHT
    return ranked


def likely_to_matter(passages: Sequence[Passage], message: str) -> list[Passage]:
    """Those of the ranked passages that go with a message unasked, and so are read while the user waits.

    The user's own words are short and cannot be had again, so all of them go. Calls and results are most of an
    archive, and some share a rare word with any message: a few go, if they match closely. Old calls go only with a
    question, since after an order such as "run it again" they read as what to do. The assistant's prose goes if it
    matches closely, or if the message is about what was said and the prose ranks above all calls and results.
    """
    asks = UserRequest(message).asks
    subject = subject_of(message) - commonplace()
    names = [word for word in (word.strip(string.punctuation) for word in message.split()) if _NAME.search(word)]
    close = [one for one in passages if one.alike or _matches_closely(one.text, subject, names)]
    work = [one for one in close if _is_work(one) and (asks or one.stored.role is Role.RESULT)][:_MAX_WORK_PASSAGES]
    prose = [one for one in close if not _is_work(one)]
    leading = takewhile(lambda one: not _is_work(one), passages) if asks or prose else ()
    chosen = {*work, *prose, *leading}
    return [one for one in passages if one.is_users or one in chosen]


def _is_work(passage: Passage) -> bool:
    """Whether it is a part of a result, or reaches into the calls that follow an assistant's text."""
    stored = passage.stored
    has_call = stored.role is Role.ASSISTANT and passage.start + len(passage.text) > stored.length
    return has_call or stored.role is Role.RESULT


def _matches_closely(text: str, subject: frozenset[str], names: Sequence[str]) -> bool:
    """Whether a text has a good part of the subject's stems, or one of the names letter for letter."""
    is_covered = len(subject & stems(text)) >= max(len(subject) * _MIN_COVERED_SHARE, 1)
    return is_covered or any(name in text for name in names)


def _weight(passage: Passage, asked_phrases: set[str]) -> float:
    weight = 1.0
    if passage.is_users:
        weight = _USER_WEIGHT * math.pow(PASSAGE_CHARS / len(passage.text), _BREVITY_EXPONENT)
    if asked_phrases:
        weight *= 1 + _PHRASE_WEIGHT * len(asked_phrases.intersection(phrases(passage.text))) / len(asked_phrases)
    return weight
