"""A script for Hermes' own interpreter: send one message, then describe the agent that sent it.

Arguments: the job's file and the answer's file. The end of standard input means that the request has arrived. It
cannot import this package, and imports Hermes only inside functions, once config.yaml is final.
"""

from __future__ import annotations

import contextlib
import json
import logging
import os
import runpy
import sys
import threading
from importlib import import_module, util
from pathlib import Path
from typing import Any

Json = dict[str, Any]
_RECORDABLE = ("chat_completions", "anthropic_messages", "codex_responses")


class _PluginLog(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if "hermes_lean" in record.name or "hermes-lean" in record.getMessage():
            cause = f" ({record.exc_info[1]!r})" if record.exc_info else ""
            self.lines.append(record.getMessage() + cause)


def _settle_model(job: Json, answer: Json) -> Json:
    """Ask Hermes what the real provider implies, then point the scratch config at the recorder."""
    from agent.model_metadata import get_model_context_length
    from hermes_cli.providers import determine_api_mode

    name = job["model"]
    provider = job["provider"]
    base_url = job["base_url"]
    answer["window"] = job["window"] or get_model_context_length(name, base_url=base_url, provider=provider)
    answer["api_mode"] = job["api_mode"] or determine_api_mode(provider, base_url)
    api_mode = answer["api_mode"] if answer["api_mode"] in _RECORDABLE else _RECORDABLE[0]
    if api_mode == "anthropic_messages" and not util.find_spec("anthropic"):  # Hermes installs it on first use
        api_mode = _RECORDABLE[0]
    answer["recorded_mode"] = api_mode
    route = {"provider": "custom", "api_mode": api_mode, "api_key": "none"}
    route["base_url"] = job["recorder"] + ("" if api_mode == "anthropic_messages" else "/v1")
    file = Path(os.environ["HERMES_HOME"], "config.yaml")
    config = json.loads(file.read_bytes())
    kept = config["model"] if isinstance(config.get("model"), dict) else {}
    window = max(answer["window"], job["min_window"])
    config["model"] = {**kept, **route, "default": name, "context_length": window, "ollama_num_ctx": 0}
    file.write_text(json.dumps(config, ensure_ascii=False), "utf-8")
    return {"model": name, **route}


def _mcp() -> Any:
    return import_module("tools.mcp_tool_discovery" if util.find_spec("tools.mcp_tool_discovery") else "tools.mcp_tool")


def _choose_toolsets(job: Json, config: Json) -> Json:
    from hermes_cli.tools_config import PLATFORMS, _get_platform_tools
    from toolsets import get_toolset_names, validate_toolset

    if job["platform"] not in PLATFORMS:
        from gateway.platform_registry import platform_registry

        if not platform_registry.get(job["platform"]):
            raise LookupError(f"there is no platform {job['platform']!r}; there is: {', '.join(sorted(PLATFORMS))}")
    if job["all_tools"]:
        return {"enabled_toolsets": None, "disabled_toolsets": None}
    if job["toolsets"] is None:
        disabled = (config.get("agent") or {}).get("disabled_toolsets") or None
        return {"enabled_toolsets": sorted(_get_platform_tools(config, job["platform"])), "disabled_toolsets": disabled}
    if unknown := [name for name in job["toolsets"] if not validate_toolset(name)]:
        known = ", ".join(name for name in get_toolset_names() if not name.startswith("hermes-"))
        raise LookupError(f"there is no toolset {unknown[0]!r}; there is: {known}")
    ours = ["lean"] if validate_toolset("lean") else []
    return {"enabled_toolsets": [*job["toolsets"], *ours], "disabled_toolsets": None}


def _add_memory_tools(agent: Any, provider_name: str) -> list[str]:
    """A memory provider's schemas, without the start-up that would contact its service."""
    provider = provider_name and import_module("plugins.memory").load_memory_provider(provider_name)
    if not provider or not (agent.enabled_toolsets is None or "memory" in agent.enabled_toolsets):
        return []
    schemas = [schema.get("function", schema) for schema in provider.get_tool_schemas()]
    # Hermes rebuilds the tools from its memory manager when MCP servers change, so that gets an inert provider.
    members: Json = {"name": provider_name, "get_tool_schemas": lambda _: schemas}
    members |= dict.fromkeys(("initialize", "is_available"), lambda *_, **__: True)
    inert = type("Inert", (import_module("agent.memory_provider").MemoryProvider,), members)
    agent._memory_manager = import_module("agent.memory_manager").MemoryManager()
    agent._memory_manager.add_provider(inert())
    agent.tools = [*agent.tools, *({"type": "function", "function": schema} for schema in schemas)]
    agent.valid_tool_names.update(schema["name"] for schema in schemas)
    return [schema["name"] for schema in schemas]


def _describe_tools(agent: Any) -> Json:
    from hermes_cli.tools_config import CONFIGURABLE_TOOLSETS, _get_plugin_toolset_keys
    from model_tools import get_tool_definitions, get_toolset_for_tool
    from tools.registry import registry

    tool_search = import_module("tools.tool_search")
    unfolded = get_tool_definitions(agent.enabled_toolsets, agent.disabled_toolsets, True, True)
    tools = {tool["function"]["name"]: tool for tool in [*unfolded, *agent.tools]}
    bridge = [name for name in tools if name in tool_search.BRIDGE_TOOL_NAMES]
    also_deferred = getattr(tool_search.load_config(), "effective_defer_tools", ())
    return {
        "tools": [tool for name, tool in tools.items() if name not in bridge],
        "toolsets": {name: get_toolset_for_tool(name) for name in tools},
        "registered_toolsets": sorted(set(registry.get_tool_to_toolset_map().values())),
        "enabled_toolsets": agent.enabled_toolsets or [],
        "bridge_tools": bridge,
        "engine_tools": sorted(getattr(agent, "_context_engine_tool_names", ())),
        "deferrable": [name for name in tools if name in also_deferred or tool_search.is_deferrable_tool_name(name)],
        "switchable": [*(entry[0] for entry in CONFIGURABLE_TOOLSETS), *_get_plugin_toolset_keys()],
    }


def _describe_prompt(agent: Any) -> Json:
    from agent.prompt_builder import DEFAULT_AGENT_IDENTITY, PLATFORM_HINTS, load_soul_md
    from agent.skill_utils import get_all_skills_dirs, iter_skill_index_files, parse_frontmatter
    from agent.system_prompt import build_system_prompt_parts

    skills: dict[str, str] = {}
    for folder in filter(Path.exists, get_all_skills_dirs()):
        for file in iter_skill_index_files(folder, "SKILL.md"):
            front, _ = parse_frontmatter(file.read_text("utf-8-sig", "replace"))
            skills = {str(front.get("name")): str(file), file.parent.name: str(file)} | skills
    store = getattr(agent, "_memory_store", None)
    return {
        "tiers": build_system_prompt_parts(agent),
        "identity": load_soul_md() or DEFAULT_AGENT_IDENTITY,
        "memory": (store and agent._memory_enabled and store.format_for_system_prompt("memory")) or "",
        "user_profile": (store and agent._user_profile_enabled and store.format_for_system_prompt("user")) or "",
        "own_prompt": agent.ephemeral_system_prompt or "",
        "platform_hint": PLATFORM_HINTS.get(agent.platform, ""),
        "guidance": runpy.run_path(str(Path(__file__).parents[1] / "guidance_texts.py"))["known_guidance"](),
        "skill_files": skills,
    }


def _record(job: Json, answer: Json, arrived: threading.Event) -> None:
    route = _settle_model(job, answer)
    from hermes_cli import plugins
    from hermes_cli.config import load_config
    from run_agent import AIAgent

    plugins.discover_plugins()
    listed = plugins.get_plugin_manager().list_plugins()
    answer["plugin"] = next((plugin for plugin in listed if plugin["name"] == "hermes-lean"), None)
    config = load_config()
    if config.get("mcp_servers"):
        _mcp().discover_mcp_tools()
    agent = AIAgent(
        **route,
        **_choose_toolsets(job, config),
        platform=job["platform"],
        ephemeral_system_prompt=(config.get("agent") or {}).get("system_prompt") or None,
        quiet_mode=True,
    )
    answer["memory_tools"] = _add_memory_tools(agent, job["memory_provider"])
    answer |= _describe_tools(agent) | _describe_prompt(agent)
    Path(job["tool_count_file"]).write_text(str(len(agent.tools)))
    outcome = agent.run_conversation(job["message"])
    if not arrived.is_set():
        raise RuntimeError(outcome.get("error") or outcome.get("final_response") or "the turn ended with no request")


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_bytes())
    log = _PluginLog()
    arrived = threading.Event()
    answer: Json = {"log": log.lines}
    logging.getLogger().addHandler(log)

    def record() -> None:
        try:
            _record(job, answer, arrived)
        except BaseException as error:  # noqa: BLE001 - whatever stopped Hermes is the finding
            answer["error"] = str(error) or repr(error)
        arrived.set()

    def wait_for_arrival() -> None:
        os.read(sys.stdin.fileno(), 1)
        arrived.set()

    for target in (record, wait_for_arrival):
        threading.Thread(target=target, daemon=True).start()
    arrived.wait()
    Path(sys.argv[2]).write_text(json.dumps(answer, default=str))
    for name in ("tools.mcp_tool", "tools.mcp_tool_lifecycle"):
        with contextlib.suppress(KeyError, AttributeError):
            sys.modules[name].shutdown_mcp_servers()
    os._exit(0)  # the agent is still waiting for its reply


if __name__ == "__main__":
    main()
