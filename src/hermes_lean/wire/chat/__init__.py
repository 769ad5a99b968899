"""OpenAI chat completions."""

from ..values import Json, as_object
from .request import ChatRequests
from .rounds import ChatRounds
from .stream import ChatStream

_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


class Chat(ChatRequests, ChatRounds):
    """The format of a request that no other recognises."""

    name = "chat_completions"
    api = "chat"
    route = "chat/completions"
    stream = ChatStream
    no_usage = _NO_USAGE
    prompt_fields = ("messages",)

    def recognises(self, request: Json) -> bool:
        return True

    def asking_for_usage(self, request: Json) -> Json:
        options = as_object(request.get("stream_options"))
        if not request.get("stream") or options.get("include_usage"):
            return request
        return {**request, "stream_options": {**options, "include_usage": True}}


FORMAT = Chat()
