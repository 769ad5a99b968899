import json

import pytest
from engine.simulated import ALL_FORMATS, TOOLS, Agent, read, tool, work
from rig import Call
from rig.request import ANTHROPIC, CHAT, RESPONSES

from hermes_lean.core.tokens import tool_tokens
from hermes_lean.core.tools.pricing import MAX_WHOLE_CATALOG_TOKENS
from hermes_lean.wire import FORMATS
from hermes_lean.wire.prefixed import Prefixed
from hermes_lean.wire.view import Tool

ORDER = "mcp__shop__get_order"


def hermes_like(**options):
    """An agent whose terminal is taken for Hermes' own, since only such a tool has a short form."""
    agent = Agent(**options)
    known = {"description": "Run a command, also in the background."}
    agent.tools = [entry | known if entry["name"] == "terminal" else entry for entry in agent.tools]
    return agent


@pytest.fixture
def bridged():
    agent = hermes_like(window=65_536, settings={"loading": "bridge"})
    agent.turn("hello")
    return agent


@pytest.mark.parametrize(
    ("local", "window", "loading", "detail"),
    [
        (True, 262_144, "native", "compact"),
        (False, 16_384, "native", "compact"),
        (False, 131_072, "bridge", "compact"),
        (False, 200_000, "bridge", "full"),
    ],
)
def test_auto_follows_the_server_and_the_window(local, window, loading, detail):
    request = hermes_like(window=window, local=local).turn("run the tests")
    assert ("use_tool" in request.tools) == (loading == "bridge")
    assert ("timeout" in request.tools["terminal"]["parameters"]["properties"]) == (detail == "full")


def test_an_unsure_first_message_gets_the_built_in_tools_and_an_unsure_later_one_the_mainstays():
    unsure = "tafadhali shughulikia jambo lile la jana"
    first = hermes_like(window=65_536, settings={"detail": "full"}).turn(unsure)
    assert {"read_file", "terminal", "todo"} <= set(first.tools) and ORDER not in first.tools
    assert "timeout" not in first.tools["terminal"]["parameters"]["properties"]
    agent = Agent()
    hello = agent.turn("hello")
    assert set(agent.turn(unsure).tools) - set(hello.tools) == {"read_file", "write_file", "terminal"}


@pytest.mark.parametrize(("tokens", "loaded"), [(100, True), (6_000, False)])
def test_a_mere_hint_loads_a_tool_only_while_the_conversation_is_cheap_to_read_again(tokens, loaded):
    agent = Agent(window=32_768)
    agent.turn("Read src/part0.py.", read(0, tokens))
    assert ("todo" in agent.turn("read the plan in src/a.py").tools) is loaded
    assert "todo" in agent.turn("make a todo list").tools


def test_floor_toolsets_are_always_loaded():
    agent = Agent(settings={"floor_toolsets": ["todo"]})
    assert {"todo", "memory"} <= set(agent.turn("hello").tools) & set(work(agent, 14).tools)


def test_one_tool_of_a_big_server_loads_alone_and_the_listing_stays():
    agent = Agent()
    before = agent.turn("hello")
    assert "too large" in agent.ask("request_toolset", toolsets=["shop"])
    agent.ask("request_toolset", tool_name="get_order")
    assert agent.requests[-1].tools == {**before.tools, ORDER: agent.requests[-1].tools[ORDER]}
    assert agent.records[-1].cache_break == f"loaded {ORDER}" and agent.records[-2].extra_turn == "loading"


@pytest.mark.parametrize(
    "arguments", [{}, {"query": "生成图片"}, {"tool_name": "teleport"}, {"toolsets": 7}, {"toolsets": "[oops"}]
)
def test_a_miss_gives_the_catalog(arguments):
    agent = Agent()
    agent.turn("hello")
    assert "terminal" in agent.ask("request_toolset", **arguments)


def test_a_query_also_finds_skills_unless_it_comes_with_a_tools_name():
    agent = Agent()
    preamble = "Before you answer, look through these skills."
    agent.host.guidance = lambda: {"skills_preamble": preamble}
    index = "  finance:\n    - ledger-reconcile: Reconcile bank statements"
    agent.system = f"{preamble}\n\n<available_skills>\n{index}\n</available_skills>"
    assert "ledger-reconcile" in agent.ask("request_toolset", query="bank statement")
    assert "ledger-reconcile" not in agent.ask("request_toolset", tool_name="terminal", query="bank statement")


def test_asking_for_a_loaded_tool_gives_its_other_parameters(bridged):
    native = hermes_like()
    native.turn("run the tests")
    native.ask("request_toolset", tool_name="terminal")
    assert "timeout" in native.requests[-1].tools["terminal"]["parameters"]["properties"]
    assert native.records[-1].cache_break == "full schema of terminal"

    assert '"timeout":' not in bridged.ask("request_toolset", tool_name="terminal")
    assert '"timeout":' in bridged.ask("request_toolset", tool_name="terminal")
    assert not any(record.cache_break for record in bridged.records)


def test_only_a_failure_that_blames_the_arguments_brings_the_parameters_that_were_left_out():
    timed_out = hermes_like().turn("run the tests", (Call("terminal", {"command": "make"}), '{"error": "timed out"}'))
    blamed = hermes_like().turn(
        "run the tests", (Call("terminal", {"command": "make"}), '{"error": "invalid argument"}')
    )
    assert '"timeout":' not in timed_out.prompt
    assert "timeout" in blamed.tools["terminal"]["parameters"]["properties"]


def test_the_bridge_declares_an_open_object_so_that_a_grammar_lets_arguments_through(bridged):
    assert (
        bridged.requests[0].tools["use_tool"]["parameters"]["properties"]["arguments"]["additionalProperties"] is True
    )
    bridged.ask("use_tool", name=ORDER, arguments={"id": 7})
    assert bridged.ran == [(ORDER, {"id": 7})]


@pytest.mark.parametrize(
    "envelope",
    [
        {"name": ORDER, "arguments": '{"id": "7"}'},
        {"name": ORDER, "arguments": "{'id': '7'}"},
        {"name": ORDER, "id": "7"},
        {"name": "use_tool", "arguments": {"name": ORDER, "arguments": {"id": "7"}}},
        {"arguments": {"name": ORDER, "arguments": {"id": "7"}}},
        {"tool_name": f"functions.{ORDER}", "args": {"id": "7"}},
    ],
)
def test_the_bridge_repairs_what_has_one_reading(bridged, envelope):
    request = bridged.turn("go on", Call("use_tool", envelope))
    assert bridged.ran == [(ORDER, {"id": "7"})]
    assert json.loads(request.calls[-1][2]) == {"name": ORDER, "arguments": {"id": "7"}}


@pytest.mark.parametrize(
    ("envelope", "shown"),
    [
        ({"name": ORDER, "arguments": {}}, '"required":["id"]'),
        ({"name": ORDER, "arguments": '{"id": '}, '"required":["id"]'),
        ({"arguments": {"id": "7"}}, 'Example: {"name"'),
        ({"name": "read_files", "arguments": {"path": "a"}}, "Available:"),
    ],
)
def test_a_bad_call_runs_nothing_and_is_shown_a_valid_one(bridged, envelope, shown):
    assert shown in bridged.turn("go on", call := Call("use_tool", envelope)).result(call)
    assert not bridged.ran


def test_a_hidden_tool_called_without_its_arguments_gets_its_schema_and_is_loaded():
    agent = Agent()
    agent.turn("hello")
    assert '"required":["id"]' in agent.ask(ORDER)
    assert not agent.ran and ORDER in agent.requests[-1].tools and "use_tool" not in agent.requests[-1].tools


def test_a_bound_that_is_left_off_the_wire_is_checked_here():
    agent = Agent(settings={"floor_toolsets": ["notes"]})
    lines = {"type": "array", "items": {"type": "string", "maxLength": 2_000}}
    agent.tools.append(tool("mcp__notes__save", "Save notes.", "title", lines=lines))
    assert "did not run" in agent.ask("mcp__notes__save", title="t", lines=["x" * 2_001])
    assert "maxLength" not in json.dumps(agent.requests[-1]["tools"]) and not agent.ran


def test_a_tool_that_the_host_withdraws_is_no_longer_described():
    agent = Agent()
    agent.turn("run the tests and fix main.py", Call("terminal", {"command": "make"}))
    agent.tools = [entry for entry in agent.tools if entry["name"] not in ("terminal", "write_file")]
    request = agent.turn("thanks")
    assert "write_file" not in request.tools and request.tools["terminal"]["description"] == "No longer available."
    assert agent.records[-1].cache_break.startswith("host changed tools")


def test_the_tool_that_the_host_forces_is_offered():
    agent = Agent()
    agent.history.append(("user", "hello"))
    body = {**agent.body(), "tool_choice": {"type": "function", "function": {"name": ORDER}}}
    sent = agent.conversation.prepare(body, FORMATS[CHAT], agent.context, agent.host).request
    assert ORDER in [entry["function"]["name"] for entry in sent["tools"]]


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_hint_replays_in_place_after_more_turns_and_a_restart(api_mode):
    agent = Agent(api_mode, 65_536, settings={"loading": "bridge"})
    agent.turn("hello")
    hinted = agent.turn("run the tests")
    agent.turn("thanks")
    agent.restart()
    assert '"name":"terminal"' in hinted.user_texts[-1] and agent.turn("bye").extends(hinted)


@pytest.mark.parametrize("api_mode", [ANTHROPIC, RESPONSES])
def test_signed_reasoning_stays_while_the_prefix_holds_and_is_dropped_whole_when_it_moves(api_mode):
    agent = Agent(api_mode, 65_536)
    kept = agent.turn("hello", Call("memory", {"content": "x"}, thinking="First thought."))
    moved = agent.turn("go on", Call("request_toolset", {"tool_name": "terminal"}, thinking="Second thought."))
    later = agent.turn("go on", Call("terminal", {"command": "ls"}, thinking="Third thought."))
    assert "First thought." in kept.prompt and "thought." not in moved.prompt
    assert later.extends(moved) and "Third thought." in later.prompt


def test_a_clock_in_the_hosts_prompt_is_named_by_its_first_changed_byte():
    agent = Agent()
    for minute in ("10:41", "10:41", "10:42"):
        agent.system = f"You are an agent. Time: {minute}"
        agent.turn("hello")
    assert agent.requests[1].extends(agent.requests[0]) and agent.requests[2].tools == agent.requests[0].tools
    assert [record.cache_break[:41] for record in agent.records] == [
        "",
        "",
        "host changed the system prompt at byte 28",
    ]


def test_off_offers_what_the_window_allows_and_stays_inside_it():
    agent = Agent()
    agent.tools += [tool(f"mcp__big__thing_{number}", "Does a thing. " * 30, "id") for number in range(300)]
    agent.turn("hello")
    agent.conversation.control("off")
    request = work(agent, 10)
    assert "timeout" in request.tools["terminal"]["parameters"]["properties"] and "request_toolset" in request.tools
    assert all(request.tokens + request.output_cap <= 8_192 for request in agent.requests)


def test_prefixed_tool_names_are_routed_and_bridged_under_their_plain_names():
    agent = Agent(ANTHROPIC, 65_536, settings={"loading": "bridge"})
    plain = {
        entry["name"] if "__" in entry["name"] else f"mcp__{entry['name']}": entry["name"] for entry in agent.tools
    }
    agent.tools = [{**entry, "name": name} for name, entry in zip(plain, agent.tools, strict=True)]
    agent.history.append(("user", "run the tests"))
    prefixed = Prefixed(FORMATS[ANTHROPIC], "mcp__", plain)
    sent = agent.conversation.prepare(agent.body(), prefixed, agent.context, agent.host).request
    block = {"type": "tool_use", "id": "1", "name": "mcp__use_tool", "input": {"name": "todo", "arguments": {}}}
    agent.conversation.receive({"content": [block]})

    assert {"mcp__terminal", "mcp__use_tool"} <= {entry["name"] for entry in sent["tools"]}
    assert all(entry["name"].startswith("mcp__") for entry in sent["tools"]) and block["name"] == "mcp__todo"


def test_cache_markers_and_unknown_fields_survive():
    agent, marker = Agent(ANTHROPIC, 65_536, settings={"loading": "bridge"}), {"type": "ephemeral"}
    agent.turn("hello")
    agent.history.append(
        ("user", [{"type": "hologram"}, {"type": "text", "text": "run the tests", "cache_control": marker}])
    )
    body = {**agent.body(), "metadata": {"user_id": "u"}, "thinking": {"type": "enabled", "budget_tokens": 65_000}}
    body["tools"].append({"type": "web_search_20250305", "name": "web_search"})
    sent = agent.conversation.prepare(body, FORMATS[ANTHROPIC], agent.context, agent.host).request

    unknown, text = sent["messages"][-1]["content"]
    assert unknown == {"type": "hologram"} and text["cache_control"] == marker and '"terminal"' in text["text"]
    assert sent["metadata"] == {"user_id": "u"} and body["tools"][-1] in sent["tools"]
    assert sent["thinking"]["budget_tokens"] < sent["max_tokens"] < 65_536


def test_the_simulated_catalog_is_well_over_the_size_that_is_sent_whole():
    """The premise of every test that expects a tool to be hidden in a large window."""
    assert sum(tool_tokens(Tool(**entry)) for entry in TOOLS) > MAX_WHOLE_CATALOG_TOKENS * 1.05
