"""Our own words to the model, and the fence that keeps quoted text apart from the user's."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from . import data
from .conventions import STEER_TAG_START, UNTRUSTED_CLOSE, UNTRUSTED_OPEN, UNTRUSTED_TAG_START

MARKER = re.compile(r"\[lean-archive m\d+:")  # starts the line that stands for text left out of a message

_TEXT_FILES = ("text", "tools_text", "recall_text")
_FENCE_OPEN = '<lean:quote source="'
_FENCE_CLOSE = "</lean:quote>"
_ASIDE_OPEN = "(Hint from the host: "
_ASIDE_CLOSE = " End of hint.)"
_IN_TAGS = rf"{_FENCE_OPEN}(?:[^<]++|<(?!/?lean:quote))*+(?<=\n){_FENCE_CLOSE}"
_IN_WORDS = "{0}(?P<aside>(?:(?!{0}|{1}).)*+){1}".format(re.escape(_ASIDE_OPEN), re.escape(_ASIDE_CLOSE))
_QUOTE = re.compile(rf"(?:\n\n)?(?:{_IN_TAGS}|{_IN_WORDS})(?:\n\n)?", re.DOTALL)
_ASIDE_MARK = re.compile(r"hint(?:(?<=\(hint)(?= from the host:)|(?<=end of hint)(?=\.\)))", re.IGNORECASE)
_FENCE_TAG_START = re.compile(r"<(?=\s*+/?\s*+lean\s*+:)", re.IGNORECASE)
# An id in brackets at the start of a line; not a row of a matrix, which goes on with another such name.
_LABEL_START = re.compile(
    r"(?<![^\n\r\v\f\x85\u2028\u2029])([^\w\n\r\[]{0,8}+)\[(?=\s?(?:m|past)\d+\b(?![^\w\]]+m\d))", re.IGNORECASE
)
_MAX_SOURCE_VALUE_CHARS = 200  # a path or a name inside a fence's source
_FILE_SOURCES = ("file", "skill", "folder_rules", "instruction")  # in which only what is surely a key is masked
# What the model asked to read of its own conversation, our own words, and the system prompt's.
_UNMASKED_SOURCES = ("archive", "hint", "section")
_MASKED_ALREADY = ("earlier", "earlier_page")  # by `earlier/quoting.py`, before they were cut


@dataclass(frozen=True)
class Wording:
    """Our three tools' names, which a host changes where its own tools have them, and the texts that use them."""

    request_toolset: str = "request_toolset"
    use_tool: str = "use_tool"
    recall: str = "recall"
    offered: bool = True  # a request without tools gets none of ours, so no text may tell the model to call one
    reaches_earlier: bool = False  # whether `recall` also searches the user's earlier sessions
    redact: Callable[[str, bool], str] | None = field(default=None, compare=False)  # the host's `without_secrets`

    @property
    def own_tools(self) -> tuple[str, str, str]:
        return self.request_toolset, self.use_tool, self.recall

    def say(self, key: str, /, **values: object) -> str:
        """The text that the data files have under "section.name", with its blanks filled in."""
        texts = _texts()
        template = texts[key] if self.offered else texts.get(f"without_tools.{key}", texts[key])
        return template.format(**vars(self), **values)

    def quote(self, source: str, text: str, /, **values: object) -> str:
        """`text` in a fence that names its source. It can neither close the fence nor pose as a mid-turn message.

        All old text that goes to the model unasked passes here, so this is where the host's secrets are masked.
        """
        if not text:
            return ""
        if self.redact and source not in (*_UNMASKED_SOURCES, *_MASKED_ALREADY):
            masked = self.redact(text, source in _FILE_SOURCES)
            text = text if masked == text else f"{masked}\n{self.say('carry.masked')}"
        safe_values = {name: one_line(str(value), _MAX_SOURCE_VALUE_CHARS) for name, value in values.items()}
        label = self.say(f"source.{source}", **safe_values).replace('"', "'").replace("<", "‹").replace(">", "›")
        return f'{_FENCE_OPEN}{without_markers(label)}">\n{without_markers(text)}\n{_FENCE_CLOSE}'

    def aside(self, text: str) -> str:
        """A hint in a fence of plain words. After one in tags, a small model tends to write its call as text."""
        return f"{_ASIDE_OPEN}{without_markers(text)}{_ASIDE_CLOSE}" if text else ""

    def untrusted(self, tool: str, text: str) -> str:
        """A slice of a result that the host had marked as coming from outside, marked again."""
        body = UNTRUSTED_TAG_START.sub("‹", text)
        return f'{UNTRUSTED_OPEN} source="{tool}">\n{self.say("recall.untrusted")}\n{body}\n{UNTRUSTED_CLOSE}'


def without_markers(text: str) -> str:
    """The text with nothing left that could pass for our fence or for the user's mid-turn message."""
    without_tags = STEER_TAG_START.sub("(", _FENCE_TAG_START.sub("‹", text))
    return _ASIDE_MARK.sub(r"‹\g<0>›", without_tags)


def without_labels(text: str) -> str:
    """The text with no line left that starts like a label of ours, such as `[m12, user]`."""
    return _LABEL_START.sub(r"\1(", text)


def without_quotes(text: str) -> str:
    """A message without the fenced blocks that we added to it."""
    return _QUOTE.sub("", text) if _FENCE_OPEN in text or _ASIDE_OPEN in text else text


def split_quotes(text: str) -> list[tuple[str, str]]:
    """The source and the text of each fenced block. What stands between them comes with an empty source."""
    pieces = []
    position = 0
    for block in _QUOTE.finditer(text):
        pieces += [("", text[position : block.start()].strip()), _source_and_text(block)]
        position = block.end()
    pieces.append(("", text[position:].strip()))
    return [(source, body) for source, body in pieces if body]


def paragraphs(*texts: str) -> str:
    """Those of the texts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, texts))


def one_line(text: str, length: int) -> str:
    """The text on a single line of at most `length` characters."""
    line = " ".join(text.split(maxsplit=length)[:length])
    return line if len(line) <= length else f"{line[: length - 1]}…"


def without_middle(line: str, length: int) -> str:
    """The two ends of a line that is too long. The second starts with a whole word, as a key is known by its start."""
    if len(line) <= length:
        return line
    return f"{line[: length // 2]}… {line[-length // 2 :].partition(' ')[2]}".rstrip()


def _source_and_text(block: re.Match[str]) -> tuple[str, str]:
    if block["aside"] is not None:
        return _texts()["source.hint"], block["aside"]
    source, _, body = block[0].strip().removeprefix(_FENCE_OPEN).removesuffix(_FENCE_CLOSE).partition('">\n')
    return source, body.removesuffix("\n")


@cache
def _texts() -> dict[str, str]:
    texts = {}
    for file in _TEXT_FILES:
        for section, entries in data.load(file).items():
            texts.update({f"{section}.{name}": text for name, text in entries.items()})
    return texts
