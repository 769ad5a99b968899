"""What only the plugin can know of a Hermes conversation, from having watched its tools run, and can ask of Hermes."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ...backends.summariser import Complete
from ...core.conventions import (
    FOLDER_RULES_LINE,
    PREVIEW_CLOSE,
    PREVIEW_END,
    SAVED_COPY_LINE,
    STEER,
    STEER_OPEN,
    UNTRUSTED_CLOSE,
    is_untrusted,
)
from ...core.history.earlier.source import EarlierSessions
from ...core.history.results.body import body_of, file_lines
from ...core.language.thoughts import without_thoughts
from ...core.messages import Fact
from ...core.prompt.skills import SkillFile
from ...core.wording import Wording, paragraphs
from ...engine.host import Host
from ...terminal_text import printable
from ...wire.chat.plain import chat_message
from ...wire.values import Json, try_json
from ...wire.view import Call, Tool, WireMessage
from .. import redaction
from ..guidance_texts import known_guidance
from . import approvals, connectors, internals, notices
from .files.file_reader import FileReader
from .files.overwrites import UnreadFiles, erased_lines
from .files.repeated_reads import RepeatedReads
from .files.shell_watch import ShellWatch
from .files.skill_files import read_skill_files
from .ties.session_ties import Ties

_OWN_SCREENS = ("cli", "tui", "desktop")
_PREVIEW_CHARS = 1_500  # Hermes keeps this much of a result that it moves to a file
_OPENING_CHARS = 200  # of an output are enough to recognise it in its preview
_SOURCE = re.compile(r'source="([^"]*)"')


class HermesHost(Host):
    """One for each session. The middleware keeps its fields up to date."""

    def __init__(self, home: Path, plugin_context: Any) -> None:
        self._home = home
        self._plugin_context = plugin_context
        self._outputs: dict[str, str] = {}  # by call id, since the last request; empty for a short, plain one
        self.session_id = ""  # Hermes' own
        self.task_id = ""  # under which Hermes keeps the working directory
        self.typed = ""  # the current turn's message, before Hermes and other plugins add to it
        self.ties = Ties()
        self.file_reader = FileReader()
        self.repeated_reads = RepeatedReads()
        self.shell_watch = ShellWatch()
        self.unread_files = UnreadFiles()

    def saw_output(self, call_id: str, output: object) -> None:
        """Note a tool's output as the tool gave it, before Hermes cuts it or appends to it."""
        text = output if isinstance(output, str) else "\n".join(_texts_in(output))
        self._outputs[call_id] = text if len(text) > _PREVIEW_CHARS or STEER_OPEN in text else ""

    def forget_outputs(self) -> None:
        self._outputs = {}
        self.file_reader.forget_calls()
        self.shell_watch.facts = {}

    def steer_start(self, result: WireMessage) -> int:
        """A marker counts only where Hermes put it: at the end, and absent from the tool's own output."""
        text = result.text
        start = len(text)
        while (opening := text.rfind(STEER_OPEN, 0, start)) >= 0:
            steer = text[opening:start].rstrip()
            if not STEER.fullmatch(steer) or not self._came_from_user(result.call_id, text[:opening].rstrip(), steer):
                break
            start = opening
        return start

    def whole_result(self, result: WireMessage) -> str | None:
        output = self._outputs.get(result.call_id)
        if not output or len(output) <= len(result.text) or output[:_OPENING_CHARS] not in result.text:
            return None
        preview_ends = list(PREVIEW_END.finditer(result.text))
        # We saw the output before other plugins did, and one of them may have redacted it.
        if not preview_ends or internals.results_are_transformed():
            return None
        appended = result.text[preview_ends[-1].end() : self.steer_start(result)]
        whole = output + appended.replace(UNTRUSTED_CLOSE, "").rstrip()
        if not is_untrusted(result.text):
            return whole if whole != output else paragraphs(output, self._rules_in_saved_copy(result.text, output))
        source = _SOURCE.search(result.text, 0, _OPENING_CHARS)
        return Wording().untrusted(source[1] if source else "", whole)

    def observed(self, result: WireMessage) -> list[Fact]:
        return self.shell_watch.facts.get(result.call_id, [])

    def folder_of(self, result: WireMessage) -> str:
        return self.file_reader.folder_of(result.call_id)

    def read_file(self, path: str, first_line: int) -> tuple[Call, str] | None:
        return None if internals.in_side_run() else self.file_reader.read(self.session_id, path, first_line)

    def typed_text(self, message: WireMessage) -> str:
        return self.typed if self.typed and message.text.startswith(f"{self.typed}\n\n") else message.text

    def stored_reply(self, text: str) -> str:
        return redaction.as_stored(without_thoughts(text).strip())

    def without_secrets(self, text: str, is_file: bool) -> str:
        return redaction.without_secrets(text, is_file)

    def toolsets(self, tools: Sequence[Tool]) -> Mapping[str, str]:
        return internals.toolsets_of(tool.name for tool in tools if not connectors.is_hermes_own(tool))

    def guidance(self) -> Mapping[str, str]:
        return known_guidance()

    def protected_texts(self) -> Sequence[str]:
        try:
            return [(self._home / "SOUL.md").read_text("utf-8", "replace").strip()]
        except OSError:
            return []

    def context_file(self, name: str) -> str:
        file = internals.local_file(name, self.task_id) or Path(os.environ.get("TERMINAL_CWD", ""), name)
        try:
            return file.read_text("utf-8") if file.is_file() else ""
        except (OSError, ValueError):
            return ""

    def skill_files(self) -> Mapping[str, SkillFile]:
        return read_skill_files()

    def secret(self, variable: str) -> str:
        return internals.secret(variable)

    def earlier_sessions(self) -> AbstractContextManager[EarlierSessions] | None:
        return self.ties.reach.open() if self.ties.reach else None

    def lasting_pins(self) -> Sequence[str] | None:
        return self.ties.briefing.pins if self.ties.briefing else self.ties.pins

    def parent_words(self, window: int, wording: Wording) -> str:
        return self.ties.briefing.words(window, wording) if self.ties.briefing else ""

    def before_compaction(self, messages: Sequence[WireMessage]) -> str:
        """Give the memory provider its turn, which Hermes itself does only when it rewrites its own history."""
        if internals.in_side_run():
            return ""
        return internals.memory_before_compaction(
            self.session_id, lambda: [chat_message(wire, "system") for wire in messages]
        )

    def announce(self, line: str) -> bool:
        """Shown in the CLI and the TUI. Anywhere else it would become a part of the answer, so it is only logged."""
        self.announce_wait(f"{line} /lean show has the text.")
        return True

    def announce_wait(self, line: str) -> None:
        if not internals.in_side_run():
            self.show_status(f"hermes-lean: {line}")

    def show_status(self, text: str) -> None:
        """Shows a passing line on Hermes' own screens, and in no messaging chat."""
        on_screen = getattr(internals.calling_agent(self.session_id), "platform", None) in _OWN_SCREENS
        if not (on_screen and notices.post(self._plugin_context, printable(text))):
            internals.show_status(self.session_id, text)

    def has_approval_gate(self) -> bool:
        return approvals.is_available()

    def is_read_only(self, tool_name: str) -> bool:
        return approvals.is_read_only_mcp_tool(tool_name)

    def erased_lines(self, call: Call) -> Mapping[str, int]:
        return erased_lines(call, self.task_id)

    def file_exists(self, path: str) -> bool | None:
        file = internals.local_file(path, self.task_id)
        return os.path.exists(file) if file else None  # noqa: PTH110 - `Path.exists` raises for a name that is too long

    def own_model(self) -> Complete:
        def complete(prompt: str, tokens: int, seconds: float) -> str:
            messages = [{"role": "user", "content": prompt}]
            return str(self._plugin_context.llm.complete(messages, max_tokens=tokens, timeout=seconds).text or "")

        return complete

    def continuation(self, request: Json, reply: str) -> Complete | None:
        client = internals.chat_client(self.session_id)
        if client is None:
            return None
        cap_name = "max_completion_tokens" if "max_completion_tokens" in request else "max_tokens"
        fields = {name: value for name, value in request.items() if name not in ("stream", "stream_options")}
        if request.get("tools"):
            fields["tool_choice"] = "none"  # the tools themselves stay, since they are at the start of the prefix

        def complete(prompt: str, tokens: int, seconds: float) -> str:
            added = [{"role": "assistant", "content": reply}, {"role": "user", "content": prompt}]
            changes = {"messages": [*request["messages"], *added], cap_name: tokens, "timeout": seconds}
            return str(client.chat.completions.create(**(fields | changes)).choices[0].message.content or "")

        return complete

    def _rules_in_saved_copy(self, preview: str, output: str) -> str:
        """Where a round's results are too long together, Hermes moves one to a file with the rules that it appended."""
        saved = SAVED_COPY_LINE.search(preview.partition("\n\n")[0])
        first_line = output.count("\n") + 2  # after all that the tool wrote
        read = self.read_file(saved[1], first_line) if saved else None
        lines = file_lines(body_of(read[1]).text, first_line) if read else []
        appended = "\n".join(text for number, text in lines if number >= first_line)
        rules = FOLDER_RULES_LINE.search(appended)
        return appended[rules.start() :].rstrip() if rules else ""

    def _came_from_user(self, call_id: str, before: str, steer: str) -> bool:
        if not all(_file_lacks(path, STEER_OPEN) for path in FOLDER_RULES_LINE.findall(before)):
            return False
        if call_id in self._outputs:
            return steer not in self._outputs[call_id]
        # It ran before this process did. Hermes' results are JSON or tagged, so their own end can be told.
        return before.endswith((UNTRUSTED_CLOSE, PREVIEW_CLOSE)) or isinstance(try_json(before), dict)


def _texts_in(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for inner in value for text in _texts_in(inner)]
    return [value] if isinstance(value, str) and not value.startswith("data:") else []


def _file_lacks(written_path: str, text: str) -> bool:
    """Hermes appends a folder's AGENTS.md to a result after we have seen it, so that file could end in a marker."""
    try:
        return text not in Path(os.environ.get("TERMINAL_CWD", ""), Path(written_path).expanduser()).read_text("utf-8")
    except (OSError, ValueError, RuntimeError):
        return False
