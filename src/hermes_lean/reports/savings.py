"""Adds up recorded requests into what was saved, or lost, over whole tasks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.state import RequestStats

CACHE_READ_PRICE = 0.1


@dataclass(frozen=True)
class Totals:
    requests: int
    tokens: int
    uncached: int

    @property
    def cached(self) -> int:
        return self.tokens - self.uncached

    @property
    def cost(self) -> int:
        """In uncached tokens."""
        return round(self.uncached + self.cached * CACHE_READ_PRICE)


@dataclass(frozen=True)
class Savings:
    """`lean` and `stock` assume the same perfect prefix cache, so they compare. `reported` is the server's word."""

    lean: Totals
    stock: Totals
    reported: Totals
    loading_turns: int
    recall_turns: int


def add_up(records: Sequence[RequestStats]) -> Savings:
    def total(sizes: list[int]) -> int:
        """The estimates, corrected by the server's count of the same request."""
        scales = (record.prompt / record.sent if record.prompt and record.sent else 1 for record in records)
        return round(sum(size * scale for size, scale in zip(sizes, scales, strict=True)))

    counted = [record for record in records if record.prompt]
    loading, recall = (sum(record.extra_turn == kind for record in records) for kind in ("loading", "recall"))
    stock = total([0 if record.extra_turn else record.stock for record in records])
    return Savings(
        lean=Totals(len(records), total([r.sent for r in records]), total([r.fresh for r in records])),
        stock=Totals(len(records) - loading - recall, stock, min(total([r.stock_fresh for r in records]), stock)),
        reported=Totals(len(counted), sum(r.prompt for r in counted), sum(r.prompt - r.cached for r in counted)),
        loading_turns=loading,
        recall_turns=recall,
    )
