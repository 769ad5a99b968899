"""Decides which requests push a small model to call, and in which turns a change therefore needs the user's yes.

A *push* is a hint or a re-ask that urges a call. A small model obeys one even against the user, also in a later turn.
So a turn is *guarded* whenever a push is in view, and the pushes leave once the model no longer needs them.
"""

from __future__ import annotations

from ...wire.view import Role
from ..history.matching import HistoryDiff
from ..language.message_kind import unwrap
from ..loading import consent, hints, mending
from ..messages import Message, NoteKind
from ..state import Cause
from ..tools import routing
from .draft import Draft
from .effects import Effects
from .tool_choice import current_turn, failed_calls


def guard_turn(draft: Draft, diff: HistoryDiff, effects: Effects) -> None:
    """At a new message, learn what the model has earned, and settle whether this turn's changes need a yes."""
    state = draft.state
    if message := draft.new_message():
        if draft.context.assists and (conduct := effects.latest_conduct(draft.context)):
            state.note_conduct(draft.context.model, conduct)
        if not draft.needs_pushes():
            _drop_pushes(draft, diff)
        # A server that keeps the history keeps the pushes in it too.
        is_pushed = any(old.stored.has_note(NoteKind.PUSH) for old in draft.visible())
        in_view = state.guarded if draft.view.history_on_server else is_pushed
        is_review = unwrap(message.wire.text, message.stored.spans).reviews  # its prompt orders what it changes
        state.guarded = bool(in_view or state.question) and not is_review
    continuing = draft.view.history_on_server
    if state.question and not consent.is_granted(state.question, draft.messages, continuing=continuing):
        state.question = None


def add_hints(draft: Draft, effects: Effects) -> None:
    """Push a model that has earned it, and tell it what we can check about its failed calls."""
    request = draft.latest_message()
    if not (request and draft.needs_pushes() and effects.allows_calls()):
        return
    wording = draft.context.wording
    if request is draft.new_message() and not draft.state.question:
        _push(request, draft, _urging(request, draft))
    retries = {call.id for step in current_turn(draft.visible()) for call in step.wire.calls if mending.is_retry(call)}
    for message in draft.new_messages():
        if message.stored.role is Role.RESULT and message.wire.call_id in retries:
            _push(message, draft, wording.say("assist.go_on"))
    for call, result, _ in failed_calls(draft):
        facts = hints.verified_facts(call, request.stored.words, draft.loader, effects.file_exists)
        result.stored.add_note(NoteKind.HINT, wording.aside(facts))


def _urging(request: Message, draft: Draft) -> str:
    """The hint for a message. After a turn with calls there is none, so that the model can show that it needs none."""
    asked = unwrap(request.wire.text, request.stored.spans)
    last_turn = current_turn([message for message in draft.visible() if message is not request])
    if mending.wants_no_push(asked) or any(message.wire.calls for message in last_turn):
        return ""
    if asked.scheduled:
        return ""  # nobody is there to say yes
    catalog = draft.loader.tool_forms.catalog
    route = routing.route(request.wire.text, catalog, media=request.wire.media, spans=request.stored.spans)
    return hints.urging(request.stored.words, route, draft.loader)


def _push(message: Message, draft: Draft, text: str) -> None:
    if text:
        message.stored.add_note(NoteKind.PUSH, draft.context.wording.aside(text))
        draft.state.guarded = True


def _drop_pushes(draft: Draft, diff: HistoryDiff) -> None:
    for stored in (message.stored for message in draft.messages if message.stored.has_note(NoteKind.PUSH)):
        stored.drop_notes(NoteKind.PUSH)
        diff.changed.append(stored)
        if not stored.compacted:
            draft.state.break_prefix(Cause.PUSHES_ENDED)
            draft.state.learned.forget_count()
