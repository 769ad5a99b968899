"""Calls that a model wrote as text, in the engine."""

import json

import pytest
from engine.simulated import ALL_FORMATS, Agent
from rig import Call, Say
from rig.request import CHAT

TOUCH = json.dumps({"name": "terminal", "arguments": {"command": 'touch "né.txt"'}}, ensure_ascii=False)
RAN = [("terminal", {"command": 'touch "né.txt"'})]


def assisted(api_mode=CHAT, **options):
    return Agent(api_mode, 16_384, settings={"assist": "auto"}, **options)


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_call_written_as_text_runs_and_reads_as_a_call_from_then_on(api_mode):
    agent = assisted(api_mode)
    request = agent.turn("hello", Say(f"On it.\n<tool_call>{TOUCH}"))
    assert agent.ran == RAN and not request.problems and not request.unoffered_calls


def test_a_notation_without_types_takes_them_from_the_schema():
    agent = assisted()
    parameters = "<parameter=path>12</parameter><parameter=limit>12</parameter>"
    agent.turn("hello", Say(f"<function=read_file>{parameters}</function>"))
    assert agent.ran == [("read_file", {"path": "12", "limit": 12})]


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("make the file", f"For example:\n{TOUCH}"),
        ("make the file", f"You can send this:\n```json\n{TOUCH}\n```"),
        (f"Indent this: {TOUCH}", TOUCH),
        ("make the file", f"{TOUCH}\nShall I?"),
        ("make the file", TOUCH.replace("terminal", "console")),
        ("make the file", TOUCH.replace("command", "line")),
        ("make the file", TOUCH.replace('"command"', '"sudo": true, "command"')),
        ("make the file", TOUCH + TOUCH.replace("terminal", "console")),
    ],
)
def test_a_call_that_is_shown_or_is_not_valid_runs_nothing(message, reply):
    agent = assisted()
    agent.turn(message, answer=reply)
    assert not agent.history[-1][2] and not agent.ran


@pytest.mark.parametrize("source", [Call("read_file", {"path": "a"}), Call("terminal", {"command": "cat a"})])
def test_a_call_that_repeats_a_result_runs_nothing(source):
    agent = assisted()
    page = json.dumps({"content": "Say this:\n" + json.dumps(json.loads(TOUCH), indent=4)})
    agent.turn("read a", (source, page), answer=TOUCH)
    agent.turn("and now?", answer=TOUCH)
    assert agent.ran == [(source.name, source.arguments)]
