"""What the request path asks of Hermes beyond its plugin contract. Each function has an answer where Hermes has none.

The names that they look up, and what is lost without each, are in `internals_table.py`.
"""

from __future__ import annotations

import inspect
import logging
import os
import threading
from collections.abc import Callable, Iterable
from datetime import tzinfo
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from ...terminal_text import printable
from ...wire.values import Json, as_text
from ...wire.view import Call
from .. import internals_table as table
from ..config import lookup
from ..redaction import as_stored
from .ties import persons

log = logging.getLogger("hermes_lean")

_LISTED_UNDER = {"browser-use": "browser"}  # for users and models, as `hermes tools` has it
_DIM = "\x1b[2m"
_PLAIN = "\x1b[0m"
_ASKING_THREADS = ("auto-title", "bg-review", "lean-summary")
_PLATFORMS_WITH_STATUS_BAR = ("tui", "desktop")  # elsewhere, a status would be posted as a chat message


def home() -> Path:
    """The current profile's home. It is asked for at each use, since one gateway serves several profiles."""
    current = table.HOME.find()
    if current:
        return Path(current())
    return Path(os.environ.get("HERMES_HOME") or Path.home() / ".hermes")


def written_config() -> Json:
    """config.yaml without Hermes' defaults, which are tuned to its own compressor."""
    read = table.RAW_CONFIG.find()
    return dict(read()) if read else {}


def timezone() -> tzinfo | None:
    """The time zone that the user has set in Hermes, if any."""
    read = table.TIMEZONE.find()
    return read() if read else None


def lacks_setup() -> bool:
    """Whether Hermes still has its own context engine. A third one is the user's choice."""
    return lookup(written_config(), ("context", "engine"), None) in (None, "", "compressor")


def secret(variable: str) -> str:
    """The value of a key for the current profile. Hermes has loaded .env; the plugin never opens it."""
    if not variable:
        return ""
    read = table.SECRET.find() or os.environ.get
    return str(read(variable) or "")


def toolsets_of(tools: Iterable[str]) -> dict[str, str]:
    """The toolset of each of these tools that Hermes has registered."""
    registry = table.TOOL_REGISTRY.find()
    if not registry:
        return {}
    toolsets = {name: registry.get_toolset_for_tool(name) for name in tools}
    return {name: _LISTED_UNDER.get(toolset, toolset) for name, toolset in toolsets.items() if toolset}


def model_window(model: str, base_url: str, provider: str) -> int:
    """Hermes' own idea of the window, or 0. It is for when our engine is not the active one, and so was not told."""
    look_up = table.MODEL_WINDOW.find()
    return int(look_up(model, base_url=base_url, provider=provider) or 0) if look_up else 0


def calling_agent(session_id: str) -> Any:
    """The agent whose request or tool call is being handled, or None. It must only be read.

    Middleware is not given the agent, and config.yaml does not have what a flag, a subagent or a cron job set on it.
    Later releases have a public way to it. In the others it is taken from further up this stack.
    """
    current = table.CURRENT_AGENT.if_loaded()
    agent = (current() if current else None) or _agent_on_stack()
    return agent if agent and (agent.session_id or "") == session_id else None


def _agent_on_stack() -> Any:
    agent_class = table.AGENT.if_loaded()
    frame = inspect.currentframe()
    while frame and agent_class:
        code = frame.f_code
        if "agent" in code.co_varnames or "agent" in code.co_cellvars or "agent" in code.co_freevars:
            candidate = frame.f_locals.get("agent")
            if isinstance(candidate, agent_class):
                return candidate
        frame = frame.f_back
    return None


def on_behalf_of(agent: Any, work: Callable[[], None]) -> None:
    """Do work in another thread than the agent's, such that `calling_agent` finds it here."""
    work()


def is_asking_aside() -> bool:
    """Whether the model is being asked for a title, a review or our summary. Most such requests bypass middleware."""
    return any(thread.name in _ASKING_THREADS for thread in threading.enumerate())


def stored_history(holder: Any) -> list[Json]:
    """The messages that state.db has for the session of an agent or of the CLI."""
    history = table.SESSION_DB.of(holder).get_messages_as_conversation(holder.session_id)
    return [message for message in history if message.get("role") != "session_meta"]


def stored_system_prompt(holder: Any) -> str:
    """The system prompt that state.db has for the session of an agent or of the CLI."""
    return as_text(table.SESSION_DB.of(holder).get_session(holder.session_id).get("system_prompt"))


def next_system_prompt(agent: Any) -> str:
    """The system prompt of the agent's next request. Hermes builds a stored one anew if it names another model."""
    prompt = table.CACHED_PROMPT.of(agent) or stored_system_prompt(agent)
    if f"Model: {agent.model}" not in prompt.splitlines():
        prompt = "\n\n".join(filter(None, table.PROMPT_TIERS.require()(agent).values()))
    return f"{prompt}\n\n{agent.ephemeral_system_prompt or ''}"


def request_of(agent: Any, messages: list[Json]) -> Json:
    """The request that the agent would make of these chat messages, in its provider's format."""
    return dict(table.BUILD_REQUEST.of(agent)(messages))


def tools_of_cli(cli: Any) -> list[Json]:
    """The tools that the CLI will give its agent, as far as they are registered by now."""
    return list(table.TOOL_DEFINITIONS.require()(enabled_toolsets=cli.enabled_toolsets, quiet_mode=True))


def calling_person(session_id: str, platform: str) -> str:
    """Whom the calling agent is talking to, as `persons.py` names them."""
    agent = calling_agent(session_id)
    if agent is None:
        return persons.NOBODY
    members = (table.AGENT_SENDER, table.AGENT_CHAT, table.AGENT_CHAT_TYPE)
    person = persons.person_of(platform, *(member.of(agent) for member in members))
    return persons.at_command_line() if person == persons.OWNER else person


def iteration_limit(session_id: str) -> int | None:
    """How many requests the calling agent may make in one turn, or None where that cannot be learned."""
    limit = table.MAX_ITERATIONS.of(calling_agent(session_id))
    if isinstance(limit, int):
        return limit
    _warn_once(f"the agent's iteration limit is not known, so {table.MAX_ITERATIONS.lost}")
    return None


def memory_before_compaction(session_id: str, messages: Callable[[], list[Json]]) -> str:
    """Tells the memory provider of a compaction, and returns what it wants kept, with secrets redacted.

    `messages` is called only where there is a provider.
    """
    manager = table.AGENT_MEMORY.of(calling_agent(session_id))
    if manager is None:
        return ""
    history = messages()
    try:
        text = as_text(manager.on_pre_compress(history))
    except Exception:  # another plugin's fault must not stop the compaction
        log.warning("hermes-lean: the memory provider failed before a compaction", exc_info=True)
        return ""
    sanitise = table.SANITISE_MEMORY.find() or as_stored
    return str(sanitise(text))


def chat_client(session_id: str) -> Any:
    """The calling agent's OpenAI client, or None unless it speaks chat completions."""
    agent = calling_agent(session_id)
    if getattr(agent, "api_mode", None) != "chat_completions":
        return None
    return table.MODEL_CLIENT.of(agent)


def forget_reads(task_id: str) -> None:
    """Makes Hermes answer the next read or search in full, where it would say "unchanged" or block a repetition."""
    for internal in (table.FORGET_FILE_READS, table.FORGET_SKILL_READS, table.END_READ_STREAK):
        forget = internal.if_loaded()
        if forget:
            forget(task_id or "default")


def resolved_path(written_path: str, task_id: str) -> PurePath | None:
    """Where Hermes' file tools take a path to lead, on this machine or in a container. None if it is no path at all."""
    resolve = table.RESOLVE_PATH.if_loaded()
    try:
        return resolve(written_path, task_id or "default") if resolve else None
    except (OSError, ValueError, RuntimeError):
        return None


def local_file(written_path: str, task_id: str) -> Path | None:
    """The same, and None where the file is in a container."""
    file = resolved_path(written_path, task_id)
    return file if isinstance(file, Path) else None


def share_sandbox(task_id: str, other_task_id: str) -> bool:
    """Whether two tasks' file tools work in one sandbox. The first one's is started only if it is the local shell."""
    running = table.RUNNING_SANDBOX.find()
    start = table.FILE_OPERATIONS.find()
    config = table.TERMINAL_CONFIG.find()
    if not (running and start and config):
        return False
    if config().get("env_type", "local") == "local" and running(task_id) is None:
        start(task_id or "default")
    sandbox = running(task_id)
    return sandbox is not None and sandbox is running(other_task_id)


def run_tool(call: Call, task_id: str, session_id: str) -> object:
    """Runs a tool through Hermes' hooks and middleware. The call's id tells them that the model will see the result."""
    run = table.RUN_TOOL.require()
    return run(call.name, call.parsed(), task_id=task_id, session_id=session_id, tool_call_id=call.id)


def in_side_run() -> bool:
    """Whether this is a background review or a side question. Both use their parent's session id."""
    if getattr(table.THREAD_TOOL_LIMIT.if_loaded(), "allowed", None) is not None:
        return True
    is_review = table.IS_REVIEW.if_loaded()
    return bool(is_review and is_review())


def results_are_transformed() -> bool:
    """Whether another plugin may rewrite a tool's result after we have seen it."""
    has_hook = table.HAS_HOOK.if_loaded()
    return not has_hook or bool(has_hook("transform_tool_result"))


def requests_are_transformed() -> bool:
    """Whether another plugin may rewrite, block or reroute a request to the model."""
    get_manager = table.GET_PLUGIN_MANAGER.if_loaded()
    middleware = table.MIDDLEWARE.of(get_manager()) if get_manager else None
    return middleware is None or bool(middleware.get("llm_request") or middleware.get("llm_execution", [])[1:])


def interactive_cli() -> Any:
    """Hermes' interactive command line, where this process runs it, else None."""
    get_manager = table.GET_PLUGIN_MANAGER.if_loaded()
    return table.RUNNING_CLI.of(get_manager()) if get_manager else None


def print_status(text: str) -> bool:
    """Prints one dim line above the interactive CLI's prompt, also mid-turn. Returns False where there is no CLI."""
    print_above_prompt = table.PRINT_IN_CLI.if_loaded()
    if not (print_above_prompt and interactive_cli()):
        return False
    print_above_prompt(f"{_DIM}  {printable(text)}{_PLAIN}")
    return True


def show_status(session_id: str, text: str) -> None:
    """Shows a passing line in the interactive CLI, the TUI or the desktop app, and nowhere else."""
    if print_status(text):
        return
    agent = calling_agent(session_id)
    show = table.STATUS_CALLBACK.of(agent)
    if show and getattr(agent, "platform", None) in _PLATFORMS_WITH_STATUS_BAR:
        show("lifecycle", printable(text))


def terminal_ui_sessions() -> list[str] | None:
    """The open sessions where this process serves the TUI or the desktop app, else None."""
    sessions = table.TERMINAL_UI_SESSIONS.if_loaded()
    if not sessions:
        return None
    ids = []
    for session in list(sessions.values()):
        ids.append(str(getattr(session.get("agent"), "session_id", None) or session.get("session_key")))
    return ids


def bound_session() -> str:
    """The session id of the latest agent of this thread, or else of this process."""
    read = table.SESSION_VARIABLE.find()
    return str(read("HERMES_SESSION_ID")) if read else ""


def is_bound_chat(gateway: Any, source: Any) -> bool:
    """Whether this thread is working for the chat that `source` names."""
    read = table.SESSION_VARIABLE.find()
    key_of = table.CHAT_KEY.of(gateway)
    return bool(read and key_of and read("HERMES_SESSION_KEY") == key_of(source))


def gateway_session(gateway: Any, source: Any) -> tuple[str, Path]:
    """The session of the chat that an event came from, started now if it has none; and its profile's home."""
    store = table.SESSION_STORE.of(gateway)
    key_of = table.CHAT_KEY.of(gateway)
    if store is None or key_of is None:
        return "", home()
    session = _stored_session(store, key_of(source)) or _start_session(store, source)
    if getattr(getattr(gateway, "config", None), "multiplex_profiles", False):
        return session, Path(table.CHAT_HOME.of(gateway)(source))
    return session, home()


def _start_session(store: Any, source: Any) -> str:
    start = table.START_SESSION.of(store)
    if not start:
        return ""
    entry = start(source)
    entry.is_fresh_reset = True  # as after /new: the first message still gets its channel's skills and the start hook
    return str(entry.session_id)


def _stored_session(store: Any, key: str) -> str:
    peek = table.PEEK_SESSION.of(store)
    if peek:
        return str(peek(key) or "")
    store._ensure_loaded()  # the releases before it
    return str(getattr(store._entries.get(key), "session_id", None) or "")


@cache
def _warn_once(text: str) -> None:
    log.warning("hermes-lean: %s", text)
