"""Which lines of a file a result shows: that of a read, of a command that prints the file, or the diff of an edit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....wire.values import as_list
from ....wire.view import Call
from ...conventions import PREVIEW_END
from ..results.body import Body, body_of, file_lines, may_be_bare_json, pattern, without_number
from ..results.calls import Action, purpose_of

_MAX_FILE_CHARS = 400_000  # a larger read is data, and nobody edits it by quoting lines
_MAX_LINE_CHARS = 1_999  # readers cut a longer line, and not all of them say so
_CUT_LINE = re.compile(r"(?:\.\.\.|…) ?[\[(][^\[(]{0,40}truncated[^\[(]{0,40}$", re.IGNORECASE)
_CUT_OUTPUT = re.compile(r"\W{1,8}[\w ,]{0,40}(?:truncated|omitted)", re.IGNORECASE)
_HUNK = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d{1,7})(?:,(\d{1,7}))? @@.*\n", re.MULTILINE)


class FilePage(NamedTuple):
    """Lines of a file by their numbers, in order."""

    lines: dict[int, str]
    first: int  # the lines from here to `last` were read. One that the reader has cut is not among `lines`
    last: int
    reaches_end: bool  # also where nothing says that the file goes on
    numbers_exact: bool = True

    @classmethod
    def of_text(cls, text: str) -> FilePage:
        """A whole file."""
        lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
        return cls(dict(enumerate(lines, 1)), 1, len(lines), True)


_UNKNOWN = FilePage.of_text("")  # taking it in leaves no line known


def page_of(call: Call, result: str) -> FilePage | None:
    """What a call that read a file has shown of it. None for a remark in fields, such as that it is unchanged."""
    body = body_of(result)
    purpose = purpose_of(call)
    if body.fields and not body.name:
        return None
    if len(result) > _MAX_FILE_CHARS or PREVIEW_END.search(result) or body.fields.get("error"):
        return _UNKNOWN
    shown = file_lines(body.text, purpose.first_line)
    if not shown or may_be_bare_json(purpose.paths, result):
        return _UNKNOWN
    if not body.name and "\n" not in result.strip() and without_number(result) == result:  # it may be a remark
        return _UNKNOWN
    if purpose.action is Action.COMMAND:
        return _printed_page(purpose.subject, body.text, shown)
    if not body.name and any(path.endswith(".tsv") for path in purpose.paths):  # its ids look like line numbers
        return _UNKNOWN
    first = shown[0][0]
    # A reader may number the empty piece after the last line break.
    total = body.fields.get("total_lines")
    goes_on = _goes_on(call, body, shown)
    if not shown[-1][1] and (total is not None or not goes_on):
        shown.pop()
    whole = {number: text for number, text in shown if len(text) <= _MAX_LINE_CHARS and not _CUT_LINE.search(text)}
    return FilePage(whole, first, shown[-1][0] if shown else first - 1, not goes_on)


def pages_in_diff(result: str) -> Iterator[FilePage]:
    """The hunks of the diff in an edit's result, as they stand in the file afterwards."""
    body = body_of(result)
    _, *pieces = _HUNK.split(body.text.replace("\r\n", "\n") if body.name == "diff" else "")
    for first, count, hunk in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        lines = [line[1:] for line in hunk.split("\n") if line.startswith((" ", "+"))]
        # Two lines run together where the last has no line break, and a differ may split one at a form feed.
        if len(lines) == int(count or 1) and hunk.splitlines() == hunk.removesuffix("\n").split("\n"):
            yield FilePage(dict(enumerate(lines, int(first))), int(first), int(first) + len(lines) - 1, False)


def _goes_on(call: Call, body: Body, shown: list[tuple[int, str]]) -> bool:
    """Whether the read may have stopped before the file's end: it says so, or it gave all that was asked for."""
    arguments = call.parsed()
    if isinstance(total := body.fields.get("total_lines"), int):
        return total > shown[-1][0] or (total == shown[-1][0] and not shown[-1][1])
    limit = arguments.get("limit")
    last = arguments.get("end_line") or next(reversed(as_list(arguments.get("view_range"))), None)
    return (isinstance(limit, int) and len(shown) >= limit) or last == shown[-1][0]


def _printed_page(command: str, output: str, shown: list[tuple[int, str]]) -> FilePage:
    """A shell's output may be cut in its middle and stripped at its ends, so its line numbers are only near."""
    if shown[0][1] not in output.splitlines():  # the file's own numbers were taken for a reader's
        return _UNKNOWN
    if any(pattern(name).match(shown[-1][1]) for name in ("frame", "exit_code")):  # the host's lines are among them
        return _UNKNOWN
    is_part = not command.startswith("cat ")
    start = 1 if is_part and not shown[0][1][:1].isspace() else 0
    stop = next((max(place - 1, 0) for place, (_, text) in enumerate(shown) if _CUT_OUTPUT.match(text)), None)
    lines = dict(shown[start:stop])
    return FilePage(lines, min(lines, default=1), max(lines, default=0), not is_part, numbers_exact=False)
