"""A user message as routing reads it: without Hermes' wrapping, and sorted into a few kinds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from .. import data
from .needs import ASK, MAX_MESSAGE_CHARS, TOPIC, Evidence, detect, needle, padded, phrases, tokens
from .words import ends, fold, stop_words

_MAX_SMALL_TALK_WORDS = 14  # a longer message says something, however common its words
_MAX_WRAPPED_CHARS = 200_000  # Hermes puts the whole text of a skill before the user's words
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)[^\s/\\]*[/\\]\S*", re.DOTALL)
_CLAUSE_END = re.compile(r"[.?!;]\s|\n| and | then ")
_CODE = re.compile(r"`|\w_\w|\w\(\)|\b[a-z]{2,}[A-Z][a-z]")


class Kind(Enum):
    """What a message wants, as far as that bears on tools."""

    KNOWLEDGE = auto()  # an explanation or a piece of writing, about nothing of the user's or of today
    QUESTION = auto()  # probably the same, but its words may hint at more
    TASK = auto()  # anything else


@dataclass(frozen=True, slots=True)
class UserRequest:
    """The user's words in a message, and what Hermes' wrapping said of them."""

    text: str  # the user's own words, cut to their two ends if there are many
    runs_skill: bool = False
    scheduled: bool = False
    reviews: bool = False  # Hermes' background review of the conversation

    @property
    def is_small_talk(self) -> bool:
        words = tokens(fold(self.text))
        if len(words) == 1 and words[0] in _words("alone"):
            return True
        return len(words) <= _MAX_SMALL_TALK_WORDS and _words("small_talk").issuperset(words)

    @property
    def is_foreign(self) -> bool:
        """Whether the prose is in another language than English. Terse English has no function words either."""
        prose = _NOT_PROSE.sub(" ", self.text)
        words = [word for word in tokens(prose.lower()) if word.isalpha()]
        english = sum(len(word) > 1 and word in stop_words() for word in words)
        other = sum(not word.isascii() or fold(word) in _markers() for word in words)
        return other > english or (not english and len(words) >= 6 and not {"a", "i"} & set(words))

    def kind(self, evidence: Sequence[Evidence]) -> Kind:
        """The kind of the message, given the evidence of needs in it."""
        folded = fold(self.text)
        spaced = padded(folded)
        strength = max((found.strength for found in evidence), default=0.0)
        if self.runs_skill or self.scheduled or strength >= ASK or _has_any(spaced, "particular"):
            return Kind.TASK
        for clause in _CLAUSE_END.split(folded)[1:]:
            words = _request_words(clause)
            if words and detect(words[0]):
                return Kind.TASK  # "write a poem and save it"
        patterns = data.load("messages")["patterns"]
        opening = f" {' '.join(_request_words(folded))} "
        if opening.startswith(_needles("knowledge")) or _has_any(spaced, "knowledge_anywhere"):
            return Kind.KNOWLEDGE
        if _CODE.search(self.text) or re.match(patterns["ongoing"], opening):
            return Kind.TASK
        if re.fullmatch(patterns["definition"], opening):
            return Kind.KNOWLEDGE
        return Kind.QUESTION if opening.startswith(_needles("questions")) and strength < TOPIC else Kind.TASK


def unwrap(text: str) -> UserRequest:
    """Takes off what Hermes wraps around the user's words: a skill, a scheduled job, a note, a sender."""
    wrappers = data.load("messages")["wrappers"]
    text = ends(text, _MAX_WRAPPED_CHARS)
    if re.match(wrappers["review"], text):
        return UserRequest("", reviews=True)
    runs_skill = bool(re.search(wrappers["skill"], text[:MAX_MESSAGE_CHARS]))
    if runs_skill:
        _, *instructions = re.split(wrappers["instruction"], text)
        text = instructions[-1] if instructions else ""
    text, scheduled = re.subn(wrappers["cron"], "", ends(text, 4 * MAX_MESSAGE_CHARS), count=1)
    text = re.sub(wrappers["sender"], "", re.sub(wrappers["note"], "", text))
    return UserRequest(ends(text.strip(), MAX_MESSAGE_CHARS), runs_skill, bool(scheduled))


def _has_any(spaced: str, name: str) -> bool:
    return any(phrase in spaced for phrase in _needles(name))


def _request_words(clause: str) -> list[str]:
    """The words of a clause from where its request begins, after any "hi, could you"."""
    words = tokens(clause)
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
