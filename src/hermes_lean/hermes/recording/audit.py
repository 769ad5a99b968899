"""Audits of a profile's recorded requests."""

from __future__ import annotations

import contextlib
from pathlib import Path

from ...core.tools.toolsets import MCP
from ...errors import LeanError
from ...reports.audit import ESTIMATE, AgentFacts, SkillSource, TokenCounter, audit, tool_rows, toolset_rows
from ...reports.prompt_blocks import IDENTITY, MEMORY, OWN, OWN_PROMPT, USER_PROFILE
from ...wire import read_tools
from ...wire.values import Json
from .. import ISOLATED
from ..config import HERMES_MINIMUM, lookup
from .advice import Switches, ToolUsage, advise
from .capture_server import NoRequest
from .installation import Installation, Job, Recording
from .tool_usage import read_history

_TEXTS = {IDENTITY: "identity", MEMORY: "memory", USER_PROFILE: "user_profile", OWN_PROMPT: "own_prompt"}
_KEYS_OF_LEAN = ("tokens", "system_prompt", "tools", "blocks_breakdown", "toolsets_breakdown", "tools_breakdown")


def audit_recording(recording: Recording, counter: TokenCounter = ESTIMATE) -> Json:
    """The audit of one recorded request."""
    return audit(recording.request, counter, _agent_facts(recording))


def audit_installation(installation: Installation, job: Job, counter: TokenCounter) -> Json:
    """The audit of a profile: stock's report, with the plugin's figures under `lean`."""
    stock = installation.record_stock(job)
    notes = differences_from_real(installation, stock)
    size, source = installation.window
    report: Json = {
        "platform": job.platform,
        "hermes": installation.hermes.version,
        "window": {"tokens": size, "source": source},
    }
    report |= audit_recording(stock, counter)
    sent = {tool.name for tool in stock.view.tools}
    folded = [tool for tool in read_tools(stock.facts["tools"]) if tool.name not in sent]
    report["deferred_toolsets"] = toolset_rows(tool_rows(folded, counter, _agent_facts(stock)))

    switches = Switches(installation.profile, job.platform, stock.facts["switchable"])
    for row in [*report["toolsets_breakdown"], *report["deferred_toolsets"]]:
        row["turn_off"] = switches.turn_off(row["toolset"])
    try:
        history = read_history(installation.home)
    except LeanError as error:
        history = ToolUsage()
        notes.append(f"The advice uses no history: {error}")
    if "cronjob" in stock.facts["enabled_toolsets"] and "cronjob" not in stock.toolsets.values():
        notes.append("This is the request of `hermes -z`. Interactive chat adds cronjob, which --all-tools shows.")
    lean = _lean(installation, job, counter, notes)
    report["lean"] = lean and {"active": installation.is_active} | {key: lean[key] for key in _KEYS_OF_LEAN}
    report["context_files"] = _context_files(report, lean)
    in_use = lean if installation.is_active else None
    report["advice"] = advise(report, history, switches, in_use, installation.settings.floor_toolsets)
    return report | {"sent_tokens": _sent_tokens(installation, job, counter, report), "notes": notes}


def differences_from_real(installation: Installation, stock: Recording) -> list[str]:
    """Where a scratch recording is known to differ from what the user's Hermes sends."""
    notes = []
    if not installation.has_model:
        notes.append("No model is configured, so this assumes a local one.")
    if installation.window.tokens < HERMES_MINIMUM:
        notes.append("Without the plugin, Hermes refuses this window, so that request was recorded with 64K.")
    if installation.hermes.isolates_plugins(installation.config):
        notes.append(f"The plugin was recorded without isolation. {ISOLATED}")
    answered = {toolset.removeprefix(MCP) for toolset in stock.facts["registered_toolsets"]}
    missing = [name for name in installation.configured_servers if name not in answered]
    if missing:
        cause = "they did not start, or need a real key or login" if installation.mcp else "--no-mcp"
        notes.append(f"Left out are the tools of the MCP servers {', '.join(missing)} ({cause}).")
    if provider := lookup(installation.config, ("memory", "provider"), None):
        notes.append(f"The memory provider {provider} was not started, so what it adds to the prompt is left out.")
    if (installation.home / "auth.json").exists():
        notes.append("Tools that depend on an OAuth login are left out.")
    return notes


def _lean(installation: Installation, job: Job, counter: TokenCounter, notes: list[str]) -> Json | None:
    """The audit of the plugin's request, or None with the reason added to `notes`."""
    if not installation.hermes.has_middleware:
        notes.append(f"The plugin needs Hermes 0.17 or later, and this is {installation.hermes.version}.")
        return None
    try:
        return audit_recording(installation.record_lean(job), counter)
    except NoRequest as error:
        notes.append(f"With the plugin, {error}")
        return None


def _context_files(stock: Json, lean: Json | None) -> list[Json]:
    """The tokens of each text of the user's in the system prompt: whole, and in the plugin's first request."""
    sent = {block["name"]: block["tokens"] for block in lean["blocks_breakdown"]} if lean else {}
    return [
        {"name": block["name"], "tokens": block["tokens"], "lean_tokens": sent.get(block["name"])}
        for block in stock["blocks_breakdown"]
        if block["kind"] == OWN
    ]


def _sent_tokens(installation: Installation, job: Job, counter: TokenCounter, report: Json) -> int:
    """The fixed cost with the set-up as it is. Half a set-up is neither stock nor lean, and gets its own recording."""
    if installation.is_set_up and report["lean"]:
        report = report["lean"]
    elif installation.is_active or installation.config != installation.stock_config:
        with contextlib.suppress(NoRequest):
            report = audit_recording(installation.record_as_configured(job), counter)
    return int(report["tokens"]["fixed"])


def _agent_facts(recording: Recording) -> AgentFacts:
    facts = recording.facts
    files = {}
    for name, path in facts["skill_files"].items():
        with contextlib.suppress(OSError):
            files[name] = SkillSource(path, Path(path).read_bytes())
    texts = {name: facts[key] for name, key in _TEXTS.items()} | {"platform_hint": facts["platform_hint"]}
    return AgentFacts(recording.toolsets, set(facts["deferrable"]), facts["tiers"], texts, facts["guidance"], files)
