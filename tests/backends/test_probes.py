import threading

import pytest
from rig import Fail

from hermes_lean.backends.probes import ServerInfo, probe_server

MLX_LIST = {"/v1/models": {"data": [{"id": "m", "object": "model", "created": 1}]}}
OLLAMA_SHOW = {"model_info": {"qwen3.context_length": 131_072}, "capabilities": ["completion", "tools"]}


def listing(entry):
    return {"/v1/models": {"data": [{"id": "another", "context_length": 4_096}, entry]}}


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
        (listing({"id": "m", "owned_by": "sglang", "max_model_len": 40_960}), ServerInfo(40_960, "SGLang")),
        (MLX_LIST | {"/health": {"status": "ok"}}, ServerInfo(None, "mlx_lm")),
        (MLX_LIST, None),
        ({"/v1/models": {"data": [{"id": "m", "max_input_tokens": 200_000}]}}, ServerInfo(200_000, "Anthropic")),
        (listing({"id": "m", "context_window": 32_768}), ServerInfo(32_768, "the model list")),
        (
            listing({"id": "m-2411", "aliases": ["m"], "max_context_length": 32_768}),
            ServerInfo(32_768, "the model list"),
        ),
        ({"/v1/models": [{"id": "M", "context_length": 32_768}, {"id": "n"}]}, ServerInfo(32_768, "the model list")),
        (
            listing({"id": "m-20260101"}) | {"/v1/models/m": {"id": "m-20260101", "max_input_tokens": 200_000}},
            ServerInfo(200_000, "Anthropic"),
        ),
        (
            listing({"id": "m", "owned_by": "llama-swap", "context_length": 24_576}),
            ServerInfo(24_576, "the model list"),
        ),
        (listing({"id": "m", "owned_by": "llama-swap"}), None),
        ({"/api/ps": {"models": [{"name": "M:latest", "context_length": 16_384}]}}, ServerInfo(16_384, "Ollama")),
        (
            {"/api/ps": {"models": []}, "/api/show": OLLAMA_SHOW | {"parameters": "num_ctx 999999"}},
            ServerInfo(131_072, "Ollama", True),
        ),
        (
            {"/api/ps": {"models": []}, "/api/show": OLLAMA_SHOW | {"remote_host": "https://ollama.com:443"}},
            ServerInfo(131_072, "Ollama's cloud", True),
        ),
        ({"/v1/models": {"data": [{"id": "m", "meta": {"n_ctx_train": 262_144}}]}}, None),
        ({"/props": ["unexpected"], "/api/ps": Fail(500), "/v1/models": {"data": [None, 7]}}, None),
    ],
)
def test_the_served_window_is_found_and_never_the_trained_one(make_model, routes, server_info):
    assert probe_server(make_model(props=False, routes=routes).url, "m") == server_info


@pytest.mark.parametrize(
    ("name", "window"), [("big:120b-cloud", 131_072), ("big:Cloud", 131_072), ("cloud-7b:q4", None)]
)
def test_ollamas_cloud_models_are_told_by_their_tag(make_model, name, window):
    server = make_model(props=False, routes={"/api/ps": {"models": []}, "/api/show": OLLAMA_SHOW})
    assert probe_server(server.url, name).window == window


def test_a_model_list_under_another_version_is_found(make_model):
    server = make_model(props=False, routes={"/paas/v4/models": {"data": [{"id": "m", "context_length": 128_000}]}})
    assert probe_server(f"{server.root}/paas/v4/", "m").window == 128_000


def test_llama_swap_is_asked_about_the_model_which_may_still_be_loading(make_model):
    loaded = threading.Event()

    def properties(_):
        loaded.wait(10)
        return {"default_generation_settings": {"n_ctx": 24_576}}

    routes = listing({"id": "org/m", "owned_by": "llama-swap"}) | {"/props?model=org/m": properties}
    server = make_model(props=False, routes=routes)
    assert probe_server(server.url, "org/m", timeout=1) == ServerInfo(None, "llama-swap")
    loaded.set()
    assert probe_server(server.url, "org/m") == ServerInfo(24_576, "llama-swap")
