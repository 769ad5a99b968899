"""The decisions that a request calls for before it is fitted to the window: modes, tools and hints."""

from __future__ import annotations

from collections.abc import Callable

from ...wire.view import Role
from ..history import work_log
from ..history.matching import Intake
from ..loading import request_toolset
from ..loading.loader import OPENING_SHARE, UNSURE
from ..prompt.skills import SkillIndex
from ..state import Step
from ..tools.routing import Route, opening_tools
from ..wording import paragraphs
from .draft import Draft

_STOCK_PROMPT_SHARE = 1 / 4
_CHEAP_REREAD = 4_000  # tokens
_AS_FIRST_MESSAGE = ("first request", "reset", "lean is on")


def choose_modes(draft: Draft, intake: Intake) -> None:
    """Modes are fixed for a model. Another model has no cached prefix, so it starts cold."""
    state, policy, settings, window = draft.state, draft.policy, draft.policy.settings, draft.budget.window
    chosen = (settings.loading in ("auto", state.loading)) and (settings.detail in ("auto", state.detail))
    if not state.loading or (intake.withdrawn and all(step.item.number > state.sent_through for step in intake.steps)):
        state.layout_due = "first request"
    elif state.model != policy.model:
        state.layout_due = state.layout_due or f"model changed to {policy.model}"
        state.scale, state.fixed_scale, state.script_scale, state.reported = 1.0, 0.0, 0.0, 0
    elif not chosen:
        state.layout_due = state.layout_due or "settings changed"
    if state.layout_due and state.layout_due != "compaction":
        state.model = policy.model
        state.loading = settings.loading_for(policy.local, window)
        state.detail = settings.detail_for(policy.local, window)
        state.short_prompt = state.detail == "compact" and not state.off
    if not state.short_prompt and draft.stock_system_tokens() > window * _STOCK_PROMPT_SHARE:
        state.short_prompt, state.break_due = True, "the full prompt is too large for the window"


def follow_host(draft: Draft, intake: Intake) -> None:
    """Forget what was decided about messages that the host has taken back or changed."""
    state = draft.state
    if any(item.number <= state.sent_through for item in intake.withdrawn):
        first = min(item.number for item in intake.withdrawn)
        state.summaries = [summary for summary in state.summaries if summary.last < first]
        state.described, state.reported = {}, 0
    if intake.edited_at is not None:
        state.reported = 0
    if state.carry and (any(item.compacted for item in intake.withdrawn) or not _carry_holds(draft)):
        state.carry, state.compaction_due = None, True
        for step in draft.steps:
            step.item.compacted = False
            intake.changed.append(step.item)


def _carry_holds(draft: Draft) -> bool:
    assert draft.state.carry
    steps, anchor, sent_through = draft.steps, draft.state.carry.anchor, draft.state.sent_through
    last_hidden = max((place for place, step in enumerate(steps) if step.item.compacted), default=-1)
    return (
        any(step.item.number == anchor for step in steps)
        and not any(step.item.number > sent_through and not step.item.compacted for step in steps[: last_hidden + 1])
        and not (0 <= last_hidden < len(steps) - 1 and steps[last_hidden + 1].item.role is Role.RESULT)
    )


def new_message(draft: Draft) -> Step | None:
    """The user's latest message, unless it was sent before."""
    latest = _latest_message(draft)
    return latest if latest and latest.item.number > draft.state.sent_through else None


def _latest_message(draft: Draft) -> Step | None:
    return next((step for step in reversed(draft.steps) if step.item.opens_turn), None)


def choose_tools(draft: Draft, route_for: Callable[[Step], Route]) -> None:
    state, loader, message = draft.state, draft.loader, new_message(draft)
    if not draft.view.tools:
        state.layout_due, state.offered = "", {}
        return
    if not state.offered:
        state.layout_due = "first request"
    if message:
        state.fresh_tools = []
    if state.layout_due and (message or state.layout_due != "reset"):
        latest = _latest_message(draft)
        _start_cold(draft, route_for(latest) if latest else None)
    elif message and not state.off:
        wanted = _worth_loading(draft, route_for(message))
        schemas, _ = loader.load({**{n: why for n, why in loader.floor().items() if n not in state.offered}, **wanted})
        message.item.note = draft.policy.voice.quote("hint", schemas)
    _follow_calls(draft)


def _worth_loading(draft: Draft, route: Route) -> dict[str, str]:
    """A native load has the server read the conversation anew, which in a long one a mere hint does not justify."""
    only_hints_missing = route.hinted.issuperset(set(route.tools).difference(draft.state.offered))
    costly = not draft.loader.bridging and draft.state.sent - draft.state.sent_fixed > _CHEAP_REREAD
    wanted = route.tools if route.sure else ()
    if costly and only_hints_missing:
        wanted = tuple(name for name in wanted if name not in route.hinted)
    return {name: route.reasons.get(name, "routed") for name in wanted}


def _start_cold(draft: Draft, route: Route | None) -> None:
    """Nothing is cached now, so whatever is wanted is offered natively."""
    state, loader = draft.state, draft.loader
    afresh = state.layout_due in _AS_FIRST_MESSAGE
    welcome = {} if afresh else {name: offer.why for name, offer in {**state.offered, **state.described}.items()}
    if route and (afresh or route.sure):
        names = opening_tools(route, loader.toolbox.catalog, draft.budget.share(OPENING_SHARE))
        welcome = {name: route.reasons.get(name, "routed") if route.sure else UNSURE for name in names} | welcome
        state.fresh_tools = list(route.tools)
    state.offered = {}
    loader.lay_out(dict.fromkeys(draft.called(draft.visible()), "called"), welcome)
    state.break_due, state.layout_due, state.reported = state.layout_due, "", 0


def _follow_calls(draft: Draft) -> None:
    state, loader = draft.state, draft.loader
    visible = draft.visible()
    new = [step for step in visible if step.item.number > state.sent_through]
    own = draft.policy.voice.names
    if gone := [name for name in state.offered if name not in loader.toolbox and name not in own]:
        for name in set(gone) - set(draft.called(visible)):
            del state.offered[name]
    loader.require([name for name in draft.view.forced_tools if name in loader.toolbox], "forced by the host")
    called = draft.called(new)
    if loader.bridging:
        loader.load({name: "called" for name in called if name in loader.toolbox})
    else:
        loader.require(called, "called")
    for step in new:
        if step.item.role is Role.RESULT and (error := work_log.tool_error(step.entry.text)):
            step.item.note = draft.policy.voice.quote("hint", loader.after_failure(step.item.source, error))


def name_skills(draft: Draft, skills: SkillIndex) -> None:
    if (message := new_message(draft)) and draft.state.short_prompt:
        named = "".join(step.item.note for step in draft.visible())
        lines = request_toolset.skill_lines(skills.match(message.item.words), draft.loader, named)
        message.item.note = paragraphs(message.item.note, draft.policy.voice.quote("hint", lines))
