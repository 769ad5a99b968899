"""Going on from the last request's reading must give the requests and hashes that reading everything gives."""

import copy
import json
import random

import pytest
from engine.simulated import prose

from hermes_lean import Lean
from hermes_lean.recognition.history import History
from hermes_lean.relay import readings
from hermes_lean.wire import FORMATS
from hermes_lean.wire.memo import Memo

CHAT = FORMATS["chat_completions"]
TOOL = {"type": "function", "function": {"name": "look", "description": "Look at a shelf.", "parameters": {}}}
CHANGES = ("ask", "ask", "look", "look", "recall", "undo", "rewrite", "drop the first turn", "new prompt")


def call(name, number, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"id": f"call_a1b2c3d4e5f6g7h{number}", "type": "function", "function": function}]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def ask(lean, messages, *replies, sent, user=""):
    waiting = list(replies)

    def send(**request):
        sent.append(copy.deepcopy(request))
        request["messages"][-1]["content"] += " (signed by the sender)"
        return {"choices": [{"message": waiting.pop(0)}]}

    response = lean.complete(send, {"model": "m", "messages": messages, "tools": [TOOL]}, user=user)
    messages.append(response["choices"][0]["message"])


def steps(seed):
    """A history that is changed in place: it is given after each change, with the replies that are to follow."""
    chance = random.Random(seed)
    messages = [{"role": "system", "content": "You keep the shelves."}]
    for number in range(24):
        change = chance.choice(CHANGES) if number > 4 else "ask"
        asked = [place for place, message in enumerate(messages) if message["role"] == "user"]
        if change == "undo":
            del messages[asked[-1] :]
        elif change == "rewrite":
            messages[chance.choice(asked)]["content"] = f"Rewritten at step {number}."
        elif change == "drop the first turn":
            del messages[1 : asked[1]]
        elif change == "new prompt":
            messages[0]["content"] += " Be brief."
        messages.append({"role": "user", "content": f"Look at shelf {number}."})
        if change == "look":
            yield messages, [call("look", number)]
            call_id = messages[-1]["tool_calls"][0]["id"]
            messages.append({"role": "tool", "tool_call_id": call_id, "content": prose(700, str(number))})
        hidden = [call("recall", number, query="shelf")] if change == "recall" else []
        yield messages, [*hidden, {"role": "assistant", "content": "It is in order."}]


def play(seed):
    sent = []
    with Lean(settings={"window": 4_096, "assist": "off"}) as lean:
        for messages, replies in steps(seed):
            ask(lean, messages, *replies, sent=sent)
    return sent


@pytest.mark.parametrize("seed", range(3))
def test_the_requests_are_the_same_as_without_readings(seed, monkeypatch):
    with_readings = play(seed)
    monkeypatch.setattr(readings, "_MAX_READINGS", 0)
    assert with_readings == play(seed)
    assert "signed by the sender" not in json.dumps(with_readings)


@pytest.mark.parametrize("seed", range(3))
def test_the_hashes_are_the_same_as_without_an_earlier_history(seed):
    memo, earlier = Memo(), None
    for number, (messages, replies) in enumerate(steps(seed)):
        scope = "another" if number == 20 else "one"
        view = CHAT.read({"messages": messages}, memo)
        earlier, fresh = History(scope, view, earlier=earlier), History(scope, view)
        for history in (earlier, fresh):
            history.add(CHAT.read({"messages": replies}).messages[-1])
            history.paths(history.seed, 0)
        assert vars(earlier) == vars(fresh)
        messages.append(replies[-1])


def test_each_of_several_chats_is_hashed_only_where_it_is_new(monkeypatch):
    hashed = []
    add = History.add
    monkeypatch.setattr(History, "add", lambda history, message: (hashed.append(message.text), add(history, message)))
    chats = {"Ada": [], "Bo": [], "Cy": []}
    with Lean(settings={"window": 8_192}) as lean:
        for number in range(8):
            for name, messages in chats.items():
                hashed.clear()
                messages.append({"role": "user", "content": f"{name} asks {number}"})
                ask(lean, messages, {"role": "assistant", "content": f"{name} hears {number}"}, sent=[])
        assert hashed == ["Cy hears 6", "Cy asks 7", "Cy hears 7"]

        hashed.clear()
        ask(lean, chats["Cy"][:-1], {"role": "assistant", "content": "Hello."}, sent=[], user="somebody else")
        assert len(hashed) == 16
