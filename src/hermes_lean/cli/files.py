"""Reads the files that commands are given, as people and their editors really save them."""

from __future__ import annotations

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, cast

from ..errors import LeanError
from ..wire.values import nesting, try_json

MAX_CHARS = 256 * 1024 * 1024  # that are held in memory at once; far above any request
MAX_DEPTH = 200  # levels of nesting; the code that walks a schema is recursive

_VALUE_START = re.compile(r"[^ \t\n]")


def read_text(source: str | Path) -> str:
    """The text of a file, or of standard input for `-`, with every line ending in a plain newline."""
    return "".join(_within_limit(_lines(source), source))


def read_json(source: str | Path) -> Any:
    """One JSON value, or the list of them where several follow each other, as in JSON Lines."""
    values = list(_json_values(_within_limit(_lines(source), source), source))
    return values[0] if len(values) == 1 else values


def json_values(source: str | Path) -> Iterator[Any]:
    """The JSON values in a file. JSON Lines are read a line at a time, so the limit on size is for each line."""
    return _json_values(_lines(source), source)


def label(source: str | Path) -> str:
    """What a message calls this file."""
    return "standard input" if source == "-" else str(source)


def _json_values(lines: Iterator[str], source: str | Path) -> Iterator[Any]:
    is_empty = True
    for lines_before, line in enumerate(lines):
        if line.isspace():
            continue
        values = [try_json(line)]
        if values == [None]:
            rest = "".join(_within_limit(chain([line], lines), source))
            values = _values_in(rest, lines_before, source)
        if nesting(values) > MAX_DEPTH:
            raise _too_deep(source)
        is_empty = False
        yield from values
    if is_empty:
        raise LeanError(f"{label(source)} is empty")


def _values_in(text: str, lines_before: int, source: str | Path) -> list[Any]:
    """The values in the rest of a file, however they are spread over its lines."""
    decoder = json.JSONDecoder()
    values = []
    position = 0
    try:
        while start := _VALUE_START.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        place = f"line {lines_before + error.lineno}, column {error.colno}"
        raise LeanError(f"{label(source)} is not JSON: {error.msg.removesuffix(' at')} at {place}") from None
    except ValueError:
        raise LeanError(f"{label(source)} holds a number with too many digits") from None
    except RecursionError:
        raise _too_deep(source) from None
    return values


def _lines(source: str | Path) -> Iterator[str]:
    """The lines of a file. One that is over the limit comes in pieces."""
    number = 1
    try:
        with sys.stdin.buffer if source == "-" else Path(source).expanduser().open("rb") as file:
            buffered = io.BufferedReader(cast(io.RawIOBase, file))
            encoding = json.detect_encoding(buffered.peek())
            text = io.TextIOWrapper(buffered, encoding)
            while line := text.readline(MAX_CHARS + 1):
                yield line
                number += 1
    except OSError as error:
        raise LeanError(f"cannot read {label(source)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        number += error.object[: error.start].count(b"\n")
        name = encoding.removesuffix("-sig").upper()
        raise LeanError(f"{label(source)} is not {name} text (line {number}); save it as UTF-8") from None


def _within_limit(lines: Iterable[str], source: str | Path) -> Iterator[str]:
    size = 0
    for line in lines:
        size += len(line)
        if size > MAX_CHARS:
            raise LeanError(f"{label(source)} is larger than the limit of {MAX_CHARS >> 20} MB")
        yield line


def _too_deep(source: str | Path) -> LeanError:
    return LeanError(f"{label(source)} is nested more than {MAX_DEPTH} levels deep")
