"""Reads a file for the working set, as the model's own `read_file` would.

The read runs through Hermes' dispatcher, so its sandbox, its barred paths, its redaction and other plugins' hooks hold.
It has a task id of its own: Hermes remembers by task what the model has read, and warns of an edit to a file that has
changed since. Our read must not count as the model's.
"""

from __future__ import annotations

import json
import logging
import secrets

from ....wire.view import Call
from .. import internals

log = logging.getLogger("hermes_lean")

READ_TOOL = "read_file"
_PAGE_LINES = 2_000  # the most that Hermes gives at once


class FileReader:
    """One for each session. The middleware tells it of each request and each call."""

    def __init__(self) -> None:
        self._task_id: str | None = None  # None while the session may not read files
        self._folders: dict[str, str] = {}  # by call id, since the last request

    def note_request(self, task_id: str, *, may_read: bool) -> None:
        self._task_id = task_id if may_read else None

    def note_call(self, call_id: str, task_id: str) -> None:
        """Note where a call's relative paths start, before it runs. After a `cd` they lead to other files."""
        self._folders[call_id] = str(internals.resolved_path(".", task_id) or "")

    def folder_of(self, call_id: str) -> str:
        return self._folders.get(call_id, "")

    def forget_calls(self) -> None:
        self._folders = {}

    def read(self, session_id: str, path: str, first_line: int) -> tuple[Call, str] | None:
        """The call and its result. None where the session's files cannot be reached."""
        own_task = f"hermes-lean-{session_id}"
        arguments = {"path": path, "offset": first_line, "limit": _PAGE_LINES}
        call = Call(f"lean_{secrets.token_hex(8)}", READ_TOOL, json.dumps(arguments))
        try:
            if self._task_id is None or not internals.share_sandbox(self._task_id, own_task):
                return None
            internals.forget_reads(own_task)
            result = internals.run_tool(call, own_task, session_id)
        except Exception:  # the compaction goes on with what the calls have shown
            log.warning("hermes-lean: a file could not be read again", exc_info=True)
            return None
        return (call, result) if isinstance(result, str) else None
