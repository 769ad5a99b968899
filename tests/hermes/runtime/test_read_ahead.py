"""Real Hermes has the server read its next request while the user is away."""

import os
import pty
import subprocess

import pytest
from rig import Call, Python, Say
from rig.request import ANTHROPIC, CHAT
from rig.waiting import wait_for

# Stands for the user, who comes back once the server has read.
PAUSE = Python("""
    import threading
    for thread in threading.enumerate():
        if thread.name == "lean-read-ahead":
            thread.join(60)
""")
TITLE = Python("""
    import threading
    from agent.auxiliary_client import call_llm

    def ask():
        threading.Event().wait(1)
        call_llm(task="title_generation", messages=[{"role": "user", "content": "Give it a title."}])

    threading.Thread(target=ask, name="auto-title").start()
""")
# Another plugin, whose middleware runs behind ours.
MASKING = """
import json

def register(ctx):
    ctx.register_hook("on_session_start", lambda **_: ctx.register_middleware("llm_execution", mask))

def mask(request, next_call, **_):
    return next_call({**request, "messages": json.loads(json.dumps(request["messages"]).replace("Marta", "NAME"))})
"""


@pytest.fixture
def server(make_model):
    model = make_model(16_384)
    model.runs_model = True
    return model


def assert_was_read(request, ahead):
    assert request["messages"][:-1] == ahead["messages"][:-1]
    assert [request.get(name) for name in ("model", "system", "tools")] == [
        ahead.get(name) for name in ("model", "system", "tools")
    ]
    assert ahead.headers["authorization"] == "Bearer rig-key"


def shown(request):
    """What a template renders of a request. Hermes' messages have other fields too."""
    return request["model"], request["tools"], request["messages"][0], request.messages[:-1]


def read(home, number):
    (home.work / f"part{number}.txt").write_text("".join(f"part {number}, line {line}\n" for line in range(130)))
    return Call("read_file", {"path": f"part{number}.txt"})


def test_turns_never_wait_for_a_compaction_and_a_file_that_left_can_be_read_again(server, make_home):
    home = make_home(server, settings={"window": 8_192})
    again = read(home, 0)
    server.play(*(step for number in range(6) for step in (read(home, number), Say())), again, Say())
    steps = [step for number in range(6) for step in (f"Read part{number}.txt.", PAUSE)]
    chat = home.chat([*steps, "Read part0.txt."])

    assert len(server.ahead) == 6
    for ahead, first, second in zip(server.ahead, chat.requests[2::2], chat.requests[3::2], strict=True):
        assert_was_read(first, ahead)
        assert second.extends(first)
    assert len(server.ahead[-1].messages) < 20
    assert "part 0, line 129" in server.result(again)
    assert [message["content"] for message in chat.history if message["role"] == "user"][:6] == steps[::2]


@pytest.mark.parametrize("api_mode", [CHAT, ANTHROPIC])
def test_a_resumed_session_and_another_model_are_read(server, make_home, api_mode):
    home = make_home(server, api_mode=api_mode)
    server.play(read(home, 1), Say("It is read."))
    home.chat(["Read part1.txt."])
    server.ahead.clear()
    switch = Python("agent.switch_model('other-9b', 'custom', agent.api_key, agent.base_url, agent.api_mode)")
    resumed, switched = home.chat([PAUSE, "Thanks.", switch, PAUSE, "Thanks again."]).requests

    assert shown(server.ahead[0]) == shown(resumed) and server.ahead[0].get("system") == resumed.get("system")
    ahead = next(request for request in server.ahead if request["model"] == "other-9b")
    assert shown(ahead) == shown(switched) and ahead.get("system") == switched.get("system")


def test_the_cli_reads_the_session_that_it_was_started_on_and_keeps_other_keys_away(server, make_home):
    home = make_home(server)
    server.play(read(home, 1), Say("It is read."))
    home.chat(["Read part1.txt."])
    server.ahead.clear()
    ours, its = pty.openpty()
    variables = {**home.env, "OPENAI_API_KEY": "key-of-another", "TERM": "dumb"}
    command = ["hermes", "--resume", "rig"]
    with subprocess.Popen(command, stdin=its, stdout=subprocess.DEVNULL, cwd=home.work, env=variables) as cli:
        wait_for(lambda: server.ahead or cli.poll() is not None, "the reading")
        cli.kill()
    os.close(ours)
    os.close(its)
    ahead = server.ahead[0]

    assert shown(ahead) == shown(home.chat(["Thanks."]).requests[0])
    assert ahead.headers["authorization"] == "Bearer rig-key"


def test_a_title_goes_first_and_nobody_reads_for_a_scheduled_run(server, make_home):
    home = make_home(server)
    seen_at_title = []
    server.side = lambda _: seen_at_title.append(len(server.ahead)) or Say("A title")
    scheduled = Python("chat.open('job', 'cron')")
    home.chat([TITLE, "Hello.", PAUSE, scheduled, "Hello.", PAUSE])

    assert len(server.ahead) == seen_at_title[0] + 1 == 1


def test_the_server_gets_nothing_that_another_plugin_has_not_seen(server, make_home):
    home = make_home(server, settings={"window": 8_192})
    home.add_plugin("masking", MASKING)
    server.play(*(step for number in range(4) for step in (read(home, number), Say())))
    steps = [step for number in range(4) for step in (f"Read part{number}.txt for Marta.", PAUSE)]
    chat = home.chat([*steps, "/lean status"])

    assert "for NAME." in chat.requests[-1].prompt
    assert not [request for request in (*server.ahead, *server.counts) if "Marta" in request.prompt]
    assert "Nothing is read ahead" in chat.outputs[-1]
