"""Responses events. Items and events are numbered on across rounds."""

from __future__ import annotations

from itertools import count

from ..errors import damaged
from ..parts import of_type
from ..stream import Stream, as_index
from ..values import Json, as_list, as_object, as_text

_OPENINGS = ("response.created", "response.in_progress")
_ENDINGS = ("response.completed", "response.incomplete")


class ResponsesStream(Stream):
    """The stream of a Responses request."""

    def __init__(self, request: Json) -> None:
        super().__init__(request)
        self._sequence = count()
        self._output: list[Json] = []  # what the client has been shown, in all rounds

    def begin_round(self) -> None:
        super().begin_round()
        self._items: list[Json] = []
        self._shown_as: dict[int | str, int] = {}
        self._calls_begun = 0

    def error_event(self, error: Json) -> Json:
        return {"code": None, "param": None, **error, "type": "error", "error": error}

    def text_delta(self, event: Json) -> tuple[Json, str]:
        return (event, "delta") if event.get("type") == "response.output_text.delta" else ({}, "")

    def is_about_text(self, event: Json) -> bool:
        opens_or_repeats = of_type([event.get("item"), event.get("part")], "text", "message", "output_text")
        return bool(opens_or_repeats) or event.get("type") in (
            "response.output_text.delta",
            "response.output_text.done",
        )

    def _take(self, event: Json) -> list[Json]:
        kind = event.get("type")
        item = as_object(event.get("item"))
        if kind in (*_OPENINGS, *_ENDINGS, "response.queued"):
            self._head = as_object(event.get("response"))
            self._ended = kind in _ENDINGS
            return []
        if kind == "response.output_item.done":
            self._items.append(item)
        if kind == "response.output_item.added" and item.get("type") == "function_call":
            self._calls_begun += 1
        if item.get("type") == "function_call" or as_text(kind).startswith("response.function_call_arguments."):
            return []
        index = as_index(event.get("output_index"))
        key = as_text(item.get("id") or event.get("item_id")) if index is None else index  # llama.cpp numbers nothing
        if item and key not in self._shown_as:
            self._shown_as[key] = len(self._output)
            self._output.append(item)
        elif item:
            self._output[self._shown_as[key]] = item
        return [{**event, "output_index": self._shown_as[key]} if key in self._shown_as else event]

    def _whole(self) -> Json:
        # Some servers leave the output out of their last event.
        output = [item for item in as_list(self._head.get("output")) if isinstance(item, dict)]
        output = output or self._items
        calls = [item for item in output if item.get("type") == "function_call" and item.get("status") != "in_progress"]
        if len(calls) < self._calls_begun and self._head.get("status") != "incomplete":
            raise damaged("a tool call is not complete")
        return {**self._head, "output": output}

    def _opening(self) -> list[Json]:
        own: Json = {key: value for key, value in self._request.items() if key in ("tools", "instructions")}
        response: Json = {**self._head, **own, "status": "in_progress", "output": [], "usage": None}
        return [{"type": kind, "response": response} for kind in _OPENINGS]

    def _closing(self, response: Json, synthetic_text: str) -> list[Json]:
        # With no items shown in this round, the server told of them only at its end.
        untold = bool(synthetic_text) or not (self._shown_as or self._items)
        items = [item for item in response["output"] if untold or item.get("type") == "function_call"]
        events = [event for item in items for event in self._tell(item)]
        kind = "response.incomplete" if response.get("status") == "incomplete" else "response.completed"
        return [*events, {"type": kind, "response": {**response, "output": self._output}}]

    def _tell(self, item: Json) -> list[Json]:
        """The events of a whole item."""
        place = {"output_index": len(self._output)}
        self._output.append(item)
        at = {**place, "item_id": item.get("id")}
        empty: Json = {}  # what the item lacks when it is announced
        middle: list[Json] = []
        if item.get("type") == "function_call":
            empty = {"arguments": ""}
            arguments = item.get("arguments")
            middle = [
                {"type": "response.function_call_arguments.delta", **at, "delta": arguments},
                {
                    "type": "response.function_call_arguments.done",
                    **at,
                    "name": item.get("name"),
                    "arguments": arguments,
                },
            ]
        elif item.get("type") == "message":
            empty = {"content": []}
            for index, part in enumerate(map(as_object, as_list(item.get("content")))):
                middle += _part_events(part, {**at, "content_index": index})
        added = {"type": "response.output_item.added", **place, "item": {**item, **empty, "status": "in_progress"}}
        return [added, *middle, {"type": "response.output_item.done", **place, "item": item}]

    def _encode(self, event: Json) -> bytes:
        if self.told_id and isinstance(event.get("response"), dict):
            event = {**event, "response": {**event["response"], "id": self.told_id}}
        return super()._encode({**event, "sequence_number": next(self._sequence)})


def _part_events(part: Json, at: Json) -> list[Json]:
    text = as_text(part.get("text"))
    return [
        {"type": "response.content_part.added", **at, "part": {**part, "text": ""}},
        {"type": "response.output_text.delta", **at, "delta": text, "logprobs": []},
        {"type": "response.output_text.done", **at, "text": text, "logprobs": []},
        {"type": "response.content_part.done", **at, "part": part},
    ]
