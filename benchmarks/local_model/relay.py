"""Stands between Hermes and the real model in a task: keeps its answers, and counts what they cost."""

import fcntl
import hashlib
import json
import re
from pathlib import Path

import httpx
from rig import Call, Fail, Model, Parallel, Request
from rig.replies import BUILDERS, Usage
from server import connect

MAX_ANSWER_TOKENS = 160  # enough for a call or a short answer; a CPU writes a few a second
MAX_REQUESTS = 8  # in one task; a model that needs more is going round in circles
# The lines of Hermes' prompt that differ from day to day and from machine to machine.
_CIRCUMSTANCES = re.compile(r"^(?:Conversation started|Host):.*\n?", re.MULTILINE)


class Relay(Model):
    """Plays its script, and after that passes each request to the model, unless `kept` has the answer to it."""

    def __init__(self, socket: Path, name: str, kept: dict[str, dict]) -> None:
        super().__init__()
        self.name = name
        self.kept = kept
        self.answered: list[dict] = []  # for each request to the model: its key, its body and the answer
        self.cut_off = False
        self.fault: httpx.HTTPError | None = None  # the server gave no answer, so the task cannot be judged
        self._http = connect(socket)
        self._turn_lock = socket.with_name("lock").open()

    def complete(self, request: Request) -> Fail | tuple:
        if self.script and request.tools:
            return super().complete(request)
        if len(self.answered) == MAX_REQUESTS:
            self.cut_off = True
            return super().complete(request)
        key = _key(request)
        try:
            answer = self.kept.get(key) or self._ask(request)
        except httpx.HTTPError as error:
            self.fault = error
            return Fail(400, str(error))
        self.answered.append({"key": key, "request": request, "answer": answer})
        number = len(self.answered)
        calls = [Call(**call, id=f"call_{number}_{place}") for place, call in enumerate(answer["calls"])]
        usage = Usage(answer["prompt_tokens"], 0, answer["answer_tokens"])
        step = Parallel(*calls, text=answer["text"])
        return BUILDERS[request.api_mode](step, usage, {"id": f"answer{number}", "model": self.name})

    def describe(self, path: str, body: dict) -> Fail | dict:
        response = self._http.post(path, json=body) if body else self._http.get(path)
        return response.json() if response.is_success else Fail(response.status_code, response.text)

    def _ask(self, request: Request) -> dict:
        # Held until this process ends. The next task starts up meanwhile, but does not spoil this one's cached prompt.
        fcntl.flock(self._turn_lock, fcntl.LOCK_EX)
        body = {key: value for key, value in request.items() if key not in ("stream_options", "max_completion_tokens")}
        body |= {"stream": False, "max_tokens": MAX_ANSWER_TOKENS, "temperature": 0}
        reply = self._http.post("/v1/chat/completions", json=body).raise_for_status().json()
        message = reply["choices"][0]["message"]
        return {
            "text": message["content"] or "",
            "calls": [call["function"] for call in message.get("tool_calls", [])],
            "prompt_tokens": reply["usage"]["prompt_tokens"],
            "answer_tokens": reply["usage"]["completion_tokens"],
        }


def _key(request: Request) -> str:
    """A digest of what the model reads. It does not read the ids of calls."""
    messages = [
        (message.role, _CIRCUMSTANCES.sub("", message.text), [call[1:] for call in message.calls])
        for message in request.messages
    ]
    return hashlib.sha256(json.dumps([request.tools, messages, MAX_ANSWER_TOKENS]).encode()).hexdigest()[:32]
