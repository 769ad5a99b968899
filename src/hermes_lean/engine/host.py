"""What a conversation may ask of the program that runs it. The defaults suit a host that knows nothing more."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from ..backends.summariser import Complete
from ..core.history.intake import MessageInspector
from ..wire.view import Tool


class Host(MessageInspector):
    def toolsets(self, tools: Sequence[Tool]) -> Mapping[str, str]:
        """The toolset of each tool that the host groups."""
        return {}

    def guidance(self) -> Mapping[str, str]:
        """The exact text of the host's own blocks in the system prompt, by name."""
        return {}

    def protected_texts(self) -> Sequence[str]:
        """What the user wrote into the system prompt."""
        return ()

    def secret(self, variable: str) -> str:
        return os.environ.get(variable, "")

    def own_model(self) -> Complete | None:
        """A way to ask the conversation's model for a summary."""
        return None
