"""What the proxy does as a server, and as its upstream's client."""

import gzip
import json
import threading

import anthropic
import openai
import pytest
from proxy.harness import AnthropicAgent, ChatAgent, chat_body
from rig import Call, Fail, Say

from hermes_lean.core.planning import tool_choice
from hermes_lean.engine.conversation import Conversation
from hermes_lean.proxy import body
from hermes_lean.proxy.access import Guard
from hermes_lean.proxy.upstream import Upstream
from hermes_lean.relay import loop

CHAT = "/v1/chat/completions"
TOKEN = "a-token-of-some-length"
REPLY = {"id": "c", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Hi."}}]}


def chunks(response):
    return (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: {"))


def own_call(call):
    function = {"name": "recall", "arguments": "{}"}
    call.chunk(tool_calls=[{"index": 0, "id": f"own{len(call.server.calls)}", "function": function}])
    call.chunk("tool_calls")


def test_text_and_reasoning_arrive_before_the_upstream_has_ended(handmade, start):
    seen = threading.Semaphore(0)

    def handle(call):
        call.open_stream()
        for delta in ({"reasoning_content": "Hm."}, {"content": "Hi."}):
            call.chunk(**delta)
            if not seen.acquire(timeout=10):
                return
        call.chunk("stop")

    with start(handmade(handle)).http.stream("POST", CHAT, json=chat_body(stream=True)) as response:
        deltas = []
        for chunk in chunks(response):
            deltas.append(chunk["choices"][0]["delta"])
            if any(deltas[-1].get(key) for key in ("content", "reasoning_content")):
                seen.release()
    assert deltas == [{"role": "assistant", "content": ""}, {"reasoning_content": "Hm."}, {"content": "Hi."}, {}]


def test_a_held_back_call_keeps_the_stream_alive(handmade, start, monkeypatch):
    monkeypatch.setattr(loop, "_KEEPALIVE_SECONDS", 0)
    alive = threading.Event()

    def handle(call):
        call.open_stream()
        call.chunk(tool_calls=[{"index": 0, "id": "c1", "function": {"name": "fetch_ticket", "arguments": '{"key":'}}])
        if alive.wait(10):
            call.chunk("tool_calls", tool_calls=[{"index": 0, "function": {"arguments": '"1"}'}}])

    with start(handmade(handle)).http.stream("POST", CHAT, json=chat_body(stream=True)) as response:
        deltas = [alive.set() or chunk["choices"][0]["delta"] for chunk in chunks(response)]
    assert deltas[-2]["tool_calls"][0]["function"] == {"name": "fetch_ticket", "arguments": '{"key":"1"}'}


@pytest.mark.parametrize("path", [CHAT, "/v1/messages", "/v1/responses"])
def test_signs_of_life_before_the_first_token_reach_the_client(handmade, start, monkeypatch, path):
    monkeypatch.setattr(loop, "_KEEPALIVE_SECONDS", 0)
    heard = threading.Event()

    def handle(call):
        call.open_stream()
        call.wfile.write(b": still reading\n\n")
        heard.wait(10)

    body = {"model": "m", "stream": True, "input" if "responses" in path else "messages": chat_body()["messages"]}
    with start(handmade(handle)).http.stream("POST", path, json=body) as response:
        first = next(response.iter_lines())
        heard.set()
    assert response.status_code == 200 and first.startswith(":")


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_cancels_the_upstream_call(handmade, start, stream):
    cancelled = threading.Event()

    def handle(call):
        if stream:
            call.open_stream()
            call.chunk(content="Hi")
        call.connection.settimeout(20)
        if call.connection.recv(1) == b"":
            cancelled.set()

    client = start(handmade(handle)).http
    with pytest.raises(Exception, match="timed out"):
        client.post(CHAT, json=chat_body(stream=stream), timeout=4)
    assert cancelled.wait(60)


@pytest.mark.parametrize("after_a_hidden_round", [False, True])
def test_an_upstream_error_keeps_its_status_body_and_retry_after(handmade, start, after_a_hidden_round):
    def handle(call):
        if after_a_hidden_round and len(call.server.calls) == 1:
            call.open_stream()
            return own_call(call)
        return call.answer(429, b'{"error":  {"message": "Slow down."}}', {"retry-after": "17"})

    response = start(handmade(handle)).http.post(CHAT, json=chat_body(stream=True))
    assert (response.status_code, response.headers["retry-after"]) == (429, "17")
    assert response.content == b'{"error":  {"message": "Slow down."}}'


@pytest.mark.parametrize("agent_class", [ChatAgent, AnthropicAgent])
def test_an_error_after_streamed_text_raises_in_the_sdk(model, start, agent_class):
    model.play(Call("recall", {"query": "x"}, text="Looking."), Fail(529, "Overloaded."))
    with pytest.raises((openai.APIError, anthropic.APIError), match="Overloaded"):
        agent_class(start(model), stream=True).say("hello")


@pytest.mark.parametrize("assist", ["on", "off"])
def test_a_stream_that_breaks_off_gives_an_error_and_no_half_call(handmade, start, assist):
    """Assist holds the first words back, so that the error can still be a status."""

    def handle(call):
        call.open_stream()
        call.chunk(content="Sure.", tool_calls=[{"index": 0, "id": "c", "function": {"name": "fetch_ticket"}}])

    response = start(handmade(handle), settings={"assist": assist}).http.post(CHAT, json=chat_body(stream=True))
    assert response.status_code == (502 if assist == "on" else 200)
    last = response.json() if assist == "on" else list(chunks(response))[-1]
    assert "ended before" in last["error"]["message"]
    assert "fetch_ticket" not in response.text


def test_an_overflow_inside_a_stream_is_refitted(handmade, start):
    def handle(call):
        call.open_stream()
        if json.loads(call.body)["max_tokens"] > 4_096:
            call.wfile.write(b'error: {"type": "exceed_context_size_error", "n_ctx": 4096}\n\n')
        else:
            call.chunk("stop", content="Hi.")

    assert "Hi." in start(handmade(handle)).http.post(CHAT, json=chat_body(stream=True, max_tokens=9_000)).text


def test_usage_is_asked_for_only_where_the_upstream_takes_that(handmade, start):
    def handle(call):
        if b"stream_options" in call.body:
            return call.answer(422, {"detail": "stream_options: extra inputs are not permitted"})
        call.open_stream()
        return call.chunk("stop", content="Hi.")

    upstream = handmade(handle)
    client = start(upstream).http
    assert all("Hi." in client.post(CHAT, json=chat_body(stream=True)).text for _ in range(2))
    assert len(upstream.calls) == 3


def test_a_client_that_asks_for_no_usage_gets_no_chunk_without_choices(model, start):
    response = start(model).http.post(CHAT, json=chat_body(stream=True))
    assert all(chunk["choices"] for chunk in chunks(response))
    assert model.requests[0]["stream_options"] == {"include_usage": True}


def test_gzip_works_both_ways_and_cookies_are_not_kept(handmade, start):
    headers = {"content-encoding": "gzip", "set-cookie": "who=one"}
    upstream = handmade(lambda call: call.answer(200, gzip.compress(json.dumps(REPLY).encode()), headers))
    client, packed = start(upstream).http, gzip.compress(json.dumps(chat_body("half \ud83d")).encode())
    for _ in range(2):
        client.cookies.clear()
        assert (
            client.post(CHAT, content=packed, headers={"content-encoding": "gzip"}).json()["choices"]
            == REPLY["choices"]
        )
    assert json.loads(upstream.calls[0].body)["messages"][0]["content"] == "half \ud83d"
    assert not {"cookie", "content-encoding"} & {name.lower() for name in upstream.calls[1].headers}


def test_other_routes_and_several_choices_pass_untouched(handmade, start):
    upstream = handmade(lambda call: call.answer(201, call.body, {"x-request-id": "r1"}))
    client = start(upstream).http
    response = client.put("/v1/files/a%2Fb?purpose=x%20y", content=b"\xff\x00", headers={"x-api-key": "k"})
    assert (response.status_code, response.content, response.headers["x-request-id"]) == (201, b"\xff\x00", "r1")
    assert (upstream.calls[0].path, upstream.calls[0].headers["x-api-key"]) == ("/v1/files/a%2Fb?purpose=x%20y", "k")
    assert client.post(CHAT, json=chat_body(n=2)).json() == chat_body(n=2)
    client.get("/slots")
    client.post("/chat/completions", json=chat_body())
    assert [call.path for call in upstream.calls[2:]] == ["/slots", CHAT]


@pytest.mark.parametrize(
    ("given", "api"),
    [
        ("http://h:1", "http://h:1/v1"),
        ("http://h:1/v1/", "http://h:1/v1"),
        ("https://h/api", "https://h/api/v1"),
        ("https://h/v1beta/openai", "https://h/v1beta/openai"),
    ],
)
def test_the_upstream_is_taken_with_or_without_its_version(given, api):
    assert Upstream(given).api == api


def test_an_upstream_that_is_down_gives_a_502(handmade, start):
    upstream = handmade(None)
    upstream.close()
    response = start(upstream).http.post(CHAT, json=chat_body())
    assert (response.status_code, upstream.url in response.json()["error"]["message"]) == (502, True)


def test_a_larger_window_is_advertised_and_the_real_one_is_kept(make_model, start):
    shown = {"parameters": "num_ctx 8192\nstop x", "model_info": {"llama.context_length": 8_192}}
    model = make_model(8_192, routes={"/api/show": shown})
    client = start(model, advertised_window=70_000).http

    assert client.get("/props").json()["default_generation_settings"]["n_ctx"] == 70_000
    assert client.get("/v1/models").json()["data"][0]["context_length"] == 70_000
    assert "8192" not in client.post("/api/show", json={}).text
    client.post(CHAT, json=chat_body(max_tokens=70_000))
    assert model.requests[0].output_cap < 8_192


def test_a_request_that_cannot_fit_says_why(make_model, start):
    request = chat_body()
    request["messages"].insert(0, {"role": "system", "content": "Obey this rule. " * 3_000})
    response = start(make_model(4_096)).http.post(CHAT, json=request)
    assert (response.status_code, "system prompt" in response.json()["error"]["message"]) == (400, True)


def test_bad_bodies_are_refused_in_the_providers_shape(model, start, monkeypatch):
    monkeypatch.setattr(body, "MAX_BODY_BYTES", 1 << 20)
    client = start(model).http
    for content, headers, status, words in (
        (b'{"model":', {}, 400, "not JSON"),
        (b"\xff\xfe\xfd", {}, 400, "not JSON"),
        (b"[]", {}, 400, "not a JSON object"),
        (b'{"a":' * 200 + b"1" + b"}" * 200, {}, 400, "128 levels"),
        (b"[" * 500_000, {}, 400, "128 levels"),
        (b" " * (2 << 20), {}, 413, "1 MB"),
        (iter([b" " * (1 << 20)] * 2), {}, 413, "1 MB"),
        (gzip.compress(b" " * (8 << 20)), {"content-encoding": "gzip"}, 413, "1 MB"),
        (b"{}", {"content-encoding": "gzip"}, 400, "not gzip"),
        (b"{}", {"content-encoding": "zstd"}, 415, "zstd"),
    ):
        response = client.post(CHAT, content=content, headers=headers)
        assert (response.status_code, words in response.json()["error"]["message"]) == (status, True)
    refused = client.post("/v1/messages", content=b"{").json()
    assert (refused["type"], refused["error"]["type"]) == ("error", "invalid_request_error")
    assert not model.requests


def test_foreign_hosts_and_origins_are_refused(model, start):
    client = start(model, guard=Guard(names=frozenset({"box.test"}))).http

    def status(**headers):
        return client.get("/v1/models", headers=headers).status_code

    assert {status(host=host) for host in ("other.test", "localhost.other.test", "192.0.2.1", "[")} == {403}
    assert {status(origin=origin) for origin in ("https://other.test", "null", "http://192.0.2.1")} == {403}
    assert {status(host=host) for host in ("localhost:1", "[::1]:1", "Box.test")} == {200}
    assert status(origin="http://localhost:3000") == 200


def test_a_token_is_demanded_and_stays_here(model, start):
    client = start(model, guard=Guard(TOKEN, exposed=True)).http
    assert client.post(CHAT, json=chat_body()).status_code == 401
    assert client.post(f"/{TOKEN}x{CHAT}", json=chat_body(), headers={"x-lean-token": "no"}).status_code == 401
    assert client.post(f"/{TOKEN}{CHAT}", json=chat_body(), headers={"host": "192.0.2.1"}).status_code == 200
    assert client.post(CHAT, json=chat_body(), headers={"x-lean-token": TOKEN}).status_code == 200
    assert client.get("/health").json()["status"] == "ok"
    assert TOKEN not in str([(request.path, request.headers) for request in model.requests])


def fail(*_, **__):
    raise ZeroDivisionError


def test_after_an_internal_error_the_stored_decisions_serve(model, start, monkeypatch, caplog):
    agent = ChatAgent(start(model, faulty=True))
    agent.say("hello")
    monkeypatch.setattr(tool_choice, "choose_tools", fail)
    agent.say("thanks")
    agent.say("thanks again")

    assert model.requests[2].extends(model.requests[0])
    assert caplog.text.count("internal error") == 1
    assert agent.proxy.http.get("/health").json()["internal_errors"] == 2


@pytest.mark.parametrize("broken", ["_take_in", "answer", "receive"])
def test_where_the_engine_fails_the_client_still_gets_an_answer(model, start, monkeypatch, broken):
    monkeypatch.setattr(Conversation, broken, fail)
    model.play(*[lambda request: Call("recall") if "recall" in request.tools else Say("Plain.")] * 2)
    assert ChatAgent(start(model, faulty=True), stream=True).say("hello").text == "Plain."


def test_a_corrupt_archive_costs_no_answer(model, start, tmp_path):
    (tmp_path / "archive.db").write_bytes(b"not a database " * 500)
    model.play(Call("recall", {"query": "x"}), Say("First."), Say("Second."))
    agent = ChatAgent(start(model))
    first, second = agent.say("hello"), agent.say("go on")

    assert (first.text, second.text) == ("First.", "Second.")
    assert "move the file aside" in first.raw["hermes_lean"]["notices"][0]


def test_openrouter_is_told_not_to_cut_a_request_that_was_fitted(make_model, start):
    listed = {"id": "m", "context_length": 8_192, "top_provider": {"context_length": 8_192}}
    model = make_model(props=False, routes={"/v1/models": {"data": [listed]}})
    ChatAgent(start(model)).say("hello")
    assert model.requests[0]["plugins"] == [{"id": "context-compression", "enabled": False}]
    assert "extra_body" not in model.requests[0]


def test_a_websocket_gets_the_status_on_which_a_client_falls_back_to_http(model, start):
    answer = start(model).http.get("/v1/responses", headers={"connection": "Upgrade", "upgrade": "websocket"})
    assert answer.status_code == 426
