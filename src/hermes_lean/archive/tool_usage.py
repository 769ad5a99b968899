"""What the latest conversations called, and how readily. It is kept with each, so a deleted one no longer counts."""

from __future__ import annotations

from ..core.state import Conduct, Lapse
from ..errors import ArchiveError
from ..wire.values import Json, get, try_json
from .tables import Archive

MAX_CONVERSATIONS = 30  # of one owner: habits change
_MAX_SCANNED = 300  # of all owners, since each row is parsed to learn whose it is


def recent_calls(archive: Archive, owner: str, except_name: str) -> list[list[str]]:
    """For each of this owner's latest conversations but one, the names of the tools that it called."""
    others = [habits.get("called_tools", []) for name, habits in _habits(archive, owner) if name != except_name]
    return others[:MAX_CONVERSATIONS]


def latest_conduct(archive: Archive, owner: str, model: str) -> Conduct | None:
    """What a model last showed about its need for pushes, in any of this owner's latest conversations."""
    shown = filter(None, (get(get(habits, "conduct"), model) for _, habits in _habits(archive, owner)))
    return max((Conduct(Lapse(lapse), at) for lapse, at in shown), key=lambda conduct: conduct.at, default=None)


def _habits(archive: Archive, owner: str) -> list[tuple[str, Json]]:
    """The name and the habits of this owner's conversations, the latest used first."""
    try:
        with archive.database.reading() as database:
            sql = "SELECT name, habits FROM conversations ORDER BY updated DESC LIMIT ?"
            rows = [(name, try_json(habits)) for name, habits in database.execute(sql, (_MAX_SCANNED,))]
    except ArchiveError:
        return []  # the conversation's own store reports that, and planning does without
    return [(name, habits) for name, habits in rows if get(habits, "owner") == owner]
