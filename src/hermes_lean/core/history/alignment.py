"""Pairs the keys of two sequences, in order. It takes n log n steps, where difflib takes n² for repeated keys."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

Pair = tuple[int, int]  # a place in the old sequence, and one in the new


def align(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The places with equal keys, rising in both. Keys that occur once in each are paired first, then those between."""
    pairs: list[Pair] = []
    old_start = 0
    new_start = 0
    for old_place, new_place in _unique_pairs(old, new):
        pairs += _fill(old, new, range(old_start, old_place), range(new_start, new_place))
        pairs.append((old_place, new_place))
        old_start = old_place + 1
        new_start = new_place + 1
    return pairs + _fill(old, new, range(old_start, len(old)), range(new_start, len(new)))


def _unique_pairs(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The longest rising run among the keys that occur once in each, by patience sorting."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    old_places = {key: place for place, key in enumerate(old)}
    ends: list[Pair] = []  # the last pair of the best run of each length
    before: dict[Pair, Pair | None] = {}
    for new_place, key in enumerate(new):
        if old_counts[key] == new_counts[key] == 1:
            pair = old_places[key], new_place
            length = bisect_left(ends, pair)
            before[pair] = ends[length - 1] if length else None
            ends[length : length + 1] = [pair]
    run = []
    last = ends[-1] if ends else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]


def _fill(old: Sequence[str], new: Sequence[str], old_gap: range, new_gap: range) -> list[Pair]:
    """Pair what goes on from the pair before the gap. Of the rest, take the latest, as hosts drop the oldest."""
    pairs = []
    if old_gap.start or new_gap.start:
        for old_place, new_place in zip(old_gap, new_gap, strict=False):
            if old[old_place] != new[new_place]:
                break
            pairs.append((old_place, new_place))
    candidates = defaultdict(list)
    for old_place in old_gap[len(pairs) :]:
        candidates[old[old_place]].append(old_place)
    latest = []
    limit = old_gap.stop
    for new_place in reversed(new_gap[len(pairs) :]):
        places = candidates[new[new_place]]
        while places and places[-1] >= limit:
            places.pop()
        if places:
            limit = places.pop()
            latest.append((limit, new_place))
    return pairs + latest[::-1]
