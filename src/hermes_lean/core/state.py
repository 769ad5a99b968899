"""The decisions of one conversation. They are stored, so that a later request can replay them exactly."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from ..wire.view import Role, WireMessage
from .tokens import MEDIA_TOKENS, MESSAGE_TOKENS, estimate_cached

_COMPACTIONS_KEPT = 20


class Fact(NamedTuple):
    """One line of the ledger. A later fact with the same kind and subject replaces it; an empty text removes it."""

    kind: str
    subject: str
    text: str


@dataclass(slots=True, eq=False)
class StoredMessage:
    """What is known and decided about one archived message."""

    number: int
    key: str  # recognises the message when the host sends it again
    role: Role
    source: str = ""  # the tool of a result
    length: int = 0  # of the host's text, without a mid-turn message
    checksum: int = 0  # of that text, for a result: its key is only its call id
    tokens: int = 0  # as the host sends it
    position: int | None = None  # in the host's history; None once the host no longer holds it
    withdrawn: bool = False
    compacted: bool = False
    opens_turn: bool = False
    words: str = ""  # what the user really said in it
    facts: list[Fact] = field(default_factory=list)
    parent: int = 0  # of a mid-turn message: the result that it was appended to
    steer: str = ""  # of that result: the appended text, markers included
    short: str | None = None  # sent in place of the text
    note: str = ""  # sent after the text

    @property
    def id(self) -> str:
        return f"m{self.number}"


@dataclass(slots=True)
class Message:
    """An entry of the current request, with its item."""

    wire: WireMessage
    stored: StoredMessage

    @property
    def tokens(self) -> int:
        stored = self.stored
        if stored.short is None:
            return stored.tokens + estimate_cached(stored.note) if stored.note else stored.tokens
        media = self.wire.media * MEDIA_TOKENS if stored.role is Role.USER else 0
        return MESSAGE_TOKENS + media + sum(map(estimate_cached, (stored.short, stored.steer, stored.note)))


class Offer(NamedTuple):
    detail: str
    why: str


class CompactedText(NamedTuple):
    """What stands in for the compacted messages, around the user message numbered `anchor`."""

    turn_start: int
    before: str
    after: str


class Compaction(NamedTuple):
    at: float
    messages: int
    tokens_before: int
    tokens_after: int


class Summary(NamedTuple):
    first: int
    last: int
    text: str


@dataclass
class RequestStats:
    """One request. Sizes are estimates; `prompt`, `cached` and `output` are the server's, and 0 where it gave none."""

    model: str
    sent: int
    fresh: int  # what a prefix cache cannot have
    stock: int
    stock_fresh: int
    cache_break: str = ""
    extra_turn: str = ""  # the model spent this request on our tools alone: "loading" or "recall"
    prompt: int = 0
    cached: int = 0
    output: int = 0


@dataclass
class State:
    model: str = ""
    loading: str = ""  # empty until the first request
    detail: str = ""
    offered: dict[str, Offer] = field(default_factory=dict)  # in `tools`, in this order
    described: dict[str, Offer] = field(default_factory=dict)  # schemas shown in the history, for the bridge
    fresh_tools: list[str] = field(default_factory=list)  # loaded for the current turn, so kept at a compaction
    listing: str = ""
    short_prompt: bool = False
    carry: CompactedText | None = None
    compactions: list[Compaction] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    stale_through: int = 0  # signed reasoning up to this item was made under another prefix

    off: bool = False
    pins: list[str] = field(default_factory=list)
    layout_due: str = ""  # why the tools are to be laid out afresh
    compaction_due: bool = False
    break_due: str = ""

    # What the server taught us; `limits_basis` is the model and stated window that it was learned under.
    limits_basis: str = ""
    learned_window: int = 0
    learned_cap: int = 0
    scale: float = 1.0  # reported tokens for each estimated one
    fixed_scale: float = 0.0  # the same for prompt and tools alone; 0 until a request has shown it
    script_scale: float = 0.0  # and for results in a script other than Latin; 0 until one has been counted
    reported: int = 0  # the last request's prompt tokens; 0 where they say nothing about the next

    # The last request.
    sent_through: int = 0
    sent_other_script: bool = False  # whether its new part was mostly in such a script
    sent_system: str = ""
    sent_tools: list[str] = field(default_factory=list)  # name and digest
    sent_parts: dict[str, int] = field(default_factory=dict)
    stock: int = 0
    window: int = 0
    window_source: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def sent(self) -> int:
        return sum(self.sent_parts.values())

    @property
    def sent_fixed(self) -> int:
        return self.sent_parts.get("system prompt", 0) + self.sent_parts.get("tools", 0)

    def note_compaction(self, compaction: Compaction) -> None:
        self.compactions = [*self.compactions[1 - _COMPACTIONS_KEPT :], compaction]

    def dump(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def parse(cls, text: str) -> State:
        state = cls(**_known(cls, json.loads(text)))
        state.offered = {name: Offer(*offer) for name, offer in state.offered.items()}
        state.described = {name: Offer(*offer) for name, offer in state.described.items()}
        state.carry = CompactedText(*state.carry) if state.carry else None
        state.compactions = [Compaction(*row) for row in state.compactions]
        state.summaries = [Summary(*row) for row in state.summaries]
        return state


def dump_message(stored: StoredMessage) -> str:
    return json.dumps(
        {spec.name: value for spec in fields(StoredMessage) if (value := getattr(stored, spec.name)) != spec.default}
    )


def parse_message(text: str) -> StoredMessage:
    stored = StoredMessage(**_known(StoredMessage, json.loads(text)))
    stored.role = Role(stored.role)
    stored.facts = [Fact(*fact) for fact in stored.facts]
    return stored


def _known(kind: type[State] | type[StoredMessage], values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in kind.__dataclass_fields__}
