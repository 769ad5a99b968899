"""The limits of a script, and what comes of running it."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

from ..core.data import load
from ..errors import SettingsError
from ..wire.values import Json

Mode = Literal["project", "strict", "sandbox"]
Stop = Literal["time", "calls", "output", "cancelled"]

_CALLS_AT_EACH_END = 5
_ARGUMENT_CHARS = 100


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 300  # on the wall clock, so the time of tool calls counts
    calls: int = 500
    output_bytes: int = 5_000_000
    shown_chars: int = 20_000  # longer output is archived, and its two ends are returned

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kind = (int, float) if field.name == "seconds" else (int,)
            if type(value) not in kind or not 0 < value < math.inf:
                allowed = "a number" if float in kind else "a whole number"
                raise SettingsError(f"The script limit {field.name} is {value!r}; allowed: {allowed} above 0")


@dataclass(frozen=True, slots=True)
class CallRecord:
    name: str
    arguments: str  # the start of their JSON
    outcome: Literal["ok", "failed", "unfinished"] = "unfinished"

    @classmethod
    def of(cls, name: str, arguments: Json) -> CallRecord:
        text = json.dumps(arguments, ensure_ascii=False)
        shown = text if len(text) <= _ARGUMENT_CHARS else f"{text[:_ARGUMENT_CHARS]}…"
        return cls(name, shown.encode("utf-8", "replace").decode())

    def __str__(self) -> str:
        return f"{self.name}({self.arguments})" + ("" if self.outcome == "ok" else f" [{self.outcome}]")


@dataclass(frozen=True, slots=True)
class ScriptResult:
    output: str  # standard output and error, in the order written
    error: str  # a short traceback, or why the script was stopped; empty on success
    calls: tuple[CallRecord, ...]
    stopped: Stop | None = None
    archived_as: str | None = None

    @property
    def ok(self) -> bool:
        return not self.error

    @property
    def text(self) -> str:
        """The tool result to give the model."""
        words = load("scripts")["report"]
        if self.ok:
            return self.output or words["silent"]
        calls = "\n".join([words["calls"], *list_calls(self.calls)]) if self.calls else ""
        return "\n\n".join(filter(None, [self.output.rstrip("\n"), self.error, calls]))


def list_calls(calls: Sequence[CallRecord]) -> list[str]:
    """A numbered line for each call; those in the middle of a long list are counted by tool."""
    lines = [f"{number}. {call}" for number, call in enumerate(calls, 1)]
    middle = [call.name for call in calls[_CALLS_AT_EACH_END:-_CALLS_AT_EACH_END]]
    if len(middle) > 1:
        counts = ", ".join(f"{middle.count(name)} × {name}" for name in dict.fromkeys(middle))
        lines[_CALLS_AT_EACH_END:-_CALLS_AT_EACH_END] = [f"… {counts}"]
    return lines
