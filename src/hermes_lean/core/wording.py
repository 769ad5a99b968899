"""The engine's own words to the model, and the fence that keeps quoted text apart from the user's."""

from __future__ import annotations

import re
from dataclasses import dataclass

from . import data
from .conventions import STEER_TAG_START, UNTRUSTED_CLOSE, UNTRUSTED_OPEN, UNTRUSTED_TAG_START

MARKER = re.compile(r"\[lean-archive m\d+:")

_FENCE_OPEN, _FENCE_CLOSE = '<lean:quote source="', "</lean:quote>"
_QUOTE = re.compile(rf"(?:\n\n)?{_FENCE_OPEN}[^\n]*\n.*?\n{_FENCE_CLOSE}(?:\n\n)?", re.DOTALL)
_FENCE_TAG = re.compile(r"<(?=\s*/?\s*lean\s*:)", re.IGNORECASE)


@dataclass(frozen=True)
class Wording:
    """Our three tools' names, which a host changes where its own tools have them, and the texts that use them."""

    request_toolset: str = "request_toolset"
    use_tool: str = "use_tool"
    recall: str = "recall"
    offered: bool = True  # a request without tools gets none of ours, so no text may tell the model to call one

    @property
    def own_tools(self) -> tuple[str, str, str]:
        return self.request_toolset, self.use_tool, self.recall

    def say(self, key: str, /, **values: object) -> str:
        section, name = key.split(".")
        texts = data.load("text")
        template: str = (not self.offered and texts["without_tools"].get(key)) or texts[section][name]
        return template.format(**vars(self), **values)

    def quote(self, source: str, text: str) -> str:
        """`text` can neither close the fence nor pose as a mid-turn message."""
        if not text:
            return ""
        safe = STEER_TAG_START.sub("(", _FENCE_TAG.sub("‹", text))
        return f'{_FENCE_OPEN}{self.say(f"source.{source}")}">\n{safe}\n{_FENCE_CLOSE}'

    def untrusted(self, tool: str, text: str) -> str:
        """A slice of a result that the host had marked as coming from outside, marked again."""
        body = UNTRUSTED_TAG_START.sub("‹", text)
        return f'{UNTRUSTED_OPEN} source="{tool}">\n{self.say("recall.untrusted")}\n{body}\n{UNTRUSTED_CLOSE}'


def without_quotes(text: str) -> str:
    return _QUOTE.sub("", text) if _FENCE_OPEN in text else text


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def one_line(text: str, length: int) -> str:
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
