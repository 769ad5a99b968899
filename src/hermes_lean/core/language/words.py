"""Text as search terms, for SQLite's FTS5 with the tokenizer `porter unicode61 remove_diacritics 2`."""

from __future__ import annotations

import operator
import re
import unicodedata
from functools import cache

from .. import data

# Scripts that are written without spaces, or glue particles on: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(r"[^\W_]+")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f]")
_MAX_TERM_CHARS = 100  # anything longer is encoded data, not a word
_MAX_RUN_CHARS = 65_536  # a longer run is taken in parts, which bounds the memory for its bigrams
_CHARS_READ_PER_TERM = 200  # of a long query: enough text to fill it with distinct terms


@cache
def unspaced_run() -> re.Pattern[str]:
    """The pattern for a run of text without spaces. It is compiled on first use, as that takes milliseconds."""
    return re.compile(f"[{_UNSPACED}]{{1,{_MAX_RUN_CHARS}}}")


@cache
def stop_words() -> frozenset[str]:
    """The words that say nothing about what is looked for."""
    return frozenset(data.load("words")["stop"].split())


def terms(text: str) -> list[str]:
    """Lower-case content words, in order. A camel-case name gives itself and its parts, unspaced text its bigrams."""
    if not text.isascii():
        text = unspaced_run().sub(lambda run: _bigrams(run[0]), unicodedata.normalize("NFC", text))
    found = []
    for word in _WORD.findall(text):
        found.append(word.lower())
        if not word.islower() and _CAMEL_JOINT.search(word):
            found += map(str.lower, _CAMEL_JOINT.split(word))
    stop = stop_words()
    return [term for term in found if term not in stop and len(term) <= _MAX_TERM_CHARS]


def spelled_out(name: str) -> str:
    """A name as plain words: "getStock_price" gives "get stock price"."""
    return " ".join(part for word in _WORD.findall(name) for part in _CAMEL_JOINT.split(word)).lower()


def fts_query(text: str, limit: int = 64) -> str:
    """An FTS5 query for any of the text's terms. Of too many, the first and last stay: questions sit at the ends."""
    distinct = list(dict.fromkeys(terms(ends(text, _CHARS_READ_PER_TERM * limit))))
    if len(distinct) > limit:
        distinct = distinct[: limit - limit // 2] + distinct[len(distinct) - limit // 2 :]
    return " OR ".join(f'"{term}"*' if _is_ideograph(term) else f'"{term}"' for term in distinct)


def indexable(text: str) -> str:
    """The text as SQLite can store it and `fts_query` can find it."""
    text = text.replace("\0", " ")
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode())
    # The last character stands alone as well, so that every character starts some term.
    return unspaced_run().sub(lambda run: _bigrams(run[0] + " "), text)


def fold(text: str) -> str:
    """The text without case and accents, which people leave out as they please."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("ı", "i").replace("’", "'")


def ends(text: str, length: int) -> str:
    """The start and the end of a long text, where people put what they want done with what they paste."""
    if len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]}\n{text[len(text) - half :]}"


def _bigrams(run: str) -> str:
    """Each pair of neighbouring characters as a word of its own."""
    return f" {' '.join(map(operator.add, run, run[1:])) or run} "


def _is_ideograph(term: str) -> bool:
    """Whether `term` is one character of unspaced text, which the index holds as the start of a bigram."""
    return len(term) == 1 and not term.isascii() and bool(unspaced_run().match(term))
