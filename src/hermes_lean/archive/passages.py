"""The full-text index over the originals, in passages of a few lines."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ..core.history.passages import passage_spans
from ..core.language.words import fts_query, indexable, terms

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_MOST_TERMS = 32
_RERANKED, _LENGTH_WEIGHT = 200, 0.35
_IN_RANGE = "passages MATCH ? AND rowid BETWEEN ? AND ?"


class PassageHit(NamedTuple):
    score: float
    number: int
    start: int
    stop: int


def rowids(conversation: int) -> tuple[int, int]:
    return conversation << 32, (conversation + 1 << 32) - 1


def index(database: sqlite3.Connection, conversation: int, number: int, text: str) -> None:
    first = rowids(conversation)[0] + count(database, conversation) + 1
    rows = (
        (rowid, indexable(_unescaped(text[start:stop])), number, start, stop)
        for rowid, (start, stop) in enumerate(passage_spans(text), first)
    )
    database.executemany("INSERT INTO passages (rowid, text, number, start, stop) VALUES (?, ?, ?, ?, ?)", rows)


def count(database: sqlite3.Connection, conversation: int) -> int:
    low, high = rowids(conversation)
    last = database.execute(
        "SELECT rowid FROM passages WHERE rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT 1", (low, high)
    )
    return int((last.fetchone() or (low,))[0]) - low


def search(
    database: sqlite3.Connection,
    conversation: int,
    text: str,
    allowed: Callable[[int], bool],
    limit: int,
    *,
    rare_terms_only: bool,
) -> list[PassageHit]:
    """With `telling`, a passage must share a word with `text` that is rare in this conversation."""
    query = fts_query(text, _MOST_TERMS)
    if query and rare_terms_only:
        rare = " OR ".join(_rare_terms(database, conversation, text))
        query = f"({rare}) AND ({query})" if rare else ""
    if not query:
        return []
    sql = f"SELECT -rank, number, start, stop FROM passages WHERE {_IN_RANGE} ORDER BY rank"
    hits = map(PassageHit._make, database.execute(sql, (query, *rowids(conversation))))
    best = islice((hit for hit in hits if allowed(hit.number)), max(limit, _RERANKED))
    # BM25 favours the shortest passage that has a word, and "Yes, the budget." answers nothing.
    weighed = (hit._replace(score=hit.score * (hit.stop - hit.start) ** _LENGTH_WEIGHT) for hit in best)
    return sorted(weighed, reverse=True)[:limit]


def _rare_terms(database: sqlite3.Connection, conversation: int, text: str) -> Iterator[str]:
    most = max(count(database, conversation) // 8, 4)
    sql = f"SELECT count(*) FROM (SELECT 1 FROM passages WHERE {_IN_RANGE} LIMIT ?)"
    for query in filter(None, map(fts_query, islice(dict.fromkeys(terms(text)), _MOST_TERMS))):
        if 0 < database.execute(sql, (query, *rowids(conversation), most + 1)).fetchone()[0] <= most:
            yield query


def _unescaped(text: str) -> str:
    """Most results are JSON, where an escape would glue itself to the next word or hide a whole script."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text) if "\\" in text else text
