"""Keeps Hermes from taking a necessary second read for a loop.

Hermes warns the model, and can end the turn, when one call gives the same result again. It does not know that the first
result has left the view. So such a result says that it is shown again, which also makes it differ.
"""

from __future__ import annotations

import json
from typing import Any

from ....core.history.results.calls import Action, purpose_of
from ....wire.values import Json, try_json
from ....wire.view import Call

_FIELD = "shown_again_after_compaction"


class RepeatedReads:
    """The reads and searches of one turn."""

    def __init__(self) -> None:
        self._compactions = 0
        self._first_seen: dict[str, int] = {}  # for each call, the number of compactions before it

    def start_turn(self) -> None:
        """Hermes forgets its counts now, too."""
        self._first_seen = {}

    def note_hidden_text(self) -> None:
        self._compactions += 1

    def marked(self, tool_name: str, arguments: Json, result: Any) -> Any:
        """The result, marked if its call was made before a compaction. Between two, a loop is still noticed."""
        call = Call("", tool_name, json.dumps(arguments, sort_keys=True, default=str))
        if purpose_of(call).action not in (Action.READ, Action.SKILL) and "search" not in tool_name:
            return result
        since = self._compactions - self._first_seen.setdefault(call.name + call.arguments, self._compactions)
        fields = try_json(result) if since and isinstance(result, str) else None
        if not isinstance(fields, dict) or fields.get("error"):
            return result
        return json.dumps({**fields, _FIELD: since}, ensure_ascii=False)
