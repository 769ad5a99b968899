"""Finds the user's context files in Hermes' system prompt: SOUL.md at its start, and the project's further on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

from ..conventions import CONTEXT_FILE_HEADING, CONTEXT_FILES_END, CONTEXT_FILES_START, SOUL_FILE
from .sections import without_code

_ENDING_CHARS = 200  # of a file on disk, by which its end is found in the prompt


class ContextFile(NamedTuple):
    """A context file as the prompt has it."""

    name: str
    text: str
    ends_surely: bool = True  # otherwise text of the host's own may have been taken for its end


def find_files(prompt: str, guidance: Mapping[str, int], read: Callable[[str], str]) -> tuple[ContextFile, ...]:
    """The files, in order. `guidance` says where each of Hermes' own blocks starts; `read` gives a file, if it can."""
    if not guidance:
        return ()
    soul_end = min(guidance.values())
    files = [ContextFile(SOUL_FILE, prompt[:soul_end].strip())] if guidance.get("help") == soul_end else []
    if opening := CONTEXT_FILES_START.search(prompt, soul_end):
        following = CONTEXT_FILES_END.search(prompt, opening.end())
        ends = [start for start in guidance.values() if start > opening.end()]
        end = min([*ends, following.start() if following else len(prompt)])
        files += _project_files(prompt[opening.end() : end], read)
    return tuple(file for file in files if file.text)


def _project_files(text: str, read: Callable[[str], str]) -> list[ContextFile]:
    """Each file ends where the next begins. Nothing marks the end of the last, so that is looked up."""
    headings = list(CONTEXT_FILE_HEADING.finditer(without_code(text)))
    if not headings:
        return []
    files = [ContextFile(first[1], text[first.end() : second.start()].strip()) for first, second in pairwise(headings)]
    name = headings[-1][1]
    rest = text[headings[-1].end() :].strip()
    ending = read(name).strip()[-_ENDING_CHARS:]
    if ending and ending in rest:
        return [*files, ContextFile(name, rest[: rest.rindex(ending) + len(ending)])]
    return [*files, ContextFile(name, rest, ends_surely=False)]
