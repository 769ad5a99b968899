import base64
import json
from dataclasses import replace

import pytest
from engine.simulated import Agent, prose, read, work
from hypothesis import given
from hypothesis import strategies as st
from rig import Call, Fail

from hermes_lean.backends.probes import ServerInfo, probe_server
from hermes_lean.backends.windows import HostWindow, Windows, with_window
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Settings
from hermes_lean.core.tokens import estimate
from hermes_lean.core.window.overflow import Overflow, read_overflow

LLAMA_CPP = {"type": "exceed_context_size_error", "message": "too long", "n_prompt_tokens": 33056, "n_ctx": 32768}
OLLAMA_SHOW = {"model_info": {"qwen3.context_length": 131_072}, "capabilities": ["completion", "tools"]}


@pytest.mark.parametrize(
    ("routes", "server_info"),
    [
        (
            {
                "/props": {
                    "default_generation_settings": {"n_ctx": 8_192},
                    "chat_template_caps": {"supports_tools": False},
                }
            },
            ServerInfo(8_192, "llama.cpp", False),
        ),
        (
            {"/api/ps": {"models": [{"name": "m:latest", "context_length": 4_096}]}, "/api/show": OLLAMA_SHOW},
            ServerInfo(4_096, "Ollama", True),
        ),
        ({"/api/ps": {"models": []}, "/api/show": OLLAMA_SHOW}, ServerInfo(None, "Ollama", True)),
        (
            {"/api/ps": {"models": []}, "/api/show": {"parameters": "top_k 20\nnum_ctx   16384"}},
            ServerInfo(16_384, "Ollama"),
        ),
        (
            {"/api/v1/models": {"models": [{"key": "m", "max_context_length": 262_144, "loaded_instances": []}]}},
            ServerInfo(None, "LM Studio"),
        ),
        (
            {
                "/api/v1/models": {
                    "models": [{"key": "m", "loaded_instances": [{"config": {"context_length": 12_000}}]}]
                }
            },
            ServerInfo(12_000, "LM Studio"),
        ),
        (
            {"/v1/models": {"data": [{"id": "other", "max_model_len": 1}, {"id": "m", "max_model_len": 32_768}]}},
            ServerInfo(32_768, "vLLM"),
        ),
        (
            {
                "/v1/models": {
                    "data": [{"id": "m", "context_length": 200_000, "top_provider": {"context_length": 32_000}}]
                }
            },
            ServerInfo(200_000, "OpenRouter"),
        ),
        ({"/v1/models": {"data": [{"id": "m", "max_input_tokens": 200_000}]}}, ServerInfo(200_000, "Anthropic")),
        ({"/v1/models": {"data": [{"id": "m", "meta": {"n_ctx_train": 262_144}}]}}, None),
        ({"/props": ["unexpected"], "/api/ps": Fail(500), "/v1/models": {"data": [None, 7]}}, None),
    ],
)
def test_the_served_window_is_found_and_never_the_trained_one(make_model, routes, server_info):
    assert probe_server(make_model(props=False, routes=routes).url, "m") == server_info


def test_an_unloaded_model_is_unknown_and_is_asked_about_again(make_model):
    listed = {"key": "m", "loaded_instances": []}
    server, windows = make_model(props=False, routes={"/api/v1/models": {"models": [listed]}}), Windows()

    def context():
        return with_window(
            RequestContext(0), windows.server_info(server.url, "m", "", local=True), HostWindow(131_072, "model data")
        )

    assert "unknown until LM Studio has loaded" in context().window_source and context().window < 131_072
    listed["loaded_instances"].append({"config": {"context_length": 24_000}})
    assert context().window == 24_000


@pytest.mark.parametrize(
    ("setting", "server_info", "host_window", "window"),
    [
        (16_384, 8_192, HostWindow(64_000), 16_384),
        (None, 8_192, HostWindow(131_072, configured=True), 8_192),
        (None, 131_072, HostWindow(32_768, configured=True), 32_768),
        (None, 131_072, HostWindow(64_000), 131_072),
        (None, None, HostWindow(200_000), 200_000),
    ],
)
def test_which_window_counts(setting, server_info, host_window, window):
    context = RequestContext(0, settings=Settings(window=setting))
    assert with_window(context, server_info and ServerInfo(server_info, "llama.cpp"), host_window).window == window


@pytest.mark.parametrize(
    ("error", "overflow"),
    [
        (json.dumps({"error": LLAMA_CPP}), Overflow(32_768, 33_056)),
        (str({"error": LLAMA_CPP}), Overflow(32_768, 33_056)),
        (json.dumps({"error": {"message": json.dumps({"error": LLAMA_CPP})}}), Overflow(32_768, 33_056)),
        (
            "maximum context length is 8192 tokens. "
            "You requested 70000 tokens (4464 in the messages, 65536 in the completion)",
            Overflow(8_192, 4_464),
        ),
        (
            "maximum context length is 8192 tokens. "
            "You requested 4000 output tokens and your prompt contains at least 4193 input tokens",
            Overflow(8_192),
        ),
        ("max_tokens=65536 cannot be greater than max_model_len=max_total_tokens=32768", Overflow(32_768)),
        (
            "context_length_exceeded: the configured limit of 272,000 tokens. Your messages resulted in 280,011 tokens",
            Overflow(272_000, 280_011),
        ),
        ("prompt is too long: 213462 tokens > 200000 maximum", Overflow(200_000, 213_462)),
        ("input length and `max_tokens` exceed context limit: 190000 + 21333 > 200000", Overflow(200_000, 190_000)),
        (
            "maximum context length is 32768 tokens (30000 of text input, 2000 of tool input, 4000 in the output)",
            Overflow(32_768, 32_000),
        ),
        ("Input length 140000 exceeds the maximum allowed input length of 131072", Overflow(131_072, 140_000)),
        ("the prompt is longer than the context length", Overflow()),
        ("max_tokens: 65536 > 8192, which is the maximum allowed number of output tokens", Overflow(cap=8_192)),
        ("failed to parse grammar", None),
        ("Rate limit reached: 30000 tokens per minute", None),
    ],
)
def test_overflow_errors_are_read(error, overflow):
    assert read_overflow(error) == overflow


@given(
    st.lists(
        st.sampled_from(
            ["n_ctx", '": ', "maximum context length is ", "9" * 5_000, "0", ",", "٣", "prompt is too long: "]
        )
        | st.text()
    )
)
def test_any_error_text_gives_sane_numbers_or_nothing(pieces):
    overflow = read_overflow("".join(pieces))
    assert overflow is None or ((overflow.window == 0 or overflow.window >= 256) and overflow.prompt >= 0)


def test_a_stated_limit_is_learned_and_survives_a_restart():
    agent = Agent(window=131_072)
    work(agent, 55)
    agent.history.append(("user", "go on"))
    agent.prepare()
    assert agent.conversation.learn_from_error(json.dumps({"error": LLAMA_CPP}))
    agent.restart()
    retried = agent.prepare()
    assert retried.tokens < 20_000 and retried.tokens + retried.output_cap <= 32_768


@pytest.mark.parametrize(
    "error",
    [
        "max_tokens: 65536 > 8192, which is the maximum",
        "maximum context length is 8192 tokens (2500 in the messages, 65536 in the completion)",
    ],
)
def test_an_oversized_cap_is_lowered_and_no_history_is_dropped(error):
    agent = Agent(window=131_072)
    work(agent, 3)
    agent.history.append(("user", "go on"))
    refused = agent.prepare()
    assert agent.conversation.learn_from_error(error)
    assert agent.prepare().prompt == refused.prompt and agent.requests[-1].output_cap <= 8_192


def test_refitting_gives_up_in_the_end():
    agent = Agent(window=131_072)
    agent.turn("hello")
    assert [agent.conversation.learn_from_error("exceeds the context window") for _ in range(3)] == [True, True, False]


def test_silent_truncation_is_noticed_from_usage():
    agent = Agent(window=131_072, truncates_silently=True, window_advice="Raise OLLAMA_CONTEXT_LENGTH.")
    agent.count = lambda request: min(request.tokens, 3_900)
    work(agent, 14)
    (notice,) = agent.conversation.take_notices()
    assert "4,096" in notice and "OLLAMA_CONTEXT_LENGTH" in notice
    assert all(request.tokens + request.output_cap <= 4_096 for request in agent.requests[-8:])


@pytest.mark.parametrize("factor", [0.6, 1.0, 1.25, 2.0])
def test_counts_follow_the_servers_tokenizer(factor):
    agent = Agent(window=16_384, truncates_silently=factor >= 1)
    agent.count = lambda request: int(request.tokens * factor)
    work(agent, 50)
    assert all(agent.count(request) + request.output_cap <= 16_384 for request in agent.requests[1:])
    assert max(map(agent.count, agent.requests)) > 16_384 * 0.6 and not agent.conversation.take_notices()


@pytest.mark.parametrize("tokens_a_letter", [0.4, 1.5])
def test_a_result_in_another_script_fits_whatever_the_vocabulary_makes_of_it(tokens_a_letter):
    def count(request):
        letters = sum(not char.isascii() for char in request.prompt)
        return int((len(request.prompt) - letters) / 4 + letters * tokens_a_letter)

    agent = Agent()
    agent.count = count
    work(agent, 5)
    hindi = [
        (Call("read_file", {"path": "a"}), "आज मौसम बहुत अच्छा है और हम बाहर जाएंगे\n" * lines)
        for lines in (110, 60, 300, 110)
    ]
    agent.turn("Read them.", *hindi)
    assert all(count(request) + request.output_cap <= 8_192 for request in agent.requests)
    assert (hindi[-1][1] == agent.requests[-1].result(hindi[-1][0])) == (tokens_a_letter < 1)


def test_a_model_switch_refits_and_changes_the_loading_mode():
    agent = Agent(window=200_000, local=False, model="large")
    agent.turn("hello")
    work(agent, 30)
    agent.context = replace(agent.context, window=8_192, local=True, model="small")
    request = agent.turn("go on", read(99))
    assert (
        request.tokens + request.output_cap <= 8_192 and "use_tool" not in request.tools and not request.unoffered_calls
    )


def test_images_cost_the_same_whatever_their_bytes():
    def cost(size):
        agent = Agent()
        url = f"data:image/png;base64,{base64.b64encode(bytes(size)).decode()}"
        agent.turn([{"type": "text", "text": "look"}, {"type": "image_url", "image_url": {"url": url}}])
        return agent.records[0].sent

    assert cost(1_000) == cost(900_000) < 3_000


@pytest.mark.parametrize(
    ("text", "counted"),
    [  # as the o200k vocabulary counts them
        ("今天的会议主要讨论了新产品的发布计划，以及如何在有限的预算内提高用户的满意度。" * 100, 2400),
        (
            "The committee met on Tuesday to review the budget, and agreed that the repairs could wait until spring. "
            * 20,
            401,
        ),
        (
            "def total(rows):\n    return sum(row.price * row.count for row in rows if row.price is not None)\n\n" * 20,
            460,
        ),
        (
            json.dumps([{"id": 1_000 + n, "name": "Widget", "price": 9.5, "tags": ["new", "sale"]} for n in range(40)]),
            1241,
        ),
    ],
    ids=["chinese", "english", "code", "json"],
)
def test_the_estimate_is_near_a_real_tokenizer(text, counted):
    assert estimate(text) == pytest.approx(counted, rel=0.15)


def test_a_huge_text_is_estimated_from_samples():
    assert estimate(prose(2_400) * 500) == pytest.approx(estimate(prose(2_400)) * 500, rel=0.03)
