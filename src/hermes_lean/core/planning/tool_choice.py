"""Chooses the tools that a request offers.

Each source of knowledge gives prospects: the user's message, the user's habits, a skill, the calls so far.
`tools/pricing.py` decides which of them are worth their tokens, and the loader offers those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ...wire.view import Call, Role
from ..conventions import SCRIPT_TOOL, UNTRUSTED_RESULT
from ..history.results.outcome import failure
from ..loading import hints
from ..loading.loader import OPENING_SHARE
from ..messages import Message
from ..prompt.skills import SkillIndex
from ..state import Cause, Why
from ..tools import routing
from ..tools.pricing import Prospect, Prospects, combined, siblings, worth_dropping, worth_loading
from ..tools.routing import Route
from ..tools.short_schema import SchemaForm
from ..tools.usage import habitual_tools
from ..wording import one_line
from . import notes, skill_choice
from .draft import Draft
from .effects import Effects

_MIN_ROOM_GAINED_SHARE = 1 / 32  # of the window; so much more room for the history is worth a re-read by itself
_MAX_IDLE_SHARE = 1 / 16  # of the window, for unused tools that stay because a local server has read them
_LATER_COMPACTIONS = 3  # that a conversation is taken to have before it, once it has had one
_BULK_CALLS = 3  # of one MCP tool in a turn, which suggest that many more will follow
_BULK_CHANCE = 0.6  # that a script would then save turns
_MAX_ERROR_CHARS = 200  # an error says its cause at its start
_MAX_ANSWER_WORDS = 15  # a longer message says by itself what it wants
_MAX_QUESTION_CHARS = 300  # from the end of the assistant's last words


def choose_tools(draft: Draft, skills: SkillIndex, effects: Effects) -> None:
    """Bring the tool list up to date with the new messages."""
    state = draft.state
    loader = draft.loader
    if not draft.view.has_tools:
        state.offer_no_tools()
        return
    if not state.offered:
        state.rebuild_tools(Cause.FIRST_REQUEST)
    elif draft.context.wording.request_toolset not in state.offered and loader.hidden():
        state.rebuild_tools(Cause.TOOL_LOADED, loader.hidden()[0])  # the host has added to a whole catalog

    message = draft.new_message()
    rebuild_due = state.layout_due and (message or state.layout_due.cause is not Cause.RESET)
    routed = draft.latest_message() if rebuild_due else message
    route = effects.route(routed, draft) if routed else routing.NOTHING
    if message or rebuild_due:
        state.fresh_tools = []  # those of the last turn may now leave at a compaction
    schemas = ""
    if rebuild_due:
        _rebuild_tool_list(draft, route, effects)
    elif message and not state.off:
        loader.load({name: why for name, why in loader.floor().items() if name not in state.offered})
        schemas = loader.load_worthwhile(_prospects(draft, route, effects, opening=False))
        # Or one that a weak word brings would leave at each compaction, and come back with the next such message.
        hinted = [name for name in routing.prospects(route) if name in state.offered]
        state.keep_for_turn(name for name in hinted if routing.is_mainstay(name, loader.tool_forms.catalog))
    if message and not (state.off or route.small_talk):
        notes.add_skills(message, draft, skills, schemas)
    elif message:
        notes.add_hint(message, draft, schemas)
    _follow_calls(draft)


def keep_tools_at_compaction(draft: Draft, before: Sequence[Message], kept: Sequence[Message], *, tight: bool) -> None:
    """Let unused tools leave, as the messages `before` shrink to `kept`. With `tight`, keep only this turn's."""
    if not draft.view.has_tools:
        return
    state = draft.state
    catalog = draft.loader.tool_forms.catalog
    known = {name: offer.why for name, offer in draft.loader.known().items()}
    used = draft.called(before)
    # A tool that was loaded for this turn has had its chance once steps of this turn leave, unless most work needs it.
    kept_numbers = {message.stored.number for message in kept}
    had_its_chance = any(message.stored.number not in kept_numbers for message in current_turn(before))
    awaited = [name for name in state.fresh_tools if not had_its_chance or routing.is_mainstay(name, catalog)]
    just_asked_for = [name for name in state.fresh_tools if known.get(name) == Why.ASKED_FOR][-1:]
    needed = [*draft.called(kept), *draft.view.forced_tools, *just_asked_for]
    optional = [*awaited, *used, *(sibling for name in used for sibling in catalog.unit_of(name))]

    skill_listing = state.skill_listing
    skill_choice.list_in_tool(draft, wanted=not tight)
    if state.skill_listing != skill_listing:
        state.break_prefix(Cause.COMPACTION)
    elif not (state.carry and _is_worth_a_new_list(draft, {name for name in (*needed, *optional) if name in known})):
        optional += state.offered
    if kept and kept[-1].wire.ends_turn:  # a pause: if the next message brought a tool back, all would be read again
        optional += state.offered
    if tight:
        needed += _still_fitting(draft, awaited, needed)
    draft.loader.rebuild(
        {name: known.get(name, Why.CALLED) for name in needed},
        {name: known[name] for name in optional if name in known},
        tight=tight,
    )


def current_turn(messages: Sequence[Message]) -> Sequence[Message]:
    """Those of the messages that follow the user's latest."""
    starts = (place + 1 for place in reversed(range(len(messages))) if messages[place].stored.opens_turn)
    return messages[next(starts, 0) :]


def failed_calls(draft: Draft) -> Iterator[tuple[Call, Message, str]]:
    """Each call of this turn whose result is new and says that it failed, with that result and its error."""
    calls = {call.id: call for message in current_turn(draft.visible()) for call in message.wire.calls}
    for result in current_turn(draft.new_messages()):
        if result.stored.role is Role.RESULT and result.wire.call_id in calls and (error := _error_of(result)):
            yield calls[result.wire.call_id], result, error


def _still_fitting(draft: Draft, awaited: Sequence[str], needed: Sequence[str]) -> list[str]:
    """Those of this turn's tools that fit beside the smallest list. The shell is first, as it can do most."""
    loader = draft.loader
    catalog = loader.tool_forms.catalog
    size = draft.size() - loader.tokens() + loader.floor_tokens()
    size += sum(loader.form(name, SchemaForm.SHORT).tokens for name in set(needed).difference(loader.floor()))
    fitting = []
    for name in sorted(awaited, key=lambda name: catalog.kind_of(name) != "terminal"):
        tokens = loader.form(name, SchemaForm.SHORT).tokens
        if name not in needed and draft.budget.fits(size + tokens):
            fitting.append(name)
            size += tokens
    return fitting


def _is_worth_a_new_list(draft: Draft, staying: set[str]) -> bool:
    """Whether to drop the offered tools that are not `staying`. If the list holds, it and the prompt stay cached."""
    loader = draft.loader
    offered = draft.state.offered
    if not staying.issubset(offered):
        return True  # tools from the bridge join the list anyway
    unused = [name for name, offer in offered.items() if name not in staying and offer.why != Why.FLOOR]
    tokens = sum(loader.form(name, offered[name].detail).tokens for name in unused)
    if draft.context.local:  # carrying them costs no wait, but their room brings each later compaction sooner
        return tokens >= draft.budget.share(_MAX_IDLE_SHARE) or tokens * _LATER_COMPACTIONS >= draft.fixed() - tokens
    return tokens >= draft.budget.share(_MIN_ROOM_GAINED_SHARE) or worth_dropping(tokens, draft.fixed() - tokens)


def _prospects(draft: Draft, route: Route, effects: Effects, *, opening: bool) -> Prospects:
    """What the latest user message may need. Habits count beyond small talk, until a tool has been called."""
    catalog = draft.loader.tool_forms.catalog
    message = draft.latest_message()
    sources = [routing.prospects(route), _proposed_by_assistant(draft)]
    if not route.sure and (opening or not draft.state.compactions):  # or they would come back after each compaction
        sources.append(routing.usual_tools(catalog, mainstays_only=not opening))
    if message:
        sources.append(skill_choice.tools_required_by(message, draft))
    if not (draft.state.called_tools or route.small_talk):
        sources.append(habitual_tools(effects.recent_calls(draft.context.owner), catalog))
        sources.append(routing.ways_into_servers(route, catalog))
    return combined(*sources)


def _proposed_by_assistant(draft: Draft) -> Prospects:
    """A short message may only answer the assistant's question, which then says what is to be done."""
    visible = draft.visible()
    if len(visible) < 2 or not visible[-1].stored.opens_turn or visible[-2].stored.role is not Role.ASSISTANT:
        return {}
    question = visible[-2].wire.text[-_MAX_QUESTION_CHARS:].rstrip()
    answer = visible[-1].stored.words
    if not question.endswith(("?", "？")) or len(answer.split()) > _MAX_ANSWER_WORDS:
        return {}
    return routing.proposed_in(question, draft.loader.tool_forms.catalog)


def _rebuild_tool_list(draft: Draft, route: Route, effects: Effects) -> None:
    """Nothing is cached now, so whatever is wanted is offered natively."""
    state = draft.state
    loader = draft.loader
    afresh = state.layout_due is not None and state.layout_due.cause.starts_afresh
    earlier = {} if afresh else {name: offer.why for name, offer in (state.offered | state.described).items()}
    called = dict.fromkeys(draft.called(draft.visible()), Why.CALLED)
    skill_choice.list_in_tool(draft, wanted=not route.small_talk or bool(state.skill_listing and not afresh))
    room = draft.budget.share(OPENING_SHARE)
    prospects = _prospects(draft, route, effects, opening=afresh)
    chosen = worth_loading(prospects, loader.tool_forms.catalog, room, [*loader.floor(), *called])
    state.keep_for_turn(name for name in chosen if name in route.tools)
    state.replace_tools({})
    loader.rebuild(called, chosen | earlier)
    if draft.context.local and not (state.sent_parts or state.off or route.small_talk):
        _start_like_last_session(draft, effects)
    state.tools_rebuilt()


def _start_like_last_session(draft: Draft, effects: Effects) -> None:
    """Offer the list that the server may still have cached. Unused tools in it may add what a hit would save."""
    most_tokens = min(draft.fixed(), draft.budget.share(_MAX_IDLE_SHARE))
    for cached in effects.latest_tool_lists(draft.context):
        if draft.loader.start_like(cached, most_tokens):
            return


def _follow_calls(draft: Draft) -> None:
    """Offer what the new steps called and what is likely to follow, and what a failed call may have lacked."""
    state = draft.state
    loader = draft.loader
    visible = draft.visible()
    new = draft.new_messages()
    own = draft.context.wording.own_tools
    gone = {name for name in state.offered if name not in loader.tool_forms and name not in own}
    if gone:
        state.withdraw_tools(gone.difference(draft.called(visible)))
    loader.require([name for name in draft.view.forced_tools if name in loader.tool_forms], Why.FORCED)

    called = draft.called(new)
    if loader.bridging:
        loader.load({name: Why.CALLED for name in called if name in loader.tool_forms})
    else:
        loader.require(called, Why.CALLED)
    results = [message for message in current_turn(new) if message.stored.role is Role.RESULT]
    for call, result, error in failed_calls(draft):
        notes.add_hint(result, draft, hints.missing_parameters(call, error, loader))
    if results and not state.off:
        required = [skill_choice.tools_required_by(result, draft) for result in results]
        schemas = loader.load_worthwhile(combined(*required, _likely_next(draft, results)))
        notes.add_hint(results[-1], draft, schemas)
    state.note_calls((name for name in called if name in loader.tool_forms), draft.context.owner)


def _error_of(result: Message) -> str:
    """How a call failed, in one line; empty if nothing says that it did."""
    wrapped = UNTRUSTED_RESULT.match(result.wire.text)
    text = wrapped[1] if wrapped else result.wire.text
    return failure(text) or (one_line(text, _MAX_ERROR_CHARS) if result.wire.is_error else "")


def _likely_next(draft: Draft, results: Sequence[Message]) -> Prospects:
    """The rest of a unit that is called for the first time, and a script where one MCP tool is called over and over."""
    catalog = draft.loader.tool_forms.catalog
    called = [result.stored.source for result in results]
    first_of_unit = [name for name in called if set(catalog.unit_of(name)).isdisjoint(draft.state.called_tools)]
    prospects = siblings(first_of_unit, catalog, draft.budget.share(OPENING_SHARE))
    if draft.context.scripts and SCRIPT_TOOL in catalog.tools:
        counts = Counter(message.stored.source for message in current_turn(draft.visible()))
        for name, count in counts.items():
            if count >= _BULK_CALLS and name in catalog.tools and not catalog.is_builtin(name):
                prospects[SCRIPT_TOOL] = Prospect(_BULK_CHANCE, f"many calls of {name}")
    return prospects
