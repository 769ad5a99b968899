"""Reading only what is new in a history must give the requests that reading all of it gives."""

import copy
import json

import pytest
from engine.simulated import ALL_FORMATS, Agent, prose, read
from hypothesis import given, settings
from hypothesis import strategies as st
from rig import Call, Request, Say

from hermes_lean.wire import FORMATS
from hermes_lean.wire.memo import Memo

CHAT = FORMATS["chat_completions"]
CHANGES = ("ask", "ask", "work", "work", "work", "undo", "rewrite", "drop the first turn", "restart")


class Remembering(Agent):
    def __init__(self, *args):
        super().__init__(*args)
        self.memo = Memo()

    def prepare(self):
        wire_format = FORMATS[self.api_mode]
        body = self.body()
        view = wire_format.read(body, self.memo)
        assert view == wire_format.read(body)
        prepared = self.conversation.prepare(body, wire_format, self.context, self.host, view)
        self.requests.append(Request(json.loads(json.dumps(prepared.request)), self.api_mode))
        return self.requests[-1]


class Forgetting(Agent):
    def prepare(self):
        self.restart()
        return super().prepare()


def play(agent, changes):
    agent.turn("Keep the tests green.")
    for number, (change, place) in enumerate(changes):
        asked = [row for row, (role, *_) in enumerate(agent.history) if role == "user"]
        if change == "undo" and len(asked) > 1:
            agent.undo()
        elif change == "rewrite":
            agent.history[asked[place % len(asked)]] = ("user", f"Rewritten at step {number}.")
        elif change == "drop the first turn" and len(asked) > 1:
            del agent.history[: asked[1]]
        elif change == "restart":
            agent.restart()
        agent.history.append(("user", f"Look at part {number}."))
        if change == "work":
            agent.round(Call("read_file", {"path": f"part{number}.py"}, id=f"call_{number}"), prose(900, str(number)))
        agent.round(Say(f"Part {number} is fine."))
    return agent.requests


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
@settings(max_examples=20)
@given(changes=st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 9)), min_size=6, max_size=16))
def test_the_requests_are_the_same_with_a_memo(api_mode, changes):
    assert play(Remembering(api_mode, 4_096), changes) == play(Agent(api_mode, 4_096), changes)


def test_a_compaction_is_the_same_with_what_earlier_ones_derived():
    def requests_of(agent):
        for number in range(14):
            call = Call("terminal", {"command": f"pytest part{number}"}, id=f"call_{number}")
            result = json.dumps({"output": prose(900, f"log{number}"), "exit_code": number % 2})
            agent.turn(f"Check part {number}.", (call, result), answer=prose(200, f"finding{number}"))
            if number in (6, 10):  # back to before the last compaction
                for _ in range(3):
                    agent.undo()
        assert agent.conversation.state.compaction_count > 3
        return [request.text for request in agent.requests]

    assert requests_of(Agent(window=4_096)) == requests_of(Forgetting(window=4_096))


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_the_messages_of_the_last_request_are_not_read_again(api_mode):
    agent = Remembering(api_mode, 8_192)
    agent.turn("Read it.", read(1))
    before = FORMATS[api_mode].read(agent.body(), agent.memo).messages
    agent.turn("Thanks.")
    after = FORMATS[api_mode].read(agent.body(), agent.memo).messages
    assert [old is new for old, new in zip(before, after, strict=False)] == [True] * 4


def test_a_message_that_the_host_changes_in_place_is_read_again():
    memo = Memo()
    request = {"messages": [{"role": "user", "content": [{"type": "text", "text": "Delete the logs."}]}]}
    CHAT.read(request, memo)
    request["messages"][0]["content"][0]["text"] = "Keep the logs."
    assert CHAT.read(request, memo).messages[0].text == "Keep the logs."


def test_what_another_plugin_adds_to_the_sent_request_is_not_sent_again():
    memo = Memo()
    request = {"messages": [{"role": "user", "content": "Hello."}]}
    again = copy.deepcopy(request)
    CHAT.read(request, memo).messages[0].raw["content"] += " (signed)"
    assert CHAT.read(again, memo).messages[0].raw == {"role": "user", "content": "Hello."}
