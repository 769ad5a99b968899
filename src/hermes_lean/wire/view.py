"""What the core sees of a request, and the edits it may ask for. Originals ride along in `raw`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .values import Json, as_object, try_json

EXTRA_FIELD = "hermes_lean"  # what we add to a response, for the client


class Role(StrEnum):
    """The part that a message plays in the history, whatever its format calls it."""

    USER = "user"
    ASSISTANT = "assistant"
    RESULT = "result"
    OTHER = "other"  # a system message inside the history, or an item of an unknown type


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that the model may call."""

    name: str
    description: str
    parameters: Json  # as the host sent it, so possibly malformed inside
    raw: Json = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Call:
    """The model's call of a tool."""

    id: str
    name: str
    arguments: str  # JSON text

    def parsed(self) -> Json:
        """The arguments as an object; empty where they are anything else."""
        return as_object(try_json(self.arguments))


@dataclass(slots=True)
class WireMessage:
    """A message as the host sent it: the user's, the assistant's with its calls, or one tool result."""

    role: Role
    text: str
    raw: Any = field(default=None, repr=False)
    calls: tuple[Call, ...] = ()
    call_id: str = ""
    media: int = 0  # images, audio and binary files, which are never counted as text
    reasoning: str = ""
    media_bytes: int = 0  # what the media add to the request's body
    opaque: str = ""  # stands for the parts that we do not read. They go out whole or not at all, and are counted
    is_error: bool = False  # a result that the host marked as failed
    instruction: bool = False  # a system or developer message inside the history
    must_stay: bool = False  # the server's own summary or state, which no text of ours can stand in for
    follows_on: bool = False  # it completes something in an earlier message, so a history cannot start with it
    for_program: bool = False  # a result for a program that the server runs. The model never sees it

    @property
    def ends_turn(self) -> bool:
        """Whether it is a reply with no call, after which the user speaks."""
        return self.role is Role.ASSISTANT and not self.calls


@dataclass(slots=True)
class View:
    """A request, read the same way in every format."""

    system: list[str]  # one text per block, since hosts put cache markers between them
    tools: list[Tool]
    messages: list[WireMessage]
    output_cap: int | None = None
    forced_tools: tuple[str, ...] = ()  # named by `tool_choice` or by a reference in the history
    opaque_tools: list[Any] = field(default_factory=list)  # unreadable, or the server's to manage: always sent whole
    history_on_server: bool = False  # the messages go on from earlier ones that the server keeps
    opaque_text: str = ""  # stands for what the model is shown of the opaque tools, and is counted
    min_output_cap: int = 0  # below it, the thinking budget has to change, and that voids the prefix cache
    opaque_names: frozenset[str] = frozenset()  # of the opaque tools
    namespace_texts: Mapping[str, str] = field(default_factory=dict)  # each is counted while a tool of its is offered

    @property
    def has_tools(self) -> bool:
        """Whether the client takes calls, so that the model can be given tools of ours."""
        return bool(self.tools or self.opaque_tools)

    @property
    def tool_names(self) -> set[str]:
        """Every name that the client has taken for a tool."""
        return {*self.opaque_names, *(tool.name for tool in self.tools)}


@dataclass(slots=True)
class Edit:
    """How one message goes out. With the defaults it goes out as it came in."""

    wire: WireMessage
    text: str | None = None  # in place of its own
    before: str = ""  # a paragraph before the text
    after: str = ""  # and one after it
    calls: Mapping[str, Call] | None = None  # by id
    drop_reasoning: bool = False  # the prefix that it was signed under has changed
    drop_media: bool = False


@dataclass(slots=True)
class Edits:
    """How a request goes out. A tool or message that is not listed is left out."""

    system: Sequence[str]
    tools: Sequence[Tool]
    history: Sequence[Edit]
    output_cap: int | None


@dataclass(frozen=True, slots=True)
class Usage:
    """The tokens that the server counted for one request."""

    prompt: int  # the whole prompt, cached or not
    cached: int = 0
    output: int = 0
    of_request: int = 0  # of the request as it was sent; `prompt` is more where the server ran tools. 0 if unknown


@dataclass(frozen=True, slots=True)
class Reply:
    """A response, read the same way in every format."""

    text: str
    calls: tuple[Call, ...]
    usage: Usage | None
    cut_off: bool = False  # it ended at the output cap or at the end of the window
    reasoning: str = ""
