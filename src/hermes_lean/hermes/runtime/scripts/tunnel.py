"""Lets a script in Hermes' `execute_code` call every tool of its conversation.

Hermes still runs the script, with its own approval, modes, limits and backends. The script's calls come back through
`tool_execution` middleware, on a thread to which Hermes has copied the context of the `execute_code` call. A context
variable therefore ties each call to its conversation, and nothing that a script sends can name another.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from ....scripts.child.tunnel import ENVELOPE
from ....scripts.rpc import error_reply
from ....wire.values import Json
from .internals import StreamKeeper
from .run import ScriptRun, ScriptScope

NextCall = Callable[[Json], Any]
_log = logging.getLogger(__name__)


class _Unpacked:
    """Hermes is dispatching the call that the tunnel tool held, which will pass the middleware in its turn."""


_caller: ContextVar[ScriptRun | _Unpacked | None] = ContextVar("hermes_lean_script", default=None)


class ScriptTunnel:
    """The middleware's entry: it gives each call of `execute_code` to `run`, and every other call to `intercept`."""

    def __init__(self) -> None:
        self._streams = StreamKeeper()

    def run(self, args: Json, next_call: NextCall, scope: ScriptScope, **call_info: Any) -> Any:
        """Have Hermes run a call of `execute_code` with the script extended, and return its result."""
        run = ScriptRun(scope, call_info)
        code = args.get("code")
        try:
            if isinstance(code, str):
                args = {**args, "code": run.extend(code)}
        except Exception as error:  # noqa: BLE001  # the script still runs, held to its conversation's tools
            _log.exception("Cannot extend a script")
            scope.report(f"Scripts reach only Hermes' own tools: {error}")
        try:
            with self._streams:
                return run.explain(_call_as(run, next_call, args))
        finally:
            run.close()

    def intercept(self, tool_name: str, args: Json, next_call: NextCall, **call_info: Any) -> Any:
        """The result of a call that a script made; None for any other call."""
        caller = _caller.get()
        if isinstance(caller, _Unpacked):
            return _call_as(None, next_call, args)
        if caller is None:
            return json.dumps({"error": "The script has ended."}) if ENVELOPE in args else None
        # Nothing may be raised from here: Hermes would skip this middleware and run the tool unchecked.
        try:
            if ENVELOPE in args:
                return json.dumps(_call_as(_Unpacked(), caller.answer, args[ENVELOPE]))
            return caller.call(tool_name, args, lambda: _call_as(None, next_call, args))
        except Exception as error:  # noqa: BLE001
            return json.dumps(error_reply(getattr(error, "original", error)))


def _call_as(caller: ScriptRun | _Unpacked | None, function: Callable[[Any], Any], argument: Any) -> Any:
    """Call `function` with `caller` as the maker of any tool call inside it.

    A tool itself runs as None: an agent that it starts is not the script.
    """
    token = _caller.set(caller)
    try:
        return function(argument)
    finally:
        _caller.reset(token)
