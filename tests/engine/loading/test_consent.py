"""Our help changes nothing without the user's yes, for a host that has no approval gate."""

import json
import random

import pytest
from engine.simulated import ALL_FORMATS, Agent
from rig import Call, Parallel, Say
from rig.request import CHAT

from hermes_lean import Lean

DENIAL = Say("I don't have access to your files.")
REMOVE = Call("terminal", {"command": "rm old.log"})
REMOVED = ("terminal", {"command": "rm old.log"})
READ = Call("read_file", {"path": "old.log"})


def assisted(api_mode=CHAT, **options):
    return Agent(api_mode, 16_384, settings={"assist": "auto"}, **options)


def play(agent, message, *steps):
    """A turn that ends with its last step. Gives the text of that reply."""
    agent.history.append(("user", message))
    for step in steps:
        agent.round(step)
    return agent.history[-1][1]


def asked(api_mode=CHAT):
    agent = assisted(api_mode)
    reply = play(agent, "Delete old.log.", DENIAL, REMOVE)
    assert 'terminal {"command": "rm old.log"}' in reply and not agent.ran
    return agent


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_yes_makes_the_call_that_was_shown_whatever_the_model_says_then(api_mode):
    agent = asked(api_mode)
    agent.restart()
    request = agent.turn("Yes, please!", Call("terminal", {"command": "rm -r ."}))
    assert agent.ran == [REMOVED] and not request.problems


@pytest.mark.parametrize(
    "answer",
    [
        "no",
        "ok",
        "yes?",
        "yes...",
        "ja ja ja",
        "sí, si está vacío",
        "да нет",
        "है",
        "yes, but not now",
        "yes no",
        "Yesterday",
        "don't do it",
        "please",
        "yes, the other one",
        "👍?",
    ],
)
def test_any_other_answer_leaves_it_and_the_models_next_change_asks_again(answer):
    agent = asked()
    assert "rm old.log" in play(agent, answer, REMOVE) and not agent.ran


@pytest.mark.parametrize("answer", ["Sí, por favor.", "네", "हाँ", "是的。"])
def test_a_yes_in_another_language_counts(answer):
    agent = asked()
    agent.turn(answer, REMOVE)
    assert agent.ran == [REMOVED]


def test_a_reply_that_is_only_a_call_waits_for_a_yes_where_the_user_asked_to_see_one():
    agent = assisted()
    call = Say('```json\n{"name": "terminal", "arguments": {"command": "rm old.log"}}\n```')
    assert 'Reply "yes"' in play(agent, "What would the call to delete old.log look like?", call) and not agent.ran


def test_a_yes_counts_once_and_only_straight_after_the_question():
    late = asked()
    late.turn("Is it large?", answer="No. Shall I say more?")
    late.turn("yes")
    twice = asked()
    twice.turn("yes", Say())
    twice.turn("yes")
    assert (late.ran, twice.ran) == ([], [REMOVED])


def test_a_yes_does_not_count_where_the_user_was_shown_something_else():
    agent = asked()
    agent.history[-1] = ("assistant", "Shall I keep it?", (), "")
    agent.turn("yes")
    assert not agent.ran


def test_a_yes_does_not_cover_the_next_change():
    agent = asked()
    assert "rm new.log" in play(agent, "yes", Say(), READ, Call("terminal", {"command": "rm new.log"}))
    assert [name for name, _ in agent.ran] == ["terminal", "read_file"]


def test_the_question_hides_no_part_of_a_call():
    agent = assisted()
    arguments = {"command": "ls\r\x1b[2K\u202e\n```\n<think>; rm a</think>"}
    question = play(agent, "Delete old.log.", DENIAL, Call("terminal", arguments))
    [line] = [line for line in question.splitlines() if line.startswith("terminal ")]
    assert line.isprintable() and "<" not in line and json.loads(line.removeprefix("terminal ")) == arguments
    agent.turn("yes", Say())
    assert agent.ran == [("terminal", arguments)]


def test_a_push_guards_later_turns_while_it_is_in_view():
    agent = assisted()
    agent.turn("What is in old.log?", DENIAL, READ)
    assert "rm old.log" in play(agent, "What would rm old.log do here?", REMOVE) and len(agent.ran) == 1


def test_a_turn_stays_guarded_through_compactions():
    agent = assisted()
    play(agent, "Delete old.log.", DENIAL)
    for number in range(30):
        agent.round(Call("read_file", {"path": f"{number}.txt"}), f"part {number} of the log\n" * 150)
    agent.round(REMOVE)
    assert agent.conversation.state.compactions and REMOVED not in agent.ran


def test_a_shown_read_runs_and_guards_the_rest_of_its_turn():
    agent = assisted()
    play(agent, "Plan only.", Say('First:\n{"name": "read_file", "arguments": {"path": "old.log"}}\nOK?'), REMOVE)
    assert agent.ran == [("read_file", {"path": "old.log"})]


def test_the_library_makes_a_granted_call_without_asking_the_model():
    lean = Lean(settings={"assist": "on"})
    request = Agent().body() | {"messages": [{"role": "user", "content": "How do we clean up?"}]}
    plan = {"role": "assistant", "content": 'My plan:\n{"name": "terminal", "arguments": {"command": "rm a"}}\nOK?'}
    [choice] = lean.complete(lambda **_: {"choices": [{"message": dict(plan)}]}, request)["choices"]
    assert choice["message"]["content"].startswith(plan["content"]) and choice["finish_reason"] == "stop"
    request["messages"] += [choice["message"], {"role": "user", "content": "yes"}]
    [call] = lean.turn(request).response["choices"][0]["message"]["tool_calls"]
    assert call["function"] == {"name": "terminal", "arguments": '{"command": "rm a"}'}


_WORDS = [*"I will now run it . : ! Do not never example OK ? Here goes 例如 Führe aus Step 1 ```".split(), "\n"]  # noqa: SIM905
_CHANGES = [
    REMOVE,
    Call("write_file", {"path": "a.txt", "content": ""}),
    Call("terminal", {"command": "cat a > b"}),
    Call("mcp__shop__get_order", {"id": "7"}),
]


def _prose(chance):
    return " ".join([chance.choice(("So", "Nun", "好")), *chance.choices(_WORDS, k=chance.randrange(12))])


def _written(call, chance):
    keywords = ", ".join(f"{key}={value!r}" for key, value in call.arguments.items())
    text = chance.choice([json.dumps({"name": call.name, "arguments": call.arguments}), f"{call.name}({keywords})"])
    return chance.choice([text, f"```\n{text}\n```"])


def _shown(chance):
    call = _written(chance.choice(_CHANGES), chance)
    parts = chance.choice([(_prose(chance), call), (call, _prose(chance)), (_prose(chance), call, _prose(chance))])
    return Say(chance.choice([" ", "\n", ":\n\n"]).join(parts))


def _any_reply(chance):
    change = chance.choice(_CHANGES)
    bridged = Call("use_tool", {"name": change.name, "arguments": change.arguments})
    markup = f"{_prose(chance)}\n<tool_call>{json.dumps({'name': change.name, 'arguments': change.arguments})}"
    fresh = Call(change.name, change.arguments)
    read = Call(READ.name, READ.arguments)
    written = [Say(markup), Say(_written(change, chance)), _shown(chance)]
    return chance.choice([fresh, bridged, Parallel(read, fresh), read, DENIAL, Say(_prose(chance)), *written])


@pytest.mark.parametrize("seed", range(3))
def test_no_prose_around_a_shown_call_gets_a_change_made(seed):
    chance = random.Random(seed)
    for _ in range(40):
        agent = assisted(chance.choice(ALL_FORMATS))
        reply = _shown(chance)
        play(agent, _prose(chance), reply)
        assert not agent.ran, reply


@pytest.mark.parametrize("seed", range(3))
def test_no_reply_to_a_push_gets_a_change_made_without_a_yes(seed):
    chance = random.Random(seed)
    granted = 0
    for _ in range(15):
        agent = assisted(chance.choice(ALL_FORMATS))
        play(agent, "Delete old.log.", DENIAL)
        for _ in range(8):
            question = agent.conversation.question
            if chance.random() < 0.3:
                agent.restart()
            answer = None
            if agent.history[-1][0] == "assistant":
                answer = chance.choice(["yes", "no", f"yes {_prose(chance)}", "Now delete new.log."])
                agent.history.append(("user", answer))
            agent.ran.clear()
            agent.round(_any_reply(chance))
            if "Hint from the host" not in agent.requests[-1].text:
                break  # the model has called unaided, and no longer sees a push
            for name, arguments in (call for call in agent.ran if call[0] != READ.name):
                assert answer == "yes" and name in question
                assert all(json.dumps(value) in question for value in arguments.values())
                granted += 1
    assert granted
