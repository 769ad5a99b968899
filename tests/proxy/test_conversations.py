"""A history finds its conversation, whatever the client has done to it."""

import copy
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from proxy.harness import ChatAgent, assert_prefix_holds, assert_sound
from rig import Call, Say

from hermes_lean.archive.tables import Archive

LONG_ANSWER = (
    "The first shipment left the harbour on Monday, and the second one follows as soon as its papers are signed."
)


@pytest.fixture
def agent(model, start):
    """Two turns in, each with a hidden round."""
    model.play(Call("recall", {"query": "one"}), Say("First."), Call("recall", {"query": "two"}), Say(LONG_ANSWER))
    agent = ChatAgent(start(model, settings={"loading": "bridge"}))
    agent.say("hello")
    agent.say("the password is walrus")
    return agent


def conversations(agent):
    return len(Archive(agent.proxy.archive).conversations())


def branch(agent, length, **options):
    return ChatAgent(agent.proxy, history=copy.deepcopy(agent.history[:length]), **options)


def use_a_tool(model, agent):
    model.play(Call("fetch_invoice", {"key": "7"}, id="call_k3x9q2m7w1z8r4t6"), Say())
    agent.say("fetch invoice 7")


def recalled(model, agent, query):
    model.play(call := Call("recall", {"query": query}), Say())
    agent.say("look it up")
    return model.result(call)


def test_a_request_that_is_sent_again_goes_out_the_same(model, agent):
    branch(agent, 3).step()
    assert model.requests[-1] == model.requests[2]
    agent.say("go on")
    assert model.requests[-1].extends(model.requests[3])
    assert conversations(agent) == 1


def test_both_branches_of_a_fork_keep_their_prefix_and_their_own_memory(model, agent):
    other = branch(agent, 2)
    other.say("the password is heron")
    forked = model.requests[-1]
    assert forked.extends(model.requests[1])
    agent.say("go on")
    assert model.requests[-1].extends(model.requests[3])
    other.say("go on")
    assert model.requests[-1].extends(forked)

    ours, theirs = recalled(model, agent, "password"), recalled(model, other, "password")
    assert ("walrus" in ours, "heron" in ours, "walrus" in theirs, "heron" in theirs) == (True, False, False, True)
    assert conversations(agent) == 2


def test_an_edited_history_with_a_random_call_id_stays_one_conversation_with_its_hidden_rounds(model, agent):
    use_a_tool(model, agent)
    agent.history[0]["content"] = "hello again"
    agent.say("go on")
    assert [name for _, name, _ in model.requests[-1].calls] == ["recall", "recall", "use_tool"]
    assert conversations(agent) == 1


def test_what_a_client_drops_before_a_random_call_id_can_still_be_recalled(model, agent):
    use_a_tool(model, agent)
    agent.history[:4] = []
    assert "walrus" in recalled(model, agent, "password")
    assert_sound(model.requests)


def test_a_reply_that_two_conversations_share_does_not_tell_which_one_is_meant(model, agent):
    model.play(Say(LONG_ANSWER))
    ChatAgent(agent.proxy).say("the password is heron")
    agent.history[:3] = [{"role": "user", "content": "A summary of the start."}]
    assert "heron" not in recalled(model, agent, "password")


def test_a_reply_is_known_again_after_the_client_has_tidied_it(model, start):
    model.play(Call("recall", {"query": "one"}), Say("<think>Easy.</think>\n\nFirst.  \n"))
    agent = ChatAgent(start(model))
    agent.say("hello")
    agent.history[-1]["content"] = [{"type": "text", "text": "First."}]
    agent.say("thanks")
    assert_prefix_holds(model.requests)


def test_other_credentials_share_nothing_and_none_is_stored(model, agent):
    stranger = branch(agent, 4, key="key-two")
    stranger.history[:3] = [{"role": "user", "content": "A summary of the start."}]
    assert "walrus" not in recalled(model, stranger, "password")
    branch(agent, 4, key="key-three").say("go on")

    assert model.requests[-1].calls == []
    assert model.requests[-1].headers["authorization"] == "Bearer key-three"
    assert not any(b"key-" in file.read_bytes() for file in agent.proxy.archive.parent.iterdir())


def test_conversations_that_open_alike_at_the_same_time_stay_apart(model, start):
    proxy, together = start(model), threading.Barrier(6, timeout=30)

    def play(request):
        if len(request.messages) == 1:
            together.wait()
        if request.messages[-1].role == "tool":
            return Say(request.messages[-1].text)
        return Call("recall", {"query": "locker"}) if request.user_texts[-1].startswith("look") else Say("Noted.")

    def converse(number):
        agent = ChatAgent(proxy, stream=True)
        return [agent.say(text).text for text in ("hello", f"my locker is L{number}X", "look it up")][-1]

    model.play(*[play] * 24)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(converse, range(6)))
    assert [[n for n in range(6) if f"L{n}X" in answer] for answer in answers] == [[n] for n in range(6)]
    assert len(Archive(proxy.archive).conversations()) == 6


def test_titles_and_summaries_leave_no_trace(model, agent):
    ChatAgent(agent.proxy, tools={}).say("hello")
    branch(agent, 4, tools={}).say("Summarise this conversation.")
    agent.say("go on")

    assert [request.get("tools") for request in model.side_requests] == [None, None]
    assert model.side_requests[1].calls == []
    assert_prefix_holds(model.requests)
    assert conversations(agent) == 1


def test_a_chat_without_tools_is_fitted_and_remembered(make_model, start):
    model = make_model(4_096, side=None)
    model.play(Say("The gate opens with zebra-4471."), *[Say(f"Point {n}. " * 250) for n in range(10)])
    agent = ChatAgent(start(model), tools={})
    for number in range(11):
        agent.say(f"Question {number}")
    agent.say("What opens the gate?")

    assert "zebra-4471" in model.requests[-1].user_texts[-1]
    assert (model.overflows, conversations(agent)) == ([], 1)


def test_deleting_a_conversation_takes_its_hashes_and_hidden_rounds_along(model, agent):
    archive = Archive(agent.proxy.archive)
    archive.delete([listed.id for listed in archive.conversations()])
    with archive.database.reading() as database:
        assert database.execute("SELECT * FROM commits WHERE path OR delta IS NOT NULL").fetchall() == []
    assert agent.say("go on").text == "Done."
    assert model.requests[-1].calls == []


def test_old_conversations_go_after_the_retention_period(model, agent, start):
    with sqlite3.connect(agent.proxy.archive) as database:
        database.execute("UPDATE conversations SET updated = updated - 3 * 86400")
    ChatAgent(start(model, settings={"retention_days": 2})).say("something else")
    assert conversations(agent) == 1


@pytest.mark.parametrize("header", ["Cookie", "X-Lean-Conversation"])
def test_a_session_cookie_or_a_name_separates_chats_under_one_key(model, start, header):
    proxy = start(model)
    model.play(Say(LONG_ANSWER))
    proxy.http.headers[header] = "session=ann"
    (ann := ChatAgent(proxy)).say("the password is walrus")
    use_a_tool(model, ann)
    ann.history[0]["content"] = "A summary of the start."

    proxy.http.headers[header] = "session=bob"
    assert "walrus" not in recalled(model, branch(ann, len(ann.history)), "password")
    proxy.http.headers[header] = "session=ann" + "; __cf_bm=renewed" * (header == "Cookie")
    assert "walrus" in recalled(model, ann, "password")
    assert "x-lean-conversation" not in model.requests[-1].headers


def test_a_session_keeps_its_side_chats_apart_and_carries_each_through_a_rewrite(model, start):
    proxy = start(model)
    proxy.http.headers["X-Lean-Session"] = "7f3a9c"
    main, helper = ChatAgent(proxy), ChatAgent(proxy)
    main.say("the password is walrus")
    model.play(Say("Searching."))
    helper.say("the password is heron")
    main.history[0]["content"] = "A start that a resume wrote anew."
    assert "walrus" in (found := recalled(model, main, "password")) and "heron" not in found

    summary = [{"role": "user", "content": "A summary."}, {"role": "assistant", "content": "Got it."}]
    assert "walrus" in recalled(model, ChatAgent(proxy, history=[*summary]), "password")
    assert conversations(main) == 2 and "x-lean-session" not in model.requests[-1].headers
    proxy.http.headers["X-Lean-Session"] = "b20e51"
    assert "walrus" not in recalled(model, ChatAgent(proxy, history=[*summary]), "password")


@pytest.mark.parametrize(("kind", "later"), [("naming_header", "s1:0"), ("session_header", "s1:1")])
def test_an_agents_own_header_carries_it_through_its_compaction_and_leaves_its_title_out(model, start, kind, later):
    proxy = start(model, **{kind: "thread"})
    proxy.http.headers["thread"] = "s1:0"
    ChatAgent(proxy, tools={}).say("Give this a title.")
    assert not Archive(proxy.archive).conversations()
    (agent := ChatAgent(proxy)).say("the password is walrus")
    agent.say("go on")

    proxy.http.headers["thread"] = later
    agent.history = [{"role": "user", "content": "A summary."}, {"role": "assistant", "content": "Got it."}]
    assert "walrus" in recalled(model, agent, "password") and conversations(agent) == 1


def test_a_name_that_is_too_long_is_refused(model, start):
    body = {"model": "m", "messages": [{"role": "user", "content": "hi"}]}
    answer = start(model).http.post("/v1/chat/completions", json=body, headers={"X-Lean-Conversation": "x" * 201})
    assert answer.status_code == 400 and "at most 200 characters" in answer.text and model.requests == []
