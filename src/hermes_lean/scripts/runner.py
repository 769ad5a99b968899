"""Runs a script to its end, in any mode."""

from __future__ import annotations

import contextvars
import queue
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from typing import Any, get_args

from ..errors import SettingsError
from ..wire.values import Json
from ..wire.view import Tool
from .process import run_in_process
from .result import Limits, Mode, ScriptResult
from .rpc import ToolCall, error_reply
from .run_log import LoadArchived, RunLog, SaveOutput
from .sandbox import SandboxScript

_POLL_SECONDS = 0.05  # how soon a caller that waits for a tool learns that the script has timed out


def run_script(
    code: str,
    tools: Iterable[Tool],
    call: Callable[[str, Json], Any],
    *,
    mode: Mode = "sandbox",
    limits: Limits | None = None,
    load_archived: LoadArchived | None = None,
    archive: SaveOutput | None = None,
) -> ScriptResult:
    """Run `code` once. It imports `tools` from `hermes_tools`, and `call(name, arguments)` carries each call out.

    `call` runs on other threads, on several at once if the script uses threads. What it raises reaches the script
    as a ToolError. `load_archived(id)` serves `load_result`; `archive(text)` keeps long output and returns its id.
    """
    if mode not in get_args(Mode):
        raise SettingsError(f"The script mode is {mode!r}; allowed: {' | '.join(get_args(Mode))}")
    limits = limits or Limits()
    if mode != "sandbox":
        return run_in_process(code, RunLog(tools, mode, limits, load_archived, archive), call)
    with closing(SandboxScript(code, tools, limits=limits, load_archived=load_archived, archive=archive)) as script:
        step = script.start()
        while isinstance(step, ToolCall):
            step = _carry_out(step, call, script)
        return step


def _carry_out(step: ToolCall, call: Callable[[str, Json], Any], script: SandboxScript) -> ToolCall | ScriptResult:
    """Make one call, give its outcome to the script, and return the script's next step.

    The call runs on another thread, so that a tool that hangs cannot hold the caller beyond the time limit.
    """
    outcomes: queue.SimpleQueue[Json] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcomes.put({"result": call(step.name, step.arguments)})
        except Exception as error:  # noqa: BLE001  # whatever the host's tool raised is the script's to handle
            outcomes.put(error_reply(error))

    threading.Thread(target=contextvars.copy_context().run, args=(work,), name="lean-script", daemon=True).start()
    while not script.result:
        with suppress(queue.Empty):
            outcome = outcomes.get(timeout=_POLL_SECONDS)
            if "error" in outcome:
                return script.fail(outcome["error"])
            return script.resume(outcome["result"])
    return script.result
