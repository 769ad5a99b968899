"""Chat completion chunks."""

from __future__ import annotations

from .. import sse
from ..errors import damaged
from ..stream import DONE, Stream, as_index
from ..values import Json, as_json_text, as_list, as_object, get, try_json
from ..view import EXTRA_FIELD
from .request import first_choice

# The fields whose text comes in pieces. Any other is repeated or replaced.
_GROWING = ("content", "reasoning_content", "reasoning", "refusal", "arguments", "input", "text", "summary", "thinking")


class ChatStream(Stream):
    """The stream of a chat completions request."""

    def __init__(self, request: Json) -> None:
        super().__init__(request)
        self._identity: Json = {}  # clients expect every chunk to have the first one's
        self._has_text = False

    def begin_round(self) -> None:
        super().begin_round()
        self._message: Json = {}
        self._choice: Json = {}
        self._calls: list[Json] = []
        self._by_index: dict[int | None, Json] = {}

    def take(self, event: sse.Event) -> bytes:
        self._ended |= event.data.strip() == DONE  # some servers give no finish reason
        return super().take(event)

    def finish(self, response: Json, synthetic_text: str) -> bytes:
        return super().finish(response, synthetic_text) + b"data: [DONE]\n\n"

    def error_event(self, error: Json) -> Json:
        return {"error": error}

    def text_delta(self, event: Json) -> tuple[Json, str]:
        delta = as_object(get(first_choice(event), "delta"))
        return (delta, "content") if delta.get("content") else ({}, "")

    def _take(self, event: Json) -> list[Json]:
        self._head |= {key: value for key, value in event.items() if value and key != "choices"}
        choice = as_object(first_choice(event))
        delta = as_object(choice.get("delta"))
        if choice.get("finish_reason"):
            self._choice = {**choice, "delta": {}, "logprobs": None}
            self._ended = True
        for piece in as_list(delta.get("tool_calls")):
            self._add_to_call(as_object(piece))
        shown = {key: value for key, value in delta.items() if value and key not in ("tool_calls", "role")}
        if not shown:
            return []
        opens_text = "content" in shown and "content" not in self._message
        _merge(self._message, shown)
        if opens_text and isinstance(shown["content"], str):
            shown["content"] = self._apart(shown["content"])
        fields = {key: value for key, value in event.items() if key != "usage"}
        return [{**fields, **self._chunk({**choice, "delta": shown, "finish_reason": None})}]

    def _add_to_call(self, piece: Json) -> None:
        """Add a piece to its call. Some servers give all calls the same index, or none, so a new id starts one too."""
        index = as_index(piece.get("index"))
        call = self._by_index.get(index)
        if call is None or (piece.get("id") and call.get("id") and piece["id"] != call["id"]):
            call = {"type": "function"}
            self._by_index[index] = call
            self._calls.append(call)
        _merge(call, {key: value for key, value in piece.items() if key != "index"})

    def _whole(self) -> Json:
        calls = [call for call in self._calls if isinstance(call.get("function", call.get("custom")), dict)]
        for function in (call["function"] for call in calls if "function" in call):
            # With a finish reason, bad JSON is the model's own, and the client has its way to answer that.
            is_whole = self._choice or isinstance(try_json(as_json_text(function.get("arguments", ""))), dict)
            if not (is_whole and function.get("name")):
                raise damaged("a tool call is not complete")
        message = {"role": "assistant", "content": None, **self._message}
        if calls:
            message["tool_calls"] = calls
        choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop", **self._choice, "message": message}
        return {**self._head, "object": "chat.completion", "choices": [choice]}

    def _opening(self) -> list[Json]:
        return [self._delta({"role": "assistant", "content": ""})]

    def _closing(self, response: Json, synthetic_text: str) -> list[Json]:
        choice = dict(response["choices"][0])
        calls = as_list(choice.pop("message").get("tool_calls"))
        events = [self._delta({"content": self._apart(synthetic_text)})] if synthetic_text else []
        events += [self._delta({"tool_calls": [{**call, "index": index}]}) for index, call in enumerate(calls)]
        last = self._chunk({**choice, "delta": {}})
        # A chunk without choices is sent only to a client that asked for it: others read `choices[0]` unchecked.
        if get(self._request.get("stream_options"), "include_usage") and response.get("usage"):
            return [*events, {**last, EXTRA_FIELD: response.get(EXTRA_FIELD)}, {**response, **last, "choices": []}]
        return [*events, {**response, **last}]

    def _keepalive(self) -> bytes:
        return self._encode(self._delta({}))

    def _apart(self, text: str) -> str:
        """The first text of a round, set off from that of the rounds before."""
        follows = self._has_text
        self._has_text = True
        return f"\n\n{text}" if follows else text

    def _delta(self, delta: Json) -> Json:
        return self._chunk({"index": 0, "delta": delta, "finish_reason": None})

    def _chunk(self, choice: Json) -> Json:
        self._identity = self._identity or {key: self._head.get(key) for key in ("id", "created", "model")}
        return {**self._identity, "object": "chat.completion.chunk", "choices": [choice]}


def _merge(whole: Json, piece: Json) -> None:
    """Add a delta to what came before it, in place."""
    for key, value in piece.items():
        old = whole.get(key)
        if isinstance(value, dict):
            whole[key] = as_object(old)
            _merge(whole[key], value)
        elif isinstance(value, list):
            whole[key] = as_list(old)
            for part in value:
                _append(whole[key], part)
        elif key in _GROWING and isinstance(value, str) and isinstance(old, str):
            whole[key] = old + value
        elif value or (old is None and value is not None):
            whole[key] = value


def _append(parts: list[object], part: object) -> None:
    """Add a part to a list. Fragments of reasoning that share an index and a type are joined, as they were signed."""
    last = as_object(parts[-1] if parts else None)
    if not isinstance(part, dict):
        parts.append(part)
    elif last and "data" not in part and all(part.get(key) == last.get(key) for key in ("type", "index")):
        _merge(last, part)
    else:
        fresh: Json = {}
        _merge(fresh, part)
        parts.append(fresh)
