"""What holds for every conversation, in every format, wherever a compaction cuts it."""

import json
from itertools import pairwise
from types import SimpleNamespace

import pytest
from engine.simulated import ALL_FORMATS, Agent, prose
from hypothesis import given, settings
from hypothesis import strategies as st
from rig import Call, Parallel, Request, Say
from rig.request import ANTHROPIC

from hermes_lean.core.history import compaction, matching
from hermes_lean.core.history.carry.compose import Wishes
from hermes_lean.core.history.statements import Statements
from hermes_lean.core.tokens import estimate
from hermes_lean.core.wording import Wording
from hermes_lean.engine.host import Host
from hermes_lean.errors import WindowTooSmall
from hermes_lean.wire import FORMATS
from hermes_lean.wire.view import Edit, Edits

SIZES = st.sampled_from([5, 60, 400, 1_200, 3_500, 20_000])
ROUND = st.lists(
    st.tuples(st.sampled_from(["read_file", "terminal", "write_file", "recall"]), SIZES), min_size=1, max_size=3
)
ENDING = st.sampled_from(["answer"] * 5 + ["abort", "undo", "restart"])
TURNS = st.lists(
    st.tuples(st.sampled_from([5, 5, 40, 900, 12_000]), st.lists(ROUND, max_size=4), ENDING), min_size=2, max_size=9
)


def play(agent, turns):
    """Gives the places of the requests that follow an undo."""
    after_undo = set()
    for number, (size, rounds, ending) in enumerate(turns):
        agent.history.append(("user", f"Task {number} \ud83d: {prose(size, f'task{number}')}"))
        for calls in rounds:
            made = [Call(name, _arguments(name, size)) for name, size in calls]
            results = [prose(size, call.id) for call, (_, size) in zip(made, calls, strict=True)]
            agent.round(Parallel(*made, thinking="Let me see."), *results)
        if ending != "abort" or not rounds:
            agent.round(Say(f"Answer {number}."))
        if ending == "undo":
            agent.undo()
            after_undo.add(len(agent.requests))
        elif ending == "restart":
            agent.restart()
    return after_undo


def _arguments(name, size):
    return {
        "read_file": {"path": "a.py"},
        "terminal": {"command": "make"},
        "write_file": {"path": "b.py", "content": prose(size)},
        "recall": {"query": "quiet line"},
    }[name]


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@settings(max_examples=35)
@given(turns=TURNS, window=st.sampled_from([4_096, 8_192, 16_384]), loading=st.sampled_from(["native", "bridge"]))
def test_requests_fit_stay_valid_extend_each_other_and_lose_nothing(api_mode, turns, window, loading):
    agent = Agent(api_mode, window, settings={"loading": loading})
    after_undo = play(agent, turns)
    agent.turn("the end")

    for request in agent.requests:
        assert request.tokens + request.output_cap <= window and request.output_cap >= 512
        assert not request.problems and not request.unoffered_calls
    for place, (before, after) in enumerate(pairwise(agent.requests), 1):
        assert after.extends(before) or agent.records[place].cache_break or place in after_undo
    agent.restart()
    store = agent.conversation.store
    store.refresh()
    archived = [store.read(item) for item in store.stored_messages if not item.withdrawn]
    assert [stored.text for stored in archived] == [row[2] if row[0] == "result" else row[1] for row in agent.history]
    calls = [json.loads(call["arguments"]) for stored in archived for call in stored.extra.get("calls", ())]
    assert calls == [call.parsed() for row in agent.history if row[0] == "assistant" for call in row[2]]


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@settings(max_examples=15)
@given(turns=TURNS)
def test_every_cut_point_keeps_calls_with_their_results(api_mode, turns):
    agent = Agent(api_mode, 1_000_000)
    play(agent, [(5, [[(name, 5) for name, _ in calls] for calls in rounds], ending) for _, rounds, ending in turns])
    agent.history.append(("user", "the end"))
    wire_format, body, items = FORMATS[api_mode], agent.body(), []
    view = wire_format.read(body)
    diff = matching.match_history(view.messages, items, Host())
    steps = diff.messages
    originals = SimpleNamespace(
        text=lambda stored: diff.new[stored.number].text, call=lambda _: None, statements=Statements, lasting={}
    )

    cuts = [[steps[anchor]] * (anchor < start) + steps[start:] for start, anchor in compaction.cut_points(steps)]
    rules = [compaction.Rules(Wishes(size, size, size), Wording(), 3, 4) for size in range(0, 3_000, 300)]
    planned = [compaction.plan(steps, items, originals, rule).kept for rule in rules]
    for kept in cuts + planned:
        edits = Edits(view.system, view.tools, [Edit(step.wire) for step in kept], view.output_cap)
        request = Request(wire_format.write(body, view, edits), api_mode)
        assert not request.problems and request.messages[1].role == "user" and request.user_texts[-1] == "the end"


PROPOSALS = st.sampled_from([0, 30, 300, 2_500])
OPENINGS = st.sampled_from(
    ["", "[System note: The gateway is back.]\n\n", "[Ann] ", "<system-reminder>Noon.</system-reminder>\n"]
)
INSTRUCTIONS = st.sampled_from([0, 0, 20, 200, 3_000])
WORK = st.lists(
    st.tuples(OPENINGS, INSTRUCTIONS, st.lists(ROUND, max_size=4), PROPOSALS, ENDING), min_size=2, max_size=6
)


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@settings(max_examples=20)
@given(turns=WORK, window=st.sampled_from([4_096, 8_192, 16_384]))
def test_the_request_what_it_answers_and_the_instructions_are_always_there_or_the_user_is_told(api_mode, turns, window):
    agent = Agent(api_mode, window)
    standing, proposal, told = {}, "", ""
    for number, (opening, instruction, rounds, proposed, ending) in enumerate(turns):
        if instruction:
            tag = ("user_instructions", "environment_context")[number % 2]
            standing[tag] = f"<{tag}>\n{prose(instruction, f'rule{number}')}\n</{tag}>"
            agent.history.append(("developer" if number % 2 and api_mode != ANTHROPIC else "user", standing[tag]))
        words = f"Take the second, for part {number}."
        agent.history.append(("user", opening + words))
        answer = f"1. Keep {number}.\n2. Move it. {prose(proposed, f'plan{number}')}\nWhich?"
        made = [[(Call(name, _arguments(name, size)), size) for name, size in calls] for calls in rounds]
        steps = [(Parallel(*(call for call, _ in calls)), *(prose(size) for _, size in calls)) for calls in made]
        for step in [*steps, (Say(answer),)]:
            try:
                text = agent.round(*step).text
            except WindowTooSmall:
                assert sum(map(estimate, standing.values())) > window / 2
                return
            told += "".join(agent.conversation.take_notices())
            assert words in text
            assert proposal in text or "The reply that you answered" in told
            assert all(rule in text for rule in standing.values()) or "do not fit" in told or "does not fit" in told
        proposal = answer
        if ending == "restart":
            agent.restart()


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(
        [
            "",
            "text",
            "user",
            "assistant",
            "tool",
            "tool_use",
            "tool_result",
            "function_call",
            "function_call_output",
            "reasoning",
            "thinking",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "role",
                    "type",
                    "content",
                    "text",
                    "id",
                    "name",
                    "input",
                    "function",
                    "arguments",
                    "tool_calls",
                    "call_id",
                    "output",
                    "parameters",
                    "properties",
                    "required",
                ]
            ),
            inner,
            max_size=5,
        )
    ),
    max_leaves=14,
)


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@settings(max_examples=150)
@given(strange_messages=st.lists(JSON, max_size=3), strange_tools=st.lists(JSON, max_size=3))
def test_unknown_messages_and_malformed_tools_pass(api_mode, strange_messages, strange_tools):
    agent = Agent(api_mode, 65_536)
    agent.history = [("user", "hello"), ("assistant", "Hi.", (), "")]
    body = agent.body()
    key = "input" if "input" in body else "messages"
    body[key] += strange_messages
    body["tools"] += strange_tools

    sent = agent.conversation.prepare(body, FORMATS[api_mode], agent.context, agent.host).request

    kept = [message for message in body[key] if "reasoning" not in str(message) and "thinking" not in str(message)]
    assert len(kept) <= len(sent[key]) <= len(body[key])
    assert all(message in sent[key] for message in strange_messages if not isinstance(message, dict))
