"""Chooses the model server and the model of a run."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ..backends.http_json import Unreachable, api_url, bearer, fetch_json, is_same_server
from ..core.settings import is_local
from ..errors import LeanError
from ..proxy.upstream import checked_url
from ..wire.values import as_list, as_text, get
from .recipe import Configured, data_file

_ANSWER_SECONDS = 10  # for a server that was named; a busy one is slow
_KEY_VARIABLE = "HERMES_LEAN_API_KEY"  # for the server of --upstream
_SDK_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")  # an agent sends these by itself
_NO_KEY = "none"  # agents do not start without one
_LOOK_SECONDS = 2  # for each usual port, where a closed one refuses at once


@dataclass(frozen=True)
class Target:
    """Where a run's requests go."""

    api: str
    model: str  # empty where the agent chooses by itself
    keeps_provider: bool  # the agent's own provider serves, with its settings
    found: str = ""  # the kind of server, where it was found on its usual port
    api_key: str = field(default=_NO_KEY, repr=False)  # for a provider that we add
    is_foreign: bool = False  # the agent's own keys were not given for this server


def choose_target(flag: str, asked_model: str, configured: Configured, *, needs_model: bool) -> Target:
    """The server of `--upstream`, else that of the agent's config, else a local one on its usual port."""
    model = asked_model or (configured.model if configured.model_is_named else "")
    if configured.upstream and (not flag or api_url(checked_url(flag)) == configured.upstream):
        api = checked_url(configured.upstream, "the model server in the agent's config")
        _models_of(api, "the agent's config", "")
        return Target(api, model or configured.model, keeps_provider=True)

    found = ""
    api_key = ""
    if flag:
        api = api_url(checked_url(flag))
        api_key = os.environ.get(_KEY_VARIABLE, "")
    elif configured.unknown_server:
        raise LeanError(f"{configured.unknown_server}, or pass --upstream URL")
    else:
        found, api, models = local_server()
    is_own = bool(configured.upstream) and is_same_server(configured.upstream, api)
    has_other_keys = api_key or any(_is_anothers(os.environ.get(name, ""), api) for name in _SDK_KEYS)
    is_foreign = bool(found or configured.upstream or configured.signs_in or has_other_keys) and not is_own
    are_local = bool(configured.upstream) and is_local(configured.upstream) and is_local(api)
    keeps_provider = (is_own or are_local) and not api_key
    if flag:
        if not (api_key or (is_foreign and (keeps_provider or configured.uses_openai_key)) or configured.signs_in):
            api_key = _openai_key_for(api)
        models = _models_of(api, "--upstream", api_key)
    if not model and (configured.model in models or not models):
        model = configured.model
    if not model and needs_model:
        if not models:
            raise LeanError(f"the server at {api} lists no model; name one with --model")
        model = models[0]
    return Target(api, model, keeps_provider, found, api_key or _NO_KEY, is_foreign)


def usual_servers() -> dict[str, str]:
    """The address that each kind of local server has by default."""
    return data_file("_servers")


def _openai_key_for(api: str) -> str:
    """OPENAI_API_KEY, unless the environment or the key itself says that it is for another server."""
    key = os.environ.get("OPENAI_API_KEY", "")
    if its_server := os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE"):
        return key if is_same_server(its_server, api) else ""
    return "" if _is_anothers(key, api) else key


def _is_anothers(key: str, api: str) -> bool:
    """Whether the form of a key shows that a provider other than `api` issued it."""
    providers = [provider for provider in data_file("_providers").values() if "key_form" in provider]
    issuers = [provider["url"] for provider in providers if re.match(provider["key_form"], key)]
    return any(not is_same_server(issuer, api) for issuer in issuers)


def local_server() -> tuple[str, str, list[str]]:
    """The kind, the address and the models of the first local server that lists any."""
    servers = usual_servers()
    for kind, api in servers.items():
        try:
            models = _listed(api, "", _LOOK_SECONDS)
        except Unreachable:
            continue
        if models:
            return kind, api, models
    tried = ", ".join(f"{urlsplit(api).port} ({kind})" for kind, api in servers.items())
    raise LeanError(
        f"no model server is named, and no local one lists a model on port {tried}. Start one, or pass --upstream URL"
    )


def _models_of(api: str, source: str, api_key: str) -> list[str]:
    try:
        return _listed(api, api_key, _ANSWER_SECONDS)
    except Unreachable as error:
        raise LeanError(
            f"the model server at {api}, from {source}, does not answer: {error}. Start it, or pass another --upstream"
        ) from None


def _listed(api: str, api_key: str, seconds: float) -> list[str]:
    """The chat models that a server lists; none where it answers with anything else."""
    entries = as_list(get(fetch_json(f"{api}/models", bearer(api_key), seconds), "data"))
    names = (as_text(get(entry, "id")) for entry in entries)
    return [name for name in names if name and "embed" not in name.lower()]
