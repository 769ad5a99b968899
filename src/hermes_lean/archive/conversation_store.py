"""One conversation's part of the archive, held in memory. What cannot be written waits here and is tried again."""

from __future__ import annotations

import os
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from ..core.conventions import is_untrusted
from ..core.history.intake import NewMessage
from ..core.history.passages import Passage
from ..core.language.index import can_search
from ..core.messages import Message, StoredMessage
from ..core.request_stats import RequestStats
from ..core.state import State
from ..errors import ArchiveError
from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .database import DamagedArchive
from .passages import PassageIndex
from .snapshot import Snapshot
from .tables import Archive, Commit, Conflict, ConversationRow, Head, Point, StoredText, Trace

BRANCH_SIGN = "~"  # between a conversation's name and the part that tells a branch of it apart
NAME_SIGN = "@"  # between a client's name for its conversation and a hash of that client's scope

# Of the state; `tool_usage.py` reads them without loading it.
_HABIT_FIELDS = ("owner", "called_tools", "conduct", "model", "sent_tools", "unlisted")
_FAMILY_BITS = 47  # the most that SQLite stores in six bytes
_INDEXED_AT_ONCE = 200  # messages; the file is locked while they are read
_NO_SEARCH = "This Python's SQLite lacks FTS5, so messages are found only by id, and tools and skills mostly by name."


class ConversationStore:
    """The engine calls `refresh`, changes `state` and `stored_messages`, passes new ones to `add`, and calls `commit`.

    A name stands for one client, so by default a store takes up what another process has written under its name.
    One that is `exclusive` was chosen by a request's history, and the other process may be serving another client.
    It takes up nothing, and goes on under a name of its own.
    """

    def __init__(self, archive: Archive, name: str, origin: str = "", *, exclusive: bool = False) -> None:
        self.archive = archive
        self.state = State()
        self.stored_messages: list[StoredMessage] = []  # number n is at n - 1
        self.last_error = ""  # why the last read or write failed
        self.settled: int | None = None  # for `match_history`, from a host that has checked the request's history
        self._exclusive = exclusive
        self._temporary = False
        self._damaged = False  # what the file has under this name cannot be loaded, nor be added to
        self._generation = archive.database.generation
        self._head = Head(name, origin, new_family())
        self._snapshot = Snapshot()  # as of the last commit, written or not
        self._unwritten: list[Commit] = []
        self._texts: dict[int, StoredText] = {}  # of those commits and the next
        self._next = Commit()
        self._lent: dict[int, WireMessage] | None = None
        self._index: PassageIndex | None = None
        self._indexed = 0  # messages

    @property
    def name(self) -> str:
        return self._head.name

    @property
    def head(self) -> Head:
        return self._head

    @property
    def hidden(self) -> Mapping[str, Json]:
        """The rounds with the model that the client never saw, by the key of their reply."""
        return self._snapshot.hidden

    @property
    def seen(self) -> Collection[int]:
        """The fingerprints of all messages that the client has sent or been sent."""
        return self._snapshot.seen

    @property
    def messages_asked(self) -> int:
        """How many messages there were with the client's latest request. Those after them are the model's doing."""
        return self._snapshot.asked

    @property
    def is_written(self) -> bool:
        """Whether the file has all of this store's commits."""
        return not self._unwritten

    @property
    def is_waiting(self) -> bool:
        """Whether it holds commits that the file could not take."""
        return bool(self._unwritten and self.last_error)

    def is_at(self, row: ConversationRow) -> bool:
        """Whether this store has the conversation as the file has it."""
        is_same_file = self._generation == self.archive.database.generation
        return is_same_file and (row.id, row.tip) == (self._head.id, self._head.tip)

    def temporary_copy(self) -> ConversationStore:
        """A store that reads what this one has, and writes nothing."""
        twin = ConversationStore(self.archive, self.name)
        twin._temporary = True
        twin.settled = len(self.stored_messages) if self._exclusive else None
        twin._generation = self._generation
        twin._head = replace(self._head)
        twin._texts = dict(self._texts)
        twin._take_up(self._snapshot.copy())
        return twin

    def open_at(self, row: ConversationRow) -> None:
        """Load the conversation as this row has it."""
        point = Point(row.path, row.asked) if row.path and row.asked else None
        self._start_from(Head(row.name, row.origin, row.family, row.id, row.tip, point))

    def branch_from(self, commit: int, family: int) -> None:
        """Start as another conversation was at this commit. Nothing is copied, and nothing later can be reached."""
        self._start_from(Head(self.name, self._head.origin, family, tip=commit))

    def refresh(self) -> None:
        """Take up what another process wrote or deleted."""
        if self._temporary:
            return
        self._damaged = False
        try:
            with self.archive.database.reading():
                self._follow_file()
                row = self.archive.find(self.name)
                if self._head.id and not row:
                    self._start_empty()
                elif row and not self._exclusive and not self.is_at(row):
                    self.open_at(row)
        except ArchiveError as error:
            self.last_error = str(error)
            self._damaged = isinstance(error, DamagedArchive)
            self._follow_file()

    def forget(self) -> None:
        """Go back to the last commit."""
        self._next.texts = {}
        self._texts = {number: text for number, text in self._texts.items() if number <= len(self._snapshot.decisions)}
        self._take_up(self._snapshot)

    def add(self, new_messages: Iterable[NewMessage], own_tools: Collection[str] = ()) -> None:
        """Put texts into the next commit. The traffic of our own tools is a copy of others, and is not searched."""
        for new in new_messages:
            calls = new.wire.calls if new.wire else ()
            ours = new.stored.source in own_tools or (bool(calls) and all(call.name in own_tools for call in calls))
            text = StoredText(new.text, _extra(new.wire), not ours)
            self._texts[new.stored.number] = text
            self._next.texts[new.stored.number] = text

    def add_trace(self, trace: Trace, seen: Collection[int]) -> None:
        """Put into the next commit where the conversation then stands, and what the client has newly seen."""
        earlier = self._next.trace or Trace(trace.point)
        self._next.trace = Trace(trace.point, [*earlier.sightings, *trace.sightings], [*earlier.marks, *trace.marks])
        if seen:
            self._next.change.setdefault("seen", []).extend(seen)

    def add_hidden(self, records: Mapping[str, Json]) -> None:
        """Put records of hidden rounds into the next commit. An empty one removes its key."""
        for key, record in records.items():
            self._next.change.setdefault("hidden", {})[key] = record or None

    def commit(self, changed: Iterable[StoredMessage] = (), stats: RequestStats | None = None) -> bool:
        """Store the state, the changed messages and all that was added.

        False where another process was first; `refresh` then takes up its version. Where the file cannot be written,
        `last_error` says why, and the commit is written with a later one. So is that of a reply, which has `stats`, in
        an exclusive store: its trace follows at once, and each write may wait for the disk.
        """
        commit = self._next
        self._next = Commit()
        new = self.stored_messages[len(self._snapshot.decisions) :]
        commit.change |= self._snapshot.change_to(self.state, {*changed, *new})
        if commit.trace and commit.trace.point and not commit.trace.point.is_answered:
            commit.change["asked"] = len(self.stored_messages)
        self._snapshot.apply(commit.change)
        if commit.trace:
            self._head.point = commit.trace.point
        elif new and not self._exclusive:
            self._head.point = None  # it now holds more than its point says
        if not self._temporary and (commit.change or commit.trace or stats):
            self._unwritten.append(replace(commit, stats=stats, at=time.time()))
        return True if stats and self._exclusive else self.write()

    def write(self) -> bool:
        """Write the commits that are waiting. False where another process was first."""
        if self._damaged or not self._unwritten:
            return True
        try:
            self._save()
        except Conflict:
            self._start_empty()
            return False
        except ArchiveError as error:
            self.last_error = str(error)
        else:
            self._unwritten = []
            self._texts = dict(self._next.texts)
            self.last_error = ""
        return True

    def write_again(self) -> bool:
        """Try to write what is waiting. False where the file still fails, and would for other conversations too."""
        self.refresh()
        self.write()
        return self.is_written or self._damaged

    def take_notices(self) -> list[str]:
        """What the user should know about the archive, apart from `last_error`."""
        notices = self.archive.database.take_notices()
        return notices if self._can_search else [*notices, _NO_SEARCH]

    def message(self, number: int) -> StoredMessage | None:
        """The message with this number, unless there is none or it was withdrawn."""
        if 0 < number <= len(self.stored_messages) and not self.stored_messages[number - 1].withdrawn:
            return self.stored_messages[number - 1]
        return None

    def read(self, stored: StoredMessage) -> StoredText:
        """A message as it was."""
        try:
            return self._read(stored)
        except ArchiveError as error:
            if self._lent is None:
                raise
            self.last_error = str(error)
        wire = self._lent.get(stored.number)
        return StoredText(wire.text, _extra(wire)) if wire else StoredText("")

    @contextmanager
    def falling_back_on(self, messages: Sequence[Message]) -> Iterator[None]:
        """While a request is planned, `read` gives its own copy of what the file cannot, and `search` does without."""
        self._lent = {message.stored.number: message.wire for message in messages}
        try:
            yield
        finally:
            self._lent = None

    def search(
        self, text: str, wanted: Callable[[StoredMessage], bool], limit: int, *, rare_terms_only: bool = False
    ) -> list[Passage]:
        """The passages of the wanted messages that best match `text`, best first."""
        if not self._can_search:
            return []

        def allowed(number: int) -> bool:
            stored = self.message(number)
            return stored is not None and wanted(stored)

        try:
            hits = self._current_index().search(text, allowed, limit, rare_terms_only=rare_terms_only)
            found = {hit.number: self.stored_messages[hit.number - 1] for hit in hits}
            texts = {number: stored.readable for number, stored in self._read_all(found.values()).items()}
        except ArchiveError:
            if self._lent is None:
                raise
            return []
        return [
            Passage(found[number], start, texts[number][start:stop], is_untrusted(texts[number]), score)
            for score, number, start, stop in hits
        ]

    @cached_property
    def _can_search(self) -> bool:
        return can_search()

    def _current_index(self) -> PassageIndex:
        self._index = self._index or PassageIndex()
        while messages := self.stored_messages[self._indexed : self._indexed + _INDEXED_AT_ONCE]:
            texts = self._read_all(messages)
            self._index.add((number, text.readable) for number, text in texts.items() if text.searchable)
            self._indexed += len(messages)
        return self._index

    def _read(self, stored: StoredMessage) -> StoredText:
        text = self._texts.get(stored.number)
        if text is None and stored.number <= len(self._snapshot.writers):
            with self.archive.database.reading():
                if self._generation == self.archive.database.generation:  # in another file, ids mean other things
                    text = self.archive.read_text(self._snapshot.writers[stored.number - 1], stored.number)
        if text is None:
            raise DamagedArchive(f"{stored.id} is no longer in the archive")
        return text

    def _read_all(self, messages: Collection[StoredMessage]) -> dict[int, StoredText]:
        if all(stored.number in self._texts for stored in messages):
            return {stored.number: self._texts[stored.number] for stored in messages}
        with self.archive.database.reading():
            return {stored.number: self._read(stored) for stored in messages}

    def _save(self) -> None:
        head = self._head
        habits = self._snapshot.dump_fields(_HABIT_FIELDS)
        with self.archive.database.writing():
            if head.tip and self._generation != self.archive.database.generation:
                raise Conflict(head.name)
            row = self.archive.find(head.name) if self._exclusive else None
            if row and not self.is_at(row):
                head.name = branch_name(head.name)
                head.id = 0
            saved = self.archive.save(head, self._unwritten, habits)
        head.id, head.tip = saved
        self._generation = self.archive.database.generation
        self._snapshot.claim_texts(head.id)

    def _follow_file(self) -> None:
        """Start afresh if the file that the conversation rests on has been lost."""
        if self._head.tip and self._generation != self.archive.database.generation:
            self._start_empty()

    def _start_empty(self) -> None:
        self._start_from(Head(self.name, self._head.origin, new_family()))

    def _start_from(self, head: Head) -> None:
        snapshot = self.archive.load(head.tip) if head.tip else Snapshot()
        with self.archive.parsing():
            self._take_up(snapshot)
        if self.is_waiting and any(commit.texts for commit in self._unwritten):
            self.archive.database.announce_loss("their conversation was changed or removed in it meanwhile")
        self._head = head
        self._generation = self.archive.database.generation
        self._unwritten = []
        self._texts = {}
        self._next.texts = {}
        if self.settled:
            self.settled = 0

    def _take_up(self, snapshot: Snapshot) -> None:
        state = snapshot.state()
        self.stored_messages = [snapshot.message(place + 1) for place in range(len(snapshot.decisions))]
        self.state = state
        self._snapshot = snapshot
        self._index = None
        self._indexed = 0


def branch_name(name: str) -> str:
    """A new name for a branch of the conversation with this name."""
    return f"{name.partition(BRANCH_SIGN)[0]}{BRANCH_SIGN}{os.urandom(4).hex()}"


def new_family() -> int:
    """A random number for a conversation and its future branches. It is never 0, which stands for none."""
    return secrets.randbits(_FAMILY_BITS) or 1


def _extra(wire: WireMessage | None) -> Json:
    if wire is None:
        return {}
    calls = [{"id": call.id, "name": call.name, "arguments": call.arguments} for call in wire.calls]
    extra: Json = {"calls": calls, "call_id": wire.call_id, "reasoning": wire.reasoning}
    if wire.media or wire.opaque or wire.role is Role.OTHER:
        extra["raw"] = getattr(wire.raw, "content", wire.raw)
    return {key: value for key, value in extra.items() if value}
