"""What a local server reads twice, and what the user is told of the wait."""

import json
import os
from dataclasses import replace

import pytest
from engine.simulated import Agent, prose, read, run, work
from rig import Call

from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main
from hermes_lean.core.request_stats import RequestStats
from hermes_lean.core.window.waiting import reading_speed
from hermes_lean.engine.host import Host
from hermes_lean.wire import FORMATS

SPEED = 100  # tokens a second
SEVERAL_STEPS = "\n".join(f"{step}. Read {step}.py" for step in range(1, 6))  # so `todo` may be of use


class Screen(Host):
    def __init__(self):
        self.lines = []

    def announce_wait(self, line):
        self.lines.append(line)


class Timed(Agent):
    """Its server has a perfect cache, and takes two seconds for each reply beside the reading."""

    def __init__(self, **more):
        self.now, self.reading, self.cache = 1.0, 0.0, ""
        super().__init__(window=32_768, host=Screen(), clock=lambda: self.now, model="m", **more)

    def prepare(self):
        request = super().prepare()
        new = 1 - len(os.path.commonprefix([self.cache, request.prompt])) / len(request.prompt)
        self.cache = request.prompt
        self.reading += request.tokens * new / SPEED
        self.now += request.tokens * new / SPEED + 2
        return request


def carried_texts(agent, turns):
    """The first message of each request that follows a compaction."""
    texts = []
    for number in range(turns):
        count = agent.conversation.state.compaction_count
        answer = f"Batch{number} failed in module{number} over gasket{number}.\n{prose(50, f'part{number}')}"
        steps = [run(f"make {number} {step}", prose(1_200, f"job{number}x{step}")) for step in range(4)]
        agent.turn(f"Look into order{number}. {prose(60, f'wish{number}')}", *steps, answer=answer)
        if agent.conversation.state.compaction_count > count:
            texts.append(agent.requests[-1]["messages"][1]["content"])
            agent.restart()
            agent.conversation.store.refresh()
    return texts


def test_a_compaction_keeps_the_earlier_words_of_the_last_one_in_place():
    first, second, third = carried_texts(Agent(window=32_768), 15)[:3]
    for before, after in ((first, second), (second, third)):
        shared = os.path.commonprefix([before, after])
        assert "order0." in shared and "gasket0." in shared
    assert "gasket4." in os.path.commonprefix([second, third])
    assert all(third.count(f"order{number}.") == 1 for number in range(8))


def test_what_the_user_took_up_later_stays_above_those_words():
    agent = Agent(window=32_768)
    carried_texts(agent, 6)
    agent.turn("No, batch0 did not fail in module0 over gasket0.")
    text = carried_texts(agent, 10)[-1]
    assert text.index("Batch0 failed") < text.index("batch0 did not fail")


@pytest.mark.parametrize(("context", "compacts"), [({}, False), ({"local": False}, True), ({"threshold": 0.5}, True)])
def test_a_local_servers_user_is_not_kept_waiting_by_a_compaction_that_can_wait(context, compacts):
    agent = Agent(window=65_536, **context)
    agent.turn("Read them.", *(read(number, 4_000) for number in range(11)))
    assert bool(agent.conversation.state.compaction_count) == compacts
    agent.conversation.prepare_ahead(agent.body(), FORMATS[agent.api_mode], agent.context, agent.host)
    assert agent.conversation.state.compaction_count


def test_a_late_compaction_keeps_more_of_the_files_than_one_at_the_threshold():
    def lines_carried(**context):
        agent = Agent(window=65_536, **context)
        agent.turn("Read them.", *(read(number, 4_000) for number in range(16)))
        assert agent.conversation.state.compaction_count
        return agent.conversation.state.carry.after.count("all is quiet")

    assert lines_carried() > 1.1 * lines_carried(threshold=0.5)


@pytest.mark.parametrize(("name", "stays"), [("todo", True), ("mcp__shop__report_1", False)])
def test_an_unused_tool_stays_over_a_compaction_unless_its_room_is_worth_a_new_list(name, stays):
    agent = Agent(window=16_384)
    agent.turn("hello", Call("request_toolset", {"tool_name": name}))
    request = work(agent, 70)
    assert agent.conversation.state.compaction_count > 1 and (name in request.tools) == stays


@pytest.mark.parametrize(
    ("context", "tokens", "loads"), [({}, 300, True), ({}, 6_000, False), ({"local": False}, 6_000, True)]
)
def test_a_guess_is_not_worth_having_a_local_server_read_a_long_history_again(context, tokens, loads):
    agent = Agent(window=32_768, settings={"loading": "native"}, **context)
    assert "todo" not in agent.turn("Read notes.txt.", read(1, tokens)).tools
    assert ("todo" in agent.turn(SEVERAL_STEPS).tools) == loads


@pytest.mark.parametrize(
    ("context", "files", "compacts"),
    [({}, 6, True), ({}, 3, False), ({"local": False}, 6, False), ({"threshold": 0.8}, 6, False)],
)
def test_a_long_history_is_compacted_when_a_new_tool_has_it_read_again_anyway(context, files, compacts):
    agent = Agent(window=32_768, settings={"loading": "native"}, **context)
    agent.turn("Read notes.txt.", *(read(number, 2_600) for number in range(files)))
    assert not agent.conversation.state.compaction_count
    request = agent.turn("Go on.", Call("request_toolset", {"tool_name": "todo"}))
    assert "todo" in request.tools and agent.conversation.state.compaction_count == compacts


def test_a_guess_does_not_throw_away_what_was_read_after_a_compaction_in_the_pause():
    agent = Agent(window=32_768)
    request = agent.turn("Read notes.txt.", *(read(number, 2_600) for number in range(9)))
    assert "todo" not in request.tools and not agent.conversation.state.compaction_count
    ahead = agent.conversation.prepare_ahead(agent.body(), FORMATS[agent.api_mode], agent.context, agent.host)
    request = agent.turn(SEVERAL_STEPS)
    assert agent.conversation.state.compaction_count == 1
    assert request["tools"] == ahead["tools"] and request["messages"][:-1] == ahead["messages"][:-1]


def two_sessions(second_message, change=lambda agent: None, **context):
    first = Agent(window=32_768, **context)
    first.turn("Run make in the terminal.", Call("request_toolset", {"tool_name": "todo"}))
    second = Agent(window=32_768, archive=first.archive, name="next", **context)
    change(second)
    return first.requests[-1], second.turn(second_message)


def test_a_session_starts_as_the_last_one_did():
    last, request = two_sessions("Read notes.txt.")
    assert request["tools"] == last["tools"] and request["messages"][0] == last["messages"][0]


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("hello", lambda agent: None),
        ("Read notes.txt.", lambda agent: setattr(agent, "context", replace(agent.context, local=False))),
        ("Read notes.txt.", lambda agent: setattr(agent, "context", replace(agent.context, owner="another"))),
        ("Read notes.txt.", lambda agent: setattr(agent, "context", replace(agent.context, model="another"))),
        ("Read notes.txt.", lambda agent: agent.tools.remove(agent.tools[4])),
    ],
)
def test_the_last_sessions_tools_stay_away_where_they_save_nothing_or_are_not_ours(message, change):
    last, request = two_sessions(message, change)
    assert "todo" in last.tools and "todo" not in request.tools


def timed(read_tokens, written, extra=0.0):
    seconds = read_tokens / SPEED + written / 8 + extra
    return RequestStats("m", 9_000, 1, 0, 0, prompt=9_000, cached=9_000 - read_tokens, output=written, seconds=seconds)


def test_the_speed_of_reading_is_told_apart_from_writing_and_from_loading_the_model():
    records = [timed(2_000, 40, extra=90), timed(30, 400), timed(900, 60), timed(3_000, 700), timed(400, 20)]
    assert reading_speed([*records, timed(50, 90), timed(5_000, 80)], "m") == pytest.approx(SPEED)
    assert reading_speed(records, "other") is None and reading_speed(records[:1], "m") is None
    assert reading_speed([timed(10, 400), timed(90, 5)], "m") is None


def test_a_long_read_is_announced_and_status_and_savings_give_the_time(tmp_path, capsys):
    agent = Timed(archive=Archive(tmp_path / "archive.db"))
    agent.turn("Read them.", read(1, 100), read(2, 900), read(3, 300))
    assert not agent.host.lines
    before = agent.reading
    agent.turn("And this.", read(4, 6_000))
    (line,) = agent.host.lines
    assert int(line.split()[-2]) == pytest.approx(agent.reading - before, rel=0.15)

    main(["savings", "--archive", str(tmp_path / "archive.db"), "--json"])
    waited = json.loads(capsys.readouterr().out)["waited_seconds"]
    assert waited["lean"] == pytest.approx(agent.reading, rel=0.15) and waited["stock"] > waited["lean"]
    main(["savings", "--archive", str(tmp_path / "archive.db")])
    assert f"{waited['lean']:.0f} s" in capsys.readouterr().out
    assert f"about {waited['lean']:.0f} s; without hermes-lean" in agent.conversation.control("status")


@pytest.mark.parametrize(("pause", "announced"), [(2, True), (600, False)])
def test_what_was_read_in_the_pause_is_not_announced(pause, announced):
    agent = Timed()
    agent.turn("Read them.", read(20, 100), read(21, 900), *(read(number, 2_600) for number in range(8)))
    assert not agent.conversation.state.compaction_count
    agent.conversation.prepare_ahead(agent.body(), FORMATS[agent.api_mode], agent.context, agent.host)
    agent.host.lines.clear()
    agent.now += pause
    agent.turn("Thanks.")
    assert agent.conversation.state.compaction_count == 1 and bool(agent.host.lines) == announced


def test_nothing_is_said_of_time_for_a_provider():
    agent = Timed(local=False)
    agent.turn("Read them.", read(1, 100), read(2, 900), read(3, 300), read(4, 6_000))
    assert not agent.host.lines and "Waited" not in agent.conversation.control("status")
