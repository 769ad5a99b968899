"""OpenRouter cuts the middle out of a request that is too long for a small endpoint, and does not say so."""

from __future__ import annotations

from urllib.parse import urlsplit

from .values import Json, as_list, as_object, get

_PLUGIN = "context-compression"


def is_openrouter(base_url: str) -> bool:
    try:
        host = urlsplit(base_url).hostname or ""
    except ValueError:
        return False
    return f".{host}".endswith(".openrouter.ai")


def without_middle_out(request: Json) -> Json:
    """The request with that cut switched off, unless its sender chose either way. We can learn from a refusal.

    The switch goes into `extra_body`, the only way past an SDK, unless the request has plugins of its own outside it.
    """
    extra_body = as_object(request.get("extra_body"))
    whole = request | extra_body
    plugins = as_list(whole.get("plugins"))
    if "transforms" in whole or any(get(plugin, "id") == _PLUGIN for plugin in plugins):
        return request
    switch = {"plugins": [*plugins, {"id": _PLUGIN, "enabled": False}]}
    if "plugins" in request:
        return request | switch
    return {**request, "extra_body": extra_body | switch}
