"""All the tools of a request: their toolsets, search over them, and what a call of `request_toolset` means."""

from __future__ import annotations

import re
import threading
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

from ...wire.view import Tool
from ..language import needs
from ..language.index import Document, Embedder, Index, SearchHit, telling_terms, word_list
from . import listing
from .toolsets import MCP, assign, known_tools, plain, short_name

__all__ = ["Catalog", "Found", "SearchHit"]

SMALL_TOOLSET = 8  # a server with more tools than this is never loaded whole
_NEAR_BEST = 0.5  # a query loads the hits that score at least this share of the best one
_RELATED = 0.3  # the similarity below which a hit that shares no word is no match


@dataclass(frozen=True, slots=True)
class Found:
    tools: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    too_large: tuple[str, ...] = ()


class Catalog:
    def __init__(
        self,
        tools: Sequence[Tool],
        toolsets: Mapping[str, str] = MappingProxyType({}),
        embedder: Embedder | None = None,
    ) -> None:
        self.tools: dict[str, Tool] = {}
        for tool in tools:
            self.tools.setdefault(tool.name, tool)
        self._toolset, self._builtin = assign(self.tools, toolsets)
        self.toolsets: dict[str, list[str]] = {}
        for name, toolset in self._toolset.items():
            self.toolsets.setdefault(toolset, []).append(name)
        self._embedder = embedder
        self._index: Index | None = None
        self._lock = threading.Lock()
        if embedder:
            self._indexed()  # so that the model is at work before the first search

    def toolset_of(self, name: str) -> str:
        return self._toolset.get(name, "")

    def is_builtin(self, name: str) -> bool:
        return name in self._builtin

    def short_name(self, name: str) -> str:
        return short_name(name, self.toolset_of(name))

    @cached_property
    def builtins(self) -> list[str]:
        """The built-in tools, the most useful first."""
        rank = {name: place for place, name in enumerate(known_tools())}
        return sorted(filter(self.is_builtin, self.tools), key=lambda name: rank.get(plain(name), len(rank)))

    @cached_property
    def unfamiliar(self) -> frozenset[str]:
        """The tools that no need of the routing vocabulary leads to, so that only search can route them."""
        return frozenset(self.tools).difference(*self._serving.values())

    def resolve(self, word: str, within: Collection[str] = ()) -> str:
        """The tool that a full or short name stands for, in any case; empty if there is none or several."""
        if word in self.tools:
            return word
        key = plain(word.removeprefix("functions."))
        names = self._spellings.get(key, [])
        names = [name for name in names if self._toolset[name] in within] or names
        names = [name for name in names if plain(name) == key] or names
        return names[0] if len(names) == 1 else ""

    def mentioned(self, words: Set[str]) -> list[str]:
        """The toolsets whose names are among these terms."""
        return [toolset for toolset, name in self._distinctive.items() if name and name <= words]

    def serving(self, need: str) -> list[str]:
        """The tools for a need of the routing vocabulary, or for the need that stands in where there are none."""
        return next(filter(None, map(self._serving.get, needs.with_fallbacks(need))), [])

    def search(self, query: str, limit: int = 5, among: Collection[str] | None = None) -> list[SearchHit]:
        """The best tools for a query. The routing vocabulary adds what the descriptions do not say in its words."""
        signs = [sign for sign in needs.detect(query) if sign.strength >= needs.TOPIC]
        glosses = dict.fromkeys(needs.gloss(sign.need) for sign in signs if sign.foreign)
        hits = {hit.name: hit for hit in self.search_descriptions(" ".join([query, *glosses]), limit + 20, among)}
        boosts = {name: 0.5 / (1 + place / 4) for sign in signs for place, name in enumerate(self.serving(sign.need))}
        for name, boost in boosts.items():
            if among is None or name in among:
                hit = hits.get(name, SearchHit(name, 0.0))
                hits[name] = replace(hit, score=hit.score + boost, similarity=None)
        return sorted(hits.values(), key=lambda hit: -hit.score)[:limit]

    def search_descriptions(self, query: str, limit: int, among: Collection[str] | None = None) -> list[SearchHit]:
        return self._indexed().search(query, limit, among)

    def listing(self, hidden: Collection[str], budget: int) -> str:
        hidden = set(hidden)
        others = {
            toolset: shown
            for toolset, names in self.toolsets.items()
            if (shown := [self.short_name(name) for name in names if name in hidden and name not in self._builtin])
        }
        return listing.render([name for name in self.builtins if name in hidden], others, budget)

    def find(self, toolsets: Sequence[str] = (), tool_name: str = "", query: str = "") -> Found:
        tools: list[str] = []
        missed: list[str] = []
        groups: list[str] = []
        asked = [(word, self._toolset_named(word)) for word in _words(toolsets)]
        within = [group for _, group in asked if group]
        for word, group in asked + [(word, "") for word in _words([tool_name])]:
            if not group and (named := self._tools_named(word, within)):
                tools += named
            elif group := group or self._toolset_named(word) or self._toolset_begun(word):
                groups.append(group)
            else:
                missed.append(word)

        large = [group for group in dict.fromkeys(groups) if self._is_large(group)]
        tools += [name for group in groups if group not in large for name in self.toolsets[group]]
        for group in large:
            if not any(self._toolset[name] == group for name in tools):
                tools += self._matches(" ".join([query, *missed]), set(self.toolsets[group]))
        if query.strip() and not (tools or large):
            tools += self._tools_named(query, []) or self._matches(query)
            missed += [] if tools else [query]
        server_info = {self._toolset[name] for name in tools}
        return Found(
            tuple(dict.fromkeys(tools)), tuple(missed), tuple(group for group in large if group not in server_info)
        )

    def _matches(self, query: str, among: Collection[str] | None = None) -> list[str]:
        hits = self.search(query, among=among)
        hits = [hit for hit in hits if hit.words or hit.similarity is None or hit.similarity >= _RELATED]
        return [hit.name for hit in hits if hit.score >= _NEAR_BEST * hits[0].score]

    def _is_large(self, toolset: str) -> bool:
        return sum(name not in self._builtin for name in self.toolsets[toolset]) > SMALL_TOOLSET

    def _toolset_named(self, word: str) -> str:
        if word in self.toolsets:
            return word
        for spelling in (plain, _bare):
            for toolset in self.toolsets:
                if spelling(toolset) == spelling(word) != "":
                    return toolset
        return ""

    def _toolset_begun(self, word: str) -> str:
        """The only toolset that starts so: "cron" for cronjob, "yahoo" for mcp-yahoo-finance."""
        start = _bare(word)
        begun = [toolset for toolset in self.toolsets if len(start) > 2 and _bare(toolset).startswith(start)]
        return begun[0] if len(begun) == 1 else ""

    def _tools_named(self, word: str, within: Sequence[str]) -> list[str]:
        """The tool of that name, or else the toolset that has what other agents call so."""
        name = self.resolve(word, within)
        return [name] if name else self.toolsets.get(known_tools().get(plain(word), ""), [])

    @cached_property
    def _distinctive(self) -> dict[str, set[str]]:
        return {toolset: set(telling_terms(toolset.lower())) - word_list("generic") for toolset in self.toolsets}

    @cached_property
    def _serving(self) -> dict[str, list[str]]:
        kinds = {name: known_tools().get(plain(name), self._toolset[name]) for name in self.builtins}
        return {
            need: [name for name in kinds if kinds[name] in server_info]
            for need, server_info in needs.toolsets().items()
        }

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self.tools:
            for spelling in {plain(name), plain(name).removeprefix("mcp"), plain(self.short_name(name))}:
                spellings.setdefault(spelling, []).append(name)
        return spellings

    def _indexed(self) -> Index:
        with self._lock:
            if self._index is None:
                self._index = Index({name: self._document(tool) for name, tool in self.tools.items()}, self._embedder)
            return self._index

    def _document(self, tool: Tool) -> Document:
        properties = tool.parameters.get("properties")
        parameters = " ".join(map(str, properties)) if isinstance(properties, dict) else ""
        group = self._toolset[tool.name].removeprefix(MCP)
        return Document(self.short_name(tool.name), group, tool.description, parameters)


def _words(values: Sequence[str]) -> list[str]:
    return [word for value in values for word in map(str.strip, value.split(",")) if word]


def _bare(toolset: str) -> str:
    return re.sub("mcp|server|toolset|tools", "", plain(toolset)).removesuffix("s")
