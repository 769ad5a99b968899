"""Reads JSON that came from outside. A value of the wrong type reads as an empty one, and nothing here raises."""

from __future__ import annotations

import json
from typing import Any

Json = dict[str, Any]

MAX_NESTING_LEVELS = 128  # of a request: far beyond any real schema, and well within Python's stack
TOO_DEEP = f"the request is nested more than {MAX_NESTING_LEVELS} levels deep"


def try_json(text: str | bytes) -> Any:
    """The value that `text` holds, or None where it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def get(holder: Any, key: str) -> Any:
    """A field of a dict or of an SDK's object, or None where it has none."""
    return holder.get(key) if isinstance(holder, dict) else getattr(holder, key, None)


def put(holder: Any, key: str, value: Any) -> None:
    """Set a field of a dict or of an SDK's object."""
    if isinstance(holder, dict):
        holder[key] = value
    else:
        setattr(holder, key, value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: Any) -> int:
    """A positive whole number, or 0."""
    return value if isinstance(value, int) and value > 0 else 0


def as_json_text(value: Any) -> str:
    """A string as it is, and any other value as JSON. Call arguments come in both ways."""
    if isinstance(value, str):
        return value
    return json.dumps(value or {}, ensure_ascii=False, default=str)


def without(item: Json, *keys: str) -> Json:
    """A copy that lacks these keys."""
    return {key: value for key, value in item.items() if key not in keys}


def without_nulls(item: Json) -> Json:
    """Servers give nulls that they do not take back."""
    return {key: value for key, value in item.items() if value is not None}


def nesting(values: list[Any]) -> int:
    """How deep the deepest of these JSON values is."""
    depth = 0
    while True:
        containers = [value for value in values if type(value) in (dict, list)]
        if not containers:
            return depth
        depth += 1
        values = []
        for container in containers:
            values += container.values() if isinstance(container, dict) else container
