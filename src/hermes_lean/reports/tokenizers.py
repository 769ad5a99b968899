"""The counters that `audit --tokenizer` can name."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..backends.http_json import Unreachable, bearer, fetch_json
from ..errors import LeanError
from ..wire.values import Json, get
from .audit import ESTIMATE, TokenCounter

_TIKTOKEN_NAME = re.compile(r"(?:tiktoken:(.+))|([a-z]+\d+k_\w+)")
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_CHOICES = "estimate, chars4, server, a server's URL, a tokenizer.json, a Hugging Face name or a tiktoken encoding"
_TIMEOUT_SECONDS = 60  # a local server may have to load its model first


def open_counter(choice: str) -> TokenCounter:
    """The counter that `choice` names."""
    if choice == "estimate":
        return ESTIMATE
    if choice == "chars4":
        return TokenCounter("chars4", lambda text: (len(text) + 3) // 4)
    if choice.startswith(("http://", "https://")):
        return server_counter(choice)
    path = Path(choice).expanduser()
    if path.exists() or path.suffix == ".json":
        return _from_file(path / "tokenizer.json" if path.is_dir() else path, choice)
    if match := _TIKTOKEN_NAME.fullmatch(choice):
        return _tiktoken(match[1] or match[2])
    if _HUB_NAME.fullmatch(choice):
        return _from_file(_download(choice), choice)
    raise LeanError(f"--tokenizer is {choice!r}; allowed: {_CHOICES}")


def server_counter(base_url: str, model: str = "", api_key: str = "") -> TokenCounter:
    """A counter that asks llama.cpp or vLLM.

    llama.cpp renders the template on a route of its own; vLLM's tokenize route takes messages.
    """
    root = base_url.rstrip("/").removesuffix("/v1")
    shown = urlsplit(root).netloc.rpartition("@")[2]

    def post(route: str, body: Json, key: str) -> Any:
        """The server's reply, which must have `key`."""
        if model:
            body = body | {"model": model}
        try:
            reply = fetch_json(root + route, bearer(api_key), _TIMEOUT_SECONDS, body)
        except Unreachable as error:
            raise LeanError(f"cannot reach the tokenizer at {shown}: {error}") from error
        if get(reply, key) is None:
            raise LeanError(f"{shown} refused {route}. It takes llama.cpp or vLLM; else name a tokenizer.json.")
        return reply

    is_vllm = "count" in post("/tokenize", {"content": "a", "prompt": "a"}, "tokens")

    def tokenize(text: str, special: bool = False) -> int:
        body = {"prompt": text, "add_special_tokens": special} if is_vllm else {"content": text, "add_special": special}
        return len(post("/tokenize", body, "tokens")["tokens"])

    def whole(request: Json) -> int:
        if is_vllm:
            return len(post("/tokenize", request | {"add_generation_prompt": True}, "tokens")["tokens"])
        return tokenize(post("/apply-template", request, "prompt")["prompt"], special=True)

    server = "vLLM" if is_vllm else "llama.cpp"
    return TokenCounter(f"{server} at {shown}", _on_clean_text(tokenize), whole)


def _from_file(path: Path, name: str) -> TokenCounter:
    library = _library("tokenizers")
    try:
        tokenizer = library.Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises a bare Exception
        raise LeanError(f"cannot read the tokenizer {path}: {error}") from error
    if hasattr(tokenizer, "compile"):  # 1.0 and later
        tokenizer.padding = None
        tokenizer.truncation = None
        tokenizer = tokenizer.compile()
    else:
        tokenizer.no_padding()
        tokenizer.no_truncation()
    return TokenCounter(name, _on_clean_text(lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)))


def _download(name: str) -> Path:
    hub = _library("huggingface_hub")
    try:
        return Path(hub.hf_hub_download(name, "tokenizer.json"))
    except Exception as error:  # its errors come from three HTTP libraries
        raise LeanError(f"cannot get tokenizer.json of {name} from Hugging Face: {_first_line(error)}") from error


def _tiktoken(name: str) -> TokenCounter:
    tiktoken = _library("tiktoken")
    if name not in tiktoken.list_encoding_names():
        raise LeanError(f"tiktoken has no encoding {name!r}; it has: {', '.join(tiktoken.list_encoding_names())}")
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:
        raise LeanError(f"tiktoken could not download its vocabulary {name}: {_first_line(error)}") from error
    return TokenCounter(f"tiktoken {name}", _on_clean_text(lambda text: len(encoding.encode_ordinary(text))))


def _library(name: str) -> Any:
    """Import a library of the `tokens` extra."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise LeanError(f"this tokenizer needs {name} (the extra `tokens`): pip install {name}") from error


def _on_clean_text(count: Callable[[str], int]) -> Callable[[str], int]:
    """`count`, made safe for a lone surrogate. Truncated text contains them, and tokenizers reject them."""
    return lambda text: count(text.encode("utf-8", "replace").decode()) if text else 0


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
