"""Asks a model server for the window that it serves, which is often far below what the model was trained on."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from ..core.settings import is_local
from ..wire.values import as_count, as_list, as_text, get
from .http_json import Unreachable, fetch_json

LLAMA_CPP = "llama.cpp"
OLLAMA = "Ollama"
VLLM = "vLLM"
_ADVICE = {
    "llama.cpp": "Or start llama-server with a larger --ctx-size; --parallel divides it among the slots.",
    OLLAMA: "Or start Ollama with a larger OLLAMA_CONTEXT_LENGTH; it ignores what a client asks for.",
    "LM Studio": "Or load the model with a larger context length in LM Studio.",
    "vLLM": "Or start vLLM with a larger --max-model-len.",
}
_MODEL_LIST_KEYS = {"max_model_len": "vLLM", "max_input_tokens": "Anthropic", "context_length": "the model list"}

Fetch = Callable[..., Any]


@dataclass(frozen=True)
class ServerInfo:
    window: int | None  # None while the model is not loaded
    source: str
    supports_tools: bool | None = None

    @property
    def advice(self) -> str:
        return _ADVICE.get(self.source, "")


def probe_server(base_url: str, model: str, api_key: str = "", timeout: float = 2.0) -> ServerInfo | None:
    """None where the server is down or says nothing about its window. `timeout` covers all its routes together."""
    base = base_url.rstrip("/")
    root, deadline = base.removesuffix("/v1"), time.monotonic() + timeout
    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    if "anthropic" in root and not api_key.startswith("sk-ant-oat"):
        headers = {"x-api-key": api_key}

    def fetch(route: str, body: object = None) -> Any:
        return fetch_json(
            root + route, {**headers, "anthropic-version": "2023-06-01"}, deadline - time.monotonic(), body
        )

    probes = (
        (_llama_cpp, _ollama, _lm_studio, _model_list) if is_local(base_url) else (_model_list, _llama_cpp, _ollama)
    )
    try:
        return next((server_info for probe in probes if (server_info := probe(fetch, model))), None)
    except Unreachable:
        return None


def _llama_cpp(fetch: Fetch, model: str) -> ServerInfo | None:
    properties = fetch("/props")
    if get(properties, "role") == "router":  # one server in front of several models
        properties = fetch(f"/props?autoload=false&model={quote(model)}") or {"default_generation_settings": {}}
    settings = get(properties, "default_generation_settings")
    if not isinstance(settings, dict):
        return None
    supports_tools = get(get(properties, "chat_template_caps"), "supports_tools")
    return ServerInfo(as_count(settings.get("n_ctx")) or None, "llama.cpp", supports_tools)


def _ollama(fetch: Fetch, model: str) -> ServerInfo | None:
    running = get(fetch("/api/ps"), "models")
    if not isinstance(running, list):
        return None
    loaded = _named(running, (model, f"{model}:latest"), "name", "model")
    shown = fetch("/api/show", {"model": model})
    # `model_info` holds the training maximum. Only a Modelfile's own value says what will be served.
    configured = re.search(r"^num_ctx\s+(\d{1,9})", as_text(get(shown, "parameters")), re.MULTILINE)
    window = as_count(get(loaded, "context_length")) or (int(configured[1]) if configured else None)
    abilities = get(shown, "capabilities")
    return ServerInfo(window, OLLAMA, "tools" in abilities if isinstance(abilities, list) else None)


def _lm_studio(fetch: Fetch, model: str) -> ServerInfo | None:
    models = [
        entry for entry in as_list(get(fetch("/api/v1/models"), "models")) if get(entry, "loaded_instances") is not None
    ]
    if not models:
        older = _named(as_list(get(fetch("/api/v0/models"), "data")), (model,), "id")
        return (
            ServerInfo(as_count(get(older, "loaded_context_length")) or None, "LM Studio")
            if get(older, "state")
            else None
        )
    instances = [instance for entry in models for instance in as_list(get(entry, "loaded_instances"))]
    of_model = as_list(get(_named(models, (model,), "key", "id"), "loaded_instances"))
    instance = _named(instances, (model,), "id") or next(iter(of_model), None)
    return ServerInfo(as_count(get(get(instance, "config"), "context_length")) or None, "LM Studio")


def _model_list(fetch: Fetch, model: str) -> ServerInfo | None:
    models = as_list(get(fetch("/v1/models"), "data"))
    entry = _named(models, (model,), "id") or _named(models, (model.partition(":")[0],), "id")
    entry = entry or (models[0] if len(models) == 1 else None)
    if window := as_count(get(get(entry, "meta"), "n_ctx")):
        return ServerInfo(window, "llama.cpp")
    for key, source in _MODEL_LIST_KEYS.items():
        if window := as_count(get(entry, key)):
            return ServerInfo(window, "OpenRouter" if get(entry, "top_provider") else source)
    return None


def _named(entries: list[Any], names: tuple[str, ...], *keys: str) -> Any:
    return next((entry for entry in entries if any(get(entry, key) in names for key in keys)), None)
