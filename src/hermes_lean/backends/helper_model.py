"""Asks a helper model, the classifier or the summariser, for a short answer. It may be a model that reasons first."""

from __future__ import annotations

import time

from ..core.language.thoughts import conclusion
from ..core.settings import Endpoint, is_local
from ..wire.chat import Chat
from ..wire.values import Json, as_count
from .http_json import bearer, fetch_json

_REASONING_TOKENS = 4_096  # beside the answer's own, for a model that cannot be told to skip it

_accepted_form: dict[tuple[str, str], int] = {}  # by URL and model, so that a refused form is not sent again


def complete(endpoint: Endpoint, api_key: str, body: Json) -> str:
    """The model's answer to a chat request, without its reasoning; empty where it gave none.

    Raises `Unreachable` where none came within the endpoint's timeout.
    """
    url = f"{endpoint.base_url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
    deadline = time.monotonic() + endpoint.timeout_ms / 1000
    forms = _forms({"model": endpoint.model, **body}, local=is_local(url))
    for number in range(_accepted_form.get((url, endpoint.model), 0), len(forms)):
        response = fetch_json(url, bearer(api_key), deadline - time.monotonic(), forms[number])
        if response:
            _accepted_form[url, endpoint.model] = number
            return conclusion(Chat().read_reply(response).text)
    return ""


def _forms(body: Json, *, local: bool) -> list[Json]:
    """The request in the forms to try: with no reasoning, with little, and as it is.

    No switch is understood everywhere, and OpenAI's reasoning models refuse `max_tokens` and `temperature` too.
    """
    cap = as_count(body.get("max_tokens")) + _REASONING_TOKENS
    plain = {"model": body["model"], "messages": body["messages"]}
    template = {"chat_template_kwargs": {"enable_thinking": False}} if local else {}
    return [
        {**body, **template, "reasoning_effort": "none", "max_tokens": cap},
        {**plain, **template, "reasoning_effort": "low", "max_completion_tokens": cap},
        body,
    ]
