"""One conversation's part of the archive, held in memory. What cannot be written waits here and is tried again."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict

from ..core.history.matching import Original
from ..core.history.passages import Passage, is_untrusted
from ..core.state import Item, Record, State
from ..errors import ArchiveError
from ..wire.view import Json, Role
from .passages import Hit
from .tables import Archive, Batch, Conflict, Stored


class Journal:
    def __init__(self, archive: Archive, name: str, origin: str = "") -> None:
        self.archive, self.name, self._origin = archive, name, origin
        self.state = State()
        self.items: list[Item] = []  # item number n is at n - 1
        self.trouble = ""  # why the last read or write failed
        self._id = self._revision = 0
        self._pending = Batch()
        self._temporary = False

    def temporary_copy(self) -> Journal:
        """Reads what this one has stored, and stores nothing."""
        twin = Journal(self.archive, self.name)
        twin.state, twin.items = State.parse(self.state.dump()), [copy.copy(item) for item in self.items]
        twin._id, twin._temporary = self._id, True
        twin._pending.originals = dict(self._pending.originals)
        return twin

    def refresh(self) -> None:
        """Take up what another process wrote or deleted."""
        if self._temporary:
            return
        try:
            stored = self.archive.find(self.name)
            if stored and (stored.id, stored.revision) != (self._id, self._revision):
                self._revision, self.state, self.items = self.archive.load(stored.id)
                self._id, self._pending = stored.id, Batch()
            elif self._id and not stored:
                self.forget()
        except ArchiveError as error:
            self.trouble = str(error)

    def forget(self) -> None:
        """Drop what is in memory; the next `refresh` reads what is stored."""
        if not self._temporary:
            self.state, self.items, self._id, self._revision, self._pending = State(), [], 0, 0, Batch()

    def add(self, originals: Iterable[Original], own_tools: Collection[str] = ()) -> None:
        """What our own tools return is a copy of something else, and would only crowd searches."""
        for original in originals:
            item, calls = original.item, original.entry.calls if original.entry else ()
            ours = item.source in own_tools or (bool(calls) and all(call.name in own_tools for call in calls))
            self._pending.originals[item.number] = Stored(original.text, _extra(original), not ours)
            self._pending.items[item.number] = item

    def commit(self, changed: Iterable[Item] = (), record: Record | None = None) -> bool:
        """False where another process was first; `refresh` then takes up its version."""
        if self._temporary:
            return True
        self._pending.items.update({item.number: item for item in changed})
        self._pending.records += [record] if record else []
        try:
            self._id = self.archive.save(self.name, self._origin, self._revision, self.state, self._pending)
        except Conflict:
            return False
        except ArchiveError as error:
            self.trouble = str(error)
        else:
            self._revision, self._pending, self.trouble = self._revision + 1, Batch(), ""
        return True

    def item(self, number: int) -> Item | None:
        item = self.items[number - 1] if 0 < number <= len(self.items) else None
        return item if item and not item.withdrawn else None

    def read(self, item: Item) -> Stored:
        stored = self._pending.originals.get(item.number) or self.archive.read(self._id, item.number)
        if stored is None:
            raise ArchiveError(f"{item.id} was deleted from the archive")
        return stored

    def search(self, text: str, wanted: Callable[[Item], bool], limit: int, *, telling: bool = False) -> list[Passage]:
        def allowed(number: int) -> bool:
            item = self.item(number)
            return item is not None and wanted(item)

        hits: list[Hit] = []
        unwritten = self._pending.originals
        with suppress(*([ArchiveError] if unwritten else [])):
            hits = self.archive.search(
                self._id, text, lambda n: n not in unwritten and allowed(n), limit, telling=telling
            )
        if waiting := {number: stored for number, stored in unwritten.items() if allowed(number)}:
            spare = Archive(None)
            hits += spare.search(
                spare.save("", "", 0, State(), Batch(originals=waiting)), text, allowed, limit, telling=telling
            )
            spare.database.close()
        hits = sorted(hits, reverse=True)[:limit]
        texts = {number: self.read(self.items[number - 1]).readable for number in {hit.number for hit in hits}}
        return [
            Passage(self.items[number - 1], start, texts[number][start:stop], is_untrusted(texts[number]), score)
            for score, number, start, stop in hits
        ]


def _extra(original: Original) -> Json:
    entry = original.entry
    if entry is None:
        return {}
    extra = {
        "calls": [asdict(call) for call in entry.calls],
        "call_id": entry.call_id,
        "reasoning": entry.reasoning,
        "raw": getattr(entry.raw, "content", entry.raw) if entry.media or entry.role is Role.OTHER else None,
    }
    return {key: value for key, value in extra.items() if value}
