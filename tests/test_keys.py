"""A key goes only to the server that it was given for, by every route on which we contact one."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import anthropic
import openai
import pytest
from proxy.harness import Running, chat_body
from proxy.test_read_ahead import pause
from rig.model import _Handler

from hermes_lean import Lean
from hermes_lean.backends import summariser
from hermes_lean.backends.probes import LLAMA_CPP, probe_server
from hermes_lean.backends.token_count import ServerCount
from hermes_lean.cli import main
from hermes_lean.core.settings import Endpoint
from hermes_lean.proxy.server import serving

HELLO = {"model": "qwen3-9b", "messages": [{"role": "user", "content": "hello"}], "max_tokens": 50}
# The command, with its usual ports replaced by the test's own server.
RUN = """
import sys
from hermes_lean import cli
from hermes_lean.agents import target
target.usual_servers = lambda: {"test": sys.argv[1]}
sys.exit(cli.main(["run", *sys.argv[2:]]))
"""
# An agent that sends every key that it finds, in every place.
AGENT = f"""
import os, urllib.request as web
keys = {{"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "X-Api-Key": os.getenv("ANTHROPIC_API_KEY", "")}}
own = os.environ.get("OWN_KEY", "")
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions?key=" + own
web.urlopen(web.Request(url, {json.dumps(HELLO).encode()}, {{**keys, "X-Auth": own, "Cookie": "id=" + own}}))
"""


class Listening(_Handler):
    """Notes the address and the headers of every request. With `moved_to`, it redirects them all."""

    def do_POST(self):
        model = self.server.model
        model.heard.append(f"{self.path} {self.headers}")
        if not model.moved_to:
            return super().do_POST()
        self.rfile.read(int(self.headers.get("content-length") or 0))
        self.send_response(302 if self.command == "GET" else 307)
        self.send_header("location", model.moved_to + self.path)
        self.send_header("content-length", "0")
        return self.end_headers()

    do_GET = do_HEAD = do_POST


def run(world, *flags, agent=(sys.executable, "-c", AGENT), **variables):
    command = [sys.executable, "-c", RUN, world.b.url, *flags, *agent]
    variables |= {"PATH": os.defpath, "HOME": str(world.folder)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


# What Claude Code does with its settings, its variables and a key of its sign-in. tests/real_agents has the real one.
CLAUDE = f"""#!{sys.executable}
import json, os, sys, urllib.request as web
given = {{**os.environ, **json.load(open(sys.argv[2]))["env"]}}
keys = {{"Authorization": "Bearer " + given.get("ANTHROPIC_AUTH_TOKEN", "")}}
keys["X-Api-Key"] = given.get("ANTHROPIC_API_KEY") or "key-of-nobody"
web.urlopen(web.Request(given["ANTHROPIC_BASE_URL"] + "/v1/messages", {json.dumps(HELLO).encode()}, keys))
"""


def run_claude(world, *flags, **variables):
    (world.folder / "claude").write_text(CLAUDE)
    (world.folder / "claude").chmod(0o755)
    run(world, *flags, agent=[world.folder / "claude"], OPENAI_API_KEY="key-of-nobody", **variables)


def claude_with_its_own_server(world):
    run_claude(world, ANTHROPIC_BASE_URL=world.a.root, ANTHROPIC_API_KEY="key-of-a")


def claude_signed_in_with_upstream(world):
    run_claude(world, "--upstream", world.b.url)
    assert world.b.side_requests


def claude_with_another_upstream_and_its_key(world):
    run_claude(world, "--upstream", world.b.url, ANTHROPIC_API_KEY="key-of-nobody", HERMES_LEAN_API_KEY="key-of-b")


def library(world):
    client = openai.OpenAI(base_url=world.b.url, api_key="key-of-b")
    Lean(world.a.url, api_key="key-of-a").complete(client.chat.completions.create, HELLO)


def token_count(world):
    assert ServerCount(world.a.url, LLAMA_CPP, "key-of-a")(HELLO)


def classifier(world):
    world.monkeypatch.setenv("HELPER_KEY", "key-of-b")
    helper = {"enabled": True, "base_url": world.b.url, "model": "small", "api_key_env": "HELPER_KEY"}
    lean = Lean(settings={"classifier": helper | {"timeout_ms": 30_000}, "confidence_threshold": 1})
    body = chat_body() | {"messages": [{"role": "user", "content": "Could you sort out the thing from before?"}]}
    lean.wrap(openai.OpenAI(base_url=world.a.url, api_key="key-of-a")).chat.completions.create(**body)


def summary(world):
    complete, _ = summariser.connect(Endpoint(True, world.b.url, "small", timeout_ms=30_000), "key-of-b")
    assert complete("Sum it up.", 50, 30)


def redirects(world):
    world.a.moved_to = world.b.root
    assert probe_server(world.a.url, "qwen3-9b", "key-of-a") is None
    assert ServerCount(world.a.url, LLAMA_CPP, "key-of-a")(HELLO) is None
    assert summariser.connect(Endpoint(True, world.a.url, "small"), "key-of-a")[0]("Sum it up.", 50, 30) == ""
    proxy(world, status=307)


def proxy(world, status=200):
    running = Running(world.a.url, world.folder / "archive.db")
    try:
        answer = running.http.post("/v1/chat/completions", json=HELLO, headers={"x-api-key": "key-of-a"})
        assert answer.status_code == status
    finally:
        running.close()


def read_ahead(world):
    lean = Lean(world.a.url, api_key="key-of-a", settings={"read_ahead": "on"})
    lean.wrap(openai.OpenAI(base_url=world.b.url, api_key="key-of-b")).chat.completions.create(**chat_body())
    pause()
    assert world.b.ahead and not world.a.ahead


def read_ahead_is_redirected(world):
    client = openai.OpenAI(base_url=world.a.url, api_key="key-of-a")
    turn = Lean(world.a.url, api_key="key-of-a", settings={"read_ahead": "on"}).turn(chat_body())
    response = client.chat.completions.create(**turn.request)
    world.a.moved_to = world.b.root
    turn.receive(response)
    pause()
    assert "event-stream" in world.a.heard[-1]


def wrap_with_another_base_url(world):
    lean = Lean(world.a.url, api_key="key-of-a")
    lean.wrap(openai.OpenAI(base_url=world.b.url, api_key="key-of-b")).chat.completions.create(**HELLO)


def with_options(world):
    wrapped = Lean().wrap(openai.OpenAI(base_url=world.a.url, api_key="key-of-a"))
    for client in (wrapped.with_options(base_url=world.b.url, api_key="key-of-b"), wrapped):
        client.chat.completions.create(**HELLO)
    assert any(line.startswith("/props") for line in world.b.heard)


def with_options_of_anthropic(world):
    wrapped = Lean(world.a.url).wrap(anthropic.Anthropic(base_url=world.a.root, api_key="key-of-a"))
    for client in (wrapped.with_options(base_url=world.b.root, api_key="key-of-b"), wrapped):
        client.messages.create(**HELLO)


def proxy_finds_a_server(world):
    token = "key-of-nobody-but-the-proxy"
    world.monkeypatch.setenv("HERMES_LEAN_PROXY_TOKEN", token)

    def serve(proxy, listener):
        with serving(proxy, listener):
            url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
            headers = {"X-Lean-Token": token}
            openai.OpenAI(base_url=url, api_key="key-of-nobody", default_headers=headers).chat.completions.create(
                **HELLO
            )

    world.monkeypatch.setattr("hermes_lean.agents.target.usual_servers", lambda: {"test": world.b.url})
    world.monkeypatch.setattr("hermes_lean.cli.proxy.serve", serve)
    assert main(["proxy", "--port", "0", "--archive", str(world.folder / "archive.db")]) == 0
    assert any(line.startswith("/v1/chat/completions") for line in world.b.heard)


def run_finds_a_server(world):
    run(world, OPENAI_API_KEY="key-of-nobody", ANTHROPIC_API_KEY="key-of-nobody", OWN_KEY="key-of-nobody")
    assert world.b.side_requests


def run_with_the_configured_server(world):
    run(world, OPENAI_BASE_URL=world.a.url, OPENAI_API_KEY="key-of-a", HERMES_LEAN_API_KEY="key-of-b")


def run_with_upstream(world):
    run(world, "--upstream", world.b.url, OPENAI_API_KEY="key-of-b")


def run_with_upstream_and_a_key_of_openais(world):
    run(world, "--upstream", world.b.url, OPENAI_API_KEY="sk-proj-key-of-nobody")
    assert world.b.side_requests


def run_with_upstream_and_an_old_key_of_openais(world):
    run(world, "--upstream", world.b.url, OPENAI_API_KEY="sk-a1B2T3BlbkFJkey-of-nobody")
    assert world.b.side_requests


def run_with_upstream_and_a_key_of_openrouters(world):
    run(world, "--upstream", world.b.url, OPENAI_API_KEY="sk-or-v1-key-of-nobody")
    assert world.b.side_requests


def run_with_upstream_and_a_key_of_anthropics(world):
    run(world, "--upstream", world.b.url, OPENAI_API_KEY="key-of-b", ANTHROPIC_API_KEY="sk-ant-key-of-nobody")


def run_with_upstream_and_its_key(world):
    run(world, "--upstream", world.b.url, HERMES_LEAN_API_KEY="key-of-b", ANTHROPIC_API_KEY="key-of-nobody")


def run_with_another_upstream(world):
    run(world, "--upstream", world.b.url, OPENAI_BASE_URL=world.a.url, OPENAI_API_KEY="key-of-a", OWN_KEY="key-of-a")
    assert world.b.side_requests


def run_with_another_upstream_and_its_key(world):
    keys = {"OPENAI_API_KEY": "key-of-a", "ANTHROPIC_API_KEY": "key-of-a", "HERMES_LEAN_API_KEY": "key-of-b"}
    run(world, "--upstream", world.b.url, OPENAI_BASE_URL=world.a.url, **keys)
    assert world.b.side_requests[0].headers["authorization"] == "Bearer key-of-b"


def doctor(world):
    helper = {"enabled": True, "base_url": world.b.url, "model": "small", "api_key_env": "HELPER_KEY"}
    home = world.make_home(world.a, settings={"summary": helper}, config={"model": {"api_key": "key-of-a"}})
    (home.path / ".env").write_text("HELPER_KEY=key-of-b\nOPENAI_API_KEY=key-of-nobody\n")
    home.run("hermes-lean", "doctor", status=None)


def audit_with_a_server_left_over_in_the_config(world):
    named = {"name": "other", "base_url": world.b.url, "api_key": "key-of-b"}
    config = {"model": {"provider": "custom:other", "api_key": ""}, "custom_providers": [named]}
    world.make_home(world.a, config=config).run("hermes-lean", "audit", "--tokenizer", "server", status=None)


def embeddings(world):
    download = "from hermes_lean.backends.embeddings import _download; _download('some/model', 'tokenizer.json')"
    variables = {"HF_ENDPOINT": world.a.root, "HF_TOKEN": "key-of-a", "OPENAI_API_KEY": "key-of-b"}
    subprocess.run([sys.executable, "-c", download], env=variables | {"HOME": str(world.folder)}, capture_output=True)


# Each route, and the servers that have to get their keys by it.
ROUTES = {
    library: "ab",
    token_count: "a",
    classifier: "ab",
    summary: "b",
    embeddings: "a",
    redirects: "a",
    proxy: "a",
    read_ahead: "ab",
    read_ahead_is_redirected: "a",
    wrap_with_another_base_url: "ab",
    with_options: "ab",
    with_options_of_anthropic: "ab",
    proxy_finds_a_server: "",
    run_finds_a_server: "",
    run_with_the_configured_server: "a",
    run_with_upstream: "b",
    run_with_upstream_and_a_key_of_openais: "",
    run_with_upstream_and_an_old_key_of_openais: "",
    run_with_upstream_and_a_key_of_openrouters: "",
    run_with_upstream_and_a_key_of_anthropics: "b",
    run_with_upstream_and_its_key: "b",
    run_with_another_upstream: "",
    run_with_another_upstream_and_its_key: "b",
    claude_with_its_own_server: "a",
    claude_signed_in_with_upstream: "",
    claude_with_another_upstream_and_its_key: "b",
    doctor: "ab",
    audit_with_a_server_left_over_in_the_config: "b",
}


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.__name__)
def test_a_key_reaches_its_own_server_and_no_other(route, make_model, make_home, tmp_path, monkeypatch):
    servers = {name: make_model() for name in "ab"}
    for server in servers.values():
        server.heard, server.moved_to = [], ""
        server._server.RequestHandlerClass = Listening
    route(SimpleNamespace(**servers, make_home=make_home, folder=tmp_path, monkeypatch=monkeypatch))

    for name, server in servers.items():
        heard = "".join(server.heard)
        assert (f"key-of-{name}" in heard) == (name in ROUTES[route]), name
        assert "key-of-" not in heard.replace(f"key-of-{name}", ""), name
