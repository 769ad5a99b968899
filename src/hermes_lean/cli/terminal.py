"""What `try`, `doctor` and `audit` share: their options, their progress line and their tables."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from .queries import printable

if TYPE_CHECKING:
    from rich.segment import Segment

    from ..hermes.recording.installation import Installation

WIDTH = 80
_BAR = 14


def add_hermes_arguments(parser: argparse.ArgumentParser, *, records: bool = True) -> None:
    parser.add_argument("--hermes", metavar="PATH", help="the hermes command or its Python, if it is not found")
    parser.add_argument("--profile", metavar="NAME", help="the Hermes profile; by default the active one")
    if records:
        parser.add_argument("--no-mcp", action="store_true", help="do not start your MCP servers")


@contextlib.contextmanager
def recording(installation: Installation) -> Iterator[None]:
    """Says on standard error what is about to start, and shows a spinner there if that is a terminal."""
    from rich.console import Console

    if servers := installation.started_servers:
        names = printable(", ".join(servers))
        print(f"Starting your MCP servers, with dummy keys (--no-mcp skips them): {names}", file=sys.stderr)
    text = f"Recording Hermes {printable(installation.hermes.version)} in a scratch copy of the profile..."
    if sys.stderr.isatty():
        with Console(stderr=True, markup=False).status(text):
            yield
    else:
        print(text, file=sys.stderr, flush=True)
        yield


class Page:
    """Standard output, at most 80 columns wide. Nothing that it is given is read as markup or as a control code."""

    def __init__(self) -> None:
        from rich.console import Console

        colours = None if os.environ.get("NO_COLOR") else "auto"
        self._console = Console(markup=False, emoji=False, highlight=False, color_system=colours)  # type: ignore[arg-type]
        self._console.width = min(self._console.width, WIDTH) if sys.stdout.isatty() else WIDTH

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, "bold")

    def line(self, text: str = "", style: str = "") -> None:
        from rich.text import Text

        for line in Text(self._safe(text), style).wrap(self._console, self._console.width):
            line.rstrip()
            self._console.print(line)

    def command(self, text: str) -> None:
        """Never wrapped, so that it can be copied."""
        self._console.print(f"  {self._safe(text)}", style="cyan", soft_wrap=True)

    def table(self, head: Sequence[str], rows: Iterable[Sequence[str | int | None]], bars: int | None = None) -> None:
        """Numbers go to the right. `bars` is the column to draw."""
        from rich.table import Table

        listed = list(rows)
        table = Table(box=None, pad_edge=False, header_style="dim")
        for place, title in enumerate(head):
            is_numeric = any(isinstance(row[place], int) for row in listed)
            table.add_column(title, justify="right" if is_numeric else "left", no_wrap=is_numeric, overflow="fold")
        if bars is not None:
            table.add_column(style="cyan", no_wrap=True)
        sizes = [size if bars is not None and isinstance(size := row[bars], int) else 0 for row in listed]
        block = "#" if self._console.options.ascii_only else "█"
        for row, size in zip(listed, sizes, strict=True):
            cells = [f"{cell:,}" if isinstance(cell, int) else self._safe(cell or "") for cell in row]
            table.add_row(*cells, *[block * round(_BAR * size / max(*sizes, 1))] * (bars is not None))
        for segments in self._console.render_lines(table, pad=False):
            self._print_trimmed(segments)

    def _print_trimmed(self, segments: Sequence[Segment]) -> None:
        from rich.text import Text

        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        self._console.print(line)

    def _safe(self, text: str) -> str:
        return printable(text).encode(self._console.encoding, "replace").decode(self._console.encoding)


def share(tokens: int, window: int) -> str:
    return f"{tokens / window:.1%}"
