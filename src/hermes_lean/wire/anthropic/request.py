"""Reads and patches Anthropic messages.

One of its messages may hold several of ours: tool results and then the user's text, or the server's summary and then
the assistant's reply.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from .. import parts, reasoning, tool_list, unread
from ..format import Format
from ..memo import Memo, read_each
from ..parts import of_type
from ..values import Json, as_count, as_json_text, as_list, as_object, as_text, get, put
from ..view import Call, Edit, Edits, Reply, Role, Usage, View, WireMessage

_PROMPT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
CUT_OFF = ("max_tokens", "model_context_window_exceeded")
# The blocks that name a tool, which then has to be in `tools`.
_REFERENCES = ("tool_reference", "tool_search_tool_result", "tool_addition", "tool_removal")


class _Piece(NamedTuple):
    """The blocks of a message that make up one `WireMessage`."""

    number: int  # of the message, so that its pieces go out together again
    message: Any
    content: Any


class AnthropicRequests(Format):
    """Reads and patches what the client and the server send."""

    def read(self, request: Json, memo: Memo | None = None) -> View:
        tools, opaque_tools = tool_list.split_tools(request.get("tools"))
        by_name = {as_text(get(tool, "name")): tool for tool in opaque_tools}
        read_message = partial(_ReadMessage, by_name)
        history = read_each(as_list(request.get("messages")), read_message, memo, [self.name, by_name])
        named = {name for message in history for name in message.referenced}
        referenced = [tool.name for tool in tools if tool.name in named]
        return View(
            system=parts.texts_of(request.get("system")),
            tools=tools,
            messages=_wire_messages(history),
            output_cap=as_count(request.get("max_tokens")) or None,
            forced_tools=(*tool_list.names_in(request.get("tool_choice")), *referenced),
            opaque_tools=opaque_tools,
            opaque_names=tool_list.names_of(opaque_tools),
            history_on_server=get(request.get("thread"), "type") == "continue",
            opaque_text=tool_list.shown_text(opaque_tools),
            min_output_cap=reasoning.min_output_cap(request),
        )

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        groups = groupby(edits.history, lambda edit: edit.wire.raw.number)
        messages = {number: _write_message(list(group)) for number, group in groups}
        patched = {**request, "messages": _with_system_messages_placed(messages)}
        if view.system:
            patched["system"] = parts.with_texts(request["system"], edits.system)
        if view.has_tools:
            entries = (tool_list.tool_body(tool, tool.raw, "input_schema") for tool in edits.tools)
            patched["tools"] = tool_list.write_tools(request["tools"], view.opaque_tools, entries)
        return reasoning.with_output_cap(patched, "max_tokens", edits.output_cap)

    def read_reply(self, response: Any) -> Reply:
        blocks = as_list(get(response, "content"))
        text = "\n".join(as_text(get(block, "text")) for block in of_type(blocks, "text"))
        calls = tuple(map(_read_call, of_type(blocks, "tool_use")))
        usage = _read_usage(get(response, "usage"), blocks)
        thinking = reasoning.text_of(of_type(blocks, "thinking"))
        return Reply(text, calls, usage, get(response, "stop_reason") in CUT_OFF, thinking)

    def replace_call(self, response: Any, index: int, call: Call) -> None:
        block = of_type(get(response, "content"), "tool_use")[index]
        for key, value in (("id", call.id), ("name", call.name), ("input", call.parsed())):
            put(block, key, value)


class _ReadMessage:
    """One of the request's messages as ours, with what its blocks say about tools and about later messages."""

    def __init__(self, opaque_tools: Mapping[str, Any], number: int, message: Any) -> None:
        self._opaque_tools = opaque_tools
        self.referenced: list[str] = []  # the names of tools
        self.program_calls: list[str] = []  # the ids of the calls that the server's programs made
        self.wires = list(self._read(_Piece(number, message, get(message, "content"))))

    def _read(self, piece: _Piece) -> Iterator[WireMessage]:
        role = get(piece.message, "role")
        if role == "assistant":
            yield from self._read_assistant(piece)
            return
        results = of_type(piece.content, "tool_result")
        for block in results:
            yield self._read_result(piece._replace(content=[block]))
        if results:
            piece = piece._replace(content=[block for block in piece.content if get(block, "type") != "tool_result"])
            if not piece.content:
                return
        wire = parts.read_message(Role.USER if role == "user" else Role.OTHER, piece.content, piece)
        wire.opaque += self._definitions(piece.content)
        wire.instruction = role == "system" and get(piece.message, "clear_at") != "next_user_message"
        wire.must_stay = role not in ("user", "system")
        yield wire

    def _read_assistant(self, piece: _Piece) -> Iterator[WireMessage]:
        blocks = as_list(piece.content)
        ends = [place + 1 for place, block in enumerate(blocks) if get(block, "type") == "compaction"]
        if ends:
            summary = piece._replace(content=blocks[: ends[-1]])
            wire = parts.read_message(Role.OTHER, summary.content, summary)
            wire.must_stay = True
            yield wire
            blocks = blocks[ends[-1] :]
            piece = piece._replace(content=blocks)
        calls = of_type(blocks, "tool_use")
        said = [block for block in blocks if get(block, "type") not in ("tool_use", *reasoning.BLOCK_TYPES)]
        wire = parts.read_message(Role.ASSISTANT, said if blocks else piece.content, piece)
        wire.calls = tuple(map(_read_call, calls))
        wire.reasoning = reasoning.text_of(of_type(blocks, *reasoning.BLOCK_TYPES))
        wire.opaque += self._definitions(said)
        wire.follows_on = _refers_back(blocks)
        self.program_calls += [as_text(get(call, "id")) for call in calls if _program_of(call)]
        yield wire

    def _read_result(self, piece: _Piece) -> WireMessage:
        block = piece.content[0]
        content = get(block, "content")
        if of_type(content, *_REFERENCES):
            wire = parts.read_message(Role.RESULT, content, piece)
            wire.opaque += self._definitions(content)
        else:
            wire = parts.read_result(content, piece)
        wire.call_id = as_text(get(block, "tool_use_id"))
        wire.is_error = bool(get(block, "is_error")) or get(block, "status") == "failed"
        return wire

    def _definitions(self, content: Any) -> str:
        """The deferred tools that these blocks name. The server shows the model their definitions in that place."""
        references = of_type(content, *_REFERENCES)
        if not references:
            return ""
        names = tool_list.names_in(references)
        self.referenced += names
        tools = (self._opaque_tools.get(name) for name in names)
        return unread.measure([tool for tool in tools if tool_list.is_deferred(tool)]).text


def _wire_messages(history: list[_ReadMessage]) -> list[WireMessage]:
    """Our messages in order, with the results that go to a program marked."""
    program_calls: set[str] = set()
    wires = []
    for message in history:
        for wire in message.wires:
            for_program = wire.role is Role.RESULT and wire.call_id in program_calls
            wires.append(replace(wire, for_program=True) if for_program else wire)
        program_calls.update(message.program_calls)
    return wires


def _read_call(block: Any) -> Call:
    return Call(as_text(get(block, "id")), as_text(get(block, "name")), as_json_text(get(block, "input")))


def _program_of(block: Any) -> str:
    """The id of the server's program that made a call; empty where the model did."""
    return as_text(get(get(block, "caller"), "tool_id"))


def _refers_back(blocks: list[Any]) -> bool:
    """Whether a server tool that an earlier message started goes on or ends in these blocks."""
    started = {as_text(get(block, "id")) for block in blocks}
    sources = (as_text(get(block, "tool_use_id")) or _program_of(block) for block in blocks)
    return any(source and source not in started for source in sources)


def _read_usage(usage: Any, blocks: list[Any]) -> Usage | None:
    """Where the server ran tools, the model was asked several times, and `input_tokens` is the sum of them all."""
    prompt = _prompt_tokens(usage)
    if not prompt:
        return None
    iterations = as_list(get(usage, "iterations"))
    if iterations:
        of_request = _prompt_tokens(iterations[0]) if get(iterations[0], "type") == "message" else 0
    elif any(get(block, "tool_use_id") or get(block, "type") == "compaction" for block in blocks):
        of_request = 0
    else:
        of_request = 0 if parts.counts_server_tools(usage) else prompt
    cached = as_count(get(usage, "cache_read_input_tokens"))
    return Usage(prompt, cached, as_count(get(usage, "output_tokens")), of_request)


def _prompt_tokens(usage: Any) -> int:
    return sum(as_count(get(usage, key)) for key in _PROMPT_COUNTS)


def _write_message(edits: list[Edit]) -> Any:
    """One message, from those of its pieces that go out."""
    message = edits[0].wire.raw.message
    if "content" not in as_object(message):
        return message
    contents = [_write_content(edit) for edit in edits]
    if len(contents) == 1:
        return {**message, "content": contents[0]}
    return {**message, "content": [block for blocks in contents for block in blocks]}


def _write_content(edit: Edit) -> Any:
    content = edit.wire.raw.content
    if edit.wire.role is Role.RESULT:
        inner = get(content[0], "content")
        # A program reads its result whole, and the server takes no text beside a reference.
        if not parts.edits_content(edit) or edit.wire.for_program or of_type(inner, *_REFERENCES):
            return content
        return [{**content[0], "content": parts.edit_content(inner, edit)}]
    if edit.drop_reasoning and any(map(reasoning.is_bound_to_prefix, as_list(content))):
        content = [block for block in content if not reasoning.is_bound_to_prefix(block)]
        content = content or [{"type": "text", "text": "…"}]
    if edit.calls:
        content = [_with_call(block, edit.calls.get(as_text(get(block, "id")))) for block in content]
    return parts.edit_content(content, edit)


def _with_call(block: Any, call: Call | None) -> Any:
    return block if call is None else {**block, "name": call.name, "input": call.parsed()}


def _with_system_messages_placed(messages: Mapping[int, Any]) -> list[Any]:
    """The messages in order. A system message must follow a user's, so one whose own has left follows the next."""
    placed: list[Any] = []
    waiting: list[Any] = []
    for number, message in messages.items():
        role = get(message, "role")
        is_stranded = waiting or (number > 0 and number - 1 not in messages)
        if role == "system" and is_stranded and not (placed and get(placed[-1], "role") in ("user", "system")):
            waiting.append(message)
            continue
        placed.append(message)
        if role == "user":
            placed += waiting
            waiting = []
    return placed + waiting
