import pytest
from rig import Fail

from hermes_lean.backends.probes import ServerInfo, probe_server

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
