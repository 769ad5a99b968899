"""A recorded request, read the same way in every format. Shares no code with the package that it checks."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

CHAT, ANTHROPIC, RESPONSES = "chat_completions", "anthropic_messages", "codex_responses"
_TEXT_TYPES = ("text", "input_text", "output_text")


@dataclass
class Message:
    role: str  # system, user, assistant or tool
    text: str = ""
    calls: list = field(default_factory=list)  # of (id, name, arguments as JSON text)
    call_id: str = ""
    thinking: str = ""


class Request(dict):
    """The JSON body, with `api_mode`, `path`, `headers` and readers on top."""

    def __init__(self, body, api_mode=CHAT, path="", headers=None):
        super().__init__(body)
        self.api_mode, self.path, self.headers = api_mode, path, headers or {}

    @cached_property
    def tools(self):
        """Name -> {"description": ..., "parameters": ...}, in the order sent."""
        listed = (inner for tool in self.get("tools") or [] for inner in tool.get("tools", [tool]))  # or a namespace's
        entries = (tool.get("function", tool) for tool in listed)
        return {
            entry.get("name") or entry.get("type"): {
                "description": entry.get("description", ""),
                "parameters": entry.get("parameters", entry.get("input_schema")),
            }
            for entry in entries
        }

    @property
    def tool_names(self):
        return list(self.tools)

    @cached_property
    def messages(self):
        """The system prompt and the history, with each tool result as a message of its own."""
        system = self.get("system") or self.get("instructions")
        items = self.get("messages", self.get("input")) or []
        if isinstance(items, str):
            items = [{"role": "user", "content": items}]
        head = [Message("system", _text(system))] if system else []
        return head + [message for item in items for message in _read_item(item)]

    @property
    def system(self):
        return "\n".join(message.text for message in self.messages if message.role == "system")

    @property
    def user_texts(self):
        return [message.text for message in self.messages if message.role == "user"]

    @property
    def calls(self):
        return [call for message in self.messages for call in message.calls]

    @property
    def text(self):
        """All text of the system prompt and the history, without schemas and call arguments."""
        return "\n".join(message.text for message in self.messages)

    @property
    def output_cap(self):
        return self.get("max_tokens") or self.get("max_completion_tokens") or self.get("max_output_tokens")

    def result(self, call):
        """The result of a `Call` or call id, or None where this request does not hold it."""
        call_id = getattr(call, "id", call)
        return next((message.text for message in self.messages if message.call_id == call_id), None)

    @cached_property
    def prompt(self):
        """What a chat template would make of the request. Cache markers leave no trace."""
        lines = [json.dumps({"name": name, **tool}, ensure_ascii=False) for name, tool in self.tools.items()]
        for message in self.messages:
            calls = "".join(f"<call {call_id} {name}>{arguments}" for call_id, name, arguments in message.calls)
            lines.append(f"<{message.role}{message.call_id}>{message.thinking}{message.text}{calls}")
        return "".join(f"{line}\n" for line in lines)

    @property
    def tokens(self):
        return len(self.prompt.encode("utf-8", "replace")) // 4

    def extends(self, before):
        """Whether a prefix cache that holds `before` serves all of it for this request."""
        return self.prompt.startswith(before.prompt)

    @property
    def problems(self):
        """Why a strict server would refuse the history; empty for a valid one."""
        found, waiting = [], []
        for message in self.messages:
            if message.role == "tool":
                if message.call_id in waiting:
                    waiting.remove(message.call_id)
                else:
                    found.append(f"result {message.call_id} has no call")
            elif message.role == "assistant" and self.api_mode == RESPONSES:  # one item per call
                waiting += [call_id for call_id, _, _ in message.calls]
            else:
                found += [f"call {call_id} has no result" for call_id in waiting]
                waiting = [call_id for call_id, _, _ in message.calls]
        found += [f"call {call_id} has no result" for call_id in waiting]
        found += [f"call {call_id} has invalid JSON" for call_id, _, text in self.calls if not _parses(text)]
        return found if self.user_texts else [*found, "no user message"]

    @property
    def unoffered_calls(self):
        """Names called in the history that `tools` lacks."""
        return sorted({name for _, name, _ in self.calls} - set(self.tools))


def _read_item(item):
    kind, role, content = item.get("type"), item.get("role"), item.get("content")
    if kind == "function_call":
        return [Message("assistant", calls=[(item["call_id"], item["name"], item["arguments"])])]
    if kind == "function_call_output":
        return [Message("tool", _text(item["output"]), call_id=item["call_id"])]
    if kind == "reasoning":
        return [Message("assistant", thinking=item.get("encrypted_content") or "")]
    if role == "tool":
        return [Message("tool", _text(content), call_id=item["tool_call_id"])]

    blocks = content if isinstance(content, list) else [{"type": "text", "text": content or ""}]
    message = Message("system" if role == "developer" else role, thinking=item.get("reasoning_content") or "")
    message.calls = [(c["id"], c["function"]["name"], c["function"]["arguments"]) for c in item.get("tool_calls") or []]
    results = []
    for block in blocks:
        if block.get("type") == "tool_result":
            results.append(Message("tool", _text(block.get("content")), call_id=block["tool_use_id"]))
        elif block.get("type") == "tool_use":
            message.calls.append((block["id"], block["name"], json.dumps(block["input"], ensure_ascii=False)))
        elif block.get("type") == "thinking":
            message.thinking += block["thinking"]
        else:
            message.text += _text([block])
    return results if results and not message.text else [*results, message]


def _text(content):
    if not isinstance(content, list):
        return content or ""
    return "".join(block["text"] if block.get("type") in _TEXT_TYPES else _placeholder(block) for block in content)


def _placeholder(block):
    """An image or an unknown part costs the same whatever its bytes."""
    unmarked = {key: value for key, value in block.items() if key != "cache_control"}
    return f"[{block.get('type')} {hashlib.sha1(json.dumps(unmarked).encode()).hexdigest()}]"


def _parses(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
