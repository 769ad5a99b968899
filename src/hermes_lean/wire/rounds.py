"""What a host needs of each format to hold rounds with the model that its client never sees."""

from __future__ import annotations

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from . import FORMATS, Format
from .anthropic.request import Anthropic
from .chat.request import Chat
from .reasoning import CHAT_FIELDS
from .responses.request import Responses, call_fields, is_from_model
from .responses.tool_places import is_tools_item
from .tool_list import tool_body
from .values import Json, as_list, as_text, get, without
from .view import Call, Tool

_CACHE_MARKER = "cache_control"


class Rounds(ABC):
    """Builds and joins history items in one format. An item is one element of the request's own history list."""

    format: Format
    key = "messages"  # the request's field that holds the history
    kept_by_server = False  # whether a request can go on from a response by its id

    def history(self, request: Json) -> list[Any]:
        """The items of a request. A bare string stands for one user message."""
        given = request.get(self.key)
        if isinstance(given, str):
            return [{"role": "user", "content": given}]
        return as_list(given)

    def spliced(self, history: list[Any], replies: Mapping[int, list[Json]], unwanted: Collection[str]) -> list[Any]:
        """The history with `replies` in place of the model's replies of those numbers.

        The results of the calls in `unwanted` are left out.
        """
        items: list[Any] = []
        number = 0
        for from_model, group in self._groups(history):
            if not from_model:
                items += filter(None, (self._without_results(item, unwanted) for item in group))
                continue
            items += _with_marker(replies[number], group) if number in replies else group
            number += 1
        return items

    def joined(self, items: list[Any]) -> list[Any]:
        """The items as a server accepts them, where ours meet the client's."""
        return items

    def with_tool(self, request: Json, tool: Tool) -> Json:
        """A request that has tools, with one more."""
        return {**request, "tools": [*request["tools"], self.tool(tool)]}

    @abstractmethod
    def as_history_items(self, response: Json) -> list[Json]:
        """A response as the next request has to hold it, signatures included."""

    @abstractmethod
    def result(self, call_id: str, text: str) -> Json:
        """The item that answers a call."""

    @abstractmethod
    def tool(self, tool: Tool) -> Json:
        """The entry of `tools` that offers a tool."""

    @abstractmethod
    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        """Take these calls out of a response, in place."""

    @abstractmethod
    def synthetic_response(self, model: str, content: str | Call) -> Json:
        """A response that no model gave."""

    @abstractmethod
    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        """The item without the results of these calls, or None where nothing is left of it."""

    def _groups(self, history: list[Any]) -> Iterable[tuple[bool, list[Any]]]:
        """The items in groups, each with whether it is one reply of the model."""
        return ((get(message, "role") == "assistant", [message]) for message in history)


class ChatRounds(Rounds):
    """Rounds of chat completions."""

    format = FORMATS[Chat.name]
    _REPLAYED = (*CHAT_FIELDS, "extra_content")  # reasoning and its signatures, which servers want back

    def as_history_items(self, response: Json) -> list[Json]:
        message = get(next(iter(as_list(response.get("choices"))), None), "message") or {}
        calls = [_without_nulls(without(call, "index")) for call in as_list(message.get("tool_calls"))]
        item = {"role": "assistant", "content": message.get("content") or ""}
        item |= {key: message[key] for key in self._REPLAYED if message.get(key)}
        if calls:
            item |= {"content": item["content"] or None, "tool_calls": calls}
        return [item]

    def result(self, call_id: str, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call_id, "content": text}

    def tool(self, tool: Tool) -> Json:
        return {"type": "function", "function": tool_body(tool, {}, "parameters")}

    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        message = response["choices"][0]["message"]
        message["tool_calls"] = [call for call in message["tool_calls"] if call.get("id") not in ids]

    def synthetic_response(self, model: str, content: str | Call) -> Json:
        message: Json = {"role": "assistant", "content": content}
        finish_reason = "stop"
        if isinstance(content, Call):
            function = {"name": content.name, "arguments": content.arguments}
            message |= {"content": None, "tool_calls": [{"id": content.id, "type": "function", "function": function}]}
            finish_reason = "tool_calls"
        choice = {"index": 0, "message": message, "finish_reason": finish_reason}
        head = {"id": _new_id("chatcmpl-"), "object": "chat.completion", "created": int(time.time()), "model": model}
        return {**head, "choices": [choice]}

    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        return None if get(item, "tool_call_id") in ids else item


class AnthropicRounds(Rounds):
    """Rounds of Anthropic messages."""

    format = FORMATS[Anthropic.name]

    def as_history_items(self, response: Json) -> list[Json]:
        blocks = [_without_nulls(block) for block in as_list(response.get("content")) if get(block, "text") != ""]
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
                messages[-1] = {**messages[-1], "content": [*blocks, *_blocks(item.get("content"))]}
            else:
                messages.append(item)
        return messages

    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        response["content"] = [block for block in response["content"] if get(block, "id") not in ids]

    def synthetic_response(self, model: str, content: str | Call) -> Json:
        block: Json = {"type": "text", "text": content}
        stop_reason = "end_turn"
        if isinstance(content, Call):
            block = {"type": "tool_use", "id": content.id, "name": content.name, "input": content.parsed()}
            stop_reason = "tool_use"
        head = {"id": _new_id("msg_"), "type": "message", "role": "assistant", "model": model}
        end = {"stop_reason": stop_reason, "stop_sequence": None}
        return {**head, "content": [block], **end, "usage": {"input_tokens": 0, "output_tokens": 0}}

    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        blocks = as_list(get(item, "content"))
        kept = [block for block in blocks if get(block, "tool_use_id") not in ids]
        if len(kept) == len(blocks):
            return item
        return {**item, "content": kept} if kept else None


class ResponsesRounds(Rounds):
    """Rounds of OpenAI Responses."""

    format = FORMATS[Responses.name]
    key = "input"
    kept_by_server = True

    def as_history_items(self, response: Json) -> list[Json]:
        items = [_without_nulls(item) for item in as_list(response.get("output"))]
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

    def synthetic_response(self, model: str, content: str | Call) -> Json:
        item: Json
        if isinstance(content, Call):
            item = {"type": "function_call", "id": _new_id("fc_"), **call_fields(content)}
        else:
            part = {"type": "output_text", "text": content, "annotations": []}
            item = {"type": "message", "id": _new_id("msg_"), "role": "assistant", "content": [part]}
        head = {"id": _new_id("resp_"), "object": "response", "created_at": int(time.time()), "model": model}
        return {**head, "status": "completed", "store": False, "output": [{**item, "status": "completed"}]}

    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        return None if get(item, "call_id") in ids else item

    def _groups(self, history: list[Any]) -> Iterator[tuple[bool, list[Any]]]:
        return ((from_model, list(group)) for from_model, group in groupby(history, is_from_model))


ROUNDS = {rounds.format.name: rounds for rounds in (ChatRounds(), AnthropicRounds(), ResponsesRounds())}


def _new_id(prefix: str) -> str:
    return f"{prefix}lean{os.urandom(10).hex()}"


def _without_nulls(item: Json) -> Json:
    """Servers give nulls that they do not take back."""
    return {key: value for key, value in item.items() if value is not None}


def _as_input_message(item: Json) -> Json:
    """A Responses output message in the form that needs no id."""
    texts = (as_text(get(part, "text") or get(part, "refusal")) for part in as_list(item.get("content")))
    return without(item, "id", "status") | {"content": "\n".join(texts)}


def _blocks(content: Any) -> list[Any]:
    if content and isinstance(content, str):
        return [{"type": "text", "text": content}]
    return as_list(content)


def _with_marker(items: list[Json], replaced: list[Any]) -> list[Json]:
    """The items, with the cache marker that the client's copy of this reply has now. Clients move theirs along."""
    holders = (holder for message in replaced for holder in (message, *as_list(get(message, "content"))))
    marker = next(filter(None, (get(holder, _CACHE_MARKER) for holder in holders)), None)
    places = [place for place, item in enumerate(items) if item.get("role") == "assistant"]
    if not (marker and places):
        return items
    reply = dict(items[places[-1]])
    blocks = _blocks(reply.get("content"))
    if blocks:
        reply["content"] = [*blocks[:-1], {**blocks[-1], _CACHE_MARKER: marker}]
    else:
        reply[_CACHE_MARKER] = marker
    return [*items[: places[-1]], reply, *items[places[-1] + 1 :]]
