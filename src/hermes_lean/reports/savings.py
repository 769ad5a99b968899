"""Adds up recorded requests into what was saved, or lost, over whole tasks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..core.request_stats import RequestStats
from ..core.window.prefix_cache import CachePrices, documented_prices


@dataclass(frozen=True)
class Totals:
    """The prompt tokens of a number of requests."""

    requests: int
    tokens: int
    uncached: int
    prices: CachePrices = field(default_factory=CachePrices)  # in plain input tokens

    @property
    def cached(self) -> int:
        return self.tokens - self.uncached

    def cost(self, prices: tuple[float, float] | None = None) -> float:
        """Their price, where each token that is not read from the cache is written to it."""
        read, write = prices or self.prices
        return self.cached * read + self.uncached * write


@dataclass(frozen=True)
class Savings:
    """The same requests as we sent them, as the host would have, and as the server counted them.

    `lean` and `stock` assume the same perfect prefix cache, so they compare.
    """

    lean: Totals
    stock: Totals
    reported: Totals
    loading_turns: int
    recall_turns: int


def add_up(records: Sequence[RequestStats]) -> Savings:
    """The totals of `records`. A request that was spent on our own tools alone counts against us only."""

    def total(estimate_of: Callable[[RequestStats], int]) -> int:
        return round(sum(estimate_of(record) * record.scale for record in records))

    counted = [record for record in records if record.prompt]
    prompt = sum(record.prompt for record in counted)
    cached = sum(record.cached for record in counted)
    loading_turns = sum(record.extra_turn == "loading" for record in records)
    recall_turns = sum(record.extra_turn == "recall" for record in records)
    stock = total(lambda record: 0 if record.extra_turn else record.stock)
    stock_uncached = min(total(lambda record: record.stock_fresh), stock)
    prices = _prices_of(records)
    return Savings(
        lean=Totals(len(records), total(lambda record: record.sent), total(lambda record: record.fresh), prices),
        stock=Totals(len(records) - loading_turns - recall_turns, stock, stock_uncached, prices),
        reported=Totals(len(counted), prompt, prompt - cached, prices),
        loading_turns=loading_turns,
        recall_turns=recall_turns,
    )


def _prices_of(records: Sequence[RequestStats]) -> CachePrices:
    """The provider's prices where all these requests have the same, else the usual ones."""
    prices = {documented_prices(model) or CachePrices() for model in {record.model for record in records}}
    return prices.pop() if len(prices) == 1 else CachePrices()
