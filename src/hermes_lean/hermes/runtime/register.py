"""Connects the engine to Hermes' plugin surface."""

from __future__ import annotations

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from ...core.loading.own_tools import own_tools
from ...core.wording import Wording
from ...invocation import command
from .. import ISOLATED, NOT_SET_UP
from ..internals_table import HOOK_NAMES
from . import connectors, internals
from .context_engine import LeanContextEngine
from .registry import ProfileRegistry
from .replies import unanswered
from .slash import SlashCommands

log = logging.getLogger("hermes_lean")

TOOLSET = "lean"
_RESUME_FLAGS = ("--resume", "-r", "--continue", "-c")
_START_SECONDS = 60  # that the CLI may take to start
_LOOK_SECONDS = 0.25
_ISOLATED_PROCESS = "HERMES_PLUGIN_HOST_PROCESS"  # Hermes sets this in the process that it runs isolated plugins in


def register(ctx: Any) -> None:
    """Registers our middleware, hooks, slash commands, context engine and tools."""
    if not hasattr(ctx, "register_middleware"):
        log.warning("hermes-lean needs Hermes 0.17 or later; use `%s`", command("proxy"))
        return
    if os.environ.get(_ISOLATED_PROCESS) == "1":
        # Our context engine would hold back Hermes' own compaction while nothing trims the request.
        log.warning("hermes-lean: %s", ISOLATED)
        ctx.register_command("lean", lambda _line: ISOLATED, "Say why hermes-lean is off")
        return
    if internals.lacks_setup() and "lean" not in sys.argv:  # Hermes may refuse the model before any hook of ours runs
        print(NOT_SET_UP, file=sys.__stderr__)  # later releases load us in a thread, while `-z` mutes sys.stderr
    profiles = ProfileRegistry(ctx)
    middleware = _LateMiddleware(profiles)
    slash = SlashCommands(profiles)

    def on_subagent(**arguments: Any) -> None:
        slash.on_subagent(**arguments)
        middleware.on_subagent(**arguments)

    ctx.register_middleware("llm_execution", middleware.on_request)
    ctx.register_middleware("tool_execution", middleware.on_tool)
    ctx.register_hook("pre_llm_call", middleware.on_turn_start)
    ctx.register_hook("transform_llm_output", middleware.on_final_text)
    ctx.register_hook("pre_gateway_dispatch", slash.on_gateway_event)
    ctx.register_hook("subagent_start", on_subagent)
    later_hooks = {
        "on_session_delete": middleware.on_session_delete,
        "post_auxiliary_call": middleware.on_auxiliary_call,
    }
    for hook in sorted(later_hooks.keys() & (HOOK_NAMES.find() or ())):  # Hermes warns of one that it does not know
        ctx.register_hook(hook, later_hooks[hook])
    ctx.register_command("lean", slash.lean, "Show or control what hermes-lean sends", "status|on|off|reset|pin|unpin")
    ctx.register_command("router", slash.router, "The same as /lean", "status|on|off|reset")
    ctx.register_context_engine(LeanContextEngine(profiles))
    for name, tool in own_tools(Wording()).items():
        # Registered so that Hermes accepts their calls. Middleware answers them, since it knows the conversation.
        schema = {"name": name, "description": tool.description, "parameters": tool.parameters}
        ctx.register_tool(name, TOOLSET, schema, unanswered)
    connectors.register()
    if any(argument.partition("=")[0] in _RESUME_FLAGS for argument in sys.argv):
        threading.Thread(target=_read_ahead_once_started, args=(profiles,), name="lean-resume", daemon=True).start()


def _read_ahead_once_started(profiles: ProfileRegistry) -> None:
    """Hermes tells no plugin that its CLI has opened an earlier session, so this looks out for that."""
    deadline = time.monotonic() + _START_SECONDS
    while not (cli := internals.interactive_cli()):
        if time.monotonic() > deadline:
            return
        time.sleep(_LOOK_SECONDS)
    try:
        from . import pauses

        pauses.after_start_of_cli(profiles.get(), cli)
    except Exception:
        log.debug("hermes-lean: nothing was read ahead", exc_info=True)


class _LateMiddleware:
    """Stands in for `Middleware` until the first turn: Hermes loads its plugins for every command."""

    def __init__(self, profiles: ProfileRegistry) -> None:
        self._profiles = profiles
        self._lock = threading.Lock()
        self._middleware: object = None

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def callback(**arguments: Any) -> Any:
            with self._lock:
                if self._middleware is None:
                    from .middleware import Middleware

                    self._middleware = Middleware(self._profiles)
            return getattr(self._middleware, name)(**arguments)

        callback.__name__ = name
        return callback
