"""The base class of the request formats: all that the rest of the program knows about one."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Protocol

from .errors import HttpError
from .memo import Memo
from .parts import CACHE_MARKER, as_parts
from .stream import Stream
from .values import Json, as_list, get
from .view import Call, Edits, Reply, Tool, View

_PLACEHOLDER = "."  # stands for the message that the user has yet to write
_OTHER_CAP_FIELDS = ("max_completion_tokens", "n_predict")  # where a request has one, it outranks `cap_field`


class Format(Protocol):
    """One request format. The engine calls `read` and `write` on a request, then `read_reply` on its response.

    A relay also holds rounds with the model that its client never sees, and so builds and joins *items*: the elements
    of the request's own history list.
    """

    name: str  # as Hermes calls it
    api: str  # as a user of the library calls it
    route: str  # under the server's base URL
    stream: type[Stream]
    no_usage: Mapping[str, Any] = {}  # of a response that no model gave. Clients read it unchecked
    key: str = "messages"  # the request's field that holds the history
    cap_field: str = "max_tokens"  # and the one that limits the answer
    own_header: str = ""  # one that its clients send on every route, and no others do
    prompt_fields: tuple[str, ...] = ()  # what a server needs to count a prompt; none where it cannot
    count_route: str = ""  # where it does so; without one, its chat template is asked
    id_fields: tuple[str, ...] = ("id", "call_id", "tool_call_id", "tool_use_id")  # of calls and results
    kept_by_server: bool = False  # whether a request can go on from a response by its id

    # Requests and responses

    @abstractmethod
    def recognises(self, request: Json) -> bool:
        """Whether a request that came without a route is in this format, unless a later one in `FORMATS` takes it."""

    @abstractmethod
    def read(self, request: Json, memo: Memo | None = None) -> View:
        """The view of a request. It never raises on an unknown or malformed part, which goes out as it came in.

        With the `memo` of the last request, the messages that both start with are not read again.
        """

    @abstractmethod
    def write(self, request: Json, view: View, edits: Edits) -> Json:
        """A patched copy. It shares what is unchanged with `request`, which is left alone."""

    @abstractmethod
    def read_reply(self, response: Any) -> Reply:
        """The text, calls and usage of a response, which may be a dict or an SDK's object."""

    @abstractmethod
    def replace_call(self, response: Any, index: int, call: Call) -> None:
        """Change a call in place, so that a signature beside it survives."""

    @abstractmethod
    def put_calls(self, response: Any, text: str, calls: Sequence[Call]) -> None:
        """Give the response `text` and these calls, which may be none, in place of its own. Its reasoning stays."""

    def asking_for_usage(self, request: Json) -> Json:
        """The request, changed only where the server would not report its token counts otherwise."""
        return request

    def only_to_read(self, request: Json) -> Json:
        """A request that ends in a reply, made into one that has the server read it and write a single token.

        It gets a user message, since many templates lay the last turn out anew once there is one. A cap of 0 is
        refused by some servers and means none to others, and some notice a closed connection only while they stream.
        """
        history = [*self.history(request), {"role": "user", "content": _PLACEHOLDER}]
        caps = {name: 1 for name in _OTHER_CAP_FIELDS if name in request} | {self.cap_field: 1}
        unkept = {"store": False} if self.kept_by_server else {}
        return self.asking_for_usage({**request, **caps, **unkept, self.key: history, "stream": True})

    def error_body(self, error: HttpError) -> Json:
        """One of our own errors as the client's SDK reads it, with the details under `error`."""
        return {"error": {**error.details, "param": None, "code": error.code}}

    # Hidden rounds

    def history(self, request: Json) -> list[Any]:
        """The items of a request. A bare string stands for one user message."""
        given = request.get(self.key)
        if isinstance(given, str):
            return [{"role": "user", "content": given}]
        return as_list(given)

    def spliced(self, history: list[Any], replies: Mapping[int, list[Json]], unwanted: Collection[str]) -> list[Any]:
        """The history with `replies` in place of the model's replies of those numbers.

        The results of the calls in `unwanted` are left out.
        """
        items: list[Any] = []
        number = 0
        for from_model, group in self._groups(history):
            if not from_model:
                items += filter(None, (self._without_results(item, unwanted) for item in group))
                continue
            items += _with_marker(replies[number], group) if number in replies else group
            number += 1
        return items

    def joined(self, items: list[Any]) -> list[Any]:
        """The items as a server accepts them, where ours meet the client's."""
        return items

    def with_tool(self, request: Json, tool: Tool) -> Json:
        """A request that has tools, with one more."""
        return {**request, "tools": [*request["tools"], self.tool(tool)]}

    def synthetic_response(self, model: str, content: str | Call) -> Json:
        """A response that no model gave."""
        response = self._empty_response(model)
        text, calls = ("", [content]) if isinstance(content, Call) else (content, [])
        self.put_calls(response, text, calls)
        return response

    @abstractmethod
    def as_history_items(self, response: Json) -> list[Json]:
        """A response as the next request has to hold it, signatures included."""

    @abstractmethod
    def result(self, call_id: str, text: str) -> Json:
        """The item that answers a call."""

    @abstractmethod
    def tool(self, tool: Tool) -> Json:
        """The entry of `tools` that offers a tool."""

    @abstractmethod
    def drop_calls(self, response: Json, ids: Collection[str]) -> None:
        """Take these calls out of a response, in place."""

    @abstractmethod
    def _empty_response(self, model: str) -> Json:
        """A response with a new id and nothing in it."""

    def _without_results(self, item: Any, ids: Collection[str]) -> Any:
        """The item without the results of these calls, or None where nothing is left of it."""
        return None if (get(item, "tool_call_id") or get(item, "call_id")) in ids else item

    def _groups(self, history: list[Any]) -> Iterable[tuple[bool, list[Any]]]:
        """The items in groups, each with whether it is one reply of the model."""
        return ((get(message, "role") == "assistant", [message]) for message in history)


class Layer:
    """A format as seen through a change of ours. What a subclass does not define is the inner format's."""

    def __init__(self, inner: Format) -> None:
        self._inner = inner

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


def node_type(response: Any) -> Any:
    """What makes a new part for this response out of keywords. An SDK's object needs parts with attributes."""
    return dict if isinstance(response, dict) else SimpleNamespace


def new_id(prefix: str) -> str:
    return f"{prefix}lean{os.urandom(10).hex()}"


def _with_marker(items: list[Json], replaced: list[Any]) -> list[Json]:
    """The items, with the cache marker that the client's copy of this reply has now. Clients move theirs along."""
    holders = (holder for message in replaced for holder in (message, *as_list(get(message, "content"))))
    marker = next(filter(None, (get(holder, CACHE_MARKER) for holder in holders)), None)
    places = [place for place, item in enumerate(items) if item.get("role") == "assistant"]
    if not (marker and places):
        return items
    reply = dict(items[places[-1]])
    blocks = as_parts(reply.get("content"))
    if blocks:
        reply["content"] = [*blocks[:-1], {**blocks[-1], CACHE_MARKER: marker}]
    else:
        reply[CACHE_MARKER] = marker
    return [*items[: places[-1]], reply, *items[places[-1] + 1 :]]
