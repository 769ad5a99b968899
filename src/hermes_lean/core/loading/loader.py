"""Which tools are offered. Between cold moments the list only grows at its end."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..conventions import HOST_SEARCH_TOOLS, MEMORY_TOOL, SKILL_TOOL
from ..request_context import RequestContext
from ..state import Cause, Offer, Part, State, ToolList, Why
from ..tokens import estimate
from ..tools.pricing import BILLED, LIKELY, MAX_WHOLE_CATALOG_TOKENS, WAITED, Prospects, worth_loading
from ..tools.roles import ToolRole
from ..tools.short_schema import SchemaForm, has_own_text, left_out
from ..tools.toolsets import CONNECTIONS
from ..window.budget import Budget
from ..wording import paragraphs
from .tool_forms import RenderedTool, ToolForms

# Shares of the window.
OPENING_SHARE = 1 / 4  # for tools that are loaded on a guess, beside the floor
_ALL_TOOLS_SHARE = 0.45  # for all tools together
_FIXED_SHARE = 0.6  # for system prompt and tools; a guess beyond it would only bring on a compaction
_ONE_SCHEMA_SHARE = 1 / 10  # for one tool in the host's own words
_MAX_WHOLE_SHARE = 1 / 3  # a tool that is larger by itself cannot fit, and is cut
_ONE_NOTE_SHARE = 1 / 10  # for the schemas that the bridge shows at once
_LISTING_SHARE = 1 / 40  # for the names of the hidden tools

_MAX_NOTE_TOKENS = 6_000  # of such schemas, however large the window
_MAX_LISTING_TOKENS = 700  # of such names: they go out with every request

_SMALL_CATALOG = "too few tools to hide any"  # the reason that status shows


@dataclass
class Loader:
    """Changes the list of offered tools in a conversation's state, within the window's room.

    `tool_choice` calls `rebuild` at a cold moment and the `load` methods at any other. `request_toolset` calls `load`
    and `complete`.
    """

    state: State
    tool_forms: ToolForms
    budget: Budget
    context: RequestContext
    has_skills: bool
    _rendered: tuple[object, list[RenderedTool]] = field(default=(None, []), init=False)  # and what it was made from

    @property
    def bridging(self) -> bool:
        """Whether hidden tools are called through `use_tool`. A list that hides nothing has no need of it."""
        return self.state.loading == "bridge" and self.context.wording.use_tool in self.state.offered

    @property
    def skill_tool(self) -> str:
        """The tool whose description lists the skills: the one that reads them, or else the one that finds them."""
        if SKILL_TOOL in self.tool_forms:
            return SKILL_TOOL
        readers = (name for name, role in self.tool_forms.catalog.roles.items() if role is ToolRole.SKILL)
        return next(readers, self.context.wording.request_toolset)

    def form(self, name: str, detail: str) -> RenderedTool:
        state = self.state
        hidden = state.listing if name == self.context.wording.request_toolset else ""
        skills = state.skill_listing if name == self.skill_tool else ""
        return self.tool_forms.form(name, detail, guided=state.short_prompt, listing=paragraphs(hidden, skills))

    def schema(self, name: str, detail: str) -> str:
        """A tool as text, for the history."""
        tool = self.form(name, detail).tool
        shown = {"name": name, "description": tool.description, "parameters": tool.parameters}
        return json.dumps(shown, ensure_ascii=False, separators=(",", ":"), default=str)

    def forms(self) -> Sequence[RenderedTool]:
        """The offered tools as they go out."""
        state = self.state
        offers = list(state.offered.items())
        layout = (offers, state.short_prompt, state.listing, state.skill_listing)
        if self._rendered[0] != layout:
            self._rendered = (layout, [self.form(name, offer.detail) for name, offer in offers])
        return self._rendered[1]

    def tokens(self) -> int:
        return sum(form.tokens for form in self.forms())

    def known(self) -> dict[str, Offer]:
        """The tools that the model can call, natively or through the bridge."""
        return self.state.offered | self.state.described if self.bridging else self.state.offered

    def hidden(self) -> list[str]:
        return [name for name in self.tool_forms.catalog.tools if name not in self.state.offered]

    def floor(self) -> dict[str, str]:
        """The host's tools that are always offered. Memory is one, since no message announces what is worth keeping."""
        catalog = self.tool_forms.catalog
        names = [MEMORY_TOOL, *catalog.essential]
        if not self.has_skills and SKILL_TOOL in names:  # Hermes offers these also where there is no skill to read
            names = [name for name in names if catalog.roles.get(name) is not ToolRole.SKILL]
        if toolsets := (*self.context.settings.floor_toolsets, *self.context.floor):
            found = catalog.find(toolsets)
            names += [*found.tools, *(name for toolset in found.too_large for name in catalog.toolsets[toolset])]
        return {name: Why.FLOOR for name in names if name in self.tool_forms}

    def floor_tokens(self) -> int:
        """The size of the smallest list: the floor, and our own tools with the names of all others."""
        guided = self.state.short_prompt
        names = [*self.floor(), *self._own_tools()]
        size = sum(self.tool_forms.form(name, SchemaForm.SHORT, guided=guided).tokens for name in names)
        return size + estimate(self.listing(self.tool_forms.catalog.tools))

    def rebuild(self, needed: Mapping[str, str], optional: Mapping[str, str], *, tight: bool = False) -> None:
        """Choose the list afresh: the floor and `needed`, then what fits of `optional`. Each maps a name to a reason.

        A catalog that is too small to be worth hiding is offered whole, unless room is `tight`.
        """
        state = self.state
        wording = self.context.wording
        needed = self._with_connector_tools(needed)
        optional = self._with_connector_tools(optional)
        before = state.offered
        uncut = {name: offer for name, offer in before.items() if offer.detail != SchemaForm.CUT}
        whole = {} if tight else self._whole_catalog()
        state.replace_tools(whole)
        for name, why in {**self.floor(), **dict.fromkeys(self._own_tools(), Why.FLOOR), **needed}.items():
            if tight:
                state.offer({name: Offer(SchemaForm.SHORT, why)})
            elif name not in whole:
                state.offer({name: uncut.get(name) or self._offer(name, why)})
        self._cut_to_fit(self.budget.share(OPENING_SHARE if tight else _ALL_TOOLS_SHARE))
        if state.off and not tight:
            self._offer_everything()
        elif not tight:
            offers = {name: uncut.get(name) or self._offer(name, why) for name, why in optional.items()}
            self._add_within(offers, self._guessing_limit())
        if not self._hides_anything() and {wording.request_toolset, wording.use_tool}.isdisjoint(needed):
            state.withdraw_tools([wording.request_toolset, wording.use_tool])
        # What stays keeps its place, so that a compaction which changes no tool leaves the tools cached.
        order = [name for name in {**before, **state.offered} if name in state.offered]
        state.replace_tools({name: state.offered[name] for name in order})
        if not before or not before.keys() <= state.offered.keys():
            self._list_all_but(state.offered)
        self.budget.note_tools(self.tokens())

    def start_like(self, cached: ToolList, most_tokens: int) -> bool:
        """Begin the list as another conversation's, if that has the floor and adds at most `most_tokens`."""
        offered = self.state.offered
        floor = {name for name, offer in offered.items() if offer.why == Why.FLOOR}
        if not floor.issubset(cached.names) or not all(
            name in offered or name in self.tool_forms for name in cached.names
        ):
            return False
        extra = {name: self._offer(name, Why.CACHED) for name in cached.names if name not in offered}
        if len(self._fitting(extra, min(most_tokens, self._guessing_limit() - self.tokens()))) < len(extra):
            return False
        offers = offered | extra
        self.state.replace_tools({name: offers[name] for name in (*cached.names, *offers)})
        self._list_all_but([name for name in cached.unlisted if name in offers])
        return True

    def listing(self, names: Collection[str], size: int = 1) -> str:
        """The names of these tools, in `size` times the room that they have in `request_toolset`'s description."""
        room = min(self.budget.share(_LISTING_SHARE), _MAX_LISTING_TOKENS)
        return self.tool_forms.catalog.listing(names, size * room)

    def load(self, wanted: Mapping[str, str]) -> tuple[str, list[str]]:
        """Make tools callable. Gives the schemas that the bridge has to show, and the names that found no room."""
        state = self.state
        wanted = self._with_connector_tools(wanted)
        state.keep_for_turn(wanted)
        known = self.known()
        offers = {name: self._offer(name, why) for name, why in wanted.items() if name not in known}
        text = ""
        if self.bridging:
            added = self._fitting(offers, min(self.budget.share(_ONE_NOTE_SHARE), _MAX_NOTE_TOKENS), at_least=1)
            state.describe({name: offers[name] for name in added})
            schemas = [self.schema(name, offers[name].detail) for name in added]
            if schemas:
                text = "\n".join([self.context.wording.say("loading.described"), *schemas])
        else:
            added = self._add_within(offers, self.budget.share(_ALL_TOOLS_SHARE), at_least=1)
            if added:
                state.break_prefix(Cause.TOOL_LOADED, ", ".join(added))
        return text, [name for name in offers if name not in added]

    def load_worthwhile(self, prospects: Prospects) -> str:
        """Load those of the prospects that pay, in a conversation under way. Gives what the bridge has to show."""
        state = self.state
        catalog = self.tool_forms.catalog
        known = self.known()
        likely = {name: prospect for name, prospect in prospects.items() if prospect.chance >= LIKELY}
        state.keep_for_turn(name for name in likely if name in known)
        reread_tokens = 0 if self.bridging else state.cached_history  # a native load has the server read that anew
        beside_prompt = self.budget.share(_FIXED_SHARE) - state.sent_parts.get(Part.SYSTEM, 0)
        room = min(self._guessing_limit(), beside_prompt) - self.tokens()
        prices = WAITED if self.context.local else BILLED
        chosen = worth_loading(prospects, catalog, room, known, reread_tokens, prices)
        room = self.budget.share(_ALL_TOOLS_SHARE) - self.tokens()
        chosen = worth_loading(likely, catalog, room, known, reread_tokens) | chosen
        schemas, _ = self.load(chosen)
        return schemas

    def require(self, names: Iterable[str], why: str) -> None:
        """Offer natively, whatever the room."""
        for name in names:
            if name not in self.state.offered:
                self.state.offer({name: self._offer(name, why)})
                self.state.break_prefix(Cause.TOOL_LOADED, name)

    def complete(self, name: str) -> str:
        """Give a loaded tool all its parameters, in the host's own words where the window can afford them."""
        if self.known()[name].detail == SchemaForm.CUT:  # as a result it can be read in pages, and leaves again
            return self.context.wording.say("loading.schema", schema=self.schema(name, SchemaForm.WHOLE))
        return self._extend(name, SchemaForm.FULL if self._affords_full(name) else SchemaForm.WHOLE)

    def show_parameters(self, name: str) -> str:
        """Give a loaded tool the parameters that its short schema left out, if there are any."""
        return self._extend(name, SchemaForm.WHOLE) if left_out(self.tool_forms.catalog.tools[name]) else ""

    def _extend(self, name: str, detail: SchemaForm) -> str:
        """Offer a loaded tool in a longer form, and give the words that tell the model so."""
        state = self.state
        offer = self.known()[name]
        if self.bridging:
            state.describe({name: Offer(detail, offer.why)})
            return self.context.wording.say("loading.schema", schema=self.schema(name, detail))
        if offer.detail not in (detail, SchemaForm.FULL):
            state.offer({name: Offer(detail, offer.why)})
            state.break_prefix(Cause.SCHEMA_COMPLETED, name)
        return self.context.wording.say("loading.complete", name=name)

    def _list_all_but(self, names: Collection[str]) -> None:
        listed = [name for name in self.tool_forms.catalog.tools if name not in names]
        self.state.set_listing(self.listing(listed), unlisted=names)

    def _own_tools(self) -> list[str]:
        wording = self.context.wording
        if self.state.loading == "bridge":
            return [wording.recall, wording.use_tool, wording.request_toolset]
        return [wording.recall, wording.request_toolset]

    def _with_connector_tools(self, wanted: Mapping[str, str]) -> Mapping[str, str]:
        """Of the tools that find, describe and run a connector's, none is of use without the others."""
        three = [name for name in HOST_SEARCH_TOOLS if self.tool_forms.catalog.toolset_of(name) == CONNECTIONS]
        reasons = [wanted[name] for name in three if name in wanted]
        return {**wanted, **dict.fromkeys(three, reasons[0])} if reasons else wanted

    def _whole_catalog(self) -> dict[str, Offer]:
        """Every tool with every parameter, if the catalog is small. Otherwise nothing."""
        limit = min(MAX_WHOLE_CATALOG_TOKENS, self.budget.share(OPENING_SHARE))
        if self.state.off or self.tool_forms.stock_tokens(self.budget.window, host_defers=False) > limit:
            return {}
        offers = {}
        for name, tool in self.tool_forms.catalog.tools.items():
            is_ours_shorter = self.state.detail == "compact" and has_own_text(tool)
            offers[name] = Offer(SchemaForm.WHOLE if is_ours_shorter else SchemaForm.FULL, _SMALL_CATALOG)
        return offers

    def _hides_anything(self) -> bool:
        """Whether `request_toolset` would have anything to give: a tool, more of one, or a skill."""
        shortened = (
            offer.detail in (SchemaForm.SHORT, SchemaForm.CUT)
            for name, offer in self.state.offered.items()
            if name in self.tool_forms
        )
        return bool(self.hidden()) or any(shortened) or (self.has_skills and self.state.short_prompt)

    def _affords_full(self, name: str) -> bool:
        return self.form(name, SchemaForm.FULL).tokens <= self.budget.share(_ONE_SCHEMA_SHARE)

    def _offer(self, name: str, why: str) -> Offer:
        """A tool is short, unless the mode is full and it is more than a guess, or a framework depends on all of it."""
        catalog = self.tool_forms.catalog
        is_essential = name in catalog.essential and not has_own_text(catalog.tools[name])
        wants_full = is_essential or (self.state.detail == "full" and why != Why.UNCLEAR)
        if wants_full and self._affords_full(name):
            return Offer(SchemaForm.FULL, why)
        if self.form(name, SchemaForm.SHORT).tokens > self.budget.share(_MAX_WHOLE_SHARE) and self._saved_by_cut(name):
            return Offer(SchemaForm.CUT, why)
        return Offer(SchemaForm.WHOLE if is_essential else SchemaForm.SHORT, why)

    def _saved_by_cut(self, name: str) -> int:
        """The tokens that cutting a tool would save."""
        return max(self.form(name, SchemaForm.SHORT).tokens - self.form(name, SchemaForm.CUT).tokens, 0)

    def _cut_to_fit(self, total: int) -> None:
        """Cut as few of the offered tools as will bring the list down to `total` tokens."""
        if self.tokens() <= total:
            return
        for name in sorted(filter(self._saved_by_cut, self.state.offered), key=self._saved_by_cut, reverse=True):
            if self.tokens() > total:
                self.state.offer({name: Offer(SchemaForm.CUT, self.state.offered[name].why)})

    def _guessing_limit(self) -> int:
        """The size up to which the list may grow by guesses."""
        offers = self.state.offered.items()
        floor = sum(self.form(name, offer.detail).tokens for name, offer in offers if offer.why == Why.FLOOR)
        return floor + self.budget.share(OPENING_SHARE)

    def _fitting(self, offers: Mapping[str, Offer], room: int, at_least: int = 0) -> list[str]:
        """The offers that fit into `room` tokens, in their order. The first `at_least` fit in any case."""
        names: list[str] = []
        for name, offer in offers.items():
            size = self.form(name, offer.detail).tokens
            if size <= room or len(names) < at_least:
                names.append(name)
                room -= size
        return names

    def _add_within(self, offers: Mapping[str, Offer], total: int, at_least: int = 0) -> list[str]:
        """Append those of the offers that keep the list within `total` tokens, and give their names."""
        offers = {
            name: offer for name, offer in offers.items() if name in self.tool_forms and name not in self.state.offered
        }
        added = self._fitting(offers, total - self.tokens(), at_least)
        self.state.offer({name: offers[name] for name in added})
        return added

    def _offer_everything(self) -> None:
        """`/lean off`: as many tools as fit, and as many of those in full as fit."""
        state = self.state
        catalog = self.tool_forms.catalog
        total = self.budget.share(_ALL_TOOLS_SHARE)
        builtin = [name for name in catalog.tools if catalog.is_builtin(name)]
        others = [name for name in catalog.tools if not catalog.is_builtin(name)]
        for names in (builtin, others):
            self._add_within(dict.fromkeys(names, Offer(SchemaForm.SHORT, Why.SWITCHED_OFF)), total)
            room = total - self.tokens()
            for name in filter(state.offered.__contains__, names):
                offer = state.offered[name]
                growth = self.form(name, SchemaForm.FULL).tokens - self.form(name, offer.detail).tokens
                if growth <= room:
                    state.offer({name: Offer(SchemaForm.FULL, offer.why)})
                    room -= growth
