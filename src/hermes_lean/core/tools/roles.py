"""What a tool is for, where that decides whether it may be hidden. The patterns are in data/toolsets.toml."""

from __future__ import annotations

import re
from enum import StrEnum

from ...wire import namespaces
from ...wire.view import Tool
from .. import data
from ..language.words import spelled_out
from .provider_schema import properties_of

_OPENING_CHARS = 200  # of a description; further on, it speaks of other tools as well


class ToolRole(StrEnum):
    """The roles that are recognised whatever the agent."""

    OUTPUT = "output"  # ends the run with its result; a framework fails without it
    HANDOFF = "handoff"  # passes the conversation to another agent
    SKILL = "skill"  # reads a skill that the system prompt lists
    TOOL_SEARCH = "tool_search"  # reaches the tools that the host itself has hidden
    SHELL = "shell"


def role_of(tool: Tool) -> ToolRole | None:
    """A tool's role, by its name or else by the opening of its description."""
    name = spelled_out(namespaces.split(tool.name)[1])
    opening = tool.description[:_OPENING_CHARS]
    parameters = [spelled_out(str(key)) for key in properties_of(tool.parameters)]
    for role, rule in data.load("toolsets")["roles"].items():
        if "parameter" in rule and parameters and not any(re.fullmatch(rule["parameter"], key) for key in parameters):
            continue
        if re.fullmatch(rule["name"], name) or re.search(rule["description"], opening, re.IGNORECASE):
            return ToolRole(role)
    return None
