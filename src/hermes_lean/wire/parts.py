"""What the formats share: content that is a string or a list of parts."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from . import unread
from .values import Json, as_json_text, as_list, get
from .view import Edit, Role, WireMessage

CACHE_MARKER = "cache_control"
_TEXT_TYPES = ("text", "input_text", "output_text")


def is_text(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in _TEXT_TYPES and isinstance(part.get("text"), str)


def texts_of(content: Any) -> list[str]:
    """The text of each text part. A string is one such part."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in as_list(content) if is_text(part)]


def as_parts(content: Any) -> list[Any]:
    """Content as a list, in which a string is one text part."""
    if content and isinstance(content, str):
        return [{"type": "text", "text": content}]
    return as_list(content)


def of_type(content: Any, *types: str) -> list[Any]:
    return [part for part in as_list(content) if get(part, "type") in types]


def is_instruction(message: Any) -> bool:
    """Whether a message or item has the authority of the system prompt."""
    return isinstance(message, dict) and message.get("role") in ("system", "developer")


def split_instructions(items: list[Any]) -> tuple[list[Json], list[Any]]:
    """The system and developer messages that open a list, and the history after them."""
    head = list(takewhile(is_instruction, items))
    return head, items[len(head) :]


def read_message(role: Role, content: Any, raw: Any) -> WireMessage:
    """A message with the text of `content`, and the size of its other parts."""
    if isinstance(content, str):
        return WireMessage(role, content, raw)
    if isinstance(content, dict):
        return WireMessage(role, as_json_text(content), raw)
    wire = WireMessage(role, "\n".join(texts_of(content)), raw)
    return with_unread(wire, [part for part in as_list(content) if not is_text(part)])


def read_result(content: Any, raw: Any) -> WireMessage:
    """A tool result. Parts such as search hits count as its text, so that they can be shortened and recalled."""
    wire = read_message(Role.RESULT, content, raw)
    if wire.opaque:
        wire.text = _joined(wire.text, wire.opaque)
        wire.opaque = ""
    return wire


def with_unread(wire: WireMessage, others: list[Any]) -> WireMessage:
    """The message, with the size of parts that are not its text."""
    if others:
        size = unread.measure(others)
        wire.opaque = size.text
        wire.media = size.media
        wire.media_bytes = size.media_bytes
    return wire


def counts_server_tools(usage: Any) -> bool:
    """Whether a response's usage says that the server ran tools of its own."""
    uses = get(usage, "server_tool_use")
    return bool(get(uses, "web_search_requests") or get(uses, "web_fetch_requests"))


def with_content_texts(message: Json, texts: Iterable[str]) -> Json:
    """The message with new texts in its content. One without content gets none."""
    if "content" not in message:
        return message
    return {**message, "content": with_texts(message["content"], texts)}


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
    """Whether an edit changes more than a message's calls and reasoning."""
    return edit.text is not None or bool(edit.before or edit.after or edit.drop_media)


def edit_content(content: Any, edit: Edit, text_type: str = "text") -> Any:
    """The edited content. A string and parts give the same text, as cache markers turn one into the other."""
    if not edits_content(edit):
        return content
    if not isinstance(content, list):
        return _joined(edit.before, edit.wire.text if edit.text is None else edit.text, edit.after)
    parts = [part for part in content if _stays(part, edit)]
    if not any(map(is_text, parts)):
        parts.append({"type": text_type, "text": ""})
    places = [place for place, part in enumerate(parts) if is_text(part)]
    if edit.text is not None:
        parts[places[-1]] = {**parts[places[-1]], "text": edit.text}  # the last part holds the cache marker
        parts = [part for place, part in enumerate(parts) if place not in places[:-1]]
        places = [place for place, part in enumerate(parts) if is_text(part)]
    first = places[0]
    last = places[-1]
    parts[first] = {**parts[first], "text": _joined(edit.before, parts[first]["text"])}
    parts[last] = {**parts[last], "text": _joined(parts[last]["text"], edit.after)}
    return parts


def _stays(part: Any, edit: Edit) -> bool:
    if is_text(part):
        return True
    # In a result, what is not media was read as a part of the text.
    is_replaced = edit.text is not None and edit.wire.role is Role.RESULT and not unread.is_media(part)
    return not (edit.drop_media or is_replaced)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
