"""Reads the profile's SKILL.md files, for what Hermes' index leaves out of them."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

from ....core.prompt.skills import SkillFile
from ....wire.values import as_list, as_object
from ... import internals_table as table

_HEADING = re.compile(r"^#{1,3} (.+)", re.MULTILINE)
_MAX_FILE_CHARS = 100_000  # Hermes' own limit for a skill that it writes
_CACHED_FILES = 2_048  # parsing the front matter takes about a millisecond for each


def read_skill_files() -> dict[str, SkillFile]:
    """Each skill's file, by the skill's name. Empty where Hermes does not say how it finds and reads them."""
    list_folders = table.SKILL_FOLDERS.find()
    list_files = table.SKILL_FILES.find()
    if not (list_folders and list_files and table.FRONT_MATTER.find()):
        return {}
    files: dict[str, SkillFile] = {}
    for folder in list_folders():
        for path in list_files(folder, "SKILL.md"):
            try:
                name, file = _read(path, path.stat().st_mtime_ns)
            except OSError:
                continue  # the skill keeps the short description that the index has
            if file.description:
                files.setdefault(name, file)  # as in Hermes, the profile's own skill wins
    return files


@lru_cache(maxsize=_CACHED_FILES)
def _read(path: Path, _modified: int) -> tuple[str, SkillFile]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_MAX_FILE_CHARS)
    front, body = table.FRONT_MATTER.find()(text)
    tags = as_object(as_object(front.get("metadata")).get("hermes")).get("tags") or front.get("tags") or ""
    prose = "".join(body.split("```")[::2])  # a comment in a code block looks like a heading
    return str(front.get("name") or path.parent.name), SkillFile(
        description=str(front.get("description") or ""),
        tags=" ".join(map(str, as_list(tags) or [tags])),
        headings=" ".join(_HEADING.findall(prose)),
    )
