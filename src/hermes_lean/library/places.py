"""Leads a request to a place in the archive that holds only what the request's client has sent or been sent.

A request never gets a conversation as such. It gets a *place* in one, a commit, and with it only what came before.
There are two ways to a place:

1. *Proof.* The request holds a message that only one family of conversations has ever seen, and then a reply that was
   given at only one place in that family. Its client was there, so it may have all that was known there, also what it
   has dropped since. The message must be one that the model wrote or was asked about, and not one that the client
   supplied as history. A server's id for a response, and a summary that we saw the model write, are proof too.
2. *Equality.* From the proven place, or else from nothing, the rest of the request is hashed into paths. A place with
   one of those paths knows nothing that the request does not hold, so it does not matter whose it was.

The conversation that still stands at the place goes on. If it has moved on, the request gets a branch. With no place,
it starts a new conversation, which costs a cache miss and leaks nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal

from ..archive.evidence import Evidence, Place
from ..core.history.identity import is_same_history, is_telling
from ..engine.conversation import Conversation
from ..wire.values import Json
from ..wire.view import Role
from .format_1 import OldHistory, bears_out
from .history import History, as_supplied, digest, fingerprint_of

HAS_SUMMARIES = "a summary was written"  # the text of a mark that spares most requests the search for one

_MAX_WITNESSES = 16  # the latest messages that only one family has seen; the last one nearly always does
_MAX_REPLIES_LOCATED = 16  # the latest after those; further back, only the one after the last witness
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
class Search:
    """The search for one request's place."""

    history: History
    evidence: Evidence
    idle: Callable[[str], Conversation | None]  # the conversation with a name, unless a request is using it
    branch: Callable[[Place], Conversation | None]  # a new one from a place, not archived before its first commit

    def run(self, server_id: str, credentials: str | None) -> Found:
        """`credentials` is the scope as format 1 had it, where conversations of that time may be meant."""
        proven = self._by_server_id(server_id) if server_id else self._by_reply() or self._by_summary()
        found = self._follow(proven or Found())
        if not proven and credentials is not None and self.evidence.has_format_1():
            old = self._from_format_1(OldHistory(credentials, self.history.messages), server_id)
            if old and (old.covered > found.covered or not found.conversation):
                return self._follow(old)
        return found

    # Proof

    def _by_server_id(self, server_id: str) -> Found | None:
        marked = self.evidence.marked([server_mark(self.history, server_id)])
        return self._at(marked[0][1][0], 0) if marked else None

    def _by_reply(self) -> Found | None:
        """The latest place that the request proves. A repeated reply only leads to its first place."""
        if not self.history.replies:
            return None
        found = self._prove(1)
        return found if found and found.goes_on else self._prove(_MAX_WITNESSES)

    def _prove(self, limit: int) -> Found | None:
        history = self.history
        last = history.replies[-1]
        witnesses = defaultdict(list)  # by family, the latest first
        for back, family in self.evidence.only_families(history.fingerprints[last::-1], limit):
            witnesses[family].append(last - back)
        candidates = set()
        for family, places in witnesses.items():
            replies = [reply for reply in history.replies if reply >= places[-1]]
            witnessed = next(reply for reply in replies if reply >= places[0])
            for reply in {witnessed, *replies[-_MAX_REPLIES_LOCATED:]}:
                locators = [history.fingerprints[reply], *history.locators(reply)]
                sighted = self.evidence.sighted_at(locators, family)
                candidates |= {(places[0], place.order, reply, place) for place in sighted}
        # The family with the latest witness comes first, and in it the latest place.
        for *_, reply, place in sorted(candidates, reverse=True)[:_MAX_PLACES_TRIED]:
            found = self._at(place, reply + 1)
            seen = found.conversation.store.seen if found and found.conversation else ()
            if self._was_there(seen, witnesses[place.family], reply):
                return found
        return None

    def _was_there(self, seen: Collection[int], witnesses: list[int], reply: int) -> bool:
        """Whether the request, up to a reply, is borne out by all that had been seen at that reply's place."""
        history = self.history
        known = {place for place in range(reply + 1) if history.fingerprints[place] in seen}
        earned = [place for place in witnesses if as_supplied(history.fingerprints[place]) not in seen]
        if reply not in known or known.isdisjoint(earned):
            return False
        has_question = any(history.messages[place].role is not Role.ASSISTANT for place in known)
        strange = (history.messages[place] for place in range(reply) if place not in known)
        is_same = is_same_history([history.messages[place] for place in known], strange)
        # An app's own greeting has nothing before it, and a model may well say the same.
        is_greeting = reply == 0 and not history.messages[reply].calls
        return is_same and (has_question or (is_telling(history.messages[reply]) and not is_greeting))

    def _by_summary(self) -> Found | None:
        if not self.evidence.marked([self.history.mark(HAS_SUMMARIES)]):
            return None
        excerpts = self.history.excerpts()
        for number, places in self.evidence.marked([mark for _, mark in excerpts]):
            message, mark = excerpts[number]
            if len(places) == 1 and self.evidence.only_families([fingerprint_of(mark)], 1):
                return self._at(places[0], message + 1)
        return None

    def _from_format_1(self, old: OldHistory, server_id: str) -> Found | None:
        match = old.find_kept(self.evidence, server_id) if server_id else old.find(self.evidence)
        found = self._at(match.place, match.covered) if match else None
        if not (match and found and found.conversation):
            return None
        store = found.conversation.store
        answered = store.stored_messages if match.has_reply else store.stored_messages[:-1]
        if not (server_id or bears_out(self.history.messages[: match.covered], answered)):
            return None
        found.has_reply = match.has_reply
        found.records = old.rekeyed(store.hidden, self.history.reply_keys)
        return found

    # Equality

    def _follow(self, found: Found) -> Found:
        """Go on from a proven place, or from nothing, as far as some conversation has had exactly this request."""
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


def server_mark(history: History, server_id: str) -> bytes:
    """Stands for a history that the server keeps under this id."""
    return history.mark(f"server {server_id}")
