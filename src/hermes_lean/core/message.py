"""A user message as routing reads it: without Hermes' wrapping, and sorted into a few kinds."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from . import data
from .needs import LONGEST_MESSAGE, needle, padded, phrases, tokens
from .words import ends, fold, stop_words

_LONGEST_SMALL_TALK = 14
_LONGEST_WRAPPED = 200_000
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)[^\s/\\]*[/\\]\S*", re.DOTALL)
_SENTENCE_END = re.compile(r"[.?!;]\s+|\n+|,? (?:and )?then |,? and also ")


@dataclass(frozen=True, slots=True)
class Message:
    text: str  # the user's own words, cut to their two ends if there are many
    runs_skill: bool = False
    scheduled: bool = False
    reviews: bool = False  # Hermes' background review of the conversation

    @property
    def is_small_talk(self) -> bool:
        words = tokens(fold(self.text))
        return len(words) <= _LONGEST_SMALL_TALK and _words("small_talk").issuperset(words)

    @property
    def is_foreign(self) -> bool:
        """Whether the prose is in another language than English. Terse English has no function words either."""
        prose = _NOT_PROSE.sub(" ", self.text)
        words = [word for word in tokens(prose.lower()) if word.isalpha()]
        english = sum(len(word) > 1 and word in stop_words() for word in words)
        other = sum(not word.isascii() or fold(word) in _markers() for word in words)
        return other > english or (not english and len(words) >= 6 and not {"a", "i"} & set(words))

    @property
    def wants_knowledge(self) -> bool:
        """Whether it asks for an explanation or a piece of writing, about nothing of the user's or of today."""
        folded = fold(self.text)
        spaced = padded(folded)
        if any(phrase in spaced for phrase in _needles("particular")):
            return False
        if any(phrase in spaced for phrase in _needles("knowledge_anywhere")):
            return True
        sentences = [words for sentence in _SENTENCE_END.split(folded) if (words := _request_words(sentence))]
        return bool(sentences) and f" {' '.join(sentences[0])} ".startswith(_needles("knowledge"))


def unwrap(text: str) -> Message:
    wrappers = data.load("messages")["wrappers"]
    text = ends(text, _LONGEST_WRAPPED)
    if re.match(wrappers["review"], text):
        return Message("", reviews=True)
    runs_skill = bool(re.search(wrappers["skill"], text[:LONGEST_MESSAGE]))
    if runs_skill:
        _, *instructions = re.split(wrappers["instruction"], text)
        text = instructions[-1] if instructions else ""
    text, scheduled = re.subn(wrappers["cron"], "", ends(text, 4 * LONGEST_MESSAGE), count=1)
    text = re.sub(wrappers["sender"], "", re.sub(wrappers["note"], "", text))
    return Message(ends(text.strip(), LONGEST_MESSAGE), runs_skill, bool(scheduled))


def _request_words(sentence: str) -> list[str]:
    words = tokens(sentence)
    start = next((place for place, word in enumerate(words) if word not in _words("lead_in")), len(words))
    return words[start:]


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(fold(data.load("messages")[name]).split())


@cache
def _needles(name: str) -> tuple[str, ...]:
    return tuple(map(needle, phrases(data.load("messages")[name])))


@cache
def _markers() -> frozenset[str]:
    return frozenset(fold(data.load("languages")["markers"]).split())
