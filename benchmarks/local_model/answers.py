"""The large model's first call for a request. Answers are kept, so only a prompt that changed is asked again."""

import hashlib
import json
import sys
from dataclasses import dataclass

from cache import LARGE, Cache
from hermes import Install
from rig import Call, Model, Request
from server import Server

_LONGEST_ANSWER = 120


@dataclass
class Answer:
    call: Call | None
    text: str
    prompt: int

    def __str__(self) -> str:
        return f"{self.call.name}({self.call.arguments_json})" if self.call else f"no call: {self.text[:80]!r}"


def ask(cache: Cache, server: Server, request: Request) -> Answer:
    file = cache.folder / "answers" / f"{hashlib.sha256(server.prompt(request).encode()).hexdigest()}.json"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(server.complete(request, _LONGEST_ANSWER).raise_for_status().content)
    reply = json.loads(file.read_bytes())
    message = reply["choices"][0]["message"]
    calls = [Call(**call["function"], id="call_1") for call in message.get("tool_calls", [])]
    answer = Answer(calls[0] if calls else None, message["content"] or "", reply["usage"]["prompt_tokens"])
    print(f"{request.user_texts[0]} -> {answer}", file=sys.stderr)
    return answer


def scripted_model(window: int) -> Model:
    """Records what Hermes would send to the large model. Hermes words its prompt by the model's name."""
    model = Model(window)
    model.name = LARGE
    return model


def reworded(request: Request, home: Install, message: str) -> Request:
    """A recorded request with another first message, and with the same paths in every run."""
    body = json.loads(json.dumps(request).replace(str(home.root), "/home/user"))
    next(entry for entry in body["messages"] if entry["role"] == "user")["content"] = message
    return Request(body)
