"""Which tools the latest conversations called. It is kept with each, so a deleted one no longer counts."""

from __future__ import annotations

import json

from ..errors import ArchiveError
from .tables import Archive

MAX_CONVERSATIONS = 30  # of one owner: habits change
_MAX_SCANNED = 300  # of all owners, since each row is parsed to learn whose it is

_QUERY = """
    SELECT json_extract(usage, '$.called_tools') FROM conversations
    WHERE id IN (SELECT id FROM conversations ORDER BY id DESC LIMIT :scanned) AND name != :except
        AND CASE WHEN json_valid(usage) THEN json_extract(usage, '$.owner') END = :owner
    ORDER BY id DESC LIMIT :count
"""


def recent_calls(archive: Archive, owner: str, except_name: str) -> list[list[str]]:
    """For each of this owner's latest conversations but one, the names of the tools that it called."""
    values = {"owner": owner, "except": except_name, "count": MAX_CONVERSATIONS, "scanned": _MAX_SCANNED}
    try:
        with archive.database.reading() as database:
            return [json.loads(called) for (called,) in database.execute(_QUERY, values)]
    except ArchiveError:
        return []  # the conversation's own store reports that, and routing does without
