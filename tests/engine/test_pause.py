"""The request that is read ahead in the user's pause, and the compaction that is made for it."""

import json
from dataclasses import replace

import pytest
from engine.simulated import ALL_FORMATS, Agent, read, work
from rig import Request, Say

from hermes_lean.core.state import Cause
from hermes_lean.wire import FORMATS


def pause(agent):
    wire_format = FORMATS[agent.api_mode]
    ahead = agent.conversation.prepare_ahead(agent.body(), wire_format, agent.context, agent.host)
    return ahead and Request(json.loads(json.dumps(ahead)), agent.api_mode)


def starts_with(request, ahead):
    """Whether the request is the one that was read ahead, up to the user's new message."""
    key = FORMATS[request.api_mode].key
    fixed = ("tools", "system", "instructions")
    return request[key][:-1] == ahead[key][:-1] and all(request.get(name) == ahead.get(name) for name in fixed)


def archived(agent):
    return [stored.key for stored in Agent(archive=agent.archive).conversation.side_branch().store.stored_messages]


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_short_turns_never_wait_for_a_compaction(api_mode):
    agent = Agent(api_mode)
    work(agent, 1)
    for number in range(1, 24):
        ahead = pause(agent)
        compactions = agent.conversation.state.compaction_count
        if number % 2:
            agent.restart()
        agent.turn(f"Read src/part{number}.py.", read(number))
        assert starts_with(agent.requests[-2], ahead)
        assert agent.conversation.state.compaction_count == compactions
        assert ahead["stream"] and ahead[FORMATS[api_mode].cap_field] == 1
    assert compactions >= 2
    assert sum(record.cache_break == "compaction" for record in agent.records) == compactions


def test_a_pause_stores_no_message_and_no_request_and_a_second_look_changes_nothing():
    agent = Agent()
    while not agent.conversation.state.compaction_count:
        work(agent, 1, len(agent.requests))
        before = archived(agent), len(agent.records)
        ahead = pause(agent)
        assert (archived(agent), len(agent.records)) == before
        assert pause(agent) == ahead
    assert agent.conversation.state.break_due.cause is Cause.COMPACTION


def test_the_host_hears_of_the_compaction_with_its_next_request():
    agent = Agent()
    while not agent.conversation.state.compaction_count:
        work(agent, 1, len(agent.requests))
        pause(agent)
    agent.history.append(("user", "Go on."))
    prepared = agent.conversation.prepare(agent.body(), FORMATS[agent.api_mode], agent.context, agent.host)
    assert prepared.hid_text and prepared.compacted == agent.conversation.state.compactions[-1].messages


def test_a_finished_turn_keeps_its_reply_and_is_not_called_unfinished():
    agent = Agent()
    reply = "Shall I (1) merge the parts, or (2) leave them?"
    agent.turn("Read all the parts.", *map(read, range(7)), answer=reply)
    assert not agent.conversation.state.compaction_count
    ahead = pause(agent)
    assert agent.conversation.state.carry.after
    assert ahead.messages[-2].text == reply
    assert agent.context.wording.say("carry.under_way") not in ahead.messages[1].text


def test_the_turn_before_a_compaction_in_the_pause_can_be_undone():
    agent = Agent()
    work(agent, 2)
    agent.turn("Read the secret parts.", *map(read, range(100, 105)))
    pause(agent)
    assert agent.conversation.state.carry
    agent.undo()
    request = agent.turn("Something else.")
    assert "secret parts" not in request.prompt and "part100" not in request.prompt


def test_after_a_switch_of_model_the_next_request_is_the_one_read_ahead():
    agent = Agent(window=32_768, model="large")
    work(agent, 12)
    agent.context = replace(agent.context, model="small", window=8_192)
    ahead = pause(agent)
    assert ahead.tokens < 8_192
    assert starts_with(agent.turn("Thanks."), ahead)


@pytest.mark.parametrize("change", ["other reply", "other result", "mid-turn", "deleted"])
def test_nothing_is_read_or_stored_for_a_history_that_is_not_the_archived_one(change):
    agent = Agent()
    work(agent, 2)
    if change == "other reply":
        agent.history[-1] = ("assistant", "Something that was never said.", (), "")
    elif change == "other result":
        agent.history[2] = (*agent.history[2][:2], "Another result.")
    elif change == "mid-turn":
        agent.history.append(("user", "Go on."))
        agent.round(*read(9))
    else:
        agent.archive.delete([agent.archive.find(agent.name).id])
    before = agent.archive.conversations()
    assert pause(agent) is None
    assert agent.archive.conversations() == before


def test_a_thinking_budget_does_not_raise_the_cap():
    agent = Agent(ALL_FORMATS[1])
    agent.turn("Hello.")
    agent.history.append(("user", "Think."))
    agent.round(Say("Thought.", thinking="Hm."))
    body = agent.body() | {"thinking": {"type": "enabled", "budget_tokens": 4_000}}
    ahead = agent.conversation.prepare_ahead(body, FORMATS[agent.api_mode], agent.context, agent.host)
    assert ahead["max_tokens"] == 1 and ahead["thinking"] == body["thinking"]
