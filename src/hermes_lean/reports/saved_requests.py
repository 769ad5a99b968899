"""Finds the request in what people save: a request, a tools array, an MCP reply, a dump, or a log of those."""

from __future__ import annotations

from typing import Any

from ..errors import LeanError
from ..wire import read_tools
from ..wire.chat.plain import chat_tool
from ..wire.values import Json, get

_WRAPPERS = ("request", "body", "result")  # Hermes' request dump, OpenAI's batch line, JSON-RPC
_EXPECTED = "expected a request (with `messages` or `input`), a tools array, a tools/list reply or a Hermes dump"


def saved_request(saved: Any) -> tuple[Json, list[str]]:
    """The request in a parsed file, and notes on what was left out. Tools alone give a request with no messages."""
    records = [unwrapped(record) for record in (saved if isinstance(saved, list) else [saved])]
    requests = [record for record in records if _is_request(record)]
    if requests:
        _check(requests[-1])
        notes = [f"This is the last of {len(requests)} requests in the file."] if len(requests) > 1 else []
        return requests[-1], notes

    pages = [record["tools"] for record in records if isinstance(get(record, "tools"), list)]
    entries = [entry for page in pages for entry in page] if pages else records
    tools = []
    for number, entry in enumerate(entries, 1):
        if found := read_tools([entry]):
            is_in_a_wire_format = "type" in entry or "input_schema" in entry
            tools.append(entry if is_in_a_wire_format else chat_tool(found[0]))
        elif isinstance(get(entry, "type"), str) and entry["type"] != "function" and read_tools(entries):
            tools.append(entry)  # the provider's own
        else:
            place = f"item {number}" if pages or isinstance(saved, list) else "the top level"
            raise LeanError(f"{place} is neither a request nor a tool with a name; {_EXPECTED}")
    return {"messages": [], "tools": tools}, []


def unwrapped(record: Any) -> Any:
    """A record without the envelope that a dump or a log puts around it."""
    for key in _WRAPPERS:
        if isinstance(get(record, key), dict):
            record = record[key]
    return record


def _is_request(record: Any) -> bool:
    return isinstance(record, dict) and any(key in record for key in ("messages", "input", "instructions", "system"))


def _check(request: Json) -> None:
    """Refuse a request that would be read as an empty one."""
    if "toolConfig" in request:
        raise LeanError("this is a Bedrock Converse request; chat completions, Anthropic and Responses are supported")
    for key, kinds in (("messages", (list,)), ("input", (list, str)), ("tools", (list,))):
        if request.get(key) is not None and not isinstance(request[key], kinds):
            raise LeanError(f"`{key}` is not an array")
