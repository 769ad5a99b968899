"""The conversation as a compaction sees it: what leaves the request, what stays, and the way to their texts."""

from __future__ import annotations

from collections import defaultdict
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


class Originals(Protocol):
    """Reads the archive. The core itself does no I/O."""

    def text(self, stored: StoredMessage) -> str:
        """A message's whole text."""

    def call(self, result: StoredMessage) -> Call | None:
        """The call that a result answers."""

    def statements(self) -> Statements:
        """The user's statements as far as they were read, which is kept from one compaction to the next."""


def once(derive: Callable[Concatenate[Past, Arguments], Derived]) -> Callable[Concatenate[Past, Arguments], Derived]:
    """Keeps what a function derives from the past and hashable arguments, until the compaction has been planned.

    It must not depend on which messages stay, and nobody may change it.
    """

    @wraps(derive)
    def remembered(past: Past, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Derived:
        key = (derive, *arguments, *options.items())
        if key not in past.derived:
            past.derived[key] = derive(past, *arguments, **options)
        found: Derived = past.derived[key]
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
        places = sorted(place for kind in kinds for place in self._places_of_facts.get(kind, ()))
        return list(map(self._facts.__getitem__, places))

    def span_text(self, stored: StoredMessage, span: Span) -> str:
        return self.originals.text(stored)[span.start : span.stop].strip()

    @cached_property
    def _kept_numbers(self) -> set[int]:
        return {message.stored.number for message in self.kept}

    @cached_property
    @once
    def _facts(self) -> list[tuple[StoredMessage, Fact]]:
        return [(stored, fact) for stored in self.messages for fact in stored.facts]

    @cached_property
    @once
    def _places_of_facts(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, (_, fact) in enumerate(self._facts):
            places[fact.kind].append(place)
        return places

    @cached_property
    @once
    def _with_spans(self) -> list[StoredMessage]:
        return [stored for stored in self.messages if stored.spans]
