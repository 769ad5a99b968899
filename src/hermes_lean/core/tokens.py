"""The built-in token estimate."""

from __future__ import annotations

import json

from ..wire.view import Tool


def estimate(text: str) -> int:
    return (len(text.encode("utf-8", "replace")) + 3) // 4


def tool_tokens(tool: Tool) -> int:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return estimate(json.dumps({"type": "function", "function": function}, ensure_ascii=False, default=str))
