"""Sees which files change while a command runs, since a script or a formatter does not name them.

Only names, sizes and times are looked at, in the project that the shell is in.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ....core.conventions import SCRIPT_TOOL
from ....core.history.results.facts import Kind
from ....core.messages import Fact
from .. import internals

_SHELL_TOOL = "terminal"
_MAX_ENTRIES = 10_000  # a larger tree takes too long to look at twice for each command
_MAX_CHANGES = 40  # of one command are noted
_GENERATED = frozenset({"__pycache__", "node_modules", "venv", "target", "build", "dist"})

FileStamps = dict[str, tuple[int, int]]  # each file's time and size


class ShellWatch:
    """What the commands of one session did since its last request."""

    def __init__(self) -> None:
        self.facts: dict[str, list[Fact]] = {}  # by call id
        self._too_large: set[Path] = set()

    @contextmanager
    def watching(self, tool_name: str, call_id: str, task_id: str) -> Iterator[None]:
        """Around a call: notes what a command or a script has changed, and where it left the shell."""
        runs_code = tool_name in (_SHELL_TOOL, SCRIPT_TOOL)
        root = _project_of(internals.local_file(".", task_id)) if runs_code else None
        before = self._snapshot(root)
        yield
        facts = self.facts[call_id] = []
        if before is not None and (after := self._snapshot(root)) is not None:
            changed = sorted({path for path, _ in before.items() ^ after.items()})
            facts += [Fact(Kind.TOUCHED, path, "") for path in changed[:_MAX_CHANGES]]
        if tool_name == _SHELL_TOOL and (folder := internals.resolved_path(".", task_id)):
            facts.append(Fact(Kind.FOLDER, str(folder), ""))

    def _snapshot(self, root: Path | None) -> FileStamps | None:
        if root is None or root in self._too_large:
            return None
        files: FileStamps = {}
        entries = 0
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if not name.startswith(".") and name not in _GENERATED]
            entries += len(folders) + len(names)
            if entries > _MAX_ENTRIES:
                self._too_large.add(root)
                return None
            for path in (f"{folder}{os.sep}{name}" for name in names):
                with suppress(OSError):  # it has just been deleted
                    status = os.lstat(path)
                    files[path] = (status.st_mtime_ns, status.st_size)
        return files


def _project_of(folder: Path | None) -> Path | None:
    """The repository that a folder is in, or else the folder. Never the home folder, where others' files change."""
    if folder is None:
        return None
    try:
        root = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)
        home = Path.home()
    except (OSError, RuntimeError):
        return None
    return next((each for each in (root, folder) if not home.is_relative_to(each)), None)
