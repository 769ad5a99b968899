"""Reads and patches OpenAI Responses.

Its history is a flat list of items. Those that the model produced in one go form one message of ours; each other item
is a message of its own: a user's, a result, or the server's state.
"""

from __future__ import annotations

from itertools import chain, groupby
from typing import Any

from .. import namespaces, parts, reasoning, tool_list, unread
from ..format import Format
from ..memo import Memo, read_each
from ..parts import of_type
from ..values import Json, as_count, as_json_text, as_list, as_text, get, put, without
from ..view import Call, Edit, Edits, Reply, Role, Usage, View, WireMessage
from . import shell_output
from .tool_places import ToolPlaces, is_tools_item

# What the model or its server produces, beside messages and the types that end in "_call".
_OTHER_MODEL_TYPES = ("reasoning", "program", "program_output", "mcp_list_tools", "mcp_approval_request")
# Items that belong to their own step, and so may leave with it. Any other that we do not know has to stay.
_PASSING_TYPES = ("item_reference", "current_time_reminder")
_TYPES_WITH_OPTIONAL_ID = ("function_call", "custom_tool_call", "shell_call", "apply_patch_call")


class ResponsesRequests(Format):
    """Reads and patches what the client and the server send."""

    def read(self, request: Json, memo: Memo | None = None) -> View:
        head, items = parts.split_instructions(self.history(request))
        places = ToolPlaces(request)
        tools = places.tools
        opaque_tools = places.opaque
        contents = [request.get("instructions"), *(item.get("content") for item in head)]
        updates = [item.get("tools") for item in items if get(item, "type") == "configuration_update"]
        chosen = tool_list.names_in(request.get("tool_choice"))
        named = {*chosen, *tool_list.names_in(updates)}  # by their own names, or by their namespace's
        referenced = [tool.name for tool in tools if named.intersection(namespaces.split(tool.name))] if named else []
        return View(
            system=[text for content in contents for text in parts.texts_of(content)],
            tools=tools,
            messages=_read_messages(items, memo),
            output_cap=as_count(request.get("max_output_tokens")) or None,
            forced_tools=tuple(dict.fromkeys([*chosen, *referenced])),
            opaque_tools=opaque_tools,
            history_on_server=bool(request.get("previous_response_id") or request.get("conversation")),
            opaque_text=tool_list.shown_text(opaque_tools),
            min_output_cap=reasoning.min_output_cap(request),
            opaque_names=tool_list.names_of(opaque_tools),
            namespace_texts=places.namespace_texts,
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        patched = dict(request)
        texts = iter(edits.system)
        if "instructions" in request:
            patched["instructions"] = parts.with_texts(request["instructions"], texts)
        if "input" in request:
            head = [
                parts.with_content_texts(item, texts) for item in parts.split_instructions(self.history(request))[0]
            ]
            patched["input"] = [*head, *(item for edit in edits.history for item in _write_items(edit))]
        if view.has_tools:
            patched = ToolPlaces(request).write(patched, edits.tools)
        return reasoning.with_output_cap(patched, "max_output_tokens", edits.output_cap)

    def read_reply(self, response: Any) -> Reply:
        items = as_list(get(response, "output"))
        said = [part for item in of_type(items, "message") for part in as_list(get(item, "content"))]
        thoughts = of_type(items, "reasoning")
        return Reply(
            text="\n".join(as_text(get(part, "text")) for part in said),
            calls=tuple(map(_read_call, of_type(items, "function_call"))),
            usage=_read_usage(get(response, "usage"), items),
            cut_off=get(get(response, "incomplete_details"), "reason") == "max_output_tokens",
            reasoning="".join(reasoning.text_of(get(item, "content") or get(item, "summary")) for item in thoughts),
        )

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        item = of_type(get(response, "output"), "function_call")[index]
        namespace, name = namespaces.split(call.name)
        if namespace or _called_name(item) != call.name:
            _set_namespace(item, namespace)
        for key, value in (("call_id", call.id), ("name", name), ("arguments", call.arguments)):
            put(item, key, value)


def call_fields(call: Call) -> Json:
    """What a `function_call` item says of this call."""
    namespace, name = namespaces.split(call.name)
    fields = {"call_id": call.id, "name": name, "arguments": call.arguments}
    return {**fields, "namespace": namespace} if namespace else fields


def is_from_model(item: Any) -> bool:
    """Whether an item is part of a response, and not the client's answer to one."""
    kind = as_text(get(item, "type"))
    if kind == "tool_search_output":
        return not get(item, "call_id")  # the server's own search has none
    return get(item, "role") == "assistant" or kind in _OTHER_MODEL_TYPES or kind.endswith("_call")


def _read_usage(usage: Any, items: list[Any]) -> Usage | None:
    """Where the server ran a tool, `input_tokens` also holds its results and each further pass of the model."""
    prompt = as_count(get(usage, "input_tokens"))
    if not prompt:
        return None
    cached = as_count(get(get(usage, "input_tokens_details"), "cached_tokens"))
    in_one_pass = all(get(item, "type") in ("message", "reasoning") or _call_id(item) for item in items)
    return Usage(prompt, cached, as_count(get(usage, "output_tokens")), prompt if in_one_pass else 0)


def _call_id(item: Any) -> str:
    """The id under which the client answers an item; empty for one that waits for no answer."""
    kind = as_text(get(item, "type"))
    if kind == "mcp_approval_request":
        return as_text(get(item, "id"))
    return as_text(get(item, "call_id")) if kind.endswith("_call") else ""


def _answered_id(item: Any) -> str:
    """The id of the call that an item answers; empty for one that is no result."""
    kind = as_text(get(item, "type"))
    if kind == "mcp_approval_response":
        return as_text(get(item, "approval_request_id"))
    return as_text(get(item, "call_id") or get(item, "id")) if kind.endswith("_output") else ""


def _program_of(item: Any) -> str:
    """The id of the server's program that made a call; empty where the model did."""
    return as_text(get(get(item, "caller"), "caller_id"))


def _read_call(item: Any) -> Call:
    arguments = get(item, "arguments") or {"input": get(item, "input") or get(item, "action") or get(item, "operation")}
    return Call(_call_id(item), _called_name(item), as_json_text(arguments))


def _called_name(item: Any) -> str:
    return namespaces.qualified(as_text(get(item, "namespace")), as_text(get(item, "name") or get(item, "type")))


def _set_namespace(item: Any, namespace: str) -> None:
    """Put a call into a namespace, or take it out of its own."""
    if namespace:
        put(item, "namespace", namespace)
    elif isinstance(item, dict):
        item.pop("namespace", None)
    elif get(item, "namespace"):
        item.namespace = None


def _read_messages(items: list[Any], memo: Memo | None) -> list[WireMessage]:
    program_calls = {_call_id(item) for item in items if _program_of(item)}
    groups = [list(group) for _, group in groupby(items, is_from_model)]
    read = read_each(groups, lambda _, group: _read_group(group, program_calls), memo, program_calls)
    return list(chain.from_iterable(read))


def _read_group(items: list[Any], program_calls: set[str]) -> list[WireMessage]:
    """Items in a row that are all the model's, or all the client's."""
    if is_from_model(items[0]):
        return [_read_model_items(items)]
    messages = [_read_result(item) if _answered_id(item) else _read_input_item(item) for item in items]
    for wire in messages:
        wire.for_program = bool(wire.call_id) and wire.call_id in program_calls
    return messages


def _read_model_items(items: list[Json]) -> WireMessage:
    texts: list[str] = []
    calls: list[Call] = []
    thoughts: list[Any] = []
    others: list[Any] = []
    for item in items:
        if item.get("role"):
            texts += filter(None, parts.texts_of(item.get("content")))
        elif _call_id(item):
            calls.append(_read_call(item))
        elif item.get("type") == "reasoning":
            thoughts += as_list(item.get("content")) or as_list(item.get("summary"))
            if item.get("encrypted_content"):
                others.append({"encrypted_content": item["encrypted_content"]})
        else:
            others.append(item)
    wire = WireMessage(Role.ASSISTANT, "\n".join(texts), items, tuple(calls), reasoning=reasoning.text_of(thoughts))
    wire.follows_on = _refers_back(items)
    return parts.with_unread(wire, others)


def _refers_back(items: list[Json]) -> bool:
    """Whether a program or an approved call that an earlier response started goes on in these items."""
    programs = {as_text(item.get("call_id")) for item in items if item.get("type") == "program"}
    for item in items:
        program = as_text(item.get("call_id")) if item.get("type") == "program_output" else _program_of(item)
        if item.get("approval_request_id") or (program and program not in programs):
            return True
    return False


def _read_result(item: Json) -> WireMessage:
    output = item.get("output")
    if shell_output.is_one(item):
        wire = WireMessage(Role.RESULT, shell_output.text_of(output), [item], is_error=shell_output.failed(output))
    elif _has_content_output(item):
        wire = parts.read_result(output, [item])
    else:
        wire = parts.with_unread(WireMessage(Role.RESULT, "", [item]), [output or item])
    wire.call_id = _answered_id(item)
    wire.is_error = wire.is_error or item.get("status") == "failed"
    return wire


def _has_content_output(item: Json) -> bool:
    """Whether a result is text or parts, which can be edited. A screenshot or a list of tools cannot."""
    return isinstance(item.get("output"), str | list)


def _read_input_item(item: Any) -> WireMessage:
    role = get(item, "role")
    if role and get(item, "content") is not None:
        wire = parts.read_message(Role.USER if role == "user" else Role.OTHER, item["content"], [item])
        wire.instruction = parts.is_instruction(item)
        return wire
    kind = get(item, "type") or "item_reference"  # the one type that may be left out
    shown = without(item, "tools") if is_tools_item(item) else item  # those are counted with the other tools
    size = unread.measure([shown])
    return WireMessage(Role.OTHER, "", [item], opaque=size.text, must_stay=kind not in _PASSING_TYPES)


def _write_items(edit: Edit) -> list[Any]:
    items: list[Any] = edit.wire.raw
    if edit.wire.role is not Role.ASSISTANT:
        return [_with_edited_content(items[0], edit)] if parts.edits_content(edit) else items
    if edit.drop_reasoning:
        items = _without_stale_reasoning(items)
    if edit.calls:
        items = [_with_call(item, edit.calls.get(_call_id(item))) for item in items]
    return items


def _with_edited_content(item: Any, edit: Edit) -> Any:
    if edit.wire.role is not Role.RESULT:
        if get(item, "content") is None:
            return item
        return {**item, "content": parts.edit_content(item["content"], edit, "input_text")}
    if edit.wire.for_program or not _has_content_output(item):
        return item
    if shell_output.is_one(item):
        return {**item, "output": shell_output.with_text(item["output"], parts.edit_content("", edit))}
    return {**item, "output": parts.edit_content(item["output"], edit, "input_text")}


def _without_stale_reasoning(items: list[Json]) -> list[Json]:
    """The items of one response without its encrypted reasoning, where they can do without.

    An item's id ties it to the reasoning before it, and OpenAI then demands that reasoning. So the ids leave too, and
    where an item cannot lose its id, all stays.
    """
    rest = [item for item in items if not reasoning.is_bound_to_prefix(item)]  # Claude's, behind a gateway
    others = [item for item in rest if not (item.get("type") == "reasoning" and item.get("encrypted_content"))]
    if len(others) == len(rest) or any(
        "id" in item and item.get("type") not in _TYPES_WITH_OPTIONAL_ID for item in others
    ):
        return rest
    return [without(item, "id") for item in others]


def _with_call(item: Json, call: Call | None) -> Json:
    if call is None or item.get("type") != "function_call":
        return item
    return without(item, "namespace") | call_fields(call)
