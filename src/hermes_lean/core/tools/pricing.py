"""Whether a schema is worth sending: what it costs to carry, against the chance of needing it times the cost of a miss.

All prices are in uncached prompt tokens. They are estimates of the right order, and no measurements. A schema is
paid for once in full, and then at the cached price with each later request. `routing.py` gives the chances.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ..tokens import CACHE_READ_PRICE, CACHE_READ_WAIT
from .catalog import Catalog

_LATER_REQUESTS = 20  # that carry a schema once it is loaded
_REQUESTS_AFTER_COMPACTION = 40  # a conversation that has come so far is a long one
_MAX_CHEAP_REREAD_TOKENS = 4_000  # which is worth it for any unused tool, since each is one more to choose wrongly
_SIBLING_CHANCE = 0.6  # that a conversation which needs one tool of a unit will need another
_MIN_FITTING_SHARE = 2 / 3  # of a server; with room for less, the next tool would mostly be missing anyway

LIKELY = 0.8  # from this chance on a tool is needed, and no longer a guess


class ToolPrices(NamedTuple):
    """What a tool costs when it is there, and when it is not."""

    carry: float  # for one token of schema
    miss: int  # a turn spent on loading, and about one time in five a model that gives up or works around


BILLED = ToolPrices(1 + CACHE_READ_PRICE * _LATER_REQUESTS, 12_000)
# In tokens waited for on a local server. Both are lower there, so reading the history again weighs more against them.
WAITED = ToolPrices(1 + CACHE_READ_WAIT * _LATER_REQUESTS, 4_800)

MAX_WHOLE_CATALOG_TOKENS = int(BILLED.miss / BILLED.carry)  # hiding all of this would not pay for a single miss


class Prospect(NamedTuple):
    """How likely it is that a conversation will need a tool, and why we think so."""

    chance: float
    reason: str


Prospects = Mapping[str, Prospect]


def combined(*sources: Prospects) -> dict[str, Prospect]:
    """The strongest prospect of each tool."""
    best: dict[str, Prospect] = {}
    for source in sources:
        for name, prospect in source.items():
            if name not in best or prospect.chance > best[name].chance:
                best[name] = prospect
    return best


def siblings(names: Iterable[str], catalog: Catalog, room: int) -> dict[str, Prospect]:
    """The rest of each tool's unit, once the model has shown that it wants the tool.

    A server within `room` tokens counts as needed, so that earlier guesses cannot keep it out.
    """
    prospects = {}
    for name in names:
        if name in catalog.tools and name not in catalog.essential:
            unit = catalog.unit_of(name)
            size = 0 if catalog.is_builtin(name) else sum(map(catalog.short_tokens, unit))
            if size * _MIN_FITTING_SHARE <= room:
                chance = LIKELY if 0 < size <= room else _SIBLING_CHANCE
                prospects.update(dict.fromkeys(unit, Prospect(chance, f"goes with {name}")))
    return prospects


def worth_dropping(tokens: int, reread_tokens: int) -> bool:
    """Whether to take schemas of that size off the list at a compaction, which has the server read the rest again."""
    saved = tokens * CACHE_READ_PRICE * _REQUESTS_AFTER_COMPACTION
    return reread_tokens <= _MAX_CHEAP_REREAD_TOKENS or saved >= reread_tokens * (1 - CACHE_READ_PRICE)


def worth_loading(
    prospects: Prospects,
    catalog: Catalog,
    room: int,
    loaded: Collection[str] = (),
    reread_tokens: int = 0,
    prices: ToolPrices = BILLED,
) -> dict[str, str]:
    """The tools that pay for themselves within `room` tokens, the likeliest first, each with its reason.

    A tool comes with the rest of its unit where that pays too. Otherwise it comes alone; of a built-in toolset, only
    the first does, as the way into it. `reread_tokens` is what the server has to read again if anything is loaded now.
    """
    chosen: dict[str, str] = {}
    entered: set[str] = set()
    gain = 0.0
    for name, (chance, reason) in sorted(prospects.items(), key=lambda entry: -entry[1].chance):
        unit = catalog.unit_of(name)
        options = [[name, *(other for other in unit if other != name)]]
        if not catalog.is_builtin(name) or (unit[0] not in entered and name not in loaded):
            options.append([name])
        entered.add(unit[0])
        for option in options:
            missing = [tool for tool in option if tool not in loaded and tool not in chosen]
            size = sum(map(catalog.short_tokens, missing))
            profit = chance * prices.miss - size * prices.carry
            if len(option) > 1 and not catalog.is_builtin(name):
                # The first call of any of a server's tools brings them all, so they are wasted only if none is needed.
                unneeded = math.prod(1 - prospects[tool].chance for tool in option if tool in prospects)
                profit = (1 - unneeded) * prices.miss - unneeded * size * prices.carry
            if missing and profit >= 0 and size <= room:
                chosen.update(dict.fromkeys(missing, reason))
                room -= size
                gain += profit
                break
    # If one of them is needed after all, the server reads everything again at that point instead.
    likeliest = max((prospects[name].chance for name in chosen if name in prospects), default=0.0)
    return chosen if gain >= (1 - likeliest) * reread_tokens else {}
