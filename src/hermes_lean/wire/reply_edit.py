"""What form a request allows its reply, and edits of a response in place. It may be a dict or an SDK's object."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

from .anthropic.request import Anthropic
from .chat.request import Chat
from .format import Format
from .values import Json, as_list, get, put
from .view import Call


def wants_json(request: Json) -> bool:
    """Whether all of the reply's text has to be one JSON document."""
    formats = [request.get("response_format"), request.get("output_format")]
    formats += [get(request.get(key), "format") for key in ("text", "output_config")]
    return any(get(written, "type") in ("json_object", "json_schema") for written in formats)


def allows_parallel_calls(request: Json) -> bool:
    """Whether the reply may have more than one call."""
    is_disabled = get(request.get("tool_choice"), "disable_parallel_tool_use")
    return request.get("parallel_tool_calls") is not False and not is_disabled


def put_calls(response: Any, wire_format: Format, text: str, calls: Sequence[Call]) -> None:
    """Give the response `text` and these calls, which may be none, in place of its own. Its reasoning stays."""
    node: Any = dict if isinstance(response, dict) else SimpleNamespace
    if wire_format.name == Chat.name:
        choice = get(response, "choices")[0]
        blanks = [node(id="", type="function", function=node(name="", arguments="{}")) for _ in calls]
        put(get(choice, "message"), "content", text or None)
        put(get(choice, "message"), "tool_calls", blanks or None)
        put(choice, "finish_reason", "tool_calls" if calls else "stop")
    elif wire_format.name == Anthropic.name:
        blocks = [
            block for block in as_list(get(response, "content")) if get(block, "type") not in ("text", "tool_use")
        ]
        if text:
            blocks.append(node(type="text", text=text))
        put(response, "content", blocks + [node(type="tool_use", id="", name="", input={}) for _ in calls])
        put(response, "stop_reason", "tool_use" if calls else "end_turn")
    else:
        items = _with_text(as_list(get(response, "output")), text, node)
        for call in calls:
            fields = {"id": f"fc_{call.id}", "call_id": "", "name": "", "arguments": "{}", "status": "completed"}
            items.append(node(type="function_call", **fields))
        put(response, "output", items)
        if "output_text" in (response if node is dict else vars(response)):  # an SDK derives it instead
            put(response, "output_text", text)
    for place, call in enumerate(calls):
        wire_format.replace_call(response, place, call)  # the format may spell a tool's name in a way of its own


def no_usage(wire_format: Format) -> Json:
    """The usage of a response that no model gave. Clients read it unchecked."""
    if wire_format.name == Chat.name:
        return {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    usage = {"input_tokens": 0, "output_tokens": 0}
    if wire_format.name == Anthropic.name:
        return {**usage, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}
    details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    return {**usage, **details, "total_tokens": 0}


def _with_text(items: list[Any], text: str, node: Any) -> list[Any]:
    """A Responses output whose first message has this text, and which has no other message and no call."""
    kept = []
    for item in items:
        if get(item, "type") not in ("message", "function_call"):
            kept.append(item)
        elif text and get(item, "type") == "message":
            put(item, "content", [node(type="output_text", text=text, annotations=[])])
            kept.append(item)
            text = ""
    if text:
        content = [node(type="output_text", text=text, annotations=[])]
        kept.append(
            node(type="message", id=f"msg_{uuid4().hex}", role="assistant", status="completed", content=content)
        )
    return kept
