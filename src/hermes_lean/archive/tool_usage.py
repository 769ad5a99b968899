"""What the latest conversations called, and how readily. It is kept with each, so a deleted one no longer counts."""

from __future__ import annotations

import json

from ..core.state import Conduct, Lapse
from ..errors import ArchiveError
from .tables import Archive

MAX_CONVERSATIONS = 30  # of one owner: habits change
_MAX_SCANNED = 300  # of all owners, since each row is parsed to learn whose it is

_QUERY = """
    SELECT json_extract(habits, '$.called_tools') FROM conversations
    WHERE id IN (SELECT id FROM conversations ORDER BY id DESC LIMIT :scanned) AND name != :except
        AND CASE WHEN json_valid(habits) THEN json_extract(habits, '$.owner') END = :owner
    ORDER BY id DESC LIMIT :count
"""
_CONDUCT_QUERY = """
    SELECT conduct.value FROM
        (SELECT habits FROM conversations ORDER BY updated DESC LIMIT :scanned),
        json_each(CASE WHEN json_valid(habits) THEN habits ELSE '{}' END, '$.conduct') AS conduct
    WHERE conduct.key = :model AND CASE WHEN json_valid(habits) THEN json_extract(habits, '$.owner') END = :owner
    ORDER BY json_extract(conduct.value, '$[1]') DESC LIMIT 1
"""


def recent_calls(archive: Archive, owner: str, except_name: str) -> list[list[str]]:
    """For each of this owner's latest conversations but one, the names of the tools that it called."""
    values = {"owner": owner, "except": except_name, "count": MAX_CONVERSATIONS, "scanned": _MAX_SCANNED}
    try:
        with archive.database.reading() as database:
            return [json.loads(called) for (called,) in database.execute(_QUERY, values)]
    except ArchiveError:
        return []  # the conversation's own store reports that, and routing does without


def latest_conduct(archive: Archive, owner: str, model: str) -> Conduct | None:
    """What a model last showed about its need for pushes, in any of this owner's latest conversations."""
    try:
        with archive.database.reading() as database:
            row = database.execute(_CONDUCT_QUERY, {"owner": owner, "model": model, "scanned": _MAX_SCANNED}).fetchone()
    except (ArchiveError, UnicodeEncodeError):  # SQLite refuses a name with a lone surrogate
        return None
    if row is None:
        return None
    lapse, at = json.loads(row[0])
    return Conduct(Lapse(lapse), at)
