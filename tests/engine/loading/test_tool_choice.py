"""What is worth hiding, and what is not."""

import json

import pytest
from engine.simulated import TOOLS, Agent, prose, read, tool, work
from rig import Call, Say

from hermes_lean.archive.tables import Archive
from hermes_lean.core.tokens import fitting_length

TEXT = {"type": "string"}
ORDER = "mcp__shop__get_order"
BROWSER = [
    tool(f"browser_{name}", f"Does {name} in the browser, on the page that is open now.", "target")
    for name in ("navigate", "snapshot", "click", "type", "press", "scroll", "back", "vision", "console", "get_images")
]
GARDEN = [
    tool(f"mcp__garden__{name}", text, "plant")
    for name, text in (("water", "Water a plant."), ("prune", "Cut back a hedge."), ("feed", "Give fertiliser."))
]
SKILLS = {"home": ["lamp-control", "boiler-log"], "money": ["tax-return"]}


def agent_with(*more, window=32_768, **options):
    agent = Agent(window=window, **options)
    agent.tools += more
    return agent


def agent_with_skills(skills=SKILLS, **options):
    agent = agent_with(tool("skill_view", "Read a skill.", "name"), **options)
    preamble = "Before you answer, look through these skills."
    agent.host.guidance = lambda: {"skills_preamble": preamble}
    lines = []
    for category, names in skills.items():
        lines += [f"  {category}:", *(f"    - {name}: All about {name}" for name in names)]
    agent.system = "\n".join([preamble, "", "<available_skills>", *lines, "</available_skills>"])
    return agent


@pytest.mark.parametrize("loading", ["native", "bridge"])
def test_a_small_catalog_is_sent_whole_with_no_tool_for_loading(loading):
    agent = Agent(settings={"loading": loading})
    agent.tools = [*GARDEN, tool("plot", "Draw a bed. " * 40, "bed", colour={**TEXT, "default": "green"})]
    first = agent.turn("hello")
    later = agent.turn("go on", Call("plot", {"bed": "b", "colour": "red"}))
    assert first.tool_names == [*(entry["name"] for entry in agent.tools), "recall"]
    assert first.tools["plot"]["parameters"] == agent.tools[-1]["parameters"] and later.extends(first)


def test_a_catalog_that_grows_large_gets_the_tool_for_loading():
    agent = Agent()
    agent.tools = list(GARDEN)
    agent.turn("hello")
    agent.tools += TOOLS
    request = agent.turn("thanks")
    assert "terminal" in request.tools["request_toolset"]["description"] and "mcp__garden__water" in request.tools


@pytest.mark.parametrize(
    "entry",
    [
        tool("final_answer", "", "answer", page={"type": "integer", "default": 1}),
        tool("Invoice", "The final response which ends this conversation", "total", sort=TEXT),
        tool("transferToBilling", ""),
        tool("call_support", "Hand off to the support agent."),
        tool("activate_skill", "", "name"),
        tool("ToolSearch", "", "query"),
    ],
)
def test_what_a_framework_depends_on_is_never_hidden_or_cut(entry):
    assert agent_with(entry).turn("hello").tools[entry["name"]]["parameters"] == entry["parameters"]


@pytest.mark.parametrize(
    ("entry", "is_shell"),
    [
        (tool("doit", "Runs a command in a sandbox.", "cmd"), True),
        (tool("mcp__box__go", "Execute shell commands on the box.", "command"), True),
        (tool("db", "Run a SQL command.", "command"), False),
    ],
)
def test_a_shell_is_known_by_what_it_does(entry, is_shell):
    agent = agent_with(entry)
    agent.tools = [other for other in agent.tools if other["name"] != "terminal"]
    request = agent.turn("read notes.txt")
    assert (entry["name"] in request.tools) is is_shell and "todo" not in request.tools


def test_a_small_server_loads_as_a_unit_by_a_message_a_call_or_a_request():
    names = {entry["name"] for entry in GARDEN}
    by_message = agent_with(*GARDEN)
    assert names.isdisjoint(by_message.turn("hello").tools)
    assert names <= set(by_message.turn("the hedge looks wild").tools)
    assert names <= set(agent_with(*GARDEN).turn("hello", Call("mcp__garden__feed", {"plant": "fig"})).tools)
    assert names <= set(agent_with(*GARDEN).turn("hello", Call("request_toolset", {"tool_name": "feed"})).tools)


def test_a_bare_yes_gets_the_tools_for_what_the_assistant_proposed():
    agent = Agent()
    assert "terminal" not in agent.turn("hello", answer="Hi. Shall I run the tests?").tools
    assert "terminal" in agent.turn("yes please").tools


@pytest.mark.parametrize(
    ("message", "count"), [("is that hotel any good", 1), ("the page looks odd", 1), ("click the login button", 10)]
)
def test_a_weak_word_opens_the_browser_with_one_tool(message, count):
    assert sum(name.startswith("browser_") for name in agent_with(*BROWSER).turn(message).tools) == count


def test_tools_that_a_long_turn_never_used_leave_at_its_compaction():
    agent = agent_with(*BROWSER, window=8_192)
    last = agent.turn("Click the login button and fix src/a.py.", *map(read, range(14)))
    assert "browser_click" in agent.requests[0].tools and agent.conversation.state.compactions
    assert {"write_file", "terminal"} <= set(last.tools) and not any("browser_" in name for name in last.tools)


def test_a_compaction_keeps_a_small_unused_tool_where_dropping_it_would_void_a_long_cached_prompt():
    agent = Agent(window=16_384)
    agent.system = prose(5_000, "rule")
    agent.turn("Make a todo list, then read src/a.py.")
    assert work(agent, 20).tools == agent.requests[0].tools and agent.conversation.state.compactions


def test_under_a_prompt_that_leaves_no_room_for_the_catalog_a_task_still_gets_its_tools():
    agent = Agent(window=16_384)
    rules = prose(20_000, "rule")
    agent.system = rules[: fitting_length(rules, int(agent.window * 0.55))]  # prompt and tools together may take 0.6
    agent.tools = [*TOOLS[:3], tool("plot", "Draws a bed of flowers, with paths. " * 380, "bed")]
    request = agent.turn("fix the failing test")
    assert {"terminal", "read_file", "request_toolset"} <= set(request.tools) and "plot" not in request.tools


def test_work_of_several_steps_gets_todo():
    assert "todo" in Agent().turn("Read a.py, fix the import, run pytest and then commit.").tools
    assert "todo" not in Agent().turn("Read a.py and fix the import.").tools


def test_bulk_work_on_a_server_gets_a_script_by_its_words_or_by_its_calls():
    script = tool("execute_code", "Run Python.", "code")
    assert "execute_code" in agent_with(script).turn("use get_order on each of these ids").tools
    agent = agent_with(script, scripts=True)
    agent.turn("use get_order", *(Call(ORDER, {"id": str(number)}) for number in range(3)))
    assert ["execute_code" in request.tools for request in agent.requests] == [False, False, False, True]


def test_tools_that_earlier_conversations_used_start_loaded_and_status_says_so():
    archive = Archive(None)
    for name in ("monday", "tuesday", "wednesday"):
        Agent(archive=archive, name=name).turn("a private matter", Call(ORDER, {"id": "secret"}))
    agent = Agent(archive=archive)
    request = agent.turn("why is the sky blue?")
    assert ORDER in request.tools and "secret" not in request.prompt and "private" not in request.prompt
    assert f"{ORDER} (used in 3 of the last 3 conversations)" in agent.conversation.control("status")
    greeted = Agent(archive=archive, name="greeting")
    assert greeted.turn("hello").tools == Agent().turn("hello").tools
    assert ORDER in greeted.turn("why is the sky blue?").tools


def test_every_skill_is_named_from_the_first_real_message_without_moving_the_prefix():
    agent = agent_with_skills()
    hello = agent.turn("hello")
    asked = agent.turn("Wie hoch ist der Eiffelturm? Warum?")
    assert "boiler-log" not in hello.prompt and "home: lamp-control, boiler-log\nmoney: tax-return" in asked.text
    assert list(asked.tools.items())[: len(hello.tools)] == list(hello.tools.items()) and asked.system == hello.system
    assert agent.turn("why is the sky blue?").prompt.count("boiler-log") == 1


def test_a_skill_that_a_small_model_calls_like_a_tool_is_read():
    agent = agent_with_skills(settings={"assist": "on"})
    agent.turn("hello", Say('{"name": "boiler-log", "arguments": {"pressure": 2}}'))
    assert agent.ran == [("skill_view", {"name": "boiler-log"})]


def test_the_list_of_skills_outlives_compactions():
    agent = agent_with_skills(window=8_192)
    agent.turn("hello")
    work(agent, 30)
    assert len(agent.conversation.state.compactions) > 1
    assert {request.prompt.count("boiler-log") for request in agent.requests[1:]} == {1}


def test_the_list_keeps_to_its_share_and_has_descriptions_in_a_large_window():
    many = {f"area{area}": [f"job-{area}-{number}" for number in range(60)] for area in range(10)}
    small = agent_with_skills(many, window=8_192).turn("why is the sky blue?").tools["skill_view"]["description"]
    assert "area9 (60 skills): job-9-0," in small and len(small) < 8_192 / 12 * 4
    assert "- tax-return: All about" in agent_with_skills(window=262_144).turn("why is the sky blue?").prompt


@pytest.mark.parametrize(
    "text",
    ["---\nmetadata:\n  hermes:\n    requires_toolsets:\n      - terminal\n      - files\n---", "```bash\nls\n```"],
)
@pytest.mark.parametrize("loading", ["native", "bridge"])
def test_loading_a_skill_loads_the_tools_that_it_requires(text, loading):
    agent = agent_with_skills(settings={"loading": loading})
    request = agent.turn("hello", (Call("skill_view", {"name": "boiler-log"}), json.dumps({"content": text})))
    shown = request.prompt.replace('": "', '":"')
    assert '"name":"terminal"' in shown and ('"name":"read_file"' in shown) == ("files" in text)
