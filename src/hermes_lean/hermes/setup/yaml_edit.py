"""Changing one key in YAML text and no other byte. A round-trip dump would re-indent, re-quote and re-wrap."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from ...errors import LeanError
from ..config import ABSENT, Key, lookup, updated

_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_DEFAULT_INDENT_COLUMNS = 2  # for a file that has no nested key to copy it from


class _LastKeyWins(SafeConstructor):
    """Allows a key to be repeated."""

    def check_mapping_key(self, *_: Any) -> bool:
        return True


def _parser() -> YAML:
    """A parser that reads as Hermes does: YAML 1.1, where `off` is false and a key may be repeated."""
    parser = YAML(typ="safe", pure=True)
    parser.version = (1, 1)
    parser.Constructor = _LastKeyWins
    return parser


def parse(text: str) -> Any:
    """The value that YAML text holds."""
    with warnings.catch_warnings(action="ignore"):
        return _parser().load(text)


def with_value(text: str, key: Key, value: Any) -> str:
    """`text` with `key` set, or removed for ABSENT. The result is parsed again, and refused unless that is all."""
    before = parse(text) or {}
    wanted = updated(before, key, value)
    while value is ABSENT and len(key) > 1 and lookup(wanted, key[:-1]) is ABSENT:
        key = key[:-1]
    try:
        edited = _Editor(text).edit(key, value, lookup(before, key))
        if (parse(edited) or {}) == wanted:
            return edited
    except YAMLError:
        pass
    change = "Remove it" if value is ABSENT else f"Set it to {json.dumps(value)}"
    raise LeanError(
        f"cannot change {'.'.join(key)} in config.yaml without touching other keys (is it shared through an anchor?). "
        f"{change} by hand and run this again."
    )


class _Editor:
    """Finds a key by the positions in the parser's node tree, and returns the text with that part spliced."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = next(_LINE_END.finditer(text)).group() or "\n"
        step = re.search(r"^[\w-]+:\s*?[\r\n]( +)\w", text, re.MULTILINE)
        self.step = len(step[1]) if step else _DEFAULT_INDENT_COLUMNS

    def edit(self, key: Key, value: Any, old: Any) -> str:
        """The text with `key` changed from `old` to `value`. One item more or less leaves a list's others alone."""
        node = _parser().compose(self.text)
        name_node = None
        for depth, name in enumerate(key):
            pairs = node.value if isinstance(node, MappingNode) else []
            index = max((at for at, pair in enumerate(pairs) if pair[0].value == name), default=None)
            if index is None:
                return self.text if value is ABSENT else self._add(node, name_node, updated({}, key[depth:], value))
            if value is ABSENT and depth == len(key) - 1:
                return self._remove(node, pairs, index)
            name_node, node = pairs[index]
        if isinstance(node, SequenceNode) and isinstance(value, list) and old and value:
            if value[:-1] == old:
                return self._append(node, value[-1])
            for index in range(len(old)):
                if old[:index] + old[index + 1 :] == value:
                    return self._remove(node, [(item, item) for item in node.value], index)
        return self._replace(name_node, node, value)

    def _add(self, node: Any, name_node: Any, entry: dict[str, Any]) -> str:
        if isinstance(node, MappingNode) and node.flow_style:
            return self._add_in_braces(node, entry)
        if name_node is None:
            return self._add_at_top_level(node, entry)
        if not isinstance(node, MappingNode):
            return self._replace(name_node, node, entry)
        at = self._line_end(_end(name_node))  # ahead of the first key, and of the comment that belongs to it
        return self._splice(at, at, self._block(entry, node.value[0][0].start_mark.column))

    def _add_in_braces(self, node: Any, entry: dict[str, Any]) -> str:
        pair = json.dumps(entry)[1:-1]
        if not node.value:
            return self._splice(_end(node) - 1, _end(node) - 1, pair)
        at = _end(node.value[-1][1])
        return self._splice(at, at, f", {pair}")

    def _add_at_top_level(self, node: Any, entry: dict[str, Any]) -> str:
        column = node.value[0][0].start_mark.column if isinstance(node, MappingNode) else 0
        lines = self._block(entry, column)
        document_end = re.search(r"^\.\.\.\s*\Z", self.text, re.MULTILINE)
        at = document_end.start() if document_end else len(self.text)
        if at == 0 or self.text[at - 1] in "\r\n":
            lines = lines.removeprefix(self.newline) + self.newline
        return self._splice(at, at, lines)

    def _replace(self, name_node: Any, node: Any, value: Any) -> str:
        start = self.text.find(":", _end(name_node)) + 1
        is_empty = isinstance(node, ScalarNode) and not node.value and not node.style
        end = start if is_empty else _end(node)
        line_end = self._line_end(end)
        rest = self.text[end:line_end]
        begins_line = not self.text[self._line_start(name_node) : name_node.start_mark.index].strip()
        if isinstance(value, dict) and begins_line and rest.strip()[:1] in ("", "#"):
            return self._splice(start, line_end, rest + self._block(value, name_node.start_mark.column + self.step))
        return self._splice(start, end, f" {_inline(value)}")

    def _append(self, node: Any, item: Any) -> str:
        last = node.value[-1]
        if node.flow_style:
            return self._splice(_end(last), _end(last), f", {_inline(item)}")
        at = self._line_end(_end(last))
        dash = self.text[self._line_start(last) : last.start_mark.index]
        return self._splice(at, at, self.newline + dash + _inline(item))

    def _remove(self, node: Any, pairs: Sequence[tuple[Any, Any]], index: int) -> str:
        first, last = pairs[index]
        if not node.flow_style:
            start = self._line_start(first)
            end = self._line_end(max(_end(first), _end(last)))
            return self._splice(start, next(_LINE_END.finditer(self.text, end)).end(), "")
        if index:
            return self._splice(_end(pairs[index - 1][1]), _end(last), "")
        end = pairs[1][0].start_mark.index if len(pairs) > 1 else _end(last)
        return self._splice(first.start_mark.index, end, "")

    def _block(self, mapping: dict[str, Any], column: int) -> str:
        """A mapping as indented lines, each with the line break before it."""
        text = ""
        for name, value in mapping.items():
            text += f"{self.newline}{' ' * column}{name}:"
            if isinstance(value, dict) and value:
                text += self._block(value, column + self.step)
            else:
                text += f" {_inline(value)}"
        return text

    def _line_start(self, node: Any) -> int:
        return max(self.text.rfind(mark, 0, node.start_mark.index) for mark in "\r\n") + 1

    def _line_end(self, index: int) -> int:
        return next(_LINE_END.finditer(self.text, index)).start()

    def _splice(self, start: int, end: int, new: str) -> str:
        return self.text[:start] + new + self.text[end:]


def _end(node: Any) -> int:
    """Where a node's text ends. A block collection's own end mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def _inline(value: Any) -> str:
    """A value as YAML on one line, in quotes wherever it could be read as something else."""
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    is_plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w-]*", value) and parse(value) == value
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
