"""What config.yaml says about every request. The plugin and `replay` both ask here, so that they agree."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..core.request_context import RequestContext
from ..core.settings import read_settings
from .config import HERMES_MINIMUM, SETTINGS, lookup, section, whole_number

# Hermes' own keys that count for us too.
COMPRESSION_KEYS = tuple(("compression", name) for name in ("threshold", "protect_first_n", "protect_last_n"))


def read_context(config: dict[str, Any]) -> tuple[RequestContext, list[str]]:
    """The context that the config gives, and what is wrong in it."""
    settings, wrong = read_settings(lookup(config, SETTINGS, None))
    problems = [f"{'.'.join(SETTINGS)}: {problem}" for problem in wrong]
    compression = section(config, "compression")
    context = RequestContext(
        HERMES_MINIMUM,
        settings=settings,
        protect_first=whole_number(compression.get("protect_first_n")) or 0,
        protect_last=whole_number(compression.get("protect_last_n")) or 0,
        scripts=True,
        stock_defers=True,
    )
    written = compression.get("threshold")
    if written is not None:
        with suppress(ValueError):
            if 0 < float(str(written)) <= 1:
                return replace(context, threshold=float(str(written))), problems
        problems.append(f"compression.threshold is {written!r}; allowed: a number above 0, up to 1")
    return context, problems
