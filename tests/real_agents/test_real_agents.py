"""The real agents through `hermes-lean run`. `make test-agents` installs them and runs this without a network."""

import json
import re
import subprocess
import sys

import pytest
from real_agents.drivers import DRIVERS, RULE
from rig import Call, Model, Say

TASK = "Check each part of the ledger for negative amounts."
SUMMARY = "## Objective\n"  # OpenCode 2 takes no summary without one of its headings
SUMMARY += " ".join(f"Part {part} was read, and no amount in it was found to be negative." for part in range(12))
STEPS = 25
RESUMED_AT = 13


@pytest.fixture
def model():
    """Without the check against the SDKs' types, since these agents are newer than those."""
    with Model(16_384) as model:
        yield model


@pytest.fixture(params=DRIVERS)
def agent(request, model, tmp_path):
    return DRIVERS[request.param](tmp_path, model)


def conversations(agent):
    command = [sys.executable, "-m", "hermes_lean", "archive", "list", "--json"]
    return json.loads(subprocess.run(command, env=agent.env, capture_output=True, check=True).stdout)


def test_a_long_task_with_a_resume_is_one_conversation_that_keeps_its_task_and_rules(agent, model):
    agent.configure()
    steps = agent.reading_steps(STEPS)

    model.play(*steps[:RESUMED_AT], Say("So far all amounts are positive."))
    agent.say(TASK)
    model.play(*steps[RESUMED_AT:], Say("No amount is negative."))
    done = agent.say("Go on with the rest.", resume=True)

    assert "No amount is negative." in done.stdout
    assert re.search(r"hermes-lean: \d+ requests, [\d,]+ prompt tokens instead of .* compaction", done.stderr)
    assert (len(model.requests), model.overflows) == (STEPS + 2, [])
    for request in model.requests:
        assert TASK in request.text and RULE in request.text
        assert (request.problems, request.unoffered_calls) == ([], [])
        assert "x-anthropic-billing" not in request.prompt
        assert request.headers["authorization"] == "Bearer users-key"
        assert "Failed" not in "".join(request.user_texts), "the log calls a good step a failure"
        assert ("<available_skills>" in request.text) == ("<available_skills>" in model.requests[0].text)
    assert f"part {STEPS - 1}, entry 0:" in model.requests[-1].text
    assert not any("part 3, entry" in request.text for request in model.side_requests), "the agent compacted by itself"
    assert [entry["opening"].strip('"') for entry in conversations(agent)] == [TASK]
    assert {file: file.read_bytes() for file in agent.written} == agent.written


@pytest.mark.parametrize("name", [name for name in DRIVERS if name != "hermes"])
def test_after_the_agents_own_compaction_the_conversation_still_has_what_was_dropped(name, model, tmp_path):
    """The server's call ids only count, so they prove nothing."""
    model.window, model.side = 131_072, Say(SUMMARY)
    agent = DRIVERS[name](tmp_path, model)
    agent.configure()
    model.play(agent.run_shell("echo the heron is in bay 77"), *agent.reading_steps(4), Say("All positive."))
    agent.say(TASK)
    agent.compact()

    model.play(recall := Call("recall", {"query": "heron"}), Say())
    agent.say("Go on with the rest.", resume=True)

    assert "Part 3 was read" in model.requests[-2].text and "part 1, entry 50" not in model.requests[-2].text
    assert "bay 77" in model.result(recall)
    assert len(conversations(agent)) == 1


def test_an_agent_without_a_provider_gets_the_upstream_of_the_flag_and_its_key(agent, model):
    agent.configure(provider=False)
    agent.env["HERMES_LEAN_API_KEY"] = "!the$key"
    model.play(agent.run_shell("echo $((6 * 7))"), Say("It is 42."))
    assert "It is 42." in agent.say("Run a command to multiply 6 by 7.", "--upstream", model.root).stdout
    assert model.requests[-1]["model"] == model.name and "recall" in model.requests[-1].tools
    assert model.requests[-1].headers["authorization"] == "Bearer !the$key"
    assert any("42" in message.text for message in model.requests[-1].messages if message.role == "tool")


def test_after_a_run_the_agent_goes_to_its_own_server_again(agent, model):
    model.window = 131_072
    agent.configure()
    agent.say("Remember the heron.")
    agent.say("What was it?", resume=True, direct=True)
    through_proxy, direct = model.requests
    assert "recall" in through_proxy.tools
    assert "recall" not in direct.tools and "Remember the heron." in direct.text


@pytest.mark.parametrize("name", [name for name in DRIVERS if name not in ("openclaw", "hermes")])
def test_a_session_of_the_agents_own_goes_on_with_the_model_of_the_flag(name, model, tmp_path):
    model.window = 131_072
    agent = DRIVERS[name](tmp_path, model)
    agent.configure()
    agent.say("Remember the heron.", direct=True)
    agent.say("What was it?", "--model", "other-model", resume=True)
    resumed = model.requests[-1]
    assert resumed["model"] == "other-model" and "recall" in resumed.tools and "Remember the heron." in resumed.text


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("opencode1", Call("github_get_refund", {"id": 7})),
        ("claude", Call("mcp__github__get_refund", {"id": 7})),
        ("codex", Call("get_refund", {"id": 7}, namespace="mcp__github")),
    ],
)
def test_a_hidden_mcp_tool_is_loaded_and_runs(name, call, model, tmp_path):
    agent = DRIVERS[name](tmp_path, model)
    agent.configure(mcp=117)
    model.play(Call("request_toolset", {"tool_name": call.name}), call, Say())
    agent.say("hello")
    assert "Get the refund with" not in json.dumps(model.requests[0]) and not model.overflows
    assert "Get the refund with" in json.dumps(model.requests[1])
    assert 'RAN get_refund {"id": 7}' in model.result(call).replace("\\", "")


@pytest.mark.parametrize("place", ["variable", "settings", "helper", "sign-in", "flag"])
def test_claude_codes_own_key_does_not_reach_another_server(place, model, tmp_path):
    agent = DRIVERS["claude"](tmp_path, model)
    agent.env.update(HERMES_LEAN_API_KEY="key-for-the-desk", OPENAI_API_KEY="private-1")
    settings = {"env": {"ANTHROPIC_AUTH_TOKEN": "private-2", "ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}}
    if place == "variable":
        agent.env.update(ANTHROPIC_API_KEY="private-3", ANTHROPIC_CUSTOM_HEADERS="X-Team: private-4")
    stored = {"settings": settings, "helper": {"apiKeyHelper": "echo private-5"}}
    agent.write(".claude/settings.json", stored.get(place, {}))
    agent.write(".claude.json", {"primaryApiKey": "private-6"} if place == "sign-in" else {})
    agent.say("hello", "--upstream", model.root, before=["--settings", json.dumps(settings)] * (place == "flag"))
    (request,) = model.requests
    assert request.headers["authorization"] == "Bearer key-for-the-desk" and "private" not in str(request.headers)


def test_claude_code_has_no_system_message_in_the_history_of_a_local_model(model, tmp_path):
    agent = DRIVERS["claude"](tmp_path, model)
    agent.configure()
    agent.say("hello")
    (request,) = model.requests
    assert [message["role"] for message in request["messages"]] == ["user"] and str(agent.work) in request.prompt
