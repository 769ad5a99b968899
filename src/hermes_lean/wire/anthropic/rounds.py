"""The responses and history items that we make ourselves."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from ..format import Format, new_id, node_type
from ..parts import as_parts
from ..tool_list import tool_body
from ..values import Json, as_list, get, put, without_nulls
from ..view import Call, Tool


class AnthropicRounds(Format):
    """Rounds of Anthropic messages."""

    def as_history_items(self, response: Json) -> list[Json]:
        blocks = [without_nulls(block) for block in as_list(response.get("content")) if get(block, "text") != ""]
        for block in blocks:
            if not isinstance(block.get("input", {}), dict):  # cut off by the output cap
                block["input"] = {}
        return [{"role": "assistant", "content": blocks or [{"type": "text", "text": "…"}]}]

    def result(self, call_id: str, text: str) -> Json:
        return {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": text}]}

    def tool(self, tool: Tool) -> Json:
        return tool_body(tool, {}, "input_schema")

    def joined(self, items: list[Any]) -> list[Any]:
        """All results of one reply belong in one message."""
        messages: list[Any] = []
        for item in items:
            blocks = as_list(get(messages[-1], "content")) if messages else []
            if get(item, "role") == "user" and blocks and get(blocks[-1], "type") == "tool_result":
                messages[-1] = {**messages[-1], "content": [*blocks, *as_parts(item.get("content"))]}
            else:
                messages.append(item)
        return messages

    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        response["content"] = [block for block in response["content"] if get(block, "id") not in ids]

    def put_calls(self, response: Any, text: str, calls: Sequence[Call]) -> None:
        node = node_type(response)
        blocks = [
            block for block in as_list(get(response, "content")) if get(block, "type") not in ("text", "tool_use")
        ]
        if text:
            blocks.append(node(type="text", text=text))
        blocks += [node(type="tool_use", id=call.id, name=call.name, input=call.parsed()) for call in calls]
        put(response, "content", blocks)
        put(response, "stop_reason", "tool_use" if calls else "end_turn")

    def _empty_response(self, model: str) -> Json:
        head = {"id": new_id("msg_"), "type": "message", "role": "assistant", "model": model}
        return {**head, "stop_sequence": None, "usage": {"input_tokens": 0, "output_tokens": 0}}

    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        blocks = as_list(get(item, "content"))
        kept = [block for block in blocks if get(block, "tool_use_id") not in ids]
        if len(kept) == len(blocks):
            return item
        return {**item, "content": kept} if kept else None
