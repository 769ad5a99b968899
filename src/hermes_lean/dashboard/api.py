"""The tab's routes. Hermes mounts them under /api/plugins/hermes-lean, behind its sign-in."""

import json
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Body, Depends, HTTPException, Query, Response

from ..archive.pins import editing_pins, read_pins
from ..archive.tables import Archive, ConversationRow
from ..cli import audit, show_page
from ..cli.archive import best_passages, delete
from ..cli.stored import archive_of, store_of
from ..engine.commands import change_lasting
from ..engine.conversation import Conversation
from ..errors import LeanError
from ..hermes import state_db
from ..hermes.locate import find_home, profile_name
from ..hermes.recording.audit import audit_installation
from ..hermes.recording.installation import Installation, Job
from ..hermes.runtime.ties.persons import OWNER
from ..invocation import set_program
from ..reports.audit import ESTIMATE
from ..reports.timeline.reader import read_timeline
from ..wire.values import Json, as_text
from . import figures

_MAX_PASSAGES = 30

router = APIRouter()


class _Viewed(NamedTuple):
    """The profile that the dashboard is showing."""

    profile: str
    home: Path
    archive: Archive

    def conversation(self, name: str) -> ConversationRow:
        if row := self.archive.find(name):
            return row
        raise HTTPException(404, "This conversation is no longer in the archive.")


def _open(profile: str = "") -> Iterator[_Viewed]:
    """The named profile, or else the dashboard's own. A route's `LeanError` becomes its answer."""
    set_program("hermes lean")
    profile = profile or profile_name(Path(os.environ.get("HERMES_HOME", ""))) or "default"
    try:
        home = find_home(profile)
        archive = archive_of(home)
        with closing(archive.database):
            yield _Viewed(profile, home, archive)
    except LeanError as error:
        raise HTTPException(400, str(error)) from error


Viewed = Annotated[_Viewed, Depends(_open)]
Fields = Annotated[Json, Body()]


def _answer(value: object) -> Response:
    """As JSON in ASCII, since archived text may hold a lone surrogate. No browser keeps a copy."""
    return Response(json.dumps(value), media_type="application/json", headers={"Cache-Control": "no-store"})


@router.get("/readiness")
def readiness(viewed: Viewed) -> Response:
    return _answer({"problem": Installation(None, viewed.profile).why_not_ready})


@router.get("/latest")
def latest(viewed: Viewed) -> Response:
    """The conversation that was used last, or null. The tab asks every few seconds."""
    rows = viewed.archive.conversations()
    return _answer(figures.window(viewed.archive, rows[0]) if rows else None)


@router.get("/savings")
def savings(viewed: Viewed) -> Response:
    return _answer(figures.savings(viewed.archive))


@router.get("/conversations")
def conversations(viewed: Viewed, limit: Annotated[int, Query(ge=1)]) -> Response:
    state_db.remove_unwanted(viewed.archive, viewed.home, None)  # a session may just have been deleted in the next tab
    rows = viewed.archive.conversations()
    return _answer({"count": len(rows), "rows": [figures.listed(viewed.archive, row) for row in rows[:limit]]})


@router.get("/search")
def search(viewed: Viewed, query: str) -> Response:
    state_db.remove_unwanted(viewed.archive, viewed.home, None)
    found = best_passages(viewed.archive, viewed.archive.conversations(), query, _MAX_PASSAGES)
    return _answer([figures.found(name, passage) for name, passage in found])


@router.get("/page")
def page(viewed: Viewed, name: str, message: int = 0) -> Response:
    """The page of `show`, open at the first request that had this message, or else at the last."""
    timeline = read_timeline(viewed.archive, viewed.conversation(name))
    if not timeline.requests:
        raise LeanError("No request of this conversation is recorded yet.")
    with_message = (request for request in timeline.requests if 0 < message <= request.newest)
    return _answer(show_page.page(timeline, next(with_message, timeline.requests[-1]).number))


@router.get("/pins")
def pins(viewed: Viewed, name: str = "") -> Response:
    """A conversation's pins. Without a name, here and below, those that the owner keeps for every session."""
    if name:
        return _answer(store_of(viewed.archive, viewed.conversation(name)).state.pins)
    return _answer(read_pins(viewed.archive, OWNER))


@router.post("/pins/{word}")
def change_pins(viewed: Viewed, word: Literal["pin", "unpin"], fields: Fields, name: str = "") -> Response:
    """Does what `/lean WORD TEXT` does. A pin to remove is given whole, since its number may have changed."""
    text = as_text(fields.get("text"))

    def argument(pinned: list[str]) -> str:
        if word == "unpin" and text not in pinned:
            raise LeanError("That is no longer pinned.")
        return str(pinned.index(text) + 1) if word == "unpin" else text.strip()

    if name:
        conversation = Conversation(store_of(viewed.archive, viewed.conversation(name)))
        return _answer(conversation.control(word, argument(conversation.state.pins)))
    archive = Archive(state_db.archive_path(viewed.home))  # there may be no file yet
    with closing(archive.database), editing_pins(archive, OWNER) as pinned:
        return _answer(change_lasting(pinned, word, argument(pinned)))


@router.delete("/conversation")
def delete_conversation(viewed: Viewed, name: str) -> Response:
    return _answer(" ".join(delete(viewed.archive, [viewed.conversation(name)])))


@router.post("/audit")
def run_audit(viewed: Viewed, fields: Fields) -> Response:
    """The page of `audit`. It starts Hermes in a scratch home, and the user's MCP servers only with `mcp`."""
    installation = Installation(None, viewed.profile, mcp=fields.get("mcp") is True)
    return _answer(audit.page(audit_installation(installation, Job(), ESTIMATE)))
