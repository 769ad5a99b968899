"""The conversation as a compaction sees it: what leaves the request, what stays, and the way to their texts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from ....wire.view import Call
from ...messages import Author, Fact, Message, Span, StoredMessage
from ...wording import Wording
from ..statements import Statements

Arguments = ParamSpec("Arguments")
Derived = TypeVar("Derived")
Derivation = Callable[Concatenate["Past", Arguments], Derived]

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

    @once
    def facts(self, *kinds: str) -> Sequence[tuple[StoredMessage, Fact]]:
        """Oldest first."""
        having = {stored for kind in kinds for stored in self._with_facts.get(kind, ())}
        in_order = sorted(having, key=attrgetter("number"))
        return [(stored, fact) for stored in in_order for fact in stored.facts if fact.kind in kinds]

    def span_text(self, stored: StoredMessage, span: Span) -> str:
        return self.originals.text(stored)[span.start : span.stop].strip()

    @cached_property
    def _kept_numbers(self) -> set[int]:
        return {message.stored.number for message in self.kept}

    @cached_property
    @once
    def _with_facts(self) -> dict[str, list[StoredMessage]]:
        """The messages that have a fact of each kind."""
        by_kind = defaultdict(list)
        for stored in self.messages:
            for fact in stored.facts:
                by_kind[fact.kind].append(stored)
        return by_kind

    @cached_property
    @once
    def _with_spans(self) -> list[StoredMessage]:
        return [stored for stored in self.messages if stored.spans]
