"""The built-in token estimate: a weighted count of character classes and of the steps between them."""

from __future__ import annotations

import json
from functools import lru_cache

from ..wire.view import Tool, WireMessage

MEDIA_TOKENS = 1_000  # providers bill an image by its pixels, never by its bytes
MESSAGE_TOKENS = 6  # the template's frame around a message
CALL_TOKENS = 18  # and around a call

# Fitted by least squares to the o200k, Qwen and Llama 3 vocabularies; benchmarks/estimate.py measures the error.
_WEIGHTS = {
    b"a": 0.12, b"A": 0.8, b"0": 0.7, b".": 0.24, b"n": 0.05, b" ": 0.08, b"2": 0.37, b"H": 0.71, b"3": 0.43,
    b" a": 0.37, b".a": 0.34, b"aA": 0.05, b"a0": 1.2, b"0a": 0.3, b" 0": 1.75, b" .": 1.16, b"a.": 0.21, b"0.": 0.46,
    b"AAAA": -1.8,
}  # fmt: skip
_MOST_CHARACTERS = 5  # to a token: long runs of letters or spaces are cheap in some vocabularies only
_SAMPLE_ABOVE = 400_000
_SAMPLES, _SAMPLE_LENGTH = 100, 2_000


def _byte_class(byte: int) -> bytes:
    if byte >= 0x80:  # a character is counted by its first UTF-8 byte; H is Han, kana and Hangul
        return b"-" if byte < 0xC0 else b"2" if byte < 0xE0 else b"H" if 0xE3 <= byte <= 0xED else b"3"
    char = chr(byte)
    if char.isalnum():
        return b"0" if char.isdigit() else b"A" if char.isupper() else b"a"
    return b"n" if char in "\r\n" else b" " if char in " \t" else b"."


_CLASSES = b"".join(map(_byte_class, range(256)))


def estimate(text: str) -> int:
    if not text:
        return 0
    if len(text) > _SAMPLE_ABOVE:
        sample = "".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), len(text) // _SAMPLES))
        return estimate(sample) * len(text) // len(sample)
    classes = text.encode("utf-8", "replace").translate(_CLASSES)
    fitted = sum(classes.count(pattern) * weight for pattern, weight in _WEIGHTS.items())
    return 1 + int(max(fitted, len(text) / _MOST_CHARACTERS))


@lru_cache(maxsize=512)
def estimate_cached(text: str) -> int:
    """For a text that goes out with request after request."""
    return estimate(text)


def tool_tokens(tool: Tool) -> int:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return estimate(json.dumps({"type": "function", "function": function}, ensure_ascii=False, default=str))


def message_tokens(wire: WireMessage) -> int:
    calls = sum(CALL_TOKENS + estimate(call.name + call.arguments) for call in wire.calls)
    return MESSAGE_TOKENS + estimate(wire.text) + estimate(wire.reasoning) + calls + wire.media * MEDIA_TOKENS


def fitting_length(text: str, tokens: int) -> int:
    """How many characters from the start of `text` stay within `tokens`."""
    length = min(len(text), max(tokens, 0) * _MOST_CHARACTERS)
    while length and (size := estimate(text[:length])) > tokens:
        length = min(length - 1, length * tokens // size)
    return length
