"""Reads tool calls that a model wrote as the text of its reply, where the server did not recognise them.

The calls must open the reply, after at most a short lead-in. Anything may follow them: a server stops a model only
at a call that it recognises, so the model often goes on, and makes up a result. Whether the words around a call make
it or only show it is for `mending` to judge.
"""

from __future__ import annotations

import ast
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from ...wire.values import Json, as_list, as_object, as_text
from .bridge import ARGUMENT_KEYS, NAME_KEYS, read_json

_MAX_LEAD_IN_CHARS = 200  # a sentence or two
_MAX_THINKING_CHARS = 65_536  # that are searched for the end of a <think> block
_SIGN_WITHIN_CHARS = 120  # by then a call has shown what it is, so a stream need not hold back other code for long
_MAX_CALLS = 16  # in one reply; more is a model that repeats itself

_OPENING = re.compile(r"(?:^|(?<=[:.!：。]))[ \t]*(?:```|[<{\[])|^[ \t]*[a-z][\w.-]*\(", re.MULTILINE)
_HALF_AN_OPENING = re.compile(r"(?:^|(?<=[:.!：。]))[ \t]*`{0,2}\Z|^[ \t]*[a-z][\w.-]*\Z", re.MULTILINE)
_SIGN = re.compile(
    r"""["'](?:arguments|parameters|params|args|input|function)["']\s*:|<function=|tool_call|\w\(\s*(?:\w+\s*=|\))""",
    re.IGNORECASE,
)
# Fences and tags need not match, or be closed.
_WRAPPING = re.compile(
    r"(?:[\s,]|```(?:json|xml|tool_calls?|tool_code|tool)?|\[TOOL_CALLS\]"
    r"|<[|/]{0,2}(?:tools?|(?:tool|function)[_-]?(?:calls?|use)|functions?|call|python_tag)\|?>)*+",
    re.IGNORECASE,
)
_NAMED_TAG = re.compile(r"<function=([\w.-]+)>\s*|([\w.-]+)\[ARGS\]\s*")
_PARAMETER_TAG = re.compile(r"<parameter=([\w.-]+)>\n?(.*?)\n?</parameter>\s*", re.DOTALL)
_PYTHON_CALL = re.compile(r"\[?\w[\w.]*\(")
_STRING_OR_BRACKET = re.compile(r"""("{3}|'{3}|["'])(?:\\.|(?!\1)[^\\])*+\1?|[][(){}]""", re.DOTALL)
_NOT_A_CALL = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)  # what reading other text raises
_DECODER = json.JSONDecoder(strict=False)  # models put raw line ends into strings


class WrittenCall(NamedTuple):
    name: str
    arguments: Json
    as_strings: bool = False  # the notation has no types, so "5" may stand for a number


class WrittenCalls(NamedTuple):
    """A reply that opens with calls."""

    lead_in: str
    calls: list[WrittenCall]
    sequel: str


def read(text: str) -> WrittenCalls | None:
    """The calls that a reply opens with, or None where it is anything else."""
    start = held_from(text)
    if not _SIGN.search(text, start, start + _SIGN_WITHIN_CHARS):
        return None
    calls: list[WrittenCall] = []
    position = _after_wrapping(text, start)
    with suppress(*_NOT_A_CALL):
        while position < len(text) and len(calls) <= _MAX_CALLS:
            found, end = _calls_at(text, position)
            calls += found
            position = _after_wrapping(text, end)
    return WrittenCalls(text[:start], calls, text[position:]) if 0 < len(calls) <= _MAX_CALLS else None


def held_from(text: str) -> int:
    """Where the part of a reply begins that may yet turn out to be calls. The reply may still be growing."""
    answer_start = after_thinking(text)
    answer = text[answer_start : answer_start + _MAX_LEAD_IN_CHARS + _SIGN_WITHIN_CHARS + 1]
    opening = _OPENING.search(answer) or _HALF_AN_OPENING.search(answer)
    if not opening or opening.start() > _MAX_LEAD_IN_CHARS:
        return len(text)
    body = answer[opening.start() :]
    if len(body) > _SIGN_WITHIN_CHARS and not _SIGN.search(body, 0, _SIGN_WITHIN_CHARS):
        return len(text)
    start = answer_start + opening.start()
    return start if text[:start].strip() else 0


def after_thinking(text: str) -> int:
    """Where the answer begins, in a reply whose server left the model's thinking in the text."""
    if not text[:20].lstrip().startswith("<think>"):
        return 0
    end = text.find("</think>", 0, _MAX_THINKING_CHARS)
    return len(text) if end < 0 else end + len("</think>")


def _after_wrapping(text: str, position: int) -> int:
    wrapping = _WRAPPING.match(text, position)
    return wrapping.end() if wrapping else position


def _calls_at(text: str, position: int) -> tuple[list[WrittenCall], int]:
    """The calls that start here, and where they end. Raises where none does."""
    if tag := _NAMED_TAG.match(text, position):
        return _tagged_call(tag[1] or tag[2], text, tag.end())
    if not _PYTHON_CALL.match(text, position):
        try:
            value, end = _DECODER.raw_decode(text, position)
        except ValueError:  # perhaps it has Python's quotes
            end = _after_brackets(text, position)
            value = read_json(text[position:end])
        return _json_calls(value), end
    end = _after_brackets(text, position)
    return _python_calls(text[position:end]), end


def _after_brackets(text: str, position: int) -> int:
    """Where the next bracket is closed. Brackets in Python's strings do not count."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, position):
        if not token[1]:
            depth += 1 if token[0] in "([{" else -1
            if depth <= 0:
                return token.end()
    raise ValueError("not closed")


def _tagged_call(name: str, text: str, position: int) -> tuple[list[WrittenCall], int]:
    """A name in a tag, followed by JSON or by a tag for each argument."""
    if text.startswith("{", position):
        arguments, position = _DECODER.raw_decode(text, position)
        return [WrittenCall(name, arguments)], position
    arguments = {}
    while parameter := _PARAMETER_TAG.match(text, position):
        arguments[parameter[1]] = parameter[2]
        position = parameter.end()
    return [WrittenCall(name, arguments, as_strings=True)], position


def _json_calls(value: Any) -> list[WrittenCall]:
    """One call or a list of them, each bare or as OpenAI's API writes it."""
    calls = []
    for entry in as_list(value) or as_list(as_object(value).get("tool_calls")) or [value]:
        call = as_object(as_object(entry).get("function")) or as_object(entry)
        name = next((as_text(call[key]) for key in (*NAME_KEYS, "function") if key in call), "")
        arguments = next((call[key] for key in ARGUMENT_KEYS if key in call), None)
        if isinstance(arguments, str):
            arguments = read_json(arguments)
        if not (name and isinstance(arguments, dict)) or "description" in call:  # that would be a tool's schema
            raise ValueError("not a call")
        calls.append(WrittenCall(name, arguments))
    return calls


def _python_calls(source: str) -> list[WrittenCall]:
    """`name(key=value)`, or a list of such. Values must be literals: nothing is evaluated."""
    expression = ast.parse(source, mode="eval").body
    calls = []
    for node in expression.elts if isinstance(expression, ast.List) else [expression]:
        if not isinstance(node, ast.Call) or node.args or any(keyword.arg is None for keyword in node.keywords):
            raise ValueError("not a call")
        arguments = {keyword.arg: ast.literal_eval(keyword.value) for keyword in node.keywords}
        calls.append(WrittenCall(ast.unparse(node.func), json.loads(json.dumps(arguments))))
    return calls
