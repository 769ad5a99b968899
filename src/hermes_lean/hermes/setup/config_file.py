"""Reading and replacing config.yaml."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml.error import YAMLError

from ...errors import LeanError
from ...wire.values import Json
from ..config import Key
from . import yaml_edit
from .atomic_write import write_atomically

_BOM = "\ufeff"


@dataclass(frozen=True)
class ConfigFile:
    """A config.yaml as text, so that a change keeps its comments and layout."""

    path: Path
    text: str | None  # None where there is no file

    @classmethod
    def read(cls, home: Path) -> ConfigFile:
        path = home / "config.yaml"
        try:
            return cls(path, path.read_bytes().decode("utf-8"))
        except FileNotFoundError:
            return cls(path, None)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise LeanError(f"{path} is not UTF-8 (line {line}), so Hermes ignores it. Save it as UTF-8.") from error
        except OSError as error:
            raise LeanError(f"cannot read {path}: {error.strerror}") from error

    def values(self) -> Json:
        """What the text holds, read as Hermes reads it."""
        try:
            values = yaml_edit.parse(self.text or "") or {}
        except (YAMLError, ValueError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)  # the error's own text quotes the line, which may hold a key
            place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            cause = getattr(error, "problem", None) or getattr(error, "reason", error)
            raise LeanError(f"{self.path} is not valid YAML{place}: {cause}") from error
        if not isinstance(values, dict):
            raise LeanError(f"{self.path} must hold keys with values, such as `model:`")
        return values

    def with_value(self, key: Key, value: Any) -> ConfigFile:
        """A copy with one key set, or removed for ABSENT. Nothing is written."""
        text = self.text or ""
        bom = _BOM if text.startswith(_BOM) else ""
        return ConfigFile(self.path, bom + yaml_edit.with_value(text.removeprefix(bom), key, value))

    def check_replaceable(self) -> None:
        """Raises if the file is read-only or has changed since it was read. A rename would get past both."""
        target = self.path.resolve()
        if target.exists() and not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise LeanError(f"{target} is read-only. Make it writable, or make the change above by hand.")
        if ConfigFile.read(self.path.parent) != self:
            raise LeanError(f"{self.path} changed in the meantime, so nothing was written. Run this again.")

    def save(self) -> None:
        if self.text is None:
            self.path.resolve().unlink(missing_ok=True)
        else:
            write_atomically(self.path, self.text)
