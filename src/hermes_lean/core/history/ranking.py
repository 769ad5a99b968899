"""Orders the passages that a search found by how much each adds to an answer."""

from __future__ import annotations

import math
import re
import string
from collections.abc import Iterable, Sequence

from ..language.words import phrases, stems
from .passages import PASSAGE_CHARS, Passage

_UNRELATED = 0.3  # a similarity that any two texts can have
_MEANING_WEIGHT = 3.0  # so that a close likeness counts as much as the best match of words
_USER_WEIGHT = 2.2  # the assistant's and the tools' text is mostly about what the user said, and far longer
_PHRASE_WEIGHT = 1.0  # added for having all the query's phrases letter for letter; the index knows only stems
_MIN_COVERED_SHARE = 1 / 3  # of a message's words: fewer turn up in any large file or log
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
            found[passage.place] = known._replace(score=known.score + _MEANING_WEIGHT * (similarity - _UNRELATED))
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


def matches_closely(passage: Passage, query: str) -> bool:
    """Whether the passage has a good part of the query's words, or a name from it letter for letter."""
    asked = stems(query)
    if len(asked & stems(passage.text)) >= len(asked) * _MIN_COVERED_SHARE:
        return True
    words = (word.strip(string.punctuation) for word in query.split())
    return any(word in passage.text for word in words if _NAME.search(word))


def _weight(passage: Passage, asked_phrases: set[str]) -> float:
    weight = 1.0
    if passage.is_users:
        weight = _USER_WEIGHT * math.pow(PASSAGE_CHARS / len(passage.text), _BREVITY_EXPONENT)
    if asked_phrases:
        weight *= 1 + _PHRASE_WEIGHT * len(asked_phrases.intersection(phrases(passage.text))) / len(asked_phrases)
    return weight
