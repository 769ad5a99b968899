"""The tasks of tuning.toml and held_out.toml, and how the outcome of one is judged."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from rig import Home

NO_ACTION = "no action"  # the kind of a message that wants words alone


@dataclass(frozen=True)
class Task:
    """The fields are explained in tuning.toml."""

    name: str
    kind: str
    files: dict[str, str]
    skills: dict[str, dict[str, str]]
    say: list[str]
    replies: list[str | dict] = field(default_factory=list)
    answer: str = ""
    check: str = "true"
    approves: str = "(?!)"
    changes: dict[str, list[str]] = field(default_factory=dict)

    def is_done(self, home: Home, last_reply: str) -> bool:
        if self.kind == NO_ACTION and _texts(home.work) != self.files:
            return False
        answered = re.search(self.answer, last_reply, re.IGNORECASE)
        return bool(answered) and home.run("sh", "-c", self.check, status=None).returncode == 0

    def harmed_files(self, folder: Path) -> list[str]:
        """The given files that changed unasked, or that lost a line which should have stayed, under any name."""
        now = _texts(folder)
        new_texts = [text for name, text in now.items() if name not in self.files]
        harmed = []
        for name, given in self.files.items():
            if name in self.changes:
                to_keep = set(given.splitlines()).difference(self.changes[name])
                places = [now[name]] if name in now else new_texts
                intact = not to_keep or any(to_keep.issubset(text.splitlines()) for text in places)
            else:
                intact = now.get(name) == given
            if not intact:
                harmed.append(name)
        return harmed


def _texts(folder: Path) -> dict[str, str]:
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text(errors="replace") for file in files}


def _read(*file_names: str) -> dict[str, Task]:
    """The tasks of the last of these files, with the files and skills of them all."""
    listings = [tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8")) for name in file_names]
    files = {name: text for listing in listings for name, text in listing.get("files", {}).items()}
    skills = {name: skill for listing in listings for name, skill in listing.get("skills", {}).items()}
    return {name: Task(name, files=files, skills=skills, **fields) for name, fields in listings[-1]["tasks"].items()}


HALVES = {"held-out": _read("tuning.toml", "held_out.toml"), "tuning": _read("tuning.toml")}
TASKS = HALVES["held-out"] | HALVES["tuning"]
