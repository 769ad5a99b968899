"""Reads the files that commands are given, as people and their editors really save them."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any

from ..errors import LeanError
from ..wire.values import nesting

MAX_BYTES = 256 * 1024 * 1024  # far above any request, and still safe to hold in memory
MAX_DEPTH = 200  # levels of nesting; the code that walks a schema is recursive

_VALUE_START = re.compile(r"[^ \t\n]")


def read_text(source: str | Path) -> str:
    """The text of a file, or of standard input for `-`, with every line ending in a plain newline."""
    content = _read_bytes(source)
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        name = encoding.removesuffix("-sig").upper()
        raise LeanError(f"{label(source)} is not {name} text (line {line}); save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_json(source: str | Path) -> Any:
    """One JSON value, or the list of them where several follow each other, as in JSON Lines."""
    text = read_text(source)
    too_deep = LeanError(f"{label(source)} is nested more than {MAX_DEPTH} levels deep")
    decoder = json.JSONDecoder()
    values = []
    position = 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise LeanError(f"{label(source)} is not JSON: {cause} at line {error.lineno}, column {error.colno}") from None
    except ValueError:
        raise LeanError(f"{label(source)} holds a number with too many digits") from None
    except RecursionError:
        raise too_deep from None
    if not values:
        raise LeanError(f"{label(source)} is empty")
    if nesting(values) > MAX_DEPTH:
        raise too_deep
    return values[0] if len(values) == 1 else values


def label(source: str | Path) -> str:
    """What a message calls this file."""
    return "standard input" if source == "-" else str(source)


def _read_bytes(source: str | Path) -> bytes:
    try:
        if source == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(source).expanduser().open("rb") as file:
                content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise LeanError(f"cannot read {label(source)}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise LeanError(f"{label(source)} is larger than the limit of {MAX_BYTES >> 20} MB")
    return content
