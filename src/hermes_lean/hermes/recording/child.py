"""The part of a recording that runs in Hermes' own interpreter: it sends one message and describes the agent.

It can also check the table of internals. It may import only the standard library and the modules of ours that do the
same, and it touches Hermes only inside functions, since config.yaml is not final before `_settle_model` has run.
"""

from __future__ import annotations

import json
import logging
import os
import sys
import threading
from importlib import util
from pathlib import Path
from typing import Any

from .. import internals_table as table
from ..guidance_texts import known_guidance

Json = dict[str, Any]


class _PluginLog(logging.Handler):
    """Collects the warnings and errors that the plugin logs."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if "hermes_lean" in record.name or "hermes-lean" in record.getMessage():
            cause = f" ({record.exc_info[1]!r})" if record.exc_info else ""
            self.lines.append(record.getMessage() + cause)


def _settle_model(job: Json, answer: Json) -> Json:
    """Asks Hermes what the real provider implies, then points the scratch config at the recorder."""
    name = job["model"]
    provider = job["provider"]
    base_url = job["base_url"]
    answer["window"] = job["window"] or table.MODEL_WINDOW.require()(name, base_url=base_url, provider=provider)
    answer["api_mode"] = job["api_mode"] or table.API_MODE.require()(provider, base_url)
    api_mode = answer["api_mode"]
    lacks_sdk = api_mode == "anthropic_messages" and not util.find_spec("anthropic")  # Hermes installs it on first use
    if lacks_sdk or api_mode not in job["formats"]:
        api_mode = "chat_completions"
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


def _choose_toolsets(job: Json, config: Json) -> Json:
    """The agent's arguments for the toolsets that the job asks for."""
    platform = job["platform"]
    platforms = table.PLATFORMS.require()
    if platform not in platforms and not table.PLUGIN_PLATFORMS.require().get(platform):
        raise LookupError(f"there is no platform {platform!r}; there is: {', '.join(sorted(platforms))}")
    if job["all_tools"]:
        return {"enabled_toolsets": None, "disabled_toolsets": None}
    if job["toolsets"] is None:
        enabled = sorted(table.PLATFORM_TOOLSETS.require()(config, platform))
        disabled = (config.get("agent") or {}).get("disabled_toolsets") or None
        return {"enabled_toolsets": enabled, "disabled_toolsets": disabled}
    is_toolset = table.IS_TOOLSET.require()
    for toolset in job["toolsets"]:
        if not is_toolset(toolset):
            known = ", ".join(name for name in table.TOOLSET_NAMES.require()() if not name.startswith("hermes-"))
            raise LookupError(f"there is no toolset {toolset!r}; there is: {known}")
    ours = ["lean"] if is_toolset("lean") else []
    return {"enabled_toolsets": [*job["toolsets"], *ours], "disabled_toolsets": None}


def _add_memory_tools(agent: Any, provider_name: str) -> list[str]:
    """Gives the agent a memory provider's schemas, without the start-up that would contact its service."""
    provider = provider_name and table.LOAD_MEMORY_PROVIDER.require()(provider_name)
    if not provider or not (agent.enabled_toolsets is None or "memory" in agent.enabled_toolsets):
        return []
    schemas = [schema.get("function", schema) for schema in provider.get_tool_schemas()]
    # Hermes rebuilds the tools from its memory manager when MCP servers change, so that gets an inert provider.
    members: Json = {"name": provider_name, "get_tool_schemas": lambda _: schemas}
    members |= dict.fromkeys(("initialize", "is_available"), lambda *_, **__: True)
    inert = type("Inert", (table.MEMORY_PROVIDER.require(),), members)
    agent._memory_manager = table.MEMORY_MANAGER.require()()
    agent._memory_manager.add_provider(inert())
    agent.tools = [*agent.tools, *({"type": "function", "function": schema} for schema in schemas)]
    agent.valid_tool_names.update(schema["name"] for schema in schemas)
    return [schema["name"] for schema in schemas]


def _describe_tools(agent: Any) -> Json:
    registry = table.TOOL_REGISTRY.require()
    unfolded = table.TOOL_DEFINITIONS.require()(agent.enabled_toolsets, agent.disabled_toolsets, True, True)
    tools = {tool["function"]["name"]: tool for tool in [*unfolded, *agent.tools]}
    search = table.SEARCH_CONFIG.require()()
    bridge = [name for name in tools if name in table.SEARCH_TOOL_NAMES.require() and search.enabled != "off"]
    also_deferred = getattr(search, "effective_defer_tools", ())
    is_deferrable = table.IS_DEFERRABLE.require()
    built_in = [entry[0] for entry in table.SWITCHABLE_TOOLSETS.require()]
    return {
        "tools": [tool for name, tool in tools.items() if name not in bridge],
        "toolsets": {name: registry.get_toolset_for_tool(name) for name in tools},
        "registered_toolsets": sorted(set(registry.get_tool_to_toolset_map().values())),
        "enabled_toolsets": agent.enabled_toolsets or [],
        "bridge_tools": bridge,
        "engine_tools": sorted(getattr(agent, "_context_engine_tool_names", ())),
        "deferrable": [name for name in tools if name in also_deferred or is_deferrable(name)],
        "switchable": [*built_in, *table.PLUGIN_TOOLSETS.require()()],
    }


def _describe_prompt(agent: Any) -> Json:
    store = getattr(agent, "_memory_store", None)
    return {
        "tiers": table.PROMPT_TIERS.require()(agent),
        "identity": table.LOAD_SOUL.require()() or table.DEFAULT_IDENTITY.require(),
        "memory": (store and agent._memory_enabled and store.format_for_system_prompt("memory")) or "",
        "user_profile": (store and agent._user_profile_enabled and store.format_for_system_prompt("user")) or "",
        "own_prompt": agent.ephemeral_system_prompt or "",
        "platform_hint": table.PLATFORM_HINTS.require().get(agent.platform, ""),
        "guidance": known_guidance(),
        "skill_files": _skill_files(),
    }


def _skill_files() -> dict[str, str]:
    """Each skill's file, under its own name and its folder's. The first of a name counts, as in Hermes."""
    files: dict[str, str] = {}
    for folder in filter(Path.exists, table.SKILL_FOLDERS.require()()):
        for file in table.SKILL_FILES.require()(folder, "SKILL.md"):
            front, _ = table.FRONT_MATTER.require()(file.read_text("utf-8-sig", "replace"))
            files.setdefault(str(front.get("name")), str(file))
            files.setdefault(file.parent.name, str(file))
    return files


def _record(job: Json, answer: Json, arrived: threading.Event) -> None:
    route = _settle_model(job, answer)
    agent_class = table.AGENT.require()
    table.DISCOVER_PLUGINS.require()()
    listed = table.GET_PLUGIN_MANAGER.require()().list_plugins()
    answer["plugin"] = next((plugin for plugin in listed if plugin["name"] == "hermes-lean"), None)
    config = table.LOAD_CONFIG.require()()
    if config.get("mcp_servers"):
        table.START_MCP.require()()
    agent = agent_class(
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


def record(job: Json) -> Json:
    """Starts an agent, and returns what is known of it once its request has arrived, which ends standard input."""
    log = _PluginLog()
    arrived = threading.Event()
    answer: Json = {"log": log.lines}
    logging.getLogger().addHandler(log)

    def run_agent() -> None:
        try:
            _record(job, answer, arrived)
        except BaseException as error:  # noqa: BLE001 - whatever stopped Hermes is the finding
            answer["error"] = str(error) or repr(error)
        arrived.set()

    def wait_for_arrival() -> None:
        os.read(sys.stdin.fileno(), 1)
        arrived.set()

    for target in (run_agent, wait_for_arrival):
        threading.Thread(target=target, daemon=True).start()
    arrived.wait()
    return answer


def check_internals(_job: Json) -> Json:
    """Where this Hermes has each entry of the table, by its label. None stands for a missing one."""
    places: dict[str, str | None] = {}
    for internal in table.all_internals():
        try:
            places[internal.label] = internal.place()
        except (Exception, SystemExit):  # noqa: BLE001 - a module that cannot be imported is as good as missing
            places[internal.label] = None
    return places


def main(job_file: str, answer_file: str) -> None:
    """Does the job's task and writes its answer."""
    job = json.loads(Path(job_file).read_bytes())
    task = {"record": record, "check_internals": check_internals}[job["task"]]
    Path(answer_file).write_text(json.dumps(task(job), default=str))
    try:
        stop_mcp_servers = table.STOP_MCP.if_loaded()
        if stop_mcp_servers:
            stop_mcp_servers()
    finally:
        os._exit(0)  # the agent is still waiting for its reply
