"""Brings text back from the user's earlier sessions: when the model asks, and unasked with a new message.

What goes unasked is a note on that message. The archive keeps only where its excerpts lie, and each request looks
there again. So when a session is deleted, its words leave the sessions that quoted them, and no copy is left.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from ..core.history.earlier import quoting
from ..core.history.earlier.search import Search
from ..core.history.earlier.source import ID_PREFIX, EarlierSessions, Excerpt
from ..core.history.intake import checksum
from ..core.history.passages import message_number
from ..core.history.quotation import page_tokens
from ..core.language.message_kind import UserRequest
from ..core.language.words import ends
from ..core.messages import Note, NoteKind, StoredMessage
from ..core.planning.draft import Draft
from ..core.request_context import RequestContext
from ..core.state import Cause
from ..core.tokens import estimate
from ..errors import ArchiveError
from ..wire.values import Json
from .host import Host

_QUESTION_SHARE = 1 / 6  # of the window, for a question about the user's own affairs: its answer is nowhere else
_MAX_QUESTION_TOKENS = 2_750
_OTHER_SHARE = 1 / 5  # of that, for any other message
_ASKED_SHARE = 1 / 2  # of a page, for the passages that the model asked for
_MAX_QUERY_CHARS = 1_000  # of a message; the middle of a longer one was pasted


def offer_unasked(draft: Draft, host: Host) -> None:
    """Add to the user's new message what earlier sessions say on its subject, as far as there is room."""
    new = draft.new_message()
    context = draft.context
    earlier = host.earlier_sessions()
    if not (new and earlier and context.settings.auto_recall) or draft.state.off:
        return
    request = UserRequest(ends(new.stored.words, _MAX_QUERY_CHARS))
    if request.is_small_talk and not request.asks:
        return
    before = [message for message in draft.visible() if message is not new]
    said = "\n".join(message.wire.text for message in before)
    carry = draft.state.carry
    shown = "\n".join([said, *(message.stored.note for message in draft.visible()), carry.before if carry else ""])
    with suppress(ArchiveError), earlier as sessions:
        search = Search(sessions, request.text)
        if not search.is_on_subject(said):
            return
        tokens = min(draft.budget.share(_QUESTION_SHARE), _MAX_QUESTION_TOKENS)
        if not search.is_personal or new.stored.has_note(NoteKind.PASSAGES):
            tokens = int(tokens * _OTHER_SHARE)
        tokens -= draft.budget.excess(draft.size() + tokens)
        excerpts = quoting.choose(sessions, search.excerpts(), tokens, context.wording, shown)
        today = context.day_of(context.clock())
        quoted = quoting.quoted(excerpts, today, context.wording)
        if quoted and draft.budget.fits(draft.size() + estimate(quoted)):
            places = [excerpt.place for excerpt in excerpts]
            new.stored.add_note(NoteKind.EARLIER, quoted, json.dumps([str(today), _checksum(excerpts), places]))
            host.announce(_announcement(excerpts))


def follow_user(draft: Draft, host: Host) -> list[StoredMessage]:
    """Bring what comes from other conversations up to date. Gives the stored messages that this changed."""
    state = draft.state
    pins = host.lasting_pins()
    if pins is not None:
        state.set_lasting_pins(pins)
    if not state.sent_parts:
        state.parent_words = host.parent_words(draft.budget.window, draft.context.wording)
    return _renew_notes(draft, host)


def _renew_notes(draft: Draft, host: Host) -> list[StoredMessage]:
    """Give each such note its text, or drop it if a part is gone or out of reach. Gives the messages that lost one."""
    noted = [message.stored for message in draft.messages if message.stored.notes]
    noted = [stored for stored in noted if stored.has_note(NoteKind.EARLIER)]
    in_view = [stored for stored in noted if not stored.compacted]
    kept = []
    if in_view and (earlier := host.earlier_sessions()):
        try:
            with earlier as sessions:
                kept = [stored for stored in in_view if _renew(stored, sessions, draft.context)]
        except ArchiveError:  # Hermes is writing; what was sent a moment ago is sent again
            kept = [stored for stored in in_view if all(note.text for note in stored.notes)]
    if kept != in_view:
        draft.state.break_prefix(Cause.PASSAGES_WITHDRAWN)
        draft.state.learned.forget_count()
    return [stored for stored in noted if stored not in kept and stored.drop_notes(NoteKind.EARLIER)]


def answer(arguments: Json, window: int, context: RequestContext, host: Host) -> str:
    """What earlier sessions have for a call of `recall`: a page by its id, or passages. Empty for nothing."""
    wording = context.wording
    earlier = host.earlier_sessions()
    number = quoting.earlier_number(arguments.get("id"))
    query = str(arguments.get("query") or "")
    if not (earlier and (number or query)):
        return ""
    try:
        with earlier as sessions:
            for message in sessions.read([number]):
                offset = message_number(arguments.get("offset"))
                return quoting.page(sessions, message, offset, page_tokens(window), wording)
            if not query:
                return wording.say("earlier.no_item", id=f"{ID_PREFIX}{number}")
            tokens = min(int(page_tokens(window) * _ASKED_SHARE), _MAX_QUESTION_TOKENS)
            excerpts = quoting.choose(sessions, Search(sessions, query).excerpts(), tokens, wording)
            return quoting.quoted(excerpts, context.day_of(context.clock()), wording)
    except ArchiveError:
        return wording.say("earlier.unreadable")


def _renew(stored: StoredMessage, sessions: EarlierSessions, context: RequestContext) -> bool:
    """Whether all that a message's note quotes is still as it was. The note then has its text."""
    note = next(note for note in stored.notes if note.kind is NoteKind.EARLIER)
    day, expected, places = json.loads(note.subject)
    messages = {message.number: message for message in sessions.read([number for number, _, _ in places])}
    excerpts = [Excerpt(messages[number], start, stop) for number, start, stop in places if number in messages]
    if _checksum(excerpts) != expected:
        return False
    if not note.text:
        whole = Note(note.kind, note.subject, quoting.quoted(excerpts, date.fromisoformat(day), context.wording))
        stored.notes = tuple(whole if other is note else other for other in stored.notes)
    return True


def _checksum(excerpts: Sequence[Excerpt]) -> int:
    return checksum("\n".join(excerpt.text for excerpt in excerpts))


def _announcement(excerpts: Sequence[Excerpt]) -> str:
    sessions = {excerpt.message.session for excerpt in excerpts}
    days = sorted(excerpt.message.day for excerpt in excerpts)
    when = days[0] if days[0] == days[-1] else f"{days[0]} to {days[-1]}"
    return f"Recalled {len(excerpts)} passage(s) from {len(sessions)} earlier session(s), of {when}."
