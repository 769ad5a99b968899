"""Anthropic's message events. Blocks are numbered on across rounds."""

from __future__ import annotations

import json
from itertools import count

from ..errors import damaged
from ..stream import Stream, as_index
from ..values import Json, as_json_text, as_list, as_object, as_text, get, without_nulls
from ..view import EXTRA_FIELD
from .request import CUT_OFF

_STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details", "container")


class AnthropicStream(Stream):
    """The stream of an Anthropic messages request."""

    def __init__(self, request: Json) -> None:
        super().__init__(request)
        self._numbers = count()

    def begin_round(self) -> None:
        super().begin_round()
        self._blocks: dict[int | None, Json] = {}
        self._shown_as: dict[int | None, int] = {}
        self._open_calls: set[int | None] = set()
        self._extras: Json = {}  # what `message_delta` has beside its delta

    def text_delta(self, event: Json) -> tuple[Json, str]:
        return (event["delta"], "text") if get(event.get("delta"), "type") == "text_delta" else ({}, "")

    def is_about_text(self, event: Json) -> bool:
        return get(event.get("content_block"), "type") == "text" or super().is_about_text(event)

    def _take(self, event: Json) -> list[Json]:
        kind = event.get("type")
        index = as_index(event.get("index"))
        if kind == "message_start":
            self._head = as_object(event.get("message"))
        elif kind == "message_delta":
            counts = without_nulls(as_object(event.get("usage")))
            self._head |= {**as_object(event.get("delta")), "usage": as_object(self._head.get("usage")) | counts}
            self._extras = event
            self._ended = True
        elif kind == "content_block_start":
            self._blocks[index] = dict(as_object(event.get("content_block")))
            if self._blocks[index].get("type") != "tool_use":
                self._shown_as[index] = next(self._numbers)
            else:
                self._open_calls.add(index)
        elif kind == "content_block_stop":
            self._open_calls.discard(index)
        elif kind == "content_block_delta":
            if index not in self._blocks:
                raise damaged("a block has lost its start")
            _grow(self._blocks[index], as_object(event.get("delta")))
        if as_text(kind).startswith("content_block_"):
            return [{**event, "index": self._shown_as[index]}] if index in self._shown_as else []
        return [] if kind in ("message_start", "message_delta", "message_stop", "ping") else [event]

    def _whole(self) -> Json:
        if self._open_calls and self._head.get("stop_reason") not in CUT_OFF:
            raise damaged("a tool call is not complete")
        for block in self._blocks.values():
            if written := as_text(block.pop("partial_json", "")):
                try:
                    block["input"] = json.loads(written)
                except (ValueError, RecursionError):
                    block["input"] = written  # cut off; the client gets it as it was written
        return {**self._head, "content": list(self._blocks.values())}

    def _opening(self) -> list[Json]:
        message: Json = {**self._head, "content": [], "stop_reason": None, "stop_sequence": None}
        return [{"type": "message_start", "message": message}]

    def _closing(self, response: Json, synthetic_text: str) -> list[Json]:
        events: list[Json] = []
        if synthetic_text:
            events += self._block({"type": "text", "text": ""}, {"type": "text_delta", "text": synthetic_text})
        for block in response["content"]:
            if block.get("type") == "tool_use":
                delta = {"type": "input_json_delta", "partial_json": as_json_text(block.get("input"))}
                events += self._block({**block, "input": {}}, delta)
        usage = response.get("usage", {})  # whole, so that it replaces what `message_start` said of an earlier round
        stop = {"delta": {key: response[key] for key in _STOP_FIELDS if key in response}, "usage": usage}
        ending = {**self._extras, "type": "message_delta", **stop, EXTRA_FIELD: response.get(EXTRA_FIELD)}
        return [*events, ending, {"type": "message_stop"}]

    def _keepalive(self) -> bytes:
        return self._encode({"type": "ping"})

    def _block(self, empty: Json, delta: Json) -> list[Json]:
        """The events of a whole block."""
        index = next(self._numbers)
        return [
            {"type": "content_block_start", "index": index, "content_block": empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]


def _grow(block: Json, delta: Json) -> None:
    """Add a delta to its block, in place."""
    for key, value in delta.items():
        if key == "citation":
            block["citations"] = [*as_list(block.get("citations")), value]
        elif key != "type" and isinstance(value, str):
            block[key] = as_text(block.get(key)) + value
