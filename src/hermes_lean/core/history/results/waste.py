"""Takes out of a result only what loses nothing: JSON's escapes, and lines that the request shows already."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...conventions import FOLDER_RULES_LINE
from ...wording import Wording, without_markers
from .body import body_of

_MIN_REPEATED_LINES = 10  # a shorter run is easier to read in place than to look up
_MIN_ANCHOR_CHARS = 8  # a shorter line, such as a brace, is hard to find again
_LAYOUT = re.compile(r"\n\s*")  # between JSON's values, since a string has its line ends escaped


class Unescaped(NamedTuple):
    """A tool's output, with its main text as it would be printed."""

    heading: str  # the other fields as they were written, and the main one's name; empty where nothing was moved
    text: str


def unescaped(output: str) -> Unescaped:
    """The other fields are not written anew, which would turn the number 1.10 into 1.1."""
    body = body_of(output)
    keys = re.finditer(rf'(,\s*)?"{body.name}"\s*:\s*(?=")', output) if body.name else ()
    for key in keys:
        text, stop = json.JSONDecoder().raw_decode(output, key.end())
        if text == body.text and len(text) * 2 > len(output) - (stop - key.end()):
            rest = output[stop:] if key[1] else output[stop:].lstrip().removeprefix(",").lstrip()
            fields = _LAYOUT.sub(" ", output[: key.start()] + rest)
            return Unescaped(f"{fields}\n{body.name}:\n", text)
    return Unescaped("", output)


def defused(text: str) -> str:
    """Unescaped text with nothing left that could pass for a marker of the host's. Inside JSON, nothing could."""
    return FOLDER_RULES_LINE.sub(lambda line: f"({line[0][1:]}", without_markers(text))


def without_repeats(text: str, earlier: Iterable[str], message_id: str, wording: Wording) -> str:
    """The text with a remark in place of each long run of lines that one of the `earlier` texts has byte for byte.

    The run's first line stays, and tells where to look: it stands once in the last of those texts that has it.
    """
    places: dict[str, tuple[Sequence[str], int]] = {}
    for source in (shown.split("\n") for shown in earlier):
        counts = Counter(source)
        places.update({line: (source if counts[line] == 1 else (), place) for place, line in enumerate(source)})
    lines = text.split("\n")
    kept = []
    place = 0
    while place < len(lines):
        line = lines[place]
        kept.append(line)
        is_anchor = line in places and len(line.strip()) >= _MIN_ANCHOR_CHARS
        # The run's last line stays too, so that what follows has its context.
        count = _common_length(lines, place, *places[line]) - 2 if is_anchor else 0
        if count >= _MIN_REPEATED_LINES:
            kept.append(wording.say("marker.repeated", id=message_id, count=count))
            place += count
        place += 1
    return "\n".join(kept)


def _common_length(lines: Sequence[str], start: int, others: Sequence[str], other_start: int) -> int:
    longest = max(min(len(lines) - start, len(others) - other_start), 0)
    return next((step for step in range(longest) if lines[start + step] != others[other_start + step]), longest)
