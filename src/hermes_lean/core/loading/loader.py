"""Which tools are offered. Between cold moments the list only grows at its end."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..conventions import HOST_SEARCH_TOOLS
from ..request_context import RequestContext
from ..state import Cause, Offer, State, Why
from ..tools.short_schema import SchemaForm, left_out
from ..window.budget import Budget
from ..wording import paragraphs
from .tool_forms import RenderedTool, ToolForms

# Shares of the window.
OPENING_SHARE = 1 / 4
_ALL_TOOLS_SHARE = 0.45
_ONE_SCHEMA_SHARE = 1 / 10
_ONE_NOTE_SHARE = 1 / 10
_LISTING_SHARE, _LARGEST_LISTING = 1 / 40, 700
_BLAMES_ARGUMENTS = re.compile(r"argument|parameter|required|invalid|missing|must be|expected", re.IGNORECASE)


@dataclass
class Loader:
    state: State
    tool_forms: ToolForms
    budget: Budget
    context: RequestContext
    has_skills: bool
    _laid_out: tuple[object, list[RenderedTool]] = field(default=(None, []), init=False)

    @property
    def bridging(self) -> bool:
        return self.state.loading == "bridge"

    def form(self, name: str, detail: str) -> RenderedTool:
        return self.tool_forms.form(name, detail, guided=self.state.short_prompt, listing=self.state.listing)

    def schema(self, name: str, detail: str) -> str:
        tool = self.form(name, detail).tool
        shown = {"name": name, "description": tool.description, "parameters": tool.parameters}
        return json.dumps(shown, ensure_ascii=False, separators=(",", ":"), default=str)

    def forms(self) -> Sequence[RenderedTool]:
        state = self.state
        offers = list(state.offered.items())
        if self._laid_out[0] != (layout := (offers, state.short_prompt, state.listing)):
            self._laid_out = layout, [self.form(name, offer.detail) for name, offer in offers]
        return self._laid_out[1]

    def tokens(self) -> int:
        return sum(form.tokens for form in self.forms())

    def hidden(self) -> list[str]:
        return [name for name in self.tool_forms.catalog.tools if name not in self.state.offered]

    def floor(self) -> dict[str, str]:
        """Memory is here because nothing in a message announces that it will be worth remembering."""
        names = ["memory", *(["skill_view"] if self.has_skills else []), *HOST_SEARCH_TOOLS]
        if toolsets := (*self.context.settings.floor_toolsets, *self.context.floor):
            catalog = self.tool_forms.catalog
            found = catalog.find(toolsets, "", "")
            names += [*found.tools, *(name for toolset in found.too_large for name in catalog.toolsets[toolset])]
        return {name: Why.FLOOR for name in names if name in self.tool_forms}

    def rebuild(self, needed: Mapping[str, str], optional: Mapping[str, str], *, tight: bool = False) -> None:
        """Choose the list afresh: the floor and `needed`, then what fits of `welcome`. Each maps a name to a reason."""
        state, wording = self.state, self.context.wording
        own = [wording.recall, *([wording.use_tool] if self.bridging else []), wording.request_toolset]
        before = state.offered
        state.replace_tools({})
        for name, why in {**self.floor(), **dict.fromkeys(own, Why.FLOOR), **needed}.items():
            state.offer({name: Offer(SchemaForm.SHORT, why) if tight else before.get(name) or self._offer(name, why)})
        if state.off and not tight:
            self._offer_everything()
        elif not tight:
            offers = {name: before.get(name) or self._offer(name, why) for name, why in optional.items()}
            self._add_within(offers, self.budget.share(OPENING_SHARE) + self._floor_tokens())
        # What stays keeps its place, so that a compaction which changes no tool leaves the tools cached.
        order = [name for name in {**before, **state.offered} if name in state.offered]
        state.replace_tools({name: state.offered[name] for name in order})
        if not before or not before.keys() <= state.offered.keys():
            state.set_listing(self.listing(self.hidden()))
        self.budget.note_tools(self.tokens())

    def listing(self, names: Collection[str], size: int = 1) -> str:
        return self.tool_forms.catalog.listing(names, size * min(self.budget.share(_LISTING_SHARE), _LARGEST_LISTING))

    def load(self, wanted: Mapping[str, str]) -> tuple[str, list[str]]:
        """Make tools callable. Gives the schemas that the bridge has to show, and the names that found no room."""
        state = self.state
        state.keep_for_turn(wanted)
        known = {**state.offered, **state.described} if self.bridging else state.offered
        offers = {name: self._offer(name, why) for name, why in wanted.items() if name not in known}
        if not self.bridging:
            added = self._add_within(offers, self.budget.share(_ALL_TOOLS_SHARE), at_least=1)
            if added:
                state.break_prefix(Cause.TOOL_LOADED, ", ".join(added))
            return "", [name for name in offers if name not in added]
        added = self._fitting(offers, min(self.budget.share(_ONE_NOTE_SHARE), 6_000), at_least=1)
        state.describe({name: offers[name] for name in added})
        schemas = [self.schema(name, offers[name].detail) for name in added]
        text = "\n".join([self.context.wording.say("loading.described"), *schemas]) if added else ""
        return text, [name for name in offers if name not in added]

    def require(self, names: Iterable[str], why: str) -> None:
        """Offer natively, whatever the room."""
        for name in names:
            if name not in self.state.offered:
                self.state.offer({name: self._offer(name, why)})
                self.state.break_prefix(Cause.TOOL_LOADED, name)

    def complete(self, name: str) -> str:
        """Give a loaded tool all its parameters, in the host's own words where the window can afford them."""
        state, wording = self.state, self.context.wording
        detail = SchemaForm.FULL if self._affords_full(name) else SchemaForm.WHOLE
        if self.bridging:
            state.describe({name: Offer(detail, Why.ASKED_FOR)})
            return wording.say("loading.schema", schema=self.schema(name, detail))
        self._raise_detail(name, detail)
        return wording.say("loading.complete", name=name)

    def after_failure(self, name: str, error: str) -> str:
        """A failed call may have lacked a parameter that its short schema left out. Said once for each tool."""
        state, wording = self.state, self.context.wording
        offer = state.described.get(name) or state.offered.get(name)
        if name not in self.tool_forms or not offer or offer.detail != SchemaForm.SHORT:
            return ""
        if not left_out(self.tool_forms.catalog.tools[name]):
            return ""
        if not self.bridging and _BLAMES_ARGUMENTS.search(error):
            self._raise_detail(name, SchemaForm.WHOLE)
            return wording.say("loading.complete", name=name)
        state.describe({name: Offer(SchemaForm.WHOLE, offer.why)})
        note = wording.say("loading.after_failure", name=name, schema=self.schema(name, SchemaForm.WHOLE))
        return paragraphs(note, "" if self.bridging else wording.say("loading.ask_for_parameters", name=name))

    def _raise_detail(self, name: str, detail: SchemaForm) -> None:
        offer = self.state.offered[name]
        if offer.detail not in (detail, SchemaForm.FULL):
            self.state.offer({name: Offer(detail, offer.why)})
            self.state.break_prefix(Cause.SCHEMA_COMPLETED, name)

    def _affords_full(self, name: str) -> bool:
        return self.form(name, SchemaForm.FULL).tokens <= self.budget.share(_ONE_SCHEMA_SHARE)

    def _offer(self, name: str, why: str) -> Offer:
        full = self.state.detail == "full" and why != Why.UNCLEAR and self._affords_full(name)
        return Offer(SchemaForm.FULL if full else SchemaForm.SHORT, why)

    def _floor_tokens(self) -> int:
        offers = self.state.offered.items()
        return sum(self.form(name, offer.detail).tokens for name, offer in offers if offer.why == Why.FLOOR)

    def _fitting(self, offers: Mapping[str, Offer], room: int, at_least: int = 0) -> list[str]:
        names: list[str] = []
        for name, offer in offers.items():
            size = self.form(name, offer.detail).tokens
            if size <= room or len(names) < at_least:
                names.append(name)
                room -= size
        return names

    def _add_within(self, offers: Mapping[str, Offer], total: int, at_least: int = 0) -> Sequence[str]:
        offers = {
            name: offer for name, offer in offers.items() if name in self.tool_forms and name not in self.state.offered
        }
        added = self._fitting(offers, total - self.tokens(), at_least)
        self.state.offer({name: offers[name] for name in added})
        return added

    def _offer_everything(self) -> None:
        """`/lean off`: as many tools as fit, and as many of those in full as fit."""
        state, catalog, total = self.state, self.tool_forms.catalog, self.budget.share(_ALL_TOOLS_SHARE)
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
