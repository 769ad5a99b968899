"""One stream for the client, made of the streams of several rounds. One module for each format."""

from ..wire.anthropic.stream import AnthropicStream
from ..wire.chat.stream import ChatStream
from ..wire.responses.stream import ResponsesStream
from ..wire.stream import Stream, StreamFailed

__all__ = ["STREAMS", "Stream", "StreamFailed"]

STREAMS: dict[str, type[Stream]] = {
    "chat_completions": ChatStream,
    "anthropic_messages": AnthropicStream,
    "codex_responses": ResponsesStream,
}
