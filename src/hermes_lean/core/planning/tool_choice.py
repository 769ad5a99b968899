"""Chooses the tools and skills that a request offers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...wire.view import Role
from ..history import work_log
from ..loading import request_toolset
from ..loading.loader import OPENING_SHARE
from ..prompt.skills import SkillIndex
from ..state import Cause, Message, Why
from ..tools.routing import Route, opening_tools
from ..wording import paragraphs
from .draft import Draft

_CHEAP_REREAD = 4_000  # tokens


def choose_tools(draft: Draft, route_for: Callable[[Message], Route]) -> None:
    state, loader, latest = draft.state, draft.loader, draft.new_message()
    if not draft.view.tools:
        state.offer_no_tools()
        return
    if not state.offered:
        state.rebuild_tools(Cause.FIRST_REQUEST)
    if latest:
        state.start_turn()
    if state.layout_due and (latest or state.layout_due.cause is not Cause.RESET):
        latest = draft.latest_message()
        _rebuild_tool_list(draft, route_for(latest) if latest else None)
    elif latest and not state.off:
        wanted = _worth_loading(draft, route_for(latest))
        schemas, _ = loader.load({**{n: why for n, why in loader.floor().items() if n not in state.offered}, **wanted})
        latest.stored.note = draft.context.wording.quote("hint", schemas)
    _follow_calls(draft)


def keep_tools_at_compaction(draft: Draft, before: Sequence[Message], kept: Sequence[Message], *, tight: bool) -> None:
    """Let unused tools leave, as the messages `before` shrink to `kept`. With `tight`, all but those that must stay."""
    if not draft.view.tools:
        return
    state = draft.state
    catalog = draft.loader.tool_forms.catalog
    known = {name: offer.why for name, offer in (state.described | state.offered).items()}
    used = draft.called(before)
    needed = [*draft.called(kept), *draft.view.forced_tools, *state.fresh_tools[-1:]]
    # A built-in toolset in use stays whole, or the next message would load its other tools again.
    in_use = [catalog.toolset_of(name) for name in used if catalog.is_builtin(name)]
    siblings = [name for toolset in in_use for name in catalog.toolsets[toolset]]
    optional = [*state.fresh_tools, *used, *(siblings if state.carry else state.offered)]
    draft.loader.rebuild(
        {name: known.get(name, Why.CALLED) for name in needed},
        {name: known[name] for name in optional if name in known},
        tight=tight,
    )


def _worth_loading(draft: Draft, route: Route) -> dict[str, str]:
    """A native load has the server read the conversation anew, which in a long one a mere hint does not justify."""
    only_hints_missing = route.hinted.issuperset(set(route.tools).difference(draft.state.offered))
    costly = not draft.loader.bridging and draft.state.sent - draft.state.sent_fixed > _CHEAP_REREAD
    wanted = route.tools if route.sure else ()
    if costly and only_hints_missing:
        wanted = tuple(name for name in wanted if name not in route.hinted)
    return {name: route.reasons.get(name, Why.ROUTED) for name in wanted}


def _rebuild_tool_list(draft: Draft, route: Route | None) -> None:
    """Nothing is cached now, so whatever is wanted is offered natively."""
    state, loader = draft.state, draft.loader
    afresh = state.layout_due is not None and state.layout_due.cause.starts_afresh
    optional = {} if afresh else {name: offer.why for name, offer in {**state.offered, **state.described}.items()}
    if route and (afresh or route.sure):
        names = opening_tools(route, loader.tool_forms.catalog, draft.budget.share(OPENING_SHARE))
        optional = {
            name: route.reasons.get(name, Why.ROUTED) if route.sure else Why.UNCLEAR for name in names
        } | optional
        state.start_turn()
        state.keep_for_turn(route.tools)
    state.replace_tools({})
    loader.rebuild(dict.fromkeys(draft.called(draft.visible()), Why.CALLED), optional)
    state.tools_rebuilt()


def _follow_calls(draft: Draft) -> None:
    state, loader = draft.state, draft.loader
    visible = draft.visible()
    new = [message for message in visible if message.stored.number > state.sent_through]
    own = draft.context.wording.own_tools
    if gone := [name for name in state.offered if name not in loader.tool_forms and name not in own]:
        state.withdraw_tools(set(gone) - set(draft.called(visible)))
    loader.require([name for name in draft.view.forced_tools if name in loader.tool_forms], Why.FORCED)
    called = draft.called(new)
    if loader.bridging:
        loader.load({name: Why.CALLED for name in called if name in loader.tool_forms})
    else:
        loader.require(called, Why.CALLED)
    for message in new:
        if message.stored.role is Role.RESULT and (error := work_log.tool_error(message.wire.text)):
            message.stored.note = draft.context.wording.quote(
                "hint", loader.after_failure(message.stored.source, error)
            )


def name_skills(draft: Draft, skills: SkillIndex) -> None:
    if (latest := draft.new_message()) and draft.state.short_prompt:
        named = "".join(message.stored.note for message in draft.visible())
        lines = request_toolset.skill_lines(skills.match(latest.stored.words), draft.loader, named)
        latest.stored.note = paragraphs(latest.stored.note, draft.context.wording.quote("hint", lines))
