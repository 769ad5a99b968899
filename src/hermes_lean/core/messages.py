"""What is known and decided about one message. `state.py` says how such decisions make a request.

Field names and the values of the enums are the stored format.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from enum import StrEnum, auto
from typing import NamedTuple

from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .tokens import MESSAGE_TOKENS, attachment_tokens, estimate_cached
from .wording import paragraphs

_MEDIA_REMARK_TOKENS = 22  # the line that stands for dropped attachments


class Fact(NamedTuple):
    """One line of the work log. A later fact with the same kind and subject replaces it; an empty text removes it."""

    kind: str
    subject: str
    text: str


class Author(StrEnum):
    """Who wrote a part of a message."""

    USER = "user"
    SPEAKER = "speaker"  # somebody else in a group chat, shown as background
    INSTRUCTION = "instruction"  # the host, and it holds until the host sends a newer version
    SKILL = "skill"  # likewise, while that skill is in use
    FOLDER_RULES = "folder_rules"  # likewise, while work goes on in that folder
    SUMMARY = "summary"  # the host, in place of history that it dropped
    HOST_REQUEST = "host_request"  # the host asks for something itself, such as a review
    NOTE = "note"  # the host, in passing
    QUOTED = "quoted"  # an attached file or page, or a message replied to
    ASSISTANT = "assistant"
    TOOL = "tool"


class Span(NamedTuple):
    """A part of a message's archived text. `label` names the speaker, the skill, the file or the topic."""

    author: Author
    start: int
    stop: int
    label: str = ""


class NoteKind(StrEnum):
    """What a note is, as far as a later decision depends on it."""

    HINT = auto()  # schemas, matching skills, or what we checked about a failed call
    SKILL_LIST = auto()  # a hint that has the list of all skills
    FOLDER_RULES = auto()  # its subject is the id of the message that had them, a space, and their file
    SECTION = auto()  # of a context file; its subject is the section's key
    PASSAGES = auto()  # recalled unasked
    EARLIER = auto()  # passages of earlier sessions; its subject says where they lie, and its text is never stored
    PUSH = auto()  # our words that urge a call


class Note(NamedTuple):
    """A fenced block that we send after a message's text. `text` is replayed as it is, whatever today's wording."""

    kind: NoteKind
    subject: str
    text: str


@dataclass(slots=True, eq=False)
class StoredMessage:
    """What is known and decided about one archived message."""

    number: int
    key: str  # recognises the message when the host sends it again
    role: Role
    source: str = ""  # the tool of a result
    folder: str = ""  # of a result about a file: where its call's relative paths start, if the host says
    length: int = 0  # of the host's text, without a mid-turn message
    checksum: int = 0  # of that text, for a result: its key is only its call id
    tokens: int = 0  # as the host sends it
    position: int | None = None  # in the host's history; None once the host no longer holds it
    withdrawn: bool = False  # the user undid it
    compacted: bool = False  # it has left the request
    opens_turn: bool = False
    words: str = ""  # what the user really said in it
    speaker: str = ""  # that user's name and warning tag, in a group chat
    spans: tuple[Span, ...] = ()  # empty where the whole text is by the message's role
    facts: list[Fact] = field(default_factory=list)
    parent: int = 0  # of a mid-turn message: the result that it was appended to
    steer: str = ""  # of that result: the appended text, markers included
    short: str | None = None  # sent in place of the text
    notes: tuple[Note, ...] = ()  # sent after the text
    lacks_repeats: bool = False  # `short` leaves out lines because an earlier message shows them
    media_dropped: bool = False  # its pictures have left the request, ahead of its text

    @property
    def id(self) -> str:
        """The name by which the model asks `recall` for it."""
        return f"m{self.number}"

    @property
    def note(self) -> str:
        """All its notes, as they are sent."""
        return paragraphs(*(note.text for note in self.notes))

    def has_note(self, kind: NoteKind) -> bool:
        return any(note.kind is kind for note in self.notes)

    def add_note(self, kind: NoteKind, text: str, subject: str = "") -> None:
        """Add a note, unless it is empty. A push stays last, where a small model heeds it."""
        if text:
            notes = (*self.notes, Note(kind, subject, text))
            self.notes = tuple(sorted(notes, key=lambda note: note.kind is NoteKind.PUSH))

    def drop_notes(self, *kinds: NoteKind) -> bool:
        """Remove the notes of these kinds, and say whether there were any."""
        before = self.notes
        self.notes = tuple(note for note in before if note.kind not in kinds)
        return self.notes != before


@dataclass(slots=True)
class Message:
    """A message of the current request: as the host sent it, and what we have stored about it."""

    wire: WireMessage
    stored: StoredMessage

    @property
    def tokens(self) -> int:
        """Its size as it goes out."""
        stored = self.stored
        tokens = stored.tokens
        if stored.short is not None:
            tokens = MESSAGE_TOKENS + estimate_cached(stored.short) + estimate_cached(stored.steer)
            tokens += attachment_tokens(self.wire)
        if stored.media_dropped:
            tokens += _MEDIA_REMARK_TOKENS - attachment_tokens(self.wire)
        for note in stored.notes:
            tokens += estimate_cached(note.text)
        return tokens


_DEFAULTS = {spec.name: spec.default for spec in fields(StoredMessage)}


def dump_message(stored: StoredMessage) -> Json:
    """The stored form of a message's decisions, as JSON gives it back. Fields with their default are left out."""
    values = {name: value for name, default in _DEFAULTS.items() if (value := getattr(stored, name)) != default}
    for name in values.keys() & {"spans", "facts", "notes"}:
        values[name] = list(map(list, values[name]))
    for note in values.get("notes", ()):
        if note[0] is NoteKind.EARLIER:
            note[2] = ""
    return values


def parse_message(values: Json) -> StoredMessage:
    """The reverse of `dump_message`."""
    stored = StoredMessage(**{name: value for name, value in values.items() if name in _DEFAULTS})
    stored.role = Role(stored.role)
    stored.spans = tuple(Span(Author(span[0]), *span[1:]) for span in stored.spans)
    stored.facts = [Fact(*fact) for fact in stored.facts]
    stored.notes = tuple(Note(NoteKind(note[0]), *note[1:]) for note in stored.notes)
    return stored
