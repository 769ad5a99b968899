"""`hermes-lean proxy` as a process, and a Hermes that is too old for the plugin behind it."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from proxy.harness import assert_sound, chat_body
from rig import Call, Say
from rig.environments import installed

from hermes_lean.cli import main

OLD_HERMES = "hermes-agent==0.16.0"


@pytest.fixture
def old_hermes(request):
    """The `hermes` command of that release: from HERMES_0_16, or installed once into pytest's cache."""
    if given := os.environ.get("HERMES_0_16"):
        return Path(given) / "bin/hermes"
    return installed(request.config.cache, OLD_HERMES) / "bin/hermes"


@contextmanager
def running(home, *flags, stop=signal.SIGTERM):
    command = [sys.executable, "-m", "hermes_lean", "proxy", "--port", "0", *flags]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/v1", process.stderr.readline())[0]
        finally:
            process.send_signal(stop)
            log = process.communicate(timeout=30)[1]
    assert (process.returncode, "Traceback" in log, "rig-key" in log) == (0, False, False), log


def test_unmodified_hermes_0_16_finishes_a_task_on_a_16k_window(make_model, make_home, old_hermes):
    model = make_model(16_384)
    home = make_home(model, plugin=False)
    for number in range(12):
        (home.work / f"part{number}.txt").write_text("".join(f"part {number}, entry {n}: fine\n" for n in range(400)))
    reads = [Call("read_file", {"path": f"part{number}.txt"}) for number in range(12)]
    recall = Call("recall", {"query": "part 0, entry 7"})
    load, count = Call("request_toolset", {"tool_name": "todo"}), Call("terminal", {"command": "cat part* | wc -l > n"})
    model.play(*reads, recall, load, Call("todo"), count, Say("There are 4800 entries."))

    with running(home, "--upstream", model.root, "--advertise-window", "131072") as url:
        home.configure({"model": {"base_url": url}})
        done = home.run(old_hermes, "-z", "Read the part files and count their lines in the terminal.")

    assert "There are 4800 entries." in done.stdout
    assert (home.work / "n").read_text().strip() == "4800"
    assert "part 0, entry 7" in model.result(recall)
    assert model.requests[-1].result(reads[0]) is None
    assert not model.overflows
    assert_sound(model.requests)
    assert "proxy-" in home.run("hermes-lean", "archive", "list").stdout
    assert re.search(r"\b17\b", home.run("hermes-lean", "savings").stdout)


def test_flags_reach_the_engine_and_an_interrupt_stops_it(model, make_home, tmp_path):
    flags = (
        "--window",
        "4096",
        "--set",
        "loading=bridge",
        "--max-rounds",
        "1",
        "--scripts",
        "--archive",
        tmp_path / "a",
    )
    model.play(Call("recall"))
    with running(make_home(model), "--upstream", model.url, *flags, stop=signal.SIGINT) as url:
        response = httpx.post(f"{url}/chat/completions", json=chat_body(max_tokens=9_000), trust_env=False, timeout=30)

    assert "all 1 rounds" in response.text
    assert {"use_tool", "execute_code"} <= set(model.requests[0].tool_names)
    assert model.requests[0].output_cap < 4_096
    assert [file.name for file in tmp_path.iterdir()] == ["a"]


def test_a_stream_that_outlasts_the_stop_ends_with_an_error_event(model, make_home, handmade):
    def handle(call):
        call.open_stream()
        call.chunk(content="Hi")
        call.connection.recv(1)

    with httpx.Client(trust_env=False, timeout=30) as client:
        with running(make_home(model), "--upstream", handmade(handle).url) as url:
            request = client.build_request("POST", f"{url}/chat/completions", json=chat_body(stream=True))
            response = client.send(request, stream=True)
        assert b"the proxy is stopping" in response.read()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--upstream", "localhost:8080"], "not an http"),
        (["--upstream", "http://me:secret@localhost"], "takes no credentials"),
        (["--host", "0.0.0.0"], "HERMES_LEAN_PROXY_TOKEN"),
        (["--set", "loadng=native"], "did you mean loading"),
        (["--set", "summary.timeout_ms=x"], "summary.timeout_ms is 'x'"),
        (["--set", "loading"], "KEY=VALUE"),
        (["--window", "5"], "at least 2048"),
        (["--archive", "."], "unable to open"),
        ([], "already in use"),
    ],
)
def test_wrong_flags_are_named(model, capsys, monkeypatch, flags, words):
    monkeypatch.delenv("HERMES_LEAN_PROXY_TOKEN", raising=False)
    assert main(["proxy", "--upstream", model.url, "--port", model.root.rpartition(":")[2], *flags]) == 2
    message = capsys.readouterr().err
    assert words in message
    assert "secret@" not in message
