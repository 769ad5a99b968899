"""Hands each request its conversation, and records afterwards what that request's client has seen.

Which conversation that may be is decided in `places.py`, unless the client has named it.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse
from weakref import WeakValueDictionary

from ..archive.conversation_store import NAME_SIGN, ConversationStore
from ..archive.evidence import Evidence, Place
from ..archive.tables import Archive, Point, Trace
from ..core.history.identity import key_of
from ..core.messages import StoredMessage
from ..engine.conversation import Conversation
from ..engine.open_conversations import OpenConversations
from ..errors import ArchiveError
from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .history import History, as_supplied, digest, fingerprint_of
from .places import HAS_SUMMARIES, MAX_REPLIES_LOCATED, Found, PlaceSearch, server_mark

_ONE_EXCHANGE = 2  # messages: a question and its reply


@dataclass(frozen=True)
class Claim:
    """What a request says about its conversation, besides its history."""

    origin: str  # the host, as the archive lists it
    name: str = ""  # the client's own, which settles the matter
    session: str = ""  # the host's, which proves nothing and only names what is archived
    server_id: str = ""  # of the history that the server keeps
    credentials: str | None = None  # the scope as format 1 had it
    aside: bool = False  # the request is about the conversation, and no part of it


@dataclass(eq=False)
class Lease:
    """One request's hold on a conversation. While it lasts, another request from the same place gets a branch."""

    conversation: Conversation
    history: History
    asked: bytes | None = None  # the path with the whole request; None where the conversation has a name
    temporary: bool = False  # it is not archived
    about: Place | None = None  # where the conversation stands that a temporary request is about
    hidden: dict[str, Json] = field(default_factory=dict)  # the rounds that the client never saw, by reply key
    traces: list[Trace] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = self.conversation.store.name  # as it was taken; a conversation that has to branch gets another
        self._request_length = len(self.history.messages)

    @property
    def reply_place(self) -> int | None:
        """Where in the history the reply is, once the host has added it."""
        return self._request_length if len(self.history.messages) > self._request_length else None


@dataclass
class _Opened:
    conversation: Conversation
    traces: list[Trace] = field(default_factory=list)  # of its latest request


class ConversationFinder:
    """A host calls `take` before a request, adds the reply to the lease's history, and calls `release`."""

    def __init__(self, archive: Archive, remove_unwanted: Callable[[], object]) -> None:
        self._archive = archive
        self._evidence = Evidence(archive)
        self._open: OpenConversations[_Opened] = OpenConversations(remove_unwanted)
        self._busy: WeakValueDictionary[str, Lease] = WeakValueDictionary()  # a caller may just walk away
        self._in_outage = False  # the file could not be read at the last try
        self._lock = threading.Lock()

    def take(self, history: History, claim: Claim) -> Lease:
        """The conversation for a request: its own, a branch of one, or a new one."""
        with self._lock:
            self._open.sweep()
            self._bridge_outage()
            found = self._find_named(history, claim) if claim.name else self._find(history, claim)
            conversation = found.conversation or self._new(claim)
            store = conversation.store
            # A request without tools, in a conversation that has them, asks for a title or a summary.
            is_aside = claim.aside or (bool(store.state.sent_tools) and not history.has_tools)
            # A chat without tools is archived from its second request on, so that single questions are not.
            is_single = not (found.conversation or history.has_tools or history.replies or claim.server_id)
            if is_aside or is_single:
                lease = Lease(conversation.side_branch(), history, temporary=True, about=found.place)
            else:
                lease = Lease(conversation, history, found.asked or None)
                self._begin(lease, found)
            return lease

    def release(self, lease: Lease, records: Mapping[str, Json], server_ids: Iterable[str] = ()) -> None:
        """Store the reply's hidden rounds and what leads back to it, and let the next request have the conversation.

        `server_ids` are the ids under which the server keeps the history with this reply.
        """
        with self._lock:
            if lease.temporary:
                self._record_temporary(lease)
                return
            self._busy.pop(lease.name, None)
            conversation = lease.conversation
            store = conversation.store
            with conversation.lock:
                store.add_hidden(records)
                if lease.reply_place is not None:
                    _trace_reply(lease, lease.reply_place, server_ids)
                store.commit()
            self._open.put(store.name, _Opened(conversation, lease.traces))
            if store.is_written:
                self._catch_up()
            else:
                self._evidence.stand_in_for(store.head, lease.traces)

    def close(self) -> None:
        """Make a last try at writing what the archive could not take, and announce what is lost."""
        with self._lock:
            self._open.close()
            self._evidence.drop_stand_in()

    def _idle(self, name: str) -> Conversation | None:
        """The conversation with this name, unless a request is using it."""
        if name in self._busy:
            return None
        opened = self._open.get(name)
        if opened and not opened.conversation.store.is_written:
            return opened.conversation
        try:
            row = self._archive.find(name)
            if not row:
                return None
            if opened and opened.conversation.store.is_at(row):
                return opened.conversation
            store = ConversationStore(self._archive, name, exclusive=True)
            store.open_at(row)
        except ArchiveError:  # the store that the request gets meets the same error, and tells the user
            return opened.conversation if opened else None
        return self._open.put(name, _Opened(Conversation(store))).conversation

    def _search(self, history: History, claim: Claim) -> PlaceSearch:
        return PlaceSearch(history, self._evidence, self._idle, lambda place: self._branch(place, claim))

    def _find(self, history: History, claim: Claim) -> Found:
        found = self._search(history, claim).run(claim.server_id, claim.credentials)
        if claim.session and not found.conversation:
            return self._find_session(history, claim.session) or found
        return found

    def _find_named(self, history: History, claim: Claim) -> Found:
        suffix = NAME_SIGN + digest(history.seed, "name").hex()[:12]
        name = claim.name.removesuffix(suffix) + suffix
        # A request that is still under way has been given up by its client, and keeps its own copy.
        opened = None if name in self._busy else self._open.get(name)
        opened = opened or _Opened(Conversation(ConversationStore(self._archive, name, claim.origin)))
        conversation = opened.conversation
        with conversation.lock:
            store = conversation.store
            store.refresh()
            # A chat that gets its name late keeps what it can prove to have had.
            proven = None if store.stored_messages else self._search(history, claim).proven()
            if proven and proven.place and proven.place.commit:
                with suppress(ArchiveError):  # the request meets the same error, and tells the user
                    store.branch_from(proven.place.commit, proven.place.family)
                return Found(conversation)
        return Found(conversation, has_reply=not _is_undo(history, store))

    def _find_session(self, history: History, session: str) -> Found | None:
        """The conversation that is archived under the host's name alone, if all said in it is in the request."""
        conversation = self._idle(session) if history.replies else None
        if not conversation or conversation.store.head.point:
            return None
        stored_messages = [stored for stored in conversation.store.stored_messages if not stored.withdrawn]
        said = [stored.key for stored in stored_messages if stored.role is Role.USER]
        earlier = history.messages[: history.replies[-1] + 1]
        if said != [key_of(message) for message in earlier if message.role is Role.USER]:
            return None
        if not said or stored_messages[-1].key != key_of(earlier[-1]):
            return None
        return Found(conversation, goes_on=True, asked=os.urandom(16))

    def _new(self, claim: Claim) -> Conversation:
        name = claim.session or f"{claim.origin}-{os.urandom(6).hex()}"
        return Conversation(ConversationStore(self._archive, name, claim.origin, exclusive=True))

    def _branch(self, place: Place, claim: Claim) -> Conversation | None:
        if not place.commit:
            return None
        conversation = self._new(claim)
        try:
            conversation.store.branch_from(place.commit, place.family)
        except ArchiveError:
            return None
        return conversation

    def _begin(self, lease: Lease, found: Found) -> None:
        """Have the request's first commit say what its client has sent."""
        store = lease.conversation.store
        with lease.conversation.lock:
            store.settled = len(store.stored_messages) if found.has_reply else store.messages_asked
            store.add_hidden(found.records)
            lease.hidden = {key: record for key, record in {**store.hidden, **found.records}.items() if record}
            trace = _trace_request(lease)
        lease.traces.append(trace)
        self._busy[lease.name] = lease
        self._open.put(lease.name, _Opened(lease.conversation, lease.traces))  # its caller may never release it

    def _record_temporary(self, lease: Lease) -> None:
        """The reply may come back as its client's summary."""
        history = lease.history
        place = lease.reply_place
        if place is None or not (excerpt := history.summary_excerpt(history.messages[place].text)):
            return
        trace = Trace(None, [fingerprint_of(excerpt), history.exchange(place)], [excerpt, history.mark(HAS_SUMMARIES)])
        if lease.about:
            self._evidence.record(trace, lease.about.family, lease.about.commit)
        else:
            self._evidence.record(trace)

    def _bridge_outage(self) -> None:
        """When the file cannot even be read, keep the way to the open conversations in memory."""
        was_in_outage = self._in_outage
        self._in_outage = not self._evidence.is_complete()
        if self._in_outage and not was_in_outage:
            for opened in self._open.values():
                self._evidence.stand_in_for(opened.conversation.store.head, opened.traces)

    def _catch_up(self) -> None:
        """After an outage, write what other conversations still hold back."""
        if not self._evidence.has_stand_in:
            return
        self._open.catch_up()
        if not any(opened.conversation.store.is_waiting for opened in self._open.values()):
            self._evidence.drop_stand_in()


def _trace_request(lease: Lease) -> Trace:
    """Replies that we did not see the model give are sighted too, since their transcript now fits this chat as well."""
    history = lease.history
    store = lease.conversation.store
    trace = Trace(None)
    supplied = _unseen((history.fingerprints[call] for call in history.random_calls), store)
    if lease.asked:
        sightings = history.questions(len(history.messages), "asked", recording=True)
        for reply in history.replies[-MAX_REPLIES_LOCATED:]:
            if history.fingerprints[reply] not in store.seen:
                sightings += history.locators(reply)
        trace = Trace(Point(lease.asked, lease.asked), sightings)
    store.add_trace(trace, [*_unseen(history.fingerprints, store), *map(as_supplied, supplied)])
    return trace


def _trace_reply(lease: Lease, place: int, server_ids: Iterable[str]) -> None:
    history = lease.history
    store = lease.conversation.store
    reply = history.messages[place]
    new = _unseen(history.fingerprints[place:], store)
    trace = Trace(None)
    if lease.asked:
        sightings = new if place in history.random_calls else history.locators(place, recording=True)
        if not reply.calls:
            sightings += history.questions(place, "answered", recording=True)
        if excerpt := history.summary_excerpt(reply.text):
            sightings = [*sightings, fingerprint_of(excerpt)]
        point = Point(history.paths(lease.asked, place)[-1], lease.asked)
        marks = [server_mark(history, server_id) for server_id in server_ids]
        if history.session:
            marks += [history.session_mark(), history.session_mark(place + 1)]
        trace = Trace(point, sightings, marks)
    store.add_trace(trace, new)
    lease.traces.append(trace)


def _unseen(fingerprints: Iterable[int], store: ConversationStore) -> list[int]:
    return list(dict.fromkeys(filterfalse(store.seen.__contains__, fingerprints)))


def _is_undo(history: History, store: ConversationStore) -> bool:
    """Whether what a named conversation's request lacks at its end was taken back, and not replaced by a summary.

    An undo leads back to a reply or to a question. After a summary, nothing is left, or only the user's words are.
    """
    known = [place for place, fingerprint in enumerate(history.fingerprints) if fingerprint in store.seen]
    if not known:
        return len(store.stored_messages) <= _ONE_EXCHANGE
    if history.replies and _ends_alike(history.messages[: history.replies[-1] + 1], store.stored_messages):
        return False
    last = known[-1]
    return history.messages[last].role is not Role.USER or last == len(history.messages) - 1


def _ends_alike(messages: Sequence[WireMessage], stored_messages: Sequence[StoredMessage]) -> bool:
    """Whether a history that ends in a reply has the latest one, to the latest question or with none before it.

    Where the latest question's stream was stopped, any reply to it will do.
    """
    if not stored_messages or stored_messages[-1].key not in map(key_of, messages[-2:]):
        return False
    questions = [message for message in messages if message.role is Role.USER]
    stored_questions = [stored.key for stored in stored_messages if stored.role is Role.USER]
    return not questions or [key_of(questions[-1])] == stored_questions[-1:]
