"""What `route` and `search` share: their options, the tools they work on, and the texts they are asked about."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import LeanError
from .files import read_json, read_text

if TYPE_CHECKING:
    from ..core.tools.catalog import Catalog


def add_query_arguments(parser: argparse.ArgumentParser, noun: str, top: int | None) -> None:
    parser.add_argument("text", nargs="+", metavar=noun.upper(), help=f"the {noun}, or - for one on each input line")
    parser.add_argument("--tools", metavar="FILE", help="a JSON array of tools; by default those of your Hermes")
    parser.add_argument("--json", action="store_true", help=f"print one JSON object for each {noun}")
    parser.add_argument("--top", type=positive, default=top, metavar="N", help="give at most N tools")
    parser.add_argument("--semantic", action="store_true", help="search by meaning too, and wait for its index")
    parser.add_argument("--hermes", metavar="PATH", help="the hermes command or its Python, if it is not found")
    parser.add_argument("--profile", metavar="NAME", help="the Hermes profile whose tools to use")


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def texts(args: argparse.Namespace) -> list[str]:
    if args.text != ["-"]:
        return [" ".join(args.text)]
    if args.tools == "-":
        raise LeanError("standard input can hold the tools or the texts, not both")
    content = read_text("-")
    return content.removesuffix("\n").split("\n") if content else []


def load_catalog(args: argparse.Namespace) -> Catalog:
    from ..backends.embeddings import Embeddings
    from ..core.settings import Semantic
    from ..core.tools.catalog import Catalog
    from ..wire import read_tools

    toolsets: dict[str, str] = {}
    if args.tools:
        entries = _tool_entries(read_json(args.tools))
    else:
        from ..hermes.recording.installation import stock_tools

        entries, toolsets = stock_tools(args.hermes, args.profile)
    if not (tools := read_tools(entries)):
        example = '[{"type": "function", "function": {"name": ..., "description": ..., "parameters": ...}}]'
        raise LeanError(f"{args.tools or 'Hermes'} has no tools; expected an array such as {example}")
    if not args.semantic:
        return Catalog(tools, toolsets)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    embedder = Embeddings(Semantic().model, cache / "hermes-lean/vectors.db")
    catalog = Catalog(tools, toolsets, embedder)
    embedder.wait()
    return catalog


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would act on."""
    return "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))


def _tool_entries(content: Any) -> Any:
    """The array itself, a request or an MCP `tools/list` result that holds one, or a single tool."""
    if isinstance(content, dict) and isinstance(content.get("result"), dict):
        content = content["result"]
    return content.get("tools", [content]) if isinstance(content, dict) else content
