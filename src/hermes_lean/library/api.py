"""The public library. Requests and responses are plain dicts, in the format of the provider's own API."""

from __future__ import annotations

import json
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from ..backends.reading import Destination
from ..core.settings import strict_settings
from ..core.tools.catalog import Catalog
from ..errors import LeanError
from ..relay.exchange import Exchange, obstacle
from ..relay.scope import Caller, checked_name
from ..relay.service import MAX_ROUNDS, Service
from ..reports import audit as auditing
from ..scripts import Limits, ScriptResult, runner
from ..wire import FORMATS, detect, read_tools
from ..wire.values import Json
from ..wire.view import Tool
from .values import plain, plain_request

Client = TypeVar("Client")
_LIMITS = Limits()


class Lean:
    """Makes the requests of any number of conversations lean. Threads may share it.

    The model server at `base_url` is asked for its window, unless the `window` setting gives it. Without an
    `archive` file, conversations last as long as this object.
    """

    def __init__(
        self,
        base_url: str = "",
        *,
        api_key: str = "",
        archive: str | os.PathLike[str] | None = None,
        settings: Mapping[str, Any] | None = None,
        max_rounds: int = MAX_ROUNDS,
    ) -> None:
        if not (isinstance(max_rounds, int) and max_rounds > 0):
            raise LeanError(f"max_rounds is {max_rounds!r}; allowed: a whole number above 0")
        path = Path(archive).expanduser() if archive else None
        chosen = strict_settings(settings)
        if chosen.read_ahead == "auto":  # a library sends nothing in the background unless it is asked to
            chosen = replace(chosen, read_ahead="off")
        self._service = Service(str(base_url), chosen, path, "library", max_rounds=max_rounds)
        self._api_key = api_key

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wrap(self, client: Client) -> Client:
        """A copy of an OpenAI or Anthropic client, plain or async, that behaves the same and sends lean requests."""
        from .transport import wrap  # late, since it brings asyncio and the relay

        return wrap(client, self._service, self._api_key)

    def complete(
        self, send: Callable[..., Any], request: Json, *, user: str = "", conversation: str = "", api: str | None = None
    ) -> Json:
        """The response to `request`, with calls of your own tools only. `send(**request)` asks the model."""
        turn = self.turn(request, user=user, conversation=conversation, api=api)
        while turn.response is None:
            try:
                response = send(**turn.request)
            except Exception as error:
                if not turn.refit(error):
                    raise
            else:
                turn.receive(response)
        return turn.response

    async def acomplete(
        self,
        send: Callable[..., Awaitable[Any]],
        request: Json,
        *,
        user: str = "",
        conversation: str = "",
        api: str | None = None,
    ) -> Json:
        """`complete` for asyncio, with `await send(**request)`. The work on the archive is done in other threads."""
        from asyncio import to_thread

        turn = await to_thread(self.turn, request, user=user, conversation=conversation, api=api)
        while turn.response is None:
            try:
                response = await send(**turn.request)
            except Exception as error:
                if not await to_thread(turn.refit, error):
                    raise
            else:
                await to_thread(turn.receive, response)
        return turn.response

    def turn(self, request: Json, *, user: str = "", conversation: str = "", api: str | None = None) -> Turn:
        """`complete` step by step, for a caller that reads a stream by itself.

        Different `user`s never share a conversation. Without a name for it, one is recognised by its messages.
        """
        caller = Caller(json.dumps([self._api_key, user]), self._api_key, checked_name(conversation or ""))
        request = plain_request(request, partial(self._earlier_request, caller))
        by_api = {wire_format.api: wire_format for wire_format in FORMATS.values()}
        if api and api not in by_api:
            raise LeanError(f"api is {api!r}; allowed: {' | '.join(by_api)}")
        wire_format = by_api[api] if api else detect(request)
        if reason := obstacle(request, wire_format):
            raise LeanError(f"this request cannot be made lean: {reason}")
        base_url = self._service.base_url
        destination = Destination.of_sdk(base_url, self._api_key, request, wire_format) if base_url else None
        return Turn(Exchange(self._service, request, wire_format, replace(caller, destination=destination)))

    def close(self) -> None:
        """Close the archive, and end the scripts that are waiting."""
        self._service.close()

    def _earlier_request(self, caller: Caller, request: Json, items: list[Any]) -> Json:
        reading = self._service.readings.find(caller.scope(request), items)
        return reading.request if reading else {}


class Turn:
    """One request in steps: send `request` and pass the outcome to `receive` or `refit`, until there is a response."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self.request: Json = self._prepare()

    @property
    def response(self) -> Json | None:
        """The response to keep in the history; None until the turn has ended."""
        return self._exchange.response

    def receive(self, response: Any) -> None:
        """Takes a whole response, as a dict or an SDK's object, and answers its calls of our own tools."""
        if self.response is not None:
            raise LeanError("this turn has its response; start another with Lean.turn")
        whole = plain(response)
        if not isinstance(whole, dict):
            raise LeanError(f"{type(response).__name__} is not a whole response; of a stream, pass the final one")
        self._exchange.receive(whole)
        if self.response is None:
            self.request = self._prepare()
        else:
            self._exchange.close()

    def refit(self, error: BaseException | str) -> bool:
        """True where the server refused the size and `request` has been made smaller. Otherwise the turn is over."""
        text = f"{error} {getattr(error, 'body', '')}"
        if self._exchange.learn_from_error(text):
            self.request = self._prepare()
            return True
        self._exchange.close()
        if isinstance(error, BaseException) and (explanation := self._exchange.conversation.explain_refusal(text)):
            error.add_note(f"hermes-lean: {explanation}")
        return False

    def _prepare(self) -> Json:
        try:
            return plain_request(self._exchange.prepare())  # a copy, which `send` is free to change
        except BaseException:
            self._exchange.close()
            raise


def audit(request: Json) -> Json:
    """Where the tokens of a request go: the report of `hermes-lean audit --json`, by the built-in estimate."""
    return auditing.audit(plain_request(request))


def search_tools(query: str, tools: Iterable[Json], top: int = 5) -> list[str]:
    """The names of the tools that match a query, best first."""
    return [hit.name for hit in Catalog(_tools(tools)).search(query, top)]


def run_script(
    code: str,
    tools: Iterable[Json],
    call: Callable[[str, Json], Any],
    *,
    mode: Literal["sandbox", "strict", "project"] = "sandbox",
    seconds: float = _LIMITS.seconds,
    calls: int = _LIMITS.calls,
    output_bytes: int = _LIMITS.output_bytes,
    shown_chars: int = _LIMITS.shown_chars,
    archive: Callable[[str], str] | None = None,
    load_archived: Callable[[str], str | None] | None = None,
) -> ScriptResult:
    """Run Python `code` that imports `tools` from `hermes_tools`; `call(name, arguments)` carries each call out.

    `archive(text)` keeps output longer than `shown_chars` and gives its id; `load_archived(id)` serves `load_result`.
    """
    limits = Limits(seconds, calls, output_bytes, shown_chars)
    return runner.run_script(
        code, _tools(tools), call, mode=mode, limits=limits, archive=archive, load_archived=load_archived
    )


def _tools(entries: Iterable[Json]) -> list[Tool]:
    listed = plain(list(entries))
    tools = read_tools(listed)
    if listed and not tools:
        raise LeanError("none of the tools has a name; pass the `tools` array of a request, or of MCP's tools/list")
    return tools
