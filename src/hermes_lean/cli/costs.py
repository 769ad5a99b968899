"""What `savings` and `replay` share: the user's prices, and stock's totals beside ours."""

from __future__ import annotations

import argparse
import math

from ..core.window.waiting import duration
from ..reports.savings import Totals

UserPrices = tuple[float, float] | None  # of a million tokens: read from the cache, and written to it

_MILLION = 1_000_000


def add_price_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--prices",
        type=_prices,
        metavar="READ,WRITE",
        help="your prices for a million prompt tokens, cached and not, such as 0.30,3.75",
    )


def cost(totals: Totals, prices: UserPrices) -> float:
    """In the user's money, or else in plain input tokens."""
    if prices is None:
        return round(totals.cost())
    return round(totals.cost(prices) / _MILLION, 6)


def cost_unit(totals: Totals, prices: UserPrices) -> str:
    """A sentence on what `cost` counts."""
    if prices is None:
        rates = f"a cached one counts {totals.prices.read:g} and any other {totals.prices.write:g}"
        return f"Cost is in input tokens: {rates}. --prices takes yours."
    return f"Cost is at {prices[0]:g} for a million cached tokens and {prices[1]:g} for a million others."


def time_row(stock_seconds: float, lean_seconds: float) -> tuple[str, str, str, str]:
    return "Time waited", duration(stock_seconds), duration(lean_seconds), change(stock_seconds, lean_seconds)


def change(stock: float, lean: float) -> str:
    if not stock:
        return "-"
    share = f"{lean / stock - 1:+.0%}"
    return f"{share} LOSS" if lean > stock else share


def _prices(text: str) -> tuple[float, float]:
    wrong = argparse.ArgumentTypeError(f"{text!r} is not two prices with a comma between them, such as 0.30,3.75")
    try:
        read, write = map(float, text.split(","))
    except ValueError:
        raise wrong from None
    if not (0 <= read < math.inf and 0 <= write < math.inf):
        raise wrong
    return read, write
