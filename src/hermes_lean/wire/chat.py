"""OpenAI chat completions."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from . import parts
from .values import Json, as_count, as_json_text, as_list, as_text, get, put
from .view import Call, Edit, Edits, Reply, Role, Tool, Usage, View, WireMessage

_ROLES = {"user": Role.USER, "assistant": Role.ASSISTANT, "tool": Role.RESULT}
_CAP_KEYS = ("max_completion_tokens", "max_tokens")


class Chat:
    name = "chat_completions"

    def read(self, request: Json) -> View:
        messages = as_list(request.get("messages"))
        head = _system_messages(messages)
        tools, opaque = parts.split_tools(request.get("tools"))
        return View(
            system=[text for message in head for text in parts.texts_of(message.get("content"))],
            tools=tools,
            messages=[_read_message(message) for message in messages[len(head) :]],
            output_cap=next((request[key] for key in _CAP_KEYS if as_count(request.get(key))), None),
            forced_tools=parts.forced_names(request.get("tool_choice")),
            opaque_tools=opaque,
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        texts = iter(edits.system)
        head = _system_messages(as_list(request.get("messages")))
        head = [{**message, "content": parts.with_texts(message.get("content"), texts)} for message in head]
        patched = {**request, "messages": [*head, *map(_message, edits.history)]}
        if view.tools:
            patched["tools"] = [*view.opaque_tools, *map(_tool, edits.tools)]
        patched.update({key: edits.output_cap for key in _CAP_KEYS if as_count(request.get(key))})
        return patched

    def read_reply(self, response: Any) -> Reply:
        message, usage = _reply_message(response), get(response, "usage")
        prompt = as_count(get(usage, "prompt_tokens"))
        cached = get(get(usage, "prompt_tokens_details"), "cached_tokens") or get(usage, "prompt_cache_hit_tokens")
        counts = Usage(prompt, as_count(cached), as_count(get(usage, "completion_tokens"))) if prompt else None
        cut_off = any(get(choice, "finish_reason") == "length" for choice in as_list(get(response, "choices")))
        return Reply(parts.read_content(get(message, "content"))[0], _calls(message), counts, cut_off)

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        original = get(_reply_message(response), "tool_calls")[index]
        put(original, "id", call.id)
        put(get(original, "function"), "name", call.name)
        put(get(original, "function"), "arguments", call.arguments)


def _system_messages(messages: list[Any]) -> list[Json]:
    return list(takewhile(lambda m: isinstance(m, dict) and m.get("role") in ("system", "developer"), messages))


def _reply_message(response: Any) -> Any:
    return get(next(iter(as_list(get(response, "choices"))), None), "message")


def _calls(message: Any) -> tuple[Call, ...]:
    calls = get(message, "tool_calls")
    return tuple(map(_call, as_list(calls))) if calls else ()


def _call(call: Any) -> Call:
    function = get(call, "function")
    call_id, name, arguments = get(call, "id"), get(function, "name"), get(function, "arguments")
    return Call(as_text(call_id), as_text(name), as_json_text(arguments))


def _read_message(message: Any) -> WireMessage:
    if not isinstance(message, dict):
        return WireMessage(Role.OTHER, as_json_text(message), message)
    role = _ROLES.get(as_text(message.get("role")), Role.OTHER)
    text, media = parts.read_content(message.get("content"))
    if role is Role.ASSISTANT:
        return WireMessage(role, text, message, _calls(message), "", media, as_text(message.get("reasoning_content")))
    return WireMessage(
        role,
        text,
        message,
        (),
        as_text(message.get("tool_call_id")),
        media,
        media_bytes=parts.media_bytes(message.get("content")),
        instruction=message.get("role") in ("system", "developer"),
    )


def _message(edit: Edit) -> Any:
    message = edit.wire.raw
    if parts.edits_content(edit):
        message = {**message, "content": parts.edit_content(message.get("content"), edit)}
    if edit.drop_reasoning and "reasoning_details" in message:
        # Plain `reasoning_content` is unsigned, and some providers insist on it.
        message = {key: value for key, value in message.items() if key != "reasoning_details"}
    if edit.calls and edit.wire.role is Role.RESULT and "name" in message:
        message = {**message, "name": edit.calls[edit.wire.call_id].name}
    elif edit.calls and edit.wire.calls:
        shown = [_with_call(raw, edit.calls.get(get(raw, "id"))) for raw in message["tool_calls"]]
        message = {**message, "tool_calls": shown}
    return message


def _with_call(raw: Any, call: Call | None) -> Any:
    if call is None:
        return raw
    return {**raw, "function": {**raw.get("function", {}), "name": call.name, "arguments": call.arguments}}


def _tool(tool: Tool) -> Json:
    return {
        "type": "function",
        **tool.raw,
        "function": parts.tool_body(tool, tool.raw.get("function", {}), "parameters"),
    }
