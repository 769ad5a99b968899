"""Keeps a small model from overwriting a file whose text it has never seen.

Asked to add a line to a file, or to rename it, such a model often calls `write_file` with text of its own making.
"""

from __future__ import annotations

import json
from pathlib import Path

from ...core.request_context import RequestContext
from ...wire.values import Json, as_text
from . import internals

_READ_TOOL = "read_file"
_WRITE_TOOL = "write_file"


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
        if not (context and context.assists and tool_name in (_READ_TOOL, _WRITE_TOOL)):
            return ""
        written_path = as_text(arguments.get("path"))
        file = internals.local_file(written_path, task_id)
        if file is None:
            return ""
        if tool_name == _READ_TOOL:
            self._being_read.add(file)
        elif file in self._known or not _has_text(file):
            self._known.add(file)
        else:
            return json.dumps({"error": context.wording.say("assist.unread", path=written_path)}, ensure_ascii=False)
        return ""


def _has_text(file: Path) -> bool:
    try:
        return file.is_file() and file.stat().st_size > 0
    except OSError:
        return False  # the tool will report that
