"""The optional summary of old prose. It runs beside the conversation, so nothing ever waits for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..core.settings import Endpoint
from ..core.state import StoredMessage, Summary
from ..core.tokens import estimate, fitting_length
from ..core.wording import Wording, one_line
from . import http_json
from .probes import probe_server

Complete = Callable[[str, int, float], str]  # prompt, output tokens, seconds

_UNKNOWN_WINDOW = 8_192
_LARGEST_CHUNK = 24_000
_WORDS, _OUTPUT_TOKENS = 80, 300


def through(endpoint: Endpoint, api_key: str) -> tuple[Complete, int]:
    """A way to ask the endpoint, and its window."""

    def complete(prompt: str, tokens: int, _seconds: float) -> str:
        return http_json.complete(
            endpoint, api_key, {"messages": [{"role": "user", "content": prompt}], "max_tokens": tokens}
        )

    server_info = probe_server(endpoint.base_url, endpoint.model, api_key)
    return complete, server_info.window if server_info and server_info.window else _UNKNOWN_WINDOW


def summarise(
    prose: Sequence[tuple[StoredMessage, str]], complete: Complete, window: int, seconds: float
) -> Iterator[Summary]:
    """Always from the originals, never from an earlier summary, so errors do not pile up."""
    wording = Wording()
    for chunk in _chunks(prose, min(window // 2, _LARGEST_CHUNK)):
        said = wording.quote("archive", "\n".join(chunk.values()))
        answer = complete(f"{said}\n\n{wording.say('ledger.summary_request', words=_WORDS)}", _OUTPUT_TOKENS, seconds)
        if not (text := answer.rpartition("</think>")[2].strip()):
            raise ValueError("the summariser's answer was empty")
        yield Summary(min(chunk), max(chunk), one_line(text, _WORDS * 10))


def _chunks(prose: Sequence[tuple[StoredMessage, str]], tokens: int) -> Iterator[dict[int, str]]:
    chunk, room = dict[int, str](), tokens
    for stored, text in prose:
        line = f"{stored.role}: {text[: fitting_length(text, tokens - 8)]}"
        if chunk and estimate(line) > room:
            yield chunk
            chunk, room = {}, tokens
        chunk[stored.number] = line
        room -= estimate(line)
    if chunk:
        yield chunk
