"""One stream for the client, made of the streams of several rounds. One module for each format."""

from .anthropic import AnthropicStream
from .base import Stream, StreamFailed
from .chat import ChatStream
from .responses import ResponsesStream

__all__ = ["STREAMS", "Stream", "StreamFailed"]

STREAMS: dict[str, type[Stream]] = {
    "chat_completions": ChatStream,
    "anthropic_messages": AnthropicStream,
    "codex_responses": ResponsesStream,
}
