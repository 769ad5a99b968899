"""OpenAI Responses. The items that the model produced in one go form one message."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from . import parts
from .values import Json, as_count, as_json_text, as_list, as_text, get, put
from .view import Call, Edit, Edits, Reply, Role, Tool, Usage, View, WireMessage


class Responses:
    name = "codex_responses"

    def read(self, request: Json) -> View:
        head, items = _split_input(request)
        tools, opaque = parts.split_tools(request.get("tools"))
        contents = [request.get("instructions"), *(item.get("content") for item in head)]
        return View(
            system=[text for content in contents for text in parts.texts_of(content)],
            tools=tools,
            messages=list(_read_messages(items)),
            output_cap=as_count(request.get("max_output_tokens")) or None,
            forced_tools=parts.forced_names(request.get("tool_choice")),
            opaque_tools=opaque,
            history_on_server=bool(request.get("previous_response_id") or request.get("conversation")),
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        patched, texts = dict(request), iter(edits.system)
        if "instructions" in request:
            patched["instructions"] = parts.with_texts(request["instructions"], texts)
        head = [{**item, "content": parts.with_texts(item.get("content"), texts)} for item in _split_input(request)[0]]
        if "input" in request:
            patched["input"] = [*head, *(item for edit in edits.history for item in _items(edit))]
        if view.tools:
            patched["tools"] = [*view.opaque_tools, *map(_tool, edits.tools)]
        if view.output_cap:
            patched["max_output_tokens"] = edits.output_cap
        return patched

    def read_reply(self, response: Any) -> Reply:
        items, usage = as_list(get(response, "output")), get(response, "usage")
        said = [part for item in items if get(item, "type") == "message" for part in as_list(get(item, "content"))]
        prompt = as_count(get(usage, "input_tokens"))
        cached = as_count(get(get(usage, "input_tokens_details"), "cached_tokens"))
        counts = Usage(prompt, cached, as_count(get(usage, "output_tokens"))) if prompt else None
        text = "\n".join(as_text(get(part, "text")) for part in said)
        cut_off = get(get(response, "incomplete_details"), "reason") == "max_output_tokens"
        return Reply(text, tuple(map(_call, _function_calls(items))), counts, cut_off)

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        item = _function_calls(get(response, "output"))[index]
        for key, value in (("call_id", call.id), ("name", call.name), ("arguments", call.arguments)):
            put(item, key, value)


def _split_input(request: Json) -> tuple[list[Json], list[Any]]:
    given = request.get("input")
    items = [{"role": "user", "content": given}] if isinstance(given, str) else as_list(given)
    start = next((n for n, item in enumerate(items) if get(item, "role") not in ("system", "developer")), len(items))
    return items[:start], items[start:]


def _function_calls(items: list[Any]) -> list[Any]:
    return [item for item in items if get(item, "type") == "function_call"]


def _call(item: Any) -> Call:
    arguments = get(item, "arguments") or {"input": get(item, "input") or get(item, "action")}
    name = get(item, "name") or get(item, "type")
    return Call(as_text(get(item, "call_id")), as_text(name), as_json_text(arguments))


def is_from_model(item: Any) -> bool:
    kind = as_text(get(item, "type"))
    return get(item, "role") == "assistant" or kind == "reasoning" or kind.endswith("_call")


def _read_messages(items: list[Any]) -> Iterator[WireMessage]:
    for from_model, group in groupby(items, is_from_model):
        if from_model:
            yield _read_model_items(list(group))
        else:
            yield from map(_read_input_item, group)


def _read_model_items(items: list[Json]) -> WireMessage:
    text = "\n".join(text for item in items if item.get("role") for text in parts.texts_of(item.get("content")) if text)
    reasoning = "".join(as_text(get(part, "text")) for item in items for part in as_list(item.get("summary")))
    calls = tuple(_call(item) for item in items if item.get("call_id"))
    return WireMessage(Role.ASSISTANT, text, items, calls, reasoning=reasoning)


def _read_input_item(item: Any) -> WireMessage:
    if get(item, "call_id") and as_text(get(item, "type")).endswith("_output"):
        output = item.get("output")
        text, media = ("", 1) if isinstance(output, dict) else parts.read_content(output)  # a dict is a screenshot
        return WireMessage(
            Role.RESULT,
            text,
            [item],
            (),
            as_text(item["call_id"]),
            media,
            media_bytes=parts.media_bytes(output),
            is_error=item.get("status") == "failed",
        )
    if get(item, "role"):
        text, media = parts.read_content(item.get("content"))
        return WireMessage(
            Role.USER if item["role"] == "user" else Role.OTHER,
            text,
            [item],
            media=media,
            media_bytes=parts.media_bytes(item.get("content")),
            instruction=item["role"] in ("system", "developer"),
        )
    return WireMessage(Role.OTHER, "", [item], media=1, must_stay=get(item, "type") != "item_reference")


def _items(edit: Edit) -> list[Any]:
    items: list[Any] = edit.wire.raw
    if edit.wire.role is not Role.ASSISTANT:
        key = "output" if edit.wire.role is Role.RESULT else "content"
        if parts.edits_content(edit) and not isinstance(items[0].get(key), dict):
            return [{**items[0], key: parts.edit_content(items[0].get(key), edit, "input_text")}]
        return items
    if edit.drop_reasoning and any(item.get("type") == "reasoning" for item in items):
        # An item's id ties it to the reasoning before it, and the server then demands that reasoning.
        items = [{k: v for k, v in item.items() if k != "id"} for item in items if item.get("type") != "reasoning"]
    if edit.calls:
        items = [_with_call(item, edit.calls.get(item.get("call_id"))) for item in items]
    return items


def _with_call(item: Json, call: Call | None) -> Json:
    return item if call is None else {**item, "name": call.name, "arguments": call.arguments}


def _tool(tool: Tool) -> Json:
    # Left out, `strict` defaults to true here, which forbids the open object of `use_tool`.
    return parts.tool_body(tool, tool.raw or {"type": "function", "strict": False}, "parameters")
