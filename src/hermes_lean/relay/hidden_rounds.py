"""Puts what the client never saw back into its history, so that each request extends the one before.

A record stands for one reply that the client got. Its `items` are all that the model said and heard for that reply.
Its `script` names the script that was then waiting; the script's result has a record of its own, since it comes later.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..core.history.identity import plain_id
from ..recognition.history import History
from ..wire import Format
from ..wire.values import Json, as_text, get
from ..wire.view import WireMessage
from .paused_scripts import script_of


def script_key(script: str) -> str:
    """The key of the record with a script's result."""
    return f"script {script}"


def response_key(response_id: str) -> str:
    """The key for a reply that the server keeps. Its record has only our results, and the server's id as `response`."""
    return f"response {response_id}"


def server_id(request: Json) -> str:
    """The id under which the server keeps the history that a request goes on from; else empty."""
    conversation = request.get("conversation")
    return as_text(request.get("previous_response_id") or get(conversation, "id") or conversation)


def restore(request: Json, wire_format: Format, history: History, hidden: Mapping[str, Json]) -> Json:
    """The request with the hidden rounds in it, and without the calls that a script had the client make."""
    if not hidden:
        return request
    steps = _steps_of_scripts(history, hidden)
    replies: dict[int, list[Json]] = {}
    for number, (place, key) in enumerate(zip(history.replies, history.reply_keys, strict=True)):
        reply = history.messages[place]
        if key in hidden:
            replies[number] = _with_clients_ids(_items(hidden[key], hidden), reply, wire_format)
        elif steps and reply.calls and all(call.id in steps for call in reply.calls):
            replies[number] = []
    items: list[Any] = wire_format.spliced(wire_format.history(request), replies, steps)
    if record := hidden.get(response_key(server_id(request))):
        items = [*_items(record, hidden), *items]
        if request.get("previous_response_id"):
            request = {**request, "previous_response_id": record["response"]}
    return {**request, wire_format.key: wire_format.joined(items)}


def _steps_of_scripts(history: History, hidden: Mapping[str, Json]) -> set[str]:
    """The ids of the calls that a script had the client make."""
    if not any(key.startswith(script_key("")) for key in hidden):
        return set()
    call_ids = {call.id for message in history.messages for call in message.calls}
    call_ids |= {message.call_id for message in history.messages}
    return {call_id for call_id in call_ids if script_key(script_of(call_id)) in hidden}


def _items(record: Json, hidden: Mapping[str, Json]) -> list[Json]:
    script = hidden.get(script_key(record.get("script", "")), {})
    return [*record["items"], *script.get("items", ())]


def _with_clients_ids(items: list[Json], reply: WireMessage, wire_format: Format) -> list[Json]:
    """The items with the ids that the client now has for its calls, since its results carry those."""
    wanted = [call for call in reply.calls if not script_of(call.id)]
    if not wanted:
        return items
    messages = wire_format.read({wire_format.key: items}).messages
    last = max((place for place, message in enumerate(messages) if message.calls), default=0)
    answered = {message.call_id for message in messages[last:]}
    written = [call for call in messages[last].calls if call.id not in answered]
    if {call.id for call in written} == {call.id for call in wanted}:
        return items
    by_spelling = {plain_id(call.id): call.id for call in wanted}
    new_ids = {old.id: by_spelling.get(plain_id(old.id), new.id) for old, new in zip(written, wanted, strict=False)}
    return [_renamed(item, new_ids, wire_format.id_fields) for item in items]


def _renamed(value: Any, new_ids: Mapping[str, str], id_fields: tuple[str, ...]) -> Any:
    if isinstance(value, list):
        return [_renamed(inner, new_ids, id_fields) for inner in value]
    if not isinstance(value, dict):
        return value
    renamed = {name: _renamed(value[name], new_ids, id_fields) for name in ("content", "tool_calls") if name in value}
    ids = {name: new_ids[value[name]] for name in id_fields if as_text(value.get(name)) in new_ids}
    return value | renamed | ids
