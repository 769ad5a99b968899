"""One conversation's part of the archive, held in memory. What cannot be written waits here and is tried again."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict

from ..core.conventions import is_untrusted
from ..core.history.intake import NewMessage
from ..core.history.passages import Passage
from ..core.state import RequestStats, State, StoredMessage
from ..errors import ArchiveError
from ..wire.values import Json
from ..wire.view import Role
from .passages import PassageHit
from .tables import Archive, Batch, Conflict, StoredText


class ConversationStore:
    def __init__(self, archive: Archive, name: str, origin: str = "") -> None:
        self.archive, self.name, self._origin = archive, name, origin
        self.state = State()
        self.stored_messages: list[StoredMessage] = []  # item number n is at n - 1
        self.last_error = ""  # why the last read or write failed
        self._id = self._revision = 0
        self._pending = Batch()
        self._temporary = False

    def temporary_copy(self) -> ConversationStore:
        """Reads what this one has stored, and stores nothing."""
        twin = ConversationStore(self.archive, self.name)
        twin.state, twin.stored_messages = (
            State.parse(self.state.dump()),
            [copy.copy(stored) for stored in self.stored_messages],
        )
        twin._id, twin._temporary = self._id, True
        twin._pending.originals = dict(self._pending.originals)
        return twin

    def refresh(self) -> None:
        """Take up what another process wrote or deleted."""
        if self._temporary:
            return
        try:
            original = self.archive.find(self.name)
            if original and (original.id, original.revision) != (self._id, self._revision):
                self._revision, self.state, self.stored_messages = self.archive.load(original.id)
                self._id, self._pending = original.id, Batch()
            elif self._id and not original:
                self.forget()
        except ArchiveError as error:
            self.last_error = str(error)

    def forget(self) -> None:
        """Drop what is in memory; the next `refresh` reads what is stored."""
        if not self._temporary:
            self.state, self.stored_messages, self._id, self._revision, self._pending = State(), [], 0, 0, Batch()

    def add(self, originals: Iterable[NewMessage], own_tools: Collection[str] = ()) -> None:
        """What our own tools return is a copy of something else, and would only crowd searches."""
        for original in originals:
            stored, calls = original.stored, original.wire.calls if original.wire else ()
            ours = stored.source in own_tools or (bool(calls) and all(call.name in own_tools for call in calls))
            self._pending.originals[stored.number] = StoredText(original.text, _extra(original), not ours)
            self._pending.stored_messages[stored.number] = stored

    def commit(self, changed: Iterable[StoredMessage] = (), record: RequestStats | None = None) -> bool:
        """False where another process was first; `refresh` then takes up its version."""
        if self._temporary:
            return True
        self._pending.stored_messages.update({stored.number: stored for stored in changed})
        self._pending.records += [record] if record else []
        try:
            self._id = self.archive.save(self.name, self._origin, self._revision, self.state, self._pending)
        except Conflict:
            return False
        except ArchiveError as error:
            self.last_error = str(error)
        else:
            self._revision, self._pending, self.last_error = self._revision + 1, Batch(), ""
        return True

    def message(self, number: int) -> StoredMessage | None:
        stored = self.stored_messages[number - 1] if 0 < number <= len(self.stored_messages) else None
        return stored if stored and not stored.withdrawn else None

    def read(self, stored: StoredMessage) -> StoredText:
        original = self._pending.originals.get(stored.number) or self.archive.read(self._id, stored.number)
        if original is None:
            raise ArchiveError(f"{stored.id} was deleted from the archive")
        return original

    def search(
        self, text: str, wanted: Callable[[StoredMessage], bool], limit: int, *, rare_terms_only: bool = False
    ) -> list[Passage]:
        def allowed(number: int) -> bool:
            stored = self.message(number)
            return stored is not None and wanted(stored)

        hits: list[PassageHit] = []
        unwritten = self._pending.originals
        with suppress(*([ArchiveError] if unwritten else [])):
            hits = self.archive.search(
                self._id, text, lambda n: n not in unwritten and allowed(n), limit, rare_terms_only=rare_terms_only
            )
        if waiting := {number: original for number, original in unwritten.items() if allowed(number)}:
            spare = Archive(None)
            hits += spare.search(
                spare.save("", "", 0, State(), Batch(originals=waiting)),
                text,
                allowed,
                limit,
                rare_terms_only=rare_terms_only,
            )
            spare.database.close()
        hits = sorted(hits, reverse=True)[:limit]
        texts = {
            number: self.read(self.stored_messages[number - 1]).readable for number in {hit.number for hit in hits}
        }
        return [
            Passage(
                self.stored_messages[number - 1], start, texts[number][start:stop], is_untrusted(texts[number]), score
            )
            for score, number, start, stop in hits
        ]


def _extra(original: NewMessage) -> Json:
    wire = original.wire
    if wire is None:
        return {}
    extra = {
        "calls": [asdict(call) for call in wire.calls],
        "call_id": wire.call_id,
        "reasoning": wire.reasoning,
        "raw": getattr(wire.raw, "content", wire.raw) if wire.media or wire.opaque or wire.role is Role.OTHER else None,
    }
    return {key: value for key, value in extra.items() if value}
