"""Raises the window in a server's descriptions of its models, for clients that refuse a small one."""

from __future__ import annotations

import json
import re
from typing import Any

_DESCRIBING = re.compile(r"(?:/api)?(?:/v[01])?/(?:models(?:/.+)?|props)|/api/(?:show|ps|tags)")
_WINDOW_KEY = re.compile(
    r"n_ctx(?:_train)?|(?:\w+[._])?context_(?:length|window|size)|max_(?:model_len|input_tokens|seq_len)"
)
_OLLAMA_PARAMETER = re.compile(r"^(num_ctx\s+)\d+", re.MULTILINE)


def describes_models(path: str) -> bool:
    return bool(_DESCRIBING.fullmatch(path))


def advertised(body: bytes, window: int) -> bytes:
    try:
        return json.dumps(_with_window(json.loads(body), window)).encode()
    except (ValueError, RecursionError):
        return body


def _with_window(value: Any, window: int, key: str = "") -> Any:
    if isinstance(value, list):
        return [_with_window(inner, window, key) for inner in value]
    if isinstance(value, dict):
        is_model = "id" in value and (key == "data" or "model" in (value.get("object"), value.get("type")))
        changed = {name: _with_window(inner, window, name) for name, inner in value.items()}
        return changed | {"context_length": window} if is_model else changed
    if isinstance(value, int) and _WINDOW_KEY.fullmatch(key):
        return window
    return _OLLAMA_PARAMETER.sub(rf"\g<1>{window}", value) if key == "parameters" and isinstance(value, str) else value
