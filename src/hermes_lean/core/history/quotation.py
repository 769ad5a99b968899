"""What the model gets back from the archive: passages or a page, with their corrections, fenced as quoted data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice

from ...wire.view import Role
from ..conventions import is_untrusted
from ..messages import Author, Span, StoredMessage
from ..tokens import estimate, fitting_length
from ..wording import Wording, paragraphs, without_labels
from .corrections import Corrections, admissions
from .excerpt import page_end
from .passages import Passage, label, labelled
from .sentences import Sentence, joined

_PAGE_SHARE = 1 / 6  # of the window
_MAX_PAGE_TOKENS = 6_000  # a model that wants more of one message asks for the next page
_MIN_PAGE_CHARS = 7_000  # Hermes moves a result to a file above 8,000, or above 15% of the window at four a token
_CORRECTIONS_SHARE = 1 / 4  # of a page's tokens, on top of them
_MAX_NAMED_CORRECTIONS = 12  # ids of those that do not fit; the model would not read more
_MAX_FOLLOWED_CORRECTIONS = 200  # of one passage, which bounds the work on a long page
_MIN_SHARE_OF_BEST = 0.1  # a passage that scores less has matched by chance
_EDGE_CHARS = 30  # of a sentence: enough to know it by in a passage that cuts it
_LABEL_TOKENS = 8  # "[m123, user]" and the line ends around it


class Quotation:
    """Passages that fit a number of tokens, each with whatever may have corrected it.

    A correction is quoted even where it is in view, since a compaction could take it and leave the quotation.
    Only `live` is not: the message that the quotation will be attached to.
    """

    def __init__(
        self, corrections: Corrections, tokens: int, wording: Wording, live: StoredMessage | None = None
    ) -> None:
        self._corrections = corrections
        self._tokens = tokens
        self._wording = wording
        self._live = live
        self._passages: list[Passage] = []
        self._later: set[Sentence] = set()  # corrections that lie in none of the passages
        self._unquoted: list[int] = []  # the messages with corrections that did not fit

    def fill(self, found: Sequence[Passage]) -> None:
        """Take the best of `found` that fit together with their corrections."""
        floor = max((passage.score for passage in found), default=0.0) * _MIN_SHARE_OF_BEST
        for passage in found:
            if passage.score >= floor and (self._has(passage) or estimate(passage.text) <= self._tokens):
                self._take_whole([one for one in (passage, *admissions(passage, found)) if not self._has(one)])

    def insist(self, passage: Passage) -> None:
        """Take a passage that the model asked for, whatever its size. Corrections that do not fit are named."""
        self._passages.append(passage)
        needed = set(islice(self._needed(passage), _MAX_FOLLOWED_CORRECTIONS))
        for sentence in sorted(needed, key=lambda sentence: sentence.order, reverse=True):
            if self._unquoted or _cost(sentence) > self._tokens:
                self._unquoted.append(sentence.stored.number)
            else:
                self._later.add(sentence)
                self._tokens -= _cost(sentence)

    def text(self, source: str) -> str:
        """All that was taken, in the order in which it was said; empty if nothing was."""
        parts = [(passage.place, labelled(passage, self._wording)) for passage in self._passages]
        in_order = sorted(self._later, key=lambda sentence: sentence.order)
        for stored, sentences in groupby(in_order, lambda sentence: sentence.stored):
            heading = label(stored, Span(Author.USER, 0, 0, stored.speaker), self._wording)
            after_passages = (stored.number, stored.length + 1)
            parts.append((after_passages, f"{heading}\n{without_labels(joined(sentences))}"))
        quoted = self._wording.quote(source, paragraphs(*(text for _, text in sorted(parts))))
        if not self._unquoted:
            return quoted
        ids = [f"m{number}" for number in dict.fromkeys(self._unquoted)][:_MAX_NAMED_CORRECTIONS]
        return f"{quoted}\n{self._wording.say('recall.changed_later', ids=', '.join(ids))}"

    def _take_whole(self, group: list[Passage]) -> None:
        """Take these passages and their corrections, or nothing if they do not fit."""
        passages = self._passages + group
        later = {sentence for sentence in self._later if not _lies_in(sentence, group)}
        cost = sum(estimate(labelled(passage, self._wording)) + 1 for passage in group)
        cost -= sum(map(_cost, self._later - later))
        for passage in group:
            for sentence in self._needed(passage):
                if sentence not in later and not _lies_in(sentence, passages):
                    later.add(sentence)
                    cost += _cost(sentence)
                if cost > self._tokens:
                    return
        if cost <= self._tokens:
            self._passages = passages
            self._later = later
            self._tokens -= cost

    def _has(self, passage: Passage) -> bool:
        return any(passage.text == other.text for other in self._passages)

    def _needed(self, passage: Passage) -> Iterator[Sentence]:
        """The user's sentences outside `passage` without which it must not be shown."""
        if passage.stored.role is Role.ASSISTANT:
            found = self._corrections.of_reply(passage.stored, passage.text)
        else:
            statements = [one for one in self._corrections.sentences(passage.stored) if _touches(one, passage)]
            found = chain.from_iterable(map(self._corrections.companions, statements))
        return (one for one in found if one.stored is not self._live and not _lies_in(one, [passage]))


def page_tokens(window: int) -> int:
    return min(int(window * _PAGE_SHARE), _MAX_PAGE_TOKENS)


def page(stored: StoredMessage, text: str, offset: int, window: int, corrections: Corrections, wording: Wording) -> str:
    """As much of a message from `offset` on as one result may hold, and how to read on."""
    if offset and offset >= len(text):
        return wording.say("recall.past_end", id=stored.id, length=len(text))
    longest = max(window // 2, _MIN_PAGE_CHARS)
    stop = page_end(text, offset, fitting_length(text[offset : offset + longest], page_tokens(window)))
    quotation = Quotation(corrections, int(page_tokens(window) * _CORRECTIONS_SHARE), wording)
    quotation.insist(Passage(stored, offset, text[offset:stop], is_untrusted(text)))
    ending = "marker.page" if stop < len(text) else "recall.end"
    return (
        f"{quotation.text('archive')}\n{wording.say(ending, id=stored.id, start=offset, stop=stop, length=len(text))}"
    )


def _cost(sentence: Sentence) -> int:
    return sentence.signs.tokens + _LABEL_TOKENS + estimate(sentence.stored.speaker)


def _lies_in(sentence: Sentence, passages: Sequence[Passage]) -> bool:
    return any(passage.stored is sentence.stored and sentence.text in passage.text for passage in passages)


def _touches(sentence: Sentence, passage: Passage) -> bool:
    return sentence.text[:_EDGE_CHARS] in passage.text or sentence.text[-_EDGE_CHARS:] in passage.text
