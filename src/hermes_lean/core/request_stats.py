"""The record of one request, from which `savings`, status and `show` take their figures.

Field names are the stored format. A new field needs only a default; any other change needs a step in
`archive/migrations/`.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

from .state import Reason


@dataclass
class RequestStats:
    """One request. Sizes are estimates; `prompt`, `cached` and `output` are the server's, and 0 where it gave none."""

    model: str
    sent: int
    fresh: int  # what a prefix cache cannot have
    stock: int
    stock_fresh: int
    break_reason: Reason | None = None  # why it did not extend the last
    extra_turn: str = ""  # the model spent this request on our tools alone: "loading" or "recall"
    prompt: int = 0
    cached: int = 0
    output: int = 0
    seconds: float = 0.0  # from the request to the end of its reply, on a local server

    @property
    def scale(self) -> float:
        """The server's tokens for each one that we estimated; 1 where it gave no count."""
        return self.prompt / self.sent if self.prompt and self.sent else 1

    @property
    def read(self) -> float:
        """The tokens that the server had to read. One that reports none as cached may just not say."""
        return max(self.prompt - self.cached, 0) if self.cached else self.fresh * self.scale

    @property
    def cache_break(self) -> str:
        """That reason in words; empty for none."""
        return str(self.break_reason or "")

    @classmethod
    def parse(cls, text: str) -> RequestStats:
        stats = cls(**json.loads(text))
        stats.break_reason = Reason.from_stored(stats.break_reason)
        return stats
