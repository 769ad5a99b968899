"""Plans in the user's pause, with no new message. `engine/read_ahead.py` decides when the server reads the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.history.identity import key_of
from ...core.messages import StoredMessage
from ...core.planning import planner
from ...core.planning.waits import ReadAhead
from ...wire.values import Json
from ...wire.view import View
from .steps import Planning


class OtherHistory(Exception):
    """What a host expects to send next is not what was archived. Only a real request may change that."""


@dataclass
class PausePlanner:
    """Plans the pauses since a conversation's last request. Its fields are what the next one has to report of them."""

    ahead: ReadAhead | None = None
    compacted: int = 0  # messages that left the view
    hid_text: bool = False

    @staticmethod
    def check(view: View, stored_messages: Sequence[StoredMessage]) -> None:
        """Raise `OtherHistory` unless the history ends in the archived reply that ended the last turn."""
        last = view.messages[-1] if view.messages else None
        archived = [stored.key for stored in stored_messages[-1:]]
        if view.history_on_server or not (last and last.ends_turn and archived == [key_of(last)]):
            raise OtherHistory

    def plan(self, planning: Planning) -> tuple[Json, planner.Fitted]:
        """The request that has the server read all of the next one but the user's message, and what was done for it."""
        diff = planning.diff
        if diff.new or diff.withdrawn or diff.edited_at is not None:
            raise OtherHistory
        fitted = planning.decide(planner.plan_pause)
        self.ahead = ReadAhead.of(planning.draft)
        self.compacted += planning.compacted
        self.hid_text = self.hid_text or fitted.hid_text
        return planning.flight.wire_format.only_to_read(planning.write(planning.draft.edits(None))), fitted
