"""A request's `tools`, in any format: which entries are ours to choose from, and how they go out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import namespaces, unread
from .parts import CACHE_MARKER
from .values import Json, as_list, as_object, as_text, get, without
from .view import Tool

_PROSE_KEYWORDS = ("description", "title")


def read_tool(entry: Any) -> Tool | None:
    """A function tool in any format, MCP's included. None for a provider's own tool or an unreadable entry."""
    if not isinstance(entry, dict):
        return None
    body = entry["function"] if isinstance(entry.get("function"), dict) else entry
    schema = body.get("parameters") or body.get("input_schema") or body.get("inputSchema")
    is_function = entry.get("type") in (None, "function") or "input_schema" in entry
    name = body.get("name")
    if not (is_function and name and isinstance(name, str)):
        return None
    return Tool(name, as_text(body.get("description")), as_object(schema), entry)


def split_tools(entries: Any) -> tuple[list[Tool], list[Any]]:
    """The tools that we may hide or shorten, and the entries that must go out unread."""
    tools = []
    opaque = []
    for entry in as_list(entries):
        tool = read_tool(entry)
        if tool and not _is_left_to_the_server(entry):
            tools.append(tool)
        else:
            opaque.append(entry)
    return tools, opaque


def shown_text(entries: list[Any]) -> str:
    """What the model is shown of these entries before it has searched for anything."""
    shown = []
    for entry in entries:
        if get(entry, "type") == "namespace":
            shown.append({**entry, "tools": [tool for tool in as_list(entry.get("tools")) if not is_deferred(tool)]})
        elif not is_deferred(entry):
            shown.append(entry)
    return unread.measure(shown).text


def names_of(entries: list[Any]) -> frozenset[str]:
    """The qualified name of each tool in these entries. A provider's own tool may go by its type alone."""
    names = set()
    for entry in entries:
        if get(entry, "type") == "namespace":
            names |= {namespaces.qualified(_name(entry), _name(tool)) for tool in as_list(entry.get("tools"))}
        else:
            names.add(_name(entry))
    return frozenset(names)


def is_deferred(entry: Any) -> bool:
    """Whether the server keeps this tool out of the prompt until a search has found it."""
    return get(entry, "defer_loading") is True


def write_tools(given: Any, opaque: list[Any], entries: Iterable[Json]) -> list[Any]:
    """The `opaque` tools and then `entries`. The cache marker that closed the `given` list closes this one.

    So does that of a tool which is now hidden, since the request would otherwise lose a cache breakpoint.
    """
    written = [*opaque, *entries]
    sent_names = {_name(entry) for entry in written}
    in_prompt = [entry for entry in as_list(given) if not is_deferred(entry)]
    orphans = [entry for entry in in_prompt if _name(entry) not in sent_names or entry is in_prompt[-1]]
    marked = [entry for entry in orphans if get(entry, CACHE_MARKER)]
    if not marked or len(written) == len(opaque):
        return written
    for place, entry in enumerate(written):
        if get(entry, CACHE_MARKER) and _name(entry) == _name(marked[-1]):
            written[place] = without(entry, CACHE_MARKER)
    written[-1] = {**written[-1], CACHE_MARKER: marked[-1][CACHE_MARKER]}
    return written


def tool_body(tool: Tool, original: Json, schema_key: str) -> Json:
    """The `original` definition with the tool's name, description and schema. Its other fields stay."""
    body = {**original, "name": tool.name}
    if tool.description or "description" in original:
        body["description"] = tool.description
    if tool.parameters or not original:
        body[schema_key] = tool.parameters
    if "input_examples" in body and body.get(schema_key) != original.get(schema_key):
        # Anthropic refuses an example that the schema does not admit.
        examples = as_list(body.pop("input_examples"))
        old_schema = as_object(original.get(schema_key))
        valid = [example for example in examples if _still_holds(example, old_schema, tool.parameters)]
        if valid:
            body["input_examples"] = valid
    return body


def names_in(value: Any) -> tuple[str, ...]:
    """Every tool name in a `tool_choice` or in a reference to tools, whichever shape it has."""
    if isinstance(value, list):
        return tuple(name for item in value for name in names_in(item))
    if not isinstance(value, dict):
        return ()
    name = value.get("name") or value.get("tool_name")
    return (name,) if isinstance(name, str) else names_in(list(value.values()))


def _is_left_to_the_server(entry: Json) -> bool:
    """The server's own tool search and its programs can reach only a tool that is in the list, whole."""
    return is_deferred(entry) or any(caller != "direct" for caller in as_list(entry.get("allowed_callers")))


def _name(entry: Any) -> str:
    return as_text(get(get(entry, "function") or entry, "name") or get(entry, "type"))


def _still_holds(example: Any, old_schema: Json, new_schema: Json) -> bool:
    """Whether the new schema asks nothing of this example that the old one did not."""
    given = as_object(example)
    old_properties = as_object(old_schema.get("properties"))
    new_properties = as_object(new_schema.get("properties"))
    return (
        all(isinstance(name, str) and name in given for name in as_list(new_schema.get("required")))
        and all(_rules(new_properties.get(name)) == _rules(old_properties.get(name)) for name in given)
        and all(_rules(new_schema[key]) == _rules(old_schema.get(key)) for key in new_schema if key.startswith("$"))
    )


def _rules(schema: Any) -> Any:
    """A schema without its prose."""
    if isinstance(schema, list):
        return [_rules(inner) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    prose = [key for key in _PROSE_KEYWORDS if isinstance(schema.get(key), str)]
    return {key: _rules(inner) for key, inner in schema.items() if key not in prose}
