"""`hermes-lean run` as a process, with small programs in the agent's place."""

import json
import os
import pty
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from proxy.harness import chat_body
from rig import Call, Say

from hermes_lean.hermes.state_db import archive_path

RUN = [sys.executable, "-m", "hermes_lean", "run"]
ASKS = """
import json, os, sys, urllib.request as web
request = web.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", sys.stdin.buffer.read())
print(json.load(web.urlopen(request))["choices"][0]["message"]["content"], os.environ["OPENAI_BASE_URL"], sys.argv[1:])
sys.exit(7)
"""
LINGERS = """
import time
for _ in range({looks}):
    time.sleep(0.1)
    if json.load(web.urlopen("{url}"))["requests"]:
        break
"""
WAITS = """
import signal, sys, time
got = []
signal.signal(signal.SIGINT, lambda *_: got.append(1))
print("ready", sys.stdin.isatty(), flush=True)
while not got:
    time.sleep(0.02)
time.sleep(0.5)
sys.exit(10 + len(got))
"""


@pytest.fixture
def variables(tmp_path):
    (tmp_path / "temporary").mkdir()
    return {"PATH": os.defpath, "HOME": str(tmp_path), "TMPDIR": str(tmp_path / "temporary")}


def test_any_command_goes_through_a_proxy_that_ends_with_it(model, variables, tmp_path):
    model.play(Call("request_toolset", {"query": "garden"}), Say("Ready."))
    arguments = ["--model", "theirs", "--", "a b; $HOME", "--help"]
    done = subprocess.run(
        [*RUN, sys.executable, "-c", ASKS, *arguments],
        input=json.dumps(chat_body()),
        env={**variables, "OPENAI_BASE_URL": model.url, "HTTP_PROXY": model.root},
        capture_output=True,
        text=True,
    )

    said, url, given = done.stdout.split(maxsplit=2)
    assert (done.returncode, said, given, model.blocked) == (7, "Ready.", f"{arguments}\n", [])
    sent = sum(request.tokens for request in model.requests)
    assert re.fullmatch(rf"hermes-lean: 1 request, {sent:,} prompt tokens instead of [^\n]*\n", done.stderr)
    assert "over 2 rounds" in (tmp_path / ".hermes/hermes-lean/run.log").read_text()
    assert url != model.url and list((tmp_path / "temporary").iterdir()) == []


@pytest.mark.parametrize(("flags", "reads"), [([], 1), (["--set", "read_ahead=off"], 0)])
def test_the_server_reads_ahead_unless_a_setting_says_not_to(model, variables, flags, reads):
    model.runs_model = True
    model.routes["/read"] = lambda _: {"requests": len(model.ahead)}
    lingers = ASKS.replace("sys.exit(7)", LINGERS.format(url=f"{model.root}/read", looks=600 if reads else 10))
    command = [*RUN, "--upstream", model.url, *flags, sys.executable, "-c", lingers]
    subprocess.run(command, input=json.dumps(chat_body()), env=variables, capture_output=True, text=True, check=True)
    assert (len(model.requests), len(model.ahead)) == (1, reads)


def test_a_request_that_passed_untouched_is_named_at_the_end(model, variables):
    command = [*RUN, "--upstream", model.url, sys.executable, "-c", ASKS]
    done = subprocess.run(
        command, input=json.dumps(chat_body() | {"n": 2}), env=variables, capture_output=True, text=True
    )
    assert done.stderr == "hermes-lean: a request passed untouched: it has `n` above 1\n"


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 11), (signal.SIGTERM, 143)])
def test_a_signal_reaches_the_agent_whose_end_decides_the_status(model, variables, tmp_path, number, status):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*RUN, "--upstream", model.url, sys.executable, "-c", WAITS]
    with subprocess.Popen(command, env=variables, start_new_session=True, text=True, **pipes) as process:
        assert process.stdout.readline() == "ready False\n"
        process.send_signal(number)
        assert process.communicate(timeout=30)[1].startswith("hermes-lean: no request for a model")
    assert process.returncode == status and list((tmp_path / "temporary").iterdir()) == []


def test_where_control_c_ends_the_agent_it_ends_run_too_so_that_a_script_stops(model, variables, tmp_path):
    dies = "import os, signal; signal.signal(2, signal.SIG_DFL); os.kill(os.getpid(), 2)"
    command = [*RUN, "--upstream", model.url, sys.executable, "-c", dies]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == -signal.SIGINT and list((tmp_path / "temporary").iterdir()) == []
    assert done.stderr.startswith("hermes-lean: no request") and done.stderr.count("\n") == 1


def test_the_agent_has_the_terminal_and_gets_control_c_once(model, variables):
    ours, theirs = pty.openpty()
    take_terminal = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", take_terminal, *RUN, "--upstream", model.url, sys.executable, "-c", WAITS]
    with subprocess.Popen(command, env=variables, stdin=theirs) as process, open(ours, "r+b", buffering=0) as terminal:  # noqa: PTH123
        os.close(theirs)
        assert terminal.readline() == b"ready True\r\n"
        terminal.write(b"\x03")
        assert process.wait(30) == 11


def test_a_missing_program_and_a_dead_upstream_are_named(variables):
    def refusal(*arguments):
        done = subprocess.run([*RUN, *arguments], env={**variables, "PATH": "/nowhere"}, capture_output=True, text=True)
        assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    assert "npm install -g @opencode/cli" in refusal("opencode")
    assert "no 'opencod' on PATH. Known agents: claude, codex, hermes," in refusal("opencod")
    assert "name the agent" in refusal()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        assert f"{url}, from --upstream, does not answer" in refusal("--upstream", url, sys.executable)


@pytest.mark.parametrize("plugin", [False, True], ids=["stock", "with the plugin"])
def test_hermes_works_on_a_window_that_it_would_refuse_and_keeps_its_config(make_model, make_home, plugin):
    model = make_model(16_384)
    home = make_home(model, plugin=plugin)
    config = Path(home.config_file).read_bytes()
    call = Call("terminal", {"command": "echo $((6 * 7))"})
    model.play(call, Say("It is 42."))

    done = home.run(*RUN, "hermes", "-z", "Run a command to multiply 6 by 7.")
    assert "It is 42." in done.stdout and "hermes-lean: " in done.stderr and "42" in model.result(call)
    assert "recall" in model.requests[0].tools and "lean_recall" not in model.requests[0].tools
    assert model.requests[0].headers["authorization"] == "Bearer rig-key"
    assert not model.overflows and home.config_file.read_bytes() == config


def asked_through_run(model, variables):
    command = [*RUN, "--upstream", model.url, sys.executable, "-c", ASKS]
    done = subprocess.run(
        command, input=json.dumps(chat_body()), env=variables, capture_output=True, text=True, umask=0
    )
    assert done.returncode == 7, done.stderr
    return done.stderr


def test_the_log_stays_private_when_it_rotates(model, variables, tmp_path):
    log = tmp_path / ".hermes/hermes-lean/run.log"
    log.parent.mkdir(parents=True)
    log.write_text("an earlier request\n" * 60_000)
    asked_through_run(model, variables)
    modes = {file.name: file.stat().st_mode & 0o777 for file in log.parent.glob("run.log*")}
    assert modes == {"run.log": 0o600, "run.log.1": 0o600}


@pytest.mark.parametrize("trouble", ["locked", "damaged"])
def test_the_agent_starts_although_the_archive_cannot_be_used(model, variables, tmp_path, trouble):
    file = archive_path(tmp_path / ".hermes")
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as other:
        if trouble == "locked":
            other.execute("BEGIN EXCLUSIVE")
        else:
            file.write_bytes(b"not a database " * 500)
        assert f"going on without the archive for now: {file}" in asked_through_run(model, variables)
    assert trouble == "locked" or file.read_bytes() == b"not a database " * 500
