"""The built-in token estimate: a weighted count of character classes and of the steps between them."""

from __future__ import annotations

import json
import string
from functools import lru_cache
from operator import mul

from ..wire.view import Tool, WireMessage

MEDIA_TOKENS = 1_000  # providers bill an image by its pixels, never by its bytes
CACHE_READ_PRICE = 0.1  # of a cached token, in plain input tokens: what the large providers charge
CACHE_WRITE_PRICE = 1.25  # of a token that enters the cache, likewise
CACHE_READ_WAIT = 0.01  # a local server does not read a cached token again, but each new one attends to it
MESSAGE_TOKENS = 6  # the template's frame around a message
CALL_TOKENS = 18  # and around a call

# Fitted by least squares to the o200k, Qwen and Llama 3 vocabularies; benchmarks/estimate.py measures the error.
_WEIGHTS = {
    b"a": 0.12, b"A": 0.8, b"0": 0.7, b".": 0.24, b"n": 0.05, b" ": 0.08, b"2": 0.37, b"H": 0.71, b"3": 0.43,
    b" a": 0.37, b".a": 0.34, b"aA": 0.05, b"a0": 1.2, b"0a": 0.3, b" 0": 1.75, b" .": 1.16, b"a.": 0.21, b"0.": 0.46,
    b"AAAA": -1.8,
}  # fmt: skip
_MAX_CHARS_PER_TOKEN = 5  # long runs of letters or spaces are cheap in some vocabularies only
_MAX_COUNTED_CHARS = 400_000  # a longer text is estimated from samples
_MAX_SHORT_CHARS = 1_000  # lines and sentences, which each compaction weighs again
_SAMPLES = 100
_SAMPLE_CHARS = 2_000


def _byte_class(byte: int) -> bytes:
    """A character is counted by its first UTF-8 byte: 2 and 3 stand for its length, H for Han, kana and Hangul."""
    if 0xE3 <= byte <= 0xED:
        return b"H"
    for lowest, name in ((0xE0, b"3"), (0xC0, b"2"), (0x80, b"-")):
        if byte >= lowest:
            return name
    classes = {
        string.digits: b"0",
        string.ascii_uppercase: b"A",
        string.ascii_lowercase: b"a",
        "\r\n": b"n",
        " \t": b" ",
    }
    return next((name for characters, name in classes.items() if chr(byte) in characters), b".")


_CLASSES = b"".join(map(_byte_class, range(256)))


def estimate(text: str) -> int:
    """About how many tokens a text has in a modern vocabulary."""
    if len(text) <= _MAX_SHORT_CHARS:
        return _count_short(text) if text else 0
    if len(text) > _MAX_COUNTED_CHARS:
        sample = "".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), len(text) // _SAMPLES))
        return estimate(sample) * len(text) // len(sample)
    return _count(text)


def _count(text: str) -> int:
    classes = text.encode("utf-8", "replace").translate(_CLASSES)
    fitted = sum(map(mul, map(classes.count, _WEIGHTS), _WEIGHTS.values()))
    return 1 + int(max(fitted, len(text) / _MAX_CHARS_PER_TOKEN))


_count_short = lru_cache(maxsize=8_192)(_count)


@lru_cache(maxsize=512)
def estimate_cached(text: str) -> int:
    """`estimate`, for a text that goes out with request after request."""
    return estimate(text)


def tool_tokens(tool: Tool) -> int:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    if examples := tool.raw.get("input_examples"):
        function["input_examples"] = examples
    return estimate(json.dumps({"type": "function", "function": function}, ensure_ascii=False, default=str))


def message_tokens(wire: WireMessage) -> int:
    if wire.for_program:
        return MESSAGE_TOKENS
    calls = sum(CALL_TOKENS + estimate(call.name + call.arguments) for call in wire.calls)
    return MESSAGE_TOKENS + estimate(wire.text) + estimate(wire.reasoning) + calls + attachment_tokens(wire)


def attachment_tokens(wire: WireMessage) -> int:
    """The size of a message's pictures, and of the parts of it that we do not read."""
    return wire.media * MEDIA_TOKENS + estimate(wire.opaque)


def fitting_length(text: str, tokens: int) -> int:
    """How many characters from the start of `text` stay within `tokens`."""
    length = min(len(text), max(tokens, 0) * _MAX_CHARS_PER_TOKEN)
    while length and (size := estimate(text[:length])) > tokens:
        length = min(length - 1, length * tokens // size)
    return length
