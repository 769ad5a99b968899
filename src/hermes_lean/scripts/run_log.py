"""Records the calls of one script and enforces its limits, in the same way for every mode."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ..core.data import load
from ..core.tools.signatures import exported_names
from ..errors import LeanError
from ..wire.view import Tool
from .failures import remedy, short_traceback
from .result import CallRecord, Limits, Mode, ScriptResult, Stop
from .rpc import CallRefused, ToolCall, parsed

LoadArchived = Callable[[str], str | None]  # from a result's id to its text, or None
SaveOutput = Callable[[str], str]  # archives a text and returns its id


class RunLog:
    """The calls that one script has made, and why it was stopped.

    A runner calls `admit` before each tool call and `settle` after it, from any thread, and `close` at the end.
    """

    def __init__(
        self,
        tools: Iterable[Tool],
        mode: Mode,
        limits: Limits,
        load_archived: LoadArchived | None,
        save_output: SaveOutput | None,
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.mode = mode
        self.limits = limits
        self.stopped: Stop | None = None
        self._load_archived = load_archived
        self._save_output = save_output
        self._calls: list[CallRecord] = []
        self._open = True
        self._lock = threading.RLock()

    def stop(self, reason: Stop) -> None:
        """Mark the script as stopped. Of several reasons, the first stands."""
        with self._lock:
            self.stopped = self.stopped or reason

    def admit(self, call: ToolCall) -> int:
        """Record a call that is about to run, and return its number for `settle`. Raises if it may not run."""
        if call.name not in self.tools:
            raise CallRefused.because("unknown", name=call.name)
        with self._lock:
            if len(self._calls) >= self.limits.calls:
                self.stop("calls")
            if self.stopped or not self._open:
                raise CallRefused("The script has ended.")
            self._calls.append(CallRecord.of(call.name, call.arguments))
            return len(self._calls) - 1

    def settle(self, number: int, *, ok: bool) -> None:
        """Record how an admitted call ended."""
        self._calls[number] = replace(self._calls[number], outcome="ok" if ok else "failed")

    def load(self, result_id: str) -> Any:
        """The archived result that the script asked for with `load_result`."""
        text = self._load_archived(result_id) if self._load_archived else None
        if text is None:
            raise CallRefused.because("no_result", id=result_id)
        return parsed(text)

    def close(self, printed: bytes, failure: str) -> ScriptResult:
        """End the run and return its result. `failure` is the script's traceback, or empty."""
        with self._lock:
            self._open = False
        if len(printed) > self.limits.output_bytes:
            self.stop("output")
        if self.stopped:
            error = load("scripts")["stopped"][self.stopped].format(limits=self.limits)
        else:
            advice = remedy(failure, self.mode, exported_names(self.tools).values())
            error = f"{short_traceback(failure)}\n{advice}".strip()
        output, archived_as = self._shown(printed[: self.limits.output_bytes].decode("utf-8", "replace"))
        return ScriptResult(output, error, tuple(self._calls), self.stopped, archived_as)

    def _shown(self, output: str) -> tuple[str, str | None]:
        """The output to show, and its id if it was archived. It is shortened only once it is safe in the archive."""
        shown = self.limits.shown_chars
        if len(output) <= shown or not self._save_output:
            return output, None
        try:
            result_id = self._save_output(output)
        except LeanError:
            return output, None
        gap = load("scripts")["report"]["omitted"].format(count=len(output) - shown, id=result_id)
        return f"{output[: shown // 2]}\n{gap}\n{output[shown // 2 - shown :]}", result_id
