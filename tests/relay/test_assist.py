"""Help for small models, as the real SDKs see it through the proxy."""

import json

import pytest
from proxy.harness import ChatAgent, ForgetfulAgent, assert_prefix_holds
from rig import Call, Say

from hermes_lean.core.loading import consent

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


DENIAL = "I'm sorry, but I am unable to access or renew a contract."


@pytest.mark.parametrize("lead_in", ["", "Renewing it."])
def test_a_denial_is_asked_again_unseen_and_the_change_waits_for_a_yes(model, start, make_agent, lead_in):
    agent = make_agent(start(model))
    model.play(Say(DENIAL), Call("renew_contract", {"key": "C1"}, text=lead_in), Say("Renewed."), Say("Sorry, no."))
    question = agent.say("hello").text
    assert question.startswith(lead_in or "hermes-lean") and question.count('renew_contract {"key": "C1"}') == 1
    assert not agent.calls

    agent.say("yes")
    agent.say("thanks")
    assert agent.calls == [("renew_contract", {"key": "C1"})] and len(model.requests) == 4
    assert [answer.text for answer in agent.answers[1:]] == ["", "Renewed.", "Sorry, no."]
    assert "renew_contract" in model.requests[1].tools and "unable" not in model.requests[-1].prompt
    assert_prefix_holds(model.requests[1:])


def test_a_shown_call_stays_text_until_a_yes_that_may_come_after_a_restart(model, start, make_agent):
    agent = make_agent(start(model))
    plan = f"My plan:\n{WRITTEN}\nOK to proceed?"
    model.play(Say(plan), Say())
    question = agent.say("Plan only: invoice A7").text
    assert question.startswith(plan) and question.count("hermes-lean") == 1 and not agent.calls

    agent.proxy = start(model)
    agent.say("Yes.")
    assert agent.calls == [("fetch_invoice", {"key": "A7"})] and len(model.requests) == 2


def test_a_server_that_keeps_the_history_hears_of_the_withheld_call_and_of_the_granted_one(model, start):
    agent = ForgetfulAgent(start(model))
    withheld = Call("renew_contract", {"key": "C1"})
    model.play(Say(DENIAL), withheld, Say())
    agent.say("hello")
    agent.say("yes")

    assert agent.calls == [("renew_contract", {"key": "C1"})]
    sent = model.requests[-1]
    kinds = [item.get("type", "message") for item in sent["input"]]
    assert kinds == ["function_call_output", "message", "function_call", "function_call_output"]
    assert sent["input"][0]["call_id"] == withheld.id and sent["previous_response_id"] == agent.answers[0].raw["id"]


def test_an_internal_error_lets_no_pushed_change_through(model, start, monkeypatch):
    def fail(*_):
        raise RuntimeError("broken")

    monkeypatch.setattr(consent, "question_about", fail)
    agent = ChatAgent(start(model, faulty=True))
    model.play(Say(DENIAL), Call("renew_contract", {"key": "C1"}), Say(DENIAL))
    assert agent.say("hello").text == DENIAL and not agent.calls and "Hint" not in model.requests[-1].text


def test_habits_do_not_cross_between_credentials(model, start):
    proxy = start(model)
    for number in range(3):
        model.play(Call("share_recipe", {"key": "R"}), Say())
        ChatAgent(proxy).say(f"Job {number}, as agreed.")
    model.play(Say(), Say())
    ChatAgent(proxy).say("why is the sky blue?")
    ChatAgent(proxy, key="key-two").say("why is the sky blue?")

    assert ["share_recipe" in request.tools for request in model.requests[-2:]] == [True, False]
