"""The steps that planning a request and planning a pause have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ...core.history.matching import HistoryDiff
from ...core.planning.draft import Draft
from ...core.planning.effects import Effects
from ...core.planning.planner import Fitted
from ...core.prompt.skills import SkillIndex
from ...wire.values import Json
from ...wire.view import Edits
from ..in_flight import InFlight
from .effects import RequestEffects

Decided = TypeVar("Decided", bound=Fitted)


@dataclass
class Planning:
    """One request of the host's, with its new messages taken in. Call `decide` once, then `write`."""

    draft: Draft
    diff: HistoryDiff
    flight: InFlight
    effects: RequestEffects
    compacted: int = 0  # messages that `decide` took out of view

    def decide(self, plan: Callable[[Draft, HistoryDiff, SkillIndex, Effects], Decided]) -> Decided:
        """Have one of the planner's functions make its decisions."""
        visible = len(self.draft.visible())
        with self.effects.store.falling_back_on(self.draft.messages):
            decided = plan(self.draft, self.diff, self.flight.index.skills, self.effects)
        if self.effects.store.last_error:  # a text may have been missing, and the next compaction must read it again
            self.effects.lasting.clear()
        self.compacted = max(visible - len(self.draft.visible()), 0)
        return decided

    def write(self, edits: Edits) -> Json:
        """The host's request with these changes."""
        return self.flight.wire_format.write(self.effects.request, self.draft.view, edits)
