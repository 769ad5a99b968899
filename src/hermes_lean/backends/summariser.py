"""The optional summary of old prose. It runs beside the conversation, so nothing ever waits for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..core.language.thoughts import conclusion
from ..core.messages import StoredMessage
from ..core.settings import Endpoint
from ..core.state import Summary
from ..core.tokens import estimate, fitting_length
from ..core.wording import Wording, one_line
from . import helper_model
from .probes import probe_server

Complete = Callable[[str, int, float], str]  # prompt, output tokens, seconds
Prose = Sequence[tuple[StoredMessage, str]]  # messages, each with what was said in it

_UNKNOWN_WINDOW_TOKENS = 8_192  # what the smallest usual helper model has
_MAX_CHUNK_TOKENS = 24_000  # one summary of more would say too little of each part
_LABEL_TOKENS = 8  # the role in front of each message
_QUESTION_TOKENS = 200  # our request for a summary, with a margin
_MAX_WORDS = 80  # asked for, so that several summaries fit the carried text
_MAX_CHARS = 800  # kept, where the model writes more
_MIN_OUTPUT_TOKENS = 150  # with less room, those words would be cut off
_MAX_OUTPUT_TOKENS = 4_096  # far more than the summary needs, since a reasoning model thinks first


def connect(endpoint: Endpoint, api_key: str) -> tuple[Complete, int]:
    """A way to ask the endpoint, and its window."""

    def complete(prompt: str, tokens: int, _seconds: float) -> str:
        body = {"messages": [{"role": "user", "content": prompt}], "max_tokens": tokens}
        return helper_model.complete(endpoint, api_key, body)

    server_info = probe_server(endpoint.base_url, endpoint.model, api_key)
    return complete, server_info.window if server_info and server_info.window else _UNKNOWN_WINDOW_TOKENS


def summarise(prose: Prose, complete: Complete, window: int, seconds: float) -> Iterator[Summary]:
    """Summarise in chunks that fit the summariser. Always from the originals, so errors do not pile up."""
    wording = Wording()
    question = wording.say("summary.request", what=wording.say("summary.quoted"), words=_MAX_WORDS)
    for chunk in _chunks(prose, min(window // 2, _MAX_CHUNK_TOKENS)):
        said = wording.quote("archive", "\n".join(chunk.values()))
        answer = complete(f"{said}\n\n{question}", min(window // 4, _MAX_OUTPUT_TOKENS), seconds)
        yield Summary(min(chunk), max(chunk), _summary_text(answer))


def summarise_in_place(prose: Prose, complete: Complete, free_tokens: int, seconds: float) -> Iterator[Summary]:
    """Ask as one more message of the conversation, which the server has cached. Without room for that, ask later."""
    wording = Wording()
    output_tokens = min(free_tokens - _QUESTION_TOKENS, _MAX_OUTPUT_TOKENS)
    if output_tokens >= _MIN_OUTPUT_TOKENS:
        question = wording.say("summary.request", what=wording.say("summary.above"), words=_MAX_WORDS)
        answer = complete(wording.quote("hint", question), output_tokens, seconds)
        yield Summary(prose[0][0].number, prose[-1][0].number, _summary_text(answer))


def _summary_text(answer: str) -> str:
    text = conclusion(answer)
    if not text:
        raise ValueError("the summariser's answer was empty")
    return one_line(text, _MAX_CHARS)


def _chunks(prose: Prose, tokens: int) -> Iterator[dict[int, str]]:
    chunk: dict[int, str] = {}
    room = tokens
    for stored, text in prose:
        line = f"{stored.role}: {text[: fitting_length(text, tokens - _LABEL_TOKENS)]}"
        if chunk and estimate(line) > room:
            yield chunk
            chunk = {}
            room = tokens
        chunk[stored.number] = line
        room -= estimate(line)
    if chunk:
        yield chunk
