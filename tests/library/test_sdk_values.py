"""`complete` sends what the SDK itself would, and a wrapped client says when it does nothing."""

import json
import logging

import anthropic
import openai
import pytest
from proxy.harness import PARAMETERS
from rig import Call

from hermes_lean import Lean, LeanError, audit, search_tools

HELLO = [{"role": "user", "content": "hello"}]
READ = {"type": "function", "name": "read", "description": "Reads.", "parameters": PARAMETERS, "strict": True}


def test_what_the_sdk_parsed_for_its_user_does_not_go_back(model):
    client = openai.OpenAI(base_url=model.url, api_key="k")
    model.play(Call("read"))
    (call,) = client.responses.parse(model="m", input=HELLO, tools=[READ]).output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "text"}
    request = {"model": "m", "tools": [READ], "input": [*HELLO, call, result]}
    client.responses.create(**request)
    Lean().complete(client.responses.create, request)
    assert call.parsed_arguments is not None and model.requests[2]["input"][1] == model.requests[1]["input"][1]


@pytest.mark.parametrize("iterable", [tuple, iter])
def test_any_iterable_is_a_list_and_a_value_that_is_not_given_is_absent(model, iterable):
    functions = ({"name": f"crm_{n}", "description": f"Does thing {n}. " * 60} for n in range(80))
    tools = iterable([{"type": "function", "function": function} for function in functions])
    request = {"model": "m", "messages": iterable(HELLO), "tools": tools, "n": openai.NOT_GIVEN, "seed": openai.omit}
    request["extra_headers"] = {"X-Stainless-Lang": openai.omit}
    Lean().complete(openai.OpenAI(base_url=model.url, api_key="k").chat.completions.create, request)
    (sent,) = model.requests
    assert "request_toolset" in sent.tools and len(sent.tools) < 80
    assert not {"n", "seed"} & set(sent) and "x-stainless-lang" not in sent.headers


def test_a_request_that_passes_untouched_says_why_once(model, caplog):
    client = Lean().wrap(anthropic.Anthropic(base_url=model.root, api_key="k"))
    for _ in range(2):
        client.messages.create(model="m", max_tokens=99, messages=HELLO, extra_body={"thread": {"type": "create"}})
    (warning,) = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
    assert "thread=False" in warning and [request["messages"] for request in model.side_requests] == [HELLO, HELLO]


def test_too_deep_a_request_is_refused_by_name_on_every_route(model):
    schema = json.loads('{"items":' * 200 + "{}" + "}" * 200)
    tools = [{"type": "function", "function": {"name": "deep", "parameters": schema}}]
    request = {"model": "m", "messages": HELLO, "tools": tools}
    endless = {"model": "m", "messages": []}
    endless["messages"].append(endless)
    for route in (Lean().turn, audit, lambda given: search_tools("deep", given.get("tools", [given]))):
        for given in (request, endless):
            with pytest.raises(LeanError, match="128 levels deep"):
                route(given)
    with pytest.raises(openai.BadRequestError, match="128 levels deep"):
        Lean().wrap(openai.OpenAI(base_url=model.url, api_key="k")).chat.completions.create(**request)
    assert model.requests == []
