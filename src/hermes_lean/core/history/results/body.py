"""Takes a tool result apart: its fields, its main text, and the lines of a file in that text."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ....wire.values import Json
from ... import data
from ...language.authors import json_object_end

_MAIN_FIELDS = ("output", "content", "stdout", "result", "text", "diff", "matches_text")
_NUMBERED = re.compile(r" {0,8}(\d{1,7})(?:→|\t|\||: |:$)")
_READERS_REMARK = re.compile(r"\s*(?:\d*$|[<\[(…]|\.\.\.)|OBSERVATION:|.*`cat -n`")
_COMMAND_HEADER = re.compile(
    r"(?:(?:Chunk ID|Exit code|Wall time|Process exited|Original token)[^\n]*\n){1,5}Output:\n"
)


class Body(NamedTuple):
    """A result. One that is not a JSON object has no fields, and is all `text`."""

    fields: Json  # without the main one
    name: str  # of the field that holds the text; empty where there is none
    text: str  # without JSON's escapes


def body_of(result: str) -> Body:
    end = json_object_end(result)
    if not end:
        return Body({}, "", result)
    fields = json.loads(result[:end])
    texts = [name for name in _MAIN_FIELDS if isinstance(fields.get(name), str)]
    name = max(texts, key=lambda name: len(fields[name]), default="")
    text = fields.pop(name, "")
    return Body(fields, name, text)


def may_be_bare_json(paths: Sequence[str], result: str) -> bool:
    """Whether the fields of a result may be those of the file that was read, and not a host's around its text."""
    if not any(".json" in path.lower() for path in paths) or not (body := body_of(result)).name:
        return False
    return body.fields.keys().isdisjoint(("total_lines", "metadata", *data.load("calls")["results"]["exit_fields"]))


def file_lines(text: str, first_line: int) -> list[tuple[int, str]]:
    """Each line of a file with its number, without the tool's remarks: lines that lack a number, or one on paging.

    There are none where the numbers may be the file's own, as in a table with a heading.
    """
    header = _COMMAND_HEADER.match(text)
    lines = text[header.end() if header else 0 :].replace("\r\n", "\n").removesuffix("\n").split("\n")
    numbered = [(int(found[1]), line[found.end() :]) for line in lines if (found := _NUMBERED.match(line))]
    counts_up = bool(numbered) and numbered[-1][0] - numbered[0][0] >= len(numbered) - 1
    are_most = len(numbered) * 2 > len(lines)
    first_other = next((line for line in lines if line.strip() and not _NUMBERED.match(line)), "")
    if counts_up and (are_most or numbered[0][0] == first_line) and _READERS_REMARK.match(first_other):
        return numbered
    if counts_up and are_most:
        return []
    if pattern("paging").fullmatch(lines[-1]):
        lines = lines[:-2] if lines[-2:-1] == [""] else lines[:-1]
    return list(enumerate(lines, first_line))


def without_number(line: str) -> str:
    numbered = _NUMBERED.match(line)
    return line[numbered.end() :] if numbered else line


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of the patterns for results in `calls.toml`."""
    return re.compile(data.load("calls")["results"][name], re.IGNORECASE)
