"""Reads an agent's own config files. They are never written."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ..errors import LeanError
from ..wire.values import Json, as_object

# What JSON5 has beyond JSON, as far as config files use it. No JSON5 library is among those that Hermes ships.
_JSON5_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
    r"|(?P<comment>//[^\n]*+|/\*.*?\*/)"
    r"|(?P<key>[\w$]++(?=\s*+:))"
    r"|(?P<last_comma>,(?=(?:\s|//[^\n]*+|(?>/\*.*?\*/))*+[\]}]))",
    re.DOTALL,
)
_IN_A_STRING = re.compile(r'\\.|"', re.DOTALL)
_AS_IN_JSON = {'"': '\\"', "\\'": "'", "\\\n": ""}


def read_config(path: str) -> Json:
    """The values in a JSON, JSON5, TOML or YAML file; none where there is no such file."""
    text = read_text(path)
    readers: dict[str, Callable[[str], Any]] = {"toml": tomllib.loads, "yaml": YAML(typ="safe").load}
    try:
        return as_object(readers.get(path.rpartition(".")[2], parse_json5)(text))
    except (ValueError, YAMLError, RecursionError) as error:
        raise LeanError(f"cannot read {Path(path).expanduser()}: {error}") from None


def read_text(path: str) -> str:
    """A file's text; empty where there is no such file."""
    file = Path(path).expanduser()
    try:
        return file.read_text("utf-8-sig", "replace")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""
    except OSError as error:
        raise LeanError(f"cannot read {file}: {error.strerror}") from None


def parse_json5(text: str) -> Any:
    """JSON that may have comments, closing commas, bare keys and single quotes. An empty text is an empty object."""
    strict = _JSON5_TOKEN.sub(_as_json, text)
    return json.loads(strict, strict=False) if strict.strip() else {}


def merged(*layers: Any) -> Json:
    """The tables in one, the later over the earlier at every depth."""
    result: Json = {}
    for layer in layers:
        for key, value in as_object(layer).items():
            result[key] = merged(result.get(key), value) if isinstance(value, dict) else value
    return result


def _as_json(token: re.Match[str]) -> str:
    if token["string"]:
        body = _IN_A_STRING.sub(lambda part: _AS_IN_JSON.get(part[0], part[0]), token[0][1:-1])
        return f'"{body}"'
    if token["key"]:
        return f'"{token[0]}"'
    return "\n" * token[0].count("\n")  # so that an error names the right line
