"""Against a real llama.cpp server. Opt-in: CONTRIBUTING.md says how to run it."""

import os

import httpx
import pytest
from engine.simulated import prose

from hermes_lean.backends.helper_model import complete
from hermes_lean.backends.windows import Windows
from hermes_lean.core.settings import Endpoint
from hermes_lean.core.window.overflow import read_overflow
from hermes_lean.wire import FORMATS

URL = os.environ.get("LLAMA_CPP_URL", "").rstrip("/").removesuffix("/v1")
pytestmark = pytest.mark.skipif(not URL, reason="set LLAMA_CPP_URL to a running llama-server")

QUESTION = [{"role": "user", "content": "What is the weather in Oslo?"}]
TOOL = {"name": "weather", "description": "Look up the weather."}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
REQUESTS = {
    "chat_completions": (
        "/v1/chat/completions",
        {
            "messages": QUESTION,
            "tools": [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}],
            "max_tokens": 4,
        },
    ),
    "anthropic_messages": (
        "/v1/messages",
        {"messages": QUESTION, "tools": [TOOL | {"input_schema": SCHEMA}], "max_tokens": 4},
    ),
    "codex_responses": ("/v1/responses", {"input": QUESTION, "max_output_tokens": 16}),
}


@pytest.fixture(scope="module")
def server():
    with httpx.Client(base_url=URL, timeout=600, trust_env=False) as client:
        client.url = URL
        yield client


@pytest.fixture(scope="module")
def server_info():
    return Windows().server_info(URL, "m", "", local=True)


def too_long(window):
    talk = [
        {"role": role, "content": prose(window // 8, f"{role}{n}")} for n in range(8) for role in ("user", "assistant")
    ]
    return {"model": "m", "messages": [*talk, *QUESTION], "max_tokens": 4}


def test_the_probed_window_is_the_one_that_the_server_enforces(server, server_info):
    request = too_long(server_info.window)
    overflow = read_overflow(server.post("/v1/chat/completions", json=request).text)
    assert (server_info.source, overflow.window) == ("llama.cpp", server_info.window)
    assert overflow.prompt == server_info.count_tokens(request)


@pytest.mark.parametrize("api_mode", ["chat_completions", "anthropic_messages"])
def test_the_count_is_what_the_server_then_reports(server, server_info, api_mode):
    path, request = REQUESTS[api_mode]
    reply = FORMATS[api_mode].read_reply(server.post(path, json=request).json())
    assert server_info.count_tokens(request) == reply.usage.of_request and reply.cut_off


@pytest.mark.parametrize("api_mode", REQUESTS)
def test_a_stream_comes_through_the_proxy(server, start, api_mode):
    path, request = REQUESTS[api_mode]
    answer = start(server).http.post(path, json={"model": "m", "stream": True, **request}, timeout=600)
    assert answer.status_code == 200 and '"rounds":1' in answer.text


def test_a_window_that_was_set_too_large_costs_no_answer(server, server_info, start):
    proxy = start(server, settings={"window": server_info.window * 16})
    answer = proxy.http.post("/v1/chat/completions", json=too_long(server_info.window), timeout=600)
    assert answer.status_code == 200 and answer.json()["usage"]["prompt_tokens"] < server_info.window


def test_a_helper_model_answers():
    assert complete(Endpoint(True, f"{URL}/v1", "m", "", 600_000), "", {"messages": QUESTION, "stop": ["."]})
