"""What a client gets of a reply that is mended or hidden, through the proxy and the real SDKs."""

import json

import pytest
from proxy.harness import ResponsesAgent, assert_prefix_holds
from rig import Call, Say

from hermes_lean import Lean
from hermes_lean.backends import windows
from hermes_lean.backends.probes import ServerInfo

BROKEN = "<tool_call>\n<function=fetch_invoice>\n<parameter=key>\nA7\n</function>\n</tool_call>"
RECALL = {"query": "city"}


def test_a_damaged_call_reaches_neither_the_client_nor_the_next_request(model, start, make_agent):
    agent = make_agent(start(model))
    model.play(Say(f"One moment.\n{BROKEN}"), Call("fetch_invoice", {"key": "A7"}), Say("It is paid."))
    agent.say("fetch invoice A7")

    assert agent.calls == [("fetch_invoice", {"key": "A7"})]
    assert "<" not in agent.answers[0].text and "<parameter" not in model.requests[-1].prompt
    assert "Nothing ran" in model.requests[-1].text
    assert_prefix_holds(model.requests)


def test_text_that_was_held_and_stands_arrives_whole(model, start, make_agent):
    agent = make_agent(start(model))
    text = f"This one lacks a tag:\n```\n{BROKEN}\n```\nSo it is no call of fetch"
    model.play(Say(text))
    assert agent.say("hello").text == text


def test_a_stream_keeps_one_id_and_one_document_over_hidden_rounds(model, start):
    agent = ResponsesAgent(start(model), stream=True)
    model.play(Call("recall", RECALL, text='{"city": null}', thinking="Hm."), Say('{"city": "Oslo"}'))
    agent.history.append({"role": "user", "content": "Which city was it?"})
    answer = agent.ask(text={"format": {"type": "json_object"}})

    deltas = [event.delta for event in agent.events if event.type == "response.output_text.delta"]
    assert answer.text == "".join(deltas) == '{"city": "Oslo"}'
    assert len({event.response.id for event in agent.events if hasattr(event, "response")}) == 1


@pytest.mark.parametrize(
    ("template", "more", "count"),
    [
        ({}, {}, 2),
        ({}, {"parallel_tool_calls": False}, 1),
        ({"supports_parallel_calls": False}, {}, 1),
        ({"supports_tools": False}, {}, 0),
    ],
)
def test_a_reply_gets_no_more_calls_than_the_client_and_the_template_take(model, monkeypatch, template, more, count):
    monkeypatch.setattr(windows, "probe_server", lambda *_: ServerInfo(16_384, "a server", **template))
    tool = {"name": "fetch_invoice", "parameters": {"type": "object", "properties": {"key": {"type": "string"}}}}
    text = "\n".join(json.dumps({"name": "fetch_invoice", "parameters": {"key": key}}) for key in "AB")
    request = {"messages": [{"role": "user", "content": "hello"}], "tools": [{"type": "function", "function": tool}]}
    reply = {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}
    response = Lean(model.url).complete(lambda **_: reply, {"model": "m", **request, **more})

    calls = response["choices"][0]["message"].get("tool_calls", [])
    assert [json.loads(call["function"]["arguments"])["key"] for call in calls] == ["A", "B"][:count]
