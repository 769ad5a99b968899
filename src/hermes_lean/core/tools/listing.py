"""The list of hidden tools or of skills, cut to a budget. Models deny abilities that they cannot see."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from .. import data
from ..language.words import spelled_out, stems
from ..tokens import estimate

_STRETCH = 3  # times the budget, which the tools' list may take rather than leave out a server or a kind of action
_MAX_RANKED = 60  # names of one group; once so many are shown, the order of the rest hardly matters

ActionOf = Callable[[str, str], str]


def render(own: Sequence[str], others: Mapping[str, Sequence[str]], budget: int, action: ActionOf | None = None) -> str:
    """List `own` by name, then each other group with the same number of names, as many as fit.

    With `action`, which says what a group's name does, these are tools, and a group also gives the actions of its names
    that are not shown. Without, they are skills.
    """
    longest = max(map(len, others.values()), default=0)
    total = len(own) + sum(map(len, others.values()))
    largest_first = sorted(others, key=lambda toolset: -len(others[toolset]))
    things = "tools" if action else "skills"
    text = {key: line.replace("{things}", things) for key, line in data.load("toolsets")["listing"].items()}

    def with_names(count: int, max_actions: int = longest) -> str:
        lines = [", ".join(own)]
        for toolset, names in others.items():
            template = text["line"] if len(names) <= count else text["partial"]
            lines.append(template.format(toolset=toolset, count=len(names), names=", ".join(names[:count])))
            actions = [action(toolset, name) for name in names] if action else []
            if unshown := [word for word in dict.fromkeys(actions) if word not in actions[:count]][:max_actions]:
                lines[-1] += text["actions"].format(actions=", ".join(unshown))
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

    counts = range(1, longest + 1)
    listed = _fullest(with_names, counts, budget)
    if action:
        budget *= _STRETCH
        listed = listed or _fullest(lambda count: with_names(1, count), counts, budget)
    return listed or _fullest(with_counts, range(len(own) + len(others) + 1), budget)


def most_telling_first(actions: Mapping[str, str]) -> list[str]:
    """Orders names, given with their actions: one for each action first, each adding the commonest new words."""
    words = {name: set(spelled_out(name).split()) for name in actions}
    weights = Counter(word for its_words in words.values() for word in its_words)
    unseen = set(actions.values())
    ranked: list[str] = []

    def worth(name: str) -> tuple[bool, float]:
        return actions[name] in unseen, sum(weights[word] for word in words[name]) / (len(words[name]) + 1)

    while words and len(ranked) < _MAX_RANKED:
        ranked.append(max(words, key=worth))
        unseen.discard(actions[ranked[-1]])
        for word in words.pop(ranked[-1]):
            del weights[word]
    return [*ranked, *words]


def action_of(name: str, description: str, server: str) -> str:
    """The word of a tool's name that says what it does: the one that opens its description, or else the first."""
    words = [word for word in spelled_out(name).split() if word not in spelled_out(server).split()]
    opening = stems("".join(description.split(maxsplit=1)[:1]))
    return next((word for word in words if stems(word) & opening), words[0] if words else name)


def _fullest(write: Callable[[int], str], counts: range, budget: int) -> str:
    """The text for the largest count that fits the budget, or nothing."""
    # The whole list drops the remark on what is missing, so it can fit where a part of it does not.
    if counts and estimate(whole := write(counts[-1])) <= budget:
        return whole
    fitting = bisect_right(counts, budget, key=lambda count: estimate(write(count)))
    return write(counts[fitting - 1]) if fitting else ""
