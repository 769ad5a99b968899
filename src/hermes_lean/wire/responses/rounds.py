"""The responses and history items that we make ourselves."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from ..format import Format, new_id, node_type
from ..parts import of_type
from ..tool_list import tool_body
from ..values import Json, as_list, as_text, get, put, without, without_nulls
from ..view import Call, Tool
from .request import call_fields, is_from_model
from .tool_places import is_tools_item


class ResponsesRounds(Format):
    """Rounds of OpenAI Responses."""

    def as_history_items(self, response: Json) -> list[Json]:
        items = [without_nulls(item) for item in as_list(response.get("output"))]
        if response.get("store") is not False:
            return items
        # The server kept nothing, so an id would refer to nothing, and so would reasoning without its content.
        replayed = []
        for item in items:
            if item.get("type") == "message":
                replayed.append(_as_input_message(item))
            elif item.get("type") == "function_call":
                replayed.append(without(item, "id"))
            elif item.get("type") != "reasoning" or item.get("encrypted_content") or item.get("content"):
                replayed.append(item)
        return replayed

    def result(self, call_id: str, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call_id, "output": text}

    def tool(self, tool: Tool) -> Json:
        return tool_body(tool, {}, "parameters") | {"type": "function", "strict": False}

    def with_tool(self, request: Json, tool: Tool) -> Json:
        if as_list(request.get("tools")):
            return super().with_tool(request, tool)
        items = list(request["input"])
        place = next(place for place, item in enumerate(items) if is_tools_item(item) and as_list(item.get("tools")))
        items[place] = {**items[place], "tools": [*items[place]["tools"], self.tool(tool)]}
        return {**request, "input": items}

    def joined(self, items: list[Any]) -> list[Any]:
        """A server refuses an item that a request holds twice, once by reference."""
        whole = {get(item, "id") for item in items if get(item, "type") != "item_reference"}
        return [item for item in items if get(item, "type") != "item_reference" or item.get("id") not in whole]

    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        response["output"] = [item for item in response["output"] if get(item, "call_id") not in ids]

    def put_calls(self, response: Any, text: str, calls: Sequence[Call]) -> None:
        node = node_type(response)
        items = _with_text(as_list(get(response, "output")), text, node)
        items += [
            node(type="function_call", id=f"fc_{call.id}", **call_fields(call), status="completed") for call in calls
        ]
        put(response, "output", items)
        if "output_text" in (response if node is dict else vars(response)):  # an SDK derives it instead
            put(response, "output_text", text)

    def _empty_response(self, model: str) -> Json:
        head = {"id": new_id("resp_"), "object": "response", "created_at": int(time.time()), "model": model}
        return {**head, "status": "completed", "store": False}

    def _groups(self, history: list[Any]) -> Iterator[tuple[bool, list[Any]]]:
        return ((from_model, list(group)) for from_model, group in groupby(history, is_from_model))


def _as_input_message(item: Json) -> Json:
    """A Responses output message in the form that needs no id."""
    texts = (as_text(get(part, "text") or get(part, "refusal")) for part in as_list(item.get("content")))
    return without(item, "id", "status") | {"content": "\n".join(texts)}


def _with_text(items: list[Any], text: str, node: Any) -> list[Any]:
    """An output whose first message has this text, and which has no other message and no call."""
    if text and not of_type(items, "message"):
        items = [*items, node(type="message", id=new_id("msg_"), role="assistant", status="completed")]
    first = of_type(items, "message")[0] if text else None
    if text:
        put(first, "content", [node(type="output_text", text=text, annotations=[])])
    return [item for item in items if item is first or get(item, "type") not in ("message", "function_call")]
