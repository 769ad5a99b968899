"""Keeps a small model from overwriting a file whose text it has never seen.

Asked to add a line to a file, or to rename it, such a model often writes text of its own making over it, with
`write_file` or with `echo`. This catches that slip. It is no sandbox: any other command runs as it is.
"""

from __future__ import annotations

import json
import re
from itertools import pairwise, takewhile
from pathlib import Path

from ....core.history.results.calls import purpose_of
from ....core.history.results.shell import words_of
from ....core.request_context import RequestContext
from ....wire.values import Json
from ....wire.view import Call
from .. import internals

_READ_TOOL = "read_file"
_WRITE_TOOL = "write_file"
_SHELL_TOOL = "terminal"
_PRINTS_OWN_TEXT = re.compile(r"(?:echo|printf)\s|cat\s*>")
_COMMAND_ENDS = (";", "&&", "||", "|", "&")  # what follows may run in another folder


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
        purpose = purpose_of(Call("", tool_name, json.dumps(arguments, default=str)))
        if tool_name == _WRITE_TOOL:
            overwritten = list(purpose.paths)
        else:
            self._being_read.update(filter(None, (internals.local_file(path, task_id) for path in purpose.paths)))
            overwritten = [] if arguments.get("workdir") else _redirected_to(purpose.subject)
        files = {path: file for path in overwritten if (file := internals.local_file(path, task_id))}
        for path, file in files.items():
            if file not in self._known and _has_text(file):
                return json.dumps({"error": context.wording.say("assist.unread", path=path)}, ensure_ascii=False)
        self._known.update(files.values())
        return ""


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
