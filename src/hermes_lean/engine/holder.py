"""How much of a reply that is still being written may reach the user."""

from __future__ import annotations

from ..core.language.thoughts import after_thinking
from ..core.loading import mending, text_calls, written_calls
from ..core.planning.draft import Draft
from ..core.planning.tool_choice import current_turn

_GROWTH = 16  # held text is read again once it has grown by this part of itself, so a long call costs linear time


class Holder:
    """Follows one reply, and holds back what may be taken away once it is whole: a call, or a short denial."""

    def __init__(self, draft: Draft) -> None:
        skills = {skill.name for prompt in draft.prompts for skill in prompt.skills}
        self._names = written_calls.callable_names(draft.loader, skills)
        self._turn = current_turn(draft.messages)
        self._free = 0
        self._next_look = 0

    def free_chars(self, text: str) -> int:
        """How much of the reply so far may be shown."""
        if len(text) >= self._next_look:
            held_from = text_calls.held_from(text, self._names, self._free)
            if mending.is_held(text, self._turn):
                held_from = min(held_from, after_thinking(text))
            if text[:held_from].strip():  # blank text alone would open a message that may come to nothing
                self._free = max(self._free, held_from)
            self._next_look = len(text) + (len(text) - self._free) // _GROWTH
        return self._free
