"""A user message as routing reads it: without the host's wrapping, and sorted into a few kinds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from ...wire.view import Role
from .. import data
from ..messages import Author, Span
from . import authors
from .needs import ASK, MAX_MESSAGE_CHARS, TOPIC, Clue, detect, needle, padded, phrases, tokens
from .words import ends, fold, stop_words

_MAX_SMALL_TALK_WORDS = 14  # a longer message says something, however common its words
_MAX_WRAPPED_CHARS = 200_000  # Hermes puts the whole text of a skill before the user's words
_ATTACHMENT_OPENING_CHARS = 200  # where the host says what kind of thing it is
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)[^\s/\\]*[/\\]\S*", re.DOTALL)
_CLAUSE_END = re.compile(r"[.?!;]\s|\n| and | then ")
_STEP_END = re.compile(r"[.?!;:,]\s|\n| and | then ")
_NUMBERED_ITEM = re.compile(r"^ {0,3}\d{1,2}[.)] ", re.MULTILINE)
_QUESTION_END = re.compile(r"[?؟](?!\w)|？")
_CODE = re.compile(r"`|\w_\w|\w\(\)|\b[a-z]{2,}[A-Z][a-z]")


class MessageKind(Enum):
    """What a message wants, as far as that bears on tools."""

    KNOWLEDGE = auto()  # an explanation or a piece of writing, about nothing of the user's or of today
    QUESTION = auto()  # probably the same, but its words may hint at more
    TASK = auto()  # anything else


@dataclass(frozen=True, slots=True)
class UserRequest:
    """The user's words in a message, and what the host's wrapping said of them."""

    text: str  # the user's own words, cut to their two ends if there are many
    runs_skill: bool = False
    scheduled: bool = False
    reviews: bool = False  # Hermes' background review of the conversation
    attachments: str = ""  # how each of them opens

    @property
    def is_small_talk(self) -> bool:
        words = tokens(fold(self.text))
        if len(words) == 1 and words[0] in _words("alone"):
            return True
        return len(words) <= _MAX_SMALL_TALK_WORDS and _words("small_talk").issuperset(words)

    @property
    def asks(self) -> bool:
        """Whether it has a question mark, or opens as a question does."""
        opening = f" {' '.join(_request_words(fold(self.text)))} "
        return bool(_QUESTION_END.search(self.text)) or opening.startswith(_needles("questions"))

    @property
    def is_foreign(self) -> bool:
        """Whether the prose is in another language than English. Terse English has no function words either."""
        prose = _NOT_PROSE.sub(" ", self.text)
        words = [word for word in tokens(prose.lower()) if word.isalpha()]
        english = sum(len(word) > 1 and word in stop_words() for word in words)
        other = sum(not word.isascii() or fold(word) in _markers() for word in words)
        return other > english or (not english and len(words) >= 6 and not {"a", "i"} & set(words))

    @property
    def clauses(self) -> list[str]:
        return [clause for clause in _STEP_END.split(fold(self.text)) if clause.strip()]

    @property
    def steps(self) -> int:
        """How many things the message asks for: the items of a list, or the clauses that open with a verb of action."""
        orders = sum(1 for words in map(_request_words, self.clauses) if words and words[0] in _words("actions"))
        return max(orders, len(_NUMBERED_ITEM.findall(self.text)))

    @property
    def is_bulk(self) -> bool:
        """Whether the message asks for the same to be done to many things."""
        return bool(re.search(data.load("messages")["patterns"]["bulk"], padded(fold(self.text))))

    def kind(self, evidence: Sequence[Clue]) -> MessageKind:
        """The kind of the message, given the evidence of needs in it."""
        folded = fold(self.text)
        spaced = padded(folded)
        strength = max((found.strength for found in evidence), default=0.0)
        if self.runs_skill or self.scheduled or strength >= ASK or _has_any(spaced, "particular"):
            return MessageKind.TASK
        for clause in _CLAUSE_END.split(folded)[1:]:
            words = _request_words(clause)
            if words and detect(words[0]):
                return MessageKind.TASK  # "write a poem and save it"
        patterns = data.load("messages")["patterns"]
        opening = f" {' '.join(_request_words(folded))} "
        if opening.startswith(_needles("knowledge")) or _has_any(spaced, "knowledge_anywhere"):
            return MessageKind.KNOWLEDGE
        if _CODE.search(self.text) or re.match(patterns["ongoing"], opening):
            return MessageKind.TASK
        if re.fullmatch(patterns["definition"], opening):
            return MessageKind.KNOWLEDGE
        return (
            MessageKind.QUESTION if opening.startswith(_needles("questions")) and strength < TOPIC else MessageKind.TASK
        )


def unwrap(text: str, spans: Sequence[Span] = ()) -> UserRequest:
    """The request in a user message. `spans` say who wrote which part, where that has been worked out already."""
    if not spans:
        text = ends(text, _MAX_WRAPPED_CHARS)
        spans = authors.split(Role.USER, text)
    labels = {(span.author, span.label) for span in spans}
    attachments = [span for span in spans if (span.author, span.label) == (Author.QUOTED, "attachment")]
    openings = [text[span.start : min(span.stop, span.start + _ATTACHMENT_OPENING_CHARS)] for span in attachments]
    return UserRequest(
        ends(authors.words_of(text, spans).strip(), MAX_MESSAGE_CHARS),
        runs_skill=any(author is Author.SKILL for author, _ in labels),
        scheduled=(Author.INSTRUCTION, "scheduled job") in labels,
        reviews=(Author.HOST_REQUEST, "review") in labels,
        attachments="\n".join(openings),
    )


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
