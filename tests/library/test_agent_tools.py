"""The forms in which other agents send their tools. The requests are small copies of their habits."""

import json

import pytest
from proxy.harness import PARAMETERS, TOOLS

from hermes_lean import Lean

ASK = {"role": "user", "content": "Please renew the flight AB12."}
HELLO = {"role": "user", "content": "hello"}
PATCH = {"type": "custom", "name": "patch", "description": "Change files."}


def function(name, description="Does one thing.", **more):
    return {"type": "function", "name": name, "description": description, "parameters": PARAMETERS, **more}


def namespace(name, tools):
    return {"type": "namespace", "name": name, "description": f"All about {name}.", "tools": tools}


def item(*tools):
    return {"type": "additional_tools", "role": "developer", "tools": list(tools)}


SHOP = namespace("mcp__shop", [function(name, text) for name, text in TOOLS.items()])
FORMS = {
    "in tools": lambda history, *tools: {"tools": list(tools), "input": history},
    "in an opening item": lambda history, *tools: {"input": [item(*tools), *history]},
    "in a later item": lambda history, *tools: {"input": [history[0], item(*tools), *history[1:]]},
}


@pytest.fixture(params=FORMS)
def form(request):
    return lambda *arguments: {"model": "m", **FORMS[request.param](*arguments)}


def lean(window=16_384, **settings):
    return Lean(settings={"window": window, "loading": "native", **settings})


def offered(request):
    """(namespace, name) of every tool of a request, wherever it stands."""
    entries = [entry for holder in (request, *request["input"]) for entry in holder.get("tools", [])]
    return [
        (entry["name"] if "tools" in entry else "", tool.get("name", tool["type"]))
        for entry in entries
        for tool in entry.get("tools", [entry])
    ]


def call(name, arguments=None, number=1, **more):
    written = json.dumps({"key": "AB12"} if arguments is None else arguments)
    return {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": written, **more}


def result(text, number=1):
    return {"type": "function_call_output", "call_id": f"call_{number}", "output": text}


def answered(turn, *items):
    turn.receive({"id": "r", "output": list(items)})
    return turn


def test_a_namespace_is_trimmed_in_its_place_and_its_call_passes_as_made(form):
    request = form([ASK], SHOP)
    turn = lean().turn(request)

    names = offered(turn.request)
    assert ("mcp__shop", "renew_flight") in names and ("", "request_toolset") in names
    assert len(json.dumps(turn.request)) < len(json.dumps(request)) / 4
    assert ("tools" in turn.request) == ("tools" in request)
    assert [entry.get("type") for entry in turn.request["input"]] == [entry.get("type") for entry in request["input"]]
    made = call("renew_flight", namespace="mcp__shop")
    assert answered(turn, dict(made)).response["output"] == [made]


def test_a_hidden_namespace_is_named_and_loads_on_request(form):
    turn = lean().turn(form([HELLO], SHOP))
    assert all(space == "" for space, _ in offered(turn.request))
    assert "mcp-shop" in json.dumps(turn.request) and "All about" not in json.dumps(turn.request)

    answered(turn, call("request_toolset", {"tool_name": "share_garden"}))
    assert ("mcp__shop", "share_garden") in offered(turn.request)
    assert "All about mcp__shop." in json.dumps(turn.request)


def test_a_bridged_call_reaches_the_client_in_its_namespace_and_goes_back_as_it_was_made(form):
    engine = lean(loading="bridge")
    turn = answered(engine.turn(form([HELLO], SHOP)), call("request_toolset", {"tool_name": "share_garden"}))
    bridged = call("use_tool", {"name": "mcp__shop::share_garden", "arguments": {"key": "AB12"}}, 2)
    (made,) = answered(turn, bridged).response["output"]
    assert (made["namespace"], made["name"]) == ("mcp__shop", "share_garden")

    shown = engine.turn(form([HELLO, made, result("Shared.", 2)], SHOP)).request["input"][-2]
    assert shown["name"] == "use_tool" and "namespace" not in shown


@pytest.mark.parametrize("written", ["renew_flight", "mcp__shop::renew_flight", "mcp__shop__renew_flight"])
def test_a_call_without_its_namespace_gets_it(written):
    (made,) = answered(lean().turn({"tools": [SHOP], "input": [ASK]}), call(written)).response["output"]
    assert (made["namespace"], made["name"]) == ("mcp__shop", "renew_flight")


def test_tools_of_one_name_stay_apart(form):
    tools = [namespace("mail", [function("send")]), namespace("chat", [function("send")]), function("send")]
    turn = lean().turn(form([HELLO], *tools, function("odd::name")))
    assert {("mail", "send"), ("chat", "send"), ("", "send"), ("", "odd::name")} <= set(offered(turn.request))
    calls = [call("send", namespace="chat"), call("send", number=2), call("odd::name", number=3)]
    assert answered(turn, *map(dict, calls)).response["output"] == calls


@pytest.mark.parametrize(
    ("tool", "fields", "ours"),
    [
        (namespace("notes", [function("recall")]), {"namespace": "notes"}, ("", "recall")),
        (namespace("functions", [function("recall")]), {"namespace": "functions"}, ("functions", "lean_recall")),
        (function("recall", defer_loading=True), {}, ("", "lean_recall")),
    ],
)
def test_a_clients_tool_is_never_taken_for_ours(form, tool, fields, ours):
    turn = lean().turn(form([HELLO], tool))
    assert ours in offered(turn.request)
    assert answered(turn, call("recall", **fields)).response["output"] == [call("recall", **fields)]


def test_what_the_agent_defers_is_left_to_it(form):
    deferred = [function(name, text, defer_loading=True) for name, text in TOOLS.items()]
    mixed = namespace("crm", [PATCH, *deferred, function("count_leads")])
    turn = lean().turn(form([HELLO], {"type": "tool_search"}, mixed, SHOP))

    assert json.dumps([PATCH, *deferred])[1:-1] in json.dumps(turn.request)
    assert ("", "tool_search") in offered(turn.request)
    answered(turn, call("request_toolset", {"tool_name": "xyzzy"}))
    assert "behind tool_search" in turn.request["input"][-1]["output"]


def test_a_request_with_only_tools_that_we_do_not_read_can_recall(form):
    history = [ASK]
    for number in range(12):
        text = "The key is under the heron.\n" if number == 1 else ""
        history += [
            {"type": "custom_tool_call", "call_id": f"c{number}", "name": "patch", "input": f"change {number}"},
            {"type": "custom_tool_call_output", "call_id": f"c{number}", "output": text + f"line {number}\n" * 600},
        ]
    turn = lean(8_192).turn(form(history, PATCH))
    assert offered(turn.request) == [("", "patch"), ("", "recall")]
    assert len(turn.request["input"]) < len(history)

    answered(turn, call("recall", {"query": "heron"}))
    assert turn.response is None and "under the heron" in turn.request["input"][-1]["output"]


@pytest.mark.parametrize(
    ("api", "tool"),
    [
        ("chat", {"type": "custom", "custom": {"name": "patch"}}),
        ("anthropic", {"type": "bash_20250124", "name": "bash"}),
    ],
)
def test_recall_is_offered_beside_a_providers_tool_in_each_format_and_never_without_tools(api, tool):
    sent = lean().turn({"messages": [HELLO], "tools": [tool]}, api=api).request["tools"]
    assert sent[0] == tool and [entry.get("function", entry)["name"] for entry in sent[1:]] == ["recall"]
    assert lean().turn({"messages": [HELLO]}, api=api).request == {"messages": [HELLO]}


def test_a_tool_that_must_be_called_is_offered():
    choice = {"type": "function", "name": "export_lesson"}
    turn = lean().turn({"tools": [SHOP], "input": [HELLO], "tool_choice": choice})
    assert ("mcp__shop", "export_lesson") in offered(turn.request)


def test_a_shell_of_any_name_and_the_agents_own_search_stay_in_view():
    shell = {"type": "function", "name": "exec", "description": "Run a shell command.", "parameters": {}}
    task = {"role": "user", "content": "Run the tests and fix what fails."}
    turn = lean().turn({"tools": [SHOP, shell, function("tool_search"), function("tool_call")], "input": [task]})
    assert {("", "exec"), ("", "tool_search"), ("", "tool_call")} <= set(offered(turn.request))
