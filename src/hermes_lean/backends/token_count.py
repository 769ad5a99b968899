"""Asks a server for the exact size of a request's prompt. It renders and tokenizes it, and runs no model."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from ..wire import Format, detect
from ..wire.values import Json, as_count, as_list, as_object, get
from .http_json import Unreachable, bearer, fetch_json
from .probes import LLAMA_CPP, VLLM

COUNTING_SERVERS = (LLAMA_CPP, VLLM)

_TIMEOUT_SECONDS = 3.0  # for one count, which a request waits for
# What a prompt is made of in every format. A host's request may also hold options for its SDK, which are not JSON.
_PROMPT_FIELDS = ("model", "tools", "chat_template_kwargs")


@dataclass(frozen=True)
class ServerCount:
    """Called with a request, gives its prompt tokens, or None where the server cannot count them in time."""

    base_url: str
    server: str  # one of COUNTING_SERVERS
    api_key: str = field(default="", repr=False)

    def __call__(self, request: Json) -> int | None:
        whole = request | as_object(request.get("extra_body"))
        wire_format = detect(whole)
        body = {key: whole[key] for key in (*_PROMPT_FIELDS, *wire_format.prompt_fields) if key in whole}
        if not wire_format.prompt_fields or any(message.media for message in wire_format.read(body).messages):
            return None  # a template holds only a marker for a picture
        try:
            return self._count(body, wire_format, time.monotonic() + _TIMEOUT_SECONDS) or None
        except Unreachable:
            return None

    def _count(self, body: Json, wire_format: Format, deadline: float) -> int:
        root = self.base_url.rstrip("/").removesuffix("/v1")

        def post(route: str, payload: Json) -> Any:
            return fetch_json(root + route, bearer(self.api_key), deadline - time.monotonic(), payload)

        if wire_format.count_route:
            return as_count(get(post(f"/v1/{wire_format.count_route}", body), "input_tokens"))
        if self.server == VLLM:
            return as_count(get(post("/tokenize", body), "count"))
        prompt = get(post("/apply-template", body), "prompt")
        if not isinstance(prompt, str):
            return 0
        tokenized = post("/tokenize", {"model": body.get("model"), "content": prompt, "add_special": True})
        return len(as_list(get(tokenized, "tokens")))
