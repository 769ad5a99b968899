"""Which toolset a tool belongs to where the host does not say, and which tools are an agent's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache

from ...wire import namespaces
from .. import data

MCP = "mcp-"
OTHER = "other"
CONNECTIONS = "connections"  # Hermes' hosted connectors. A tool search in this toolset leads only to them
CONNECTOR_PREFIX = "connectors__"
_MCP_NAME = re.compile(r"mcp__(.+?)__(.+)|mcp_([^_]+)_(.+)", re.DOTALL)
_MCP_NAMESPACE = "mcp__"
_SEPARATORS = re.compile(r"[\W_]+")
_MIN_FAMILY_TOOLS = 3  # this many names with the same first word make a toolset
_MAX_KIT_TOOLS = 40  # more unknown tools than this are a collection to search, not an agent's own kit


def plain(name: str) -> str:
    """A name without the case and punctuation on which agents and models disagree."""
    return _SEPARATORS.sub("", name).lower()


def short_name(name: str, toolset: str) -> str:
    """A tool's name without its namespace or its MCP server."""
    namespace, own_name = namespaces.split(name)
    if namespace:
        return own_name
    match = _MCP_NAME.fullmatch(name)
    if not match:
        return name
    spelled_out = f"mcp_{_SEPARATORS.sub('_', toolset.removeprefix(MCP))}_"
    return name.removeprefix(spelled_out) if name.startswith(spelled_out) else match[2] or match[4]


@cache
def known_tools() -> dict[str, str]:
    """The toolset of each known plain name, the most useful first."""
    table = data.load("toolsets")["toolsets"]
    return {plain(name): toolset for toolset, names in table.items() for name in names.split()}


def assign(names: Collection[str], given: Mapping[str, str]) -> tuple[dict[str, str], set[str]]:
    """The toolset of each tool, and the tools that are built in."""
    table = data.load("toolsets")
    builtin_toolsets = {*table["toolsets"], *table["prefixes"].values()}
    toolsets = {name: given.get(name) or _by_name(name, table["prefixes"]) for name in names}
    builtin = {name for name, toolset in toolsets.items() if toolset in builtin_toolsets}
    builtin.update(name for name in names if plain(name) in known_tools())
    unknown_tools = [name for name, toolset in toolsets.items() if not toolset]
    if len(unknown_tools) <= _MAX_KIT_TOOLS:
        builtin.update(unknown_tools)
    families = Counter(map(_first_word, unknown_tools))
    for word in data.load("words")["generic"].split() + data.load("words")["filler"].split():
        del families[word]
    for name in unknown_tools:
        family = _first_word(name)
        toolsets[name] = family if families[family] >= _MIN_FAMILY_TOOLS else OTHER
    return toolsets, builtin


def _by_name(name: str, prefixes: Mapping[str, str]) -> str:
    namespace, _ = namespaces.split(name)
    if namespace.startswith(_MCP_NAMESPACE):
        return MCP + namespace.removeprefix(_MCP_NAMESPACE).rstrip("_")
    if namespace:
        return namespace
    if match := _MCP_NAME.fullmatch(name):
        return MCP + (match[1] or match[3])
    family = next((toolset for prefix, toolset in prefixes.items() if name.startswith(prefix)), "")
    return known_tools().get(plain(name), family)


def _first_word(name: str) -> str:
    return _SEPARATORS.split(name.lower())[0] or OTHER
