"""What to do about an audit, from the user's own history."""

from __future__ import annotations

import json
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ...core.tools.toolsets import MCP
from ...wire.values import Json
from ..locate import profile_command

STARTING_SET = ("terminal", "file", "web", "skills", "memory", "clarify")
_MIN_FLOOR_SHARE = 0.5  # of all sessions: used this often, a toolset is cheaper loaded than fetched in an extra turn
_MIN_FLOOR_SESSIONS = 5  # fewer show no habit
_MIN_SAVING_TOKENS = 500  # with the plugin on, less is not worth the loss of an ability
_RELIED_ON = ("tool_search", "context_engine")  # by other toolsets
# Toolsets that a setting brings, and the command that takes each away.
_SETTINGS = {
    "tool_search": "config set tools.tool_search.enabled off",
    "context_engine": "config set context.engine compressor",
    "memory_provider": "memory off",
}


@dataclass(frozen=True)
class ToolUsage:
    """Which tools and skills the user's stored sessions have used."""

    sessions: int = 0
    tools: Mapping[str, Collection[str]] = field(default_factory=dict)  # name: the sessions that called it
    calls: Mapping[str, int] = field(default_factory=dict)
    skills: Collection[str] = ()


@dataclass(frozen=True)
class Switches:
    """Writes the `hermes` commands that switch things off, for one profile and platform."""

    profile: str | None
    platform: str
    switchable: Collection[str]  # the toolsets that `hermes tools disable` takes

    def command(self, words: str, *names: str) -> str:
        profile = ["-p", self.profile] if self.profile else []
        return shlex.join(["hermes", *profile, *words.split(), *names])

    def disable(self, *toolsets: str) -> str:
        return self.command("tools disable --platform", self.platform, *toolsets)

    def turn_off(self, toolset: str) -> str:
        if toolset in _SETTINGS:
            return self.command(_SETTINGS[toolset])
        if toolset.startswith(MCP):
            return self.command("config set", f"mcp_servers.{toolset.removeprefix(MCP)}.enabled", "false")
        if toolset in self.switchable:
            return self.disable(toolset)
        return f"# in config.yaml, add {json.dumps(toolset)} to agent.disabled_toolsets"

    def turn_all_off(self, toolsets: Sequence[str]) -> list[str]:
        together = [name for name in toolsets if name in self.switchable and name not in _SETTINGS]
        commands = [self.disable(*together)] if together else []
        return commands + [self.turn_off(name) for name in toolsets if name not in together]


def advise(
    report: Json, history: ToolUsage, switches: Switches, lean: Json | None = None, always: Sequence[str] = ()
) -> Json:
    """The `advice` of an audit: what is sent and unused, what is used nearly always, and the commands for both.

    Costs include the guidance that a toolset brings. `lean` is the audit of the plugin's request where the plugin is
    on, and then only what that request holds has a cost. `always` is the setting floor_toolsets.
    """
    sent = lean or report
    usage = [_usage(row["toolset"], report, sent, history) for row in report["toolsets_breakdown"]]
    usage.sort(key=lambda row: -row["tokens"])
    optional = [row for row in usage if row["toolset"] not in _RELIED_ON]
    unused = [row for row in optional if not row["calls"]]
    skills = [row for row in sent["skills_breakdown"] if row["name"] not in history.skills]
    if not history.sessions:
        unused = [] if lean else [row for row in optional if row["toolset"] not in STARTING_SET]
        skills = []
    idle = [row["toolset"] for row in unused if row["toolset"] in always]
    if lean:
        kept = (*STARTING_SET, *always)  # a catalog that is small is sent whole, but these are too basic to lose
        unused = [row for row in unused if row["tokens"] >= _MIN_SAVING_TOKENS and row["toolset"] not in kept]
        skills = skills if sum(row["tokens"] for row in skills) >= _MIN_SAVING_TOKENS else []
    often = max(_MIN_FLOOR_SESSIONS, _MIN_FLOOR_SHARE * history.sessions)
    habitual = [row["toolset"] for row in optional if row["sessions"] >= often]
    floor = list(dict.fromkeys(name for name in (*always, *habitual) if name not in idle))
    skills.sort(key=lambda row: -row["tokens"])
    setting = "plugins.entries.hermes-lean.settings.floor_toolsets"
    starting_set = [] if history.sessions or lean else [row["toolset"] for row in optional if row not in unused]
    return {
        "sessions": history.sessions,
        "usage": usage,
        "starting_set": starting_set,
        "unused_toolsets": [{"toolset": row["toolset"], "tokens": row["tokens"]} for row in unused],
        "disable_command": switches.disable(),
        "toolset_commands": switches.turn_all_off([row["toolset"] for row in unused]),
        "unused_skills": [{"name": row["name"], "tokens": row["tokens"]} for row in skills],
        "skills_command": switches.command("skills config") if skills else None,
        "setup_command": profile_command(switches.profile, "setup"),
        "floor_toolsets": floor,
        "floor_command": switches.command("config set", setting, ",".join(floor)) if floor != list(always) else None,
    }


def _usage(toolset: str, report: Json, sent: Json, history: ToolUsage) -> Json:
    names = {tool["name"] for tool in report["tools_breakdown"] if tool["toolset"] == toolset}
    schemas = sum(tool["tokens"] for tool in sent["tools_breakdown"] if tool["name"] in names)
    return {
        "toolset": toolset,
        "tokens": schemas + sum(block["tokens"] for block in sent["blocks_breakdown"] if block["tool"] in names),
        "calls": sum(history.calls.get(name, 0) for name in names),
        "sessions": len({session for name in names for session in history.tools.get(name, ())}),
    }
