"""`hermes-lean savings`: what was sent against what stock would have sent, with extra turns and cache breaks."""

from __future__ import annotations

import argparse
import json
from typing import NamedTuple

from ..core.request_stats import RequestStats
from ..core.window.waiting import Waited, time_waited
from ..reports.savings import Savings, Totals, add_up
from ..terminal_text import printable
from ..wire.values import Json
from . import costs
from .options import days_ago, positive
from .stored import add_archive_arguments, named, open_archive, when
from .terminal import figure

_ROWS = {
    "requests": "Requests",
    "tokens": "Prompt tokens",
    "cached": "  cached",
    "uncached": "  uncached",
    "cost": "Cost",
}
_MAX_BREAKS_SHOWN = 20  # about two screens; --json has them all


class _Request(NamedTuple):
    at: float
    conversation: str
    stats: RequestStats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("conversation", nargs="?", help="only this one; by default all")
    parser.add_argument("--days", type=positive, metavar="N", help="only the last N days")
    parser.add_argument("--json", action="store_true", help="print JSON, with every cache break")
    costs.add_price_argument(parser)
    add_archive_arguments(parser)


def run(args: argparse.Namespace) -> int:
    requests = _requests(args)
    savings = add_up([request.stats for request in requests])
    waited = time_waited([request.stats for request in requests])
    breaks = [request for request in requests if request.stats.cache_break]
    if args.json:
        report = _as_json(savings, breaks, args.prices) | {"waited_seconds": waited._asdict() if waited else None}
        print(json.dumps(report, indent=2))
    elif not requests:
        print("No requests are recorded yet.")
    else:
        _print_totals(savings, waited, args.prices)
        _print_breaks(breaks)
    return 0


def _requests(args: argparse.Namespace) -> list[_Request]:
    """The recorded requests that the options ask for, oldest first."""
    archive = open_archive(args)
    conversations = [named(archive, args.conversation)] if args.conversation else archive.conversations()
    requests = []
    for conversation in conversations:
        for at, stats in archive.records(conversation.id, days_ago(args.days)):
            requests.append(_Request(at, conversation.name, stats))
    return sorted(requests, key=lambda request: request.at)


def _figures(totals: Totals, prices: costs.UserPrices) -> Json:
    counts = {"requests": totals.requests, "tokens": totals.tokens, "cached": totals.cached}
    return counts | {"uncached": totals.uncached, "cost": costs.cost(totals, prices)}


def _as_json(savings: Savings, breaks: list[_Request], prices: costs.UserPrices) -> Json:
    report: Json = {}
    for side in ("lean", "stock", "reported"):
        report[side] = _figures(getattr(savings, side), prices)
    report["extra_turns"] = {"loading": savings.loading_turns, "recall": savings.recall_turns}
    report["cache_breaks"] = [
        {"at": at, "conversation": name, "cause": stats.cache_break, "tokens": stats.fresh}
        for at, name, stats in breaks
    ]
    return report


def _print_totals(savings: Savings, waited: Waited | None, prices: costs.UserPrices) -> None:
    print(f"{'':20}{'without':>13}{'with lean':>13}{'change':>12}{'server says':>15}")
    for key, label in _ROWS.items():
        stock = _figures(savings.stock, prices)[key]
        lean = _figures(savings.lean, prices)[key]
        reported = figure(_figures(savings.reported, prices)[key]) if savings.reported.requests else "-"
        print(f"{label:20}{figure(stock):>13}{figure(lean):>13}{costs.change(stock, lean):>12}{reported:>15}")
    if waited:
        print("{:20}{:>13}{:>13}{:>12}".format(*costs.time_row(waited.stock, waited.lean)))
    print(f"\nExtra turns: {savings.loading_turns} to load tools, {savings.recall_turns} to recall.")
    print("The first two columns are estimates for a server that caches every repeated prefix.")
    if waited:
        print("Time is for what a local server read while you waited, at the speed that its replies have shown.")
    print(costs.cost_unit(savings.lean, prices))


def _print_breaks(breaks: list[_Request]) -> None:
    heading = f"\nCache breaks: {len(breaks)}"
    if len(breaks) > _MAX_BREAKS_SHOWN:
        heading += f" (the last {_MAX_BREAKS_SHOWN}; --json has all)"
    print(heading)
    for at, name, stats in breaks[-_MAX_BREAKS_SHOWN:]:
        print(f"  {when(at)}  {printable(name)}  {stats.fresh:,} tokens read again")
        print(f"    {printable(stats.cache_break)}")
