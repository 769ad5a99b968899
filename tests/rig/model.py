"""A scripted, recording model server on loopback."""

import contextlib
import json
import os.path
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from .replies import BUILDERS, Usage
from .request import ANTHROPIC, CHAT, RESPONSES, Request
from .sdk_types import type_problems
from .steps import Fail, Say

_ENDPOINTS = {"/chat/completions": CHAT, "/messages": ANTHROPIC, "/responses": RESPONSES}
_COUNT_ROUTES = {"/v1/messages/count_tokens": ANTHROPIC, "/v1/responses/input_tokens": RESPONSES}


class Model:
    """Answers each request with the next step of its script, and with `Say()` when that has run out.

    A request without tools (a title, a summary) gets the step `side` and lands in `side_requests`; with `side=None`
    it is treated like any other. One that is larger than `window` gets llama.cpp's error and lands in `overflows`.
    `props=False` hides those routes and the window. `routes` maps any other path to a JSON reply, a `Fail`, or a
    function of the body.
    `count` is the tokenizer; a request that llama.cpp's counting routes were asked about lands in `counts`.
    Whatever in a request the official SDK's types do not allow lands in `type_problems`, and fails the test.
    With `runs_model` set, it says that it is llama.cpp itself, and so is read ahead. Such a request lands in `ahead`.
    As an HTTP proxy, the server refuses everything and notes the target in `blocked`.
    """

    name = "qwen3-9b"
    runs_model = False

    def __init__(self, window=65_536, *, props=True, side=Say("A side answer."), routes=None, count=None):  # noqa: B008
        self.window, self.props, self.side, self.routes = window, props, side, dict(routes or {})
        self.count = count or (lambda request: request.tokens)
        self.script = deque()
        self.requests, self.side_requests, self.overflows, self.blocked = [], [], [], []
        self.counts, self.ahead = [], []
        self.type_problems = set()
        self._lock = threading.RLock()
        self._answered = 0
        self._cache = ""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def play(self, *steps):
        """Replace the script. A step is a Say, Call, Parallel or Fail, or a function from the request to one."""
        self.script = deque(steps)
        return self

    def result(self, call):
        """The result of a call as the model first saw it."""
        results = (request.result(call) for request in self.requests)
        found = next((result for result in results if result is not None), None)
        assert found is not None, f"no request holds the result of {call}"
        return found

    def complete(self, request):
        """A `Fail`, or the reply and its stream."""
        with self._lock:
            self.type_problems.update(type_problems(request, request.api_mode))
            size = self.count(request)
            if size > self.window:
                self.overflows.append(request)
                return self._overflow(size)
            cached = 0
            if self.side is not None and not request.tools:
                self.side_requests.append(request)
                step = self.side
            else:
                only_reads = 1 in (request.get("max_tokens"), request.get("max_output_tokens"))
                (self.ahead if only_reads else self.requests).append(request)
                step = self.script.popleft() if self.script and not only_reads else Say()
                shared = os.path.commonprefix([self._cache, request.prompt])
                cached = size * len(shared) // (len(request.prompt) or 1)
                self._cache = request.prompt
            self._answered += 1
            head = {"id": f"reply{self._answered}", "model": request.get("model", self.name)}
        step = step(request) if callable(step) else step
        if isinstance(step, Fail):
            return step
        output = 1 + (len(step.text) + sum(len(call.arguments_json) for call in step.calls)) // 4
        return BUILDERS[request.api_mode](step, Usage(size, cached, output), head)

    def describe(self, path, body):
        if path in self.routes:
            return self.routes[path](body) if callable(self.routes[path]) else self.routes[path]
        if path == "/props" and self.props:
            settings = {"default_generation_settings": {"n_ctx": self.window}, "total_slots": 1}
            settings |= {"model_alias": self.name} if self.runs_model else {}
            return settings | {"chat_template_caps": {"supports_tools": True}}
        if path == "/apply-template" and self.props:
            return {"prompt": json.dumps(body)}  # so that `count` gets the request back
        if path == "/tokenize" and self.props:
            return {"tokens": [0] * self._counted(Request(json.loads(body["content"])))}
        if path in _COUNT_ROUTES and self.props:
            return {"input_tokens": self._counted(Request(body, _COUNT_ROUTES[path]))}
        if path in ("/v1/models", "/models"):
            meta = {"meta": {"n_ctx": self.window, "n_ctx_train": 262_144}} if self.props else {}
            return {"object": "list", "data": [{"id": self.name, "object": "model", **meta}]}
        return Fail(404, "Not found")

    def _counted(self, request):
        self.counts.append(request)
        return self.count(request)

    def _overflow(self, size):
        message = f"request ({size} tokens) exceeds the available context size ({self.window} tokens)"
        error = {"code": 400, "type": "exceed_context_size_error", "message": message}
        return Fail(400, {"error": error | {"n_prompt_tokens": size, "n_ctx": self.window}})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, path = self.server.model, urlsplit(self.path).path
        length = int(self.headers.get("content-length") or 0)
        if len(written := self.rfile.read(length)) < length:  # Hermes ended while it was asking for a title
            return None
        body = json.loads(written or "{}")
        api_mode = next((mode for ending, mode in _ENDPOINTS.items() if path.endswith(ending)), None)
        if not self.path.startswith("/"):
            model.blocked.append(self.path)
            return self._send_json(Fail(403, "Tests stay on this machine."))
        if self.path in model.routes:  # one with a query
            path = self.path
        if not api_mode or self.command != "POST" or path in model.routes:
            return self._send_json(model.describe(path, body))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = model.complete(Request(body, api_mode, self.path, headers))
        if isinstance(answer, Fail):
            return self._send_json(answer)
        reply, events = answer
        if not body.get("stream"):
            return self._send_json(reply)
        return self._send(200, "text/event-stream", "".join(_event(name, data) for name, data in events))

    do_GET = do_CONNECT = do_POST

    def _send_json(self, answer):
        status, body = (answer.status, answer.body) if isinstance(answer, Fail) else (200, answer)
        if isinstance(body, str):
            body = {"error": {"code": status, "type": "error", "message": body}}
        self._send(status, "application/json", json.dumps(body))

    def _send(self, status, content_type, text):
        payload = text.encode()
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        with contextlib.suppress(ConnectionError):  # a client may give up waiting
            self.wfile.write(payload)

    def log_message(self, *_):
        pass


def _event(name, data):
    return (f"event: {name}\n" if name else "") + f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
