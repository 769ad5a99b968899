"""What the request path uses of Hermes beyond its plugin contract. Each use is detected, and has an answer without."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ...wire.values import Json

# A repeated read answers "unchanged" until these are called. Releases differ in which exist.
_READ_CACHES = (
    ("tools.file_tools_read_tracking", "reset_file_dedup"),
    ("tools.skills_tool_dedup", "reset_skill_view_dedup"),
    ("tools.file_tools", "reset_file_dedup"),
)


@cache
def find(name: str, *modules: str) -> Any:
    """The attribute from the first of these modules that has it, or None. Releases move and add them."""
    for module in modules:
        with suppress(ImportError, AttributeError):
            return getattr(importlib.import_module(module), name)
    return None


def _loaded(name: str, module: str) -> Any:
    """Only where Hermes has imported the module itself."""
    return vars(sys.modules[module]).get(name) if module in sys.modules else None


def home() -> Path:
    """Asked at each use, since one gateway serves several profiles."""
    if current := find("get_hermes_home", "hermes_constants"):
        return Path(current())
    return Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes")


def written_config() -> Json:
    """config.yaml without Hermes' defaults, which are tuned to its own compressor."""
    read = find("read_raw_config", "hermes_cli.config")
    return dict(read()) if read else {}


def secret(variable: str) -> str:
    scoped = find("get_secret", "agent.secret_scope")
    return str((scoped(variable) if scoped else os.environ.get(variable)) or "") if variable else ""


def toolsets_of(tools: Iterable[str]) -> dict[str, str]:
    registry = find("registry", "tools.registry")
    return {name: toolset for name in tools if (toolset := registry.get_toolset_for_tool(name))} if registry else {}


def model_window(model: str, base_url: str, provider: str) -> int:
    """Hermes' own idea of the window, for when our engine is not the active one and so was not told."""
    look_up = find("get_model_context_length", "agent.model_metadata")
    return int(look_up(model, base_url=base_url, provider=provider) or 0) if look_up else 0


def forget_reads(task_id: str) -> None:
    for module, name in _READ_CACHES:
        if reset := _loaded(name, module):
            reset(task_id or "default")


def in_side_run() -> bool:
    """Background review and side questions run under their parent's session id, and must leave no trace in it."""
    restricted = getattr(_loaded("_thread_tool_whitelist", "hermes_cli.plugins"), "allowed", None) is not None
    is_review = _loaded("is_background_review", "tools.skill_provenance")
    return restricted or bool(is_review and is_review())


def results_are_transformed() -> bool:
    has_hook = _loaded("has_hook", "hermes_cli.plugins")
    return not has_hook or bool(has_hook("transform_tool_result"))


def interactive_cli() -> Any:
    manager = _loaded("get_plugin_manager", "hermes_cli.plugins")
    return getattr(manager(), "_cli_ref", None) if manager else None


def terminal_ui_sessions() -> list[str] | None:
    """The open sessions, where this process serves the TUI or the desktop app."""
    sessions = _loaded("_sessions", "tui_gateway.server")
    if not sessions:
        return None
    return [str(getattr(s.get("agent"), "session_id", None) or s.get("session_key")) for s in list(sessions.values())]


def bound_session() -> str:
    """The id of the latest agent of this thread, or else of this process."""
    read = find("get_session_env", "gateway.session_context")
    return str(read("HERMES_SESSION_ID")) if read else ""


def is_bound_chat(gateway: Any, source: Any) -> bool:
    read = find("get_session_env", "gateway.session_context")
    return bool(read and read("HERMES_SESSION_KEY") == gateway._session_key_for_source(source))


def gateway_session(gateway: Any, source: Any) -> tuple[str, Path]:
    """The session of the chat that an event came from, or "" before its first message; and its profile's home."""
    store, key = gateway.session_store, gateway._session_key_for_source(source)
    if hasattr(store, "peek_session_id"):
        session = store.peek_session_id(key)
    else:
        store._ensure_loaded()
        session = getattr(store._entries.get(key), "session_id", None)
    shared = getattr(getattr(gateway, "config", None), "multiplex_profiles", False)
    return str(session or ""), Path(gateway._resolve_profile_home_for_source(source)) if shared else home()
