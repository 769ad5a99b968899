"""What a conversation may ask of the program that runs it. The defaults suit a host that knows nothing more."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from ..backends.summariser import Complete
from ..core.history.earlier.source import EarlierSessions
from ..core.history.intake import MessageInspector
from ..core.prompt.skills import SkillFile
from ..core.wording import Wording
from ..wire.values import Json
from ..wire.view import Call, Tool, WireMessage


class Host(MessageInspector):
    """The library and the proxy use this as it is; the plugin knows more."""

    def toolsets(self, tools: Sequence[Tool]) -> Mapping[str, str]:
        """The toolset of each tool that the host groups."""
        return {}

    def guidance(self) -> Mapping[str, str]:
        """The exact text of the host's own blocks in the system prompt, by name."""
        return {}

    def protected_texts(self) -> Sequence[str]:
        """What the user wrote into the system prompt."""
        return ()

    def context_file(self, name: str) -> str:
        """The text on disk of the project's context file that the system prompt names so; empty if it is not known."""
        return ""

    def skill_files(self) -> Mapping[str, SkillFile]:
        """What each skill's own file says of it, by the skill's name."""
        return {}

    def secret(self, variable: str) -> str:
        return os.environ.get(variable, "")

    def without_secrets(self, text: str, is_file: bool) -> str:
        """The text with what the host takes for a secret masked."""
        return text

    def earlier_sessions(self) -> AbstractContextManager[EarlierSessions] | None:
        """A way to the same person's other sessions, where the host has them and knows who that is."""
        return None

    def lasting_pins(self) -> Sequence[str] | None:
        """The user's pins from outside this conversation; None where they cannot be read just now."""
        return ()

    def parent_words(self, window: int, wording: Wording) -> str:
        """For a subagent with this window: what the user said to its parent, quoted."""
        return ""

    def after_request(self, conversation: str, messages: Sequence[WireMessage]) -> None:
        """Hear under which name a request with these messages was archived, where the host gave none."""

    def before_compaction(self, messages: Sequence[WireMessage]) -> str:
        """Hear that some of these messages are about to leave the view, and give what should be kept of them."""
        return ""

    def read_file(self, path: str, first_line: int) -> tuple[Call, str] | None:
        """Read a file from a line on, as the model would: the call and its result. None without a way to the disk."""
        return None

    def announce(self, line: str) -> bool:
        """Show the user a passing line now. Where the host cannot, the line joins the turn's notices."""
        return False

    def announce_wait(self, line: str) -> None:
        """Show the user a line on the wait that begins now. Later it would be of no use, so a host may drop it."""

    def has_approval_gate(self) -> bool:
        """Whether the host asks the user itself, before it runs a call for which `Conversation.needs_yes` holds."""
        return False

    def is_read_only(self, tool_name: str) -> bool:
        """Whether a tool has an annotation that says so, which the host leaves out of its requests."""
        return False

    def erased_lines(self, call: Call) -> Mapping[str, int]:
        """By path, how many lines a call is known to erase by overwriting a file."""
        return {}

    def file_exists(self, path: str) -> bool | None:
        """Whether the host's tools would find a file there; None where that cannot be told."""
        return None

    def continuation(self, request: Json, reply: str) -> Complete | None:
        """A way to ask the conversation's model one more question, after this request and its reply."""
        return None

    def own_model(self) -> Complete | None:
        """A way to ask the conversation's model for a summary."""
        return None
