"""Calls that a model wrote as text, in the engine."""

import json

import pytest
from engine.simulated import ALL_FORMATS, Agent, tool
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


def tags(name, **values):
    written = "".join(f"<parameter={key}>\n{value}\n</parameter>\n" for key, value in values.items())
    return f"<tool_call>\n<function={name}>\n{written}</function>\n</tool_call>"


@pytest.mark.parametrize(
    ("schema", "written", "given"),
    [
        ({"type": "boolean"}, "True", [True]),
        ({"type": "boolean"}, "yes", []),
        ({"type": "boolean"}, "None", []),
        ({"type": "integer"}, "", []),
        ({"type": "string"}, " null ", [" null "]),
        ({"type": ["string", "number"]}, "1.10", ["1.10"]),
        ({"type": ["string", "array"]}, "['a']", [["a"]]),
        ({"anyOf": [{"type": "boolean"}, {"type": "null"}]}, "False", [False]),
        ({"anyOf": [{"type": "boolean"}, {"type": "null"}]}, "null", [None]),
        ({"enum": [1, 2]}, "2", [2]),
        ({"type": "object"}, '{"a": 1', []),
    ],
)
def test_a_call_runs_with_the_value_that_was_written_or_not_at_all(schema, written, given):
    agent = assisted()
    agent.tools.append(tool("purge", "Delete logs.", "folder", dry_run=schema))
    agent.turn("use purge", Say(tags("purge", folder="logs", dry_run=written)))
    assert agent.ran == [("purge", {"folder": "logs", "dry_run": value}) for value in given]


DAMAGED = [
    TOUCH[:-1],
    TOUCH.replace("command", "line"),
    TOUCH.replace('"command"', '"sudo": true, "command"'),
    TOUCH + TOUCH.replace("terminal", "console"),
    tags("terminal", command="touch a").replace("</parameter>", ""),
]


@pytest.mark.parametrize("reply", DAMAGED)
def test_a_damaged_call_is_asked_for_once_more_and_leaves_the_history(reply):
    agent = assisted()
    request = agent.turn("hello", Say(reply), answer=reply)
    assert "Nothing ran" in request.text and "touch" not in request.prompt and not request.unoffered_calls
    assert agent.history[-1][1:3] == (reply, ()) and not agent.ran


@pytest.mark.parametrize("reply", DAMAGED[1:])
def test_a_damaged_call_that_is_only_shown_is_not_asked_for(reply):
    agent = assisted()
    agent.turn("hello", answer=f"My plan: {reply} All right?")
    assert not agent.history[-1][2]


def test_a_damaged_call_of_a_hidden_tool_loads_it():
    assert "mcp__shop__get_order" in assisted().turn("hello", Say(tags("mcp__shop__get_order", number=7))).tools


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_call_left_in_the_reasoning_of_an_empty_reply_never_runs_and_is_asked_about(api_mode):
    agent = assisted(api_mode)
    thought = f"One way: {tags('terminal', command='rm -r cache')} Or not."
    agent.turn("hello", answer="Hi.")
    request = agent.turn("hello", Say("", thinking=thought), Say(TOUCH, thinking=thought))
    assert "inside reasoning" in request.text and agent.ran == RAN


@pytest.mark.parametrize("written", ["terminal<|channel|>commentary", "functions.terminal:0", "[TOOL_CALLS]terminal"])
def test_a_name_loses_the_templates_marks_also_without_help(written):
    agent = Agent()
    agent.turn("hello", Call(written, RAN[0][1]))
    assert agent.ran == RAN


def test_a_call_in_markup_that_repeats_a_result_runs_nothing():
    agent = assisted()
    written = '<invoke name="terminal">\n<parameter name="command">touch a</parameter>\n</invoke>'
    agent.turn("read a", (Call("read_file", {"path": "a"}), json.dumps({"content": written})), answer=written)
    assert not agent.history[-1][2]
