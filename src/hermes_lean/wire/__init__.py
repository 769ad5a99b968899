"""The request formats. Each reads a request into a `View`, and writes `Edits` back into a copy of it.

No format is translated into another, so unknown fields, cache markers and signed blocks survive.
"""

from __future__ import annotations

from typing import Any

from .anthropic.request import Anthropic
from .chat.request import Chat
from .format import Format
from .responses.request import Responses
from .tool_list import read_tool
from .values import Json, as_list, get
from .view import Tool

__all__ = ["FORMATS", "Format", "detect", "read_tools"]

_ALL: tuple[Format, ...] = (Chat(), Anthropic(), Responses())
FORMATS = {wire_format.name: wire_format for wire_format in _ALL}
# Content blocks that a chat completions request never has.
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document")


def detect(request: Json) -> Format:
    """The format of a request that came without a route. Plain text messages read the same in two of them."""
    if "messages" not in request:
        return FORMATS[Responses.name]
    blocks = (block for message in as_list(request["messages"]) for block in as_list(get(message, "content")))
    is_anthropic = (
        "system" in request
        or any(get(tool, "input_schema") is not None for tool in as_list(request.get("tools")))
        or any(get(block, "type") in _ANTHROPIC_BLOCKS for block in blocks)
    )
    if is_anthropic:
        return FORMATS[Anthropic.name]
    return FORMATS[Chat.name]


def read_tools(entries: Any) -> list[Tool]:
    """The function tools of an array in any format, MCP's `tools/list` included."""
    return [tool for tool in map(read_tool, as_list(entries)) if tool]
