"""The assistant's own earlier words: the proposal that the user is answering, and its plans and findings.

"Do option 2" and "ja, bitte" mean nothing without the message before them. That message is found by its place, and an
earlier proposal by its shape, so no language is needed.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile

from ....wire.view import Role
from ...language.index import commonplace
from ...language.thoughts import without_thoughts
from ...language.words import ends, sentences_of, terms
from ...messages import Author, StoredMessage
from ...tokens import estimate, estimate_cached
from ...wording import without_labels
from ..passages import message_number
from ..statements import Statement, subject_of
from .past import Past, lasting, once

_TURNS_BACK = 8  # as far as the user may have come from a proposal that still holds
_MAX_REPLY_CHARS = 200  # twice that where it has a number, which may be a choice's
_MAX_LOOKED_AT = 60  # messages of the assistant, at one compaction
_MIN_NEWS_STEMS = 3  # a finding has this many words that few of the other texts have
_MIN_NEWS_SHARE = 1 / 3  # and they are this share of its words
_MAX_NEWS_COUNT = 2  # texts that have such a word
_MIN_LINE_TOKENS = 15  # of the shortest finding
_MIN_GIST_TOKENS = 50  # less of a long message says nothing
_MIN_SHARE_TOKENS = 150  # one message gets half of the room, or this much
_LABEL_TOKENS = 6  # the id in front of each message
_MAX_TEXT_CHARS = 40_000  # of one message are split into sentences

# "2.", "B)", "①" or "Option 2:" in any language, with or without Markdown around it.
_CHOICE = (
    r"[#*_> ]{0,8}(?:\(?(?:\d{1,2}|[A-Za-z一二三四五])[.):、）．]|[①-⑳]"
    r"|[^\W\d]{1,15} ?(?:\d{1,2}|[A-E一二三四五])\*{0,2}\s?[.:)：—–-])"
)
_NUMBERED_ITEM = re.compile(rf"^{_CHOICE}", re.MULTILINE)
_ITEM_NAME = re.compile(r"\d{1,2}|\b[A-E]\b|[一二三四五]")
_QUESTION_MARK = re.compile("[?？؟]")
_QUESTION_CHARS = 300  # a question this near the end asks for the user's word


@dataclass
class AssistantWords:
    """Call `keep_answered`, then the other `keep` methods, and read the choice from `lines`."""

    past: Past
    lines: dict[int, str] = field(default_factory=dict)  # by the message's number
    cut: list[str] = field(default_factory=list)  # the ids of answered messages that are not whole
    _settled_before: int = 0

    def keep_answered(self, tokens: int, earlier_tokens: int) -> int:
        """Keep what the live request answers, and the proposals of a few turns back. Gives the tokens used."""
        starts = self.past.turn_starts
        if not starts:
            return 0
        live = starts[0]
        replies = [stored for stored in self.past.messages if stored.number >= live.number and stored.words]
        focus = " ".join(stored.words for stored in [*replies, *starts[1:2]])
        used = 0
        for reply in dict.fromkeys([live, *reversed(replies)]):
            answered = self._said_before(reply)
            if answered and (_refers_back(reply) or _is_proposal(_text(self.past, answered))):
                used += self._keep(answered, tokens - used, focus, must=True)
            elif answered:
                used += self._keep(answered, min(tokens - used, earlier_tokens), focus)
        limit = used + earlier_tokens
        for later, earlier in pairwise(starts[:_TURNS_BACK]):
            proposal = self._said_before(earlier)
            if not _refers_back(later):
                break
            if proposal and _is_proposal(_text(self.past, proposal)):
                used += self._keep(proposal, limit - used, f"{focus} {earlier.words}")
        return used

    def keep_as_before(self, said: Mapping[str, str], end: int, shown_words: str) -> int:
        """Keep the last compaction's lines on the messages before `end`, and add no others. Gives the tokens used."""
        size = sum(map(estimate, self.lines.values()))
        for written_id, line in said.items():
            stored = self.past.stored_messages[message_number(written_id) - 1]
            if self.past.is_gone(stored) and not self._lacks_correction(stored, shown_words):
                self.lines[stored.number] = max(line, self.lines.get(stored.number, ""), key=len)
        self._settled_before = end
        return sum(map(estimate, self.lines.values())) - size

    def keep_answers(self, tokens: int, shown_words: str) -> int:
        """Keep the words with which it ended its turns, newest first. Gives the tokens used."""
        return self._keep_each(self._prose(beside_call=False), tokens, shown_words, _MIN_GIST_TOKENS)

    def keep_findings(self, tokens: int, shown_words: str, *, after: int = 0, before: int = sys.maxsize) -> int:
        """Keep what it wrote beside its calls between two messages, newest first. Gives the tokens used."""
        since = takewhile(lambda stored: stored.number > after, self._prose(beside_call=True))
        between = (stored for stored in since if stored.number < before)
        return self._keep_each(self._news_first(islice(between, _MAX_LOOKED_AT)), tokens, shown_words, _MIN_LINE_TOKENS)

    def _keep_each(self, messages: Iterable[StoredMessage], tokens: int, shown_words: str, least: int) -> int:
        """Keep them until fewer than `least` tokens are left.

        `shown_words` are the user's. A message whose subject the user took up stays only beside those words.
        """
        used = 0
        for stored in islice(messages, _MAX_LOOKED_AT):
            if tokens - used < least:
                break
            if not self._lacks_correction(stored, shown_words):
                used += self._keep(stored, min(tokens - used, max(tokens // 2, _MIN_SHARE_TOKENS)), "")
        return used

    def _news_first(self, newest_first: Iterable[StoredMessage]) -> list[StoredMessage]:
        """Most words beside a call only announce it, in much the same way each time. Those go to the end."""
        subjects = {stored: _subject(self.past, stored) for stored in newest_first}
        counts = Counter(stem for subject in subjects.values() for stem in subject)

        def is_routine(stored: StoredMessage) -> bool:
            own = [stem for stem in subjects[stored] if counts[stem] <= _MAX_NEWS_COUNT]
            return len(own) < max(_MIN_NEWS_STEMS, len(subjects[stored]) * _MIN_NEWS_SHARE)

        return sorted(subjects, key=is_routine)

    def _lacks_correction(self, stored: StoredMessage, shown_words: str) -> bool:
        if stored.number in self.lines:
            return False
        later = _replies_to(self.past, stored)
        return any(self.past.is_gone(one.stored) and one.text not in shown_words for one in later)

    def _prose(self, *, beside_call: bool) -> Iterator[StoredMessage]:
        """Its texts that have left the view, newest first: those that a result follows, or the others."""
        followed_by_result = False
        for stored in reversed(self.past.messages):
            if stored.number < self._settled_before:
                return
            if _is_prose(stored) and followed_by_result == beside_call and self.past.is_gone(stored):
                yield stored
            if stored.role is Role.RESULT or stored.role is Role.USER or stored.length:
                followed_by_result = stored.role is Role.RESULT  # in some formats, a call is a message of its own

    def _said_before(self, reply: StoredMessage) -> StoredMessage | None:
        """The assistant's last words before a message of the user's."""
        earlier = (self.past.stored_messages[place] for place in range(reply.number - 2, -1, -1))
        return next((stored for stored in earlier if _is_prose(stored) and not stored.withdrawn), None)

    def _keep(self, stored: StoredMessage, tokens: int, focus: str, *, must: bool = False) -> int:
        if stored.number in self.lines or not self.past.is_gone(stored):
            return 0
        text = _text(self.past, stored)
        if estimate_cached(text) + _LABEL_TOKENS > tokens:
            self.cut += [stored.id] if must else []
            remark = self.past.wording.say("carry.cut", id=stored.id)
            shown = _gist(self.past, stored, tokens - _LABEL_TOKENS - estimate(remark), focus)
            text = f"{shown} {remark}" if shown or must else ""
        if not text or (not must and any(line.endswith(f"] {text}") for line in self.lines.values())):
            return 0
        self.lines[stored.number] = f"[{stored.id}, you] {without_labels(text)}"
        return estimate_cached(self.lines[stored.number])


@lasting
def _text(past: Past, stored: StoredMessage) -> str:
    return without_thoughts(past.originals.text(stored)).strip()


@lasting
def _subject(past: Past, stored: StoredMessage) -> frozenset[str]:
    return subject_of(_text(past, stored)) - commonplace()


@once
def _replies_to(past: Past, stored: StoredMessage) -> list[Statement]:
    return past.statements.replies_to(stored, _text(past, stored))


@lasting
def _sentences(past: Past, stored: StoredMessage) -> list[str]:
    return sentences_of(ends(_text(past, stored), _MAX_TEXT_CHARS))


@lasting
def _gist(past: Past, stored: StoredMessage, tokens: int, focus: str) -> str:
    """The sentences that fit: the ends and the start of each numbered item, then the item that is meant."""
    if tokens < _MIN_GIST_TOKENS - 2 * _LABEL_TOKENS:
        return ""
    sentences = _sentences(past, stored)
    ranks = _ranks(sentences, focus)
    kept = set()
    for place in sorted(range(len(sentences)), key=lambda place: -ranks[place]):
        size = estimate(sentences[place]) + 1
        if size <= tokens:
            tokens -= size
            kept.add(place)
    pieces = []
    for place, sentence in enumerate(sentences):
        if place in kept:
            pieces.append(sentence)
        elif place - 1 in kept or not place:
            pieces.append("…\n" if not pieces or pieces[-1].endswith("\n") else " …\n")
    return "".join(pieces).strip() if kept else ""


def _ranks(sentences: list[str], focus: str) -> list[int]:
    named_items = set(_ITEM_NAME.findall(focus.upper()))
    focus_terms = set(terms(focus))
    in_named_item = False
    ranks = []
    for place, sentence in enumerate(sentences):
        numbered = _NUMBERED_ITEM.match(sentence)
        if numbered:
            in_named_item = not named_items.isdisjoint(_ITEM_NAME.findall(numbered[0]))
        if numbered or place in (0, len(sentences) - 1):
            ranks.append(4)
        elif in_named_item:
            ranks.append(3)
        elif focus_terms and not focus_terms.isdisjoint(terms(sentence)):
            ranks.append(2)
        else:
            ranks.append(1)
    return ranks


def _is_prose(stored: StoredMessage) -> bool:
    is_summary = any(span.author is Author.SUMMARY for span in stored.spans)
    return stored.role is Role.ASSISTANT and stored.length > 0 and not is_summary


def _refers_back(reply: StoredMessage) -> bool:
    """Whether a message of the user's is too short to say by itself what it wants."""
    return len(reply.words) <= _MAX_REPLY_CHARS * (2 if _ITEM_NAME.search(reply.words) else 1)


def _is_proposal(text: str) -> bool:
    """Whether it lays out numbered steps or choices, or ends by asking something."""
    return len(_NUMBERED_ITEM.findall(text)) >= 2 or bool(_QUESTION_MARK.search(text[-_QUESTION_CHARS:]))
