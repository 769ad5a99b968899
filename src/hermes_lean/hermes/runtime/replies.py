"""Responses and errors as Hermes passes them through middleware."""

from __future__ import annotations

import json
from types import SimpleNamespace
from typing import Any

from ...wire import FORMATS
from ...wire.values import Json, as_text


def synthetic_response(text: str, api_mode: str, request: Json) -> Any:
    """A final answer that no model gave. An exception cannot stop a request: Hermes would send the original."""
    body = FORMATS[api_mode].synthetic_response(as_text(request.get("model")), text) | {"usage": None}
    return json.loads(json.dumps(body), object_hook=lambda fields: _SdkObject(**fields))


class _SdkObject(SimpleNamespace):
    """Reads like an object of a provider's SDK, which has these fields also where the server sent none."""

    tool_calls = None


def error_text(error: BaseException) -> str:
    """All that a provider's error says. An error inside a stream has its figures in the body only."""
    cause = getattr(error, "original", error)
    return f"{cause} {getattr(cause, 'body', '')}"


def unanswered(*_: object, **__: object) -> str:
    """The result of one of our own tools where the middleware could not give one."""
    return json.dumps({"error": "hermes-lean could not answer this call. Call the tool that you need directly."})
