"""Keeps hosted connectors, such as Gmail, within reach while Hermes' Tool Search is off.

Only the three tools of Tool Search lead to them. Hermes runs those whatever the setting, under its hooks and limits,
but refuses a call of a tool that the agent was not given. So they are given to it, in the connectors' own toolset.
"""

from __future__ import annotations

from ...core import data
from ...core.tools.toolsets import CONNECTIONS
from ...wire.view import Tool
from .. import internals_table as table
from .replies import unanswered

_MANAGING_TOOL = "manage_connections"


def register() -> None:
    """Adds the tools where this Hermes has connectors.

    Not through the plugin's context: Hermes switches a plugin's toolset on by default, also where the user has
    switched one of that name off.
    """
    is_toolset = table.IS_TOOLSET.find()
    registry = table.TOOL_REGISTRY.find()
    if registry and is_toolset and is_toolset(CONNECTIONS):
        for name, schema in data.load("connectors").items():
            registry.register(name, CONNECTIONS, {"name": name, **schema}, unanswered, check_fn=_are_available)


def is_hermes_own(tool: Tool) -> bool:
    """Whether Tool Search has put this tool in the place of ours. It is then on, and leads to more than connectors."""
    ours = data.load("connectors").get(tool.name)
    return ours is not None and tool.description != ours["description"]


def _are_available() -> bool:
    """Whether Hermes offers this user connectors at all."""
    return bool(table.TOOL_REGISTRY.require().get_definitions({_MANAGING_TOOL}, quiet=True))
