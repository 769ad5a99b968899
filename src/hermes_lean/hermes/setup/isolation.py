"""Plugin isolation, a mode of later Hermes in which this plugin cannot work."""

from __future__ import annotations

from ...wire.values import Json
from ..config import Key, lookup
from ..locate import Hermes

ISOLATION: Key = ("plugins", "isolation")


def is_isolated(hermes: Hermes, config: Json) -> bool:
    """Whether Hermes runs plugins in a process of their own. `setup` leaves that alone: it is a security choice."""
    return hermes.can_isolate and str(lookup(config, ISOLATION)).strip().lower() == "host"
