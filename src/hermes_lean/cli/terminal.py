"""What the commands print with: safe text, a progress line, and a page of lines and tables."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from ..terminal_text import printable

if TYPE_CHECKING:
    from ..hermes.recording.installation import Installation

_MAX_COLUMNS = 80  # a page reads the same in any terminal, and in a bug report
_MAX_BAR_COLUMNS = 14  # what the widest table leaves of those

Row = Sequence[str | float | None]


@contextlib.contextmanager
def recording(installation: Installation) -> Iterator[None]:
    """Says on standard error what is about to start, and shows a spinner there if that is a terminal."""
    if installation.started_servers:
        names = printable(", ".join(installation.started_servers))
        print(f"Starting your MCP servers, with dummy keys (--no-mcp skips them): {names}", file=sys.stderr)
    text = f"Recording Hermes {printable(installation.hermes.version)} in a scratch copy of the profile..."
    if sys.stderr.isatty():
        with Console(stderr=True, markup=False).status(text):
            yield
    else:
        print(text, file=sys.stderr, flush=True)
        yield


class TerminalPage:
    """Standard output, at most 80 columns wide. Nothing that it is given is read as markup or as a control code."""

    def __init__(self) -> None:
        colours = None if os.environ.get("NO_COLOR") else "auto"
        self._console = Console(markup=False, emoji=False, highlight=False, color_system=colours)  # type: ignore[arg-type]
        self._console.width = min(self._console.width, _MAX_COLUMNS) if sys.stdout.isatty() else _MAX_COLUMNS

    @property
    def is_ascii(self) -> bool:
        """Whether the output cannot take block characters."""
        return self._console.options.ascii_only

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, "bold")

    def line(self, text: str = "", style: str = "") -> None:
        for line in Text(self._safe(text), style).wrap(self._console, self._console.width):
            line.rstrip()
            self._console.print(line)

    def command(self, text: str) -> None:
        """Prints a command. It is never wrapped, so that it can be copied."""
        self._console.print(f"  {self._safe(text)}", style="cyan", soft_wrap=True)

    def row(self, text: str, style: str = "") -> None:
        """Prints one line of a list, with its spacing kept and never wrapped."""
        self._console.print("  " + " ".join(map(self._safe, text.split(" "))), style=style, soft_wrap=True)

    def table(self, head: Sequence[str], rows: Iterable[Row], bars: int | None = None) -> None:
        """Prints a table with its numbers set to the right. `bars` is the index of a column to draw as bars too."""
        listed = list(rows)
        table = Table(box=None, pad_edge=False, header_style="dim")
        for place, title in enumerate(head):
            is_numeric = any(isinstance(row[place], int | float) for row in listed)
            table.add_column(title, justify="right" if is_numeric else "left", no_wrap=is_numeric, overflow="fold")
        printed = [[self._cell(value) for value in row] for row in listed]
        if bars is not None:
            table.add_column(style="cyan", no_wrap=True)
            for cells, bar in zip(printed, self._bars([row[bars] for row in listed]), strict=True):
                cells.append(bar)
        for cells in printed:
            table.add_row(*cells)
        for segments in self._console.render_lines(table, pad=False):
            self._print_trimmed(segments)

    def _cell(self, value: str | float | None) -> str:
        return figure(value) if isinstance(value, int | float) else self._safe(value or "")

    def _bars(self, values: Row) -> list[str]:
        sizes = [value if isinstance(value, int) else 0 for value in values]
        largest = max([1, *sizes])
        block = "#" if self.is_ascii else "█"
        return [block * round(_MAX_BAR_COLUMNS * size / largest) for size in sizes]

    def _print_trimmed(self, segments: Sequence[Segment]) -> None:
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        self._console.print(line)

    def _safe(self, text: str) -> str:
        return printable(text).encode(self._console.encoding, "replace").decode(self._console.encoding)


def figure(value: float) -> str:
    """A count, or an amount of money."""
    return f"{value:,}" if isinstance(value, int) else f"{value:,.4f}"


def share(tokens: int, window: int) -> str:
    """The part of the window that these tokens take, as a percentage."""
    return f"{tokens / window:.1%}"
