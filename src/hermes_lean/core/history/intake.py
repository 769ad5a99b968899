"""Takes in a message that is seen for the first time: who said what in it, and what its call did."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

from ...wire.view import Call, Role, WireMessage
from ..conventions import STEER
from ..language import authors
from ..language.words import ends
from ..state import Author, Span, StoredMessage
from ..tokens import estimate, message_tokens
from . import work_log

_MAX_WORDS_CHARS = 24_000  # of a user's message; the rest was pasted, and is in the archive


class MessageInspector:
    """What only a host can know about a message. This one knows nothing."""

    def steer_start(self, result: WireMessage) -> int:
        """Where the messages that the user sent mid-turn begin in a result's text."""
        return len(result.text)

    def whole_result(self, result: WireMessage) -> str | None:
        """The tool's output, where the host put only a preview into the history."""
        return None

    def typed_text(self, wire: WireMessage) -> str:
        """A user message without what the host appended to it, which need have no marker."""
        return wire.text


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

    def admit(self, wire: WireMessage, key: str, call: Call | None) -> StoredMessage:
        """Take in one message. `call` is the one that it answers, where it is a result."""
        number = len(self.stored_messages) + 1
        stored = StoredMessage(number, key, wire.role, length=len(wire.text), tokens=message_tokens(wire))
        self.stored_messages.append(stored)
        self.new[number] = NewMessage(stored, wire.text, wire)
        if wire.role is Role.USER:
            self._read_user_message(wire, stored)
        elif wire.role is Role.RESULT:
            self.new[number].text = self._read_result(wire, stored, call)
        else:
            stored.spans = _unless_plain(authors.split(wire.role, wire.text, instruction=wire.instruction))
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

    def _read_user_message(self, wire: WireMessage, stored: StoredMessage) -> None:
        typed = self.inspector.typed_text(wire)
        opening = all(earlier.role is not Role.ASSISTANT for earlier in self.stored_messages)
        spans = authors.split(Role.USER, typed, opening=opening)
        stored.opens_turn = authors.opens_turn(typed, spans) or bool(wire.media)
        stored.words = ends(authors.words_of(typed, spans), _MAX_WORDS_CHARS)
        stored.speaker = authors.speaker_of(spans)
        if len(typed) < len(wire.text):
            spans.append(Span(Author.NOTE, len(typed), len(wire.text)))
        stored.spans = () if stored.words == wire.text.strip() else tuple(spans)

    def _read_result(self, wire: WireMessage, stored: StoredMessage, call: Call | None) -> str:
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
        text = self.inspector.whole_result(wire) or text
        stored.spans = _unless_plain(authors.split(Role.RESULT, text))
        if call:
            stored.source = call.name
            stored.facts = work_log.facts(call, text, stored.id)
            stored.words = work_log.clarify_answer(call, text)
        return text


def checksum(text: str) -> int:
    """Tells whether a result is still the same, since its key is only its call id."""
    return zlib.crc32(text.encode("utf-8", "replace"))


def _unless_plain(spans: list[Span]) -> tuple[Span, ...]:
    """No spans for a message that is all by its own role, as nearly all are."""
    plain = all(span.author in (Author.ASSISTANT, Author.TOOL) for span in spans)
    return () if plain else tuple(spans)
