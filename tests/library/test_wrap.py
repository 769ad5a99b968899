"""`Lean.wrap` and `acomplete`, with the real SDKs."""

import asyncio
import inspect
import socket
import threading
from contextlib import closing

import anthropic
import httpx
import openai
import pytest
from proxy.harness import PARAMETERS, TOOLS, Handmade, assert_prefix_holds, chat_body
from rig import Call, Fail, Say

from hermes_lean import Lean, LeanError
from hermes_lean.engine.conversation import Conversation

HELLO = [{"role": "user", "content": "hello"}]
FUNCTIONS = [
    {"name": name, "description": text, "parameters": PARAMETERS, "strict": True} for name, text in TOOLS.items()
]
CHAT = {"model": "m", "messages": HELLO, "tools": [{"type": "function", "function": entry} for entry in FUNCTIONS]}
RESPONSES = {"model": "m", "input": HELLO, "tools": [{"type": "function", **entry} for entry in FUNCTIONS]}
MESSAGES = {
    "model": "m",
    "max_tokens": 500,
    "messages": HELLO,
    "tools": [{"name": name, "description": text, "input_schema": PARAMETERS} for name, text in TOOLS.items()],
}
# The classes of the client, its method, the request, and the SDK's type for the response.
APIS = {
    "chat": (openai.OpenAI, openai.AsyncOpenAI, "chat.completions", CHAT, openai.types.chat.ChatCompletion),
    "responses": (openai.OpenAI, openai.AsyncOpenAI, "responses", RESPONSES, openai.types.responses.Response),
    "anthropic": (anthropic.Anthropic, anthropic.AsyncAnthropic, "messages", MESSAGES, anthropic.types.Message),
}


def client_for(server, kind=openai.OpenAI, **options):
    url = server.root if "Anthropic" in kind.__name__ else server.url
    sdk = anthropic if "Anthropic" in kind.__name__ else openai  # each builds on httpx or on its fork, by its release
    connections = sdk.DefaultAsyncHttpxClient if "Async" in kind.__name__ else sdk.DefaultHttpxClient
    http = connections(trust_env=False, verify=False)
    return kind(**{"base_url": url, "api_key": "k", "max_retries": 0, "http_client": http, **options})


async def awaited(value):
    return await value if inspect.isawaitable(value) else value


async def final_of(manager):
    """The whole response of the SDK's stream helper, for either kind of client."""
    is_async = hasattr(manager, "__aenter__")
    stream = await manager.__aenter__() if is_async else manager.__enter__()
    name = next(
        name for name in dir(stream) if name in ("get_final_completion", "get_final_response", "get_final_message")
    )
    final = await awaited(getattr(stream, name)())
    await awaited(stream.close())
    return final


@pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("is_async", [False, True], ids=["plain", "async"])
@pytest.mark.parametrize("api", APIS)
def test_a_wrapped_client_gives_the_sdks_types_and_hides_our_rounds(model, api, is_async, streamed):
    *kinds, path, request, response_type = APIS[api]
    model.play(Call("request_toolset", {"tool_name": "share_flight"}), Call("share_flight", {"key": "AB12"}))

    async def ask():
        with Lean() as lean:
            resource = client = lean.wrap(client_for(model, kinds[is_async]))
            assert type(client) is kinds[is_async]
            for name in path.split("."):
                resource = getattr(resource, name)
            return await (final_of(resource.stream(**request)) if streamed else awaited(resource.create(**request)))

    response = asyncio.run(ask())
    said = response.model_dump_json(exclude={"tools"}, warnings=False)
    assert isinstance(response, response_type) and "share_flight" in said and "request_toolset" not in said
    assert ["share_flight" in request.tools for request in model.requests] == [False, True]


def test_anthropics_own_agent_loop_gets_lean_requests_without_a_thread(model):
    @anthropic.beta_tool
    def weather(city: str) -> str:
        """Tells the weather."""
        return f"Rain in {city}."

    create = Lean().wrap(client_for(model, anthropic.Anthropic)).beta.messages.tool_runner
    options = {"thread": False} if "thread" in inspect.signature(create).parameters else {}
    model.play(Call("recall", {"query": "x"}), call := Call("weather", {"city": "Oslo"}), Say("It rains."))
    reply = create(model="m", max_tokens=99, messages=HELLO, tools=[weather], **options).until_done()
    assert (reply.content[0].text, model.result(call)) == ("It rains.", "Rain in Oslo.")
    assert_prefix_holds(model.requests)


def test_the_clients_settings_hold_and_the_original_is_unchanged(make_model):
    model = make_model(4_096)
    seen = []
    hooks = {"request": [lambda request: seen.append(request.url.path)], "response": [httpx.Response.read]}
    http = httpx.Client(headers={"x-team": "blue"}, params={"tier": "low"}, event_hooks=hooks, trust_env=False)
    original = client_for(model, http_client=http, default_headers={"x-app": "one"})
    client = Lean().wrap(original).with_options(timeout=20)

    response = client.chat.completions.create(
        **chat_body("A long letter. " * 3_000), extra_headers={"X-Lean-Conversation": "a"}
    )
    (sent,) = model.requests
    assert not model.overflows and response.hermes_lean["rounds"] == 1
    assert (sent.headers["x-team"], sent.headers["x-app"], sent.headers["authorization"]) == ("blue", "one", "Bearer k")
    assert sent.path.endswith("?tier=low") and "x-lean-conversation" not in sent.headers
    assert [entry.id for entry in client.models.list()] == [model.name]
    assert seen == ["/v1/chat/completions", "/v1/models"]

    original.chat.completions.create(**chat_body())
    assert len(model.requests[-1].tools) == len(TOOLS)
    client.close()
    assert original.is_closed()


def test_a_conversation_goes_on_with_its_hidden_rounds(model):
    model.play(Call("recall", {"query": "x"}), Say("Hi."))
    client = Lean().wrap(client_for(model))
    request = chat_body()
    request["messages"] += [client.chat.completions.create(**request).choices[0].message, HELLO[0]]
    client.chat.completions.create(**request)
    assert len(model.requests) == 3
    assert_prefix_holds(model.requests)


def test_errors_are_the_sdks_own(model):
    client = Lean().wrap(client_for(model))
    model.play(Fail(429, "Slow down."))
    with pytest.raises(openai.RateLimitError, match="Slow down"):
        client.chat.completions.create(**chat_body())
    with pytest.raises(openai.BadRequestError, match=r"hermes-lean: .* The largest piece is the system prompt"):
        client.responses.create(model="m", instructions="Obey. " * 90_000, input="hi")

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(openai.APIConnectionError):
            Lean().wrap(client_for(model, base_url=url)).chat.completions.create(**chat_body())


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI])
def test_text_arrives_at_once_and_closing_a_stream_ends_the_servers(kind):
    ended = threading.Event()

    def handle(call):
        call.open_stream()
        call.chunk(content="Here is the start.")
        call.connection.settimeout(20)
        call.connection.recv(1)
        ended.set()

    async def first_words(server):
        stream = await awaited(
            Lean().wrap(client_for(server, kind)).chat.completions.create(**chat_body(), stream=True)
        )
        text = ""
        while not text:
            chunk = await anext(stream) if kind is openai.AsyncOpenAI else next(stream)
            text = chunk.choices[0].delta.content
        await awaited(stream.close())
        return text, await asyncio.to_thread(ended.wait, 10)

    with closing(Handmade(handle)) as server:
        assert asyncio.run(first_words(server)) == ("Here is the start.", True)


def test_after_an_internal_error_the_request_goes_out_untouched(model, monkeypatch):
    monkeypatch.setattr(Conversation, "prepare_or_replay", lambda *_: 1 / 0)
    response = Lean().wrap(client_for(model)).chat.completions.create(**chat_body())
    assert response.choices[0].message.content == "Done." and dict(model.requests[0]) == chat_body()


def test_what_cannot_be_wrapped_is_named(model):
    with pytest.raises(LeanError, match="not Client"):
        Lean().wrap(httpx.Client(verify=False))
    with pytest.raises(LeanError, match="wrapped already"):
        Lean().wrap(Lean().wrap(client_for(model)))


def test_acomplete_answers_our_calls_and_refits(make_model):
    model = make_model(4_096, props=False).play(Call("recall", {"query": "letter"}), Say("Read."))
    send = client_for(model, openai.AsyncOpenAI).chat.completions.create
    response = asyncio.run(Lean().acomplete(send, chat_body("A long letter. " * 3_000)))
    assert (response["choices"][0]["message"]["content"], len(model.overflows)) == ("Read.", 1)


def test_leaving_the_block_closes(monkeypatch):
    closed = []
    monkeypatch.setattr(Lean, "close", lambda lean: closed.append(lean))
    with pytest.raises(ZeroDivisionError), Lean() as lean:
        raise ZeroDivisionError
    assert closed == [lean]
