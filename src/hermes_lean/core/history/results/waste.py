"""Takes out of a result what tells the model nothing. Every line that stays is exact, so an edit can quote it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...conventions import FOLDER_RULES_LINE, is_untrusted
from ...wording import Wording, without_markers
from .body import body_of, pattern, without_number
from .calls import Action
from .outcome import outcome_of

_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_MIN_DULL_RUN = 4  # lines; fewer cost less than the remark that would replace them
_MIN_REPEATED_RUN = 10  # lines; a short run is easier to read in place than to look up
_MAX_LINE_CHARS = 400  # of a line are matched against the patterns

Triple = tuple[str, ...]  # three lines in a row, without their numbers


def tidied(result: str, action: Action, message_id: str, wording: Wording) -> str:
    """A tool's own output without JSON's escapes, echoed edits, progress bars and passing tests."""
    if is_untrusted(result):
        return result
    body = body_of(result)
    lines = body.text.split("\n")
    if action is Action.COMMAND:
        lines = _without_dull_runs([_as_displayed(line) for line in lines], message_id, wording)
    elif action is Action.EDIT and outcome_of(action, result).confirmed:
        kept = [] if body.name == "diff" else [line for line in lines if without_number(line) == line]
        lines = lines if len(kept) == len(lines) else [*kept, wording.say("marker.echo", id=message_id)]
    text = "\n".join(lines)
    if not body.name:
        return result if body.fields else text
    # Inside JSON these could not pass for the host's markers. Unescaped they could.
    text = FOLDER_RULES_LINE.sub(lambda line: f"({line[0][1:]}", without_markers(text))
    fields = f"{json.dumps(body.fields, ensure_ascii=False)}\n" if body.fields else ""
    return f"{fields}{body.name}:\n{text}"


def triples_of(results: Iterable[str]) -> set[Triple]:
    """What `without_repeats` needs to know of the results that are in view, whether as they came or tidied."""
    triples: set[Triple] = set()
    for result in results:
        triples.update(_triples((body_of(result).text or result).split("\n")))
    return triples


def without_repeats(text: str, in_view: set[Triple], message_id: str, wording: Wording) -> str:
    """The text with a remark in place of each long run of lines that is in view already. The run's ends stay."""
    lines = text.split("\n")
    repeated = [False] * len(lines)
    for place, triple in enumerate(_triples(lines)):
        repeated[place + 1] = triple in in_view
    kept = []
    for is_repeated, run in groupby(zip(lines, repeated, strict=True), key=lambda pair: pair[1]):
        run_lines = [line for line, _ in run]
        if is_repeated and len(run_lines) >= _MIN_REPEATED_RUN:
            run_lines = [wording.say("marker.repeated", id=message_id, count=len(run_lines))]
        kept += run_lines
    return "\n".join(kept)


def _triples(lines: Sequence[str]) -> Iterable[Triple]:
    bare = [without_number(line) for line in lines]
    return zip(bare, bare[1:], bare[2:], strict=False)


def _as_displayed(line: str) -> str:
    """What a terminal leaves of a line: no colours, and only the last of the versions written over each other."""
    return _COLOUR.sub("", line).rstrip("\r").rpartition("\r")[2]


def _without_dull_runs(lines: list[str], message_id: str, wording: Wording) -> list[str]:
    kept = []
    for kind, run in groupby(lines, key=_dull_kind):
        run_lines = list(run)
        if kind and len(run_lines) >= _MIN_DULL_RUN:
            run_lines = [wording.say(f"marker.{kind}", id=message_id, count=len(run_lines) - 1), run_lines[-1]]
        kept += run_lines
    return kept


def _dull_kind(line: str) -> str:
    start = line[:_MAX_LINE_CHARS]
    kind = next((kind for kind in ("passing", "progress") if pattern(kind).search(start)), "")
    return "" if not kind or pattern("failure").search(start) else kind
