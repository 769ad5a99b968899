"""Every tool in each form in which it can go out. Forms are derived, never stored, so they replay by themselves."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ...wire.view import Tool
from .. import data
from ..conventions import SCRIPT_TOOL
from ..tokens import tool_tokens
from ..tools.catalog import Catalog
from ..tools.short_schema import SchemaForm, shorten
from ..wording import Wording
from .own_tools import object_schema, own_tools

_HOST_SEARCH_TOKENS = 600  # the three tools of Hermes' Tool Search, which stand in for what it hides


class RenderedTool(NamedTuple):
    """A tool as it goes out, with its size and a digest that shows when it has changed."""

    tool: Tool
    tokens: int
    digest: str


@dataclass
class ToolForms:
    """Renders the tools of one catalog, and ours, each form once."""

    catalog: Catalog
    notes: Mapping[str, str]  # guidance that moved from the system prompt to its tool
    wording: Wording
    scripts: bool
    _forms: dict[tuple[str, str, bool, str], RenderedTool] = field(default_factory=dict, init=False)

    def __contains__(self, name: str) -> bool:
        return name in self.catalog.tools

    def form(self, name: str, detail: str, *, guided: bool, listing: str = "") -> RenderedTool:
        """A tool in one form, with the `listing` of what it can fetch.

        `guided` adds its guidance, which is due once the system prompt no longer has it.
        """
        key = (name, detail, guided, listing)
        if key not in self._forms:
            tool = self._build(name, SchemaForm(detail), guided, listing)
            digest = zlib.crc32(json.dumps([tool.description, tool.parameters], default=str).encode())
            self._forms[key] = RenderedTool(tool, tool_tokens(tool), f"{name} {digest:x}")
        return self._forms[key]

    def stock_tokens(self, window: int, host_defers: bool) -> int:
        """What the host alone would have sent. Hermes defers other tools than its own from a tenth of the window."""
        builtin, others = self._stock_tokens
        if host_defers and others >= window // 10:
            return builtin + _HOST_SEARCH_TOKENS
        return builtin + others

    @cached_property
    def _stock_tokens(self) -> tuple[int, int]:
        sizes = {name: tool_tokens(tool) for name, tool in self.catalog.tools.items()}
        builtin = sum(size for name, size in sizes.items() if self.catalog.is_builtin(name))
        return builtin, sum(sizes.values()) - builtin

    def _build(self, name: str, detail: SchemaForm, guided: bool, listing: str) -> Tool:
        if name in self.wording.own_tools:
            return own_tools(self.wording, listing)[name]
        if name not in self:
            return Tool(name, self.wording.say("tools.gone"), object_schema())
        tool = shorten(self.catalog.tools[name], detail)
        additions = [self.wording.say("loading.read_rest", name=name)] if detail == SchemaForm.CUT else []
        if guided and self.notes.get(name):
            additions.append(self.notes[name])
        if listing:
            additions.append(listing)
        if self.scripts and name == SCRIPT_TOOL:
            additions.append(data.load("scripts")["note"].format(request_toolset=self.wording.request_toolset))
        return replace(tool, description="\n".join([tool.description, *additions])) if additions else tool
