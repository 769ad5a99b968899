"""The full-text index over one conversation's messages, in passages of a few lines.

It lives in memory, and is built from the archive at the first search. So no search can leave its conversation, no
other conversation sways its ranking or slows it down, and deleting one leaves no word of it in an index.
"""

from __future__ import annotations

import re
import sqlite3
import weakref
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from ..core.history.passages import passage_spans
from ..core.language.index import TOKENIZER, word_list
from ..core.language.words import indexable, query_parts

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_MAX_QUERY_TERMS = 32  # each is a pass over the index, and a pasted page has hundreds
_RERANKED_PASSAGES = 200  # the best by BM25, which are then weighed by their length
_LENGTH_WEIGHT = 0.35  # fitted with benchmarks/history_search.py
_MAX_RARE_SHARE = 1 / 8  # of the passages, for a term to count as rare
_MIN_RARE_PASSAGES = 4  # a term in this few is rare however short the conversation


class PassageHit(NamedTuple):
    """A passage that matches: its message's number, and where in that message's text it lies."""

    score: float
    number: int
    start: int
    stop: int


class PassageIndex:
    """Texts go in by `add`, and `search` finds their passages. It needs `can_search()`."""

    def __init__(self) -> None:
        self._spans: list[tuple[int, int, int]] = []  # number, start and stop; a passage's rowid is its place here
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(f"CREATE VIRTUAL TABLE passages USING fts5(text, content = '', {TOKENIZER})")
        weakref.finalize(self, self._database.close)

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        """Index texts, each under the number that its hits will have."""
        with self._database:
            for number, text in texts:
                for start, stop in passage_spans(text):
                    row = len(self._spans), indexable(_unescaped(text[start:stop]))
                    self._database.execute("INSERT INTO passages (rowid, text) VALUES (?, ?)", row)
                    self._spans.append((number, start, stop))

    def search(
        self, text: str, allowed: Callable[[int], bool], limit: int, *, rare_terms_only: bool = False
    ) -> list[PassageHit]:
        """The best passages of the allowed texts. With `rare_terms_only`, each shares a rare term with `text`."""
        parts = query_parts(text, _MAX_QUERY_TERMS)
        query = " OR ".join(parts)
        if rare_terms_only:
            rare = " OR ".join(filter(self._is_rare, parts))
            query = f"({rare}) AND ({query})" if rare else ""
        if not query:
            return []
        rows = self._database.execute("SELECT -rank, rowid FROM passages(?) ORDER BY rank", (query,))
        hits = (PassageHit(score, *self._spans[rowid]) for score, rowid in rows)
        best = islice((hit for hit in hits if allowed(hit.number)), max(limit, _RERANKED_PASSAGES))
        # BM25 favours the shortest passage that has a word, and "Yes, the budget." answers nothing.
        weighed = [hit._replace(score=hit.score * (hit.stop - hit.start) ** _LENGTH_WEIGHT) for hit in best]
        rows.close()
        return sorted(weighed, reverse=True)[:limit]

    def _is_rare(self, part: str) -> bool:
        if part.strip('"') in word_list("filler"):  # "get" names no subject, however seldom it was said
            return False
        most = max(int(len(self._spans) * _MAX_RARE_SHARE), _MIN_RARE_PASSAGES)
        sql = "SELECT count(*) FROM (SELECT 1 FROM passages(?) LIMIT ?)"
        return bool(0 < self._database.execute(sql, (part, most + 1)).fetchone()[0] <= most)


def _unescaped(text: str) -> str:
    """The text without JSON's escapes, which would glue themselves to the next word or hide non-Latin text."""
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text)
