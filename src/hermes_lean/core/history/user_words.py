"""Chooses which of the user's earlier words stay in the request: all of them, verbatim, for as long as they fit.

Beyond that it keeps the sentences that are most likely to matter later, each with whatever may have corrected it.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from ..language.words import stems
from ..messages import StoredMessage
from ..tokens import estimate
from ..wording import Wording, without_labels
from .corrections import Corrections
from .sentences import Sentence, joined

_SPECIFIC = re.compile(r"\w[/\\_]\w|\w/|\w\.[a-z]{1,4}\b|`|\d|\w@\w|--\w|\b[A-Z]{3,}\b|[a-z][A-Z]")
_RAREST_WORDS = 4  # of a sentence: these decide how unusual it is, so that length alone earns nothing
_MAX_TYPED_CHARS = 600  # most of a longer message was pasted


def render(
    said: Sequence[StoredMessage],
    done: Sequence[str],
    budget: int,
    wording: Wording,
    focus: str = "",
    in_view: Iterable[StoredMessage] = (),
) -> str:
    """The user's words in `said`, a line for each message, within `budget` tokens.

    `done` names the files and commands of the work log: a request that mentions one has been carried out. `focus` is
    what the user asked to keep. The messages `in_view` stay whole, so what corrects them is kept before all else.
    """
    said = [stored for stored in said if stored.words]
    if sum(_label_tokens(stored, stored.words) + estimate(stored.words) for stored in said) <= budget:
        return "\n".join(_labelled(stored, stored.words) for stored in said)
    staying = [stored for stored in in_view if stored.words]
    corrections = Corrections(sorted([*said, *staying], key=lambda stored: stored.number))
    sentences = [sentence for stored in said for sentence in corrections.sentences(stored)]
    kept = _Selection(sentences, budget - estimate(wording.say("recall.omitted", count=len(sentences))))
    for stored in staying:
        for statement in corrections.sentences(stored):
            for correction in corrections.companions(statement):
                kept.add([correction])
    for statement in _by_importance(sentences, set(done), focus):
        kept.add(chain([statement], corrections.companions(statement)))
    if not kept.sentences:
        return ""
    in_order = sorted(kept.sentences, key=lambda sentence: sentence.order)
    lines = [_labelled(stored, joined(group)) for stored, group in groupby(in_order, lambda one: one.stored)]
    return "\n".join([*lines, wording.say("recall.omitted", count=len(sentences) - len(in_order))])


class _Selection:
    """The sentences chosen so far, and the tokens that are left."""

    def __init__(self, among: Iterable[Sentence], tokens: int) -> None:
        self.sentences: set[Sentence] = set()
        self._among = set(among)  # any other sentence is in view already
        self._labelled: set[StoredMessage] = set()
        self._tokens = tokens

    def add(self, group: Iterable[Sentence]) -> None:
        """Take all of `group`, or none of it if it does not fit."""
        new = set()
        labelled = set()
        cost = 0
        for sentence in group:
            if sentence in self.sentences or sentence not in self._among:
                continue
            cost += sentence.signs.tokens + 1
            if sentence.stored not in self._labelled and sentence.stored not in labelled:
                labelled.add(sentence.stored)
                cost += _label_tokens(sentence.stored, sentence.text)
            if cost > self._tokens:
                return
            new.add(sentence)
        self.sentences |= new
        self._labelled |= labelled
        self._tokens -= cost


def _labelled(stored: StoredMessage, text: str) -> str:
    """The text behind its message's id. In a group chat each line has the speaker, so none can claim another."""
    if not stored.speaker:
        return f"[{stored.id}] {without_labels(text)}"
    lines = filter(str.strip, without_labels(text).splitlines())
    return "\n".join(f"[{stored.id}, {stored.speaker}] {line}" for line in lines)


def _label_tokens(stored: StoredMessage, text: str) -> int:
    lines = len(text.splitlines()) if stored.speaker else 1
    return (estimate(f"[{stored.id}, {stored.speaker}]") + 1) * max(lines, 1)


def _by_importance(sentences: Sequence[Sentence], done: set[str], focus: str) -> list[Sentence]:
    """The sentences, best first. Of one that was said several times, only the last time.

    Cue words help where the language is known. The other signs hold in any language and wording.
    """
    latest = {(sentence.stored.speaker, sentence.text): sentence for sentence in sentences}
    frequency = Counter(stem for sentence in latest.values() for stem in sentence.signs.stems)
    wanted = stems(focus)
    scores = {}
    for place, sentence in enumerate(sentences):
        signs = sentence.signs
        rarest = sorted((1 / frequency[stem] for stem in signs.stems), reverse=True)[:_RAREST_WORDS]
        scores[sentence] = (
            3.0 * sum(rarest) / max(len(rarest), 2)  # says something that no other sentence says
            + 2.5 * (signs.is_rule or signs.is_aside)
            + 1.5 * signs.is_standing
            + 1.2 * bool(_SPECIFIC.search(sentence.text))
            + 2.0 * (not sentence.stored.opens_turn)  # worth interrupting for, or an answer to a question
            + 4.0 * bool(signs.stems & wanted)
            + 0.5 * place / len(sentences)
            - 1.5 * signs.is_question
            - 1.0 * signs.is_chatter
            - 1.5 * any(word.strip(".,:;!`'\"") in done for word in sentence.text.split())
            - 0.6 * math.log(max(len(sentence.stored.words) / _MAX_TYPED_CHARS, 1))
        )
    return sorted(latest.values(), key=lambda sentence: -scores[sentence])
