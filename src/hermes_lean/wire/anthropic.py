"""Anthropic messages. One user message may hold several of our messages: tool results, then the user's text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from . import parts, reasoning
from .values import Json, as_count, as_json_text, as_list, as_text, get, put
from .view import Call, Edit, Edits, Reply, Role, Usage, View, WireMessage

_THINKING = ("thinking", "redacted_thinking")


class _Piece(NamedTuple):
    number: int  # of the message, so that its pieces go out together again
    message: Any
    content: Any


class Anthropic:
    name = "anthropic_messages"

    def read(self, request: Json) -> View:
        tools, opaque = parts.split_tools(request.get("tools"))
        messages = enumerate(as_list(request.get("messages")))
        return View(
            system=parts.texts_of(request.get("system")),
            tools=tools,
            messages=[wire for number, message in messages for wire in _read_messages(number, message)],
            output_cap=as_count(request.get("max_tokens")) or None,
            forced_tools=parts.forced_names(request.get("tool_choice")),
            opaque_tools=opaque,
            min_output_cap=reasoning.min_output_cap(request),
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        groups = groupby(edits.history, lambda edit: edit.wire.raw.number)
        patched = {**request, "messages": [_message(list(group)) for _, group in groups]}
        if view.system:
            patched["system"] = parts.with_texts(request["system"], edits.system)
        if view.tools:
            patched["tools"] = [*view.opaque_tools, *(parts.tool_body(t, t.raw, "input_schema") for t in edits.tools)]
        if edits.output_cap and edits.output_cap != view.output_cap:
            return reasoning.with_output_cap(patched, "max_tokens", edits.output_cap)
        return patched

    def read_reply(self, response: Any) -> Reply:
        blocks, usage = as_list(get(response, "content")), get(response, "usage")
        text = "\n".join(as_text(get(block, "text")) for block in blocks if get(block, "type") == "text")
        cached = as_count(get(usage, "cache_read_input_tokens"))
        prompt = cached + as_count(get(usage, "input_tokens")) + as_count(get(usage, "cache_creation_input_tokens"))
        counts = Usage(prompt, cached, as_count(get(usage, "output_tokens"))) if prompt else None
        cut_off = get(response, "stop_reason") in ("max_tokens", "model_context_window_exceeded")
        return Reply(text, tuple(map(_call, _of_type(blocks, "tool_use"))), counts, cut_off)

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        block = _of_type(get(response, "content"), "tool_use")[index]
        for key, value in (("id", call.id), ("name", call.name), ("input", call.parsed())):
            put(block, key, value)


def _of_type(blocks: Any, *types: str) -> list[Any]:
    return [block for block in as_list(blocks) if get(block, "type") in types]


def _call(block: Any) -> Call:
    return Call(as_text(get(block, "id")), as_text(get(block, "name")), as_json_text(get(block, "input")))


def _read_messages(number: int, message: Any) -> Iterator[WireMessage]:
    role, content = get(message, "role"), get(message, "content")
    if role == "assistant":
        text, others = parts.read_content(content)
        calls, thinking = _of_type(content, "tool_use"), _of_type(content, *_THINKING)
        thought = "".join(as_text(block.get("thinking")) for block in thinking)
        media = others - len(calls) - len(thinking)
        yield WireMessage(
            Role.ASSISTANT,
            text,
            _Piece(number, message, content),
            tuple(map(_call, calls)),
            "",
            media,
            thought,
            must_stay=bool(_of_type(content, "compaction")),
        )
        return
    results = _of_type(content, "tool_result")
    for block in results:
        text, media = parts.read_content(block.get("content"))
        yield WireMessage(
            Role.RESULT,
            text,
            _Piece(number, message, [block]),
            (),
            as_text(block.get("tool_use_id")),
            media,
            media_bytes=parts.media_bytes(block.get("content")),
            is_error=bool(block.get("is_error")),
        )
    rest = [block for block in content if get(block, "type") != "tool_result"] if results else content
    if rest or not results:
        text, media = parts.read_content(rest)
        yield WireMessage(
            Role.USER if role == "user" else Role.OTHER,
            text,
            _Piece(number, message, rest),
            media=media,
            media_bytes=parts.media_bytes(rest),
            instruction=role == "system",
        )


def _message(edits: list[Edit]) -> Any:
    message = edits[0].wire.raw.message
    if not isinstance(message, dict):
        return message
    contents = [_content(edit) for edit in edits]
    return {**message, "content": contents[0] if len(contents) == 1 else [b for blocks in contents for b in blocks]}


def _content(edit: Edit) -> Any:
    content = edit.wire.raw.content
    if edit.wire.role is Role.RESULT:
        edited = parts.edits_content(edit)
        return [{**content[0], "content": parts.edit_content(content[0].get("content"), edit)}] if edited else content
    if isinstance(content, list) and edit.drop_reasoning:
        content = [block for block in content if get(block, "type") not in _THINKING]
        content = content or [{"type": "text", "text": "…"}]
    if edit.calls:
        content = [_with_call(block, edit.calls.get(as_text(get(block, "id")))) for block in content]
    return parts.edit_content(content, edit)


def _with_call(block: Any, call: Call | None) -> Any:
    return block if call is None else {**block, "name": call.name, "input": call.parsed()}
