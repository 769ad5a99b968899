"""The responses and history items that we make ourselves."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from typing import Any

from ..format import Format, new_id, node_type
from ..reasoning import CHAT_FIELDS
from ..values import Json, as_list, get, put, without, without_nulls
from ..view import Call
from .request import first_choice


class ChatRounds(Format):
    """Rounds of chat completions."""

    _REPLAYED = (*CHAT_FIELDS, "extra_content")  # reasoning and its signatures, which servers want back

    def as_history_items(self, response: Json) -> list[Json]:
        message = get(first_choice(response), "message") or {}
        calls = [without_nulls(without(call, "index")) for call in as_list(message.get("tool_calls"))]
        item = {"role": "assistant", "content": message.get("content") or ""}
        item |= {key: message[key] for key in self._REPLAYED if message.get(key)}
        if calls:
            item |= {"content": item["content"] or None, "tool_calls": calls}
        return [item]

    def result(self, call_id: str, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call_id, "content": text}

    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        message = response["choices"][0]["message"]
        message["tool_calls"] = [call for call in message["tool_calls"] if call.get("id") not in ids]

    def put_calls(self, response: Any, text: str, calls: Sequence[Call]) -> None:
        node = node_type(response)
        choice = first_choice(response)
        message = get(choice, "message")
        made = [
            node(id=call.id, type="function", function=node(name=call.name, arguments=call.arguments)) for call in calls
        ]
        put(message, "content", text or None)
        if made or get(message, "tool_calls") is not None:
            put(message, "tool_calls", made or None)
        put(choice, "finish_reason", "tool_calls" if calls else "stop")

    def _empty_response(self, model: str) -> Json:
        head = {"id": new_id("chatcmpl-"), "object": "chat.completion", "created": int(time.time()), "model": model}
        return {**head, "choices": [{"index": 0, "message": {"role": "assistant"}}]}
