"""Leads a request to a place in the archive that holds only what the request's client has sent or been sent.

A request never gets a conversation as such. It gets a *place* in one, a commit, and with it only what came before.
There are three ways to a place:

1. *Equality.* The request is hashed into paths. A place with one of those paths knows nothing that the request does
   not hold, so it does not matter whose it was.
2. *Proof.* The request holds what cannot be guessed: a random call id that the model gave there, a server's id for that
   response, a summary that the model wrote there, or the id of the client's session. Its client may have all that was
   known, also what it has dropped.
3. *Transcript.* The request has every question and answer that led to the place, from the start or from a proof on, and
   fits no other. It gets the tool traffic between them, and no message of the user's that it lacks.

A shared exchange is none of these, however rare: a model can say the same to two people, and we may not have seen it do
so. From a place, equality leads on. The conversation that still stands there goes on; if it has moved on, the request
gets a branch. With no place, it starts a new conversation, which costs a cache miss and leaks nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ..archive.conversation_store import ConversationStore
from ..archive.evidence import Evidence, Place
from ..archive.migrations import format_1
from ..core.history.identity import key_of
from ..core.messages import Author, StoredMessage
from ..engine.conversation import Conversation
from ..wire.values import Json
from ..wire.view import Role, WireMessage
from .history import History, as_supplied, digest, fingerprint_of

HAS_SUMMARIES = "a summary was written"  # the text of a mark that spares most requests the search for one
MAX_REPLIES_LOCATED = 16  # the latest; the last one nearly always leads somewhere

_MAX_PLACES_TRIED = 3  # each may have to be loaded


@dataclass
class Found:
    """How far a request has been led."""

    conversation: Conversation | None = None
    place: Place | None = None
    covered: int = 0  # how many of the request's messages lead up to the place
    goes_on: bool = False  # it is the conversation itself, and not a branch
    has_reply: bool = True  # the request holds that conversation's latest reply
    records: dict[str, Json] = field(default_factory=dict)  # changes to its hidden rounds
    asked: bytes = b""  # its path once it has the whole request


@dataclass
class PlaceSearch:
    """The search for one request's place."""

    history: History
    evidence: Evidence
    idle: Callable[[str], Conversation | None]  # the conversation with a name, unless a request is using it
    branch: Callable[[Place], Conversation | None]  # a new one from a place, not archived before its first commit

    def run(self, server_id: str, credentials: str | None) -> Found:
        """`credentials` is the scope as format 1 had it, where conversations of that time may be meant."""
        start = self._by_server_id(server_id) if server_id else self._by_history()
        found = self._follow(start or Found())
        if not start and credentials is not None:
            old = self._from_format_1(credentials, server_id)
            if old and (old.covered > found.covered or not found.conversation):
                return self._follow(old)
        return found

    def proven(self) -> Found | None:
        """The latest place for which the history has proof."""
        for call in reversed(self.history.random_calls[-MAX_REPLIES_LOCATED:]):
            fingerprint = self.history.fingerprints[call]
            place = self.evidence.only_place(fingerprint)
            found = self._at(place, call + 1) if place else None
            if found and found.conversation and fingerprint in found.conversation.store.seen:  # sightings are short
                return found
        return self._at(self._summary[1], self._summary[0] + 1) if self._summary else None

    def _by_server_id(self, server_id: str) -> Found | None:
        marked = self.evidence.marked([server_mark(self.history, server_id)])
        return self._at(marked[0][1][0], 0) if marked else None

    def _by_history(self) -> Found | None:
        history = self.history
        if history.replies:
            last = history.replies[-1]
            equal = self.evidence.deepest([history.paths(history.seed, 0)[last]])
            if equal and (found := self._at(equal[1], last + 1)):
                return found
        latest = [reply + 1 for reply in history.replies[-MAX_REPLIES_LOCATED:]]
        return self._by_session(latest) or self._by_transcript() or self._after_compaction(self.proven())

    def _by_session(self, ends: Sequence[int]) -> Found | None:
        """The latest place at which the session had the replies before one of these ends."""
        marked = self.evidence.marked(list(map(self.history.session_mark, ends))) if self.history.session else []
        return self._at(marked[-1][1][0], ends[marked[-1][0]]) if marked else None

    def _after_compaction(self, proven: Found | None) -> Found | None:
        """The session's latest place, unless the history proves another chat. A new side chat has no replies yet."""
        latest = self._by_session([0]) if self.history.replies else None
        if not (latest and latest.place) or (proven and proven.place and proven.place.family != latest.place.family):
            return proven
        return replace(latest, covered=self.history.replies[-1] + 1)

    @cached_property
    def _summary(self) -> tuple[int, Place] | None:
        """A message with a summary in it, and the place that the model wrote it of.

        What the model has said more than once is a stock reply, and what follows its own question is an exchange.
        """
        if not self.evidence.marked([self.history.mark(HAS_SUMMARIES)]):
            return None
        excerpts = self.history.excerpts()
        for number, places in self.evidence.marked([mark for _, mark in excerpts]):
            message, mark = excerpts[number]
            is_single = len(places) == len(self.evidence.sightings(fingerprint_of(mark))) == 1
            if is_single and not self.evidence.sightings(self.history.exchange(message)):
                return message, places[0]
        return None

    def _by_transcript(self) -> Found | None:
        """The latest place after the last random call id that has this transcript, if no other has."""
        history = self.history
        tried = 0
        for reply in reversed(history.replies[-MAX_REPLIES_LOCATED:]):
            if tried == _MAX_PLACES_TRIED or reply in history.random_calls:
                break
            if place := next(filter(None, map(self.evidence.only_place, history.locators(reply))), None):
                tried += 1
                found = self._at(place, reply + 1)
                if found and found.conversation and self._may_have(found.conversation.store, place, reply):
                    return found
        return None

    def _may_have(self, store: ConversationStore, place: Place, reply: int) -> bool:
        """Whether a history that has a place's transcript, up to that reply, may have all that was known there."""
        history = self.history
        seen = store.seen
        calls = [call for call in history.random_calls if call < reply and history.fingerprints[call] in seen]
        proofs = [call for call in calls if as_supplied(history.fingerprints[call]) not in seen]
        if self._summary and self._summary[0] < reply and self._summary[1].family == place.family:
            proofs.append(self._summary[0])
        unproven = history.fingerprints[max(proofs, default=-1) + 1 : reply + 1]
        if any(fingerprint not in seen for fingerprint in unproven):
            return False
        if _lacks_users_message(history.messages, proofs, store.stored_messages):
            return False
        if proofs:
            return True
        if not history.messages[reply].calls and self._has_rival(place, reply):
            return False
        held = set(history.fingerprints)
        hides_rounds = bool(store.hidden) and history.has_tools  # a request for a title does not get them
        if not hides_rounds and all(fingerprint in held for fingerprint in seen if fingerprint > 0):
            return True
        # It would get tool traffic. Another system prompt may mean another customer, and an unread file may hide one.
        return history.is_step(reply, place.point.asked, place.point.path) and self.evidence.is_complete()

    def _has_rival(self, place: Place, reply: int) -> bool:
        """Whether another chat has asked the same, and we did not see what it was answered."""
        (asked,) = self.history.questions(reply, "asked")
        (answered,) = self.history.questions(reply, "answered")
        return self.evidence.is_sighted_without(asked, answered, place.family)

    def _from_format_1(self, credentials: str, server_id: str) -> Found | None:
        """The only conversation that ended in this history, of those that have had no request since that format."""
        if not self.evidence.marked([format_1.ANY]):
            return None
        old = format_1.OldHistory(credentials, self.history.messages)
        ends = old.ends(server_id)
        hits = [hit for hit in self.evidence.marked([end.mark for end in ends]) if server_id or len(hit[1]) == 1]
        if not hits:
            return None
        number, places = hits[-1]
        match = ends[number]
        found = self._at(places[0], match.covered)
        if not (found and found.conversation):
            return None
        store = found.conversation.store
        proofs = [call for call in self.history.random_calls if call < match.covered]
        is_proven = server_id or match.covered - 1 in proofs
        if not is_proven and _lacks_users_message(self.history.messages, proofs, store.stored_messages):
            return None
        found.has_reply = match.has_reply
        found.records = old.rekeyed(store.hidden, self.history.reply_keys)
        return found

    # Equality

    def _follow(self, found: Found) -> Found:
        """Go on from a place, or from nothing, as far as some conversation has had exactly this request."""
        first = found.covered
        start = self._starting_path(found)
        paths = self.history.paths(start, first)
        replies = [place for place in self.history.replies if place >= first]
        if deepest := self.evidence.deepest([paths[place - first] for place in replies]):
            found = self._at(deepest[1], replies[deepest[0]] + 1) or found
        if not found.goes_on:
            found = self._asked_again(found, paths[found.covered - first :]) or found
        found.asked = paths[-1] if paths else start
        return found

    def _starting_path(self, found: Found) -> bytes:
        """The place's path, with what the client has put in before that place since, such as a summary."""
        if not (found.place and found.conversation):
            return self.history.seed
        seen = found.conversation.store.seen
        added = [fingerprint for fingerprint in self.history.fingerprints[: found.covered] if fingerprint not in seen]
        return digest(found.place.point.path, str(added)) if added else found.place.point.path

    def _asked_again(self, found: Found, paths: list[bytes]) -> Found | None:
        """A conversation that is ahead of the request by no more than a reply, which then gives way to a new one."""
        place = found.place
        for number, name, _ in sorted(self.evidence.holders("asked", paths), key=lambda holder: -holder[0]):
            conversation = self._standing(name, "asked", paths[number])
            point = conversation.store.head.point if conversation else None
            # Many chats open with the same words, so a first request is sent again only if it had no reply.
            goes_further = any(reply > number for reply in self.history.replies)
            if point and (place or not point.is_answered or goes_further):
                return Found(conversation, place, found.covered, goes_on=True, has_reply=False)
        if not place:
            return None
        # The client has gone back to a reply that it had had another one made for.
        for _, name, conversation_id in self.evidence.holders("asked", [place.point.asked]):
            if conversation_id == place.writer and (conversation := self._standing(name, "asked", place.point.asked)):
                return Found(conversation, place, found.covered, goes_on=True, has_reply=False)
        return None

    # From a place to a conversation

    def _at(self, place: Place, covered: int) -> Found | None:
        holders = self.evidence.holders("path", [place.point.path])
        for _, name, _ in sorted(holders, key=lambda holder: holder[2] != place.writer):
            if conversation := self._standing(name, "path", place.point.path):
                return Found(conversation, place, covered, goes_on=True)
        branch = self.branch(place)
        return Found(branch, place, covered) if branch else None

    def _standing(self, name: str, part: Literal["path", "asked"], value: bytes) -> Conversation | None:
        """The named conversation, if it is idle and that part of its point really is `value`."""
        conversation = self.idle(name)
        if conversation and getattr(conversation.store.head.point, part, None) == value:
            return conversation
        return None


def _lacks_users_message(
    messages: Sequence[WireMessage], proofs: Iterable[int], stored_messages: Sequence[StoredMessage]
) -> bool:
    """Whether the user said something after the last of the messages at `proofs` that is not among `messages`."""
    proof_keys = {key_of(messages[place]) for place in proofs}
    keys = {key_of(message) for message in messages if message.role is not Role.ASSISTANT}
    for stored in reversed(stored_messages):
        if stored.key in proof_keys:
            break
        is_note = bool(stored.spans) and all(span.author is Author.NOTE for span in stored.spans)
        if stored.role in (Role.USER, Role.OTHER) and not (stored.withdrawn or is_note or stored.key in keys):
            return True
    return False


def server_mark(history: History, server_id: str) -> bytes:
    """Stands for a history that the server keeps under this id."""
    return history.mark(f"server {server_id}")
