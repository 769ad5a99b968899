"""One scripted step in each format: the whole reply, and the same as (event name, data) pairs of a stream."""

import json
from typing import NamedTuple

from .request import ANTHROPIC, CHAT, RESPONSES


class Usage(NamedTuple):
    prompt: int
    cached: int
    output: int


def _signature(thinking):
    return f"signed:{thinking}"


def _chat(step, usage, head):
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments_json}}
        for call in step.calls
    ]
    message = {"role": "assistant", "content": step.text or None}
    message |= {"reasoning_content": step.thinking} if step.thinking else {}
    finish = "tool_calls" if calls else "stop"
    counts = {
        "prompt_tokens": usage.prompt,
        "completion_tokens": usage.output,
        "total_tokens": usage.prompt + usage.output,
        "prompt_tokens_details": {"cached_tokens": usage.cached},
    }
    choice = {"index": 0, "message": message | ({"tool_calls": calls} if calls else {}), "finish_reason": finish}

    def chunk(**fields):
        return None, {**head, "object": "chat.completion.chunk", "created": 0, **fields}

    deltas = [message | {"content": ""}, *({"content": piece} for piece in _pieces(step.text))]
    for index, call in enumerate(calls):
        function = call["function"]
        deltas.append({"tool_calls": [call | {"index": index, "function": function | {"arguments": ""}}]})
        deltas += [
            {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
            for piece in _pieces(function["arguments"])
        ]
    events = [chunk(choices=[{"index": 0, "delta": delta, "finish_reason": None}]) for delta in deltas]
    events += [chunk(choices=[{"index": 0, "delta": {}, "finish_reason": finish}]), chunk(choices=[], usage=counts)]
    reply = {**head, "object": "chat.completion", "created": 0, "choices": [choice], "usage": counts}
    return reply, [*events, (None, "[DONE]")]


def _anthropic(step, usage, head):
    blocks = []  # (whole block, what is empty when it opens, deltas)
    if step.thinking:
        signature = _signature(step.thinking)
        deltas = [
            {"type": "thinking_delta", "thinking": step.thinking},
            {"type": "signature_delta", "signature": signature},
        ]
        block = {"type": "thinking", "thinking": step.thinking, "signature": signature}
        blocks.append((block, {"thinking": "", "signature": ""}, deltas))
    if step.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(step.text)]
        blocks.append(({"type": "text", "text": step.text}, {"text": ""}, deltas))
    for call in step.calls:
        block = {"type": "tool_use", "id": call.id, "name": call.name, "input": json.loads(call.arguments_json)}
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _pieces(call.arguments_json)]
        blocks.append((block, {"input": {}}, deltas))
    stop = {"stop_reason": "tool_use" if step.calls else "end_turn", "stop_sequence": None}
    counts = {
        "input_tokens": usage.prompt - usage.cached,
        "cache_read_input_tokens": usage.cached,
        "cache_creation_input_tokens": 0,
        "output_tokens": usage.output,
    }
    reply = {**head, "type": "message", "role": "assistant", "content": [b[0] for b in blocks], "usage": counts, **stop}
    events = [("message_start", {"message": reply | {"content": [], "stop_reason": None}})]
    for index, (block, empty, deltas) in enumerate(blocks):
        events.append(("content_block_start", {"index": index, "content_block": block | empty}))
        events += [("content_block_delta", {"index": index, "delta": delta}) for delta in deltas]
        events.append(("content_block_stop", {"index": index}))
    events += [("message_delta", {"delta": stop, "usage": {"output_tokens": usage.output}}), ("message_stop", {})]
    return reply, [(name, {"type": name, **data}) for name, data in events]


def _responses(step, usage, head):
    items = []
    if step.thinking:
        summary = [{"type": "summary_text", "text": step.thinking}]
        signed = {"summary": summary, "encrypted_content": _signature(step.thinking)}
        items.append({"type": "reasoning", "id": f"rs_{head['id']}", **signed})
    if step.text:
        content = [{"type": "output_text", "text": step.text, "annotations": []}]
        said = {"role": "assistant", "status": "completed", "content": content}
        items.append({"type": "message", "id": f"msg_{head['id']}", **said})
    for call in step.calls:
        called = {"call_id": call.id, "name": call.name, "arguments": call.arguments_json, "status": "completed"}
        called |= {"namespace": call.namespace} if call.namespace else {}
        items.append({"type": "function_call", "id": f"fc_{call.id}", **called})
    counts = {
        "input_tokens": usage.prompt,
        "input_tokens_details": {"cached_tokens": usage.cached},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.prompt + usage.output,
    }
    reply = {**head, "object": "response", "created_at": 0, "status": "completed", "output": items, "usage": counts}
    events = [("created", {"response": reply | {"status": "in_progress", "output": [], "usage": None}})]
    for index, item in enumerate(items):
        events += _item_events(item, {"output_index": index, "item_id": item["id"]})
    events.append(("completed", {"response": reply}))
    return reply, [
        (f"response.{name}", {"type": f"response.{name}", "sequence_number": number, **data})
        for number, (name, data) in enumerate(events)
    ]


def _item_events(item, place):
    empty, middle = {}, []
    if item["type"] == "message":
        empty, part, at = {"content": []}, item["content"][0], place | {"content_index": 0}
        middle = [
            ("content_part.added", at | {"part": part | {"text": ""}}),
            *(("output_text.delta", at | {"delta": piece, "logprobs": []}) for piece in _pieces(part["text"])),
            ("output_text.done", at | {"text": part["text"], "logprobs": []}),
            ("content_part.done", at | {"part": part}),
        ]
    elif item["type"] == "function_call":
        empty = {"arguments": ""}
        middle = [
            *(("function_call_arguments.delta", place | {"delta": piece}) for piece in _pieces(item["arguments"])),
            ("function_call_arguments.done", place | {"name": item["name"], "arguments": item["arguments"]}),
        ]
    at = {"output_index": place["output_index"]}
    return [("output_item.added", at | {"item": item | empty}), *middle, ("output_item.done", at | {"item": item})]


def _pieces(text):
    """Two halves, so that a client has to join deltas."""
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


BUILDERS = {CHAT: _chat, ANTHROPIC: _anthropic, RESPONSES: _responses}
