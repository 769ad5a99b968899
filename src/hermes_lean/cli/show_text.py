"""A conversation's timeline in the terminal: a chart of all requests, or what one of them held."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, groupby, pairwise

from ..core.state import Part
from ..core.wording import one_line
from ..invocation import command
from ..reports.timeline.model import Block, Entry, Fate, Mark, Request, Timeline, Version, counted
from .stored import when
from .terminal import TerminalPage

_CHART_ROWS = 12  # with its heading and its marks, the chart fits a screen of 24 lines
_CHART_COLUMNS = 64  # what the labels leave of 80
_LABEL_COLUMNS = 12  # for the longest name of a mark
_MAX_REQUEST_COLUMNS = 4  # a wider bar says no more
_SHADES = "█▓▒░·"  # for each part from the bottom up, and last for a request whose parts are not known
_ASCII_SHADES = "#%+:."
_MAX_ROWS = 20  # of a list without --all: about a screen
_EVENT_CHARS = 56  # of the user's message in the list of turns, so that its row stays on one line
_AUTHOR_CHARS = 13  # of a tool's name in a list
_OPENING_CHARS = 38  # of a message there, so that its row stays on one line
_QUESTION_CHARS = 300  # of the user's message and of the reply


def show_conversation(timeline: Timeline, *, whole_lists: bool) -> None:
    """Prints the window over time, and the requests that opened a turn or have a mark."""
    page = TerminalPage()
    page.line(f"Conversation {timeline.name}", "bold")
    page.line(timeline.summary)
    page.line()
    _chart(page, timeline)
    events = _events(timeline)
    shown = events if whole_lists else events[-_MAX_ROWS:]
    page.line()
    page.table(("Request", "What", _of_all(shown, events)), shown)
    for note in timeline.notes:
        page.line()
        page.line(note, "yellow")
    page.line()
    page.line("--request N shows what one request held, and --html FILE makes a page of all.", "dim")


def show_request(timeline: Timeline, request: Request, *, whole_lists: bool) -> None:
    """Prints what one request carried, what had left it and what was recalled for it."""
    page = TerminalPage()
    place = f"Request {request.number:,} of {len(timeline.requests):,}"
    page.line(", ".join(filter(None, [place, when(request.at), request.model])), "bold")
    page.line(f"About {request.tokens:,} tokens. {request.figures}")
    for mark, phrase in request.marks.items():
        page.line(f"{mark.capitalize()}: {phrase}", "yellow")
    for title, number in (("Asked", request.asked), ("Reply", request.reply)):
        if number:
            page.line(f"{title} (m{number}): {one_line(timeline.messages[number - 1].text, _QUESTION_CHARS)}")
    page.line()
    if not request.contents:
        page.line(" ".join(timeline.notes), "yellow")
        return
    page.table(("Part", "Tokens"), request.contents.parts.items(), bars=1)
    page.heading("Tools")
    tools = [f"{tool.name} (described in a message)" if tool.bridged else tool.name for tool in request.contents.tools]
    page.line(", ".join(tools) or "None.")
    messages = list(timeline.messages_at(request))
    sent = [(entry, version) for entry, version in messages if version.fate is Fate.SENT]
    _blocks(page, "Carried", request.contents.carried)
    _blocks(page, "Recalled", _recalled(sent))
    _left(page, [(entry, version) for entry, version in messages if version.fate is not Fate.SENT], whole_lists)
    page.heading(f"In view: {counted(len(sent), 'message')}")
    page.table(("Id", "From", "Tokens", "", ""), [_row(entry, version) for entry, version in sent])
    page.line()
    page.line("To print a message whole:", "dim")
    page.command(command(f"archive show {shlex.quote(timeline.name)} ID"))


def _events(timeline: Timeline) -> list[tuple[int, str, str]]:
    """A row for each turn and each mark, with the number of its request."""
    events = []
    asked = 0
    for request in timeline.requests:
        if request.asked not in (0, asked):
            asked = request.asked
            events.append(
                (request.number, f"asked m{asked}", one_line(timeline.messages[asked - 1].text, _EVENT_CHARS))
            )
        events += [(request.number, mark, phrase) for mark, phrase in request.marks.items()]
    return events


def _chart(page: TerminalPage, timeline: Timeline) -> None:
    """Where there are more requests than columns, each column draws the largest of its requests and all their marks."""
    shades = _ASCII_SHADES if page.is_ascii else _SHADES
    count = len(timeline.requests)
    bar_columns = min(_CHART_COLUMNS // count, _MAX_REQUEST_COLUMNS)  # 0 where requests have to share a column
    width = count * bar_columns or _CHART_COLUMNS
    starts = [column * count // width for column in range(width + 1)]
    columns = [timeline.requests[start : max(stop, start + 1)] for start, stop in pairwise(starts)]
    drawn = [max(column, key=lambda request: request.tokens) for column in columns]
    top = max(timeline.peak, timeline.window if timeline.fills_window else 0)
    for row in range(_CHART_ROWS, 0, -1):
        label = f"{top * row // _CHART_ROWS:,}" if row % (_CHART_ROWS // 4) == 0 else ""
        level = top * (row - 0.5) / _CHART_ROWS
        _chart_row(page, label, "".join(_shade(request, level, shades) for request in drawn))
    for mark in Mark:
        bars = columns[:: bar_columns or 1]
        signs = ["^" if any(mark in request.marks for request in bar) else " " for bar in bars]
        if "^" in signs:
            _chart_row(page, mark, "".join(sign.ljust(bar_columns) for sign in signs), "yellow")
    _chart_row(page, "request", "1" + (f"{count:,}".rjust(width - 1) if count > 1 else ""), "dim")
    names = [*Part, "not known"] if any(not request.contents for request in timeline.requests) else list(Part)
    page.row("  ".join(f"{shade} {name}" for shade, name in zip(shades, names, strict=False)))


def _chart_row(page: TerminalPage, label: str, cells: str, style: str = "") -> None:
    page.row(f"{label:>{_LABEL_COLUMNS}} {cells}".rstrip(), style)


def _shade(request: Request, level: float, shades: str) -> str:
    """The character for the part of a request that lies at this many tokens."""
    if not request.contents:
        return shades[-1] if level < request.tokens else " "
    tops = accumulate(request.contents.parts.get(part, 0) for part in Part)
    return next((shade for shade, top in zip(shades, tops, strict=False) if level < top), " ")


def _recalled(sent: Iterable[tuple[Entry, Version]]) -> list[Block]:
    """The passages that are in view, each named by how it came there."""
    blocks = []
    for entry, version in sent:
        for how, found in (("the model asked for it", entry.recalled), ("added unasked", version.added)):
            blocks += [block._replace(source=f"in m{entry.number}, {how}") for block in found if block.quotes]
    return blocks


def _blocks(page: TerminalPage, title: str, blocks: Sequence[Block]) -> None:
    page.heading(title)
    if not blocks:
        page.line("Nothing.")
    for block in blocks:
        if block.source:
            page.line(block.source, "cyan")
        for line in block.text.expandtabs().splitlines():
            page.row(line.rstrip())


def _left(page: TerminalPage, left: Sequence[tuple[Entry, Version]], whole_list: bool) -> None:
    """Prints the ids of all that had left, by the reason, and the start of the latest."""
    page.heading(f"Had left: {counted(len(left), 'message')}")
    for fate in Fate:
        if numbers := [entry.number for entry, version in left if version.fate is fate]:
            page.line(f"{fate.capitalize()}: {_ranges(numbers)}")
    if left:
        rows = [_row(entry, version) for entry, version in (left if whole_list else left[-_MAX_ROWS:])]
        page.table(("Id", "From", "Tokens", "Left at", _of_all(rows, left)), rows)


def _of_all(shown: Sized, rows: Sized) -> str:
    return f"(the last {len(shown)} of {len(rows):,}; --all for all)" if len(shown) < len(rows) else ""


def _row(entry: Entry, version: Version) -> tuple[str, str, int, str, str]:
    if version.fate is not Fate.SENT:
        remark = f"{version.since:,}"
    else:
        remark = "shortened" if version.lacks_text or version.lacks_media else ""
    author = one_line(entry.author, _AUTHOR_CHARS)
    return f"m{entry.number}", author, version.tokens, remark, one_line(entry.text, _OPENING_CHARS)


def _ranges(numbers: Sequence[int]) -> str:
    """Ids in rising order, with each run as its two ends: "m1-m40, m42"."""
    runs = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        runs.append(f"m{run[0]}" if len(run) == 1 else f"m{run[0]}-m{run[-1]}")
    return ", ".join(runs)
