"""Works out a conversation's timeline from its commits, in one pass. Nothing is stored for that purpose.

A request leaves up to two commits: one with its decisions before it is sent, and one with the reply and its figures.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from ...archive.snapshot import Snapshot
from ...archive.tables import Archive, ConversationRow, StoredText
from ...core.history.passages import message_number
from ...core.messages import Note, NoteKind, StoredMessage
from ...core.request_stats import RequestStats
from ...core.state import Cause, CompactedText, State
from ...core.tokens import MESSAGE_TOKENS, estimate
from ...core.wording import Wording, split_quotes
from ...wire.view import Role
from .model import Block, Contents, Entry, Fate, Mark, OfferedTool, Request, Timeline, Version, counted

_LABEL = re.compile(r"^\[m(\d{1,9}), ", re.MULTILINE)  # above a passage; quoted text cannot imitate one
_MAX_NAMED = 8  # tools or messages in the phrase of a mark
# The fields of the state that `State.record_request` sets. A commit that changes one holds a request's decisions.
_REQUEST_FIELDS = frozenset({"sent_system", "sent_tools", "sent_parts", "sent_through", "stock"})


def read_timeline(archive: Archive, conversation: ConversationRow) -> Timeline:
    """Every request of a conversation, with what it held."""
    reader = _TimelineReader(archive, Timeline(conversation.name))
    with archive.parsing():
        reader.read(conversation.tip)
    _find_replies(reader.timeline)
    if unknown := sum(not request.contents for request in reader.timeline.requests):
        last = min(unknown + 1, len(reader.timeline.requests))
        reader.timeline.notes.append(
            f"Up to request {last:,}, this conversation was archived by an earlier release. That kept each request's "
            "size and cache break, but not its parts, nor what was carried, had left or was recalled. Request "
            f"{last:,} shows the conversation as it stood at the upgrade; what had left by then is dated to it."
        )
    return reader.timeline


class _TimelineReader:
    """Adds to a timeline what each commit tells."""

    def __init__(self, archive: Archive, timeline: Timeline) -> None:
        self.timeline = timeline
        self._archive = archive
        self._state = State()  # as of the last request
        self._changed: set[int] = set()  # messages, since then
        self._archived_at = 0.0  # of the newest message
        self._openers: list[int] = []  # the messages that open a turn
        self._steers: dict[int, list[int]] = defaultdict(list)  # mid-turn messages, by the result that holds them

    def read(self, tip: int) -> None:
        """Take the commits that lead to `tip`. A branch's begin with those that it shares."""
        commits = self._archive.changes(tip)
        records = self._archive.records_by_commit({writer for _, writer, _, _ in commits})
        requests = self.timeline.requests
        snapshot = Snapshot()
        for commit, writer, committed_at, text in commits:
            change = json.loads(text)
            snapshot.apply(change, writer)
            self._changed.update(map(int, change.get("messages", ())))
            for first, count, _ in change.get("moved", ()):
                self._changed.update(range(first, first + count))
            self._add_messages(snapshot)
            for at, stats, newest in records[commit]:
                if newest is not None:
                    asked = self._opener(newest)
                    requests.append(Request(len(requests) + 1, at, stats.model, stats.sent, newest, asked, None))
                    _attach(stats, requests[-1])
            if not _REQUEST_FIELDS.isdisjoint(change.get("state", ())) and snapshot.fields.get("sent_parts") != "{}":
                self._add_request(max(committed_at, self._archived_at), snapshot)
            for at, stats, newest in records[commit]:
                if newest is None and requests:
                    self._add_reply(at, stats)

    def _add_messages(self, snapshot: Snapshot) -> None:
        for number in range(len(self.timeline.messages) + 1, len(snapshot.decisions) + 1):
            stored = snapshot.message(number)
            text = self._archive.read_text(snapshot.writers[number - 1], number)
            self.timeline.messages.append(_entry(stored, text))
            self._archived_at = text.at if text else 0
            if stored.opens_turn:
                self._openers.append(number)
            if stored.parent:
                self._steers[stored.parent].append(number)

    def _add_request(self, at: float, snapshot: Snapshot) -> None:
        requests = self.timeline.requests
        number = len(requests) + 1
        state = snapshot.state()
        recalled = self._add_versions(number, snapshot)
        while self._openers and snapshot.decisions[self._openers[-1] - 1].get("withdrawn"):
            self._openers.pop()
        before = requests[-1].contents if requests else None
        carried = before.carried if before and state.carry == self._state.carry else _carried(state.carry)
        contents = Contents(state.window, state.sent_parts, state.sent_system, _tools(state), carried)
        newest = state.sent_through
        request = Request(number, at, state.model, state.sent, newest, self._opener(newest), contents)
        if before or not requests:  # with nothing to compare it with, all of it would look new
            request.marks = _marks(self._state, state, recalled)
        requests.append(request)
        self._state = state

    def _add_versions(self, request: int, snapshot: Snapshot) -> set[int]:
        """Note how the changed messages stand in this request. Gives those that it newly has from the archive."""
        recalled: set[int] = set()
        steers = (steer for number in self._changed for steer in self._steers.get(number, ()))
        for number in self._changed.union(steers):
            entry = self.timeline.messages[number - 1]
            version = _version(request, snapshot, entry)
            last = entry.versions[-1] if entry.versions else None
            if last and last._replace(since=request) == version:
                continue
            entry.versions.append(version)
            if version.fate is Fate.SENT:
                blocks = set(version.added).difference(last.added) if last else {*version.added, *entry.recalled}
                recalled.update(quoted for block in blocks for quoted in block.quotes)
        self._changed = set()
        return recalled

    def _add_reply(self, at: float, stats: RequestStats) -> None:
        requests = self.timeline.requests
        if requests[-1].stats:  # the same request went out again, which changed no decision
            requests.append(replace(requests[-1], number=len(requests) + 1, at=at, marks={}))
        _attach(stats, requests[-1])

    def _opener(self, newest: int) -> int:
        """The message that opened the turn which this one belongs to; 0 for none."""
        place = bisect_right(self._openers, newest)
        return self._openers[place - 1] if place else 0


def _entry(stored: StoredMessage, text: StoredText | None) -> Entry:
    entry = Entry(stored.number, stored.role, stored.source or stored.role, "", stored.tokens)
    if text is None:
        entry.remark = "Its text is no longer in the archive."
        return entry
    entry.text = text.readable
    if stored.parent:
        entry.remark = f"It was sent mid-turn, at the end of m{stored.parent}."
    elif stored.role is Role.RESULT and len(text.text) > stored.length:
        entry.preview_chars = stored.length
    elif "raw" in text.extra:
        entry.remark = "It has attachments or other parts that are not text."
    # Only the results of our own tools are not searchable. Where a host's tool has its name, ours has a prefix.
    if stored.source.endswith(Wording().recall) and not text.searchable:
        entry.recalled = _blocks(text.text)
    return entry


def _version(request: int, snapshot: Snapshot, entry: Entry) -> Version:
    stored = snapshot.message(entry.number)
    holder = snapshot.message(stored.parent) if stored.parent else stored
    if stored.withdrawn:
        return Version(request, Fate.WITHDRAWN, entry.tokens)
    if holder.compacted:
        return Version(request, Fate.COMPACTED, entry.tokens)
    if holder.position is None:
        return Version(request, Fate.DROPPED, entry.tokens)
    short = stored.short
    added = tuple(block for note in stored.notes for block in _note_blocks(note))
    tokens = estimate(stored.note) + (stored.tokens if short is None else MESSAGE_TOKENS + estimate(short))
    lacks_text = bool(entry.preview_chars) if short is None else len(short) < len(entry.text)
    return Version(request, Fate.SENT, tokens, short, added, lacks_text, stored.media_dropped)


def _note_blocks(note: Note) -> tuple[Block, ...]:
    if note.kind is NoteKind.EARLIER:
        return (Block("passages from earlier sessions", "Their text is not archived. `/lean show` prints it."),)
    blocks = _blocks(note.text)
    if note.kind is NoteKind.FOLDER_RULES:
        return tuple(block._replace(quotes=(message_number(note.subject.split()[0]),)) for block in blocks)
    return blocks


def _blocks(text: str) -> tuple[Block, ...]:
    """The fenced blocks of a text, each with the messages that it has passages of."""
    pieces = split_quotes(text)
    return tuple(Block(source, body, tuple(dict.fromkeys(map(int, _LABEL.findall(body))))) for source, body in pieces)


def _carried(carry: CompactedText | None) -> tuple[Block, ...]:
    texts = (carry.before, carry.after) if carry else ()
    return tuple(Block(source, body) for text in texts for source, body in split_quotes(text))


def _tools(state: State) -> tuple[OfferedTool, ...]:
    offers = state.offered | {name: offer for name, offer in state.described.items() if name not in state.offered}
    return tuple(OfferedTool(name, offer.reason, name not in state.offered) for name, offer in offers.items())


def _marks(before: State, state: State, recalled: set[int]) -> dict[Mark, str]:
    """What happened between two requests. A cache break is known only from the reply."""
    marks = {}
    if (count := state.compaction_count - before.compaction_count) > 0:
        compactions = state.compactions[-count:]
        messages = sum(compaction.messages for compaction in compactions)
        sizes = f"{compactions[0].tokens_before:,} to {compactions[-1].tokens_after:,} tokens"
        marks[Mark.COMPACTION] = f"{counted(messages, 'message')} left, {sizes}"
    known = {tool.name for tool in _tools(before)}
    loaded = [tool.name for tool in _tools(state) if tool.name not in known]
    if loaded and before.sent_parts:
        marks[Mark.LOAD] = _listed(loaded)
    if recalled:
        marks[Mark.RECALL] = f"passages of {_listed(f'm{number}' for number in sorted(recalled))}"
    return marks


def _attach(stats: RequestStats, request: Request) -> None:
    """Give a request the figures that came with its reply. Without contents, its marks follow from these alone."""
    request.stats = stats
    if not stats.break_reason:
        return
    if stats.break_reason.cause is Cause.COMPACTION:
        request.marks.setdefault(Mark.COMPACTION, "older messages or attachments made room")
    elif stats.break_reason.cause is Cause.TOOL_LOADED:
        request.marks.setdefault(Mark.LOAD, stats.break_reason.subject)
    request.marks[Mark.CACHE_BREAK] = f"{stats.fresh:,} tokens read again: {stats.cache_break}"


def _find_replies(timeline: Timeline) -> None:
    """A request's reply is the next message, unless another request went out before that came."""
    for request, following in pairwise([*timeline.requests, None]):
        if request and (following is None or following.newest > request.newest):
            after = timeline.messages[request.newest : request.newest + 1]
            request.reply = after[0].number if after and after[0].role == Role.ASSISTANT else 0


def _listed(names: Iterable[str]) -> str:
    listed = list(names)
    more = f" and {len(listed) - _MAX_NAMED:,} more" if len(listed) > _MAX_NAMED else ""
    return ", ".join(listed[:_MAX_NAMED]) + more
