"""Finds the calls in the text of a reply, and tells by where they stand whether the model makes or only shows them.

No word of the prose is read: it may say anything about a call, in any language.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ..language.thoughts import after_thinking
from . import notations
from .bridge import plain_name
from .notations import Unreadable, WrittenCall

_MAX_SEQUEL_CHARS = 400  # a call with prose before it and more than this after it is part of an explanation
_MAX_HEAD_CHARS = 200  # by then a call has named its tool
_MAX_OPENINGS = 256  # that are tried in one reply; with more it is data

_FENCE = r"```(?:json|xml|tool\w*)?(?![\w`+#-])"  # one that names a programming language holds code
_FENCE_MARK = re.compile(r"```+|^[ \t]*~~~+", re.MULTILINE)
# The start of a line, up to a place in a block quote, in indented code or in inline code.
_QUOTED_LINE = re.compile(r"[ \t]*>| {4}|\t|(?:[^`]*`[^`]*`)*+[^`]*`")
_JSON_HEAD = r"""(?:\[\s*)?\{\s*["']"""
_JSON_START = re.compile(_JSON_HEAD)
_JSON_NAME = re.compile(
    _JSON_HEAD + r"""(?:(?:id|type|index|function|tool_calls|arg\w+|param\w+)["'].*?["'])??"""
    r"""(?:name|tool_name|tool|function)["']\s*:\s*["'](?P<name>[^"'\s]+)["']""",
    re.DOTALL,
)
_ANY_NAME = re.compile(r"""\bname["']?\s*:\s*["']?([\w.-]+)""")
_FUNCTION_HEAD = re.compile(r"(?:\[\s*)?(?<![\w.-])(?P<name>[\w.-]{1,128}+)(?=\(\s*(?:\w+\s*=|\)))")
_ARGUMENTS_SIGN = re.compile(
    r"""["'](?:arguments|args|parameters|params|input)\\{0,8}["']|\w\((?:\s|\\n)*(?:\w+ ?=|\))"""
)
_LAST_WORD = re.compile(r"(?:\[\s*)?(?<![\w.-])([\w.-]{1,128}+)(\(\s*\w*\s*)?\Z")


class CallBlock(NamedTuple):
    """Calls with nothing between them but markup."""

    start: int
    end: int
    calls: list[WrittenCall]
    is_markup: bool  # of a model's own, and not quoted as code


class Placed(NamedTuple):
    """The block that a reply comes to."""

    block: CallBlock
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


def held_from(text: str, names: Collection[str], settled: int = 0) -> int:
    """Where the part of a growing reply begins that may yet be calls. What precedes `settled` is known to be none."""
    start = max(settled, after_thinking(text))
    block = _first_in_play(text, list(blocks_in(text, names, start, growing=True)))
    return block.start if block else _unfinished_from(text, names, start)


def blocks_in(text: str, names: Collection[str], position: int = 0, *, growing: bool = False) -> Iterator[CallBlock]:
    """The blocks from `position` on that call one of these names. In a `growing` text, a broken one is unfinished."""
    for _ in range(_MAX_OPENINGS):
        opening = _patterns().opening.search(text, position)
        if not opening:
            return
        first = opening.start("brace" if opening["brace"] else 0)
        start = _with_prelude(text, position, first)
        calls, end = _calls_from(text, first, names, growing)
        if any(plain_name(call.name) in names for call in calls) and not _is_in_fence(text, start):
            is_markup = _is_markup(text, first)
            if is_markup or growing or _ARGUMENTS_SIGN.search(text, start, end):  # a `name` alone makes no call
                yield CallBlock(start, end, calls, is_markup and not _is_quoted(text, start, first))
        position = max(end, opening.end())


def has_notation(text: str) -> bool:
    """Whether a text may hold a call, also an escaped one. A result that only echoes its own arguments does not."""
    text = text.replace('\\"', '"').replace("\\n", "\n")
    return bool(_ARGUMENTS_SIGN.search(text)) or any(notation.head.search(text) for notation in notations.table())


def _first_in_play(text: str, blocks: list[CallBlock]) -> CallBlock | None:
    """The first block that opens the answer, or that the model has not talked on long after."""
    answer_start = after_thinking(text)
    for block, next_start in zip(blocks, [*(block.start for block in blocks[1:]), len(text)], strict=False):
        if next_start - block.end <= _MAX_SEQUEL_CHARS or not text[answer_start : block.start].strip():
            return block
    return None


def _calls_from(text: str, position: int, names: Collection[str], growing: bool) -> tuple[list[WrittenCall], int]:
    """The calls that follow each other from here, and where their markup ends."""
    calls: list[WrittenCall] = []
    while position < len(text):
        try:
            found, end = _calls_at(text, position, names)
        except Unreadable:
            name = _name_of_broken(text, position, names)
            if not (name or (calls and _is_markup(text, position))):
                break
            found = [WrittenCall(name, None)]
            end = len(text) if growing else _end_of_broken(text, position)
        if found:
            calls += found
            position = end
        elif not calls:
            return [], end
        elif gap := _patterns().gap.match(text, position):
            position = gap.end()
        else:
            break
    return calls, position


def _calls_at(text: str, position: int, names: Collection[str]) -> tuple[list[WrittenCall], int]:
    """The calls that start just here, if any, and where what was read ends."""
    for notation in notations.table():
        if head := notation.head.match(text, position):
            arguments, end = notation.arguments_at(text, head.end())
            return [WrittenCall(head["name"], arguments)], end
    if (head := _FUNCTION_HEAD.match(text, position)) and plain_name(head["name"]) in names:
        end = notations.after_brackets(text, head.end())
        with suppress(Unreadable):
            return [WrittenCall(head["name"], notations.function_arguments(text[head.end() : end]))], end
        return [WrittenCall(head["name"], None)], end
    if _JSON_START.match(text, position) or text.startswith("{", position):
        value, end = notations.value_at(text, position)
        return notations.json_calls(value), end
    return [], position


def _name_of_broken(text: str, position: int, names: Collection[str]) -> str:
    """The tool that an unreadable call is for. Empty where this is no call, but other data."""
    heads = [*(notation.head for notation in notations.table()), _FUNCTION_HEAD, _JSON_NAME]
    for head in heads:
        if found := head.match(text, position, position + _MAX_HEAD_CHARS):
            return found["name"]
    later = _ANY_NAME.findall(text, position) if _is_markup(text, position) else []
    return next((name for name in later if plain_name(name) in names), "")


def _end_of_broken(text: str, position: int) -> int:
    """Where a call ends that cannot be read: at the last thing that closes one, or with the text if nothing does."""
    if ends := [closing.end() for closing in _patterns().closing.finditer(text, position)]:
        return ends[-1]
    has_words_before = _line_before(text, _with_prelude(text, 0, position)).strip()
    has_words_after = text.startswith(("{", "["), position) and notations.has_bare_words(text[position:])
    return position + 1 if has_words_before or has_words_after else len(text)


def _is_markup(text: str, position: int) -> bool:
    """Whether the call at `position` is in a model's own markup, or wrapped in it."""
    is_wrapped = _patterns().wrapper.search(text, _with_prelude(text, 0, position), position)
    return bool(is_wrapped) or any(notation.head.match(text, position) for notation in notations.table())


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
    start = plain_name(word)
    return "functions.".startswith(word) or any(name.startswith(start) for name in names)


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


def _is_quoted(text: str, start: int, first: int) -> bool:
    """Whether Markdown sets off as code or as a quotation the block at `start`, whose first call is at `first`."""
    return "```" in text[start:first] or bool(_QUOTED_LINE.match(_line_before(text, start)))


def _line_before(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 : position]


@cache
def _patterns() -> _Patterns:
    wrapper = notations.any_wrapper()
    tails = "|".join(notation.tail.pattern for notation in notations.table() if notation.tail)
    wrapped_brace = rf"(?:{wrapper})\s*(?P<brace>\{{)"
    half_a_mark = r"(?:<(?![\s\d=])[^<>\n]{0,160}|\[\s*[A-Z_]*|(?:\[\s*)?\{\s*|`+|```\w*\s*|\A\s*t(?:o(?:=.*)?)?)\Z"
    return _Patterns(
        opening=re.compile(f"{notations.any_head()}|{wrapped_brace}|{_JSON_HEAD}|{_FUNCTION_HEAD.pattern}"),
        half_an_opening=re.compile(f"{wrapper}|<[|｜]|{_JSON_HEAD}|{half_a_mark}"),
        wrapper=re.compile(wrapper),
        gap=re.compile(rf"[\s,;\]]+|{_FENCE}|{wrapper}|{tails}"),
        prelude=re.compile(rf"(?:(?:{_FENCE}|{wrapper})\s*)+\Z"),
        closing=re.compile(rf"{tails}|</(?:parameter|arg_value)>|\}}|(?=<[^>]*(?:/|end|\|>))(?:{wrapper})"),
    )
