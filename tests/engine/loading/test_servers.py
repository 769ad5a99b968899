"""The tools of a small server are offered together."""

import pytest
from engine.simulated import Agent, tool
from rig import Call

MORE = "It acts at once, gives the new state in its answer, and fails with a message if the unit is switched off. " * 3
VERBS = ("inspect", "raise", "lower", "reset")
PARTS = {
    "boat": ("anchor", "sail", "rudder", "keel", "mast"),
    "stage": ("curtain", "spotlight", "trapdoor", "backdrop", "microphone"),
    "farm": ("gate", "feeder", "sprinkler", "fence", "plough"),
    "lab": ("burner", "centrifuge", "hood", "pipette", "scale"),
}
TOOLS = {
    server: [
        tool(f"mcp__{server}__{verb}_{part}", f"{verb.title()} the {part}. {MORE}", "unit")
        for verb in VERBS
        for part in parts
    ]
    for server, parts in PARTS.items()
}


def agent_with_servers(window=32_768, **settings):
    agent = Agent(window=window, settings={"loading": "native", **settings})
    agent.tools += [entry for entries in TOOLS.values() for entry in entries]
    return agent


def offered(server, request):
    return sum(entry["name"] in request.tool_names for entry in TOOLS[server])


def test_a_message_about_one_server_gets_all_of_it_and_no_other():
    request = agent_with_servers().turn("Drop the anchor and take in the sail.")
    assert {server: offered(server, request) for server in TOOLS} == {"boat": 20, "stage": 0, "farm": 0, "lab": 0}


@pytest.mark.parametrize("message", ["hello", "What is the capital of Peru?", "Fix the typo in notes.md."])
def test_a_message_on_another_subject_gets_no_server(message):
    request = agent_with_servers().turn(message)
    assert not any(offered(server, request) for server in TOOLS)


@pytest.mark.parametrize(
    ("message", "is_blank"),
    [("Where are my new boots?", True), ("Wo bleiben meine Stiefel?", True), ("hello", False), ("Fix a.py", False)],
)
def test_a_task_that_points_nowhere_gets_each_servers_main_lookups_and_nothing_that_changes(message, is_blank):
    agent = agent_with_servers()
    lookups = [f"mcp__{server}__list_{parts[0]}s" for server, parts in PARTS.items()]
    agent.tools += [tool(name, "List them all.") for name in lookups]
    names = [name for name in agent.turn(message).tool_names if name.startswith("mcp__")]
    assert names == (lookups if is_blank else [])


def test_a_verb_that_any_server_has_brings_none():
    agent = agent_with_servers()
    agent.tools.append(tool("mcp__boat__add_rope", "Add a rope."))
    assert not offered("boat", agent.turn("Add a dark theme."))


def test_the_first_call_of_a_server_brings_the_rest_whatever_was_guessed_before():
    agent = agent_with_servers()
    request = agent.turn("Look at anchor, sail, curtain and spotlight.", Call("mcp__farm__raise_gate", {"unit": "1"}))
    assert offered("farm", agent.requests[0]) == 0 and offered("farm", request) == 20


def test_a_server_does_not_crowd_out_the_history_of_a_small_window():
    agent = agent_with_servers(8_192)
    request = agent.turn("Go ahead.", Call("mcp__farm__raise_gate", {"unit": "1"}))
    assert offered("farm", request) and request.tokens < 8_192 * 0.4
    assert "too large" in agent.ask("request_toolset", toolsets=["lab"])
