"""What only the plugin can know about a Hermes conversation, from having watched its tools run."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...backends.summariser import Complete
from ...core.conventions import STEER, UNTRUSTED_CLOSE, is_untrusted
from ...core.wording import Wording
from ...engine.host import Host
from ...wire.view import Tool, WireMessage
from ..guidance_texts import known_guidance
from . import internals

_STEER_OPENING = "[OUT-OF-BAND USER MESSAGE"
_PREVIEW_CLOSE = "</persisted-output>"
_PREVIEW_END = re.compile(rf"{_PREVIEW_CLOSE}|\[Truncated: tool response was [\d,]+ chars[^\]]*\]")
_PREVIEW_LENGTH = 1_500
_FOLDER_HINT = re.compile(r"^\[Subdirectory context discovered: (.+)\]$", re.MULTILINE)
_APPENDED_BY_HERMES = re.compile(r"\n\n(?:<memory-context>|\[Your active task list)")


class HermesHost(Host):
    def __init__(self, home: Path, plugin_context: Any) -> None:
        self._home, self._plugin_context = home, plugin_context
        self.typed = ""  # the current turn's message, before Hermes and other plugins add to it
        self._outputs: dict[str, str] = {}

    def saw_output(self, call_id: str, output: object) -> None:
        text = output if isinstance(output, str) else "\n".join(_texts_in(output))
        self._outputs[call_id] = text if len(text) > _PREVIEW_LENGTH or _STEER_OPENING in text else ""

    def forget_outputs(self) -> None:
        self._outputs = {}

    def steer_start(self, result: WireMessage) -> int:
        """A marker counts only where Hermes put it: at the end, and absent from the tool's own output."""
        text, start = result.text, len(result.text)
        while (opening := text.rfind(_STEER_OPENING, 0, start)) >= 0:
            message = text[opening:start].rstrip()
            if not (
                STEER.fullmatch(message) and self._came_from_user(result.call_id, text[:opening].rstrip(), message)
            ):
                break
            start = opening
        return start

    def _came_from_user(self, call_id: str, before: str, message: str) -> bool:
        if not all(_file_lacks(path, _STEER_OPENING) for path in _FOLDER_HINT.findall(before)):
            return False
        if call_id in self._outputs:
            return message not in self._outputs[call_id]
        # It ran before this process did. Hermes' results are JSON or tagged, so their own end can be told.
        return before.endswith((UNTRUSTED_CLOSE, _PREVIEW_CLOSE)) or _is_json(before)

    def whole_result(self, result: WireMessage) -> str | None:
        output = self._outputs.get(result.call_id)
        if not output or len(output) <= len(result.text) or output[:200] not in result.text:
            return None
        # We saw the output before other plugins did, and one of them may have redacted it.
        if not (ends := list(_PREVIEW_END.finditer(result.text))) or internals.results_are_transformed():
            return None
        appended = result.text[ends[-1].end() : self.steer_start(result)].replace(UNTRUSTED_CLOSE, "").rstrip()
        source = re.search(r'source="([^"]*)"', result.text[:200])
        whole = output + appended
        return Wording().untrusted(source[1] if source else "", whole) if is_untrusted(result.text) else whole

    def typed_text(self, message: WireMessage) -> str:
        if self.typed and message.text.startswith(f"{self.typed}\n\n"):
            return self.typed
        return _APPENDED_BY_HERMES.split(message.text, maxsplit=1)[0]

    def toolsets(self, tools: Sequence[Tool]) -> Mapping[str, str]:
        return internals.toolsets_of(tool.name for tool in tools)

    def guidance(self) -> Mapping[str, str]:
        return known_guidance()

    def protected_texts(self) -> Sequence[str]:
        try:
            return [(self._home / "SOUL.md").read_text("utf-8", "replace").strip()]
        except OSError:
            return []

    def secret(self, variable: str) -> str:
        return internals.secret(variable)

    def own_model(self) -> Complete:
        def complete(prompt: str, tokens: int, seconds: float) -> str:
            messages = [{"role": "user", "content": prompt}]
            return str(self._plugin_context.llm.complete(messages, max_tokens=tokens, timeout=seconds).text or "")

        return complete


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


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
