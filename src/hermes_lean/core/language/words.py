"""Text as search terms, for SQLite's FTS5 with the tokenizer `porter unicode61 remove_diacritics 2`."""

from __future__ import annotations

import operator
import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

from .. import data

# Scripts that are written without spaces, or glue particles on: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
# `\w` leaves out the vowel signs of India's scripts, which would cut each word into its consonants.
_WORD = re.compile(r"[^\W_]+(?:[\u0900-\u0963\u0981-\u0df3]+[^\W_]*)*")
_LABEL_END = re.compile(r" (?:\d+|\w)$")
_ASCII_WORD_BYTES = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256))  # five times as fast
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_SENTENCE = re.compile(r"[^\n]{1,400}?(?:(?<!\d)[.!?](?= )|[。！？]|$)\n?|[^\n]{400}|\n", re.MULTILINE)
_ACCENT = re.compile("[\u0300-\u036f]")
_ENGLISH_ENDINGS = ("ing", "ies", "ed", "es", "s", "e", "y")
_ENGLISH_ENDING = re.compile(rf"(?<=...)(?:{'|'.join(_ENGLISH_ENDINGS)})$")

# Writers of Arabic and Hebrew add or leave out the vowel marks, and spell some letters in several ways.
_SEMITIC_LETTER = re.compile("[\u05d0-\u06ff]")
_HEBREW_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"
_ARABIC_MARKS = "\u0610-\u061a\u0621\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # with the lone hamza and the tatweel
_VOWEL_MARK = re.compile(f"[{_HEBREW_POINTS}{_ARABIC_MARKS}]")
_PLAIN_LETTERS = str.maketrans("أإآٱؤئىیکة٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "ااااويييكه01234567890123456789")
# With the particles that are written onto it. It repeats, as a word can also begin with the article's letters.
_ARABIC_ARTICLE = re.compile(r"\b(?:[وف]?(?:[بك]?ال|لل)){1,2}(?=\w\w)")

_STEM_CHARS = 6  # of a word in Latin letters: few longer words differ in meaning only after that
_FOREIGN_STEM_CHARS = 5  # of a word in another alphabet, whose endings we do not know
_CACHED_STEMS = 8_192  # about the vocabulary of a long conversation
_CACHED_TEXTS = 256  # a search compares its passages several times, and the next compaction most of the same messages
_MAX_SHORT_CHARS = 4_000  # of such a text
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
    return frozenset(one_spelling(data.load("words")["stop"]).split())


def terms(text: str) -> list[str]:
    """Lower-case content words, in order. A camel-case name gives itself and its parts, unspaced text its bigrams."""
    if text.isascii():
        found = text.encode().translate(_ASCII_WORD_BYTES).decode().split()
    else:
        found = _WORD.findall(unspaced_run().sub(lambda run: _bigrams(run[0]), one_spelling(text)))
    if not text.islower():
        found = [term for word in found for term in ((word,) if word.islower() else _with_parts(word))]
    stop = stop_words()
    return [term for term in found if term not in stop and len(term) <= _MAX_TERM_CHARS]


def spelled_out(name: str) -> str:
    """A name as plain words: "getStock_price" gives "get stock price"."""
    return " ".join(part for word in _WORD.findall(name) for part in _CAMEL_JOINT.split(word)).lower()


def fts_query(text: str, limit: int = 64) -> str:
    """An FTS5 query for any of the text's terms. Of too many, the first and last stay: questions sit at the ends."""
    return " OR ".join(_term_queries(ends(text, _CHARS_READ_PER_TERM * limit), limit))


def query_parts(text: str, limit: int) -> list[str]:
    """FTS5 queries for up to `limit` of the text's terms, and for half as many of its labels, such as "option 2".

    Joined with OR, they find a text that has the label before one that has its words apart. Other phrases are left to
    the ranking: here they would count twice, and crowd out a passage that says the same in another order.
    """
    text = ends(text, _CHARS_READ_PER_TERM * limit)
    labels = [phrase for phrase in phrases(text) if _LABEL_END.search(phrase)]
    return _term_queries(text, limit) + [f'"{label}"' for label in _at_the_ends(labels, limit // 2)]


def phrases(text: str) -> list[str]:
    """Each two neighbouring words that name something together: "release notes", "option 2", "plan A"."""
    words = _WORD.findall(unspaced_run().sub(" the ", one_spelling(text)))  # bigrams are phrases already
    stop = stop_words()
    found = []
    for first, second in pairwise(words):
        is_label = len(second) == 1 and second.isupper() and second != "I"
        if first.lower() not in stop and (is_label or second.lower() not in stop):
            found.append(f"{first} {second}".lower())
    return [phrase for phrase in found if len(phrase) <= _MAX_TERM_CHARS]


def stems(text: str) -> frozenset[str]:
    """The text's terms without accents and endings, to compare two texts without the help of SQLite."""
    return _stems_of_short(text) if len(text) <= _MAX_SHORT_CHARS else _stems(text)


def words_by_stem(text: str, limit: int) -> dict[str, str]:
    """The same stems, each with one word that has it. Of more than `limit`, the first and the last."""
    return {_stem(fold(term)): term for term in _at_the_ends(terms(text), limit)}


def unstemmed_query(term: str) -> str:
    """An FTS5 query for a term in all its forms, for an index that has words as they were written.

    Empty where such an index cannot find it: in scripts without spaces, or with particles written onto a word.
    """
    if not term.isascii() and (unspaced_run().search(term) or _SEMITIC_LETTER.search(term)):
        return ""
    stem = _stem(fold(term))
    if not stem.isascii():
        return f'"{term[:_FOREIGN_STEM_CHARS]}"*'
    if len(stem) == _STEM_CHARS:
        return f'"{stem}"* OR "{term}"'
    forms = [term, stem, *(stem + ending for ending in _ENGLISH_ENDINGS)]
    return " OR ".join([*(f'"{form}"' for form in dict.fromkeys(forms)), f'"{stem}{stem[-1]}"*'])


def indexable(text: str) -> str:
    """The text as SQLite can store it and `fts_query` can find it."""
    text = text.replace("\0", " ")
    if text.isascii():
        return text
    text = one_spelling(text.encode("utf-8", "replace").decode())
    # The last character stands alone as well, so that every character starts some term.
    return unspaced_run().sub(lambda run: _bigrams(run[0] + " "), text)


def one_spelling(text: str) -> str:
    """The text in composed characters. Arabic also loses its vowel marks, hamza and article, and Hebrew its points."""
    text = unicodedata.normalize("NFC", text)
    if not _SEMITIC_LETTER.search(text):
        return text
    return _ARABIC_ARTICLE.sub("", _VOWEL_MARK.sub("", text).translate(_PLAIN_LETTERS))


def fold(text: str) -> str:
    """The text without case and accents, which people leave out as they please."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("ı", "i").replace("’", "'")


def sentences_of(text: str) -> list[str]:
    """The sentences and lines of a text, each with its punctuation and line end. A very long one comes in pieces."""
    return [sentence for sentence in _SENTENCE.findall(text) if sentence.strip()]


def ends(text: str, length: int) -> str:
    """The start and the end of a long text, where people put what they want done with what they paste."""
    if len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]}\n{text[len(text) - half :]}"


def _with_parts(word: str) -> list[str]:
    """A word in lower case, and then its parts if it is in camel case."""
    parts = _CAMEL_JOINT.split(word)
    return [word.lower(), *map(str.lower, parts)] if len(parts) > 1 else [word.lower()]


def _term_queries(text: str, limit: int) -> list[str]:
    return [f'"{term}"*' if _is_ideograph(term) else f'"{term}"' for term in _at_the_ends(terms(text), limit)]


def _at_the_ends(found: list[str], limit: int) -> list[str]:
    """The distinct items; of more than `limit`, the first and the last."""
    distinct = list(dict.fromkeys(found))
    if len(distinct) <= limit:
        return distinct
    return distinct[: limit - limit // 2] + distinct[len(distinct) - limit // 2 :]


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(terms(fold(text)))))


_stems_of_short = lru_cache(_CACHED_TEXTS)(_stems)


@lru_cache(_CACHED_STEMS)
def _stem(term: str) -> str:
    if term.isascii():
        stem = _ENGLISH_ENDING.sub("", term)
        is_doubled = len(stem) > 3 and stem[-1] == stem[-2] and stem[-1].isalpha()  # "jogging", "classes"
        return (stem[:-1] if is_doubled else stem)[:_STEM_CHARS]
    return term[:_FOREIGN_STEM_CHARS]


def _bigrams(run: str) -> str:
    """Each pair of neighbouring characters as a word of its own."""
    return f" {' '.join(map(operator.add, run, run[1:])) or run} "


def _is_ideograph(term: str) -> bool:
    """Whether `term` is one character of unspaced text, which the index holds as the start of a bigram."""
    return len(term) == 1 and not term.isascii() and bool(unspaced_run().match(term))
