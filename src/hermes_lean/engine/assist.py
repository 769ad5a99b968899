"""Help for small models, on the way back: mends a reply before the host sees it."""

from __future__ import annotations

from typing import Any

from ..core.loading import mending, written_calls
from ..core.planning.draft import Draft
from ..core.planning.tool_choice import current_turn
from ..wire import Format
from ..wire.reply_edit import put_calls
from ..wire.values import Json, get


def wants_mending(request: Json, draft: Draft) -> bool:
    """Whether a reply to this request may be made into calls. Not where the client asked for none, or for JSON."""
    choice = request.get("tool_choice")
    forbids_calls = "none" in (choice, get(choice, "type"))
    formats = [request.get("response_format"), *(get(request.get(key), "format") for key in ("text", "output_config"))]
    wants_json = any(get(written, "type") in ("json_object", "json_schema") for written in formats)
    return draft.context.assists and bool(draft.view.tools) and not (draft.state.off or forbids_calls or wants_json)


def mend_response(response: Any, wire_format: Format, draft: Draft) -> None:
    """Where the reply is a call written as text, or denies an ability that a tool has, put calls in its place."""
    reply = wire_format.read_reply(response)
    if reply.calls:
        return
    skills = {skill.name for prompt in draft.prompts for skill in prompt.skills}
    written = written_calls.judge(reply, draft.messages, draft.loader, skills)
    mended = mending.mend(reply.text, written, draft.messages, current_turn(draft.messages), draft.loader)
    allowed = draft.view.forced_tools
    if mended and all(call.name in allowed or not allowed for call in mended.calls):
        put_calls(response, wire_format, mended.text, mended.calls)
