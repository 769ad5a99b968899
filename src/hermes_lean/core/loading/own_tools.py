"""The schemas of the three tools that hermes-lean itself answers."""

from __future__ import annotations

from ...wire.values import Json
from ...wire.view import Tool
from ..wording import Wording

_TEXT = {"type": "string"}


def own_tools(wording: Wording, listing: str = "") -> dict[str, Tool]:
    """Our tools by name. `listing` names the hidden tools, in the description of `request_toolset`."""
    description = wording.say("tools.request_toolset")
    if listing:
        description += "\n" + wording.say("loading.hidden", listing=listing)
    # Without `additionalProperties`, a grammar backend lets the model write nothing but {}.
    anything = {"type": "object", "properties": {}, "required": [], "additionalProperties": True}
    tools = (
        Tool(
            wording.recall,
            wording.say("earlier.tool" if wording.reaches_earlier else "tools.recall"),
            object_schema(query=_TEXT, id=_TEXT, offset={"type": "integer"}),
        ),
        Tool(
            wording.use_tool,
            wording.say("tools.use_tool"),
            object_schema("name", "arguments", name=_TEXT, arguments=anything),
        ),
        Tool(
            wording.request_toolset,
            description,
            object_schema(toolsets={"type": "array", "items": _TEXT}, tool_name=_TEXT, query=_TEXT),
        ),
    )
    return {tool.name: tool for tool in tools}


def object_schema(*required: str, **properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(required)}
