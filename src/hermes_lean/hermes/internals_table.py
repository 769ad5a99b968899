"""Everything that we use of Hermes beyond its plugin contract, and what is lost without each.

The code reaches Hermes only through these names, and `doctor` checks exactly these, so the two cannot drift apart.
To use another internal, add a line here and a function around it in `runtime/internals.py`. Each `lost` completes
the sentence "It is missing, so ...".
"""

from __future__ import annotations

from .lookups import Internal, Member


def all_internals() -> list[Internal | Member]:
    """Every entry of this table, in its order."""
    return [entry for entry in globals().values() if isinstance(entry, Internal | Member)]


# Loading, and the profile

CONTEXT_ENGINE = Internal("ContextEngine", "agent.context_engine", lost="the plugin cannot load")
HOME = Internal("get_hermes_home", "hermes_constants", lost="all profiles of one gateway share an archive")
RAW_CONFIG = Internal("read_raw_config", "hermes_cli.config", lost="the plugin's settings are ignored")
TIMEZONE = Internal("get_timezone", "hermes_time", lost="passages are dated in the machine's time zone")
SECRET = Internal(
    "get_secret", "agent.secret_scope", lost="a helper model's key comes from the process, not the profile"
)
PROFILE_VARIABLES = Internal("load_env", "hermes_cli.config", lost="the commands work only as `hermes lean`")
_SILENT_SWITCH = "nothing says that the kill switch misses a running gateway"
SHARED_GATEWAY = Internal("", "agent.session_client_env", lost=_SILENT_SWITCH, since="0.24")
RUNNING_GATEWAY = Internal("get_running_pid", "gateway.status", lost=_SILENT_SWITCH)
HOOK_NAMES = Internal(
    "VALID_HOOKS", "hermes_cli.plugins", lost="a deleted session stays archived until the next request"
)

# Requests

TOOL_REGISTRY = Internal("registry", "tools.registry", lost="toolsets are guessed, and scripts get no further tools")
IS_TOOLSET = Internal("validate_toolset", "toolsets", lost="connectors are out of reach, and audit --toolsets fails")
MODEL_WINDOW = Internal(
    "get_model_context_length", "agent.model_metadata", lost="a window that the server does not state is guessed"
)
AGENT = Internal("AIAgent", "run_agent", lost="the running agent's limits and toolsets are not known")
CURRENT_AGENT = Internal(
    "get_active_subagent_parent", "agent.subagent_lifecycle", lost="the agent is looked for on the stack", since="0.22"
)
MAX_ITERATIONS = Member(AGENT, "max_iterations", lost="the summary at the iteration limit may overflow the window")
AGENT_MEMORY = Member(AGENT, "_memory_manager", lost="a memory provider does not hear of compactions")
SANITISE_MEMORY = Internal(
    "sanitize_memory_context", "agent.context_engine", lost="a memory provider's text is only redacted", since="0.19"
)
MODEL_CLIENT = Member(AGENT, "client", lost="a summary on the main model makes the server read the conversation again")
_NO_SENDER = "a gateway's private chats get no earlier sessions and no pins for every session"
AGENT_SENDER = Member(AGENT, "_user_id", argument="user_id", lost=_NO_SENDER)
AGENT_CHAT = Member(AGENT, "_chat_id", argument="chat_id", lost=_NO_SENDER)
AGENT_CHAT_TYPE = Member(AGENT, "_chat_type", argument="chat_type", lost=_NO_SENDER)
HAS_HOOK = Internal("has_hook", "hermes_cli.plugins", lost="only the preview of a very large result is archived")

_WARMER = "agent.prompt_cache_lifecycle"
_WARMS_ALL = "a cache warmer may send, and you pay for, the request with everything in it"
WARM_AFTER_REPLY = Internal("start_prompt_cache_warming", _WARMER, lost=_WARMS_ALL, since="0.24")
WARM_DURING_REPLY = Internal("start_in_flight_prompt_cache_warming", _WARMER, lost=_WARMS_ALL, since="0.24")

_NO_READ_AT_RESUME = "a session is not read ahead after a resume or a switch of model"
SESSION_DB = Member(AGENT, "_session_db", lost=_NO_READ_AT_RESUME)
CACHED_PROMPT = Member(AGENT, "_cached_system_prompt", lost=_NO_READ_AT_RESUME)
BUILD_REQUEST = Member(AGENT, "_build_api_kwargs", lost=_NO_READ_AT_RESUME)
PROMPT_TIERS = Internal(
    "build_system_prompt_parts", "agent.system_prompt", lost=f"no request can be recorded, and {_NO_READ_AT_RESUME}"
)

_STALE_READS = 'reading a file again after it has left the window answers "unchanged"'
FORGET_FILE_READS = Internal(
    "reset_file_dedup", "tools.file_tools_read_tracking", "tools.file_tools", lost=_STALE_READS
)
FORGET_SKILL_READS = Internal(
    "reset_skill_view_dedup", "tools.skills_tool_dedup", lost=_STALE_READS.replace("file", "skill"), since="0.22"
)
END_READ_STREAK = Internal(
    "notify_other_tool_call",
    "tools.file_tools_read_tracking",
    "tools.file_tools",
    lost="a repeated read or search is blocked, in a script or after its result has left the window",
)
RESOLVE_PATH = Internal(
    "_resolve_path_for_task",
    "tools.file_tools_paths",
    "tools.file_tools",
    lost="a small model may overwrite a file that it has not read, and relative paths are not read again",
)
_NO_FRESH_FILES = "after a compaction, files are shown as they were read and edited, and not from disk"
RUNNING_SANDBOX = Internal(
    "get_active_env", "tools.terminal_tool_lifecycle", "tools.terminal_tool", lost=_NO_FRESH_FILES
)
FILE_OPERATIONS = Internal("_get_file_ops", "tools.file_tools", lost=_NO_FRESH_FILES)
REDACT = Internal(
    "redact_sensitive_text", "agent.redact", lost="keys stay in archived replies and in what a compaction carries"
)

_ASKS_IN_WORDS = "a small model's change is confirmed in the chat, and not at Hermes' approval prompt"
APPROVAL_GATE = Internal("request_tool_approval", "tools.approval", lost=_ASKS_IN_WORDS, since="0.19")
APPROVALS_BYPASSED = Internal("is_approval_bypass_active", "tools.approval", lost=_ASKS_IN_WORDS, since="0.19")

_READS_ASK = "a small model's calls of read-only MCP tools need a yes too"
MCP_SERVERS = Internal("_servers", "tools.mcp_tool", lost=_READS_ASK)
MCP_SERVER = Internal("MCPServerTask", "tools.mcp_tool", lost=_READS_ASK)
MCP_SERVER_TOOLS = Member(MCP_SERVER, "_tools", lost=_READS_ASK)
MCP_TOOL_NAME = Internal(
    "mcp_prefixed_tool_name", "tools.mcp_tool_schema", "tools.mcp_tool", lost=_READS_ASK, since="0.19"
)

_SIDE_RUNS = "a background review or side question may be taken for part of the conversation"
THREAD_TOOL_LIMIT = Internal("_thread_tool_whitelist", "hermes_cli.plugins", lost=_SIDE_RUNS)
IS_REVIEW = Internal("is_background_review", "tools.skill_provenance", lost=_SIDE_RUNS)

_LONG_GUIDANCE = "guidance that is newer than our fingerprints stays at full length"
PROMPT_BUILDER = Internal("", "agent.prompt_builder", lost=_LONG_GUIDANCE)
CODING_CONTEXT = Internal("", "agent.coding_context", lost=_LONG_GUIDANCE)
ONE_SHOT_FOOTPRINT = Internal("", "agent.oneshot_footprint", lost=_LONG_GUIDANCE, since="0.22")

_NO_SKILL_FILES = "skills are matched on the start of their descriptions only, and no request can be recorded"
SKILL_FOLDERS = Internal("get_all_skills_dirs", "agent.skill_utils", lost=_NO_SKILL_FILES)
SKILL_FILES = Internal("iter_skill_index_files", "agent.skill_utils", lost=_NO_SKILL_FILES)
FRONT_MATTER = Internal("parse_frontmatter", "agent.skill_utils", lost=_NO_SKILL_FILES)

# Other plugins, the CLI, and which conversation a slash command was typed in

_NOT_IN_CLI = "/lean does not work before the CLI's first turn, and notices may not show"
GET_PLUGIN_MANAGER = Internal("get_plugin_manager", "hermes_cli.plugins", lost=_NOT_IN_CLI)
PLUGIN_MANAGER = Internal("PluginManager", "hermes_cli.plugins", lost=_NOT_IN_CLI)
RUNNING_CLI = Member(PLUGIN_MANAGER, "_cli_ref", lost=_NOT_IN_CLI)
MIDDLEWARE = Member(PLUGIN_MANAGER, "_middleware", lost="the server reads ahead only with `read_ahead: on`")
PRINT_IN_CLI = Internal("_cprint", "hermes_cli.cli_render", "cli", lost="the CLI shows no status lines during a turn")
STATUS_CALLBACK = Member(AGENT, "status_callback", lost="the TUI and the desktop app show no status lines")
TERMINAL_UI_SESSIONS = Internal("_sessions", "tui_gateway.server", lost="/lean may pick the wrong chat in the TUI")

_NOT_IN_GATEWAY = "/lean does not work in gateway chats"
SESSION_VARIABLE = Internal("get_session_env", "gateway.session_context", lost=_NOT_IN_GATEWAY)
GATEWAY = Internal("GatewayRunner", "gateway.run", lost=_NOT_IN_GATEWAY)
CHAT_KEY = Member(GATEWAY, "_session_key_for_source", lost=_NOT_IN_GATEWAY)
CHAT_HOME = Member(GATEWAY, "_resolve_profile_home_for_source", lost="/lean fails where a gateway serves many profiles")
SESSION_STORE = Member(GATEWAY, "session_store", lost=_NOT_IN_GATEWAY)
SESSION_STORE_CLASS = Internal("SessionStore", "gateway.session", lost=_NOT_IN_GATEWAY)
PEEK_SESSION = Member(SESSION_STORE_CLASS, "peek_session_id", lost=_NOT_IN_GATEWAY, since="0.19")
START_SESSION = Member(
    SESSION_STORE_CLASS, "get_or_create_session", lost="/lean needs a message first in a gateway chat"
)

# Scripts

_NO_FURTHER_TOOLS = "scripts can call only the tools that Hermes itself offers them"
RUN_TOOL = Internal("handle_function_call", "model_tools", lost=_NO_FURTHER_TOOLS)
SCRIPT_TOOLS = Internal(
    "SANDBOX_ALLOWED_TOOLS", "tools.code_execution_tool", lost="scripts call Hermes' own tools by the slower way"
)
BARRED_TERMINAL_OPTIONS = Internal(
    "_TERMINAL_BLOCKED_PARAMS",
    "tools.code_execution_rpc",
    "tools.code_execution_tool",
    lost="a script's terminal calls are held to our own list of barred options",
)
_LOOP_TOOLS_OFFERED = "scripts are offered tools that work only in the agent's loop"
AGENT_LOOP_TOOLS = Internal("_AGENT_LOOP_TOOLS", "model_tools", lost=_LOOP_TOOLS_OFFERED)
INLINE_TOOLS = Internal("INLINE_TOOL_EXECUTORS", "agent.inline_tool_executors", lost=_LOOP_TOOLS_OFFERED, since="0.22")

_VAGUE_ADVICE = "the advice after a failed script may not fit where it ran"
TERMINAL_CONFIG = Internal("_get_env_config", "tools.terminal_tool", lost=_VAGUE_ADVICE)
SCRIPT_MODE = Internal("_get_execution_mode", "tools.code_execution_tool", lost=_VAGUE_ADVICE)

_NO_DEFERRED_TOOLS = "scripts cannot call the tools behind Hermes' Tool Search"
TOOL_DEFINITIONS = Internal("get_tool_definitions", "model_tools", lost=_NO_DEFERRED_TOOLS)
DEFERRABLE_IN_SCOPE = Internal("scoped_deferrable_names", "tools.tool_search", lost=_NO_DEFERRED_TOOLS)
ENABLED_TOOLSETS = Member(AGENT, "enabled_toolsets", lost=_NO_DEFERRED_TOOLS)
DISABLED_TOOLSETS = Member(AGENT, "disabled_toolsets", lost=_NO_DEFERRED_TOOLS)

# Recording a request. The plugin itself uses none of these.

_NO_RECORDING = "try, doctor and audit cannot record a request"
API_MODE = Internal("determine_api_mode", "hermes_cli.providers", lost=_NO_RECORDING)
LOAD_CONFIG = Internal("load_config", "hermes_cli.config", lost=_NO_RECORDING)
DISCOVER_PLUGINS = Internal("discover_plugins", "hermes_cli.plugins", lost=_NO_RECORDING)
PLATFORMS = Internal("PLATFORMS", "hermes_cli.tools_config", lost=_NO_RECORDING)
PLATFORM_TOOLSETS = Internal("_get_platform_tools", "hermes_cli.tools_config", lost=_NO_RECORDING)
SWITCHABLE_TOOLSETS = Internal("CONFIGURABLE_TOOLSETS", "hermes_cli.tools_config", lost=_NO_RECORDING)
PLUGIN_TOOLSETS = Internal("_get_plugin_toolset_keys", "hermes_cli.tools_config", lost=_NO_RECORDING)
SEARCH_TOOL_NAMES = Internal("BRIDGE_TOOL_NAMES", "tools.tool_search", lost=_NO_RECORDING)
SEARCH_CONFIG = Internal("load_config", "tools.tool_search", lost=_NO_RECORDING)
IS_DEFERRABLE = Internal("is_deferrable_tool_name", "tools.tool_search", lost=_NO_RECORDING)
DEFAULT_IDENTITY = Internal("DEFAULT_AGENT_IDENTITY", "agent.prompt_builder", lost=_NO_RECORDING)
LOAD_SOUL = Internal("load_soul_md", "agent.prompt_builder", lost=_NO_RECORDING)
PLATFORM_HINTS = Internal("PLATFORM_HINTS", "agent.prompt_builder", lost=_NO_RECORDING)

PLUGIN_PLATFORMS = Internal("platform_registry", "gateway.platform_registry", lost="audit --platform knows no plugin's")
TOOLSET_NAMES = Internal("get_toolset_names", "toolsets", lost="audit --toolsets fails")
START_MCP = Internal(
    "discover_mcp_tools", "tools.mcp_tool_discovery", "tools.mcp_tool", lost="recording needs --no-mcp"
)
STOP_MCP = Internal(
    "shutdown_mcp_servers", "tools.mcp_tool_lifecycle", "tools.mcp_tool", lost="MCP servers may outlive a recording"
)

_NO_MEMORY_PROVIDER = "a profile with a memory provider cannot be recorded"
LOAD_MEMORY_PROVIDER = Internal("load_memory_provider", "plugins.memory", lost=_NO_MEMORY_PROVIDER)
MEMORY_PROVIDER = Internal("MemoryProvider", "agent.memory_provider", lost=_NO_MEMORY_PROVIDER)
MEMORY_MANAGER = Internal("MemoryManager", "agent.memory_manager", lost=_NO_MEMORY_PROVIDER)
