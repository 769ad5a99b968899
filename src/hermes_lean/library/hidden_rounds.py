"""Puts what the client never saw back into its history, so that each request extends the one before.

A record stands for one reply that the client got. Its `items` are all that the model said and heard for that reply.
Its `script` names the script that was then waiting; the script's result has a record of its own, since it comes later.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..wire.rounds import Rounds
from ..wire.values import Json, as_text, get
from ..wire.view import WireMessage
from .history_hash import HistoryHash
from .paused_scripts import script_of


def script_key(script: str) -> str:
    return f"script {script}"


def response_key(response_id: str) -> str:
    """For a reply that the server keeps. Its record has only our results, and the server's own id as `response`."""
    return f"response {response_id}"


def server_id(request: Json) -> str:
    conversation = request.get("conversation")
    return as_text(request.get("previous_response_id") or get(conversation, "id") or conversation)


def restore(
    request: Json, rounds: Rounds, entries: Sequence[WireMessage], history_hash: HistoryHash, hidden: Mapping[str, Json]
) -> Json:
    if not hidden:
        return request
    steps = {
        call_id
        for entry in entries
        for call_id in (entry.call_id, *(call.id for call in entry.calls))
        if script_key(script_of(call_id)) in hidden
    }
    replies: dict[int, list[Json]] = {}
    for number, (place, reply_key) in enumerate(zip(history_hash.replies, history_hash.reply_keys, strict=True)):
        if reply_key in hidden:
            replies[number] = _items(hidden[reply_key], hidden)
        elif entries[place].calls and all(call.id in steps for call in entries[place].calls):
            replies[number] = []
    history: list[Any] = rounds.spliced(rounds.history(request), replies, steps)
    if record := hidden.get(response_key(server_id(request))):
        history = [*_items(record, hidden), *history]
        if request.get("previous_response_id"):
            request = {**request, "previous_response_id": record["response"]}
    return {**request, rounds.key: rounds.joined(history)}


def _items(record: Json, hidden: Mapping[str, Json]) -> list[Json]:
    script = hidden.get(script_key(record.get("script", "")), {})
    return [*record["items"], *script.get("items", ())]
