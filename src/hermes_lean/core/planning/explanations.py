"""What the user is told about the fitting of a request. Each names the cause and, where there is one, the remedy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...invocation import command
from ...wire.view import View
from ..conventions import CONTEXT_FILES_END, USERS_BLOCK_HEADING
from ..messages import Message
from ..request_context import RequestContext
from ..state import Compaction, Part, State
from ..tokens import estimate
from ..window.calibration import met_full_pool
from ..window.overflow import Overflow
from .draft import Draft

_MAX_USERS_BLOCKS_SHARE = 0.4  # of the window, for context files and memory, before the user is told
_MAX_IDS_NAMED = 5  # a notice is one line
_REMEDIES = {
    Part.SYSTEM: "Shorten the context files (AGENTS.md, SOUL.md), memory or pins; `{audit}` ranks them",
    Part.TOOLS: "Take toolsets out of floor_toolsets; `{audit}` ranks them",
    Part.CARRIED: "Start a new conversation",
    Part.MESSAGES: "Send fewer attachments or a shorter message",
}
_OPAQUE_TOOLS_REMEDY = "Most of them are of a kind that cannot be hidden, so switch some off in the agent"


def compacted(draft: Draft, compaction: Compaction) -> str:
    scale = draft.state.learned.scale
    before = round(int(compaction.tokens_before * scale), -2)
    after = round(int(compaction.tokens_after * scale), -2)
    return f"Compacted: {compaction.messages} messages archived, about {before:,} -> {after:,} tokens."


def answered_reply_cut(draft: Draft, ids: Sequence[str]) -> str:
    return (
        f"The reply that you answered ({_ids(ids)}) is too long to stay whole in the {draft.budget.window:,}-token "
        "window. The model sees its gist, so repeat any detail of it that matters."
    )


def early_words_left(draft: Draft) -> str:
    return (
        f"Your earliest messages no longer fit the {draft.budget.window:,}-token window, and come back only where a "
        "search finds them. Repeat or pin any rule in them that still holds."
    )


def pictures_dropped(count: int) -> str:
    return f"Compacted: {count} older attachment(s) left the view, and all text stays."


def attachment_too_large(message: Message, limit: int) -> str:
    return (
        f"The attachments of {message.stored.id} ({message.wire.media_bytes // 1024:,} KB) are not sent: the server "
        f"refused the request's size, and takes about {limit // 1024:,} KB of them at most. Send a smaller picture."
    )


def too_many_pictures(message: Message, limit: int) -> str:
    return (
        f"The {message.wire.media} attachment(s) of {message.stored.id} are not sent: the server refused the request, "
        f"and at most {limit} now go in one. Send fewer at a time."
    )


def message_cut(draft: Draft, message: Message) -> str:
    rest = "can page through the rest" if draft.context.wording.offered else "has no tool to read the rest"
    return (
        f"Your message (about {message.stored.tokens:,} tokens) does not fit the {draft.budget.window:,}-token window. "
        f"It is archived whole as {message.stored.id}; the model sees its start and end, and {rest}."
    )


def instructions_cut(draft: Draft, ids: Sequence[str]) -> str:
    return (
        f"The agent's standing instructions ({_ids(ids)}) do not fit the {draft.budget.window:,}-token window beside "
        "the work, so the model no longer sees all of them. Shorten them, or give the model a larger window."
    )


def does_not_fit(draft: Draft) -> str:
    return _largest_part(draft.state, draft.context, draft.view, "This request does not fit", draft.parts())


def refused(state: State, context: RequestContext, view: View, overflow: Overflow) -> str:
    """Why the server refuses a request's size, although we have made it as small as we can."""
    if met_full_pool(overflow, context):
        return ""
    if overflow.too_many_bytes:
        return "The server refuses this request for its size in bytes. Send fewer or smaller attachments."
    if overflow.cap or overflow.too_many_pictures or not state.sent_parts:
        return ""  # the server's own words say more
    opening = "The server refused this request as too long"
    if overflow.prompt:
        opening += f", at {overflow.prompt:,} tokens"
    if view.history_on_server:
        return f"{opening}. It keeps the history itself, so nothing can be compacted. Start a new conversation."
    return _largest_part(state, context, view, f"{opening}. It does not fit", state.sent_parts)


def little_room(draft: Draft) -> str:
    fixed = {part: draft.parts()[part] for part in (Part.SYSTEM, Part.TOOLS)}
    return _largest_part(draft.state, draft.context, draft.view, "Little room is left for the conversation in", fixed)


def files_outlined(draft: Draft) -> str:
    files = dict.fromkeys(section.file for section in draft.outline().waiting)
    sizes = ", ".join(f"{file.name} (about {round(estimate(file.text), -2):,} tokens)" for file in files)
    return (
        f"Too large to send whole in the {draft.budget.window:,}-token window: {sizes}. The model sees how each file "
        "opens, an outline and as many of its do's and don'ts as fit, and gets a section when the work calls for it. "
        "Put rules that always hold at the top."
    )


def large_context_files(draft: Draft) -> str:
    """A warning where context files and memory take much of the window; else empty."""
    sizes: dict[str, int] = {}
    for text in draft.view.system:
        headings = list(USERS_BLOCK_HEADING.finditer(text))
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            stop = following.start() if following else len(text)
            end = CONTEXT_FILES_END.search(text, heading.end(), stop)
            sizes[heading[1] or heading[2].lower()] = estimate(text[heading.start() : end.start() if end else stop])
    window = draft.budget.window
    total = sum(sizes.values())
    if total <= draft.budget.share(_MAX_USERS_BLOCKS_SHARE):
        return ""
    largest = max(sizes, key=sizes.__getitem__)
    return (
        f"Context files and memory take {total / draft.budget.share(1):.0%} of the {window:,}-token window in every "
        f"request. The largest is {largest}, about {round(sizes[largest], -2):,} tokens."
    )


def _largest_part(state: State, context: RequestContext, view: View, opening: str, parts: Mapping[Part, int]) -> str:
    largest = max(parts, key=parts.__getitem__)
    remedy = _REMEDIES[largest].format(audit=command("audit"))
    if largest is Part.TOOLS and 2 * estimate(view.opaque_text) > parts[largest]:
        remedy = _OPAQUE_TOOLS_REMEDY
    return (
        f"{opening} the {state.window:,}-token window (from {state.window_source}). "
        f"The largest piece is the {largest}, about {round(parts[largest], -2):,} tokens. {remedy}. "
        f"{context.window_advice or 'Or give the model a larger window.'}"
    )


def _ids(ids: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(ids))
    return ", ".join(distinct[:_MAX_IDS_NAMED]) + (" and more" if len(distinct) > _MAX_IDS_NAMED else "")
