"""An agent in this process, for the many cases that need no Hermes. Its history is kept apart from any format."""

import json

from rig import Call, Request, Say
from rig.replies import BUILDERS, Usage
from rig.request import ANTHROPIC, CHAT, RESPONSES

from hermes_lean.archive.conversation_store import ConversationStore
from hermes_lean.archive.tables import Archive
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import strict_settings
from hermes_lean.engine.conversation import Conversation
from hermes_lean.engine.host import Host
from hermes_lean.wire import FORMATS

ALL_FORMATS = [CHAT, ANTHROPIC, RESPONSES]


def tool(name, description, *required, **optional):
    properties = {key: {"type": "string"} for key in required} | optional
    parameters = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "description": description, "parameters": parameters}


_LONG = "It comes as a table, with a row for each branch and a sum at the end. " * 18  # or no tool would be hidden
TOOLS = [
    tool("read_file", "Read a file.", "path", offset={"type": "integer"}, limit={"type": "integer"}),
    tool("write_file", "Write a file.", "path", "content"),
    tool("terminal", "Run a command.", "command", workdir={"type": "string"}, timeout={"type": "integer"}),
    tool("memory", "Save a fact.", "content"),
    tool("todo", "Keep a task list.", todos={"type": "array", "items": {"type": "object"}}),
    tool("mcp__shop__get_order", "Look up an order in the shop.", "id"),
    *(tool(f"mcp__shop__report_{number}", f"Shop report number {number}. {_LONG}", "month") for number in range(12)),
]


class Agent:
    def __init__(self, api_mode=CHAT, window=8_192, *, archive=None, name="chat", settings=None, host=None, **context):
        self.api_mode, self.window, self.name, self.host = api_mode, window, name, host or Host()
        self.archive = archive or Archive(None)
        self.context = RequestContext(
            window, settings=strict_settings({"assist": "off", **(settings or {})}), **context
        )
        self.system, self.tools, self.output_cap = "You are an agent.", list(TOOLS), 65_536
        self.history, self.requests, self.ran = [], [], []
        self.count = lambda request: request.tokens
        self.restart()

    def restart(self):
        self.conversation = Conversation(ConversationStore(self.archive, self.name))

    @property
    def records(self):
        return [record for _, record in self.archive.records(self.archive.find(self.name).id)]

    def turn(self, message, *steps, answer="Done."):
        """A step is a Call or Parallel, alone or paired with the results of its calls. Gives the last request."""
        self.history.append(("user", message))
        for step in steps:
            self.round(*(step if isinstance(step, tuple) else (step,)))
        return self.round(Say(answer))

    def round(self, step, *results):
        request = self.prepare()
        response, _ = BUILDERS[self.api_mode](step, Usage(self.count(request), 0, 5), {"id": "reply", "model": "m"})
        reply = self.conversation.receive(response)
        self.history.append(("assistant", reply.text, reply.calls, step.thinking))
        for place, call in enumerate(reply.calls):
            if call.name in self.context.wording.own_tools:
                result = self.conversation.answer(call, self.context)
            else:
                self.ran.append((call.name, call.parsed()))
                result = results[place] if place < len(results) else '{"success": true}'
            self.history.append(("result", call.id, result))
        return request

    def ask(self, name, /, **arguments):
        """The result of one call, as the model sees it."""
        call = Call(name, arguments)
        return self.turn("go on", call).result(call)

    def prepare(self):
        prepared = self.conversation.prepare(self.body(), FORMATS[self.api_mode], self.context, self.host)
        self.requests.append(Request(json.loads(json.dumps(prepared.request)), self.api_mode))
        return self.requests[-1]

    def undo(self):
        del self.history[max(place for place, row in enumerate(self.history) if row[0] == "user") :]

    def body(self):
        return {CHAT: self._chat, ANTHROPIC: self._anthropic, RESPONSES: self._responses}[self.api_mode]()

    def _chat(self):
        messages = [{"role": "system", "content": self.system}]
        for role, *rest in self.history:
            if role == "assistant":
                calls = [
                    {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
                    for c in rest[1]
                ]
                messages.append({"role": role, "content": rest[0], **({"tool_calls": calls} if calls else {})})
            elif role == "result":
                messages.append({"role": "tool", "tool_call_id": rest[0], "content": rest[1]})
            else:
                messages.append({"role": role, "content": rest[0]})
        tools = [{"type": "function", "function": entry} for entry in self.tools]
        return {"model": "m", "messages": messages, "tools": tools, "max_tokens": self.output_cap}

    def _anthropic(self):
        messages = []
        for role, *rest in self.history:
            if role == "assistant":
                blocks = [{"type": "thinking", "thinking": rest[2], "signature": "signed"}] * bool(rest[2])
                blocks += [{"type": "text", "text": rest[0]}] * bool(rest[0])
                blocks += [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.parsed()} for c in rest[1]]
            elif role == "result":
                role, blocks = "user", [{"type": "tool_result", "tool_use_id": rest[0], "content": rest[1]}]
            else:
                blocks = rest[0] if isinstance(rest[0], list) else [{"type": "text", "text": rest[0]}]
            if messages and messages[-1]["role"] == role == "user":
                messages[-1]["content"] = messages[-1]["content"] + blocks
            else:
                messages.append({"role": role, "content": blocks})
        tools = [
            {"name": t["name"], "description": t["description"], "input_schema": t["parameters"]} for t in self.tools
        ]
        return {
            "model": "m",
            "system": self.system,
            "messages": messages,
            "tools": tools,
            "max_tokens": self.output_cap,
        }

    def _responses(self):
        items = []
        for role, *rest in self.history:
            if role == "assistant":
                items += [{"type": "reasoning", "encrypted_content": rest[2], "summary": []}] * bool(rest[2])
                items += [{"role": role, "content": rest[0]}] * bool(rest[0])
                items += [
                    {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
                    for c in rest[1]
                ]
            elif role == "result":
                items.append({"type": "function_call_output", "call_id": rest[0], "output": rest[1]})
            else:
                items.append({"role": role, "content": rest[0]})
        tools = [{"type": "function", **entry} for entry in self.tools]
        return {
            "model": "m",
            "instructions": self.system,
            "input": items,
            "tools": tools,
            "max_output_tokens": self.output_cap,
        }


def prose(words, label="note"):
    """Text of about that many tokens, which no other label shares a line with."""
    return "\n".join(f"{label} line {line} says that all is quiet here today" for line in range(max(words // 12, 1)))


def read(number, tokens=600):
    return Call("read_file", {"path": f"src/part{number}.py"}), json.dumps({"content": prose(tokens, f"part{number}")})


def run(command, output, exit_code=0):
    return Call("terminal", {"command": command}), json.dumps({"output": output, "exit_code": exit_code})


def work(agent, turns, start=0):
    for number in range(start, start + turns):
        agent.turn(f"Read src/part{number}.py.", read(number))
    return agent.requests[-1]
