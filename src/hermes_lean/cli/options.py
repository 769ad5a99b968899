"""Options and questions that several commands share."""

from __future__ import annotations

import argparse
import time
from typing import Any

from ..core.settings import Settings, strict_settings
from ..errors import LeanError
from ..wire.values import as_object

_DAY_SECONDS = 86_400


def positive(text: str) -> int:
    """An argparse type for a whole number above 0."""
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def days_ago(days: int | None) -> float:
    """The time at which `--days` begins; 0 without that option."""
    return time.time() - days * _DAY_SECONDS if days else 0


def assignment(text: str) -> tuple[str, str]:
    """The key and the value of one `--set`."""
    key, sign, value = text.partition("=")
    if not (sign and key.strip()):
        raise LeanError(f"--set takes KEY=VALUE, such as loading=bridge, and not {text!r}")
    return key.strip(), value


def given_settings(assignments: list[str], window: int | None = None) -> Settings:
    """The settings of `--set` and `--window`. A dotted key sets one field of a section."""
    values: dict[str, Any] = {}
    for key, value in map(assignment, assignments):
        section, dot, name = key.partition(".")
        values[section] = {**as_object(values.get(section)), name: value} if dot else value
    if window:
        values["window"] = window
    return strict_settings(values)


def add_hermes_arguments(parser: argparse.ArgumentParser, *, records: bool = True) -> None:
    """Adds the options that choose a Hermes and a profile, and `--no-mcp` for a command that records a request."""
    parser.add_argument("--hermes", metavar="PATH", help="the hermes command or its Python, if it is not found")
    parser.add_argument("--profile", metavar="NAME", help="the Hermes profile; by default the active one")
    if records:
        parser.add_argument("--no-mcp", action="store_true", help="do not start your MCP servers")


def confirm(question: str) -> bool:
    """Asks a yes-or-no question before a change. The command has to offer `--yes`, which the error names."""
    try:
        answer = input(f"{question} [y/N] ")
    except EOFError:
        raise LeanError("there was no answer, so nothing was changed; --yes skips the question") from None
    return answer.strip().lower() in ("y", "yes")
