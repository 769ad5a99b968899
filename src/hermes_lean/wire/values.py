"""Reads JSON that came from outside. A value of the wrong type reads as an empty one, and nothing here raises."""

from __future__ import annotations

import json
from typing import Any

Json = dict[str, Any]


def try_json(text: str | bytes) -> Any:
    """The value that `text` holds, or None where it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def get(holder: Any, key: str) -> Any:
    """Responses are dicts on the wire and objects in an SDK."""
    return holder.get(key) if isinstance(holder, dict) else getattr(holder, key, None)


def put(holder: Any, key: str, value: Any) -> None:
    if isinstance(holder, dict):
        holder[key] = value
    else:
        setattr(holder, key, value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: Any) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def as_json_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value or {}, ensure_ascii=False, default=str)


def nesting(values: list[Any]) -> int:
    """How deep the deepest of these JSON values is."""
    depth = 0
    while values := [value for value in values if type(value) in (dict, list)]:
        depth += 1
        values = [child for value in values for child in (value.values() if isinstance(value, dict) else value)]
    return depth
