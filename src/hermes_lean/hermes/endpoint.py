"""The model server that a profile is configured for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..wire.openrouter import is_openrouter
from ..wire.values import Json, without
from .config import names, section, whole_number

_LM_STUDIO = ("lmstudio", "lm-studio", "lm_studio")
_URL_KEYS = ("base_url", "api_base", "api", "url")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True)
class Model:
    """The model of one request, as Hermes names it to a plugin."""

    name: str
    base_url: str
    provider: str


@dataclass(frozen=True)
class ModelEndpoint:
    """The default model and its server, as config.yaml describes them."""

    model: str
    provider: str
    base_url: str  # empty where Hermes knows it from the provider's name
    api_mode: str  # likewise
    context_length: int | None
    api_key: str = field(repr=False)

    @property
    def local(self) -> bool:
        from ..core.settings import is_local  # late, since every start of Hermes imports this module

        return is_local(self.base_url, self.provider)

    @property
    def is_lm_studio(self) -> bool:
        return self.provider in _LM_STUDIO


def read_endpoint(config: Json, environment: Mapping[str, str]) -> ModelEndpoint:
    """Reads the endpoint from a profile's config. Hermes' own resolver needs credentials, and would refresh them."""
    model = section(config, "model") or {"default": config.get("model")}
    provider = str(model.get("provider") or config.get("provider") or "auto").strip().lower()
    named = _named_provider(config, provider.removeprefix("custom:"))
    # An earlier choice of model may have left its server and key behind. Hermes then uses neither.
    own_url = str(model.get("base_url") or "").rstrip("/")
    named_url = next((str(named[key]).rstrip("/") for key in _URL_KEYS if named.get(key)), own_url)
    if own_url and (named_url != own_url or (provider == "openrouter" and not is_openrouter(own_url))):
        model = without(model, "base_url", "api_key", "key_env", "api_key_env")

    def first(*keys: str) -> str:
        """The first of these keys that the model or else its provider sets, with each `${NAME}` filled in."""
        for place in (model, named):
            for key in keys:
                if place.get(key):
                    return _VARIABLE.sub(lambda match: environment.get(match[1], ""), str(place[key])).strip()
        return ""

    base_url = first(*_URL_KEYS) or str(config.get("base_url") or "")
    if not base_url and provider in _LM_STUDIO:
        base_url = environment.get("LM_BASE_URL") or "http://127.0.0.1:1234/v1"
    if not base_url and provider in ("custom", "auto"):
        base_url = environment.get("CUSTOM_BASE_URL") or environment.get("OPENAI_BASE_URL", "")
    name = first("default", "model", "default_model") or str(model.get("name") or "")
    window = first("context_length") or section(named, "models", name).get("context_length")
    return ModelEndpoint(
        model=name,
        provider=provider,
        base_url=base_url,
        api_mode=first("api_mode", "transport"),
        context_length=whole_number(window or config.get("context_length")) or None,
        api_key=first("api_key") or environment.get(first("key_env", "api_key_env"), ""),
    )


def _named_provider(config: Json, name: str) -> Json:
    """The provider's entry under `providers` or in the older list `custom_providers`, or an empty one."""
    for key, entry in section(config, "providers").items():
        if isinstance(entry, dict) and name in (_slug(key), _slug(entry.get("name"))):
            return entry
    for entry in names(config, "custom_providers"):
        if isinstance(entry, dict) and name == _slug(entry.get("name")):
            return entry
    return {}


def _slug(name: object) -> str:
    return str(name).strip().lower().replace(" ", "-")
