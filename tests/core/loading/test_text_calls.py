import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.loading import text_calls
from hermes_lean.core.loading.bridge import plain_name

NAMES = {"terminal", "read_file"}
ARGUMENTS = '{"command": "ls -a"}'
CALL = f'{{"name": "terminal", "arguments": {ARGUMENTS}}}'
INVOKE = '<invoke name="terminal">\n<parameter name="command">ls -a</parameter>\n</invoke>'
QWEN = "<tool_call>\n<function=terminal>\n<parameter=command>\nls -a\n</parameter>\n</function>\n</tool_call>"
MARKUP = [
    QWEN,
    QWEN.removeprefix("<tool_call>\n"),
    f"<tool_call>\n{CALL}",
    f"<function_call>{CALL}</tools>",
    f"<|python_tag|>{CALL.replace('arguments', 'parameters')}<|eom_id|>",
    f"<function=terminal>{ARGUMENTS}</function>",
    f"[TOOL_CALLS]terminal[ARGS]{ARGUMENTS}",
    f"[TOOL_CALLS] [{CALL}]",
    f"<function_calls>\n{INVOKE}\n</function_calls>",
    f"<minimax:tool_call>\n{INVOKE}\n</minimax:tool_call>",
    '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="terminal">\n<｜DSML｜parameter name="command" string="true">ls -a'
    "</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>",
    '<|tool_call>call:terminal{command:<|"|>ls -a<|"|>}<tool_call|>',
    "<start_function_call>call:terminal{command:<escape>ls -a<escape>}<end_function_call>",
    "<tool_call>terminal\n<arg_key>command</arg_key>\n<arg_value>ls -a</arg_value>\n</tool_call>",
    "<tool_call>terminal<arg_key>command</arg_key><arg_value>ls -a</arg_value></tool_call>",
    f"<|channel|>commentary to=functions.terminal <|constrain|>json<|message|>{ARGUMENTS}<|call|>",
    f"<|start|>assistant to=functions.terminal<|channel|>commentary json<|message|>{ARGUMENTS}",
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.terminal:0<|tool_call_argument_begin|>"
    f"{ARGUMENTS}<|tool_call_end|><|tool_calls_section_end|>",
    f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>terminal<｜tool▁sep｜>{ARGUMENTS}<｜tool▁call▁end｜>",
    f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>terminal\n```json\n{ARGUMENTS}\n```<｜tool▁call▁end｜>",
    '<|tool_call_start|>[terminal(command="ls -a")]<|tool_call_end|>',
]
PLAIN = [
    CALL,
    f"```\n{CALL}\n```",
    f"```json\n[{CALL}]",
    f"```xml\n{QWEN}\n```",
    CALL.replace('"', "'"),
    f'{{"arguments": {ARGUMENTS}, "name": "terminal"}}',
    json.dumps({"type": "function", "function": {"name": "terminal", "arguments": ARGUMENTS}}),
    'terminal(command="ls -a")',
    "```tool_code\n[terminal(command='ls -a')]\n```",
]
DAMAGED = [
    QWEN.replace("</parameter>", ""),
    QWEN.replace("</parameter>", "<parameter=workdir>\nsrc\n</parameter>"),
    QWEN.replace("</function>", "<parameter=command>\npwd\n</parameter>\n</function>"),
    QWEN.partition("</function>")[0],
    QWEN.partition(" -a")[0],
    CALL[:-2],
    CALL.replace("-a", '"a"'),
    CALL.replace('"ls -a"', "NaN"),
    CALL.replace('"ls -a"', '"ls", "command": "pwd"'),
    CALL.replace("}}", '}, "workdir": "src"}'),
    '<|tool_call>call:terminal{command:<|"|>ls -a}<tool_call|>',
    '<tool_call>{name: "terminal", arguments: {command: "ls"}}</tool_call>',
    'terminal(command=open("x").read())',
]
CODE = "total = total + 1\n" * 3
PROSE = [
    "The folder has three files.",
    f"<think>{CALL}",
    '{"name": "Ada", "born": 1815}',
    '{"name": "terminal", "born": 1815}',
    CALL.replace("terminal", "console"),
    f'{{"steps": [{CALL}]}}',
    '{"name": "terminal", "description": "Runs it.", "parameters": {"command": "text"}}',
    '```python\nterminal(command="ls")\n```',
    f"```python\n{CODE}text = '''{QWEN}",
    f"A call: {CALL} {'There is much to say about this. ' * 20}",
]
words = st.text(st.characters(categories=["L", "N", "Zs"], include_characters=".,:?!\n"), max_size=60).map(
    "Well ".__add__
)


def read(text):
    placed = text_calls.read(text, NAMES)
    return placed and (placed.is_own, [(plain_name(call.name), call.arguments) for call in placed.block.calls])


def shown_of(text):
    """How much a stream shows of a reply that comes one character at a time."""
    free = 0
    for end in range(len(text) + 1):
        free = text_calls.held_from(text[:end], NAMES, free)
    return text[:free]


LS = [("terminal", {"command": "ls -a"})]


@pytest.mark.parametrize("call", MARKUP + PLAIN)
@pytest.mark.parametrize("before", ["", "\n  ", f"<think>\nOr {CALL.replace('ls', 'rm')}?\n</think>\n"])
def test_a_reply_that_is_only_a_call_is_the_models_own(before, call):
    assert read(f"{before}{call}\n") == (True, LS)


@pytest.mark.parametrize("call", MARKUP + PLAIN)
def test_after_prose_only_a_models_own_markup_makes_a_call(call):
    lead_in = f"{'First a look. ' * 20}\n```sh\nls\n```\n"
    assert read(lead_in + call) == (call in MARKUP, LS)
    assert shown_of(lead_in + call) == lead_in


@given(words, st.sampled_from(PLAIN + DAMAGED[5:10]), st.just("") | words)
def test_no_words_before_a_plain_call_make_it_the_models_own(before, call, after):
    assert not (read(f"{before}\n{call}\n{after}") or [False])[0]


@given(st.just("") | words, st.sampled_from(MARKUP + PLAIN + DAMAGED[:4] + DAMAGED[5:]), words)
def test_no_call_with_words_after_it_is_the_models_own(before, call, after):
    assert not (read(f"{before}\n{call}\n{after}") or [False])[0]


@pytest.mark.parametrize(
    "before",
    ["Like this:\n```\n", "Like this:\n~~~\n", "It says:\n> ", "Write `", "Not this:\n\n    ", "````md\n```\n"],
)
def test_markup_that_is_quoted_is_not_the_models_own(before):
    assert not (read(f"{before}<tool_call>{CALL}") or [False])[0]


def test_calls_are_made_together_or_not_at_all():
    other = QWEN.replace("ls -a", "pwd")
    assert read(f"{QWEN}\n{other}") == (True, [*LS, ("terminal", {"command": "pwd"})])
    assert read(f"{QWEN}\nOnce that is done:\n{other}") == (False, LS)
    broken = "<tool_call>{?}</tool_call>"
    for text in (f"{broken}<tool_call>{CALL}", f"<tool_call>{CALL}</tool_call>{broken}"):
        is_own, calls = read(text)
        assert is_own and None in (arguments for _, arguments in calls)


@pytest.mark.parametrize("text", DAMAGED)
def test_no_part_of_a_damaged_call_is_read(text):
    assert read(text) == (True, [("terminal", None)]) and not shown_of(text)


@given(st.text(st.sampled_from([*"ab ,:{}[]()\"'\\\n<>é", "\U0001f600"]), max_size=20))
def test_a_value_is_read_as_it_was_written(value):
    spellings = [call.replace('"ls -a"', json.dumps(value)) for call in (CALL, MARKUP[6], MARKUP[15])]
    spellings += [MARKUP[place].replace("ls -a", value) for place in (0, 8, 10, 11, 13)]
    for text in [*spellings, f"terminal(command={value!r})"]:
        assert read(text) == (True, [("terminal", {"command": value})])


def test_gemmas_values_keep_their_types():
    text = '<|tool_call>call:terminal{a:[1,<|"|>x:y<|"|>],b:{c:true,d:<|"|><|"|>}}<tool_call|>'
    assert read(text) == (True, [("terminal", {"a": [1, "x:y"], "b": {"c": True, "d": ""}})])


@pytest.mark.parametrize("text", PROSE)
def test_anything_else_is_prose(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "It is in src, as",
        "If a < b, or [1, 2] is {x}.",
        "Here:\n```python\ndef main():\n    read_file(path={'a': 1})",
        "```\nint main() {",
        "```js\nconst app = express();\n```\nDone.",
        "<html><body>Hi</body>",
        '```json\n{"name": "Ada", "arguments": {}}\n```\nDone.',
        PROSE[-1],
    ],
)
def test_a_stream_holds_back_nothing_of_an_ordinary_answer(text):
    assert shown_of(text) == text


@given(st.lists(st.sampled_from([*MARKUP, CALL, "```", "<tool_call>", "terminal(", "a=1", *'{}[]()":,\n x\0\ud83d'])))
def test_any_text_is_read_without_an_error(pieces):
    text = "".join(pieces)
    placed = text_calls.read(text, NAMES)
    assert placed is None or (placed.block.calls and text_calls.held_from(text, NAMES) <= placed.block.start)
