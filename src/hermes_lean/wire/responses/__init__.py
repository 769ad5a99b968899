"""OpenAI Responses."""

from ..values import Json
from .request import ResponsesRequests
from .rounds import ResponsesRounds
from .stream import ResponsesStream

_NO_DETAILS = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
_NO_USAGE = {"input_tokens": 0, "output_tokens": 0, **_NO_DETAILS, "total_tokens": 0}


class Responses(ResponsesRequests, ResponsesRounds):
    """The one format whose history the server may keep, so that a request need not have any."""

    name = "codex_responses"
    api = "responses"
    route = "responses"
    stream = ResponsesStream
    no_usage = _NO_USAGE
    key = "input"
    cap_field = "max_output_tokens"
    prompt_fields = ("instructions", "input")
    count_route = "responses/input_tokens"
    kept_by_server = True

    def recognises(self, request: Json) -> bool:
        return "messages" not in request


FORMAT = Responses()
