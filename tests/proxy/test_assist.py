"""Help for small models, as the real SDKs see it through the proxy."""

import json

import pytest
from proxy.harness import ChatAgent, assert_prefix_holds
from rig import Call, Say

WRITTEN = json.dumps({"name": "fetch_invoice", "arguments": {"key": "A7"}})


@pytest.mark.parametrize("lead_in", ["", "Let me get it:\n"])
def test_a_call_written_as_text_reaches_the_client_as_a_call_and_never_as_text(model, start, make_agent, lead_in):
    agent = make_agent(start(model))
    model.play(Say(f"{lead_in}<tool_call>{WRITTEN}", thinking="Hm."), Say(f"It went like this: {WRITTEN} Done."))
    agent.say("fetch invoice A7")

    assert agent.calls == [("fetch_invoice", {"key": "A7"})]
    assert [answer.text for answer in agent.answers] == [lead_in, f"It went like this: {WRITTEN} Done."]
    assert "```" not in model.requests[-1].prompt and "fetch_invoice gave A7" in model.requests[-1].text
    assert_prefix_holds(model.requests)


def test_a_denial_is_asked_again_and_the_client_never_sees_it(model, start, make_agent):
    agent = make_agent(start(model))
    denial = Say("I'm sorry, but I am unable to access or renew a contract.")
    model.play(denial, Call("renew_contract", {"key": "C1"}), Say("Renewed."), Say("Sorry, I can't tell."))
    agent.say("hello")
    agent.say("thanks")

    assert [answer.text for answer in agent.answers] == ["", "Renewed.", "Sorry, I can't tell."]
    assert "renew_contract" in model.requests[1].tools and "unable" not in model.requests[-1].prompt
    assert_prefix_holds(model.requests[1:])


def test_habits_do_not_cross_between_credentials(model, start):
    proxy = start(model)
    for number in range(3):
        model.play(Call("share_recipe", {"key": "R"}), Say())
        ChatAgent(proxy).say(f"Job {number}, as agreed.")
    model.play(Say(), Say())
    ChatAgent(proxy).say("why is the sky blue?")
    ChatAgent(proxy, key="key-two").say("why is the sky blue?")

    assert ["share_recipe" in request.tools for request in model.requests[-2:]] == [True, False]
