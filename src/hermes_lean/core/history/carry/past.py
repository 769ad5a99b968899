"""The conversation as a compaction sees it: what leaves the request, what stays, and the way to their texts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from ....wire.view import Call
from ...messages import Author, Fact, Message, Span, StoredMessage
from ...wording import Wording
from ..statements import Statements

Arguments = ParamSpec("Arguments")
Derived = TypeVar("Derived")
Derivation = Callable[Concatenate["Past", Arguments], Derived]
Facts = Sequence[tuple[StoredMessage, Fact]]

_MAX_LASTING = 2_048  # values; a compaction uses a few hundred


class Originals(Protocol):
    """Reads the archive. The core itself does no I/O."""

    lasting: dict[object, Any]  # by `lasting`; the conversation keeps it from one compaction to the next

    def text(self, stored: StoredMessage) -> str:
        """A message's whole text."""

    def call(self, result: StoredMessage) -> Call | None:
        """The call that a result answers."""

    def statements(self) -> Statements:
        """The user's statements as far as they were read, which is kept from one compaction to the next."""


def once(derive: Derivation[Arguments, Derived]) -> Derivation[Arguments, Derived]:
    """Keeps what a function derives from the past and hashable arguments, until the compaction has been planned.

    It must not depend on which messages stay, and nobody may change it.
    """
    return _remembered(derive, lambda past: past.derived)


def lasting(derive: Derivation[Arguments, Derived]) -> Derivation[Arguments, Derived]:
    """`once`, for what depends only on the arguments and their archived text, and so serves later compactions too."""
    return _remembered(derive, lambda past: past.originals.lasting)


def _remembered(
    derive: Derivation[Arguments, Derived], values_of: Callable[[Past], dict[object, Any]]
) -> Derivation[Arguments, Derived]:
    @wraps(derive)
    def remembered(past: Past, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Derived:
        values = values_of(past)
        key = (derive, *arguments, *options.items())
        if key not in values:
            values[key] = derive(past, *arguments, **options)
        found: Derived = values[key]
        return found

    return remembered


class _FactIndex:
    """A conversation's facts by their kinds. Each message is searched once for them."""

    def __init__(self) -> None:
        self._messages: list[StoredMessage] = []
        self._facts: list[list[Fact]] = []  # of each of those
        self._found: dict[tuple[str, ...], tuple[int, Facts]] = {}  # in so many messages

    def update(self, messages: list[StoredMessage]) -> None:
        """Catch up with the conversation. After an undo, or once a message has other facts, it starts again."""
        facts = [stored.facts for stored in messages]
        known = len(self._messages)
        if messages[:known] != self._messages or facts[:known] != self._facts:
            self._found = {}
        self._messages = messages
        self._facts = facts

    def of(self, kinds: tuple[str, ...]) -> Facts:
        searched, found = self._found.get(kinds, (0, ()))
        if new := self._messages[searched:]:
            found = [*found, *((stored, fact) for stored in new for fact in stored.facts if fact.kind in kinds)]
            self._found[kinds] = len(self._messages), found
        return found


@dataclass
class Past:
    """What every part of the carried text is made from. Copies that keep other messages share `derived`."""

    stored_messages: Sequence[StoredMessage]  # all that the conversation ever had
    kept: Sequence[Message]  # those that stay in the request
    originals: Originals
    wording: Wording
    derived: dict[object, Any] = field(default_factory=dict)  # by `once`

    def __post_init__(self) -> None:
        if len(self.originals.lasting) > _MAX_LASTING:
            self.originals.lasting.clear()

    @cached_property
    @once
    def messages(self) -> list[StoredMessage]:
        """All that were not undone, oldest first."""
        return [stored for stored in self.stored_messages if not stored.withdrawn]

    @cached_property
    def gone(self) -> list[StoredMessage]:
        """Those of them that are out of view, oldest first."""
        return [stored for stored in self.messages if self.is_gone(stored)]

    @cached_property
    @once
    def turn_starts(self) -> list[StoredMessage]:
        """The messages that opened a turn, newest first. The first is the live request."""
        return [stored for stored in reversed(self.messages) if stored.opens_turn]

    @cached_property
    @once
    def statements(self) -> Statements:
        return self.originals.statements().update(self.messages)

    def is_gone(self, stored: StoredMessage) -> bool:
        return stored.number not in self._kept_numbers and stored.parent not in self._kept_numbers

    def start_of_last(self, turns: int) -> int:
        """The number of the message with which that many of the latest turns begin."""
        return self.turn_starts[turns - 1].number if len(self.turn_starts) >= turns else 0

    def spans_by(self, author: Author) -> Iterator[tuple[StoredMessage, Span]]:
        """Oldest first."""
        for stored in self._with_spans:
            yield from ((stored, span) for span in stored.spans if span.author is author)

    def facts(self, *kinds: str) -> Facts:
        """Oldest first."""
        return self._fact_index.of(kinds)

    def span_text(self, stored: StoredMessage, span: Span) -> str:
        return self.originals.text(stored)[span.start : span.stop].strip()

    @cached_property
    def _kept_numbers(self) -> set[int]:
        return {message.stored.number for message in self.kept}

    @cached_property
    @once
    def _fact_index(self) -> _FactIndex:
        index: _FactIndex = self.originals.lasting.setdefault(_FactIndex, _FactIndex())
        index.update(self.messages)
        return index

    @cached_property
    @once
    def _with_spans(self) -> list[StoredMessage]:
        return [stored for stored in self.messages if stored.spans]
