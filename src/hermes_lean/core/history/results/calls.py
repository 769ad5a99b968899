"""What a tool call is for, read from its name and arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from ....wire.values import Json, as_list, as_object, as_text
from ....wire.view import Call
from ... import data
from ...conventions import MEMORY_TOOL
from ...language.words import spelled_out

_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)
_HUNK_START = re.compile(r"^(?:@@|\*\*\* ).*$", re.MULTILINE)
_PRINTS_FILE = re.compile(r"(?:cat|sed -n '?(\d{1,7}),\d{1,7}p'?) ([\w./-]{1,200}\.\w{1,8})")
_FIRST_NUMBER = re.compile(r"\d{1,7}")
_EDIT_MODES = (("mode", "replace"), ("mode", "patch"))  # of Hermes' `patch`
_MAX_VERB_CHARS = 12  # an editor tool's `command` is a verb such as "view"; a longer one is a shell's


class Action(Enum):
    READ = auto()  # a file or a page
    EDIT = auto()
    COMMAND = auto()
    TODO = auto()
    SKILL = auto()
    MEMORY = auto()
    OTHER = auto()


class Purpose(NamedTuple):
    """What a call does, and to what."""

    action: Action
    paths: tuple[str, ...] = ()  # the files that it shows or changes
    subject: str = ""  # the command, or the skill's name
    first_line: int = 1  # of the file, where the result does not number its lines


class FileEdit(NamedTuple):
    """One change that a call asks for. `old` is None where `new` is the whole file."""

    path: str
    old: str | None
    new: str
    everywhere: bool = False


def purpose_of(call: Call) -> Purpose:
    tools = data.load("calls")["tools"]
    arguments = call.parsed()
    words = set(spelled_out(call.name).split())
    path = as_text(argument(arguments, "path"))
    if call.name == MEMORY_TOOL:
        return Purpose(Action.MEMORY)
    if _bare_name(call) in tools["skill"]:
        return Purpose(Action.SKILL, subject=" ".join(filter(None, [as_text(argument(arguments, "skill")), path])))
    if _bare_name(call) in tools["todo"]:
        return Purpose(Action.TODO)
    command = _command(argument(arguments, "command"))
    if path and 0 < len(command) <= _MAX_VERB_CHARS:
        words = set(spelled_out(command).split()) if "editor" in words else words
    paths = (path,) if path else tuple(name for _, name in _PATCHED_FILE.findall(_patch(arguments)))
    if paths and not words.isdisjoint(tools["edit"]):
        return Purpose(Action.EDIT, paths)
    if not words.isdisjoint(tools["read"]) and path.endswith("/SKILL.md"):
        return Purpose(Action.SKILL, subject=path.split("/")[-2])
    if not words.isdisjoint(tools["read"]):
        first_line = _FIRST_NUMBER.search(str(argument(arguments, "first_line")))
        return Purpose(Action.READ, paths, first_line=max(int(first_line[0]), 1) if first_line else 1)
    if is_shell(call) and (printed := _PRINTS_FILE.fullmatch(command)):
        return Purpose(Action.COMMAND, (printed[2],), command, int(printed[1] or 1))
    return Purpose(Action.COMMAND, subject=command) if command else Purpose(Action.OTHER)


def is_file_tool(call: Call) -> bool:
    """Whether a host's own tool for its files is called, with no argument that we do not know.

    Another tool's path may be in a drive or a repository, and another argument may make a write an append.
    """
    table = data.load("calls")
    known = {name for names in table["arguments"].values() for name in names}
    unknown = [(name, value) for name, value in call.parsed().items() if value and name not in known]
    return _bare_name(call) in table["tools"]["files"] and all(pair in _EDIT_MODES for pair in unknown)


def is_shell(call: Call) -> bool:
    """Whether a host's own shell is called. Another tool's command may be Python or SQL, or run on another machine."""
    return _bare_name(call) in data.load("calls")["tools"]["shells"]


def edits_of(call: Call) -> Iterator[FileEdit]:
    """The changes that an edit asks for, as far as its arguments spell them out."""
    arguments = call.parsed()
    path = as_text(argument(arguments, "path"))
    yield from _patch_edits(_patch(arguments))
    for step in map(as_object, as_list(arguments.get("edits")) or [arguments]):
        old = argument(step, "old_text")
        new = argument(step, "new_text")
        content = argument(step, "content")
        if isinstance(new, str):
            yield FileEdit(path, as_text(old), new, bool(step.get("replace_all") or step.get("replaceAll")))
        elif isinstance(content, str):
            yield FileEdit(path, "" if "append" in call.name.lower() else None, content)


def argument(arguments: Json, meaning: str) -> Any:
    """The argument with that meaning, under any of the names that `calls.toml` lists for it."""
    names = data.load("calls")["arguments"][meaning]
    return next((arguments[name] for name in names if arguments.get(name) is not None), None)


def _bare_name(call: Call) -> str:
    return call.name.lower().replace("_", "")


def _command(value: Any) -> str:
    """A command line, also where it comes as a list such as ["bash", "-lc", "make"]."""
    if not isinstance(value, list):
        return as_text(value).strip()
    words = [str(word) for word in value]
    return words[-1] if words[1:2] in (["-lc"], ["-c"]) else " ".join(words)


def _patch(arguments: Json) -> str:
    return as_text(argument(arguments, "patch"))


def _patch_edits(patch: str) -> Iterator[FileEdit]:
    """The hunks of a patch whose files start with `*** Update File:`."""
    _, *pieces = _PATCHED_FILE.split(patch)
    for verb, path, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if verb == "Delete":
            yield FileEdit(path, None, "")
        for hunk in _HUNK_START.split(body):
            lines = hunk.strip("\n").split("\n")
            old = "\n".join(line[1:] for line in lines if not line.startswith("+"))
            new = "\n".join(line[1:] for line in lines if not line.startswith("-"))
            if old != new:
                yield FileEdit(path, None if verb == "Add" else old, new)
