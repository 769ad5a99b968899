"""How a line for the user reaches them, and is kept from the model.

Where Hermes can post a message for a plugin, that is used. Elsewhere the line goes below the answer. Later releases
store it with the answer, and a client of the API server sends it back, so it is taken out of each request again.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...wire import FORMATS
from ...wire.values import Json, get

_SIGN = "ⓘ hermes-lean: "  # a model never sees it, and so does not write it
_BELOW_ANSWER = re.compile(rf"\n(?:\n{_SIGN}.*)+\Z")


def written(notices: Iterable[str]) -> str:
    """The notices as the user sees them, one to a line."""
    return "\n".join(_SIGN + " ".join(text.splitlines()) for text in notices)


def post(plugin_context: Any, text: str) -> bool:
    """Shows the text in the conversation that this thread works for, outside its history. False where it cannot."""
    if not hasattr(plugin_context, "post_message"):
        return False
    message = plugin_context.post_message(text)
    has_viewer = get(message.result, "delivered") is not False
    return bool((message.ok and has_viewer) or message.pending)  # one that is pending still arrives


def without_notices(request: Json) -> Json:
    """A copy of the request in which no answer has our notices below it."""
    histories = {wire_format.key for wire_format in FORMATS.values() if isinstance(request.get(wire_format.key), list)}
    return request | {key: list(map(as_answered, request[key])) for key in histories}


def as_answered(message: Any) -> Any:
    """The message without our notices; the very same one where it has none."""
    if get(message, "role") != "assistant":
        return message
    content = message.get("content")
    if isinstance(content, list):
        parts = [_without(part, "text") for part in content]
        return message if parts == content else message | {"content": parts}
    return _without(message, "content")


def _without(holder: Any, key: str) -> Any:
    text = get(holder, key)
    return holder | {key: _BELOW_ANSWER.sub("", text)} if isinstance(text, str) and _SIGN in text else holder
