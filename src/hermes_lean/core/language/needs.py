"""What a text shows that its writer needs, by the vocabulary in data/needs.toml and data/languages.toml."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from .. import data
from .words import ends, fold, unspaced_run

ASK = 0.97  # asks for the ability, whatever else the message says
TOPIC = 0.93  # asks for it unless the message only wants something explained or written
HINT = 0.5  # often comes with the need

MAX_MESSAGE_CHARS = 3_000  # a longer message is read at its two ends
_MAX_PAIR_DISTANCE_WORDS = 7  # from a verb to its object
_TOKEN = re.compile(r"[^\W_]+")
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"))
_CHOICE = re.compile(r"\{([^{}]*)\}")


class Clue(NamedTuple):
    """Something in a text that points to a need."""

    need: str
    strength: float
    reason: str  # for people: the words that were found
    foreign: bool = False  # they are not English


@dataclass
class _Vocabulary:
    phrases: dict[str, list[tuple[str, float]]] = field(default_factory=dict)
    openings: set[str] = field(default_factory=set)  # every start of a phrase, so that matching can stop early
    verbs: dict[str, list[tuple[str, frozenset[str]]]] = field(default_factory=dict)  # with need and objects
    patterns: list[tuple[str, str, re.Pattern[str]]] = field(default_factory=list)
    foreign: list[tuple[str, str]] = field(default_factory=list)


def detect(text: str) -> list[Clue]:
    """All the evidence of needs in a text, the strongest first."""
    vocabulary = _vocabulary()
    folded = fold(ends(text, MAX_MESSAGE_CHARS))
    words = tokens(folded)
    found = [
        Clue(need, ASK, f"the message has {label}")
        for need, label, pattern in vocabulary.patterns
        if pattern.search(folded)
    ]
    found += _phrases(words)
    found += _pairs(words)
    spaced = padded(folded)
    found += [Clue(need, ASK, _says(phrase.strip()), True) for need, phrase in vocabulary.foreign if phrase in spaced]
    return sorted(dict.fromkeys(found), key=lambda evidence: -evidence.strength)


def tokens(folded: str) -> list[str]:
    """The words of a folded text, without apostrophes."""
    return _TOKEN.findall(folded.replace("'", ""))


def padded(folded: str) -> str:
    """The words with a space on each side, for finding whole words and their starts with `in`."""
    return f" {' '.join(tokens(folded))} "


@lru_cache(maxsize=8_192)
def forms(word: str) -> tuple[str, ...]:
    """The word and what it may be an inflection of. One way only, so that "news" does not stand for "new"."""
    roots = [word.removesuffix(ending) + instead for ending, instead in _ENDINGS if word.endswith(ending)]
    roots += [root[:-1] for root in roots if root[-1:] == root[-2:-1]]
    return tuple(dict.fromkeys([word, *(root for root in roots if len(root) > 2)]))


def phrases(listed: str) -> Iterator[str]:
    """The entries of a comma-separated list, with each `{a|b}` spelled out."""
    for entry in filter(None, map(str.strip, listed.split(","))):
        if choice := _CHOICE.search(entry):
            yield from phrases(",".join(entry.replace(choice[0], option, 1) for option in choice[1].split("|")))
        else:
            yield entry


def needle(phrase: str) -> str:
    """What to look for in `padded` text: whole words, their start after a `*`, any place in an unspaced script."""
    spaced = padded(fold(phrase))
    if not phrase.isascii() and unspaced_run().search(phrase):
        return spaced.strip()
    return spaced.rstrip() if phrase.endswith("*") else spaced


def with_glosses(text: str, evidence: Sequence[Clue]) -> str:
    """The text, followed by English search words for each need that it states in another language."""
    glosses = dict.fromkeys(data.load("needs")[found.need]["gloss"] for found in evidence if found.foreign)
    return " ".join([text, *glosses])


def companions(need: str) -> Sequence[str]:
    """The needs that come along with this one."""
    return tuple(data.load("needs")[need].get("with", ()))


def with_fallbacks(need: str) -> Sequence[str]:
    """The need, then those that stand in for it where an agent has none of its tools."""
    return (need, *data.load("needs")[need].get("otherwise", ()))


def toolsets() -> dict[str, list[str]]:
    """The toolsets that serve each need."""
    return {need: rule["toolsets"] for need, rule in data.load("needs").items()}


def _phrases(words: Sequence[str]) -> Iterator[Clue]:
    vocabulary = _vocabulary()
    for start in range(len(words)):
        begun = [""]
        for end in range(start, len(words)):
            longer = (f"{phrase} {form}".lstrip() for phrase in begun for form in forms(words[end]))
            begun = [phrase for phrase in longer if phrase in vocabulary.openings]
            if not begun:
                break
            for phrase in begun:
                for need, strength in vocabulary.phrases.get(phrase, ()):
                    yield Clue(need, strength, _says(" ".join(words[start : end + 1])))


def _pairs(words: Sequence[str]) -> Iterator[Clue]:
    """A verb with one of its objects soon after it. What follows "about" is a subject, not an object."""
    for start, word in enumerate(words):
        for need, objects in (entry for form in forms(word) for entry in _vocabulary().verbs.get(form, ())):
            for later in takewhile("about".__ne__, words[start + 1 : start + 1 + _MAX_PAIR_DISTANCE_WORDS]):
                if not objects.isdisjoint(forms(later)) and set(forms(word)).isdisjoint(forms(later)):
                    yield Clue(need, ASK, _says(f"{word} … {later}"))


def _says(words: str) -> str:
    return f'the message says "{words}"'


@cache
def _vocabulary() -> _Vocabulary:
    vocabulary = _Vocabulary()
    for need, rule in data.load("needs").items():
        for key, strength in (("asks", ASK), ("topics", TOPIC), ("hints", HINT)):
            for phrase in phrases(rule.get(key, "")):
                words = phrase.split()
                vocabulary.phrases.setdefault(" ".join(words), []).append((need, strength))
                vocabulary.openings.update(" ".join(words[: end + 1]) for end in range(len(words)))
        for verbs, objects in rule.get("pairs", ()):
            entry = need, frozenset(objects.split())
            for verb in verbs.split():
                vocabulary.verbs.setdefault(verb, []).append(entry)
        for label, pattern in rule.get("patterns", {}).items():
            vocabulary.patterns.append((need, label, re.compile(pattern, re.MULTILINE)))
    for need, listed in data.load("languages")["needs"].items():
        vocabulary.foreign += [(need, needle(phrase)) for phrase in phrases(listed)]
    return vocabulary
