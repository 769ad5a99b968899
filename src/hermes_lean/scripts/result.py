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

_CALLS_AT_EACH_END = 5  # of a long list: enough to see how a loop began and where it broke
_MAX_ARGUMENT_CHARS = 100  # enough to tell one call from the next


@dataclass(frozen=True, slots=True)
class Limits:
    """How much one script may do before it is stopped."""

    seconds: float = 300  # on the wall clock, so the time of tool calls counts
    calls: int = 500
    output_bytes: int = 5_000_000
    shown_chars: int = 20_000  # longer output is archived, and its two ends are returned

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kinds = (int, float) if field.name == "seconds" else (int,)
            if type(value) not in kinds or not 0 < value < math.inf:
                allowed = "a number" if float in kinds else "a whole number"
                raise SettingsError(f"The script limit {field.name} is {value!r}; allowed: {allowed} above 0")


@dataclass(frozen=True, slots=True)
class CallRecord:
    """One tool call that a script made, and how it ended."""

    name: str
    arguments: str  # the start of their JSON
    outcome: Literal["ok", "failed", "unfinished"] = "unfinished"

    @classmethod
    def of(cls, name: str, arguments: Json) -> CallRecord:
        text = json.dumps(arguments, ensure_ascii=False)
        if len(text) > _MAX_ARGUMENT_CHARS:
            text = f"{text[:_MAX_ARGUMENT_CHARS]}…"
        return cls(name, text.encode("utf-8", "replace").decode())

    def __str__(self) -> str:
        call = f"{self.name}({self.arguments})"
        return call if self.outcome == "ok" else f"{call} [{self.outcome}]"


@dataclass(frozen=True, slots=True)
class ScriptResult:
    """What a script printed, which calls it made, and how it ended."""

    output: str  # standard output and error, in the order written
    error: str  # a short traceback, or why the script was stopped; empty on success
    calls: tuple[CallRecord, ...]
    stopped: Stop | None = None
    archived_as: str | None = None  # the id of the whole output, where `output` has only its two ends

    @property
    def ok(self) -> bool:
        return not self.error

    @property
    def text(self) -> str:
        """The tool result to give the model."""
        texts = load("scripts")["report"]
        if self.ok:
            return self.output or texts["silent"]
        parts = [self.output.rstrip("\n"), self.error]
        if self.calls:
            parts.append("\n".join([texts["calls"], *list_calls(self.calls)]))
        return "\n\n".join(filter(None, parts))


def list_calls(calls: Sequence[CallRecord]) -> list[str]:
    """A numbered line for each call; those in the middle of a long list are counted by tool."""
    lines = [f"{number}. {call}" for number, call in enumerate(calls, 1)]
    middle = [call.name for call in calls[_CALLS_AT_EACH_END:-_CALLS_AT_EACH_END]]
    if len(middle) > 1:
        counts = ", ".join(f"{middle.count(name)} × {name}" for name in dict.fromkeys(middle))
        lines[_CALLS_AT_EACH_END:-_CALLS_AT_EACH_END] = [f"… {counts}"]
    return lines
