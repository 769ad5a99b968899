"""What the formats share: content that is a string or a list of parts, and tool entries."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .values import Json, as_json_text, as_list, as_text
from .view import Edit, Tool

_TEXT_TYPES = ("text", "input_text", "output_text")


def is_text(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in _TEXT_TYPES and isinstance(part.get("text"), str)


def texts_of(content: Any) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in as_list(content) if is_text(part)]


def read_content(content: Any) -> tuple[str, int]:
    """The text, and the number of parts that are something else."""
    if isinstance(content, str):
        return content, 0
    if isinstance(content, dict):
        return as_json_text(content), 0
    texts = texts_of(content)
    return "\n".join(texts), len(as_list(content)) - len(texts)


def media_bytes(content: Any) -> int:
    """The size of the parts that are not text."""
    return sum(_characters(part) for part in as_list(content) if not is_text(part))


def _characters(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_characters, value.values()))
    return len(as_text(value))


def with_texts(content: Any, texts: Iterable[str]) -> Any:
    """Put new texts in place of those that `texts_of` gave. Providers reject an empty text part."""
    supply = iter(texts)
    if isinstance(content, str):
        return next(supply)
    if not isinstance(content, list):
        return content
    parts = [{**part, "text": next(supply)} if is_text(part) else part for part in content]
    return [part for part in parts if not is_text(part) or part["text"]]


def edits_content(edit: Edit) -> bool:
    return edit.text is not None or bool(edit.before or edit.after or edit.drop_media)


def edit_content(content: Any, edit: Edit, text_type: str = "text") -> Any:
    """The text comes out the same from a string and from parts, since cache markers turn one into the other."""
    if not edits_content(edit):
        return content
    if not isinstance(content, list):
        return _joined(edit.before, edit.wire.text if edit.text is None else edit.text, edit.after)
    parts = [part for part in content if is_text(part) or not edit.drop_media]
    if not any(map(is_text, parts)):
        parts.append({"type": text_type, "text": ""})
    places = [place for place, part in enumerate(parts) if is_text(part)]
    if edit.text is not None:
        parts[places[-1]] = {**parts[places[-1]], "text": edit.text}  # the last part holds the cache marker
        parts = [part for place, part in enumerate(parts) if place not in places[:-1]]
        places = [place for place, part in enumerate(parts) if is_text(part)]
    first, last = places[0], places[-1]
    parts[first] = {**parts[first], "text": _joined(edit.before, parts[first]["text"])}
    parts[last] = {**parts[last], "text": _joined(parts[last]["text"], edit.after)}
    return parts


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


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
    return Tool(name, as_text(body.get("description")), schema if isinstance(schema, dict) else {}, entry)


def split_tools(entries: Any) -> tuple[list[Tool], list[Any]]:
    """The function tools, and the entries that must go out unread."""
    tools, opaque = [], []
    for entry in as_list(entries):
        if tool := read_tool(entry):
            tools.append(tool)
        else:
            opaque.append(entry)
    return tools, opaque


def tool_body(tool: Tool, original: Json, schema_key: str) -> Json:
    body = {**original, "name": tool.name}
    if tool.description or "description" in original:
        body["description"] = tool.description
    if tool.parameters or not original:
        body[schema_key] = tool.parameters
    return body


def forced_names(choice: Any) -> tuple[str, ...]:
    """Every tool name in a `tool_choice`, whichever shape it has."""
    if isinstance(choice, list):
        return tuple(name for item in choice for name in forced_names(item))
    if not isinstance(choice, dict):
        return ()
    return (choice["name"],) if isinstance(choice.get("name"), str) else forced_names(list(choice.values()))
