"""Search over named descriptions: BM25 on their words, blended with their meaning once a model is ready."""

from __future__ import annotations

import heapq
import sqlite3
import threading
import weakref
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Protocol

from .. import data
from .words import ends, fts_query, spelled_out, stems, terms

TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"  # the option of FTS5 that `words.py` is written for

_WEIGHTS = "3.0, 1.0, 1.0, 0.5"  # of Document's columns
_WORD_WEIGHT = 0.6  # this and the next are fitted with benchmarks/tool_search.py
_MEANING_WEIGHT = 0.7
_WEAK_MATCH_SCORE = 16  # a BM25 score: about two rare words
_MAX_PASSAGE_CHARS = 200  # what follows a description's opening blurs its meaning
_MAX_TEXT_CHARS = 2_000  # of a query or a column; a longer one is read at its two ends
_MAX_CACHED_WORDS = 2_000  # whose documents are remembered; users' words have no end


class Embedder(Protocol):
    """A model that compares texts by their meaning."""

    def __hash__(self) -> int: ...

    def prepare(self, passages: Sequence[str]) -> None:
        """Start to index these, and return at once."""

    def similarities(self, query: str, passages: Sequence[str]) -> Sequence[float | None]:
        """The cosine of each passage to the query. None for one that is not indexed yet; never waits for those."""


class Document(NamedTuple):
    """What is searched of one tool or skill. A word counts most in the name and least in the details."""

    name: str
    group: str
    description: str
    details: str = ""


@dataclass(frozen=True, slots=True)
class SearchHit:
    """A document that matches a query, and what they share."""

    name: str
    score: float  # comparable within one search only
    words: frozenset[str] = frozenset()  # the query's words that its name, group or description has
    name_words: frozenset[str] = frozenset()  # those of them that are in its name
    similarity: float | None = None
    detail_words: frozenset[str] = frozenset()  # the query's words that its details have


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(data.load("words")[name].split())


@cache
def commonplace() -> frozenset[str]:
    """The stems of the words that any piece of work has, such as "run" and "file"."""
    return stems(data.load("words")["generic"])


def telling(words: Iterable[str]) -> frozenset[str]:
    """The stems of those words that are neither commonplace nor numbers."""
    return frozenset(stem for stem in stems(" ".join(words)) - commonplace() if not stem.isdigit())


def content_terms(text: str) -> list[str]:
    """The search terms of a text, without the words that fill requests and descriptions alike."""
    filler = word_list("filler")
    return [term for term in terms(ends(text, _MAX_TEXT_CHARS)) if term not in filler]


def can_search() -> bool:
    """Whether this build of SQLite has its full-text module, FTS5."""
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE trial USING fts5(text)")
        except sqlite3.OperationalError:
            return False
    return True


class Index:
    """A search index in memory. Threads may share it. Unless `can_search()`, it finds nothing by words."""

    def __init__(self, documents: dict[str, Document], embedder: Embedder | None = None) -> None:
        self._names = list(documents)
        self._embedder = embedder
        self._passages = _passages(documents.values()) if embedder else []
        if embedder:
            embedder.prepare(self._passages)
        self._lock = threading.Lock()
        self._known_holders: dict[str, frozenset[int]] = {}
        self._db = _database_of(documents.values()) if can_search() else None
        if self._db:
            weakref.finalize(self, self._db.close)

    def search(self, text: str, limit: int, among: Collection[str] | None = None) -> list[SearchHit]:
        """The best documents for a text, best first; with `among`, only those of these names."""
        words = list(dict.fromkeys(content_terms(text)))
        query = fts_query(" ".join(words))
        scores = dict(self._rows(f"SELECT rowid, -bm25(docs, {_WEIGHTS}) FROM docs WHERE docs MATCH ?", query))
        top = max(scores.values(), default=1.0)
        if similarities := self._similarities(text):
            # Where even the best match of words is weak, meaning decides.
            weight = _WORD_WEIGHT / (top + _WEAK_MATCH_SCORE)
            scores = {row: weight * scores.get(row, 0) + _MEANING_WEIGHT * near for row, near in similarities.items()}
        else:
            scores = {row: score / top for row, score in scores.items()}
        rows = [row for row in scores if among is None or self._names[row] in among]
        best = heapq.nlargest(limit, rows, key=scores.__getitem__)
        anywhere = self._having(words, "name family description", best)
        in_name = self._having(words, "name", best)
        in_details = self._having(words, "details", best)
        return [
            SearchHit(
                self._names[row], scores[row], anywhere[row], in_name[row], similarities.get(row), in_details[row]
            )
            for row in best
        ]

    def _similarities(self, text: str) -> dict[int, float]:
        """Each row's similarity to the text. All or none, since a ranking of the indexed part would favour it."""
        if not (self._embedder and text.strip()):
            return {}
        found = self._embedder.similarities(ends(text, _MAX_TEXT_CHARS), self._passages)
        known = {row: similarity for row, similarity in enumerate(found) if similarity is not None}
        return known if len(known) == len(found) else {}

    def _having(self, words: Iterable[str], columns: str, rows: Sequence[int]) -> dict[int, frozenset[str]]:
        """For each row, the words that it has in those columns, in any inflection."""
        holders = {word: self._holders(f'{{{columns}}}: "{word}"') for word in words if rows}
        return {row: frozenset(word for word in holders if row in holders[word]) for row in rows}

    def _holders(self, query: str) -> frozenset[int]:
        rows = self._known_holders.get(query)
        if rows is None:
            if len(self._known_holders) >= _MAX_CACHED_WORDS:
                self._known_holders = {}
            found = self._rows("SELECT rowid FROM docs WHERE docs MATCH ?", query)
            rows = frozenset(row for (row,) in found)
            self._known_holders[query] = rows
        return rows

    def _rows(self, statement: str, query: str) -> list[Any]:
        with self._lock:
            return self._db.execute(statement, (query,)).fetchall() if self._db and query else []


def _database_of(documents: Iterable[Document]) -> sqlite3.Connection:
    """A full-text table in memory, in which each document's rowid is its place."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    rows = ((row, *(" ".join(content_terms(column)) for column in document)) for row, document in enumerate(documents))
    with database:
        database.execute(f"CREATE VIRTUAL TABLE docs USING fts5(name, family, description, details, {TOKENIZER})")
        database.executemany("INSERT INTO docs(rowid, name, family, description, details) VALUES (?, ?, ?, ?, ?)", rows)
    return database


def _passages(documents: Collection[Document]) -> list[str]:
    """The text to embed for each document. A group that all share is left out: it would pull them together."""
    grouped = len({document.group for document in documents}) > 1
    return [
        f"{spelled_out(f'{group} {name}' if grouped else name)}: {description[:_MAX_PASSAGE_CHARS]}"
        for name, group, description, _ in documents
    ]
