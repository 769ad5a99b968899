"""Turns a script's traceback into what the model needs to repair the script."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection

from ..core.data import load

# A frame is its `File` line and the more deeply indented lines below it.
_FRAME = re.compile(r'^  File "(?P<file>[^"\n]*)", line \d+.*\n(?:    .*\n)*', re.MULTILINE)
_POINTER = re.compile(r"^    \s*[~^]+\s*\n", re.MULTILINE)
_SCRIPT_FILE = re.compile(r"(?:.*[/\\])?script\.py|<cell>|<python-input-\d+>")
_MISSING_MODULE = re.compile(r"^ModuleNotFoundError: No module named '([\w.]+)'", re.MULTILINE)
_MISSING_TOOL = re.compile(r"cannot import name '(\w+)' from 'hermes_tools'|'hermes_tools' has no attribute '(\w+)'")
_MODULE_PATH = re.compile(r"(?<=from 'hermes_tools') \([^)\n]*\)")
_MAX_TRACEBACK_CHARS = 2_000  # an exception's message can hold a whole tool result
_MAX_SIMILAR_NAMES = 3  # a longer list of guesses helps less than it costs


def short_traceback(traceback: str) -> str:
    """The traceback with only the script's own frames, under the name script.py."""

    def keep(frame: re.Match[str]) -> str:
        if not _SCRIPT_FILE.fullmatch(frame["file"]):
            return ""
        return _POINTER.sub("", frame[0].replace(frame["file"], "script.py", 1))

    text = _MODULE_PATH.sub("", _FRAME.sub(keep, traceback)).strip()
    if len(text) <= _MAX_TRACEBACK_CHARS:
        return text
    half = _MAX_TRACEBACK_CHARS // 2
    return f"{text[:half]}\n…\n{text[-half:]}"


def missing_tool(traceback: str) -> str:
    """The name that the script did not find in `hermes_tools`, if that is why it failed."""
    found = _MISSING_TOOL.search(traceback)
    return (found[1] or found[2]) if found else ""


def remedy(traceback: str, mode: str, functions: Collection[str]) -> str:
    """What to do about a missing module or tool; empty for any other failure."""
    texts = load("scripts")
    if module := _MISSING_MODULE.search(traceback):
        return str(texts["missing_module"][mode].format(module=module[1]))
    name = missing_tool(traceback)
    if not name:
        return ""
    advice: str = texts["report"]["no_tool"].format(name=name)
    # Models often leave out the prefix of an MCP server.
    similar = [known for known in functions if known.endswith(f"_{name}")] or difflib.get_close_matches(name, functions)
    if similar:
        advice += " " + texts["report"]["similar"].format(names=", ".join(similar[:_MAX_SIMILAR_NAMES]))
    return advice
