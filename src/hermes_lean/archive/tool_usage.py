"""What the latest conversations sent and called, and how fast. A deleted one no longer counts."""

from __future__ import annotations

from ..core.request_stats import RequestStats
from ..core.state import Conduct, Lapse, ToolList
from ..errors import ArchiveError
from ..wire.values import Json, get, try_json
from .tables import Archive

MAX_CONVERSATIONS = 30  # of one owner: habits change
_MAX_SCANNED = 300  # of all owners, since each row is parsed to learn whose it is
_MAX_RECORDS = 100  # enough to have a few of each model in use


def recent_calls(archive: Archive, owner: str, except_name: str) -> list[list[str]]:
    """For each of this owner's latest conversations but one, the names of the tools that it called."""
    others = [habits.get("called_tools", []) for name, habits in _habits(archive, owner) if name != except_name]
    return others[:MAX_CONVERSATIONS]


def latest_conduct(archive: Archive, owner: str, model: str) -> Conduct | None:
    """What a model last showed about its need for pushes, in any of this owner's latest conversations."""
    shown = filter(None, (get(get(habits, "conduct"), model) for _, habits in _habits(archive, owner)))
    return max((Conduct(Lapse(lapse), at) for lapse, at in shown), key=lambda conduct: conduct.at, default=None)


def latest_tool_lists(archive: Archive, owner: str, model: str) -> list[ToolList]:
    """The tools that this owner's latest conversations last sent to a model, the latest first."""
    return [
        ToolList([digest.split()[0] for digest in habits["sent_tools"]], habits["unlisted"])
        for _, habits in _habits(archive, owner)[:MAX_CONVERSATIONS]
        if habits.get("model") == model and habits.get("unlisted")
    ]


def latest_records(archive: Archive) -> list[RequestStats]:
    """The figures of the latest requests, oldest first. They show the server's speed, which is the same for all."""
    try:
        with archive.database.reading() as database:
            rows = database.execute("SELECT record FROM requests ORDER BY rowid DESC LIMIT ?", (_MAX_RECORDS,))
            return [RequestStats.parse(text) for (text,) in rows][::-1]
    except (ArchiveError, ValueError, TypeError):
        return []  # nothing is then said of time


def _habits(archive: Archive, owner: str) -> list[tuple[str, Json]]:
    """The name and the habits of this owner's conversations, the latest used first."""
    try:
        with archive.database.reading() as database:
            sql = "SELECT name, habits FROM conversations ORDER BY updated DESC LIMIT ?"
            rows = [(name, try_json(habits)) for name, habits in database.execute(sql, (_MAX_SCANNED,))]
    except ArchiveError:
        return []  # the conversation's own store reports that, and planning does without
    return [(name, habits) for name, habits in rows if get(habits, "owner") == owner]
