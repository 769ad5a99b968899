"""A message as sentences, each with the signs of what it does. A sentence is what is kept or corrected."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from .. import data
from ..language.cues import lexicon
from ..language.words import all_words, stems, stop_words
from ..messages import StoredMessage
from ..tokens import estimate

_SENTENCE = re.compile(r"\S.{0,400}?(?:[.!?؟](?=\s|$)|[。！？।]|$)|\S.{400}", re.MULTILINE)
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d")  # not the digit in a name such as utf8
_MIN_SENTENCE_TOKENS = 6  # "Change of plan." and "Porto." mean something only together
_CACHED_TEXTS = 4_096  # a compaction reads all the user's messages again


@dataclass(frozen=True, slots=True)
class Signs:
    """What the words of a sentence show, in any conversation. data/cues.toml explains the cues."""

    tokens: int
    stems: frozenset[str]
    topics: frozenset[str]
    has_number: bool
    is_question: bool
    is_standing: bool
    is_rule: bool
    is_aside: bool
    retracts: bool
    changes: bool
    is_chatter: bool
    is_english: bool  # so that the lack of a cue means something


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """One sentence of a message."""

    stored: StoredMessage
    order: tuple[int, int]  # the message's number, and the sentence's place in it
    text: str
    signs: Signs

    @property
    def place(self) -> int:
        return self.order[1]


def sentences_of(stored: StoredMessage, text: str) -> list[Sentence]:
    """The sentences of `text`, which is all or part of the message `stored`."""
    return [Sentence(stored, (stored.number, place), *sentence) for place, sentence in enumerate(_read(text))]


def joined(sentences: Iterable[Sentence]) -> str:
    """Sentences of one message, in order, with an ellipsis wherever one before them was left out."""
    pieces = []
    expected = 0
    for sentence in sentences:
        pieces.append(sentence.text if sentence.place == expected else f"… {sentence.text}")
        expected = sentence.place + 1
    return " ".join(pieces)


@lru_cache(maxsize=_CACHED_TEXTS)
def _read(text: str) -> tuple[tuple[str, Signs], ...]:
    return tuple((text[start:stop], _signs(text[start:stop])) for start, stop in _spans(text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and stops. A very short one is joined to its neighbour."""
    held: tuple[int, int] | None = None
    for match in _SENTENCE.finditer(text):
        if held is None:
            held = match.span()
        elif estimate(text[held[0] : held[1]]) < _MIN_SENTENCE_TOKENS:
            held = (held[0], match.end())
        else:
            yield held
            held = match.span()
    if held:
        yield held


def _signs(text: str) -> Signs:
    found = lexicon().lists_in(text)
    return Signs(
        tokens=estimate(text),
        stems=stems(text) - _filler(),
        topics=found.intersection(data.load("cues")["topics"]),
        has_number="number" in found or bool(_NUMBER.search(text)),
        is_question=text.endswith(("?", "？", "؟")),
        is_standing="standing" in found,
        is_rule="standing" in found or "rule" in found,
        is_aside="aside" in found,
        retracts="retraction" in found,
        changes="retraction" in found or "change" in found,
        is_chatter="chatter" in found,
        is_english=any(len(word) > 2 and word.isascii() and word in stop_words() for word in all_words(text.lower())),
    )


@cache
def _filler() -> frozenset[str]:
    """The stems of words that are never a subject, however rare: two sentences with "now" are not about one thing."""
    cues = data.load("cues")["cues"]
    words = f"{cues['standing']} {cues['change']} {data.load('words')['filler']}".split()
    return stems(" ".join(word for word in words if "_" not in word))
