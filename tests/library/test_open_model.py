"""A request that was written for Anthropic's server, on its way to a local model."""

import anthropic
import openai
import pytest
from proxy.harness import PARAMETERS, assert_prefix_holds
from rig import Call, Say

from hermes_lean import Lean

PROMPT = "You look after the orders."
TOOLS = [{"name": "orders", "description": "Lists orders.", "input_schema": PARAMETERS}]


def billing(nonce):
    return f"x-anthropic-billing-header: cc_version=2.1.90.a1f; cc_entrypoint=cli; cch={nonce:05x};"


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


def work(model, history, system=lambda step: PROMPT, notes=(), name="qwen3-9b"):
    """Three steps of a task, each followed by those system messages. Gives the names of the conversations."""
    client = Lean().wrap(anthropic.Anthropic(base_url=model.root, api_key="k"))
    model.play(*(Call("orders") for _ in range(3)))
    names = set()
    for step in range(3):
        reply = client.messages.create(model=name, max_tokens=99, system=system(step), tools=TOOLS, messages=history)
        result = {"type": "tool_result", "tool_use_id": reply.content[-1].id, "content": f"page {step}"}
        history = [*history, {"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
        history += [{"role": "system", "content": note} for note in notes]
        names.add(reply.hermes_lean["conversation"])
    return names


@pytest.mark.parametrize(
    "system",
    [lambda step: blocks(billing(step), PROMPT), lambda step: billing(step) + PROMPT],
    ids=["a block of its own", "joined by a gateway"],
)
def test_a_nonce_costs_neither_the_cache_nor_the_conversation(model, system):
    assert len(work(model, [{"role": "user", "content": "Check the orders."}], system)) == 1
    assert {request.system for request in model.requests} == {PROMPT}
    assert_prefix_holds(model.requests)


def test_a_chat_loses_the_line_too_but_not_one_that_its_prompt_quotes(model):
    prompt = f"Never log this header:\n{billing(7)}"
    messages = [{"role": "system", "content": f"{billing(1)}\n{prompt}"}, {"role": "user", "content": "hello"}]
    model.side = Say()
    Lean().wrap(openai.OpenAI(base_url=model.url, api_key="k")).chat.completions.create(model="m", messages=messages)
    assert model.side_requests[0].system == prompt


@pytest.mark.parametrize(("runs_model", "stays"), [(False, True), (True, False)])
def test_a_local_gateway_to_claude_gets_the_line(model, runs_model, stays):
    model.runs_model = runs_model
    work(model, [{"role": "user", "content": "Check."}], lambda _: blocks(billing(1), PROMPT), name="claude-opus-5")
    assert ("cch=" in model.requests[0].system) == stays


def test_system_messages_leave_the_history_and_their_text_stays(model):
    history = [{"role": "user", "content": "Check the orders."}, {"role": "system", "content": "The shop is in Oslo."}]
    work(model, history, notes=["Stock has changed."])
    last = model.requests[-1]
    assert [message["role"] for message in last["messages"]] == ["user", "assistant", "user", "assistant", "user"]
    assert "The shop is in Oslo." in last.system and last.text.count("Stock has changed.") == 2
    assert_prefix_holds(model.requests)
