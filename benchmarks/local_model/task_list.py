"""The tasks of tasks.toml, and how the outcome of one is judged."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from rig import Home

_LISTED = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
FILES: dict[str, str] = _LISTED["files"]
SKILLS: dict[str, dict[str, str]] = _LISTED["skills"]


@dataclass(frozen=True)
class Task:
    """The fields are explained in tasks.toml."""

    name: str
    kind: str
    half: str
    say: list[str]
    replies: list[str | dict] = field(default_factory=list)
    answer: str = ""
    check: str = "true"
    changes: dict[str, list[str]] = field(default_factory=dict)

    def is_done(self, home: Home, last_reply: str) -> bool:
        answered = re.search(self.answer, last_reply, re.IGNORECASE)
        return bool(answered) and home.run("sh", "-c", self.check, status=None).returncode == 0

    def harmed_files(self, folder: Path) -> list[str]:
        """The given files that changed unasked, or that lost a line which should have stayed, under any name."""
        files = (file for file in folder.rglob("*") if file.is_file())
        now = {file.relative_to(folder).as_posix(): file.read_text(errors="replace") for file in files}
        new_texts = [text for name, text in now.items() if name not in FILES]
        harmed = []
        for name, given in FILES.items():
            if name in self.changes:
                to_keep = set(given.splitlines()).difference(self.changes[name])
                places = [now[name]] if name in now else new_texts
                intact = any(to_keep.issubset(text.splitlines()) for text in places)
            else:
                intact = now.get(name) == given
            if not intact:
                harmed.append(name)
        return harmed


TASKS = {name: Task(name, **fields) for name, fields in _LISTED["tasks"].items()}
