"""Every use that scripts make of Hermes' internals."""

from __future__ import annotations

import inspect
import sys
import threading
from collections.abc import Mapping
from typing import Any

from ....wire.values import Json
from ....wire.view import Tool
from ..internals import find, forget_reads

_CALL_IDS = ("task_id", "session_id", "turn_id", "api_request_id")
# In the registry, but only the agent's loop has what they need; `execute_code` would escape the script's limits.
_NEED_THE_AGENT = {"clarify", "read_terminal", "execute_code"}
_OUR_TOOLSET = "lean"


def stock_tools() -> frozenset[str]:
    """The tools that Hermes itself lets a script call."""
    return frozenset(find("SANDBOX_ALLOWED_TOOLS", "tools.code_execution_tool") or ())


def barred_options(tool_name: str) -> frozenset[str]:
    """The arguments that Hermes keeps from a script's call, since what they start would outlive the script."""
    if tool_name != "terminal":
        return frozenset()
    found = find("_TERMINAL_BLOCKED_PARAMS", "tools.code_execution_rpc", "tools.code_execution_tool")
    return frozenset(found or ("background", "pty"))


def works_from_a_script(tool_name: str) -> bool:
    """Tools of context engines and memory providers, and Tool Search's own three, are not in the registry."""
    from tools.registry import registry

    in_the_loop = {
        *_NEED_THE_AGENT,
        *(find("_AGENT_LOOP_TOOLS", "model_tools") or ()),
        *(find("INLINE_TOOL_EXECUTORS", "agent.inline_tool_executors") or ()),
    }
    return tool_name not in in_the_loop and registry.get_schema(tool_name) is not None


def is_mcp(tool_name: str) -> bool:
    from tools.registry import registry

    return str(registry.get_toolset_for_tool(tool_name)).startswith("mcp-")


def dispatch(tool_name: str, arguments: Json, call_info: Mapping[str, Any]) -> Any:
    """Through Hermes' hooks, middleware and approvals. It does not check the conversation's tool list.

    No `tool_call_id` goes along: by its absence other plugins know a result that the model will not see.
    """
    from model_tools import handle_function_call

    return handle_function_call(tool_name, arguments, **{key: call_info.get(key) for key in _CALL_IDS})


def allow_repeats(task_id: str) -> None:
    """Make Hermes answer the next read or search in full, where it would say "unchanged" or block a repetition."""
    forget_reads(task_id)
    if end_streak := find("notify_other_tool_call", "tools.file_tools_read_tracking", "tools.file_tools"):
        end_streak(task_id or "default")


def redact(text: str) -> str:
    """As Hermes does with what a script prints."""
    redactor = find("redact_sensitive_text", "agent.redact")
    return str(redactor(text)) if redactor else text


def execution_mode() -> str:
    """`project`, `strict`, or `remote` on any terminal backend but the local one."""
    terminal = find("_get_env_config", "tools.terminal_tool")
    if terminal and terminal().get("env_type", "local") != "local":
        return "remote"
    mode = find("_get_execution_mode", "tools.code_execution_tool")
    return "strict" if mode and mode() == "strict" else "project"


def deferred_tools(session_id: str) -> list[Tool] | None:
    """The tools behind Tool Search that this session may use; None where its scope cannot be learned."""
    from model_tools import get_tool_definitions
    from tools.registry import registry

    agent, in_scope = _calling_agent(session_id), find("scoped_deferrable_names", "tools.tool_search")
    if agent is None or in_scope is None:
        return None
    definitions = get_tool_definitions(
        enabled_toolsets=agent.enabled_toolsets,
        disabled_toolsets=agent.disabled_toolsets,
        quiet_mode=True,
        skip_tool_search_assembly=True,
    )
    names = {name for name in in_scope(definitions) if registry.get_toolset_for_tool(name) != _OUR_TOOLSET}
    schemas = (definition["function"] for definition in definitions)
    return [
        Tool(schema["name"], schema.get("description") or "", schema.get("parameters") or {})
        for schema in schemas
        if schema["name"] in names
    ]


def _calling_agent(session_id: str) -> Any:
    """Middleware is told no toolsets, and the config does not have those of `-t`, a subagent or a cron job.

    The agent that does is further up this stack. It is only read.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if "agent" in (*frame.f_code.co_varnames, *frame.f_code.co_freevars, *frame.f_code.co_cellvars):
            agent = frame.f_locals.get("agent")
            if hasattr(agent, "enabled_toolsets") and hasattr(agent, "disabled_toolsets"):
                return agent if (getattr(agent, "session_id", "") or "") == session_id else None
    return None


class StreamKeeper:
    """Gives the process its standard streams back after scripts that overlapped.

    Up to 0.19 Hermes points them at the null device for each call of a script, then restores what it found and closes
    the device. When two chats' calls overlap, one restores the other's closed file, and every later print fails.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running = 0
        self._streams = (sys.stdout, sys.stderr)

    def __enter__(self) -> None:
        with self._lock:
            if not self._running:
                self._streams = (sys.stdout, sys.stderr)
            self._running += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._running -= 1
            if getattr(sys.stdout, "closed", False):
                sys.stdout, sys.stderr = self._streams
