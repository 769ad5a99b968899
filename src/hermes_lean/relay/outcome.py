"""What became of one request of a client, for the log and for the totals of a run."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..core.request_stats import RequestStats
from ..reports.savings import add_up
from ..terminal_text import printable

_MAX_TOOLS_NAMED = 8
_MAX_NAME_CHARS = 80  # of a model or a tool, which the client chooses


@dataclass
class Outcome:
    """An `Exchange` fills this in as it goes. It holds none of the conversation's text."""

    model: str
    conversation: str = ""  # empty for one that is not stored
    rounds: list[RequestStats] = field(default_factory=list)  # those that the model answered
    loaded: list[str] = field(default_factory=list)  # the client's tools that the model can call from now on
    compacted: int = 0  # messages that left the view
    warnings: int = 0
    failure: str = ""

    def line(self) -> str:
        """One line, such as `proxy-3fa9 qwen3: 3,051 tokens in (9,400 without lean), 64 out, 48% cached`."""
        facts = [self._tokens()] if self.rounds else []
        if self.loaded:
            names = ", ".join(name[:_MAX_NAME_CHARS] for name in self.loaded[:_MAX_TOOLS_NAMED])
            more = len(self.loaded) - _MAX_TOOLS_NAMED
            facts.append(f"loaded {names} and {more} more" if more > 0 else f"loaded {names}")
        if self.compacted:
            facts.append(f"compacted {self.compacted} messages")
        if self.failure:
            facts.append(f"failed: {self.failure}")
        subject = f"{self.conversation or 'not stored'} {self.model[:_MAX_NAME_CHARS]}"
        return printable(f"{subject}: {'; '.join(facts) or 'no answer from the model'}")

    def _tokens(self) -> str:
        savings = add_up(self.rounds)
        text = f"{savings.lean.tokens:,} tokens in ({savings.stock.tokens:,} without lean)"
        if len(self.rounds) > 1:
            text += f" over {len(self.rounds)} rounds"
        if not savings.reported.tokens:
            return f"about {text}, not counted by the server"
        output = sum(stats.output for stats in self.rounds)
        return f"{text}, {output:,} out, {savings.reported.cached / savings.reported.tokens:.0%} cached"
