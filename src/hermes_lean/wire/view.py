"""What the core sees of a request, and the edits it may ask for. Originals ride along in `raw`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .values import Json, as_object, try_json


class Role(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    RESULT = "result"
    OTHER = "other"  # a system message inside the history, or an item of an unknown type


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: Json  # as the host sent it, so possibly malformed inside
    raw: Json = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str  # JSON text

    def parsed(self) -> Json:
        """The arguments as an object; empty where they are anything else."""
        return as_object(try_json(self.arguments))


@dataclass(slots=True)
class WireMessage:
    """One step of the history: a user message, an assistant message with its calls, or one tool result."""

    role: Role
    text: str
    raw: Any = field(default=None, repr=False)
    calls: tuple[Call, ...] = ()
    call_id: str = ""
    media: int = 0  # images, audio and documents, which are never counted as text
    reasoning: str = ""


@dataclass(slots=True)
class View:
    system: list[str]  # one text per block, since hosts put cache markers between them
    tools: list[Tool]
    messages: list[WireMessage]
    output_cap: int | None = None
    forced_tools: tuple[str, ...] = ()  # named by `tool_choice`
    opaque_tools: list[Any] = field(default_factory=list)  # the provider's own and unreadable ones: always sent
    history_on_server: bool = False


@dataclass(slots=True)
class Edit:
    """How one entry goes out. With the defaults it goes out as it came in."""

    wire: WireMessage
    text: str | None = None
    before: str = ""
    after: str = ""
    calls: Mapping[str, Call] | None = None  # by id
    drop_reasoning: bool = False
    drop_media: bool = False


@dataclass(slots=True)
class Edits:
    system: Sequence[str]
    tools: Sequence[Tool]
    history: Sequence[Edit]
    output_cap: int | None


@dataclass(frozen=True, slots=True)
class Usage:
    prompt: int  # the whole prompt, cached or not
    cached: int = 0
    output: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    calls: tuple[Call, ...]
    usage: Usage | None
