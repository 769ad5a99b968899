"""Raises the window in a server's descriptions of its models, for clients that refuse a small one."""

from __future__ import annotations

import json
import re
from typing import Any

# The routes on which llama.cpp, Ollama, LM Studio and OpenAI-compatible servers describe their models.
_DESCRIBING = re.compile(r"(?:/api)?(?:/v[01])?/(?:models(?:/.+)?|props)|/api/(?:show|ps|tags)")
_WINDOW_KEY = re.compile(
    r"n_ctx(?:_train)?|(?:\w+[._])?context_(?:length|window|size)|max_(?:model_len|input_tokens|seq_len)"
)
_OLLAMA_PARAMETER = re.compile(r"^(num_ctx\s+)\d+", re.MULTILINE)


def describes_models(path: str) -> bool:
    return bool(_DESCRIBING.fullmatch(path))


def advertised(body: bytes, window: int) -> bytes:
    """The body with `window` wherever it states one. A body that is not JSON stays as it is."""
    try:
        return json.dumps(_with_window(json.loads(body), window)).encode()
    except (ValueError, RecursionError):
        return body


def _with_window(value: Any, window: int, key: str = "") -> Any:
    """`key` is the field that holds `value`."""
    if isinstance(value, list):
        return [_with_window(inner, window, key) for inner in value]
    if isinstance(value, dict):
        is_model = "id" in value and (key == "data" or "model" in (value.get("object"), value.get("type")))
        changed = {name: _with_window(inner, window, name) for name, inner in value.items()}
        if is_model:
            changed["context_length"] = window
        return changed
    if isinstance(value, int) and _WINDOW_KEY.fullmatch(key):
        return window
    if isinstance(value, str) and key == "parameters":
        return _OLLAMA_PARAMETER.sub(rf"\g<1>{window}", value)
    return value
