"""Real agent transcripts as a sequence of requests, and the measures that the replay benchmarks share."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}
# Paths, and names in camelCase or snake_case: what a model cannot guess.
_IDENTIFIER = re.compile(r"[\w.@-]+(?:/[\w.@-]+)+|\b[a-z]+(?:[A-Z][a-z0-9]+)+\b|\b[A-Za-z0-9]+(?:_[A-Za-z0-9]+)+\b")


def rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def requests_in(messages: list[dict]) -> Iterator[tuple[list[dict], dict]]:
    """The history before each of the model's messages, with that message."""
    for place, message in enumerate(messages):
        if message["role"] == "assistant" and place:
            yield messages[:place], message


def plain_text(message: dict) -> str:
    """Its content and the values of its calls' arguments, without JSON's escapes."""
    values = [str(value) for call in message.get("tool_calls") or [] for value in _arguments(call).values()]
    return "\n".join([message.get("content") or "", *values])


def identifiers(message: dict) -> set[str]:
    return set(_IDENTIFIER.findall(plain_text(message)))


def _arguments(call: dict) -> dict:
    try:
        return dict(json.loads(call["function"]["arguments"]))
    except (ValueError, TypeError):
        return {}
