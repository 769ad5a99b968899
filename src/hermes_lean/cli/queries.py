"""What `route` and `search` share: their options, the tools they work on, and the texts they are asked about."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ..backends.embeddings import Embeddings
from ..core.settings import Semantic
from ..core.tools.catalog import Catalog
from ..errors import LeanError
from ..hermes.recording.installation import Installation, Job
from ..reports.saved_requests import saved_request
from ..terminal_text import printable
from ..wire import read_tools
from ..wire.view import Tool
from .files import read_json, read_text
from .options import add_hermes_arguments, positive
from .terminal import recording

_MAX_HEADING_CHARS = 200  # enough to tell which text an answer belongs to
_EXAMPLE = '[{"type": "function", "function": {"name": ..., "description": ..., "parameters": ...}}]'


def add_query_arguments(parser: argparse.ArgumentParser, noun: str, top: int | None) -> None:
    parser.add_argument("text", nargs="+", metavar=noun.upper(), help=f"the {noun}, or - for one on each input line")
    parser.add_argument("--tools", metavar="FILE", help="a JSON array of tools; by default those of your Hermes")
    parser.add_argument("--json", action="store_true", help=f"print one JSON object for each {noun}")
    parser.add_argument("--top", type=positive, default=top, metavar="N", help="give at most N tools")
    parser.add_argument("--semantic", action="store_true", help="search by meaning too, and wait for its index")
    add_hermes_arguments(parser)


def texts(args: argparse.Namespace) -> list[str]:
    """The one text on the command line, or for `-` each line of standard input."""
    if args.text != ["-"]:
        return [" ".join(args.text)]
    if args.tools == "-":
        raise LeanError("standard input can hold the tools or the texts, not both")
    content = read_text("-")
    return content.removesuffix("\n").split("\n") if content else []


def print_text(text: str) -> None:
    """Prints the start of a text, as the heading of its answer."""
    print(printable(text)[:_MAX_HEADING_CHARS])


def load_catalog(args: argparse.Namespace) -> Catalog:
    """The catalog of the tools in `--tools`, or else of the user's Hermes."""
    toolsets: dict[str, str] = {}
    if args.tools:
        tools = _tools_in_file(args.tools)
    else:
        installation = Installation(args.hermes, args.profile, mcp=not args.no_mcp)
        with recording(installation):
            stock = installation.record_stock(Job())
        tools = list(read_tools(stock.facts["tools"]))  # those behind Hermes' Tool Search included
        toolsets = stock.toolsets
    if not args.semantic:
        return Catalog(tools, toolsets)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    embedder = Embeddings(Semantic().model, cache / "hermes-lean/vectors.db")
    catalog = Catalog(tools, toolsets, embedder)
    embedder.wait()
    return catalog


def _tools_in_file(source: str) -> list[Tool]:
    """The tools of any file that `audit` takes: an array, a request, an MCP reply or a log of those."""
    saved = read_json(source)
    problem = f"{source} has no tools; expected an array such as {_EXAMPLE}"
    try:
        request, _ = saved_request(saved)
    except LeanError as error:
        raise LeanError(f"{problem}\n  {error}") from None
    tools = read_tools(request.get("tools"))
    if not tools:
        raise LeanError(problem)
    return list(tools)
