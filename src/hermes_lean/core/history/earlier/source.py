"""What a host has to give of one person's earlier sessions."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple, Protocol

ID_PREFIX = "past"  # before the number of an earlier message, where the model reads or writes it


class EarlierMessage(NamedTuple):
    """What the user or the assistant said in another session. A tool's output is never one."""

    number: int  # the host's; a later message has a higher one
    session: str
    day: date
    is_users: bool
    text: str  # without what the host put around it


class Excerpt(NamedTuple):
    """A stretch of such a message."""

    message: EarlierMessage
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.message.text[self.start : self.stop]

    @property
    def place(self) -> tuple[int, int, int]:
        return self.message.number, self.start, self.stop


class EarlierSessions(Protocol):
    """No method gives anything of another person's, of a deleted session, or of the current one."""

    def having(self, words: Sequence[str], limit: int, *, users_after: int | None = None) -> dict[int, bool]:
        """The numbers of the latest messages that may have all these words in some form, and which are the user's.

        With `users_after`, only the user's messages after that one.
        """

    def read(self, numbers: Collection[int]) -> list[EarlierMessage]:
        """Those of the messages that there are, oldest first."""

    def following(self, message: EarlierMessage, limit: int) -> list[EarlierMessage]:
        """The user's next messages in the same session."""
