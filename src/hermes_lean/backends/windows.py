"""Settles a model's window from the user's setting, the server's own word and the host's belief."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..core.request_context import RequestContext
from .probes import LLAMA_CPP, LLAMA_SWAP, LM_STUDIO, MLX_LM, OLLAMA, OPENROUTER, ServerInfo, probe_server
from .token_count import COUNTING_SERVERS, ServerCount

_GUESSED_WINDOW_TOKENS = 65_536  # where it is too large, the server's refusal says so
_CAUTIOUS_WINDOW_TOKENS = 8_192  # for a server that would drop text instead of refusing it
_LOCAL_RECHECK_SECONDS = 120  # a local server is restarted with other flags
_HOSTED_RECHECK_SECONDS = 3_600  # a provider's figures seldom change
_FIRST_RETRY_SECONDS = 30  # after no answer; it doubles each time, since most silent servers stay silent
_MAX_ANSWERS = 1_024  # a proxy's clients choose the models and the keys


@dataclass(frozen=True)
class HostWindow:
    """What the host holds. A figure that the user configured may lower the served one; a looked-up one never does."""

    window: int = 0
    source: str = ""
    configured: bool = False


class _Answer(NamedTuple):
    server_info: ServerInfo | None = None
    asked_at: float = 0.0
    seconds: float = 0.0  # for which it holds

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() < self.asked_at + self.seconds


class Windows:
    """Remembers what servers said of their models, so that few requests wait for a probe."""

    def __init__(self) -> None:
        # A window is kept by URL and model. Any other answer is kept by key too, as a bad key may be its cause.
        self._answers: dict[tuple[str, str, int | None], _Answer] = {}
        self._lock = threading.Lock()

    def server_info(self, base_url: str, model: str, api_key: str, *, local: bool) -> ServerInfo | None:
        """What the server says about the model, with a way to count tokens under this key where it has one."""
        server_info = self._recall_or_probe(base_url, model, api_key, local=local)
        if server_info and server_info.source in COUNTING_SERVERS:
            return replace(server_info, count_tokens=ServerCount(base_url, server_info.source, api_key))
        return server_info

    def _recall_or_probe(self, base_url: str, model: str, api_key: str, *, local: bool) -> ServerInfo | None:
        known = self._answers.get((base_url, model, None), _Answer())
        failed = self._answers.get((base_url, model, hash(api_key)), _Answer())
        if known.is_fresh:
            return known.server_info
        # A server that is busy, or has unloaded an idle model, still has the window that it had. But a gateway may
        # have taken its address.
        earlier = replace(known.server_info, runs_model=False) if known.server_info else None
        if failed.is_fresh:
            return earlier
        server_info = probe_server(base_url, model, api_key)
        seconds: float = _LOCAL_RECHECK_SECONDS if local else _HOSTED_RECHECK_SECONDS
        if server_info and (server_info.window or server_info.source == MLX_LM):  # which will never state one
            self._keep((base_url, model, None), _Answer(server_info, time.monotonic(), seconds))
            return server_info
        if not server_info:  # a model that is not loaded yet is asked about with each request
            seconds = min(failed.seconds * 2 or _FIRST_RETRY_SECONDS, seconds)
            self._keep((base_url, model, hash(api_key)), _Answer(None, time.monotonic(), seconds))
        return earlier or server_info

    def _keep(self, key: tuple[str, str, int | None], answer: _Answer) -> None:
        with self._lock:
            self._answers.pop(key, None)
            self._answers[key] = answer
            if len(self._answers) > _MAX_ANSWERS:
                del self._answers[next(iter(self._answers))]


def with_window(context: RequestContext, server_info: ServerInfo | None, host_window: HostWindow) -> RequestContext:
    """The context with the window that counts, and with what else is known of the server."""
    server = server_info or ServerInfo(None, "")
    stated = _stated_window(context, server, host_window)
    window, source = stated or _guessed_window(server, host_window)
    return replace(
        context,
        window=window,
        window_source=source,
        window_stated=bool(stated),
        window_advice=server.advice,
        shares_pool=server.source in (LLAMA_CPP, LLAMA_SWAP),
        truncates_silently=server.source == OLLAMA,
        cuts_middle=context.cuts_middle or server.source == OPENROUTER,
        takes_tools=server.supports_tools is not False,
        parallel_calls=server.supports_parallel_calls is not False,
        count_tokens=server.count_tokens,
        runs_on=server.source if server.runs_model else "",
    )


def _stated_window(context: RequestContext, server: ServerInfo, host_window: HostWindow) -> tuple[int, str] | None:
    if context.settings.window:
        return context.settings.window, "the `window` setting"
    if host_window.configured and not (server.window and server.window <= host_window.window):
        return host_window.window, host_window.source
    if server.window:
        return server.window, server.source
    return None


def _guessed_window(server: ServerInfo, host_window: HostWindow) -> tuple[int, str]:
    unknown = f"unknown until {server.source} has loaded the model"
    if server.source in (OLLAMA, LM_STUDIO):
        return min(
            _CAUTIOUS_WINDOW_TOKENS, host_window.window or _CAUTIOUS_WINDOW_TOKENS
        ), f"a cautious guess: {unknown}"
    if host_window.window:
        return host_window.window, host_window.source
    if server.source == MLX_LM:
        return _GUESSED_WINDOW_TOKENS, "a guess: mlx_lm neither states it nor refuses a longer request; set `window`"
    if server.source:
        return _GUESSED_WINDOW_TOKENS, f"a guess: {unknown}"
    return _GUESSED_WINDOW_TOKENS, "a guess: the server does not state it; set `window`"
