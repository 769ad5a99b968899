"""The result of the Responses API's shell tool: for each command, its two streams and how it ended."""

from __future__ import annotations

from typing import Any

from ..values import Json, as_list, as_text, get


def is_one(item: Json) -> bool:
    commands = as_list(item.get("output"))
    return item.get("type") == "shell_call_output" and bool(commands) and all(isinstance(c, dict) for c in commands)


def text_of(commands: Any) -> str:
    """All that the commands printed."""
    streams = (as_text(command.get(stream)) for command in commands for stream in ("stdout", "stderr"))
    return "\n".join(filter(None, streams))


def failed(commands: Any) -> bool:
    """Whether a command ran out of time or ended with a status other than 0."""
    outcomes = (command.get("outcome") for command in commands)
    return any(get(outcome, "type") == "timeout" or get(outcome, "exit_code") for outcome in outcomes)


def with_text(commands: list[Json], text: str) -> list[Json]:
    """The result with `text` in place of all that was printed. Each command keeps its outcome."""
    emptied = [{**command, "stdout": "", "stderr": ""} for command in commands]
    emptied[0]["stdout"] = text
    return emptied
