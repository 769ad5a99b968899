"""The proxy and the library have the server read in the user's pause, where that is free, and give way at once."""

import threading
import time

import httpx
import openai
import pytest
from proxy.harness import ChatAgent, ForgetfulAgent, assert_prefix_holds, chat_body
from rig import Call, Fail, Say
from rig.model import _Handler
from rig.waiting import wait_for

from hermes_lean import Lean
from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.backends import windows
from hermes_lean.engine import read_ahead

TITLE = {"model": "m", "messages": [{"role": "user", "content": "Give this chat a title."}]}
LONG = Say("All is quiet here today. " * 80)


def pause():
    """Stay away until the reading is over. A pause can begin just after the client has its answer."""
    readers = list(read_ahead._readers.values())
    wait_for(lambda: not any(reader._requests for reader in readers), "the proxy to finish its requests")
    for reader in readers:
        with reader._lock:
            running = reader._running
        if running:
            running[1].join(60)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(read_ahead, "_QUIET_SECONDS", 0.02)
    monkeypatch.setattr(read_ahead, "_readers", {})


@pytest.fixture
def server(make_model):
    model = make_model(8_192)
    model.runs_model = True
    return model


def start_of(request):
    """All that comes before the user's message. Clients differ in whether they send a reply's reasoning back."""
    return request["tools"], request.messages[:-2], request.messages[-2].text


def test_each_turn_starts_with_what_was_read_and_stays_in_its_conversation(server, start, make_agent):
    proxy = start(server)
    agent = make_agent(proxy, run=lambda name, arguments: f"{name} gave {arguments['key']}. {LONG.text}")
    for number in range(14):
        loading = [Call("request_toolset", {"tool_name": "share_flight"})] * (number == 1)
        server.play(*loading, Call("fetch_invoice", {"key": f"k{number}"}), Say("It is fetched.", thinking="Hm."))
        first = len(server.requests)
        agent.say(f"Fetch invoice {number}.")
        assert not number or start_of(server.requests[first]) == start_of(server.ahead[number - 1])
        assert number == 1 or server.requests[-1].messages[:-2] == server.requests[first].messages
        pause()
        assert len(server.ahead) == number + 1

    assert "invoice 0." not in server.ahead[-1].messages[1].text and len(server.ahead[-1].messages) < 40
    assert server.ahead[-1].headers.items() >= {
        (name, value) for name, value in server.requests[-1].headers.items() if "key-one" in value
    }
    archive = Archive(proxy.archive)
    (row,) = archive.conversations()
    store = ConversationStore(archive, row.name)
    store.refresh()
    said = [stored.words for stored in store.stored_messages if stored.opens_turn]
    assert said == [f"Fetch invoice {number}." for number in range(14)]


def test_it_is_read_again_after_a_side_request_but_not_for_ever(server, start):
    proxy = start(server)
    ChatAgent(proxy).say("Hello.")
    counts = []
    for path in ("/v1/chat/completions", "/api/show", "/completion", "/v1/chat/completions", "/v1/chat/completions"):
        pause()
        counts.append(len(server.ahead))
        proxy.http.post(path, json=TITLE)
    pause()
    assert [*counts, len(server.ahead)] == [1, 2, 2, 3, 3, 3]
    assert server.ahead[0] == server.ahead[-1]


def test_nothing_is_read_in_the_middle_of_a_turn_or_of_a_history_that_the_server_keeps(server, start, monkeypatch):
    proxy = start(server)
    agent = ChatAgent(proxy, run=lambda *_: pause() or "It is paid.")
    server.play(Call("fetch_invoice", {"key": "k"}), lambda _: Say(f"{len(server.ahead)} reads"))
    assert agent.say("Fetch invoice k.").text == "0 reads"
    forgetful = ForgetfulAgent(proxy)
    forgetful.say("Hello.")
    pause()
    server.ahead.clear()
    forgetful.say("Hello again.")
    pause()
    assert not server.ahead


class Slow(_Handler):
    """Reads ahead until its client hangs up, and takes a moment to notice, as llama.cpp does."""

    def _send(self, status, content_type, text):
        model = self.server.model
        if "stream" in content_type:
            model.reading.set()
            self.connection.recv(1)
            time.sleep(model.seconds_to_notice)
            model.reading.clear()
        super()._send(status, content_type, text)


@pytest.mark.parametrize("notices", [True, False])
def test_a_request_ends_the_reading_and_goes_out_once_the_server_has_let_go(server, start, monkeypatch, notices):
    monkeypatch.setattr(read_ahead, "_STOP_SECONDS", 60 if notices else 0.05)
    server._server.RequestHandlerClass = Slow
    server.reading, server.seconds_to_notice = threading.Event(), 0.3 if notices else 60
    agent = ChatAgent(start(server))
    agent.say("Hello.")
    assert server.reading.wait(60)
    server.play(lambda _: Say("busy" if server.reading.is_set() else "free"))
    assert agent.say("Hello again.").text == ("free" if notices else "busy")


def test_a_deleted_conversation_is_not_sent(server, start):
    proxy = start(server)
    ChatAgent(proxy).say("Hello.")
    pause()
    archive = Archive(proxy.archive)
    archive.delete([row.id for row in archive.conversations()])
    proxy.http.post("/v1/chat/completions", json=TITLE)
    pause()
    assert len(server.ahead) == 1 and not archive.conversations()


def _ollama(loaded, **shown):
    running = [{"name": "m:latest", "context_length": 8_192}] * loaded
    return {"/api/ps": {"models": running}, "/api/show": {"model_info": {"a.context_length": 8_192}, **shown}}


def _listed(**entry):
    return {"/v1/models": {"data": [{"id": "m", "max_model_len": 8_192, **entry}]}}


LM_STUDIO = {"/api/v1/models": {"models": [{"key": "m", "loaded_instances": [{"config": {"context_length": 8_192}}]}]}}
LLAMA_CPP = {"/props": {"default_generation_settings": {"n_ctx": 8_192}, "model_alias": "m"}}


@pytest.mark.parametrize(
    ("routes", "setting", "is_read"),
    [
        (LLAMA_CPP, "auto", True),
        (LLAMA_CPP, "off", False),
        ({"/props": {"default_generation_settings": {"n_ctx": 8_192}}}, "auto", False),
        (_ollama(True), "auto", True),
        (_ollama(False), "auto", False),
        (_ollama(True, remote_host="https://models.example"), "auto", False),
        (_listed(owned_by="vllm"), "auto", True),
        (_listed(owned_by="gateway"), "auto", False),
        (LM_STUDIO, "auto", False),
        ({}, "auto", False),
        ({}, "on", True),
    ],
)
def test_unasked_only_a_server_that_runs_the_model_and_stops_is_read(make_model, start, routes, setting, is_read):
    server = make_model(props=False, routes=routes)
    ChatAgent(start(server, settings={"read_ahead": setting})).say("Hello.")
    pause()
    assert len(server.ahead) == is_read


def test_a_gateway_that_takes_over_the_address_is_not_read(server, start, monkeypatch):
    monkeypatch.setattr(windows, "_LOCAL_RECHECK_SECONDS", 0)
    agent = ChatAgent(start(server))
    for _ in range(3):
        agent.say("Hello.")
        pause()
        server.props = False
    assert len(server.ahead) == 1


@pytest.mark.parametrize(
    ("routes", "keeps", "reads"), [(LLAMA_CPP, True, 6), (LLAMA_CPP, False, 3), (_ollama(True), False, 6)]
)
def test_it_stops_where_the_counts_show_no_gain_and_not_where_they_are_silent(make_model, start, routes, keeps, reads):
    server = make_model(props=False, routes=routes)
    if not keeps:
        server.count = lambda request: setattr(server, "_cache", "") or request.tokens
    agent = ChatAgent(start(server))
    for _ in range(6):
        server.play(LONG)
        agent.say("Hello.")
        pause()
    assert len(server.ahead) == reads


def test_a_server_that_refuses_it_is_soon_left_alone_and_the_client_hears_nothing(server, start):
    answer = server.complete
    server.complete = lambda request: (
        server.ahead.append(request) or Fail(500) if request.get("stream") else answer(request)
    )
    agent = ChatAgent(start(server))
    for _ in range(5):
        assert agent.say("Hello.").raw["hermes_lean"]["notices"] == []
        pause()
    assert len(server.ahead) == 3


def test_a_pool_that_requests_filled_together_shrinks_nothing(model, start):
    full = Fail(500, "Context size has been exceeded.")
    agent = ChatAgent(start(model))
    model.play(*[LONG] * 8, full, Say(), full, full, full)
    for _ in range(9):
        agent.say("Go on.")
    with pytest.raises(openai.InternalServerError, match="Context size"):
        agent.say("Go on.")
    assert_prefix_holds(model.requests)


@pytest.mark.parametrize("setting", ["auto", "on"])
@pytest.mark.parametrize("way", ["wrap", "complete"])
def test_the_library_reads_only_when_asked_to(server, setting, way):
    client = openai.OpenAI(base_url=server.url, api_key="key")
    options = {"extra_body": {"n_predict": 500, "chat_template_kwargs": {"enable_thinking": False}}, "timeout": 30}
    with Lean(server.url, api_key="key", settings={"read_ahead": setting}) as lean:
        if way == "wrap":
            lean.wrap(client).chat.completions.create(**chat_body(**options))
        else:
            lean.complete(client.chat.completions.create, chat_body(**options))
        pause()
    caps = {"max_tokens": 1, "n_predict": 1, "stream": True, "stream_options": {"include_usage": True}}
    asked = [{**ahead, "messages": ahead["messages"][:-2]} for ahead in server.ahead]
    assert asked == [{**server.requests[0], **caps}] * (setting == "on")


def test_a_client_with_a_transport_of_its_own_is_not_bypassed(server, make_model):
    other = make_model()

    def elsewhere(request):
        return httpx.post(f"{other.url}/chat/completions", content=request.content, trust_env=False)

    http_client = httpx.Client(transport=httpx.MockTransport(elsewhere))
    client = openai.OpenAI(base_url=server.url, api_key="key", http_client=http_client)
    Lean(settings={"read_ahead": "on"}).wrap(client).chat.completions.create(**chat_body())
    pause()
    assert other.requests and not server.ahead


def test_closing_ends_the_reading(server):
    server._server.RequestHandlerClass = Slow
    server.reading, server.seconds_to_notice = threading.Event(), 0
    with Lean(settings={"read_ahead": "on"}) as lean:
        lean.wrap(openai.OpenAI(base_url=server.url, api_key="key")).chat.completions.create(**chat_body())
        assert server.reading.wait(60)
    assert not server.reading.is_set()
