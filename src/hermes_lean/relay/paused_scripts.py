"""Scripts whose tool calls go to the client, one in each reply, while the script waits here for the result."""

from __future__ import annotations

import json
import os
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core import data
from ..core.history.identity import plain_id
from ..core.language import authors
from ..scripts import Limits, SandboxScript, ScriptResult, ToolCall
from ..wire.view import Call, Role, Tool, WireMessage

_STEP_ID = re.compile(r"call_?lean([0-9a-f]{16})n\d+")  # some clients take the underscore out
_MAX_WAITING = 64  # scripts; each holds a process


def script_tool(name: str) -> Tool:
    """The tool through which the model runs a script."""
    words = data.load("rounds")["script"]
    code = {"type": "string", "description": words["code"]}
    return Tool(name, words["description"], {"type": "object", "properties": {"code": code}, "required": ["code"]})


def script_of(call_id: str) -> str:
    """The id of the script that made a call; empty for a call of the model's."""
    found = _STEP_ID.fullmatch(call_id)
    return found[1] if found else ""


@dataclass
class Run:
    """One script. `start` and `go_on` give the call that the client is to make next, or the result for the model."""

    sandbox: SandboxScript
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    usage: Any = None  # of the model's latest request, which is still the size of the client's context
    _steps: int = 0
    _waiting: Call | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def start(self) -> Call | str:
        return self._took(self.sandbox.start())

    def go_on(self, news: Sequence[WireMessage]) -> Call | str:
        """Hand the script the result that it waits for. `news` is what the client added since the latest reply."""
        with self._lock:
            if self.sandbox.result or not self._waiting or any(map(_interrupts, news)):
                return self.sandbox.close().text
            waiting = plain_id(self._waiting.id)
            result = next((message for message in news if plain_id(message.call_id) == waiting), None)
            if result is None:  # the reply with this call never reached the client
                return self._waiting
            if result.is_error:
                return self._took(self.sandbox.fail(result.text))
            return self._took(self.sandbox.resume(result.text))

    def _took(self, step: ToolCall | ScriptResult) -> Call | str:
        if isinstance(step, ScriptResult):
            return step.text
        self._steps += 1
        self._waiting = Call(f"call_lean{self.id}n{self._steps}", step.name, json.dumps(step.arguments))
        return self._waiting


class Scripts:
    """The scripts that are waiting for a client. Of too many, the oldest is ended."""

    def __init__(self, seconds: float) -> None:
        self._limits = Limits(seconds=seconds)
        self._runs: OrderedDict[str, Run] = OrderedDict()
        self._lock = threading.Lock()
        SandboxScript("", ())  # says now, and not in the middle of a conversation, that the extra is missing

    def open(self, code: str, tools: Sequence[Tool], load_archived: Callable[[str], str | None]) -> Run:
        run = Run(SandboxScript(code, tools, limits=self._limits, load_archived=load_archived))
        with self._lock:
            self._runs[run.id] = run
            oldest = self._runs.popitem(last=False)[1] if len(self._runs) > _MAX_WAITING else None
        if oldest:
            oldest.sandbox.close()
        return run

    def find(self, script: str) -> Run | None:
        return self._runs.get(script)

    def end(self, script: str) -> None:
        with self._lock:
            run = self._runs.pop(script, None)
        if run:
            run.sandbox.close()

    def close(self) -> None:
        for script in list(self._runs):
            self.end(script)


def _interrupts(message: WireMessage) -> bool:
    """Whether the user has spoken, perhaps to say stop, which the script cannot hear."""
    if message.role is not Role.USER:
        return False
    return bool(message.media or authors.words_of(message.text, authors.split(Role.USER, message.text)))
