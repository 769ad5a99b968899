"""Hermes' configuration as data: nested keys, and the profile's .env."""

from __future__ import annotations

import os
import re
from enum import Enum
from pathlib import Path
from typing import Any

from ..wire.values import Json

Key = tuple[str, ...]
PLUGIN = "hermes-lean"
HERMES_MINIMUM = 64_000  # the smallest window that Hermes accepts
SETTINGS: Key = ("plugins", "entries", PLUGIN, "settings")
ABSENT = Enum("Absent", "ABSENT").ABSENT  # type: ignore[attr-defined]

_ENV_LINE = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*?)(?:[ \t]+#.*)?$)""", re.M
)


def lookup(config: Any, key: Key, default: Any = ABSENT) -> Any:
    for name in key:
        if not isinstance(config, dict) or name not in config:
            return default
        config = config[name]
    return config


def section(config: Json, *key: str) -> Json:
    found = lookup(config, key)
    return found if isinstance(found, dict) else {}


def names(config: Json, *key: str) -> list[Any]:
    found = lookup(config, key)
    return found if isinstance(found, list) else []


def whole_number(value: Any) -> int | None:
    return int(value) if str(value).strip().isdecimal() else None


def updated(config: Json, key: Key, value: Any) -> Json:
    """A copy with `key` set. ABSENT removes it, and with it each mapping that this leaves empty."""
    if value is ABSENT and lookup(config, key) is ABSENT:
        return config
    if key[1:]:
        value = updated(section(config, key[0]), key[1:], value) or ABSENT
    return (
        {name: old for name, old in config.items() if name != key[0]} if value is ABSENT else config | {key[0]: value}
    )


def profile_environment(home: Path) -> dict[str, str]:
    """The variables that Hermes runs with: the profile's .env outranks the shell."""
    try:
        text = (home / ".env").read_text("utf-8-sig", "replace").replace("\0", "")
    except OSError:
        text = ""
    return dict(os.environ) | {
        name: double or single or bare.strip() for name, double, single, bare in _ENV_LINE.findall(text)
    }
