"""Anthropic messages."""

from ..errors import HttpError
from ..parts import of_type
from ..values import Json, as_list, get
from .request import AnthropicRequests
from .rounds import AnthropicRounds
from .stream import AnthropicStream

# Content blocks that a chat completions request never has.
_OWN_BLOCKS = ("tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document")
_NO_USAGE = {"input_tokens": 0, "output_tokens": 0, "cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}


class Anthropic(AnthropicRequests, AnthropicRounds):
    """Plain text messages read the same as chat completions, so only other requests are recognised."""

    name = "anthropic_messages"
    api = "anthropic"
    route = "messages"
    stream = AnthropicStream
    no_usage = _NO_USAGE
    own_header = "anthropic-version"
    prompt_fields = ("system", "messages")
    count_route = "messages/count_tokens"

    def recognises(self, request: Json) -> bool:
        contents = (get(message, "content") for message in as_list(request.get("messages")))
        return (
            "system" in request
            or any(get(tool, "input_schema") is not None for tool in as_list(request.get("tools")))
            or any(of_type(content, *_OWN_BLOCKS) for content in contents if isinstance(content, list))
        )

    def error_body(self, error: HttpError) -> Json:
        return {"type": "error", "error": error.details}


FORMAT = Anthropic()
