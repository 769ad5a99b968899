"""The `sandbox` mode: pydantic-monty, with no files, network or environment, paused at each tool call."""

from __future__ import annotations

import json
import os
import signal
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from types import ModuleType
from typing import Any

from ..errors import LeanError
from ..wire.values import Json
from ..wire.view import Tool
from .result import Limits, ScriptResult, Stop
from .rpc import LoadResult, ToolCall, decode, error_reply, parsed
from .run_log import LoadArchived, RunLog, SaveOutput
from .stubs import module_source

_PREAMBLE = "from _hermes_transport import send as _send\nToolError = RuntimeError"
_MAX_MEMORY_BYTES = 512 * 2**20  # room for large results, while a runaway script cannot exhaust the machine


class SandboxScript:
    """A script that hands each tool call to its caller, and waits.

    `start`, `resume` and `fail` run it up to its next `ToolCall` or its `ScriptResult`. They block, and any thread
    may call them. The time limit also runs while the script waits, so one that nobody resumes ends by itself and
    frees its worker process. From then on `result` is set, and `resume` returns it.
    """

    def __init__(
        self,
        code: str,
        tools: Iterable[Tool],
        *,
        limits: Limits | None = None,
        load_archived: LoadArchived | None = None,
        archive: SaveOutput | None = None,
    ) -> None:
        self.result: ScriptResult | None = None
        self._monty = _import_monty()
        self._code = code
        self._log = RunLog(tools, "sandbox", limits or Limits(), load_archived, archive)
        self._printed = bytearray()
        self._waiting: tuple[Any, int] | None = None  # the paused interpreter, and the call's number in the log
        self._resources = ExitStack()
        self._turn = threading.RLock()  # held while the script runs
        self._halted = threading.Event()
        self._worker: int | None = None  # the id of the process that runs the script

    def start(self) -> ToolCall | ScriptResult:
        """Run the script up to its first tool call, or to its end."""
        with self._turn:
            if self._worker or self.result:
                raise LeanError("A script runs only once.")
            return self._run(None)

    def resume(self, result: Any) -> ToolCall | ScriptResult:
        """Answer the waiting call. Text that holds JSON reaches the script parsed."""
        return self._answer({"result": parsed(result)})

    def fail(self, message: str) -> ToolCall | ScriptResult:
        """Answer the waiting call with a ToolError."""
        return self._answer({"error": message})

    def close(self) -> ScriptResult:
        """End the script now, unless it has ended."""
        return self._end("cancelled")

    def _answer(self, reply: Json) -> ToolCall | ScriptResult:
        with self._turn:
            if self.result:
                return self.result
            if not self._waiting:
                raise LeanError("The script is not waiting for a tool result.")
            paused, number = self._waiting
            self._waiting = None
            self._log.settle(number, ok="result" in reply)
            return self._run(paused, reply)

    def _run(self, paused: Any, reply: Json | None = None) -> ToolCall | ScriptResult:
        """Run the script, from its start or with `reply` to its waiting call, until it calls a tool or ends."""
        monty = self._monty
        try:
            paused = _resume(paused, reply) if reply else self._launch()
            while not isinstance(paused, monty.MontyComplete) and not self._log.stopped:
                name = getattr(paused, "function_name", "")
                if name == "_hermes_transport.send":
                    outcome = self._take(paused)
                    if isinstance(outcome, ToolCall):
                        return outcome
                    if not self._log.stopped:
                        paused = _resume(paused, outcome)
                elif name in ("time.sleep", "asyncio.sleep"):
                    self._halted.wait(min(paused.args[0], self._log.limits.seconds))
                    paused = paused.resume({"return_value": None})
                else:
                    paused = paused.resume_auto()
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            return self._finish(error.display())
        except monty.MontyError as error:
            return self._finish(f"The sandbox failed: {error}")
        except BaseException:
            self.close()
            raise
        return self._finish("")

    def _launch(self) -> Any:
        """Start the worker process and the timer, and run the script to its first pause."""
        monty = self._monty
        seconds = self._log.limits.seconds
        pool = self._resources.enter_context(monty.Monty(min_processes=0, max_processes=1))
        checkout = pool.checkout(
            # The worker's own clock matters only if this process dies and the timer with it.
            limits={"max_memory": _MAX_MEMORY_BYTES, "max_suspensions": 2**31, "max_feed_duration_secs": seconds + 1},
            os_policy={"sleep": "call_host"},
            # Never called: the script pauses there instead.
            external_modules={"_hermes_transport": monty.ExternalModule({"send": lambda request: None})},
        )
        session = self._resources.enter_context(checkout)
        self._worker = session.worker_pid
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self._end, ["time"])
        timer.daemon = True
        timer.start()
        self._resources.callback(timer.cancel)
        return session.feed_start(self._code, print_callback=self._print, os=self._read_stubs)

    def _take(self, paused: Any) -> ToolCall | Json:
        """The call that the script now waits for, or the reply to a request that needs no tool."""
        try:
            request = decode(json.dumps(paused.args[0]).encode())
            if isinstance(request, LoadResult):
                return {"result": self._log.load(request.id)}
            self._waiting = (paused, self._log.admit(request))
        except Exception as error:  # noqa: BLE001  # whatever the host's archive raised is the script's to handle
            return error_reply(error)
        return request

    def _read_stubs(self, name: str, args: tuple[Any, ...], **_: Any) -> Any:
        """Answer the sandbox's request for a file. The source of `hermes_tools` is the only one that it can read."""
        if name == "Path.read_text" and str(args[0]) == "/hermes_tools.py":
            return module_source(self._log.tools.values(), _PREAMBLE)
        return self._monty.NOT_HANDLED

    def _print(self, _stream: str, text: str) -> None:
        if not self._log.stopped:
            self._printed += text.encode()
            if len(self._printed) > self._log.limits.output_bytes:
                self._halt("output")

    def _halt(self, reason: Stop) -> None:
        """Make the thread that runs the script return. Only killing the worker interrupts a busy one."""
        self._log.stop(reason)
        self._halted.set()
        worker = self._worker
        self._worker = None
        if worker:
            with suppress(OSError):
                os.kill(worker, getattr(signal, "SIGKILL", signal.SIGTERM))

    def _end(self, reason: Stop) -> ScriptResult:
        if not self.result:
            self._halt(reason)
        with self._turn:
            return self._finish("")

    def _finish(self, failure: str) -> ScriptResult:
        if not self.result:
            self._worker = None
            self._waiting = None
            self._resources.close()
            self.result = self._log.close(bytes(self._printed), failure)
            self._printed.clear()
        return self.result


def _resume(paused: Any, reply: Json) -> Any:
    """Give a reply to the paused interpreter, and run it to its next pause.

    The reply goes through JSON, as in the other modes. The sandbox's strings cannot hold a lone surrogate.
    """
    try:
        reply = json.loads(json.dumps(reply, ensure_ascii=False, default=str).encode("utf-8", "replace"))
    except (TypeError, ValueError, RecursionError) as error:
        reply = error_reply(error)
    if "error" in reply:
        return paused.resume({"exception": RuntimeError(reply["error"])})
    return paused.resume({"return_value": reply["result"]})


def _import_monty() -> ModuleType:
    try:
        import pydantic_monty
    except ImportError:
        raise LeanError(
            "The sandbox mode needs pydantic-monty (the extra `sandbox`): pip install pydantic-monty"
        ) from None
    return pydantic_monty
