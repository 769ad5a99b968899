import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.loading import mending, text_calls

CALL = '{"name": "terminal", "arguments": {"command": "ls -a"}}'
WRITTEN = [
    ("", CALL),
    ("", f"\n    {CALL}\n"),
    ("", f"```\n{CALL}\n```"),
    ("", f"```json\n[{CALL}]"),
    ("", f"<tool_call>\n{CALL}"),
    ("", f"<function_call>{CALL}</tools>"),
    ("", f"<|python_tag|>{CALL.replace('arguments', 'parameters')}"),
    ("", CALL.replace('"', "'")),
    ("", '{"type": "function", "function": {"name": "terminal", "arguments": "{\\"command\\": \\"ls -a\\"}"}}'),
    ("", '[TOOL_CALLS]terminal[ARGS]{"command": "ls -a"}'),
    ("", '<function=terminal>{"command": "ls -a"}</function>'),
    ("", "<tool_call>\n<function=terminal>\n<parameter=command>\nls -a\n</parameter>\n</function>\n</tool_call>"),
    ("", 'terminal(command="ls -a")'),
    ("", "```tool_code\n[terminal(command='ls -a')]\n```"),
    ("", f"{CALL}\n\nThe response will be the names of the files."),
    ("", f"```json\n{CALL}\n```\nI'll let you know what it finds.\n"),
    ("", f"{CALL}\n\n{'There are three files. ' * 20}"),
    ("I'll list them with `ls`:", f" {CALL}"),
    ("Let me look.\n\n", f"```json\n{CALL}\n```\n"),
    ('<think>\nMaybe {"name": "rm", "arguments": {}}?\n</think>', f"\n{CALL}"),
]
PROSE = [
    "The folder has three files.",
    f"The call `{CALL}`",
    f"{'There is much to say about this. ' * 8}\n{CALL}",
    f"<think>{CALL}",
    CALL[:-2],
    '{"name": "Ada", "born": 1815}',
    '{"name": "terminal", "description": "Runs it.", "parameters": {"command": "text"}}',
    '```python\nterminal(command="ls")\n```',
    'terminal(command=open("x").read())',
    "\n".join([CALL] * 17),
]


@pytest.mark.parametrize(("lead_in", "rest"), WRITTEN)
def test_a_call_is_read_however_it_is_wrapped(lead_in, rest):
    written = text_calls.read(lead_in + rest)
    assert written.lead_in.strip() == lead_in.strip()
    assert [(call.name, call.arguments) for call in written.calls] == [("terminal", {"command": "ls -a"})]


@pytest.mark.parametrize("call", [CALL, CALL.replace('"', "'"), 'terminal(command="ls -a")', f"```json\n{CALL}\n```"])
def test_what_follows_a_call_is_its_sequel_whatever_brackets_it_has(call):
    sequel = "It prints [a.txt] and {b} (two files)."
    written = text_calls.read(f"{call}\n\n{sequel}")
    assert ([call.arguments for call in written.calls], written.sequel) == ([{"command": "ls -a"}], sequel)


@pytest.mark.parametrize("text", PROSE)
def test_anything_else_is_prose(text):
    assert text_calls.read(text) is None


@pytest.mark.parametrize("text", [lead_in + rest for lead_in, rest in WRITTEN])
def test_a_stream_never_shows_more_than_the_lead_in(text):
    shown = max(mending.held_from(text[:end]) for end in range(len(text) + 1) if mending.held_from(text[:end]) == end)
    assert shown <= len(text_calls.read(text).lead_in)


@pytest.mark.parametrize("text", ["It is in src, as", "I can do that", "Here:\n```python\n" + "total += 1\n" * 12])
def test_a_stream_holds_back_nothing_of_an_ordinary_answer(text):
    assert mending.held_from(text) == len(text)


@given(st.lists(st.sampled_from([CALL, "```", "<tool_call>", "<function=a>", "f(", "a=1", *'{}[]()":,\n x\0\ud83d'])))
def test_any_text_is_read_without_an_error(pieces):
    text = "".join(pieces)
    written = text_calls.read(text)
    assert written is None or (written.calls and text.startswith(written.lead_in))
