"""All the tools of a request: their toolsets, search over them, and what a call of `request_toolset` means."""

from __future__ import annotations

import re
import threading
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

from ...wire.view import Tool
from ..language import needs
from ..language.index import Document, Embedder, Index, SearchHit, content_terms, telling, word_list
from ..tokens import tool_tokens
from . import listing
from .provider_schema import properties_of
from .roles import ToolRole, role_of
from .short_schema import SchemaForm, shorten
from .toolsets import CONNECTIONS, MCP, OTHER, assign, known_tools, plain, short_name

# A server within both of these is small, and loads as a unit: one task tends to use many of its tools.
_MAX_UNIT_TOOLS = 30
_MAX_UNIT_TOKENS = 5_000

_MIN_SHARE_OF_BEST_SCORE = 0.5  # a query loads the hits that score at least this share of the best one
_MIN_SIMILARITY = 0.3  # the similarity below which a hit that shares no word is no match
_SPARE_HITS = 20  # fetched beyond the limit, since the vocabulary may lift one of them into it
_VOCABULARY_BOOST = 0.5  # added to the score of the first tool that serves a need; the best word match scores 1


@dataclass(frozen=True, slots=True)
class Requested:
    """What the arguments of `request_toolset` stand for."""

    tools: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()  # names and queries that match nothing
    too_large: tuple[str, ...] = ()  # toolsets of which the model has to name a part


class Catalog:
    """The tools of a request, grouped into toolsets and searchable. Conversations with the same tools share one."""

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
        self._short_tokens: dict[str, int] = {}
        self._embedder = embedder
        self._index: Index | None = None
        self._lock = threading.Lock()
        if embedder:
            self._indexed()  # so that the model is at work before the first search

    def toolset_of(self, name: str) -> str:
        return self._toolset.get(name, "")

    def is_builtin(self, name: str) -> bool:
        """Whether a tool is the agent's own, as opposed to one from an MCP server or a large collection."""
        return name in self._builtin

    def short_name(self, name: str) -> str:
        return short_name(name, self.toolset_of(name))

    def short_tokens(self, name: str) -> int:
        """The size of a tool's short form."""
        if name not in self._short_tokens:
            self._short_tokens[name] = tool_tokens(shorten(self.tools[name], SchemaForm.SHORT))
        return self._short_tokens[name]

    def unit_of(self, name: str) -> list[str]:
        """The tools to load together with this one: its toolset, unless that is large or has no common work."""
        toolset = self.toolset_of(name)
        return self.toolsets[toolset] if toolset and self._is_unit(toolset) else [name]

    def kind_of(self, name: str) -> str:
        """The toolset of the routing vocabulary that a tool serves as. Empty for most tools of MCP servers."""
        return self._kinds.get(name, "")

    def of_kind(self, kind: str) -> list[str]:
        """The tools that serve as that toolset, the most useful first."""
        return [name for name, its_kind in self._kinds.items() if its_kind == kind]

    @cached_property
    def roles(self) -> dict[str, ToolRole]:
        """The role of each tool that has one. An agent does not depend on those of an MCP server or of connectors."""
        own = [
            name for name, toolset in self._toolset.items() if not toolset.startswith(MCP) and toolset != CONNECTIONS
        ]
        roles = {name: role_of(self.tools[name]) for name in own}
        return {name: role for name, role in roles.items() if role}

    @cached_property
    def essential(self) -> list[str]:
        """The tools that are never hidden."""
        return [name for name, role in self.roles.items() if role is not ToolRole.SHELL]

    @cached_property
    def builtins(self) -> list[str]:
        """The built-in tools, the most useful first."""
        rank = {name: place for place, name in enumerate(known_tools())}
        return sorted(filter(self.is_builtin, self.tools), key=lambda name: rank.get(plain(name), len(rank)))

    @cached_property
    def unfamiliar(self) -> frozenset[str]:
        """The tools that no need of the routing vocabulary leads to, so that only search can route them."""
        return frozenset(self.tools).difference(*self._serving.values())

    @cached_property
    def in_small_servers(self) -> frozenset[str]:
        """Those of the unfamiliar tools whose server loads as a unit."""
        small = {toolset for toolset in self.toolsets if self._is_unit(toolset)}
        return frozenset(name for name in self.unfamiliar if self._toolset[name] in small)

    @cached_property
    def lookups(self) -> dict[str, list[str]]:
        """For each small server, its tools that list or find things. First are those for what it speaks of most."""
        servers = [toolset for toolset, names in self.toolsets.items() if self.in_small_servers.issuperset(names)]
        return {server: self._lookups_of(server) for server in servers}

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
        for candidate in needs.with_fallbacks(need):
            if self._serving.get(candidate):
                return self._serving[candidate]
        return []

    def search(self, query: str, limit: int = 5, among: Collection[str] | None = None) -> list[SearchHit]:
        """The best tools for a query. The routing vocabulary adds what the descriptions do not say in its words."""
        evidence = [found for found in needs.detect(query) if found.strength >= needs.TOPIC]
        in_english = needs.with_glosses(query, evidence)
        hits = {hit.name: hit for hit in self.search_descriptions(in_english, limit + _SPARE_HITS, among)}
        boosts = {}
        for found in evidence:
            for place, name in enumerate(self.serving(found.need)):
                boosts[name] = _VOCABULARY_BOOST / (1 + place / 4)
        for name, boost in boosts.items():
            if among is None or name in among:
                hit = hits.get(name, SearchHit(name, 0.0))
                hits[name] = replace(hit, score=hit.score + boost, similarity=None)
        return sorted(hits.values(), key=lambda hit: -hit.score)[:limit]

    def search_descriptions(self, query: str, limit: int, among: Collection[str] | None = None) -> list[SearchHit]:
        """The best tools by their own names and descriptions alone."""
        return self._indexed().search(query, limit, among)

    def listing(self, hidden: Collection[str], budget: int) -> str:
        """The names of these tools for the model to read, in `budget` tokens if that holds every server's actions."""
        hidden = set(hidden)
        others = {}
        for toolset, entries in self._listed.items():
            if shown := [short for short, (name, _) in entries.items() if name in hidden]:
                others[toolset] = shown
        own = [name for name in self.builtins if name in hidden]
        return listing.render(own, others, budget, lambda toolset, short: self._listed[toolset][short][1])

    def find(
        self, toolsets: Sequence[str] = (), tool_name: str = "", query: str = "", room: int = _MAX_UNIT_TOKENS
    ) -> Requested:
        """What a call of `request_toolset` asks for. Models mix up tools and toolsets, so each may name the other.

        Of a server that is larger than `room` tokens, the model has to name a part.
        """
        tools: list[str] = []
        missed: list[str] = []
        groups: list[str] = []
        asked = [(word, self._toolset_named(word)) for word in _words(toolsets)]
        within = [group for _, group in asked if group]
        asked += [(word, "") for word in _words([tool_name])]
        for word, group in asked:
            if group:
                groups.append(group)
            elif named := self._tools_named(word, within):
                tools += named
            elif guessed := self._toolset_named(word) or self._toolset_begun(word):
                groups.append(guessed)
            else:
                missed.append(word)

        large = [group for group in dict.fromkeys(groups) if self._is_large(group, min(room, _MAX_UNIT_TOKENS))]
        tools += [name for group in groups if group not in large for name in self.toolsets[group]]
        for group in large:
            if not any(self._toolset[name] == group for name in tools):
                tools += self._matches(" ".join([query, *missed]), set(self.toolsets[group]))
        if query.strip() and not (tools or large):
            tools += self._tools_named(query, []) or self._matches(query)
            if not tools:
                missed.append(query)
        served = {self._toolset[name] for name in tools}
        too_large = [group for group in large if group not in served]
        return Requested(tuple(dict.fromkeys(tools)), tuple(missed), tuple(too_large))

    def _matches(self, query: str, among: Collection[str] | None = None) -> list[str]:
        hits = self.search(query, among=among)
        hits = [hit for hit in hits if hit.words or hit.similarity is None or hit.similarity >= _MIN_SIMILARITY]
        return [hit.name for hit in hits if hit.score >= _MIN_SHARE_OF_BEST_SCORE * hits[0].score]

    def _lookups_of(self, server: str) -> list[str]:
        documents = {name: self._document(self.tools[name]) for name in self.toolsets[server]}
        texts = (f"{document.name} {document.description} {document.details}" for document in documents.values())
        mentions = Counter(word for text in texts for word in telling(content_terms(text)))

        def weight(name: str) -> int:
            return max((mentions[word] for word in telling(content_terms(documents[name].name))), default=0)

        names = [name for name, action in self._listed[server].values() if action in word_list("looking_up")]
        return sorted(names, key=weight, reverse=True)

    def _is_unit(self, toolset: str) -> bool:
        """Tools whose names only start with the same verb, as their descriptions then do, have no work in common."""
        if toolset == OTHER or self._is_large(toolset):
            return False
        return not all(self.tools[name].description.lower().startswith(toolset) for name in self.toolsets[toolset])

    def _is_large(self, toolset: str, room: int = _MAX_UNIT_TOKENS) -> bool:
        names = [name for name in self.toolsets[toolset] if name not in self._builtin]
        return len(names) > _MAX_UNIT_TOOLS or sum(map(self.short_tokens, names)) > room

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
        if name:
            return [name]
        return self.toolsets.get(known_tools().get(plain(word), ""), [])

    @cached_property
    def _listed(self) -> dict[str, dict[str, tuple[str, str]]]:
        """For each toolset, the short names of its tools that are not built in, each with its full name and action."""
        listed: dict[str, dict[str, tuple[str, str]]] = {}
        for toolset, names in self.toolsets.items():
            full = {self.short_name(name): name for name in names if name not in self._builtin}
            actions = {short: listing.action_of(short, self.tools[full[short]].description, toolset) for short in full}
            listed[toolset] = {short: (full[short], actions[short]) for short in listing.most_telling_first(actions)}
        return listed

    @cached_property
    def _distinctive(self) -> dict[str, set[str]]:
        return {toolset: set(content_terms(toolset.lower())) - word_list("generic") for toolset in self.toolsets}

    @cached_property
    def _kinds(self) -> dict[str, str]:
        kinds = {name: known_tools().get(plain(name), self._toolset[name]) for name in self.builtins}
        kinds.update(dict.fromkeys(self.toolsets.get(CONNECTIONS, ()), CONNECTIONS))
        shells = [name for name, role in self.roles.items() if role is ToolRole.SHELL]
        kinds.update({name: "terminal" for name in shells if plain(name) not in known_tools()})
        if "terminal" not in kinds.values():  # a server's shell serves only an agent that has none
            shells = [name for name, tool in self.tools.items() if role_of(tool) is ToolRole.SHELL]
            kinds.update(dict.fromkeys(shells[:1], "terminal"))
        return kinds

    @cached_property
    def _serving(self) -> dict[str, list[str]]:
        kinds = self._kinds
        return {need: [name for name in kinds if kinds[name] in wanted] for need, wanted in needs.toolsets().items()}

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
        parameters = " ".join(map(str, properties_of(tool.parameters)))
        group = self._toolset[tool.name].removeprefix(MCP)
        return Document(self.short_name(tool.name), group, tool.description, parameters)


def _words(values: Sequence[str]) -> list[str]:
    return [word for value in values for word in map(str.strip, value.split(",")) if word]


def _bare(toolset: str) -> str:
    """A toolset's name without the words that models add to it or leave out."""
    return re.sub("mcp|server|toolset|tools", "", plain(toolset)).removesuffix("s")
