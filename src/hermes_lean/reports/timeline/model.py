"""What each request of a conversation held. Requests and messages are both numbered from 1.

A request does not list its messages, which would take room in the square of the conversation's length. Each message
has the few versions that it went through instead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ...core.request_stats import RequestStats
from ...core.state import Part

_MIN_WINDOW_SHARE = 1 / 3  # a chart of requests that all take less leaves out the free part of the window


class Fate(StrEnum):
    """Whether a request has a message, and why not."""

    SENT = "sent"
    COMPACTED = "compacted"
    DROPPED = "no longer sent by the host"
    WITHDRAWN = "withdrawn"


class Mark(StrEnum):
    """What can happen at a request."""

    COMPACTION = "compaction"
    LOAD = "tools loaded"
    CACHE_BREAK = "cache break"
    RECALL = "recall"


class Block(NamedTuple):
    """A piece of text that we put into a request."""

    source: str  # as the model was told it; empty for words of our own
    text: str
    quotes: tuple[int, ...] = ()  # the messages that it brought back from the archive


class Version(NamedTuple):
    """What became of a message in the requests from `since` on."""

    since: int
    fate: Fate
    tokens: int
    short: str | None = None  # sent in place of its text
    added: tuple[Block, ...] = ()  # sent after it
    lacks_text: bool = False  # it was shortened, by us or by the host
    lacks_media: bool = False


@dataclass
class Entry:
    """One archived message."""

    number: int
    role: str
    author: str  # the role, or for a result its tool
    text: str  # with its calls
    tokens: int
    remark: str = ""  # how `text` differs from what the host sent
    preview_chars: int = 0  # where the host sent a preview of a result, which is not archived, in place of `text`
    recalled: tuple[Block, ...] = ()  # its text, where it is an answer of `recall`
    versions: list[Version] = field(default_factory=list)

    def version_at(self, request: int) -> Version | None:
        """None before the message was first known."""
        return next((version for version in reversed(self.versions) if version.since <= request), None)


class OfferedTool(NamedTuple):
    name: str
    why: str
    bridged: bool


class Contents(NamedTuple):
    """All that a request held besides its messages."""

    window: int
    parts: dict[Part, int]  # estimated tokens
    system: str
    tools: tuple[OfferedTool, ...]
    carried: tuple[Block, ...]


@dataclass
class Request:
    """One request to the model."""

    number: int
    at: float
    model: str
    tokens: int  # estimated
    newest: int  # the number of the newest message then
    asked: int  # and of the user's that opened the turn; 0 for none
    contents: Contents | None  # None for one of which only the figures were kept
    stats: RequestStats | None = None  # None where no reply is recorded
    reply: int = 0  # the number of the message that answered it, if that is archived
    marks: dict[Mark, str] = field(default_factory=dict)  # each with a phrase that says what happened

    @property
    def figures(self) -> str:
        """What is known of its size besides the estimate, as sentences."""
        stats = self.stats
        count = stats.prompt if stats else 0
        sentences = []
        if stats and count:
            cached = f", {stats.cached:,} of them cached" if stats.cached else ""
            sentences.append(f"The server counted {count:,}{cached}.")
        if self.contents and (window := self.contents.window):
            sentences.append(f"That is {(count or self.tokens) / window:.0%} of a window of {window:,}.")
        sentences.append(f"Without hermes-lean: about {stats.stock:,}." if stats else "No reply is recorded.")
        return " ".join(sentences)


@dataclass
class Timeline:
    """A conversation's requests and messages."""

    name: str
    requests: list[Request] = field(default_factory=list)
    messages: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what is not known

    @property
    def window(self) -> int:
        """The largest that a request had; 0 where none is known."""
        return max((request.contents.window for request in self.requests if request.contents), default=0)

    @property
    def peak(self) -> int:
        return max(request.tokens for request in self.requests)

    @property
    def fills_window(self) -> bool:
        """Whether a chart as high as the window would still show the requests' parts."""
        return self.peak >= self.window * _MIN_WINDOW_SHARE

    @property
    def summary(self) -> str:
        """The whole conversation in one line."""
        models = ", ".join(dict.fromkeys(filter(None, (request.model for request in self.requests))))
        window = f"window of {self.window:,} tokens" if self.window else ""
        sizes = f"{counted(len(self.requests), 'request')}, the largest about {self.peak:,} tokens"
        return "; ".join(filter(None, [models, window, sizes, counted(len(self.messages), "message")]))

    def messages_at(self, request: Request) -> Iterator[tuple[Entry, Version]]:
        """The messages that were known by then, oldest first, each as it then stood."""
        for entry in self.messages[: request.newest]:
            if version := entry.version_at(request.number):
                yield entry, version


def counted(count: int, noun: str) -> str:
    """Such as "1 message" or "1,200 messages"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
