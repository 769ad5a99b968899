"""Keeps a small model from overwriting a file whose text it has never seen, and counts what an overwrite would erase.

Asked to add a line to a file, or to rename it, such a model often writes text of its own making over it, with
`write_file` or with `echo`. This catches that slip. It is no sandbox: any other command runs as it is.
"""

from __future__ import annotations

import json
import re
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from pathlib import Path

from ....core.history.results.calls import purpose_of
from ....core.history.results.shell import words_of
from ....core.request_context import RequestContext
from ....wire.values import Json, as_text
from ....wire.view import Call
from .. import internals

_READ_TOOL = "read_file"
_WRITE_TOOL = "write_file"
_SHELL_TOOL = "terminal"
_PRINTS_OWN_TEXT = re.compile(r"(?:echo|printf)\s|cat\s*>")
_COMMAND_ENDS = (";", "&&", "||", "|", "&")  # what follows may run in another folder
_MAX_COMPARED_CHARS = 100_000  # from the start of a file; no model writes more


class UnreadFiles:
    """Knows which files the model of one session has read or written since this process started."""

    def __init__(self) -> None:
        self._known: set[Path] = set()
        self._being_read: set[Path] = set()  # a write in the same reply as the read was made without its result

    def note_request(self) -> None:
        """The model is about to see the results of its calls."""
        self._known |= self._being_read
        self._being_read = set()

    def refusal(self, tool_name: str, arguments: Json, task_id: str, context: RequestContext | None) -> str:
        """Note a call that is about to run. Gives the result to put in its place, or nothing if it may run."""
        if not (context and context.assists and tool_name in (_READ_TOOL, _WRITE_TOOL, _SHELL_TOOL)):
            return ""
        call = Call("", tool_name, json.dumps(arguments, default=str))
        if tool_name != _WRITE_TOOL:
            read = (internals.local_file(path, task_id) for path in purpose_of(call).paths)
            self._being_read.update(filter(None, read))
        files = _overwritten(call, task_id)
        for path, file in files.items():
            if file not in self._known and _has_text(file):
                return json.dumps({"error": context.wording.say("assist.unread", path=path)}, ensure_ascii=False)
        self._known.update(files.values())
        return ""


def erased_lines(call: Call, task_id: str) -> dict[str, int]:
    """For each file that a call overwrites, how many of its lines at least are nowhere in the new text."""
    arguments = call.parsed()
    written: Container[str] = as_text(arguments.get("command"))  # in which a line may stand anywhere
    if call.name == _WRITE_TOOL:
        written = {"", *map(str.strip, as_text(arguments.get("content")).splitlines())}
    counts = {}
    for path, file in _overwritten(call, task_id).items():
        if _has_text(file):
            with suppress(OSError), file.open(encoding="utf-8-sig", errors="replace") as opened:
                lines = opened.read(_MAX_COMPARED_CHARS).splitlines()
                counts[path] = sum(line.strip() not in written for line in lines)
    return {path: count for path, count in counts.items() if count}


def _overwritten(call: Call, task_id: str) -> dict[str, Path]:
    """The local files that a call fills with the model's own text, by their paths as it wrote them."""
    paths: Sequence[str] = ()
    if call.name == _WRITE_TOOL:
        paths = purpose_of(call).paths
    elif call.name == _SHELL_TOOL and not call.parsed().get("workdir"):
        paths = _redirected_to(purpose_of(call).subject)
    return {path: file for path in paths if (file := internals.local_file(path, task_id))}


def _redirected_to(command: str) -> list[str]:
    """The files that a command fills with text of the model's own, as `echo text > file` does."""
    if not _PRINTS_OWN_TEXT.match(command):
        return []
    words = takewhile(lambda word: word.strip() not in _COMMAND_ENDS, words_of(command.partition("<<")[0]))
    return [target for operator, target in pairwise(words) if operator == ">"]


def _has_text(file: Path) -> bool:
    try:
        return file.is_file() and file.stat().st_size > 0
    except OSError:
        return False  # the tool will report that
