"""What the tab draws by itself, as JSON."""

from __future__ import annotations

from dataclasses import asdict
from operator import itemgetter

from ..archive.tables import Archive, ConversationRow
from ..cli.archive import opening
from ..cli.stored import store_of
from ..core.history.passages import Passage
from ..core.window.waiting import time_waited
from ..reports.savings import add_up
from ..wire.values import Json


def savings(archive: Archive) -> Json:
    """The totals of `savings`, over the whole archive."""
    dated = [record for row in archive.conversations() for record in archive.records(row.id)]
    records = [stats for _, stats in sorted(dated, key=itemgetter(0))]
    waited = time_waited(records)
    return asdict(add_up(records)) | {"seconds": waited._asdict() if waited else None}


def listed(archive: Archive, row: ConversationRow) -> Json:
    """One line of the list of conversations."""
    messages, _ = archive.size(row.id)
    return {"name": row.name, "updated": row.updated, "messages": messages, "opening": opening(archive, row)}


def window(archive: Archive, row: ConversationRow) -> Json:
    """What a conversation's last request was made of, as `/lean` tells it."""
    state = store_of(archive, row).state
    scale = state.learned.scale
    return listed(archive, row) | {
        "model": state.model,
        "off": state.off,
        "window": state.window,
        "parts": [[part.name.lower(), part, int(size * scale)] for part, size in state.sent_parts.items()],
        "stock": int(state.stock * scale),
        "tools": [[name, offer.reason] for name, offer in (state.described | state.offered).items()],
        "compactions": state.compaction_count,
        "notices": state.notices,
    }


def found(name: str, passage: Passage) -> Json:
    """One result of a search."""
    stored = passage.stored
    place = {"name": name, "message": stored.number}
    return place | {"role": stored.role, "author": stored.source or stored.role, "text": passage.text}
