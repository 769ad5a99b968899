"""Our own tools are answered inside the proxy, with the real SDKs in each format, streaming and not."""

import json

import pytest
from proxy.harness import TOOLS, AnthropicAgent, ChatAgent, ForgetfulAgent, assert_prefix_holds, assert_sound
from rig import Call, Parallel, Say

from hermes_lean.archive.tables import Archive

BRIDGE = {"loading": "bridge"}


def test_the_client_sees_only_its_own_calls_and_the_prefix_holds_over_a_restart(model, start, make_agent):
    load = Call("request_toolset", {"tool_name": "renew_garden"}, text="Let me look.", thinking="It is hidden.")
    use = Call("use_tool", {"name": "renew_garden", "arguments": {"key": "g1"}}, thinking="Now I have it.")
    model.play(load, use, Say("Renewed."), Call("recall", {"query": "g1"}), Say("It was g1."), Say("Bye."))
    agent = make_agent(start(model, settings=BRIDGE))
    agent.say("hello")
    agent.say("which one was it?")
    agent.proxy.close()
    agent.proxy = start(model, settings=BRIDGE)
    agent.say("thanks")

    assert agent.calls == [("renew_garden", {"key": "g1"})]
    assert [answer.text for answer in agent.answers] == [
        "Let me look." * agent.stream,
        "Renewed.",
        "It was g1.",
        "Bye.",
    ]
    assert "renew_garden" not in model.requests[0].tool_names
    assert_prefix_holds(model.requests)
    assert model.result(use) == "renew_garden gave g1"
    assert "It is hidden." in model.requests[-1].prompt
    assert "Now I have it." in model.requests[-1].prompt
    assert agent.answers[0].prompt_tokens == model.requests[1].tokens
    archive = Archive(agent.proxy.archive)
    (conversation,) = archive.conversations()
    assert [record.prompt for _, record in archive.records(conversation.id)] == [r.tokens for r in model.requests]


def test_a_reply_may_mix_our_calls_with_the_clients(model, start, make_agent):
    ours, theirs = Call("recall", {"query": "nothing"}), Call("fetch_invoice", {"key": "7"})
    model.play(Parallel(ours, theirs, Call("fetch_invoice", {"key": "8"}), thinking="Both."), Say(), Say())
    agent = make_agent(start(model))
    agent.say("fetch_invoice 7 and 8")
    agent.say("thanks")

    assert agent.calls == [("fetch_invoice", {"key": "7"}), ("fetch_invoice", {"key": "8"})]
    assert "Nothing in this conversation matches" in model.result(ours)
    assert model.result(theirs) == "fetch_invoice gave 7"
    assert_prefix_holds(model.requests)


def test_a_model_that_only_recalls_is_stopped_after_eight_rounds(model, start, make_agent):
    model.play(*(Call("recall", {"query": f"word{number}"}) for number in range(8)), Say("Found it."))
    agent = make_agent(start(model))

    assert "all 8 rounds" in agent.say("hello").text
    assert (len(model.requests), agent.calls) == (8, [])
    assert agent.say("go on").text == "Found it."
    assert_prefix_holds(model.requests)


def test_totals_stand_beside_the_last_rounds_usage(model, start):
    model.play(Call("recall", {"query": "x"}), Say())
    answer = ChatAgent(start(model)).say("hello")

    extra = answer.raw["hermes_lean"]
    assert (extra["rounds"], extra["prompt_tokens"]) == (2, sum(request.tokens for request in model.requests))
    assert answer.prompt_tokens == model.requests[1].tokens


def test_a_clients_tool_keeps_its_name_and_ours_takes_another(model, start):
    ours = Call("lean_recall", {"id": "m1"})
    model.play(Call("recall", {"key": "car"}), ours, Say())
    agent = ChatAgent(start(model), tools=TOOLS | {"recall": "Recall a faulty product."})
    agent.say("recall the faulty product")

    assert agent.calls == [("recall", {"key": "car"})]
    assert "recall the faulty product" in model.result(ours)
    assert_sound(model.requests)


def test_the_note_on_scripts_uses_the_name_that_our_tool_goes_by(model, start):
    model.play(Say())
    tools = TOOLS | {"request_toolset": "Order a set of wrenches."}
    ChatAgent(start(model, script_seconds=10), tools=tools).say("hello")

    assert " lean_request_toolset(tool_name)" in json.dumps(model.requests[0].tools["execute_code"])


def test_calls_that_must_not_run_never_reach_the_client(model, start):
    incomplete, broken = Call("share_flight", {}), Call("request_toolset", '{"tool_name": "share_fl')
    model.play(incomplete, broken, Call("share_flight", {"key": "f"}), Say())
    agent = ChatAgent(start(model))
    agent.say("hello")

    assert agent.calls == [("share_flight", {"key": "f"})]
    assert "did not run" in model.result(incomplete)
    assert_sound(model.requests)


def test_a_cache_marker_moves_to_the_replayed_reply_and_results_share_a_message(model, start):
    model.play(
        Call("recall", {"query": "x"}), Parallel(Call("recall", {"id": "m1"}), Call("fetch_ticket", {"key": "1"}))
    )
    AnthropicAgent(start(model), stream=True).say("fetch_ticket 1")

    messages = model.requests[-1]["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "user", "assistant", "user"]
    assert ["cache_control" in json.dumps(message) for message in messages] == [False, False, False, True, True]


def test_a_long_history_fits_a_small_window_and_its_start_comes_back_unasked(make_model, start, make_agent):
    model = make_model(8_192)
    agent = make_agent(start(model), run=lambda name, arguments: f"Row {arguments['key']} is in order. " * 200)
    agent.history += [
        {"role": "user", "content": "What is the code of the gate?"},
        {"role": "assistant", "content": "The gate opens with zebra-4471."},
    ]
    for number in range(12):  # since the latest answers are carried
        answer = f"Shelf {number} is dusted, and all that stood on it is back in its place. " * 6
        agent.history += [
            {"role": "user", "content": f"Dust shelf {number}."},
            {"role": "assistant", "content": answer},
        ]
    model.play(*(Call("fetch_invoice", {"key": str(number)}) for number in range(12)), Say(), Say())
    agent.say("fetch_invoice for each row")
    assert "zebra-4471" not in model.requests[-1].text
    agent.say("What opens the gate?")

    assert "zebra-4471" in model.requests[-1].user_texts[-1]
    assert not model.overflows
    assert_sound(model.requests)


def test_an_unstated_window_is_learned_from_the_overflow(make_model, start, make_agent):
    model = make_model(8_192, props=False)
    agent = make_agent(start(model))
    for number in range(30):
        agent.history += [
            {"role": "user", "content": f"Part {number}?"},
            {"role": "assistant", "content": "So. " * 400},
        ]

    assert agent.say("And now?").text == "Done."
    assert len(model.overflows) == 1


@pytest.mark.parametrize("stream", [False, True])
def test_a_history_that_the_server_keeps_goes_on_by_its_ids(model, start, stream):
    first, beside = Call("recall", {"query": "x"}, text="Looking."), Call("recall", {"id": "m1"})
    theirs, later = Call("fetch_ticket", {"key": "1"}), Call("recall", {"query": "ticket"})
    model.play(first, Parallel(beside, theirs), later, Say(), Say())
    proxy = start(model, settings={"window": 2_048})
    agent = ForgetfulAgent(proxy, stream=stream, run=lambda *_: "A long ticket. " * 2_000)
    agent.say("fetch_ticket 1")
    agent.say("thanks")

    _, _, results, hidden, thanks = model.requests
    assert [request["previous_response_id"] for request in (results, hidden, thanks)] == ["reply2", "reply3", "reply4"]
    assert [item["call_id"] for item in results["input"]] == [beside.id, theirs.id]
    assert results.result(theirs) == "A long ticket. " * 2_000
    assert [item["call_id"] for item in hidden["input"]] == [later.id]
    assert len(thanks["input"]) == 1
    assert len(Archive(proxy.archive).conversations()) == 1
