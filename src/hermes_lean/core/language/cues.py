"""Finds the vocabulary of data/cues.toml in a text, at a cost that does not grow with the vocabulary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from .. import data
from .words import all_words, fold, one_spelling, unspaced_run


class Lexicon:
    """Named lists of words, phrases and beginnings of words."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._whole: dict[str, set[str]] = defaultdict(set)  # from an entry to the names of the lists that have it
        self._beginnings: dict[str, set[str]] = defaultdict(set)
        self._fragments: dict[str, set[str]] = defaultdict(set)  # of text without spaces
        for name, entries in lists.items():
            for entry in _plain(entries).split():
                if unspaced_run().match(entry):
                    self._fragments[entry].add(name)
                elif entry.endswith("*"):
                    self._beginnings[" ".join(all_words(entry))].add(name)
                else:
                    self._whole[" ".join(all_words(entry))].add(name)
        self._phrase_words: dict[str, int] = {}  # by a first word: how many the longest entry has that starts with it
        for entry in [*self._whole, *self._beginnings]:
            first, *others = entry.split()
            self._phrase_words[first] = max(self._phrase_words.get(first, 1), 1 + len(others))
        self._beginning_lengths: dict[str, set[int]] = defaultdict(set)  # by the first two letters
        for beginning in self._beginnings:
            self._beginning_lengths[beginning[:2]].add(len(beginning))

    def lists_in(self, text: str) -> frozenset[str]:
        """The names of the lists that have an entry in `text`."""
        text = _plain(text)
        words = all_words(text)
        found: set[str] = set()
        for start, word in enumerate(words):
            phrase = word
            for stop in range(start + 1, start + 1 + self._phrase_words.get(word, 0)):
                phrase = " ".join(words[start:stop])
                found.update(self._whole.get(phrase, ()))
            for length in self._beginning_lengths.get(word[:2], ()):
                found.update(self._beginnings.get(phrase[:length], ()))
        if not text.isascii() and unspaced_run().search(text):
            found.update(*(names for fragment, names in self._fragments.items() if fragment in text))
        return frozenset(found)


@cache
def lexicon() -> Lexicon:
    """The cues and the topics under their own names, and the number words as "number"."""
    lists = data.load("cues")
    return Lexicon({**lists["cues"], **lists["topics"], "number": lists["numbers"]["words"]})


def _plain(text: str) -> str:
    return fold(one_spelling(text))
