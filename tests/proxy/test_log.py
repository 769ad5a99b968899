"""What the proxy says of each request, and of one that cannot fit."""

import logging
import re

import pytest
from proxy.harness import ChatAgent, chat_body
from rig import Call, Fail, Say

TOO_LONG = {
    "error": {"type": "exceed_context_size_error", "message": "raw words", "n_prompt_tokens": 9_000, "n_ctx": 8_192}
}


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "hermes_lean")
    return lambda: [line for line in caplog.messages if line.startswith(("proxy-", "not stored"))]


def test_each_request_has_one_line_with_the_servers_counts_and_none_of_its_text(make_model, start, lines):
    model = make_model(8_192)
    steps = [Call("fetch_garden", {"key": f"bed {number}"}) for number in range(8)]
    model.play(Call("request_toolset", {"tool_name": "fetch_garden"}), *steps, Say("Fine."))
    agent = ChatAgent(start(model), stream=True, run=lambda _, arguments: f"{arguments['key']} has roses.\n" * 250)
    agent.say("hello")

    first, second, *_ = lines()
    assert len(lines()) == len(agent.answers) == 9
    assert f"m: {model.requests[0].tokens + model.requests[1].tokens:,} tokens in" in first
    assert "over 2 rounds" in first and re.search("loaded .*fetch_garden", first)
    share = model.requests[1].tokens / model.requests[2].tokens
    cached = re.fullmatch(r"proxy-\w+ m: [\d,]+ tokens in \([\d,]+ without lean\), \d+ out, (\d+)% cached", second)
    assert abs(int(cached[1]) - 100 * share) <= 1
    assert any(re.search(r"compacted \d+ messages", line) for line in lines())
    assert not any("roses" in line or "key-one" in line for line in lines())


def test_a_failure_is_one_line_whatever_the_models_name(model, start, lines):
    model.play(Fail(429))
    start(model).http.post("/v1/chat/completions", json=chat_body() | {"model": "m\n\x1b[2J"})
    (line,) = lines()
    assert line.isprintable() and line.endswith("failed: the model server answered 429")


@pytest.mark.parametrize("streamed", [False, True])
def test_a_request_that_the_server_keeps_refusing_gets_our_explanation(make_model, start, streamed):
    model = make_model(8_192).play(*[Fail(400, TOO_LONG)] * 9)
    answer = start(model).http.post("/v1/chat/completions", json=chat_body(stream=streamed))
    error = answer.json()["error"]
    assert (answer.status_code, error["code"]) == (400, "context_length_exceeded")
    assert error["message"].startswith("hermes-lean: ") and "The largest piece is" in error["message"]


def test_a_history_that_the_server_keeps_is_explained_too(make_model, start):
    model = make_model(8_192, side=Fail(400, TOO_LONG))
    answer = start(model).http.post("/v1/responses", json={"model": "m", "input": "hi", "previous_response_id": "r1"})
    assert "at 9,000 tokens. It keeps the history itself" in answer.json()["error"]["message"]


def test_tools_that_cannot_be_hidden_are_named_as_the_cause(make_model, start):
    tools = [{"type": "custom", "name": "patch", "description": "Changes files in many ways. " * 2_000}]
    answer = start(make_model(4_096)).http.post("/v1/responses", json={"model": "m", "input": "hi", "tools": tools})
    assert "cannot be hidden" in answer.json()["error"]["message"]
