"""Routing and loading in real Hermes, judged by what reaches the server."""

import json
from itertools import pairwise

import pytest
from rig import RELEASE, Call, Mcp, Parallel, Python, Say
from rig.request import ANTHROPIC, CHAT, RESPONSES

FORMATS = [CHAT, ANTHROPIC, RESPONSES]
DANGEROUS = "rm -rf /tmp/hermes-lean-no-such-folder/*"


def test_hello_is_a_fraction_of_stock_and_the_kill_switch_restores_it(model, make_home):
    home = make_home(model, skills=73)
    stock, lean = make_home(model, plugin=False, skills=73).first_request(), home.first_request()
    off = home.first_request(env={"HERMES_TOKEN_ROUTER_ENABLED": "0"})
    home.configure({"plugins": {"enabled": []}})

    assert lean.tokens * 8 <= stock.tokens
    assert {"memory", "request_toolset", "recall"} <= set(lean.tools)
    assert "terminal" in lean.tools["request_toolset"]["description"]
    assert "[/OUT-OF-BAND USER MESSAGE]" in lean.system
    assert off.prompt == home.first_request().prompt and "request_toolset" not in off.tools


@pytest.mark.parametrize("api_mode", FORMATS)
def test_native_loading_only_appends_and_replays_after_a_restart(model, make_home, api_mode):
    home = make_home(
        model, api_mode=api_mode, mcp={"shop": Mcp(60)}, skills={"ledger-reconcile": "Reconcile bank statements"}
    )
    (home.work / "AGENTS.md").write_text("Amounts are integers in cents.")
    load = Call("request_toolset", {"tool_name": "get_invoice"})
    loaded, hidden = Call("", {"id": 7}), Call("terminal", {"command": "echo $((6*7))"})
    saved = Call("memory", {"action": "add", "target": "user", "content": "Lives in Porto."})

    def call_what_was_loaded(request):
        loaded.name = request.tool_names[-1]
        return loaded

    model.play(load, call_what_was_loaded, hidden, saved, Say(), Say())
    first = home.chat(["hello", "why won't the bank statement reconcile?", "/lean status"])
    second = home.chat(["thanks"])
    requests = first.requests + second.requests

    assert "integers in cents" in requests[0].system
    assert [name for name in requests[1].tools if name not in requests[0].tools] == [loaded.name]
    assert 'RAN get_invoice {\\"id\\": 7}' in model.result(loaded)
    assert "terminal" not in requests[2].tools and "42" in model.result(hidden) and "terminal" in requests[3].tools
    assert "Porto" in (home.path / "memories/USER.md").read_text()
    for before, after in pairwise(requests):
        assert list(after.tools.items())[: len(before.tools)] == list(before.tools.items())
        assert not after.problems and not after.unoffered_calls
    assert "ledger-reconcile" in first.requests[-1].user_texts[-1]
    assert second.requests[0].extends(first.requests[-1])
    assert "terminal (the model called it)" in first.outputs[-1] and "without hermes-lean" in first.outputs[-1]


@pytest.mark.parametrize("api_mode", FORMATS)
def test_the_bridge_keeps_the_prefix_and_hermes_guards(model, make_home, api_mode):
    home = make_home(
        model, api_mode=api_mode, settings={"loading": "bridge"}, config={"agent": {"disabled_toolsets": ["file"]}}
    )
    load = Call("request_toolset", {"toolsets": ["terminal"]})
    plain = Call("use_tool", {"name": "terminal", "arguments": {"command": "echo $((6*7))"}})
    sloppy = Call("use_tool", {"name": "terminal", "arguments": json.dumps({"command": "echo $((7*8))"})})
    empty = Call("use_tool", {"name": "terminal", "arguments": {}})
    dangerous = Call("use_tool", {"name": "terminal", "arguments": {"command": DANGEROUS}})
    disabled = Call("use_tool", {"name": "write_file", "arguments": {"path": "made", "content": "x"}})
    visible = Call("use_tool", {"name": "memory", "action": "add", "target": "memory", "content": "Uses fish."})
    model.play(load, Parallel(plain, sloppy), empty, dangerous, disabled, visible, Say())
    chat = home.chat(["hello", "what did we talk about in our last session?"])
    resumed = home.chat(["thanks"])

    assert '"command"' in model.result(load)
    assert "42" in model.result(plain) and "56" in model.result(sloppy)
    assert "did not run" in model.result(empty) and '"command"' in model.result(empty)
    assert chat.approvals == [DANGEROUS]
    assert not (home.work / "made").exists() and "no tool named write_file" in model.result(disabled)
    assert "fish" in (home.path / "memories/MEMORY.md").read_text()
    assert '"name":"session_search"' in chat.requests[-1].user_texts[-1]
    for before, after in pairwise(chat.requests + resumed.requests):
        assert after.extends(before)
        assert not after.problems and not after.unoffered_calls


def test_our_tools_work_in_a_run_that_lacks_our_toolset(model, make_home):
    load, recall = Call("request_toolset", {"tool_name": "terminal"}), Call("recall", {"id": "m1"})
    run = Call("terminal", {"command": "echo $((6*7))"})
    model.play(load, run, recall, Say())
    chat = make_home(model).chat(["hello there"], toolsets=["terminal"])

    assert "terminal" in model.result(load) and "42" in model.result(run) and "hello there" in model.result(recall)
    assert [name for _, name, _ in chat.requests[-1].calls] == ["request_toolset", "terminal", "recall"]
    assert "memory" not in chat.requests[-1].tools


def test_it_works_together_with_hermes_own_tool_search(model, make_home):
    config = {"tools": {"tool_search": {"enabled": "on"}}}
    home = make_home(model, mcp={"shop": Mcp(40)}, settings={"loading": "bridge"}, config=config)
    load, deferred = Call("request_toolset", {"tool_name": "terminal"}), Call("use_tool")

    def call_a_deferred_tool(_):
        deferred.arguments = {"name": (home.work / "name").read_text(), "arguments": {"id": 3}}
        return deferred

    note_its_name = """
        from tools.registry import registry  # releases spell an MCP tool's name differently
        open("name", "w").write(next(name for name in registry.get_all_tool_names() if name.endswith("get_invoice")))
    """
    model.play(load, call_a_deferred_tool, Say())
    chat = home.chat([Python(note_its_name), "hello"])

    assert {"tool_search", "tool_call", "request_toolset"} <= set(chat.requests[0].tools)
    assert "terminal" not in chat.requests[0].tools and '"command"' in model.result(load)
    assert "RAN get_invoice" in model.result(deferred)
    assert not chat.requests[-1].unoffered_calls


def test_slash_commands_switch_reset_and_pin(model, make_home):
    home = make_home(model, settings={"loading": "sideways"})
    steps = ["hello", "/router off", "hello", "/lean on", "/lean pin Answer in Dutch.", "run the tests in this repo"]
    chat = home.chat([*steps, "/lean reset", "/lean unpin", "hello", "/router pin x", "/lean"])
    hello, off, working, afresh = chat.requests

    assert "loading is 'sideways'; allowed: auto | native | bridge" in chat.outputs[0]
    assert {"terminal", "delegate_task"} <= set(off.tools) and "workdir" in off.tools["terminal"]["parameters"][
        "properties"
    ]
    assert "terminal" in working.tools and "workdir" not in working.tools["terminal"]["parameters"]["properties"]
    assert "Answer in Dutch." in working.system and "Answer in Dutch." not in afresh.system
    assert afresh.tool_names == hello.tool_names
    assert chat.outputs[-2].startswith("Usage: /router") and "from llama.cpp" in chat.outputs[-1]


@pytest.mark.skipif(RELEASE < (0, 18), reason="plugins cannot ask for approval yet")
@pytest.mark.parametrize("api_mode", FORMATS)
def test_a_small_models_denial_and_written_calls_become_calls_that_pass_the_approvals(model, make_home, api_mode):
    def written(command):
        return Say("<tool_call>" + json.dumps({"name": "terminal", "arguments": {"command": command}}))

    home = make_home(model, api_mode=api_mode)
    (home.work / "answer").write_text("forty-two\n")
    model.play(Say("Sorry, I cannot run commands."), written("cat answer"), written("echo 43 >> answer"), Say())
    chat = home.chat(["hello"])

    assert "terminal" not in chat.requests[0].tools and "terminal" in chat.requests[1].tools
    assert "forty-two" in chat.requests[2].text
    assert (home.work / "answer").read_text() == "forty-two\n" and len(chat.approvals) == 1
    assert "<tool_call>" not in chat.requests[-1].text and "Sorry" not in chat.requests[-1].text
    assert not chat.requests[-1].problems and chat.outputs == ["Done."]


def test_a_skill_is_matched_on_its_whole_file_and_brings_its_tools(model, make_home):
    home = make_home(model, skills=20)
    description = "Looks after the things that grow behind the house, from spring to autumn: dahlias and courgettes."
    front = f"name: allotment\ndescription: '{description}'\nmetadata:\n  hermes:\n    tags: [compost, mulch]"
    (home.path / "skills/allotment").mkdir()
    (home.path / "skills/allotment/SKILL.md").write_text(f"---\n{front}\n    requires_toolsets: [todo]\n---\n# Steps")
    model.play(Say(), Call("skill_view", {"name": "allotment"}), Say())
    hello, asked, loaded = home.chat(["hello", "what is a good mulch for dahlias?"]).requests

    assert description in asked.user_texts[-1] and "catalogue" not in hello.prompt and asked.extends(hello)
    assert "convert-surveys-19" in asked.user_texts[-1]
    assert [name for name in loaded.tools if name not in asked.tools] in (["todo"], ["todo_list"])
