"""What config.yaml says about every request. The plugin and the commands both ask here, so that they agree."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..backends.windows import HostWindow
from ..core.request_context import RequestContext
from ..core.settings import read_settings
from .config import HERMES_MINIMUM, SETTINGS, lookup, section, whole_number
from .endpoint import ModelEndpoint

MODEL_DATA = "Hermes' model data"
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


def host_window(endpoint: ModelEndpoint, model_name: str, hermes_figure: int) -> HostWindow:
    """The host's figure for `with_window`: config.yaml's where that is about this model, else Hermes' own."""
    if endpoint.context_length and endpoint.model == model_name:
        # Hermes tells users of small models to write its minimum here, so that figure states no wish.
        is_a_wish = endpoint.context_length != HERMES_MINIMUM
        return HostWindow(endpoint.context_length, "model.context_length", is_a_wish)
    return HostWindow(hermes_figure, MODEL_DATA)
