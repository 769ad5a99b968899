"""What a script may ask of its host, and the form of the answers."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from ..core.data import load
from ..errors import LeanError
from ..wire.values import Json


class CallRefused(LeanError):
    """The host does not make this call. The script gets the message as a ToolError."""

    @classmethod
    def because(cls, reason: str, **details: object) -> CallRefused:
        return cls(load("scripts")["refused"][reason].format(**details))


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Json


@dataclass(frozen=True, slots=True)
class LoadResult:
    id: str


def decode(line: bytes) -> ToolCall | LoadResult:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CallRefused(f"The request is not JSON: {error}") from None
    return read_request(message)


def read_request(message: object) -> ToolCall | LoadResult:
    match message:
        case {"tool": str(name), "arguments": dict(arguments)}:
            return ToolCall(name, arguments)
        case {"load": str(result_id)}:
            return LoadResult(result_id)
    raise CallRefused('A call needs a tool\'s name and an object of arguments, or the id of a result, such as "m42".')


def encode(reply: Json) -> bytes:
    """ASCII, so that a lone surrogate survives."""
    return json.dumps(reply, default=str).encode()


def error_reply(error: Exception) -> Json:
    return {"error": str(error) if isinstance(error, LeanError) else f"{type(error).__name__}: {error}"}


def parsed(result: Any) -> Any:
    """Text that holds a JSON object or array, as that value. Other text stays text: "007" is no number."""
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        try:
            return json.loads(result)
        except (ValueError, RecursionError):
            return result
    return result
