"""The user's settings: their defaults, their allowed values, and what `auto` stands for."""

from __future__ import annotations

import difflib
import ipaddress
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar
from urllib.parse import urlsplit

from ..errors import SettingsError

SMALL_WINDOW = 32_768  # tokens; up to here a model is taken to be too small for the bridge
COMPACT_WINDOW = 131_072  # tokens; up to here, full schemas and guidance cost more room than they are worth
_LOCAL_PROVIDERS = {"ollama", "lmstudio", "llamacpp", "llama.cpp", "vllm", "local"}
_LOCAL_SUFFIXES = (".local", ".localhost", ".lan", ".internal", ".home.arpa", ".ts.net")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

Group = TypeVar("Group", "Settings", "Endpoint", "Semantic")


def _setting(default: Any, allowed: str, read: Callable[[Any], Any]) -> Any:
    """A field that users may set. `read` raises ValueError, TypeError or KeyError for a value that is not allowed."""
    return field(default=default, metadata={"allowed": allowed, "read": read})


def _choice(*options: str) -> Any:
    """One of some words, the first by default."""
    known = {option: option for option in options}
    if "on" in known:  # YAML reads a bare on or off as a truth value
        known |= {word: "on" if truth else "off" for word, truth in _TRUTH.items()}
    return _setting(options[0], " | ".join(options), lambda value: known[str(value).strip().lower()])


def _flag(default: bool) -> Any:
    return _setting(default, "true | false", lambda value: _TRUTH[str(value).strip().lower()])


def _number(default: float | None, kind: type[int] | type[float], low: float, high: float = math.inf) -> Any:
    def read(value: Any) -> float:
        number = kind(str(value))
        if not low <= number <= high or math.isinf(number):
            raise ValueError(value)
        return number

    span = f"of at least {low}" if math.isinf(high) else f"from {low} to {high}"
    return _setting(default, f"{'a whole number' if kind is int else 'a number'} {span}", read)


def _text(default: str = "") -> Any:
    return _setting(default, "text", str.strip)


def _names(value: Any) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        raise TypeError(value)
    return tuple(filter(None, map(str.strip, names)))


def _url(value: Any) -> str:
    url = str.strip(value)
    if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
        raise ValueError(value)
    return url


@dataclass(frozen=True)
class Endpoint:
    """An optional helper model on an OpenAI-compatible server."""

    enabled: bool = _flag(False)
    base_url: str = _setting("", "an http:// or https:// URL", _url)
    model: str = _text()
    api_key_env: str = _text()
    timeout_ms: int = _number(1_500, int, 1, 600_000)


@dataclass(frozen=True)
class Semantic:
    """Search by meaning, with a local embedding model."""

    enabled: bool = _flag(False)
    model: str = _text("Xenova/all-MiniLM-L6-v2")


@dataclass(frozen=True)
class Settings:
    """Every setting. docs/configuration.md explains each."""

    loading: str = _choice("auto", "native", "bridge")
    detail: str = _choice("auto", "compact", "full")
    confidence_threshold: float = _number(0.90, float, 0, 1)
    floor_toolsets: tuple[str, ...] = _setting((), "a list of toolset names", _names)
    window: int | None = _number(None, int, 2_048)
    answer_tokens: int | None = _number(None, int, 256)
    cache_seconds: int | None = _number(None, int, 0)
    read_ahead: str = _choice("auto", "on", "off")
    assist: str = _choice("auto", "on", "off")
    auto_recall: bool = _flag(True)
    earlier_sessions: bool = _flag(True)
    retention_days: int | None = _number(None, int, 1)
    classifier: Endpoint = field(default=Endpoint())
    summary: Endpoint = field(default=Endpoint(timeout_ms=120_000))
    semantic: Semantic = field(default=Semantic())

    def loading_for(self, local: bool, window: int) -> str:
        if self.loading != "auto":
            return self.loading
        return "native" if local or window <= SMALL_WINDOW else "bridge"

    def detail_for(self, local: bool, window: int) -> str:
        if self.detail != "auto":
            return self.detail
        return "compact" if local or window <= COMPACT_WINDOW else "full"


def read_settings(values: object) -> tuple[Settings, list[str]]:
    """The settings with a default in place of each wrong value, and a message for each of those."""
    problems: list[str] = []
    settings = _read_section(Settings(), values, "", problems)
    if settings.classifier.enabled and not (settings.classifier.base_url and settings.classifier.model):
        problems.append("classifier.enabled needs classifier.base_url and classifier.model")
        settings = replace(settings, classifier=Endpoint())
    return settings, problems


def strict_settings(values: object) -> Settings:
    """The settings, or `SettingsError` where one is wrong."""
    settings, problems = read_settings(values)
    if problems:
        raise SettingsError("; ".join(problems))
    return settings


def _read_section(defaults: Group, values: object, prefix: str, problems: list[str]) -> Group:
    known = {spec.name: spec for spec in fields(defaults)}
    if not isinstance(values, Mapping):
        if values is not None:
            problems.append(f"{prefix[:-1] or 'settings'} is {values!r}; allowed: a mapping of {', '.join(known)}")
        return defaults
    changes: dict[str, Any] = {}
    for written, value in values.items():
        key = str(written).strip().lower()
        if key not in known:
            near = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean {near[0]}?" if near else f"allowed: {', '.join(known)}"
            problems.append(f"{prefix}{written} is not a setting; {advice}")
        elif not known[key].metadata:
            changes[key] = _read_section(getattr(defaults, key), value, f"{prefix}{key}.", problems)
        elif value is not None:
            try:
                changes[key] = known[key].metadata["read"](value)
            except (ValueError, TypeError, KeyError):
                problems.append(f"{prefix}{key} is {value!r}; allowed: {known[key].metadata['allowed']}")
    return replace(defaults, **changes)


def is_local(base_url: str, provider: str = "") -> bool:
    """Whether the model runs on this machine or the user's own network."""
    try:
        host = urlsplit(base_url if "//" in base_url else f"//{base_url}").hostname or ""
    except ValueError:
        return False
    if not host:
        return provider.lower() in _LOCAL_PROVIDERS
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)
