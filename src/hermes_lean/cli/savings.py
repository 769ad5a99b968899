"""`hermes-lean savings`: what was sent against what stock would have sent, with extra turns and cache breaks."""

from __future__ import annotations

import argparse
import json
import time
from typing import TYPE_CHECKING

from .queries import positive, printable
from .stored import add_archive_arguments, named, open_archive, when

if TYPE_CHECKING:
    from ..core.state import RequestStats
    from ..reports.savings import Savings

_ROWS = {
    "requests": "Requests",
    "tokens": "Prompt tokens",
    "cached": "  cached",
    "uncached": "  uncached",
    "cost": "Cost, cached at 0.1",
}
_BREAKS_SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("conversation", nargs="?", help="only this one; by default all")
    parser.add_argument("--days", type=positive, metavar="N", help="only the last N days")
    parser.add_argument("--json", action="store_true", help="print JSON, with every cache break")
    add_archive_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from ..reports.savings import add_up

    archive = open_archive(args)
    chosen = [named(archive, args.conversation)] if args.conversation else archive.conversations()
    since = time.time() - args.days * 86_400 if args.days else 0
    rows = [(at, listed.name, record) for listed in chosen for at, record in archive.records(listed.id, since)]
    rows.sort(key=lambda row: row[0])
    savings, breaks = add_up([record for _, _, record in rows]), [row for row in rows if row[2].cache_break]
    if args.json:
        report = {
            side: {key: getattr(getattr(savings, side), key) for key in _ROWS} for side in ("lean", "stock", "reported")
        }
        listed = [{"at": at, "conversation": name, "cause": r.cache_break, "tokens": r.fresh} for at, name, r in breaks]
        turns = {"loading": savings.loading_turns, "recall": savings.recall_turns}
        print(json.dumps({**report, "extra_turns": turns, "cache_breaks": listed}, indent=2))
    elif not rows:
        print("No requests are recorded yet.")
    else:
        _print_totals(savings)
        _print_breaks(breaks)
    return 0


def _print_totals(savings: Savings) -> None:
    print(f"{'':20}{'stock':>13}{'lean':>13}{'change':>12}{'server says':>15}")
    for key, label in _ROWS.items():
        stock, lean, reported = (getattr(side, key) for side in (savings.stock, savings.lean, savings.reported))
        said = f"{reported:,}" if savings.reported.requests else "-"
        print(f"{label:20}{stock:>13,}{lean:>13,}{_change(stock, lean):>12}{said:>15}")
    print(f"\nExtra turns: {savings.loading_turns} to load tools, {savings.recall_turns} to recall.")
    print("Stock and lean are estimates for a server that caches every repeated prefix.")


def _print_breaks(breaks: list[tuple[float, str, RequestStats]]) -> None:
    more = f" (the last {_BREAKS_SHOWN}; --json has all)" if len(breaks) > _BREAKS_SHOWN else ""
    print(f"\nCache breaks: {len(breaks)}{more}")
    for at, name, record in breaks[-_BREAKS_SHOWN:]:
        print(f"  {when(at)}  {printable(name)}  {record.fresh:,} tokens read again")
        print(f"    {printable(record.cache_break)}")


def _change(stock: int, lean: int) -> str:
    return f"{lean / stock - 1:+.0%}{' LOSS' if lean > stock else ''}" if stock else "-"
