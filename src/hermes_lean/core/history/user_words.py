"""Chooses which of the user's earlier words stay in the request. All of them, verbatim, for as long as they fit."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from .. import data
from ..state import StoredMessage
from ..tokens import estimate
from ..wording import Wording

_SENTENCE = re.compile(r"\S.{0,400}?(?:[.!?]+(?=\s|$)|[。！？।]|$)|\S.{400}", re.MULTILINE)
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_SPECIFIC = re.compile(r"\w[/\\_]\w|\w/|\w\.[a-z]{1,4}\b|`|\d|\w@\w|--\w|\b[A-Z]{3,}\b|[a-z][A-Z]")
_ID_TOKENS = 5
_SHORT_MESSAGE = 600


@dataclass(slots=True)
class _Sentence:
    stored: StoredMessage
    place: int
    text: str
    score: float = 0.0


def render(said: Sequence[StoredMessage], done: Sequence[str], budget: int, wording: Wording, focus: str = "") -> str:
    """`done` names the files and commands of the ledger: a request that mentions one has been carried out."""
    user_messages = sorted({stored.words: stored for stored in said}.values(), key=lambda stored: stored.number)
    if sum(estimate(stored.words) + _ID_TOKENS for stored in user_messages) <= budget:
        return "\n".join(f"[{stored.id}] {stored.words}" for stored in user_messages)
    sentences = [
        _Sentence(stored, n, text) for stored in user_messages for n, text in enumerate(_SENTENCE.findall(stored.words))
    ]
    _score(sentences, set(done), focus)
    kept: dict[int, list[_Sentence]] = {}
    seen: set[str] = set()
    budget -= estimate(wording.say("carry.omitted", count=len(sentences)))
    for sentence in sorted(sentences, key=lambda sentence: -sentence.score):
        size = estimate(sentence.text) + (1 if sentence.stored.number in kept else _ID_TOKENS)
        if size <= budget and sentence.text not in seen:
            budget -= size
            seen.add(sentence.text)
            kept.setdefault(sentence.stored.number, []).append(sentence)
    lines = [f"[m{number}] {_joined(kept[number])}" for number in sorted(kept)]
    return "\n".join([*lines, wording.say("carry.omitted", count=len(sentences) - len(seen))]) if lines else ""


def _joined(sentences: list[_Sentence]) -> str:
    pieces, expected = [], 0
    for sentence in sorted(sentences, key=lambda sentence: sentence.place):
        pieces.append(sentence.text if sentence.place == expected else f"… {sentence.text}")
        expected = sentence.place + 1
    return " ".join(pieces)


def _score(sentences: list[_Sentence], done: set[str], focus: str) -> None:
    """Cue words help where the language is known. The other signs hold in any language and wording."""
    cues, chatter = _vocabulary()
    words = [set(_WORD.findall(sentence.text.lower())) for sentence in sentences]
    frequency = Counter(word for found in words for word in found)
    wanted = set(_WORD.findall(focus.lower()))
    for order, (sentence, found) in enumerate(zip(sentences, words, strict=True)):
        text, stored = sentence.text, sentence.stored
        rarest = sorted((1 / frequency[word] for word in found), reverse=True)[:4]
        sentence.score = (
            3.0 * sum(rarest) / 4  # says something that no other sentence says
            + 2.5 * bool(cues.search(text.lower()))
            + 1.2 * bool(_SPECIFIC.search(text))
            + 2.0 * (not stored.opens_turn)  # worth interrupting for, or an answer to a question
            + 4.0 * bool(found & wanted)
            + 0.5 * order / len(sentences)
            - 1.5 * text.endswith(("?", "？"))
            - 1.0 * bool(found & chatter)
            - 1.5 * any(word.strip(".,:;!`'\"") in done for word in text.split())
            - 0.6 * math.log(max(len(stored.words) / _SHORT_MESSAGE, 1))  # most of a long message was pasted
        )


@cache
def _vocabulary() -> tuple[re.Pattern[str], frozenset[str]]:
    cues = data.load("history")["cues"]
    words = [
        re.escape(word).replace("_", " ").replace(r"\*", r"\w*").replace("'", "['’]") for word in cues["words"].split()
    ]
    pattern = rf"\b(?:{'|'.join(words)})\b|{'|'.join(cues['fragments'].split())}"
    return re.compile(pattern), frozenset(cues["chatter"].split())
