"""Finds the calls in the text of a reply, and tells by where they stand whether the model makes or only shows them.

No word of the prose is read: it may say anything about a call, in any language.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from . import notations
from .bridge import plain_name
from .notations import Unreadable, WrittenCall

_MAX_SEQUEL_CHARS = 400  # a call with prose before it and more than this after it is part of an explanation
_MAX_HEAD_CHARS = 200  # by then a call has named its tool
_MAX_OPENINGS = 256  # that are tried in one reply; with more it is data

_FENCE = r"```(?:json|xml|tool\w*)?(?![\w`+#-])"  # one that names a programming language holds code
_FENCE_MARK = re.compile(r"```+|^[ \t]*~~~+", re.MULTILINE)
_QUOTED_LINE = re.compile(r"[ \t]*>|(?:[^`]*`[^`]*`)*[^`]*`[^`]*\Z")  # up to a place in a block quote or inline code
_JSON_HEAD = r"""(?:\[\s*)?\{\s*["']"""
_JSON_START = re.compile(_JSON_HEAD)
_JSON_NAME = re.compile(
    _JSON_HEAD + r"""(?:(?:id|type|index|function|tool_calls|arg\w+|param\w+)["'].*?["'])??"""
    r"""(?:name|tool_name|tool|function)["']\s*:\s*["']([^"'\s]+)["']""",
    re.DOTALL,
)
_FUNCTION_HEAD = re.compile(r"(?:\[\s*)?(?<![\w.-])([\w.-]{1,128}+)(?=\(\s*(?:\w+\s*=|\)))")
_ARGUMENTS_SIGN = re.compile(
    r"""["'](?:arguments|args|parameters|params|input)\\{0,8}["']|\w\((?:\s|\\n)*(?:\w+ ?=|\))"""
)
_LAST_WORD = re.compile(r"(?:\[\s*)?(?<![\w.-])([\w.-]{1,128}+)(\(\s*\w*\s*)?\Z")


class Block(NamedTuple):
    """Calls with nothing between them but markup."""

    start: int
    end: int
    calls: list[WrittenCall]
    is_markup: bool  # of a model's own, and not quoted as code


class Placed(NamedTuple):
    """The block that a reply comes to."""

    block: Block
    is_own: bool  # the model makes these calls; else it only shows them


class _Patterns(NamedTuple):
    opening: re.Pattern[str]
    half_an_opening: re.Pattern[str]
    wrapper: re.Pattern[str]
    gap: re.Pattern[str]  # one piece of what may stand between two calls
    prelude: re.Pattern[str]  # all that may stand before the first, up to the end of a text
    closing: re.Pattern[str]


def read(text: str, names: Collection[str]) -> Placed | None:
    """The calls in a reply, of which one at least has one of these names. None where it is only prose."""
    answer_start = after_thinking(text)
    blocks = list(blocks_in(text, names, answer_start))
    if not blocks:
        return None
    *earlier, last = blocks
    is_all = not text[answer_start : last.start].strip()
    # Where prose parts two calls in markup, the last one may rest on the first and must not be made alone.
    if last.end == len(text) and (is_all or (last.is_markup and not any(block.is_markup for block in earlier))):
        return Placed(last, is_own=True)
    shown = _first_in_play(text, blocks)
    return Placed(shown, is_own=False) if shown else None


def held_from(text: str, names: Collection[str] = (), settled: int = 0) -> int:
    """Where the part of a growing reply begins that may yet be calls. What precedes `settled` is known to be none."""
    start = max(settled, after_thinking(text))
    block = _first_in_play(text, list(blocks_in(text, names, start, growing=True)))
    return block.start if block else _unfinished_from(text, names, start)


def after_thinking(text: str) -> int:
    """Where the answer begins, in a reply whose server left the model's thinking in the text."""
    if not text[:20].lstrip().startswith("<think>"):
        return 0
    end = text.find("</think>")
    return len(text) if end < 0 else end + len("</think>")


def blocks_in(text: str, names: Collection[str], position: int = 0, *, growing: bool = False) -> Iterator[Block]:
    """The blocks from `position` on that call one of these names. In a `growing` text, a broken one is unfinished."""
    for _ in range(_MAX_OPENINGS):
        opening = _patterns().opening.search(text, position)
        if not opening:
            return
        start = _with_prelude(text, position, opening.start())
        calls, end, has_markup = _calls_from(text, opening.start(), names, growing)
        if not _is_in_fence(text, start) and any(plain_name(call.name) in names for call in calls):
            is_quoted = "```" in text[start : opening.start()] or _is_quoted(text, opening.start())
            has_markup = has_markup or bool(_patterns().wrapper.search(text, start, opening.start()))
            if has_markup or growing or _ARGUMENTS_SIGN.search(text, start, end):  # a `name` alone makes no call
                yield Block(start, end, calls, has_markup and not is_quoted)
        position = max(end, opening.end())


def has_notation(text: str) -> bool:
    """Whether a text may hold a call, also an escaped one. A result that only echoes its own arguments does not."""
    text = text.replace('\\"', '"').replace("\\n", "\n")
    return bool(_ARGUMENTS_SIGN.search(text)) or any(notation.head.search(text) for notation in notations.table())


def _first_in_play(text: str, blocks: list[Block]) -> Block | None:
    """The first block that opens the answer, or that the model has not talked on long after."""
    answer_start = after_thinking(text)
    for block, next_start in zip(blocks, [*(block.start for block in blocks[1:]), len(text)], strict=False):
        if next_start - block.end <= _MAX_SEQUEL_CHARS or not text[answer_start : block.start].strip():
            return block
    return None


def _calls_from(text: str, position: int, names: Collection[str], growing: bool) -> tuple[list[WrittenCall], int, bool]:
    """The calls that follow each other from here, where their markup ends, and whether it is a model's own."""
    has_markup = any(notation.head.match(text, position) for notation in notations.table())
    calls: list[WrittenCall] = []
    while position < len(text):
        found, end = _calls_at(text, position, names, growing)
        if found:
            calls += found
            position = end
        elif not calls:
            return [], end, False
        elif gap := _patterns().gap.match(text, position):
            position = gap.end()
        else:
            break
    return calls, position, has_markup


def _calls_at(text: str, position: int, names: Collection[str], growing: bool) -> tuple[list[WrittenCall], int]:
    """The calls that start just here, if any, and where what was read ends."""
    name = ""
    try:
        for notation in notations.table():
            if head := notation.head.match(text, position):
                name = head["name"]
                arguments, end = notation.arguments_at(text, head.end())
                return [WrittenCall(name, arguments)], end
        if (head := _FUNCTION_HEAD.match(text, position)) and plain_name(head[1]) in names:
            name = head[1]
            end = notations.after_brackets(text, head.end())
            with suppress(Unreadable):
                return [WrittenCall(name, notations.function_arguments(text[head.end() : end]))], end
            return [WrittenCall(name, None)], end
        if _JSON_START.match(text, position):
            head = _JSON_NAME.match(text, position, position + _MAX_HEAD_CHARS)
            name = head[1] if head else ""
            value, end = notations.value_at(text, position)
            return notations.json_calls(value), end
    except Unreadable:
        if name:
            return [WrittenCall(name, None)], len(text) if growing else _end_of_broken(text, position)
    return [], position


def _end_of_broken(text: str, position: int) -> int:
    """Where a call ends that cannot be read: at the last thing that closes one. Without any, it was never finished."""
    ends = [closing.end() for closing in _patterns().closing.finditer(text, position)]
    is_mentioned = _line_before(text, _with_prelude(text, 0, position)).strip()
    return max(ends, default=position + 1 if is_mentioned else len(text))


def _unfinished_from(text: str, names: Collection[str], start: int) -> int:
    """Where the end of a text may be the start of a call that has not named its tool yet."""
    near_end = max(start, len(text) - _MAX_HEAD_CHARS)
    halves = _patterns().half_an_opening.finditer(text, near_end)
    places = [found.start() for found in halves if not _is_closed_json(text, found.start())]
    word = _LAST_WORD.search(text, near_end)
    if word and (plain_name(word[1]) in names if word[2] else _may_grow_into(word[1], names)):
        places.append(word.start())
    starts = sorted(_with_prelude(text, start, place) for place in places)
    return next((place for place in starts if not _is_in_fence(text, place)), len(text))


def _is_closed_json(text: str, position: int) -> bool:
    with suppress(Unreadable):
        return bool(_JSON_START.match(text, position) and notations.after_brackets(text, position))
    return False


def _may_grow_into(word: str, names: Collection[str]) -> bool:
    return "functions.".startswith(word) or any(name.startswith(plain_name(word)) for name in names)


def _with_prelude(text: str, earliest: int, position: int) -> int:
    """Where the markup and the fence begin that open the call at `position`."""
    prelude = _patterns().prelude.search(text, max(earliest, position - _MAX_HEAD_CHARS), position)
    start = prelude.start() if prelude else position
    if text.startswith("```", start) and _is_in_fence(text, start):  # it closes the code before
        return _with_prelude(text, start + len("```"), position) if start < position else position
    return start


def _is_in_fence(text: str, position: int) -> bool:
    """Whether a code fence is open here. Only a mark that is as long as the opening one closes it."""
    opening = ""
    for mark in (found.strip() for found in _FENCE_MARK.findall(text, 0, position)):
        if not opening:
            opening = mark
        elif mark.startswith(opening):
            opening = ""
    return bool(opening)


def _is_quoted(text: str, position: int) -> bool:
    return bool(_QUOTED_LINE.match(_line_before(text, position)))


def _line_before(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 : position]


@cache
def _patterns() -> _Patterns:
    wrapper = notations.any_wrapper()
    tails = "|".join(notation.tail.pattern for notation in notations.table() if notation.tail)
    half_a_mark = r"(?:<(?![\s\d=])[^<>\n]{0,160}|\[\s*[A-Z_]*|(?:\[\s*)?\{\s*|`+|```\w*\s*|\A\s*t(?:o(?:=.*)?)?)\Z"
    return _Patterns(
        opening=re.compile(f"{notations.any_head()}|{_JSON_HEAD}|{_FUNCTION_HEAD.pattern}"),
        half_an_opening=re.compile(f"{wrapper}|<[|｜]|{_JSON_HEAD}|{half_a_mark}"),
        wrapper=re.compile(wrapper),
        gap=re.compile(rf"[\s,;\]]+|{_FENCE}|{wrapper}|{tails}"),
        prelude=re.compile(rf"(?:(?:{_FENCE}|{wrapper})\s*)+\Z"),
        closing=re.compile(rf"{tails}|</(?:parameter|arg_value)>|\}}|(?=<[^>]*(?:/|end|\|>))(?:{wrapper})"),
    )
