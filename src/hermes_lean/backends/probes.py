"""Asks a model server for the window that it serves, which is often far below what the model was trained on."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from ..core.settings import is_local
from ..wire.values import Json, as_count, as_list, as_object, as_text, get
from .http_json import Unreachable, api_url, bearer, fetch_json

LLAMA_CPP = "llama.cpp"
LLAMA_SWAP = "llama-swap"
LM_STUDIO = "LM Studio"
MLX_LM = "mlx_lm"
OLLAMA = "Ollama"
OLLAMA_CLOUD = "Ollama's cloud"
OPENROUTER = "OpenRouter"
SGLANG = "SGLang"
VLLM = "vLLM"
_MODEL_LIST = "the model list"

_ADVICE = {
    LLAMA_CPP: "Or start llama-server with a larger --ctx-size; --parallel divides it among the slots.",
    LLAMA_SWAP: "Or give the model's command a larger --ctx-size in llama-swap's configuration.",
    LM_STUDIO: "Or load the model with a larger context length in LM Studio.",
    MLX_LM: "Or set `window` to what the model takes, since mlx_lm has no limit of its own.",
    OLLAMA: "Or start Ollama with a larger OLLAMA_CONTEXT_LENGTH; it ignores what a client asks for.",
    SGLANG: "Or start SGLang with a larger --context-length.",
    VLLM: "Or start vLLM with a larger --max-model-len.",
}
# Where an entry of a model list may state the window, and whose way that is. The first that is there counts.
_WINDOW_FIELDS = {
    ("meta", "n_ctx"): LLAMA_CPP,
    ("max_model_len",): VLLM,
    ("max_input_tokens",): "Anthropic",
    ("context_length",): _MODEL_LIST,
    ("context_window",): _MODEL_LIST,
    ("max_context_length",): _MODEL_LIST,
    ("metadata", "context_length"): _MODEL_LIST,
}
_ENGINES = {"vllm": VLLM, "sglang": SGLANG}  # which share that field, by the owner that each gives its models
_OLLAMA_NUM_CTX = re.compile(r"^num_ctx[ \t]+(\d{1,9})", re.MULTILINE)


@dataclass(frozen=True)
class ServerInfo:
    """What a server says about one of its models."""

    window: int | None  # None while the model is not loaded
    source: str
    supports_tools: bool | None = None
    supports_parallel_calls: bool | None = None  # Llama 3's template raises for a message with two calls
    count_tokens: Callable[[Json], int | None] | None = field(default=None, compare=False)
    # It is no gateway: it has this model loaded itself. And it is of a kind that stops when its client hangs up.
    runs_model: bool = field(default=False, compare=False)

    @property
    def advice(self) -> str:
        """How to make this server's window larger."""
        return _ADVICE.get(self.source, "")


def probe_server(base_url: str, model: str, api_key: str = "", timeout: float = 2.0) -> ServerInfo | None:
    """What the server says about the model's window; None where it is down or says nothing.

    `timeout` covers all its routes together, in seconds.
    """
    server = _Server(base_url.rstrip("/"), api_key, time.monotonic() + timeout)
    probes = (
        [_llama_cpp, _ollama, _lm_studio, _model_list] if is_local(base_url) else [_model_list, _llama_cpp, _ollama]
    )
    try:
        for probe in probes:
            if server_info := probe(server, model):
                return server_info
    except Unreachable:
        pass
    return None


@dataclass(frozen=True)
class _Server:
    base_url: str
    api_key: str = field(repr=False)
    deadline: float

    def fetch(self, route: str, body: object = None) -> Any:
        """A route under the server's root."""
        return self._fetch(self.base_url.removesuffix("/v1") + route, body)

    def fetch_api(self, route: str) -> Any:
        """A route of the API."""
        return self._fetch(f"{api_url(self.base_url)}/{route}", None)

    def _fetch(self, url: str, body: object) -> Any:
        headers = bearer(self.api_key)
        if "anthropic" in self.base_url and not self.api_key.startswith("sk-ant-oat"):
            headers = {"x-api-key": self.api_key}
        return fetch_json(url, {**headers, "anthropic-version": "2023-06-01"}, self.deadline - time.monotonic(), body)


def _llama_cpp(server: _Server, model: str) -> ServerInfo | None:
    properties = server.fetch("/props")
    if get(properties, "role") != "router":
        return _read_properties(properties, LLAMA_CPP)
    # One server in front of several models.
    properties = server.fetch(f"/props?autoload=false&model={quote(model)}")
    return _read_properties(properties, LLAMA_CPP) or ServerInfo(None, LLAMA_CPP)


def _llama_swap(server: _Server, model: str) -> ServerInfo | None:
    """llama-swap passes the question on to the model's own server, which it may first have to start."""
    try:
        return _read_properties(server.fetch(f"/props?model={quote(model)}"), LLAMA_SWAP)
    except Unreachable:
        return ServerInfo(None, LLAMA_SWAP)


def _read_properties(properties: Any, source: str) -> ServerInfo | None:
    settings = get(properties, "default_generation_settings")
    if not isinstance(settings, dict):
        return None
    template = as_object(get(properties, "chat_template_caps"))
    window = as_count(settings.get("n_ctx")) or None
    abilities = template.get("supports_tools"), template.get("supports_parallel_tool_calls")
    # Other servers imitate this route for the window's sake, but give no alias.
    runs_model = bool(properties.get("model_alias")) and not properties.get("is_sleeping")
    return ServerInfo(window, source, *abilities, runs_model=runs_model)


def _ollama(server: _Server, model: str) -> ServerInfo | None:
    is_hosted = server.base_url.removesuffix("/v1") == "https://ollama.com"
    running = [] if is_hosted else get(server.fetch("/api/ps"), "models")
    if not isinstance(running, list):
        return None
    shown = server.fetch("/api/show", {"model": model})
    abilities = get(shown, "capabilities")
    supports_tools = "tools" in abilities if isinstance(abilities, list) else None
    facts = as_object(get(shown, "model_info"))
    trained = next((as_count(value) for key, value in facts.items() if key.endswith(".context_length")), 0)
    tag = model.lower().rpartition(":")[2]
    if is_hosted or tag == "cloud" or tag.endswith("-cloud") or get(shown, "remote_host"):
        # Such a model is never loaded here, and is served with all the window that it was trained on.
        return ServerInfo(trained, OLLAMA_CLOUD, supports_tools) if trained else None
    window = as_count(get(_named(running, (model, f"{model}:latest"), "name", "model"), "context_length"))
    is_loaded = bool(window)
    # Until a model is loaded, only its Modelfile can say what will be served.
    configured = _OLLAMA_NUM_CTX.search(as_text(get(shown, "parameters")))
    if configured and not window:
        window = min(int(configured[1]), trained or int(configured[1]))
    return ServerInfo(window or None, OLLAMA, supports_tools, runs_model=is_loaded)


def _lm_studio(server: _Server, model: str) -> ServerInfo | None:
    listed = as_list(get(server.fetch("/api/v1/models"), "models"))
    models = [entry for entry in listed if get(entry, "loaded_instances") is not None]
    if not models:
        return _older_lm_studio(server, model)
    instances = [instance for entry in models for instance in as_list(get(entry, "loaded_instances"))]
    of_model = as_list(get(_named(models, (model,), "key", "id"), "loaded_instances"))
    instance = _named(instances, (model,), "id") or next(iter(of_model), None)
    return ServerInfo(as_count(get(get(instance, "config"), "context_length")) or None, LM_STUDIO)


def _older_lm_studio(server: _Server, model: str) -> ServerInfo | None:
    entry = _named(as_list(get(server.fetch("/api/v0/models"), "data")), (model,), "id")
    if not get(entry, "state"):
        return None
    return ServerInfo(as_count(get(entry, "loaded_context_length")) or None, LM_STUDIO)


def _model_list(server: _Server, model: str) -> ServerInfo | None:
    answer = server.fetch_api("models")
    models = as_list(get(answer, "data")) or as_list(answer)  # Together AI gives the bare list
    entry = _named(models, (model,), "id") or _named(models, (model.partition(":")[0],), "id")
    entry = entry or _named(models, (model,), "aliases")
    if any(get(listed, "owned_by") == LLAMA_SWAP for listed in models):
        return _read_entry(entry) or _llama_swap(server, model)
    if _is_mlx_lm(server, models):
        return ServerInfo(None, MLX_LM)
    if models and not entry:  # Anthropic lists neither aliases nor all its models, and resolves both here
        entry = server.fetch_api(f"models/{quote(model, safe='')}")
    if not get(entry, "id") and len(models) == 1:  # a server with one model answers to any name
        entry = models[0]
    return _read_entry(entry)


def _is_mlx_lm(server: _Server, models: list[Any]) -> bool:
    """It names itself nowhere, but lists its models with no owner, and has a route for its health."""
    has_its_fields = all(set(as_object(entry)) == {"id", "object", "created"} for entry in models)
    return bool(models) and has_its_fields and server.fetch("/health") == {"status": "ok"}


def _read_entry(entry: Any) -> ServerInfo | None:
    for path, source in _WINDOW_FIELDS.items():
        value = entry
        for key in path:
            value = get(value, key)
        if as_count(value):
            engine = _ENGINES.get(as_text(get(entry, "owned_by"))) if source == VLLM else None
            kind = OPENROUTER if get(entry, "top_provider") else engine or source
            return ServerInfo(value, kind, runs_model=bool(engine))
    return None


def _named(entries: list[Any], names: tuple[str, ...], *keys: str) -> Any:
    """The first entry that has one of these names under one of these keys, in any case."""
    wanted = {name.lower() for name in names}
    for entry in entries:
        for key in keys:
            value = get(entry, key)
            if any(as_text(name).lower() in wanted - {""} for name in as_list(value) or [value]):
                return entry
    return None
