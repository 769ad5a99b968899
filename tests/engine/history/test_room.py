"""Room for the answer, the server's own count, and pictures."""

import time
from itertools import pairwise

import pytest
from engine.simulated import Agent, prose, read, work
from rig import Call, Request, Say
from rig.replies import BUILDERS, Usage
from rig.request import ANTHROPIC, CHAT

from hermes_lean.core.request_context import RequestContext
from hermes_lean.engine.host import Host
from hermes_lean.wire import FORMATS


@pytest.mark.parametrize(("settings", "least"), [({}, 8_192 // 6), ({"answer_tokens": 3_000}, 3_000)])
def test_every_request_leaves_room_to_answer_and_the_cap_uses_what_is_free(settings, least):
    agent = Agent(settings=settings)
    agent.turn("Check them.", *(read(number, 300 + 170 * (number % 5)) for number in range(30)))
    for request in agent.requests:
        free = 8_192 - request.tokens
        assert max(least, min(free, 4_096) * 0.7) <= request.output_cap <= free


def test_near_the_limit_the_servers_count_replaces_the_margin():
    asked = []

    def count(body):
        asked.append(body)
        return Request(body).tokens

    agent = Agent(count_tokens=count)
    agent.turn("hello")
    assert not asked
    request = agent.turn(prose(4_800))
    assert asked and 0 <= 8_192 - request.tokens - request.output_cap <= 60


def cut_off(agent):
    request = agent.prepare()
    usage = Usage(request.tokens, 0, request.output_cap)
    response, _ = BUILDERS[CHAT](Say("Let me thi"), usage, {"id": "reply", "model": "m"})
    response["choices"][0]["finish_reason"] = "length"
    agent.conversation.receive(response)
    return request


def test_an_answer_that_our_cap_cut_off_gets_more_room_and_the_user_is_told():
    agent = Agent()
    while not agent.requests or agent.requests[-1].output_cap > 2_000:
        work(agent, 1, len(agent.requests))
    agent.history.append(("user", "Think hard."))
    first = cut_off(agent)

    assert "cut off" in agent.conversation.take_notices()[-1]
    assert agent.prepare().output_cap >= min(2 * first.output_cap, 4_000)


def test_an_answer_that_ended_at_the_hosts_own_cap_changes_nothing():
    agent = Agent()
    agent.output_cap = 100
    agent.history.append(("user", "hello"))
    cut_off(agent)
    assert not agent.conversation.take_notices() and not agent.conversation.state.learned.answer_room


def picture(number, size=40):
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{str(number % 10) * size}"}}
    return [{"type": "text", "text": f"Screenshot {number}: {prose(60, f'shot{number}')}"}, image]


def pictures_in(request):
    return sum(isinstance(message["content"], list) and len(message["content"]) > 1 for message in request["messages"])


def test_old_pictures_leave_before_any_text():
    agent = Agent()
    for number in range(9):
        request = agent.turn(picture(number))
    assert not agent.conversation.state.carry and all(f"shot{number} line 3 " in request.text for number in range(9))
    assert len(request["messages"][-1]["content"]) == 2 and pictures_in(request) < 6
    assert "attachment(s) not shown" in request.user_texts[0]


def test_a_413_is_learned_as_a_limit_in_bytes():
    agent = Agent(window=131_072)
    for number in range(5):
        agent.turn(picture(number, 400_000))
    assert agent.conversation.learn_from_error("Error code: 413 - Request Entity Too Large")
    agent.restart()
    for number in range(5, 12):
        request = agent.turn(picture(number, 400_000))
        assert 1 <= pictures_in(request) <= 3 and len(request["messages"][-1]["content"]) == 2
    assert agent.conversation.state.window == 131_072 and "shot0 line 3 " in request.text


@pytest.mark.parametrize(("error", "most"), [("At most 4 image(s) may be provided", 4), ("Too many images", 2)])
def test_a_limit_on_the_number_of_pictures_is_learned_for_an_hour(error, most, monkeypatch):
    agent = Agent(window=131_072)
    for number in range(5):
        agent.turn(picture(number, 100))
    assert agent.conversation.learn_from_error(error)
    agent.restart()
    requests = [agent.turn(picture(number, 100)) for number in range(5, 12)]
    assert max(map(pictures_in, requests)) == most and agent.conversation.state.window == 131_072
    assert all(len(request["messages"][-1]["content"]) == 2 for request in requests)
    assert any(later.extends(earlier) for earlier, later in pairwise(requests))

    later = time.time() + 3_601
    monkeypatch.setattr(time, "time", lambda: later)
    assert [pictures_in(agent.turn(picture(number, 100))) for number in range(12, 17)][-1] > most


def test_the_user_hears_of_a_picture_that_the_model_never_saw():
    agent = Agent(window=131_072)
    agent.turn(picture(0, 100))
    assert not agent.conversation.learn_from_error("At most 4 image(s) may be provided")
    assert agent.conversation.learn_from_error("At most 0 image(s) may be provided")
    assert pictures_in(agent.turn(picture(1, 100))) == 0
    (notice,) = agent.conversation.take_notices()
    assert "are not sent" in notice


def test_a_413_of_plain_text_lowers_the_window():
    agent = Agent(window=131_072)
    size = work(agent, 30).tokens
    assert agent.conversation.learn_from_error("Error code: 413 - Request Entity Too Large")
    assert agent.turn("thanks").tokens < size * 0.7


def test_messages_that_an_earlier_release_read_are_read_anew():
    agent = Agent()
    agent.turn("[System note: restarted.]\n\nKeep the logs.", (Call("terminal", {"command": "make"}), "3 failed"))
    store = agent.conversation.store
    for stored in store.stored_messages:
        stored.words, stored.spans, stored.facts = "", (), []
    store.state.reading = 1
    text = work(agent, 12).text
    assert "] Keep the logs." in text and "“3 failed”" in text


@pytest.mark.parametrize(("window", "budgets"), [(65_536, {40_000, 10_000}), (131_072, {40_000})])
def test_a_thinking_budget_stays_or_drops_in_one_step(window, budgets):
    conversation = Agent().conversation
    body = {
        "max_tokens": 41_000,
        "thinking": {"type": "enabled", "budget_tokens": 40_000},
        "system": "Hi",
        "messages": [],
    }
    sent = set()
    for number in range(16):
        body["messages"] += [{"role": "assistant", "content": "Go on."}] * bool(number)
        body["messages"].append({"role": "user", "content": prose(4_000, f"part{number}")})
        context = RequestContext(window, threshold=0.9)
        request = conversation.prepare(body, FORMATS[ANTHROPIC], context, Host()).request
        sent.add(request["thinking"]["budget_tokens"])
    assert sent == budgets
