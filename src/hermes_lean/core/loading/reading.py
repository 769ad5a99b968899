"""Tells the calls that are known to just read from all others. The tools and programs are in data/reading.toml."""

from __future__ import annotations

import re
import shlex

from ...wire.values import Json, get
from ...wire.view import Call, Tool
from .. import data

_COMMAND_KEYS = ("command", "cmd")
_MAX_COMMAND_CHARS = 2_000

# The little of a shell's language that we follow: plain words, quotations in which nothing expands, pipes and chains.
_QUOTED = r"""'[^'\n]*+'|"(?:[^"$`\\!\n]|\\[^"$`\\\n])*+\""""
_WORD = rf"(?:[\w./~,:=+@%*?-]|{_QUOTED})++"
_SIMPLE_COMMAND = re.compile(rf"{_WORD}(?: ++{_WORD})*+")
_COMMAND_LINE = re.compile(rf"{_SIMPLE_COMMAND.pattern}(?: *+(?:\|\|?|&&|;) *+{_SIMPLE_COMMAND.pattern})*+")


def just_reads(call: Call, tool: Tool | None) -> bool:
    """Whether a call is known to change nothing. `tool` is its definition, where the host gave one."""
    if tool is None:
        return False
    annotations = tool.raw.get("annotations") or get(tool.raw.get("function"), "annotations")
    if (read_only := get(annotations, "readOnlyHint")) is not None:
        return read_only is True
    if call.name.lower() in _listed("tools"):
        return True
    commands = simple_commands(call)
    return bool(commands) and all(map(_is_reading_command, commands))


def is_shell(tool_name: str) -> bool:
    """Whether a tool is known to give a command line to a shell."""
    return tool_name.lower() in _listed("shells")


def simple_commands(call: Call) -> list[str]:
    """The commands that a call of a shell pipes or chains. Empty where it does anything else, such as redirect."""
    line = _command_line(call.parsed()).strip() if is_shell(call.name) else ""
    if len(line) > _MAX_COMMAND_CHARS or not _COMMAND_LINE.fullmatch(line):
        return []
    return _SIMPLE_COMMAND.findall(line)


def _command_line(arguments: Json) -> str:
    """What a shell is to run. Empty where another argument, such as an environment, may bear on that."""
    harmless = _listed("shell_arguments")
    given = {key: value for key, value in arguments.items() if value and key not in harmless}
    if len(given) != 1:
        return ""
    match next((given[key] for key in _COMMAND_KEYS if key in given), None):
        case str(line) | ["bash" | "sh", "-c" | "-lc", str(line)]:
            return line
        case list(words) if all(isinstance(word, str) for word in words):
            return shlex.join(words)
    return ""


def _is_reading_command(command: str) -> bool:
    words = shlex.split(command)
    if words[0] in _listed("programs"):
        return True
    has_wildcard = re.search(r"[*?]", re.sub(_QUOTED, "", command))
    for program, pattern in data.load("reading")["arguments"].items():
        opening = program.split()
        if words[: len(opening)] == opening:
            return not has_wildcard and all(re.fullmatch(pattern, word) for word in words[len(opening) :])
    return False


def _listed(name: str) -> list[str]:
    return str(data.load("reading")[name]).split()
