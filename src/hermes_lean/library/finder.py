"""Finds the conversation that a history belongs to: the one that it continues, a fork of one, or a new one."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from ..archive.chains import Chains, Head
from ..archive.conversation_store import ConversationStore
from ..archive.tables import Archive
from ..engine.conversation import Conversation
from ..engine.open_conversations import OpenConversations
from ..errors import ArchiveError
from ..wire.values import Json
from .history_hash import HistoryHash


@dataclass(eq=False)
class Lease:
    """One request's hold on a conversation. While it lasts, another request with the same history gets a fork."""

    conversation: Conversation
    hidden: dict[str, Json] = field(default_factory=dict)  # what the client never saw, by reply_key
    stored_links: int = 0
    temporary: bool = False  # it leaves no trace


class ConversationFinder:
    def __init__(self, archive: Archive, origin: str, retention_days: int | None) -> None:
        self._archive, self._chains, self._origin = archive, Chains(archive), origin
        self._retention_days = retention_days
        self._open: OpenConversations[Conversation] = OpenConversations(self._remove_expired)
        self._busy: WeakValueDictionary[str, Lease] = WeakValueDictionary()  # a caller may just walk away
        self._lock = threading.Lock()

    def take(self, history_hash: HistoryHash, server_id: str, *, has_tools: bool) -> Lease:
        with self._lock:
            # The journal meets the same error and reports it. The client has the history, so a new start is safe.
            with suppress(ArchiveError):
                self._open.sweep()
                head, continues, depth = (
                    self._find_kept(history_hash, server_id) if server_id else self._find(history_hash)
                )
                if head and head.has_tools and not has_tools:  # a title or a summary of an agent's conversation
                    return Lease(self._conversation(head.name).side_branch(), temporary=True)
                if head and continues:
                    return self._hold(head.name, self._chains.hidden(head.name), depth)
                if head:
                    self._chains.fork(head.name, name := self._new_name(), self._origin)
                    return self._hold(name, self._chains.hidden(name))
            if not (
                has_tools or history_hash.replies or server_id
            ):  # a single question; a chat is archived as it goes on
                return Lease(Conversation(ConversationStore(self._archive, "").temporary_copy()), temporary=True)
            return self._hold(self._new_name(), {})

    def release(self, lease: Lease, head: Head, links: list[bytes], hidden: Mapping[str, Json]) -> None:
        if lease.temporary:
            return
        with self._lock:
            self._busy.pop(head.name, None)
            try:
                self._chains.advance(head, links[lease.stored_links :], hidden)
            except ArchiveError as error:
                lease.conversation.log_status(f"The archive cannot be written: {error}.")

    def _find(self, history_hash: HistoryHash) -> tuple[Head | None, bool, int]:
        """The conversation, whether it can go on in place, and how many of the links it is known to have."""
        chains = self._chains
        depth = chains.known_depth(history_hash.links)
        if depth and (head := self._idle(chains.heads("tip", history_hash.links[depth - 1]))):
            return head, True, depth
        # Many conversations open with the same words, so only a shared reply makes two of them kin.
        related = (
            chains.holders(history_hash.links[depth - 1])
            if history_hash.replies and history_hash.replies[0] < depth
            else []
        )
        if (
            history_hash.replies and history_hash.replies[-1] >= depth
        ):  # edited or shortened, but still up to the latest reply
            heads = chains.heads("reply", history_hash.reply)
            is_unique = history_hash.reply_is_telling and len(heads) == 1  # some models number their calls from 0
            if head := self._idle([head for head in heads if is_unique or head in related]):
                return head, True, 0
        # Asked again. That gives up only the latest reply, which a client that goes on from it will bring back.
        asked = set(history_hash.links[:depth])
        if head := self._idle([head for head in related if head.asked in asked]):
            return head, True, depth
        return next(iter(related), None), False, 0

    def _find_kept(self, history_hash: HistoryHash, server_id: str) -> tuple[Head | None, bool, int]:
        holders = self._chains.holders(history_hash.link_for(server_id))
        head = self._idle(holders)
        return head or next(iter(holders), None), bool(head), 0

    def _idle(self, heads: list[Head]) -> Head | None:
        return next((head for head in heads if head.name not in self._busy), None)

    def _hold(self, name: str, hidden: dict[str, Json], stored_links: int = 0) -> Lease:
        lease = self._busy[name] = Lease(self._conversation(name), hidden, stored_links)
        return lease

    def _conversation(self, name: str) -> Conversation:
        return self._open.get(name) or self._open.put(
            name, Conversation(ConversationStore(self._archive, name, self._origin))
        )

    def _new_name(self) -> str:
        return f"{self._origin}-{os.urandom(6).hex()}"

    def _remove_expired(self) -> None:
        if self._retention_days:
            old = self._archive.older_than(self._retention_days)
            self._archive.delete([listed.id for listed in old if listed.origin == self._origin])
