"""Settles a model's window from the user's setting, the server's own word and the host's belief."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from ..core.request_context import Policy
from .probes import OLLAMA, Served, probe_server

_UNKNOWN_WINDOW = 65_536
_UNLOADED_WINDOW = 8_192
# Seconds until the server is asked again. A local one is restarted with other flags; a silent one stays silent.
_LOCAL_ANSWER, _OTHER_ANSWER = 120, 3_600


@dataclass(frozen=True)
class Belief:
    """What the host holds. A figure that the user configured may lower the served one; a looked-up one never does."""

    window: int = 0
    source: str = ""
    configured: bool = False


class Windows:
    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], tuple[float, Served | None]] = {}

    def served(self, base_url: str, model: str, api_key: str, *, local: bool) -> Served | None:
        due, served = self._answers.get((base_url, model), (0.0, None))
        if time.monotonic() >= due:
            answer = probe_server(base_url, model, api_key)
            # A server that is busy, or has unloaded an idle model, still has the window that it had.
            served = served if served and served.window and not (answer and answer.window) else answer
            wait = 0 if served and not served.window else _LOCAL_ANSWER if local else _OTHER_ANSWER
            self._answers[base_url, model] = time.monotonic() + wait, served
        return served


def with_window(policy: Policy, served: Served | None, belief: Belief) -> Policy:
    if policy.settings.window:
        window, source = policy.settings.window, "the `window` setting"
    elif belief.configured and not (served and served.window and served.window <= belief.window):
        window, source = belief.window, belief.source
    elif served and served.window:
        window, source = served.window, served.source
    elif served:
        window, source = _UNLOADED_WINDOW, f"a cautious guess: unknown until {served.source} has loaded the model"
    elif belief.window:
        window, source = belief.window, belief.source
    else:
        window, source = _UNKNOWN_WINDOW, "a guess: the server does not state it; set `window`"
    advice, silent = (served.advice, served.source == OLLAMA) if served else ("", False)
    return replace(policy, window=window, window_source=source, window_advice=advice, truncates_silently=silent)
