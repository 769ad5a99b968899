"""Settles a model's window from the user's setting, the server's own word and the host's belief."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from ..core.request_context import RequestContext
from .probes import OLLAMA, ServerInfo, probe_server

_UNKNOWN_WINDOW = 65_536
_UNLOADED_WINDOW = 8_192
# Seconds until the server is asked again. A local one is restarted with other flags; a silent one stays silent.
_LOCAL_ANSWER, _OTHER_ANSWER = 120, 3_600


@dataclass(frozen=True)
class HostWindow:
    """What the host holds. A figure that the user configured may lower the served one; a looked-up one never does."""

    window: int = 0
    source: str = ""
    configured: bool = False


class Windows:
    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], tuple[float, ServerInfo | None]] = {}

    def server_info(self, base_url: str, model: str, api_key: str, *, local: bool) -> ServerInfo | None:
        due, server_info = self._answers.get((base_url, model), (0.0, None))
        if time.monotonic() >= due:
            answer = probe_server(base_url, model, api_key)
            # A server that is busy, or has unloaded an idle model, still has the window that it had.
            server_info = (
                server_info if server_info and server_info.window and not (answer and answer.window) else answer
            )
            wait = 0 if server_info and not server_info.window else _LOCAL_ANSWER if local else _OTHER_ANSWER
            self._answers[base_url, model] = time.monotonic() + wait, server_info
        return server_info


def with_window(context: RequestContext, server_info: ServerInfo | None, host_window: HostWindow) -> RequestContext:
    if context.settings.window:
        window, source = context.settings.window, "the `window` setting"
    elif host_window.configured and not (
        server_info and server_info.window and server_info.window <= host_window.window
    ):
        window, source = host_window.window, host_window.source
    elif server_info and server_info.window:
        window, source = server_info.window, server_info.source
    elif server_info:
        window, source = _UNLOADED_WINDOW, f"a cautious guess: unknown until {server_info.source} has loaded the model"
    elif host_window.window:
        window, source = host_window.window, host_window.source
    else:
        window, source = _UNKNOWN_WINDOW, "a guess: the server does not state it; set `window`"
    advice, silent = (server_info.advice, server_info.source == OLLAMA) if server_info else ("", False)
    return replace(context, window=window, window_source=source, window_advice=advice, truncates_silently=silent)
