"""The steps that make one request, in their order."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice, takewhile

from ...wire.view import Edits, Role
from ..history.matching import HistoryDiff
from ..messages import Author, Span
from ..prompt.skills import SkillIndex
from ..request_stats import RequestStats
from ..state import Cause
from . import accounting, assistance, explanations, notes, section_choice, tool_choice
from .draft import Draft
from .effects import Effects
from .fitting import Fitter

_MAX_FULL_PROMPT_SHARE = 1 / 4  # of the window; a larger system prompt is shortened in any mode
_TURNS_COMPARED = 3
_NEXT_TURN_MARGIN = 1.25
_MAX_NEXT_TURN_SHARE = 1 / 3  # of the history at the threshold; a compaction that comes earlier would free too little


@dataclass(frozen=True)
class Fitted:
    """What the user and the host are to hear of how a request was made to fit."""

    warnings: list[str]
    announcement: str  # one line on the compaction, if there was one
    hid_text: bool  # text left the model's view


@dataclass(frozen=True)
class Plan(Fitted):
    """That, with how to change the host's request."""

    edits: Edits
    stats: RequestStats
    last_prompt_tokens: int  # the server's count of the last request; 0 unless this one extends it


def plan_request(draft: Draft, diff: HistoryDiff, skills: SkillIndex, effects: Effects) -> Plan:
    """Make every decision that the request calls for. Each step relies on those above it."""
    fitter = Fitter(draft, diff, effects)
    # Reads the model, the settings and the clock. Sets the modes, which every size below depends on.
    choose_modes(draft, diff)
    # Reads the size of the system prompt. Sets whether its context files wait behind an outline.
    outlined = section_choice.choose_outline(draft)
    # Reads what the host undid or edited. Drops the decisions that rested on it, and may show messages again.
    follow_host(draft, diff)
    # Reads the new messages. Marks a client's own summary, which a compaction has to keep.
    _mark_supplied_opening(draft, diff)
    # Reads what the model has earned, and the answer to our question. May take the pushes out of earlier messages.
    assistance.guard_turn(draft, diff, effects)
    # Reads the new messages and the user's habits. Sets the tool list, and notes with schemas and skills.
    tool_choice.choose_tools(draft, skills, effects)
    # Reads the tool list. Sets the new messages' pushes, and adds to a failed result's note.
    assistance.add_hints(draft, effects)
    # Reads the new calls and what is out of view. Adds to a new result's note.
    notes.bring_back_folder_rules(draft, effects)
    # Reads the new messages and what is in view. Adds sections of the context files to the newest message's note.
    section_choice.bring_sections(draft)
    if not draft.view.history_on_server:
        # Reads the size of all the above. Sets short forms and the carried text, and may drop tools.
        fitter.fit()
        # Reads what is out of view now, and takes only room that is left. Adds to the new user message's note.
        effects.recall_unasked(draft)
    # These read what is known of the last request, which the next step replaces.
    output_cap = draft.output_cap()
    last_prompt_tokens = draft.state.learned.reported
    warnings = [*([explanations.files_outlined(draft)] if outlined else _prompt_warnings(draft)), *fitter.warnings]
    # Compares with the last request, then replaces it. Sets which signed reasoning is stale, so it precedes the edits.
    stats = accounting.account(draft, diff)
    return Plan(warnings, fitter.announcement, fitter.hid_text, draft.edits(output_cap), stats, last_prompt_tokens)


def plan_pause(draft: Draft, diff: HistoryDiff, skills: SkillIndex, effects: Effects) -> Fitted:
    """Make those decisions for the next request that need no new message. The history ends in the model's reply.

    No request is recorded, so the next real one still reports why the prefix has moved.
    """
    state = draft.state
    fitter = Fitter(draft, diff, effects)
    choose_modes(draft, diff)
    if section_choice.choose_outline(draft):
        fitter.warnings.append(explanations.files_outlined(draft))
    follow_host(draft, diff)
    if state.layout_due:
        tool_choice.choose_tools(draft, skills, effects)
    fitter.coming = _expected_turn(draft)
    fitter.fit()
    if state.break_due:
        state.stale_through = len(draft.stored_messages)
    if draft.cold:  # the server is about to read it, so the next request must not take a change for free
        state.cached_until = draft.context.clock() + (draft.context.cache_seconds or 0)
    return Fitted(fitter.warnings, fitter.announcement, fitter.hid_text)


def _expected_turn(draft: Draft) -> int:
    """The tokens that the next turn is likely to add, going by the largest of the latest ones."""
    sizes = [0]
    for message in reversed(draft.messages):
        sizes[-1] += message.tokens
        if message.stored.opens_turn:
            if len(sizes) == _TURNS_COMPARED:
                break
            sizes.append(0)
    return int(min(max(sizes) * _NEXT_TURN_MARGIN, draft.budget.history_share(draft.fixed()) * _MAX_NEXT_TURN_SHARE))


def choose_modes(draft: Draft, diff: HistoryDiff) -> None:
    """Choose how tools are loaded and how much detail is sent. That changes only when nothing is cached anyway."""
    state = draft.state
    context = draft.context
    settings = context.settings
    window = draft.budget.window
    all_undone = diff.withdrawn and all(message.stored.number > state.sent_through for message in diff.messages)
    if not state.loading or all_undone:
        state.rebuild_tools(Cause.FIRST_REQUEST)
    elif state.model != context.model:
        state.rebuild_tools(Cause.MODEL_CHANGED, context.model)
        state.learned.forget_tokenizer()
    elif settings.loading not in ("auto", state.loading) or settings.detail not in ("auto", state.detail):
        state.rebuild_tools(Cause.SETTINGS_CHANGED)
    elif draft.cold and state.described and draft.new_message():
        state.rebuild_tools(Cause.CACHE_EXPIRED)  # the tools from the bridge can join the list for nothing
    if state.layout_due and state.layout_due.cause is not Cause.COMPACTION:
        loading = settings.loading_for(context.local, window)
        detail = settings.detail_for(context.local, window)
        state.choose_modes(context.model, loading, detail)
    if not state.short_prompt and draft.stock_system_tokens() > window * _MAX_FULL_PROMPT_SHARE:
        state.shorten_prompt()


def follow_host(draft: Draft, diff: HistoryDiff) -> None:
    """Forget what was decided about messages that the host has taken back or changed."""
    state = draft.state
    if any(stored.number <= state.sent_through for stored in diff.withdrawn):
        state.undo_from(min(stored.number for stored in diff.withdrawn))
    if diff.edited_at is not None:
        state.learned.forget_count()
    if state.carry and (any(stored.compacted for stored in diff.withdrawn) or not _compaction_holds(draft)):
        state.compact_soon()
        draft.show_all()
        diff.changed += [message.stored for message in draft.messages]


def _mark_supplied_opening(draft: Draft, diff: HistoryDiff) -> None:
    """Take a history's only reply, if the model never gave it, for the client's own account of what came before."""
    replies = list(islice((message for message in draft.messages if message.stored.role is Role.ASSISTANT), 2))
    if len(replies) == 1 and replies[0].stored.number in diff.new and not replies[0].wire.calls:
        replies[0].stored.spans = (Span(Author.SUMMARY, 0, len(replies[0].wire.text)),)


def _prompt_warnings(draft: Draft) -> list[str]:
    """Looked at with the first request only, so that the user hears of it once."""
    warning = "" if draft.state.sent_parts else explanations.large_context_files(draft)
    return [warning] if warning else []


def _compaction_holds(draft: Draft) -> bool:
    """Whether the last compaction still makes a valid request of the history as the host now sends it."""
    state = draft.state
    assert state.carry
    if all(message.stored.number != state.carry.turn_start for message in reversed(draft.messages)):
        return False
    visible = draft.visible()
    tail = list(takewhile(lambda message: not message.stored.compacted, reversed(draft.messages)))
    if any(message.stored.number > state.sent_through for message in visible[: len(visible) - len(tail)]):
        return False  # the host put a message into the part that is out of view
    return not (0 < len(tail) < len(draft.messages) and tail[-1].stored.role is Role.RESULT)
