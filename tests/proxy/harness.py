"""A proxy in this process, an agent on each real SDK, and an upstream that a test writes by hand."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import anthropic
import httpx
import openai
import uvicorn

from hermes_lean.core.settings import strict_settings
from hermes_lean.proxy.app import Proxy
from hermes_lean.proxy.server import listen
from hermes_lean.proxy.upstream import Upstream
from hermes_lean.relay.service import Service

_SUBJECTS = ("invoice", "ticket", "shipment", "recipe", "playlist", "sensor", "contract", "lesson", "garden", "flight")
TOOLS = {
    f"{action}_{subject}": f"{action.title()} one {subject}. " + "The service answers with its current record. " * 12
    for subject in _SUBJECTS
    for action in ("fetch", "renew", "archive", "export", "share")
}
# What the SDK's stream helper adds to an item, and takes out again itself when it is given the object.
_PARSED = {"parsed_arguments": True, "content": {"__all__": {"parsed"}}}
PARAMETERS = {"type": "object", "properties": {"key": {"type": "string"}}, "required": ["key"]}


class Running:
    def __init__(self, upstream, archive, *, settings=None, max_rounds=8, script_seconds=None, **options):
        self.archive = archive
        target = Upstream(upstream)
        limits = {"max_rounds": max_rounds, "script_seconds": script_seconds}
        self.proxy = Proxy(
            target, Service(target.api, strict_settings(settings), archive, "proxy", **limits), **options
        )
        listener = listen("127.0.0.1", 0)
        self.root = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.http = httpx.Client(base_url=self.root, trust_env=False, timeout=30, verify=False)
        self._server = uvicorn.Server(uvicorn.Config(self.proxy.application(), ws="none", log_config=None))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join(10)


@dataclass
class Answer:
    text: str
    calls: list  # of (id, name, arguments)
    prompt_tokens: int
    raw: dict


@dataclass
class Agent:
    """Keeps its history as an application would, and runs each call of its tools with `run`."""

    proxy: Running
    stream: bool = False
    key: str = "key-one"
    tools: dict = field(default_factory=lambda: TOOLS)
    run: object = lambda name, arguments: f"{name} gave {arguments['key']}"
    history: list = field(default_factory=list)
    answers: list = field(default_factory=list)

    @property
    def calls(self):
        return [(name, arguments) for answer in self.answers for _, name, arguments in answer.calls]

    def say(self, text):
        self.history.append({"role": "user", "content": text})
        while (answer := self.step()).calls:
            self.add_results([(call_id, self.run(name, arguments)) for call_id, name, arguments in answer.calls])
        return answer

    def step(self):
        self.answers.append(self.ask())
        return self.answers[-1]

    def options(self, path=""):
        return {
            "base_url": self.proxy.root + path,
            "api_key": self.key,
            "max_retries": 0,
            "http_client": self.proxy.http,
        }


class ChatAgent(Agent):
    def ask(self):
        completions = openai.OpenAI(**self.options("/v1")).chat.completions
        functions = [{"name": name, "description": text, "parameters": PARAMETERS} for name, text in self.tools.items()]
        tools = {"tools": [{"type": "function", "function": function} for function in functions]} if functions else {}
        request = {"model": "m", "messages": self.history, **tools}
        if self.stream:
            with completions.stream(**request, stream_options={"include_usage": True}) as stream:
                response = stream.get_final_completion()
        else:
            response = completions.create(**request)
        message = response.choices[0].message
        calls = [
            (call.id, call.function.name, json.loads(call.function.arguments)) for call in message.tool_calls or []
        ]
        # As many clients do, this one drops the reasoning and writes the arguments anew.
        written = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for call_id, name, arguments in calls
        ]
        self.history.append(
            {"role": "assistant", "content": message.content} | ({"tool_calls": written} if calls else {})
        )
        return Answer(message.content or "", calls, response.usage.prompt_tokens, response.to_dict())

    def add_results(self, results):
        self.history += [{"role": "tool", "tool_call_id": call_id, "content": text} for call_id, text in results]


class AnthropicAgent(Agent):
    def ask(self):
        messages = anthropic.Anthropic(**self.options()).messages
        tools = [{"name": name, "description": text, "input_schema": PARAMETERS} for name, text in self.tools.items()]
        request = {"model": "m", "max_tokens": 1_000, "messages": self.sent_history(), "tools": tools}
        if self.stream:
            with messages.stream(**request) as stream:
                response = stream.get_final_message()
        else:
            response = messages.create(**request)
        self.history.append(
            {"role": "assistant", "content": [block.to_dict(exclude_none=True) for block in response.content]}
        )
        text = "\n\n".join(block.text for block in response.content if block.type == "text")
        calls = [(block.id, block.name, block.input) for block in response.content if block.type == "tool_use"]
        prompt = response.usage.input_tokens + response.usage.cache_read_input_tokens
        return Answer(text, calls, prompt, response.to_dict())

    def sent_history(self):
        """A cache marker on each of the last two messages."""

        def marked(message):
            content = message["content"]
            *blocks, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
            return message | {"content": [*blocks, last | {"cache_control": {"type": "ephemeral"}}]}

        return [*self.history[:-2], *map(marked, self.history[-2:])]

    def add_results(self, results):
        blocks = [{"type": "tool_result", "tool_use_id": call_id, "content": text} for call_id, text in results]
        self.history.append({"role": "user", "content": blocks})


class ResponsesAgent(Agent):
    def ask(self, **more):
        responses = openai.OpenAI(**self.options("/v1")).responses
        tools = [
            {"type": "function", "name": name, "description": text, "parameters": PARAMETERS, "strict": False}
            for name, text in self.tools.items()
        ]
        request = {"model": "m", "input": self.history, "tools": tools, **more}
        if self.stream:
            with responses.stream(**request) as stream:
                self.events = list(stream)
                response = stream.get_final_response()
        else:
            response = responses.create(**request)
        self.history += [
            item.model_dump(exclude=_PARSED, exclude_none=True, warnings=False) for item in response.output
        ]
        text = "\n\n".join(part.text for item in response.output if item.type == "message" for part in item.content)
        calls = [(i.call_id, i.name, json.loads(i.arguments)) for i in response.output if i.type == "function_call"]
        return Answer(text, calls, response.usage.input_tokens, response.to_dict(warnings=False))

    def add_results(self, results):
        self.history += [{"type": "function_call_output", "call_id": key, "output": text} for key, text in results]


class ForgetfulAgent(ResponsesAgent):
    """Leaves its history to the server. Of a stream, it takes the id that the first event names."""

    previous = None

    def ask(self):
        answer = super().ask(**({"previous_response_id": self.previous} if self.previous else {}))
        self.previous = self.events[0].response.id if self.stream else answer.raw["id"]
        self.history.clear()
        return answer


AGENTS = {"chat": ChatAgent, "anthropic": AnthropicAgent, "responses": ResponsesAgent}


class Handmade(ThreadingHTTPServer):
    """`handle(call)` answers each request but the proxy's questions about the window."""

    def __init__(self, handle):
        super().__init__(("127.0.0.1", 0), _Call)
        self.handle, self.calls = handle, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Call(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("content-length") or 0))
        if self.headers.get("user-agent") == "hermes-lean":
            return self.answer(404)
        self.server.calls.append(self)
        return self.server.handle(self)

    do_GET = do_PUT = do_POST

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"content-type": "application/json"} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def open_stream(self):
        self.answer(200, headers={"content-type": "text/event-stream"})

    def chunk(self, finish=None, **delta):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        self.wfile.write(f"data: {json.dumps({'id': 'c', 'model': 'm', 'choices': [choice]})}\n\n".encode())

    def log_message(self, *_):
        pass


def chat_body(text="hello", **more):
    tools = [{"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in TOOLS]
    return {"model": "m", "messages": [{"role": "user", "content": text}], "tools": tools, **more}


def assert_sound(requests):
    for request in requests:
        assert (request.problems, request.unoffered_calls) == ([], [])


def assert_prefix_holds(requests):
    assert_sound(requests)
    for before, after in pairwise(requests):
        assert after.extends(before), f"{before.prompt[-900:]}\n--- became ---\n{after.prompt[-1500:]}"
