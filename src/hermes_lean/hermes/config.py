"""Hermes' configuration as data: reading and changing nested keys."""

from __future__ import annotations

from enum import Enum
from typing import Any

from ..wire.values import Json, as_list, as_object

Key = tuple[str, ...]
PLUGIN = "hermes-lean"
HERMES_MINIMUM = 64_000  # tokens: the smallest window that Hermes accepts
SETTINGS: Key = ("plugins", "entries", PLUGIN, "settings")
ISOLATION: Key = ("plugins", "isolation")
# Stands for a key that is not there, since None is a value that YAML can hold.
ABSENT = Enum("Absent", "ABSENT").ABSENT  # type: ignore[attr-defined]


def lookup(config: Any, key: Key, default: Any = ABSENT) -> Any:
    """The value under a nested key, or `default`."""
    for name in key:
        if not isinstance(config, dict) or name not in config:
            return default
        config = config[name]
    return config


def section(config: Json, *key: str) -> Json:
    """The mapping under a key, or an empty one."""
    return as_object(lookup(config, key))


def names(config: Json, *key: str) -> list[Any]:
    """The list under a key, or an empty one."""
    return as_list(lookup(config, key))


def whole_number(value: Any) -> int | None:
    """The number that a value spells, with or without quotes, or None."""
    return int(value) if str(value).strip().isdecimal() else None


def updated(config: Json, key: Key, value: Any) -> Json:
    """A copy with `key` set. ABSENT removes it, and with it each mapping that this leaves empty."""
    if value is ABSENT and lookup(config, key) is ABSENT:
        return config
    name = key[0]
    if len(key) > 1:
        value = updated(section(config, name), key[1:], value) or ABSENT
    if value is ABSENT:
        return {other: kept for other, kept in config.items() if other != name}
    return config | {name: value}
