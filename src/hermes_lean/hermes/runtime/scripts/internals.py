"""What scripts ask of Hermes beyond its plugin contract. The names are in `internals_table.py`."""

from __future__ import annotations

import sys
import threading
from collections.abc import Mapping
from typing import Any

from ....core.conventions import CLARIFY_TOOL, HOST_SEARCH_TOOLS, SCRIPT_TOOL
from ....wire import read_tools
from ....wire.values import Json
from ....wire.view import Tool
from ... import internals_table as table
from ..internals import calling_agent, toolsets_of

_CALL_IDS = ("task_id", "session_id", "turn_id", "api_request_id")
# In the registry, but only the agent's loop has what they need; `execute_code` would escape the script's limits.
_NEED_THE_AGENT = {CLARIFY_TOOL, "read_terminal", SCRIPT_TOOL}
_OUR_TOOLSET = "lean"


def stock_tools() -> frozenset[str]:
    """The tools that Hermes itself lets a script call."""
    return frozenset(table.SCRIPT_TOOLS.find() or ())


def barred_options(tool_name: str) -> frozenset[str]:
    """The arguments that Hermes keeps from a script's call, since what they start would outlive the script."""
    if tool_name != "terminal":
        return frozenset()
    return frozenset(table.BARRED_TERMINAL_OPTIONS.find() or ("background", "pty"))


def works_from_a_script(tool_name: str) -> bool:
    """Whether `dispatch` can run a tool. It cannot run a context engine's, a memory provider's or Tool Search's."""
    registry = table.TOOL_REGISTRY.find()
    if not (registry and table.RUN_TOOL.find()):
        return False
    in_the_loop = {*_NEED_THE_AGENT, *(table.AGENT_LOOP_TOOLS.find() or ()), *(table.INLINE_TOOLS.find() or ())}
    in_the_loop.update(HOST_SEARCH_TOOLS)  # only the loop tells them which toolsets the session may use
    return tool_name not in in_the_loop and registry.get_schema(tool_name) is not None


def is_mcp(tool_name: str) -> bool:
    return toolsets_of([tool_name]).get(tool_name, "").startswith("mcp-")


def dispatch(tool_name: str, arguments: Json, call_info: Mapping[str, Any]) -> Any:
    """Runs a tool through Hermes' hooks, middleware and approvals. It does not check the conversation's tool list.

    No `tool_call_id` goes along: by its absence other plugins know a result that the model will not see.
    """
    ids = {key: call_info.get(key) for key in _CALL_IDS}
    return table.RUN_TOOL.require()(tool_name, arguments, **ids)


def execution_mode() -> str:
    """Where scripts run: `project`, `strict`, or `remote` on any terminal backend but the local one."""
    terminal_config = table.TERMINAL_CONFIG.find()
    if terminal_config and terminal_config().get("env_type", "local") != "local":
        return "remote"
    mode = table.SCRIPT_MODE.find()
    return "strict" if mode and mode() == "strict" else "project"


def deferred_tools(session_id: str) -> list[Tool] | None:
    """The tools behind Tool Search that this session may use, or None where its scope cannot be learned."""
    agent = calling_agent(session_id)
    define = table.TOOL_DEFINITIONS.find()
    in_scope = table.DEFERRABLE_IN_SCOPE.find()
    # None means "all" to Hermes, so a missing attribute must not be read as None.
    scope = (table.ENABLED_TOOLSETS, table.DISABLED_TOOLSETS)
    if not (define and in_scope and all(hasattr(agent, member.name) for member in scope)):
        return None
    definitions = define(
        enabled_toolsets=table.ENABLED_TOOLSETS.of(agent),
        disabled_toolsets=table.DISABLED_TOOLSETS.of(agent),
        quiet_mode=True,
        skip_tool_search_assembly=True,
    )
    names = {name for name, toolset in toolsets_of(in_scope(definitions)).items() if toolset != _OUR_TOOLSET}
    return [tool for tool in read_tools(definitions) if tool.name in names]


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
                sys.stdout = self._streams[0]
                sys.stderr = self._streams[1]
