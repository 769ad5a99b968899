"""Reads a client's body within limits."""

from __future__ import annotations

import json
import zlib

from starlette.requests import Request

from ..wire.errors import HttpError
from ..wire.values import MAX_NESTING_LEVELS, TOO_DEEP, Json, nesting

MAX_BODY_BYTES = 64 << 20  # twice what Anthropic takes; a body is held in memory
_ANY_ZLIB_HEADER = 32 + zlib.MAX_WBITS  # has zlib tell gzip from deflate


async def read_body(request: Request) -> bytes:
    """The whole body. One that is too large is refused as soon as that is known."""
    declared = request.headers.get("content-length", "")
    _check_size(int(declared) if declared.isdecimal() else 0)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _check_size(len(body))
    return bytes(body)


def parse(body: bytes, encoding: str) -> Json:
    """The JSON object in a body, or an `HttpError` that says why there is none."""
    try:
        value = json.loads(_decompressed(body, encoding.strip().lower()))
    except ValueError as error:
        raise HttpError(400, f"the body is not JSON: {error}") from None
    except RecursionError:
        raise HttpError(400, TOO_DEEP) from None
    if not isinstance(value, dict):
        raise HttpError(400, "the body is not a JSON object")
    if nesting([value]) > MAX_NESTING_LEVELS:
        raise HttpError(400, TOO_DEEP)
    return value


def _decompressed(body: bytes, encoding: str) -> bytes:
    if encoding in ("", "identity"):
        return body
    if encoding not in ("gzip", "deflate"):
        raise HttpError(415, f"cannot read a body in {encoding!r} encoding; send it plain, or with gzip")
    try:
        plain = zlib.decompressobj(_ANY_ZLIB_HEADER).decompress(body, MAX_BODY_BYTES + 1)
    except zlib.error as error:
        raise HttpError(400, f"the body is not {encoding} data: {error}") from None
    _check_size(len(plain))
    return plain


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HttpError(413, f"the body is larger than the limit of {MAX_BODY_BYTES >> 20} MB")
