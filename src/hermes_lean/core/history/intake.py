"""Takes in a message that is seen for the first time: who said what in it, and what its call did."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from ...wire.view import Call, Role, WireMessage
from ..conventions import STEER
from ..language import answers, authors
from ..messages import Author, Fact, Span, StoredMessage
from ..state import READING, State
from ..tokens import estimate, message_tokens
from .carry.known_files import whole_path
from .carry.past import Originals
from .results.calls import Action, purpose_of
from .results.facts import Kind, facts_of
from .results.outcome import outcome_of

_FILE_KINDS = (Kind.READ, Kind.CHANGED)  # their paths are made whole, since a `cd` changes what a relative one means
_MAX_WORDS_CHARS = 24_000  # of a user's message; the rest was pasted, and is in the archive


class MessageInspector:
    """What only a host can know about a message. This one knows nothing."""

    def steer_start(self, result: WireMessage) -> int:
        """Where the messages that the user sent mid-turn begin in a result's text."""
        return len(result.text)

    def whole_result(self, result: WireMessage) -> str | None:
        """The tool's output, where the host put only a preview into the history."""
        return None

    def observed(self, result: WireMessage) -> list[Fact]:
        """What the host saw a result's call do, which the result does not say."""
        return []

    def folder_of(self, result: WireMessage) -> str:
        """The folder in which the relative paths of a result's call started."""
        return ""

    def typed_text(self, wire: WireMessage) -> str:
        """A user message without what the host appended to it, which need have no marker."""
        return wire.text

    def stored_reply(self, text: str) -> str:
        """A reply as the host will keep it."""
        return text


@dataclass(slots=True)
class NewMessage:
    """A new message with everything that the archive keeps of it."""

    stored: StoredMessage
    text: str
    wire: WireMessage | None = None


@dataclass
class Intake:
    """Appends new messages to a conversation's `stored_messages`, and to `new` for the archive."""

    stored_messages: list[StoredMessage]
    inspector: MessageInspector
    new: dict[int, NewMessage]

    def admit(
        self, wire: WireMessage, key: str, call: Call | None, *, opening: bool = False, age: int = 0
    ) -> StoredMessage:
        """Take in one message that answers `call`. `opening` says that no reply precedes it; `age` messages follow."""
        number = len(self.stored_messages) + 1
        stored = StoredMessage(number, key, wire.role, length=len(wire.text), tokens=message_tokens(wire))
        self.stored_messages.append(stored)
        self.new[number] = NewMessage(stored, wire.text, wire)
        if wire.role is Role.USER and age and authors.asks_for_summary(wire.text):  # a person's has no answer yet
            stored.spans = (Span(Author.NOTE, 0, len(wire.text)),)
        elif wire.role is Role.USER:
            self._read_user_message(wire, stored, opening)
        elif wire.role is Role.RESULT:
            self.new[number].text = self._read_result(wire, stored, call, age)
        elif wire.role is Role.ASSISTANT and self._answers_summary_question():
            stored.spans = (Span(Author.SUMMARY, 0, len(wire.text)),)
        else:
            stored.spans = _unless_plain(authors.split(wire.role, wire.text, instruction=wire.instruction))
            stored.words = _within_limit(authors.words_of(wire.text, stored.spans))
        return stored

    def add_steer(self, text: str, result: StoredMessage) -> None:
        """Take in mid-turn messages, which the host appended to a result, as a user message of their own."""
        result.steer += text
        result.tokens += estimate(text)
        words = "\n".join(STEER.findall(text))
        number = len(self.stored_messages) + 1
        stored = StoredMessage(
            number, "steer", Role.USER, words=words, parent=result.number, compacted=result.compacted
        )
        self.stored_messages.append(stored)
        self.new[number] = NewMessage(stored, words)

    def _answers_summary_question(self) -> bool:
        before = self.new.get(len(self.stored_messages) - 1)
        return before is not None and not before.stored.opens_turn and authors.asks_for_summary(before.text)

    def _read_user_message(self, wire: WireMessage, stored: StoredMessage, opening: bool) -> None:
        typed = self.inspector.typed_text(wire)
        spans = authors.split(Role.USER, typed, opening=opening)
        if len(typed) < len(wire.text):
            spans.append(Span(Author.NOTE, len(typed), len(wire.text)))
        _read_words(stored, wire.text, spans)
        stored.opens_turn = stored.opens_turn or bool(wire.media)

    def _read_result(self, wire: WireMessage, stored: StoredMessage, call: Call | None, age: int) -> str:
        """Fill in what is known of a result, and give the text to archive."""
        text = wire.text
        steer_start = self.inspector.steer_start(wire)
        if steer_start < len(text):
            text = text[:steer_start].rstrip()
            steer = wire.text[len(text) :]
            stored.length = len(text)
            stored.tokens -= estimate(steer)
            self.add_steer(steer, stored)
        stored.checksum = checksum(text)
        if call and purpose_of(call).paths:
            stored.folder = self.inspector.folder_of(wire)
        text = self.inspector.whole_result(wire) or text
        _read_outcome(stored, call, text, is_error=wire.is_error, age=age)
        stored.facts += self.inspector.observed(wire)
        return text


def reread(state: State, stored_messages: Sequence[StoredMessage], originals: Originals) -> list[StoredMessage]:
    """Take the spans and facts anew where an earlier release took them. Gives the messages that this changed."""
    if state.reading == READING:
        return []
    state.reading = READING
    changed = [stored for stored in stored_messages if stored.role is not Role.OTHER and not stored.withdrawn]
    opening = True
    for stored in changed:
        text = originals.text(stored)
        if stored.role is Role.RESULT:
            _reread_result(stored, originals.call(stored), text, len(stored_messages) - stored.number)
            if stored.number <= state.sent_through:
                stored.short = None  # it was cut by the earlier rules
        elif stored.role is Role.ASSISTANT:
            opening = False
        elif not stored.parent:
            spans = authors.split(Role.USER, text, opening=opening)
            if authors.words_of(text, spans) != text.strip():
                _read_words(stored, text, spans)
    return changed


def _reread_result(stored: StoredMessage, call: Call | None, text: str, age: int) -> None:
    """The host's mark on an error is not archived, so a call that was doubted once stays so."""
    doubted = any(fact.kind == Kind.FAILED for fact in stored.facts)
    _read_outcome(stored, call, text, doubted=doubted, age=age)


def _read_words(stored: StoredMessage, text: str, spans: list[Span]) -> None:
    stored.opens_turn = authors.opens_turn(text, spans)
    stored.words = _within_limit(authors.words_of(text, spans))
    stored.speaker = authors.speaker_of(spans)
    stored.spans = () if stored.words == text.strip() else tuple(spans)


def _within_limit(words: str) -> str:
    half = _MAX_WORDS_CHARS // 2
    return words if len(words) <= _MAX_WORDS_CHARS else f"{words[:half]} […] {words[-half:]}"


def _read_outcome(
    stored: StoredMessage, call: Call | None, text: str, *, is_error: bool = False, doubted: bool = False, age: int = 0
) -> None:
    spans = authors.split(Role.RESULT, text)
    if call:
        purpose = purpose_of(call)
        stored.source = call.name
        stored.facts = [
            fact._replace(subject=whole_path(stored, call, fact.subject)) if fact.kind in _FILE_KINDS else fact
            for fact in facts_of(call, purpose, text, is_error=is_error, doubted=doubted, age=age)
        ]
        stored.words = _within_limit(answers.words_in(call, text, is_error=is_error))
        if purpose.action is Action.SKILL and not outcome_of(Action.SKILL, text, is_error=is_error).failed:
            spans[:1] = [span._replace(author=Author.SKILL, label=purpose.subject) for span in spans[:1]]
    stored.spans = _unless_plain(spans)


def checksum(text: str) -> int:
    """Tells whether a result is still the same, since its key is only its call id."""
    return zlib.crc32(text.encode("utf-8", "replace"))


def _unless_plain(spans: list[Span]) -> tuple[Span, ...]:
    """No spans for a message that is all by its own role, as nearly all are."""
    plain = all(span.author in (Author.ASSISTANT, Author.TOOL) for span in spans)
    return () if plain else tuple(spans)
