"""The list of hidden tools or of skills, cut to a budget. Models deny abilities that they cannot see."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence

from .. import data
from ..tokens import estimate


def render(own: Sequence[str], others: Mapping[str, Sequence[str]], budget: int, things: str = "tools") -> str:
    """List the `things`: `own` by name, then each other group with the same number of names, as many as fit."""
    longest = max(map(len, others.values()), default=0)
    total = len(own) + sum(map(len, others.values()))
    largest_first = sorted(others, key=lambda toolset: -len(others[toolset]))
    text = {key: line.replace("{things}", things) for key, line in data.load("toolsets")["listing"].items()}

    def with_names(count: int) -> str:
        lines = [", ".join(own)]
        for toolset, names in others.items():
            template = text["line"] if len(names) <= count else text["partial"]
            lines.append(template.format(toolset=toolset, count=len(names), names=", ".join(names[:count])))
        return "\n".join(filter(None, lines))

    def with_counts(count: int) -> str:
        names = own[:count]
        toolsets = largest_first[: count - len(names)]
        lines = [", ".join(names)]
        if toolsets:
            counts = ", ".join(f"{toolset} {len(others[toolset])}" for toolset in toolsets)
            lines.append(text["counts"].format(toolsets=counts))
        rest = total - len(names) - sum(len(others[toolset]) for toolset in toolsets)
        if rest:
            lines.append(text["rest"].format(count=rest))
        return "\n".join(filter(None, lines))

    named = _fullest(with_names, range(1, longest + 1), budget)
    return named or _fullest(with_counts, range(len(own) + len(others) + 1), budget)


def _fullest(write: Callable[[int], str], counts: range, budget: int) -> str:
    """The text for the largest count that fits the budget, or nothing."""
    # The whole list drops the remark on what is missing, so it can fit where a part of it does not.
    if counts and estimate(whole := write(counts[-1])) <= budget:
        return whole
    fitting = bisect_right(counts, budget, key=lambda count: estimate(write(count)))
    return write(counts[fitting - 1]) if fitting else ""
