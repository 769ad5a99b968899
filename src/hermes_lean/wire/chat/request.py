"""Reads and patches chat completions. Each of their messages is one of ours."""

from __future__ import annotations

from typing import Any

from .. import parts, reasoning, tool_list
from ..format import Format
from ..memo import Memo, read_each
from ..values import Json, as_count, as_json_text, as_list, as_text, get, put
from ..view import Call, Edit, Edits, Reply, Role, Tool, Usage, View, WireMessage

_CAP_KEYS = ("max_completion_tokens", "max_tokens")


class ChatRequests(Format):
    """Reads and patches what the client and the server send."""

    def read(self, request: Json, memo: Memo | None = None) -> View:
        head, messages = parts.split_instructions(as_list(request.get("messages")))
        tools, opaque_tools = tool_list.split_tools(request.get("tools"))
        return View(
            system=[text for message in head for text in parts.texts_of(message.get("content"))],
            tools=tools,
            messages=read_each(messages, lambda _, message: _read_message(message), memo, self.name),
            output_cap=next((request[key] for key in _CAP_KEYS if as_count(request.get(key))), None),
            forced_tools=tool_list.names_in(request.get("tool_choice")),
            opaque_tools=opaque_tools,
            opaque_names=tool_list.names_of(opaque_tools),
            opaque_text=tool_list.shown_text([*opaque_tools, *as_list(request.get("functions"))]),
            min_output_cap=reasoning.min_output_cap(request),
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        texts = iter(edits.system)
        given_head, _ = parts.split_instructions(as_list(request.get("messages")))
        head = [parts.with_content_texts(message, texts) for message in given_head]
        patched = {**request, "messages": [*head, *map(_write_message, edits.history)]}
        if view.has_tools:
            entries = map(self.tool, edits.tools)
            patched["tools"] = tool_list.write_tools(request["tools"], view.opaque_tools, entries)
        for key in _CAP_KEYS:
            patched = reasoning.with_output_cap(patched, key, edits.output_cap)
        return patched

    def tool(self, tool: Tool) -> Json:
        function = tool_list.tool_body(tool, tool.raw.get("function", {}), "parameters")
        return {"type": "function", **tool.raw, "function": function}

    def read_reply(self, response: Any) -> Reply:
        choice = first_choice(response)
        message = get(choice, "message")
        text = "\n".join(parts.texts_of(get(message, "content")))
        cut_off = get(choice, "finish_reason") == "length"
        return Reply(text, _read_calls(message), _read_usage(response), cut_off, reasoning.chat_text(message))

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        original = get(get(first_choice(response), "message"), "tool_calls")[index]
        put(original, "id", call.id)
        if function := get(original, "function"):
            put(function, "name", call.name)
            put(function, "arguments", call.arguments)


def first_choice(response: Any) -> Any:
    return next(iter(as_list(get(response, "choices"))), None)


def _read_usage(response: Any) -> Usage | None:
    usage = get(response, "usage")
    prompt = as_count(get(usage, "prompt_tokens"))
    if not prompt:
        return None
    cached = get(get(usage, "prompt_tokens_details"), "cached_tokens") or get(usage, "prompt_cache_hit_tokens")
    cached = cached or get(get(response, "timings"), "cache_n")  # older llama.cpp says it only there
    of_request = 0 if parts.counts_server_tools(usage) else prompt
    return Usage(prompt, as_count(cached), as_count(get(usage, "completion_tokens")), of_request)


def _read_calls(message: Any) -> tuple[Call, ...]:
    return tuple(map(_read_call, as_list(get(message, "tool_calls"))))


def _read_call(call: Any) -> Call:
    call_id = as_text(get(call, "id"))
    if custom := get(call, "custom"):  # a tool that takes free text
        return Call(call_id, as_text(get(custom, "name")), as_json_text({"input": get(custom, "input")}))
    function = get(call, "function")
    return Call(call_id, as_text(get(function, "name")), as_json_text(get(function, "arguments")))


def _read_message(message: Any) -> WireMessage:
    if not isinstance(message, dict):
        return WireMessage(Role.OTHER, as_json_text(message), message)
    role = message.get("role")
    content = message.get("content")
    if role == "user":
        return parts.read_message(Role.USER, content, message)
    if role == "tool":
        wire = parts.read_result(content, message)
        wire.call_id = as_text(message.get("tool_call_id"))
    elif role == "assistant":
        wire = parts.read_message(Role.ASSISTANT, content, message)
        wire.calls = _read_calls(message)
        wire.reasoning = reasoning.chat_text(message)
        if message.get("function_call"):  # the form of a call before `tool_calls`; the role of its result is "function"
            wire.opaque += as_json_text(message["function_call"])
    else:
        wire = parts.read_message(Role.OTHER, content, message)
        wire.instruction = parts.is_instruction(message)
        wire.must_stay = not wire.instruction and role != "function"
    return wire


def _write_message(edit: Edit) -> Any:
    message = edit.wire.raw
    if parts.edits_content(edit):
        message = {**message, "content": parts.edit_content(message.get("content"), edit)}
    if edit.drop_reasoning:
        message = reasoning.chat_without_stale(message)
    if edit.calls and edit.wire.role is Role.RESULT and "name" in message:
        message = {**message, "name": edit.calls[edit.wire.call_id].name}
    elif edit.calls and edit.wire.calls:
        shown = [_with_call(raw, edit.calls.get(as_text(get(raw, "id")))) for raw in message["tool_calls"]]
        message = {**message, "tool_calls": shown}
    return message


def _with_call(raw: Any, call: Call | None) -> Any:
    if call is None:
        return raw
    return {**raw, "function": {**raw.get("function", {}), "name": call.name, "arguments": call.arguments}}
