"""The request formats. Each reads a request into a `View`, and writes `Edits` back into a copy of it.

No format is translated into another, so unknown fields, cache markers and signed blocks survive.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from .format import Format
from .tool_list import read_tool
from .values import Json, as_list
from .view import Tool

__all__ = ["FORMATS", "Format", "at_route", "detect", "read_tools"]

_FOLDERS = ("chat", "anthropic", "responses")  # the one line that names the formats. Each folder has a `FORMAT`
_ALL: list[Format] = [import_module(f".{folder}", __name__).FORMAT for folder in _FOLDERS]
FORMATS = {wire_format.name: wire_format for wire_format in _ALL}


def detect(request: Json) -> Format:
    """The format of a request that came without a route."""
    return next(wire_format for wire_format in reversed(FORMATS.values()) if wire_format.recognises(request))


def at_route(path: str) -> Format | None:
    """The format in whose route a path ends."""
    return next((wire_format for wire_format in FORMATS.values() if path.endswith(f"/{wire_format.route}")), None)


def read_tools(entries: Any) -> list[Tool]:
    """The function tools of an array in any format, MCP's `tools/list` included."""
    return [tool for tool in map(read_tool, as_list(entries)) if tool]
