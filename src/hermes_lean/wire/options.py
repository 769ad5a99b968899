"""What a request in any format asks of the server: the form of its reply, and how long to keep its prefix."""

from __future__ import annotations

from .values import Json, as_list, as_text, get

_MARKED_MESSAGES = 4  # the latest; Anthropic allows four markers, and clients move them along with the history


def wants_json(request: Json) -> bool:
    """Whether all of the reply's text has to be one JSON document."""
    formats = [request.get("response_format"), request.get("output_format")]
    formats += [get(request.get(key), "format") for key in ("text", "output_config")]
    return any(get(written, "type") in ("json_object", "json_schema") for written in formats)


def allows_parallel_calls(request: Json) -> bool:
    """Whether the reply may have more than one call."""
    is_disabled = get(request.get("tool_choice"), "disable_parallel_tool_use")
    return request.get("parallel_tool_calls") is not False and not is_disabled


def marked_lifetimes(request: Json) -> set[str]:
    """The `ttl` of each of the request's `cache_control` markers, which is empty where a marker has none."""
    messages = as_list(request.get("messages"))
    messages = [*messages[:1], *messages[-_MARKED_MESSAGES:]]
    blocks = [block for message in messages for block in as_list(get(message, "content"))]
    holders = [request, *as_list(request.get("system")), *as_list(request.get("tools"))[-1:], *messages, *blocks]
    markers = filter(None, (get(holder, "cache_control") for holder in holders))
    return {as_text(get(marker, "ttl")) for marker in markers}
