"""A recorded session, and how to find sessions in what people save."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from ..core.wording import Wording
from ..errors import LeanError
from ..reports.saved_requests import unwrapped
from ..wire import FORMATS
from ..wire.values import Json, as_list, as_text, get

CHAT = FORMATS["chat_completions"]

_SENT_KEYS = ("role", "content", "tool_calls", "tool_call_id")  # a stored message has more, which no model sees
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_HERMES_RECORD_ROLE = "session_meta"  # of a row that its gateway stores among the messages, and never sends
_FOREIGN_BLOCKS = ("tool_use", "tool_result")  # Anthropic's, which the chat format would read as attachments
_EXPECTED = "expected messages in the chat format, or objects with such `messages`"


@dataclass
class Transcript:
    """One session as its agent would have sent it without us."""

    name: str
    messages: list[Json] = field(default_factory=list)  # in the chat format, after the system prompt
    times: list[float] = field(default_factory=list)  # of each, in seconds; that of the one before where unknown
    system: list[Json] = field(default_factory=list)  # the messages of the system prompt; none where it is unknown
    tools: list[Json] = field(default_factory=list)  # likewise
    model: str = ""

    def replies(self) -> Iterator[int]:
        """The places of the model's messages. Each was the answer to one request."""
        return (place for place, message in enumerate(self.messages) if place and message["role"] == "assistant")


def transcript_of(name: str, record: Json) -> Transcript:
    """The session in an object with `messages`, such as a request or a line of `hermes sessions export`."""
    transcript = Transcript(name, tools=as_list(record.get("tools")), model=as_text(record.get("model")))
    time = 0.0
    for message in _without_our_calls(record["messages"]):
        sent = {key: message[key] for key in _SENT_KEYS if message.get(key) is not None}
        if sent["role"] in ("system", "developer") and not transcript.messages:
            transcript.system.append(sent)
        elif sent["role"] in _ROLES:
            time = message["timestamp"] if isinstance(message.get("timestamp"), int | float) else time
            transcript.messages.append(sent)
            transcript.times.append(time)
    if not transcript.system and as_text(record.get("system_prompt")):
        transcript.system.append({"role": "system", "content": record["system_prompt"]})
    return transcript


def transcripts_in(values: Iterator[Any], label: str) -> Iterator[Transcript]:
    """The sessions in the JSON values of a file, which `label` names: the messages of one, or any number of them."""
    start = list(islice(values, 2))
    if len(start) == 1 and isinstance(start[0], list):
        start = start[0]
    records: Iterable[Any] = map(unwrapped, chain(start, values))
    is_one_session = not start or bool(get(start[0], "role"))
    for number, record in enumerate([list(records)] if is_one_session else records, 1):
        session = {"messages": record} if isinstance(record, list) else record
        where = label if is_one_session or len(start) == 1 else f"{label}, item {number}"
        _check(get(session, "messages"), where)
        yield transcript_of(as_text(session.get("id")) or where, session)


def _check(messages: Any, where: str) -> None:
    if not isinstance(messages, list):
        raise LeanError(f"{where} is not a session; {_EXPECTED}")
    for number, message in enumerate(messages, 1):
        role = as_text(get(message, "role"))
        if not role:
            raise LeanError(f"{where}: message {number} has no role; {_EXPECTED}")
        if role not in (*_ROLES, _HERMES_RECORD_ROLE):
            raise LeanError(f"{where}: message {number} has the role {role!r}; allowed: {' | '.join(_ROLES)}")
        if any(get(block, "type") in _FOREIGN_BLOCKS for block in as_list(message.get("content"))):
            raise LeanError(f"{where}: message {number} is in Anthropic's format; {_EXPECTED}")


def _without_our_calls(messages: Sequence[Json]) -> Iterable[Json]:
    """A session that ran with the plugin has calls of our tools, which it would not have had without."""
    own_tools = Wording().own_tools
    ours: list[Any] = []  # call ids
    for message in messages:
        calls = as_list(message.get("tool_calls"))
        if calls:
            others = [call for call in calls if get(get(call, "function"), "name") not in own_tools]
            ours = [get(call, "id") for call in calls if call not in others]
            if others:
                yield {**message, "tool_calls": others}
        elif message["role"] != "tool" or message.get("tool_call_id") not in ours:
            yield message
