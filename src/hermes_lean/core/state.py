"""What has been decided about one conversation, and every way in which that changes.

Theory of operation
-------------------

A server caches the start of a request (its *prefix*), so each request should extend the one before. We therefore
decide a thing once, store the decision, and replay it in every later request, also after a restart. Decisions about
one message are in its `StoredMessage` (`messages.py`); all others are in `State`. A request is a pure function of the
host's request and those two, which `planning/draft.py` computes.

A field that stands alone is assigned by the step that decides it. Those that must agree with others change only
through the methods of `State`, which come in five groups:

1. *Work that is due.* A command or an event cannot rebuild a request on the spot, since it has none. It leaves a note
   (`rebuild_tools`, `compact_soon`), and the next request does the work and clears it (`tools_rebuilt`, `set_carry`).
2. *The prefix.* Whatever changes text that was already sent calls `break_prefix` with its cause. The next
   `record_request` reports that cause and clears it. A prefix that moved without one was moved by the host.
3. *Tools.* Between two rebuilds the list only grows (`offer`), and the bridge only adds schemas (`describe`).
4. *The server's count.* `learned.reported` is the server's count of the last request. It holds only while the next
   request extends that one, so whatever removes text calls `learned.forget_count`.
5. *The user's wishes:* `switch`, `pin`, `unpin`, `set_lasting_pins`.

Field names and the values of the enums are the stored format. A new field needs only a default; any other
change needs a step in `archive/migrations/`.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from .learned import Learned

READING = 3  # see `State.reading`

_MAX_COMPACTIONS_KEPT = 20  # status shows the last few
_MAX_NOTICES_KEPT = 5  # likewise
_MAX_PROVIDER_NOTE_CHARS = 6_000  # Hermes cuts a provider's text to about this too
_LEARNED = "learned."  # before the stored name of each field of `State.learned`


class Cause(StrEnum):
    """Why the prefix moves, or why the tool list is built anew."""

    FIRST_REQUEST = auto()
    RESET = auto()
    SWITCHED_ON = auto()
    SWITCHED_OFF = auto()
    MODEL_CHANGED = auto()
    SETTINGS_CHANGED = auto()
    PROMPT_TOO_LARGE = auto()
    PINS_CHANGED = auto()
    PUSHES_ENDED = auto()
    PASSAGES_WITHDRAWN = auto()
    COMPACTION = auto()
    CACHE_EXPIRED = auto()
    TOOL_LOADED = auto()
    SCHEMA_COMPLETED = auto()
    HOST_CHANGED = auto()

    @property
    def starts_afresh(self) -> bool:
        """Whether the tools are routed as for a first message, keeping none of those loaded so far."""
        return self in (Cause.FIRST_REQUEST, Cause.RESET, Cause.SWITCHED_ON)


# How the user is told of a cause, where its code in words would not do.
_PHRASES = {
    Cause.SWITCHED_ON: "lean is on",
    Cause.SWITCHED_OFF: "lean is off",
    Cause.MODEL_CHANGED: "model changed to",
    Cause.PROMPT_TOO_LARGE: "the full prompt is too large for the window",
    Cause.PUSHES_ENDED: "the model needs no more hints",
    Cause.PASSAGES_WITHDRAWN: "a quoted session was deleted or is out of reach",
    Cause.CACHE_EXPIRED: "the cache had expired",
    Cause.TOOL_LOADED: "loaded",
    Cause.SCHEMA_COMPLETED: "full schema of",
}


class Reason(NamedTuple):
    """A cause with its subject, such as the tool that was loaded."""

    cause: Cause
    subject: str = ""

    def __str__(self) -> str:
        return f"{_PHRASES.get(self.cause, self.cause.replace('_', ' '))} {self.subject}".strip()

    @classmethod
    def from_stored(cls, stored: Sequence[str] | None) -> Reason | None:
        return cls(Cause(stored[0]), stored[1]) if stored else None


class Why(StrEnum):
    """Why a tool is offered. Routing gives the words that matched instead, which are only ever shown."""

    FLOOR = "floor"
    ROUTED = "routed"
    UNCLEAR = "first message was unclear"
    CALLED = "called"
    CACHED = "as in your last session, which the server has read"
    ASKED_FOR = "asked for"
    FORCED = "forced by the host"
    SWITCHED_OFF = "lean is off"


_WHY_PHRASES: dict[str, str] = {
    Why.FLOOR: "always sent",
    Why.ROUTED: "a message needed it",
    Why.CALLED: "the model called it",
    Why.ASKED_FOR: "the model asked for it",
    Why.FORCED: "the agent requires it",
}


class Part(StrEnum):
    """The parts that a request's size is made of."""

    SYSTEM = "system prompt"
    TOOLS = "tools"
    CARRIED = "carried over"
    MESSAGES = "messages"


class Offer(NamedTuple):
    """In which form of its schema a tool is offered, and why."""

    detail: str
    why: str

    @property
    def reason(self) -> str:
        """`why`, as the user is told."""
        return _WHY_PHRASES.get(self.why, self.why)


class ToolList(NamedTuple):
    """The tools with which a conversation's last request started; see `State.offered` and `State.unlisted`."""

    names: list[str]
    unlisted: list[str]


class Lapse(StrEnum):
    """How a model has earned pushes. `planning/assistance.py` says what those are."""

    NONE = "none"
    DENIED = "denied"  # an ability that it has
    CLAIMED = "claimed"  # work, with no call


class Conduct(NamedTuple):
    """What a model last showed about its need for pushes, and when."""

    lapse: Lapse
    at: float


class Question(NamedTuple):
    """Calls that the user has been shown, and that a plain yes gets made."""

    text: str  # as the host keeps it
    calls: list[list[str]]  # the name and arguments of each
    speaker: str  # who may answer, in a group chat


class CompactedText(NamedTuple):
    """What stands in for the compacted messages. It goes around the user message numbered `turn_start`."""

    turn_start: int
    before: str
    after: str
    folder_rules: Sequence[str] = ()  # those that it quotes, each as the subject of a `Note`
    layer_ends: Sequence[int] = ()  # the messages before which its layers of earlier words end; see `compose.py`
    said: Mapping[str, str] = {}  # the assistant's words in those layers, by their message's id


class Compaction(NamedTuple):
    """The record of one compaction, for status."""

    at: float
    messages: int
    tokens_before: int
    tokens_after: int


class Summary(NamedTuple):
    """A helper model's summary of the messages numbered `first` to `last`."""

    first: int
    last: int
    text: str


@dataclass
class State:
    """The decisions that hold for a whole conversation. See the top of this file."""

    # Modes, chosen for a model.
    model: str = ""
    loading: str = ""  # "native" or "bridge"; empty until the first request
    detail: str = ""  # "compact" or "full"
    short_prompt: bool = False

    # Context files. A section is named by its `FileSection.key`.
    outlined_for: int = 0  # the window, in estimated tokens, for which they were outlined; 0 while they pass whole
    sections_in_use: dict[str, int] = field(default_factory=dict)  # and the message that last called for each
    sections_in_prompt: list[str] = field(default_factory=list)  # those in use at the last compaction

    # Tools.
    offered: dict[str, Offer] = field(default_factory=dict)  # in `tools`, in this order
    described: dict[str, Offer] = field(default_factory=dict)  # schemas shown in the history, for the bridge
    fresh_tools: list[str] = field(default_factory=list)  # loaded for the current turn, so kept at a compaction
    listing: str = ""  # of the hidden tools, in the description of `request_toolset`
    unlisted: list[str] = field(default_factory=list)  # the tools that were offered when that was written
    skill_listing: str = ""  # the skills' names, in the description of the tool that reads one
    called_tools: list[str] = field(default_factory=list)  # for later conversations to learn from
    owner: str = ""  # `RequestContext.owner`, so that they learn only from their own client's

    # Help for small models.
    conduct: dict[str, Conduct] = field(default_factory=dict)  # by model; later conversations learn from it
    guarded: bool = False  # in this turn, a change needs the user's yes
    question: Question | None = None  # that the last reply ended in

    # History.
    carry: CompactedText | None = None
    compactions: list[Compaction] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    compaction_count: int = 0
    provider_note: str = ""  # what the host's memory provider wants kept over a compaction
    reading: int = READING  # the version of the rules by which the messages' spans and facts were taken
    stale_through: int = 0  # signed reasoning up to this message was made under another prefix

    # The user's wishes.
    off: bool = False
    pins: list[str] = field(default_factory=list)
    lasting_pins: list[str] = field(default_factory=list)  # for all of the user's sessions, or from a subagent's parent
    parent_words: str = ""  # for a subagent: what the user said to its parent, quoted

    # Work that is due at the next request.
    layout_due: Reason | None = None  # why the tool list is to be built anew
    compaction_due: bool = False
    break_due: Reason | None = None  # why that request will not extend the last

    learned: Learned = field(default_factory=Learned)  # from the server

    # The last request.
    sent_through: int = 0  # the number of the newest message then
    cached_until: float = 0.0  # when the server drops its prefix, in seconds since 1970; 0 if that is not known
    sent_non_latin: bool = False  # whether its new part was mostly in a non-Latin script
    sent_system: str = ""
    sent_tools: list[str] = field(default_factory=list)  # name and digest
    sent_parts: dict[Part, int] = field(default_factory=dict)
    stock: int = 0  # what the host alone would have sent
    window: int = 0
    window_source: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def sent(self) -> int:
        """The estimated size of the last request."""
        return sum(self.sent_parts.values())

    @property
    def sent_fixed(self) -> int:
        """The part of it that no compaction of the history can shrink."""
        return self.sent_parts.get(Part.SYSTEM, 0) + self.sent_parts.get(Part.TOOLS, 0)

    @property
    def cached_history(self) -> int:
        """The size of the history that the next request finds in the server's cache, if no tool is loaded."""
        if not self.break_due:
            return self.sent - self.sent_fixed
        if self.stale_through <= self.sent_through:
            return 0
        # The prefix has moved in a pause, in which the server was given the new one to read.
        has_compacted = self.break_due.cause is Cause.COMPACTION and self.compactions
        return max((self.compactions[-1].tokens_after if has_compacted else self.sent) - self.sent_fixed, 0)

    @property
    def all_pins(self) -> list[str]:
        return list(dict.fromkeys([*self.lasting_pins, *self.pins]))

    # Modes

    def choose_modes(self, model: str, loading: str, detail: str) -> None:
        self.model = model
        self.loading = loading
        self.detail = detail
        self.short_prompt = detail == "compact" and not self.off

    def shorten_prompt(self) -> None:
        """Use the short system prompt whatever the mode, since the full one leaves no room."""
        self.short_prompt = True
        self.break_prefix(Cause.PROMPT_TOO_LARGE)

    def outline_files(self, window: int) -> None:
        """Have the context files outlined for a window of that size, or with 0 pass whole."""
        self.outlined_for = window
        self.sections_in_prompt = []
        self.break_prefix(Cause.PROMPT_TOO_LARGE if window else Cause.MODEL_CHANGED, "" if window else self.model)
        self.learned.forget_count()

    def use_sections(self, sections: Mapping[str, int]) -> None:
        self.sections_in_use = dict(sections)

    def put_sections_in_prompt(self) -> None:
        """Have the system prompt show the sections that are in use, and no others that wait."""
        self.sections_in_prompt = list(self.sections_in_use)
        self.break_prefix(Cause.COMPACTION)

    # Work that is due

    def rebuild_tools(self, cause: Cause, subject: str = "") -> None:
        """Have the tool list built anew. A rebuild that is due already keeps its cause, unless this one asks more."""
        if not self.layout_due or cause.starts_afresh or cause is Cause.SWITCHED_OFF:
            self.layout_due = Reason(cause, subject)

    def tools_rebuilt(self) -> None:
        """The rebuild that was due is done, and its cause is why the prefix moves."""
        self.break_due = self.layout_due
        self.layout_due = None
        self.learned.forget_count()

    def compact_soon(self) -> None:
        """Drop the compacted text, which no longer matches the history, and have the next request make it anew."""
        self.carry = None
        self.compaction_due = True

    # The prefix

    def break_prefix(self, cause: Cause, subject: str = "") -> None:
        """Note why the next request will not extend the last. A change to one tool never hides an earlier cause."""
        if self.break_due and cause in (Cause.TOOL_LOADED, Cause.SCHEMA_COMPLETED):
            return
        self.break_due = Reason(cause, subject)
        if cause is Cause.COMPACTION:
            self.learned.forget_count()

    def record_request(
        self, system: str, tools: list[str], parts: dict[Part, int], stock: int, newest_message: int
    ) -> None:
        """Note the request that is going out, as the one to compare the next with."""
        self.sent_system = system
        self.sent_tools = tools
        self.sent_parts = parts
        self.sent_through = newest_message
        self.stock = stock
        self.break_due = None
        self.learned.forget_count()

    # Tools

    def offer(self, offers: Mapping[str, Offer]) -> None:
        """Append tools to the list. One that is there already keeps its place."""
        self.offered.update(offers)

    def describe(self, offers: Mapping[str, Offer]) -> None:
        """Note schemas that the history shows."""
        self.described.update(offers)

    def replace_tools(self, offered: Mapping[str, Offer]) -> None:
        """Start a new tool list. The schemas in the history count as gone."""
        self.offered = dict(offered)
        self.described = {}

    def keep_only_tools(self, names: Collection[str]) -> None:
        self.offered = {name: offer for name, offer in self.offered.items() if name in names}
        self.described = {name: offer for name, offer in self.described.items() if name in names}

    def withdraw_tools(self, names: Collection[str]) -> None:
        """Take tools that the host no longer has off the list."""
        self.offered = {name: offer for name, offer in self.offered.items() if name not in names}

    def offer_no_tools(self) -> None:
        """The host's request has none, so there is no list to build."""
        self.offered = {}
        self.layout_due = None

    def set_listing(self, listing: str, *, unlisted: Iterable[str]) -> None:
        """Keep the list of hidden tools, with the names of those that it leaves out."""
        self.listing = listing
        self.unlisted = list(unlisted)

    def note_calls(self, names: Iterable[str], owner: str) -> None:
        """Note tools that the model called, for this owner's later conversations to learn from."""
        self.called_tools = list(dict.fromkeys([*self.called_tools, *names]))
        self.owner = owner

    def keep_for_turn(self, names: Iterable[str]) -> None:
        self.fresh_tools = list(dict.fromkeys([*self.fresh_tools, *names]))

    # Help for small models

    def lapse_of(self, model: str) -> Lapse:
        return self.conduct[model].lapse if model in self.conduct else Lapse.NONE

    def note_conduct(self, model: str, conduct: Conduct) -> None:
        """The latest counts, whichever conversation it was seen in."""
        if model not in self.conduct or self.conduct[model].at <= conduct.at:
            self.conduct[model] = conduct

    # History

    def set_carry(self, carry: CompactedText | None) -> None:
        self.carry = carry
        self.compaction_due = False

    def record_compaction(self, compaction: Compaction) -> None:
        self.compactions = [*self.compactions, compaction][-_MAX_COMPACTIONS_KEPT:]
        self.compaction_count += 1

    def keep_provider_note(self, note: str) -> None:
        """The newest lines come first, since the note is cut from its end."""
        lines = dict.fromkeys([*note.splitlines(), *self.provider_note.splitlines()])
        self.provider_note = "\n".join(filter(str.strip, lines))[:_MAX_PROVIDER_NOTE_CHARS]

    def undo_from(self, number: int) -> None:
        """Forget what rests on this message or a later one, since the host took them back."""
        self.summaries = [summary for summary in self.summaries if summary.last < number]
        self.described = {}
        self.provider_note = ""
        self.learned.forget_count()

    # The window

    def set_window(self, window: int, source: str) -> None:
        self.window = window
        self.window_source = source

    def shrink_sent_tools(self, tokens: int, fixed_scale: float) -> None:
        """Restate the last request as if it had had the smaller tool list, so that its scale fits the next."""
        self.sent_parts[Part.TOOLS] = tokens
        self.learned.fixed_scale = fixed_scale
        self.learned.forget_count()

    # The user's wishes

    def switch(self, *, off: bool) -> None:
        self.off = off
        self.rebuild_tools(Cause.SWITCHED_OFF if off else Cause.SWITCHED_ON)

    def pin(self, text: str) -> None:
        self.pins.append(text)
        self.break_prefix(Cause.PINS_CHANGED)

    def unpin(self, texts: Collection[str]) -> None:
        self.pins = [pin for pin in self.pins if pin not in texts]
        self.break_prefix(Cause.PINS_CHANGED)

    def set_lasting_pins(self, pins: Sequence[str]) -> None:
        if list(pins) != self.lasting_pins:
            self.lasting_pins = list(pins)
            self.break_prefix(Cause.PINS_CHANGED)

    def add_notice(self, text: str) -> None:
        self.notices = [*self.notices, text][-_MAX_NOTICES_KEPT:]

    # The stored form

    def stored_values(self) -> dict[str, object]:
        """Each field, ready for JSON. Those of `learned` stand beside the others, so a commit holds only what moved."""
        values = vars(self) | {_LEARNED + name: value for name, value in vars(self.learned).items()}
        del values["learned"]
        return values

    @classmethod
    def parse(cls, text: str) -> State:
        """The reverse of `stored_values`, from JSON."""
        values = json.loads(text)
        state = cls(**{name: value for name, value in values.items() if name in cls.__dataclass_fields__})
        learned = vars(state.learned)
        learned.update({name: values[_LEARNED + name] for name in learned if _LEARNED + name in values})
        state.layout_due = Reason.from_stored(state.layout_due)
        state.break_due = Reason.from_stored(state.break_due)
        state.offered = {name: Offer(*offer) for name, offer in state.offered.items()}
        state.described = {name: Offer(*offer) for name, offer in state.described.items()}
        state.conduct = {model: Conduct(Lapse(lapse), at) for model, (lapse, at) in state.conduct.items()}
        state.question = Question(*state.question) if state.question else None
        state.carry = CompactedText(*state.carry) if state.carry else None
        state.compactions = [Compaction(*row) for row in state.compactions]
        state.summaries = [Summary(*row) for row in state.summaries]
        state.sent_parts = {Part(part): tokens for part, tokens in state.sent_parts.items()}
        return state
