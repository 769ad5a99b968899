"""Ask a model on an OpenAI-compatible server which toolsets a message needs, when the rules are unsure."""

from __future__ import annotations

import json
import logging
import re
import threading
import time
from concurrent.futures import Future

from ..core import data
from ..core.catalog import Catalog
from ..core.message import unwrap
from ..core.routing import Route
from ..core.settings import Endpoint, is_local
from ..wire.view import Json

log = logging.getLogger(__name__)

_CONFIDENCE = 0.95
_MOST_TOOLSETS = 100
_SAMPLE_TOOLS = 4
_LARGEST_REPLY = 256 * 1024
_ANSWER = re.compile(r'"toolsets"\s*:\s*(\[[^\[\]]*\]|null)')


def classify(message: str, catalog: Catalog, endpoint: Endpoint, api_key: str) -> Route | None:
    """None where the model cannot tell, or fails in any way, or has not answered within `endpoint.timeout_ms`."""
    seconds = endpoint.timeout_ms / 1000
    text = unwrap(message).text
    if not text:
        return None
    # A socket's timeout covers one read, and a name lookup has none, so only a thread bounds the whole exchange.
    reply: Future[bytes] = Future()
    request = (reply, _body(text, catalog, endpoint), endpoint, api_key, time.monotonic() + seconds)
    threading.Thread(target=_post, args=request, name="lean-classifier", daemon=True).start()
    try:
        content = json.loads(reply.result(seconds))["choices"][0]["message"]["content"]
        toolsets = json.loads(_ANSWER.findall(content)[-1])  # the last, since reasoning may come first
    except Exception as error:  # noqa: BLE001 - the rules' own decision stands, whatever went wrong
        log.info("hermes-lean: no answer from the classifier (%s)", type(error).__name__)
        return None
    if toolsets is None:
        return None
    found = catalog.find([str(name) for name in toolsets], "", text if toolsets else "")
    if toolsets and len(found.missed) >= len(toolsets):
        return None
    return Route(found.tools, _CONFIDENCE, True, dict.fromkeys(found.tools, "the classifier chose it"))


def _body(text: str, catalog: Catalog, endpoint: Endpoint) -> Json:
    builtin_first = sorted(catalog.toolsets.items(), key=lambda entry: not catalog.is_builtin(entry[1][0]))
    lines = [
        f"{toolset}: {', '.join(map(catalog.short_name, names[:_SAMPLE_TOOLS]))}"
        for toolset, names in builtin_first[:_MOST_TOOLSETS]
    ]
    instructions = data.load("classifier")["instructions"].format(toolsets="\n".join(lines))
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    return {"model": endpoint.model, "messages": messages, "temperature": 0, "max_tokens": 200}


def _post(reply: Future[bytes], body: Json, endpoint: Endpoint, api_key: str, deadline: float) -> None:
    try:
        import httpx

        url = endpoint.base_url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {api_key}"} if api_key else {})
        client = httpx.Client(timeout=endpoint.timeout_ms / 1000, trust_env=not is_local(url))
        with client, client.stream("POST", url, content=json.dumps(body), headers=headers) as response:
            content = b""
            for chunk in response.raise_for_status().iter_bytes():
                content += chunk
                if len(content) > _LARGEST_REPLY or time.monotonic() > deadline:
                    raise TimeoutError
        reply.set_result(content)
    except Exception as error:  # noqa: BLE001 - handed to the caller
        reply.set_exception(error)
