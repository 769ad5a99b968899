"""What Hermes gained after 0.19. Where no release that we can install has a feature, a stand-in adds it."""

import json
import sqlite3
from contextlib import closing

import pytest
from rig import IS_FORK, Call, Python, Say
from rig.request import ANTHROPIC, CHAT

from hermes_lean.hermes.runtime import notices
from hermes_lean.hermes.state_db import archive_path

needs_the_fork = pytest.mark.skipif(not IS_FORK, reason="this Hermes lacks it; `make test-releases` runs one that has")

WRONG_SETTING = {"loading": "sideways"}  # which brings a notice
POSTING = """
    from types import SimpleNamespace
    from hermes_cli.plugins import PluginContext
    posted = []
    PluginContext.post_message = lambda _, text: posted.append(text) or SimpleNamespace(**{message!r})
"""
LATER_HOOKS = """
    from hermes_cli import plugins
    plugins.VALID_HOOKS.update({"on_session_delete", "post_auxiliary_call"})
    plugins.discover_plugins(force=True)
    chat.open("rig")
"""
# It copies the request that Hermes built, once as that goes out and once after the reply. Each replaces the last copy.
WARMER = """
    import copy, sys, types
    from hermes_cli.plugins import get_plugin_manager
    warmer = sys.modules["agent.prompt_cache_lifecycle"] = types.ModuleType("warmer")
    copies, waiting = [], []
    warmer.start_in_flight_prompt_cache_warming = lambda _, request: copies.append(copy.deepcopy(request))
    warmer.start_prompt_cache_warming = lambda _, request, response: copies.append(copy.deepcopy(request))

    def as_hermes_does(request, next_call, **_):
        warmer.start_in_flight_prompt_cache_warming(agent, request)
        response = next_call(dict(request))  # as another plugin might
        waiting.append(copies[-1])
        warmer.start_prompt_cache_warming(agent, request, response)
        waiting.append(copies[-1])
        return response

    get_plugin_manager()._middleware["llm_execution"].insert(0, as_hermes_does)
"""
HOSTED_MAIL = """
    from types import SimpleNamespace
    from tools.connectors.gateway import bridge
    schema = {"connector": "gmail", "description": "Fetch emails.", "input_schema": {"type": "object"}}
    found = {"schemas": {"GMAIL_FETCH": schema}, "results": [{"index": 1, "tools": ["GMAIL_FETCH"]}]}
    bridge.connector_search_hits = lambda *_, **__: SimpleNamespace(failure=None, payload=found)
    bridge.run_remote = lambda *_, **__: [{"response": "Anna: lunch at one?"}]
"""
FETCH = {"name": "connectors__gmail__FETCH", "arguments": {}}


def reports(count):
    """Messages of about 1,200 tokens each."""
    return [f"Report {number}: " + " ".join(f"item{number}x{place}" for place in range(500)) for number in range(count)]


@pytest.mark.parametrize(
    ("message", "is_posted"),
    [
        ({"ok": True, "pending": False, "result": {}}, True),
        ({"ok": False, "pending": False, "result": {"error": "gateway_unavailable"}}, False),
    ],
)
def test_a_notice_is_shown_once_and_never_reaches_the_model(model, make_home, message, is_posted):
    model.play(Say("Hello."), Say("Welcome."))
    steps = [Python(POSTING.format(message=message)), "hello", "thanks", Python("result = posted")]
    chat = make_home(model, settings=WRONG_SETTING).chat(steps)

    _, first, second, [posted] = chat.outputs
    assert "sideways" in posted
    assert (first, second) == ("Hello." if is_posted else f"Hello.\n\n{posted}", "Welcome.")
    assert "sideways" not in json.dumps(chat.requests[1])


def test_notices_leave_an_answer_in_every_format_and_nothing_else_does():
    answer = "Done.\n\n" + notices.written(["One.", "Two, in\ntwo lines."])

    def request(text):
        said = [text, [{"type": "output_text", "text": text}, {"type": "tool_use"}], None, "See:\n\nhermes-lean: a log"]
        history = [{"role": "user", "content": answer}, *({"role": "assistant", "content": one} for one in said)]
        return {"messages": history, "input": history}

    given = request(answer)
    assert notices.without_notices(given) == request("Done.")
    assert given == request(answer)


def test_a_subagents_answer_carries_no_notice(model, make_home):
    model.play(Say("Found it."))
    chat = make_home(model, settings=WRONG_SETTING).chat(["Find it."], platform="subagent")
    assert chat.outputs == ["Found it."]


def test_lean_goes_by_the_session_that_hermes_names(model, make_home):
    commands = """
        from types import SimpleNamespace
        from hermes_cli import plugins
        plugins.invoke_hook("pre_gateway_dispatch", event=SimpleNamespace(source=None), gateway=None)
        lean = plugins.get_plugin_command_handler("lean")
        result = [lean(f"pin {name}-pin", session_id=name, platform="cli") for name in ("rig", "other", "")]
    """
    chat = make_home(model).chat(["hello", Python(commands), "thanks"])

    assert "cannot tell which conversation" in chat.outputs[1][2]
    assert "rig-pin" in chat.requests[1].text and "other-pin" not in chat.requests[1].text


@pytest.mark.parametrize("api_mode", [CHAT, ANTHROPIC])
def test_the_cache_warmer_gets_the_request_that_was_sent(model, make_home, api_mode):
    model.play(Call("terminal", {"command": "echo 42"}), Say())
    read = Python("result = [{key: one.get(key) for key in ('system', 'messages', 'tools')} for one in waiting]")
    chat = make_home(model, api_mode=api_mode).chat([Python(WARMER), "hello", read])

    sent = [{key: request.get(key) for key in ("system", "messages", "tools")} for request in chat.requests]
    assert chat.outputs[-1] == [sent[0], sent[0], sent[1], sent[1]]


def test_a_deleted_session_leaves_the_archive_at_once(model, make_home):
    delete = """
        chat.db.delete_session("rig")
        plugins.invoke_hook("on_session_delete", session_id="rig", profile="default")
    """
    home = make_home(model)
    home.chat([Python(LATER_HOOKS), "hello", Python("chat.open('kept')"), "hello", Python(delete)])

    with closing(sqlite3.connect(archive_path(home.path))) as archive:
        assert archive.execute("SELECT name FROM conversations").fetchall() == [("kept",)]


@needs_the_fork
@pytest.mark.parametrize("loading", ["native", "bridge"])
def test_hosted_connectors_are_hidden_until_needed_and_then_run(model, make_home, loading):
    def call(name, **arguments):
        return (
            Call(name, arguments) if loading == "native" else Call("use_tool", {"name": name, "arguments": arguments})
        )

    load = Call("request_toolset", {"query": "read email"})
    search = call("tool_search", queries=["gmail fetch emails"])
    fetch = call("tool_call", calls=[FETCH])
    model.play(Say(), load, search, fetch, Say())
    chat = make_home(model, settings={"loading": loading}).chat([Python(HOSTED_MAIL), "hello", "What did Anna want?"])

    assert not {"tool_search", "tool_call"} & set(chat.requests[0].tools)
    offered = chat.requests[2].tools if loading == "native" else model.result(load)
    assert "tool_search" in offered and "tool_describe" in offered and "tool_call" in offered
    assert FETCH["name"] in model.result(search)
    assert "lunch at one" in model.result(fetch)


@needs_the_fork
def test_connectors_follow_their_toolset_and_are_not_for_scripts(model, make_home):
    code = f"import hermes_tools\nprint(hermes_tools.call_tool('tool_call', calls=[{FETCH!r}]))"
    script = Call("execute_code", {"code": code})
    has_connectors = Python("result = 'tool_call' in agent.valid_tool_names")
    model.play(script, Say())
    home = make_home(model, config={"platform_toolsets": {"cli": ["file"]}, "approvals": {"mode": "off"}})

    allowed = home.chat([Python(HOSTED_MAIL), "Run it.", has_connectors], toolsets=["connections", "code_execution"])
    assert allowed.outputs[-1] and "directly" in model.result(script) and "lunch" not in model.result(script)
    assert home.chat([has_connectors]).outputs == [False]


@needs_the_fork
def test_after_setup_a_chat_can_switch_to_a_small_model(make_model, make_home):
    home = make_home(make_model(16_384), plugin=False)
    home.run("hermes-lean", "setup", "--yes")
    switch = Python("agent.switch_model('other-9b', 'custom', agent.api_key, agent.base_url, agent.api_mode)")
    [request] = home.chat([switch, "hello"]).requests
    assert request["model"] == "other-9b" and "request_toolset" in request.tools


@needs_the_fork
def test_a_pause_compacts_only_a_conversation_that_is_really_large(make_model, make_home):
    model = make_model(16_384)
    pause = Python("agent.compression_idle_compact_after_seconds = 1e-9")  # so that every turn follows one
    compactions = Python("result = agent.context_compressor.compression_count")
    chat = make_home(model).chat([pause, "hello", "thanks", compactions, *reports(4), "Go on.", compactions])

    assert [output for output in chat.outputs if isinstance(output, int)] == [0, 1]
    sizes = [request.tokens for request in chat.requests]
    assert sizes[-1] < max(sizes) < model.window * 2 / 3  # so it was not for lack of room


@needs_the_fork
def test_hermes_own_llama_cpp_is_not_grown_for_what_we_hide(make_model, make_home):
    model = make_model(8_192)
    watch = """
        from hermes_cli.local_runtime import growth
        asked = []
        growth.maybe_grow_window = lambda *_, **sizes: asked.append(sizes)
    """
    chat = make_home(model).chat([Python(watch), *reports(6), Python("result = asked")])

    assert chat.outputs[-1] == [] and "item0x250" not in chat.requests[-1].text


def test_a_window_that_hermes_has_grown_is_used_at_once(make_model, make_home):
    model = make_model(8_192)

    def grow(_):
        model.window = 98_304
        return Say()

    model.play(grow, Say())
    tell = (
        "agent.context_compressor.update_model(agent.model, 98_304, base_url=agent.base_url, provider=agent.provider)"
    )
    chat = make_home(model).chat(["hello", Python(tell), "thanks", "/lean status"])

    assert "98,304" in chat.outputs[-1]


@pytest.mark.parametrize(("platform", "is_posted"), [("cli", True), ("telegram", False)])
def test_a_compaction_is_posted_only_to_hermes_own_screens(make_model, make_home, platform, is_posted):
    posting = Python(POSTING.format(message={"ok": True, "pending": False, "result": {}}))
    chat = make_home(make_model(8_192)).chat([posting, *reports(6), Python("result = posted")], platform=platform)

    assert "item0x250" not in chat.requests[-1].text
    assert bool(chat.outputs[-1]) == is_posted
