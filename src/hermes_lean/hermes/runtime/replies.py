"""Responses and errors as Hermes passes them through middleware."""

from __future__ import annotations

import json
from types import SimpleNamespace
from typing import Any

from ...wire.values import Json


def spoken(text: str, api_mode: str, request: Json) -> Any:
    """A final answer that no model gave. An exception cannot stop a request: Hermes would send the original."""
    message = {"role": "assistant", "content": text, "tool_calls": None}
    said = {
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "content": [{"type": "output_text", "text": text}],
    }
    bodies: dict[str, Json] = {
        "chat_completions": {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]},
        "anthropic_messages": {
            "role": "assistant",
            "stop_reason": "end_turn",
            "content": [{"type": "text", "text": text}],
        },
        "codex_responses": {"status": "completed", "output": [said], "output_text": text},
    }
    body = {"id": "hermes-lean", "model": request.get("model"), "usage": None, **bodies[api_mode]}
    return json.loads(json.dumps(body), object_hook=lambda fields: SimpleNamespace(**fields))


def error_text(error: BaseException) -> str:
    """An error inside a stream has its figures in the body only."""
    cause = getattr(error, "original", error)
    return f"{cause} {getattr(cause, 'body', '')}"


def unanswered(*_: object, **__: object) -> str:
    return json.dumps({"error": "hermes-lean could not answer this call. Call the tool that you need directly."})
