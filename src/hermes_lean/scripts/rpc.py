"""What a script may ask of its host, and the form of the answers."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from ..core.data import load
from ..errors import LeanError
from ..wire.values import Json, try_json


class CallRefused(LeanError):
    """The host does not make this call. The script gets the message as a ToolError."""

    @classmethod
    def because(cls, reason: str, **details: object) -> CallRefused:
        """The refusal whose text stands under `reason` in scripts.toml."""
        return cls(load("scripts")["refused"][reason].format(**details))


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A script's request to call a tool."""

    name: str
    arguments: Json


@dataclass(frozen=True, slots=True)
class LoadResult:
    """A script's request for the whole of an archived result."""

    id: str


def decode(line: bytes) -> ToolCall | LoadResult:
    """The request in a line of JSON."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise CallRefused(f"The request is not JSON: {error}") from None
    return read_request(message)


def read_request(message: object) -> ToolCall | LoadResult:
    """The request in a parsed message."""
    match message:
        case {"tool": str(name), "arguments": dict(arguments)}:
            return ToolCall(name, arguments)
        case {"load": str(result_id)}:
            return LoadResult(result_id)
    raise CallRefused('A call needs a tool\'s name and an object of arguments, or the id of a result, such as "m42".')


def encode(reply: Json) -> bytes:
    """A reply as JSON. It is ASCII, so that a lone surrogate survives."""
    return json.dumps(reply, default=str).encode()


def error_reply(error: Exception) -> Json:
    """The reply that raises a ToolError in the script."""
    if isinstance(error, LeanError):
        return {"error": str(error)}
    return {"error": f"{type(error).__name__}: {error}"}


def parsed(result: Any) -> Any:
    """Text that holds a JSON object or array, as that value. Other text stays text: "007" is no number."""
    if not isinstance(result, str) or not result.lstrip().startswith(("{", "[")):
        return result
    value = try_json(result)
    return result if value is None else value
