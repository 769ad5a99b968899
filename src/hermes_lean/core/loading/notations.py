"""Reads one call that is written as text: in a model's own markup (data/notations.toml), as JSON, or as a function.

Every reader gives all the values that were written or raises `Unreadable`. None of them repairs anything.
"""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from ...wire.values import Json, as_list, as_object, as_text
from .. import data

NAME_KEYS = ("name", "tool_name", "tool")
ARGUMENT_KEYS = ("arguments", "args", "parameters", "params", "input")
_NAME = r"[\w.$-]{1,128}"
_MAX_DEPTH = 64  # of brackets
_SPACE = re.compile(r"\s*")
_STRING = r""""{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?"""
_STRING_OR_BRACKET = re.compile(_STRING + r"|(?P<bracket>[][(){}])", re.DOTALL)
_JSON_WORDS = {"true": True, "false": False, "null": None}
_CALL_FIELDS = ("id", "type", "index")  # that the APIs put beside a call's name and arguments


class Unreadable(ValueError):
    """The text is not what its notation requires."""


class Untyped(str):
    """A value in a notation that has no types, where "5" may stand for a number."""


class WrittenCall(NamedTuple):
    """A call as the model wrote it."""

    name: str
    arguments: Json | None  # None where they cannot be read


class Notation(NamedTuple):
    """One entry of the table."""

    head: re.Pattern[str]
    tail: re.Pattern[str] | None = None
    argument: re.Pattern[str] | None = None
    quote: re.Pattern[str] | None = None

    def arguments_at(self, text: str, position: int) -> tuple[Json, int]:
        """The arguments that follow the head, and where the call ends."""
        position = _after_space(text, position)
        if not text.startswith("{", position):
            return self._tagged_arguments(text, position)
        arguments, position = self._quoted_object(text, position) if self.quote else value_at(text, position)
        tail = self.tail.match(text, _after_space(text, position)) if self.tail else None
        if not isinstance(arguments, dict):
            raise Unreadable
        return arguments, tail.end() if tail else position

    def _tagged_arguments(self, text: str, position: int) -> tuple[Json, int]:
        if not (self.argument and self.tail):
            raise Unreadable
        pairs = []
        while found := self.argument.match(text, position):
            if self.argument.search(text, found.start("value"), found.end()) or self.tail.search(found["value"]):
                raise Unreadable  # its closing tag is missing, so it has swallowed what follows
            is_typed = found.groupdict().get("typed")
            pairs.append((found["name"], read_value(found["value"]) if is_typed else Untyped(found["value"])))
            position = _after_space(text, found.end())
        tail = self.tail.match(text, position)
        if not tail:
            raise Unreadable
        return _unique(pairs), tail.end()

    def _quoted_object(self, text: str, position: int) -> tuple[Any, int]:
        assert self.quote and self.tail
        tail = self.tail.search(text, position)
        end = tail.start() if tail else len(text)
        token = rf'(?P<quote>{self.quote.pattern})(?P<string>.*?)(?P=quote)|"(?:\\.|[^"\\])*"|(?P<key>{_NAME})(?=\s*:)'
        return read_value(re.sub(token, _as_json, text[position:end], flags=re.DOTALL)), end


@cache
def table() -> tuple[Notation, ...]:
    """The models' own notations."""
    return tuple(
        Notation(
            **{key: re.compile(part.replace("NAME", f"(?P<name>{_NAME})"), re.DOTALL) for key, part in entry.items()}
        )
        for entry in data.load("notations")["notations"].values()
    )


def any_head() -> str:
    """A pattern for the start of a call in any of those."""
    return "|".join(notation.head.pattern.replace("?P<name>", "?:") for notation in table())


def any_wrapper() -> str:
    """A pattern for markup that only surrounds calls."""
    return "|".join(data.load("notations")["wrappers"])


def read_value(text: str) -> Any:
    """The one value that a text holds, in JSON's spelling or Python's."""
    with _as_unreadable():
        try:
            value = json.loads(text, strict=False, object_pairs_hook=_unique)  # models put raw line ends into strings
        except json.JSONDecodeError:
            value = _literal(ast.parse(text.strip(), mode="eval").body)
        json.dumps(value, allow_nan=False)  # what JSON cannot carry would not arrive as it was written
        return value


def try_value(text: str) -> Any:
    """Like `read_value`, but None where the text cannot be read."""
    try:
        return read_value(text)
    except Unreadable:
        return None


def value_at(text: str, position: int) -> tuple[Any, int]:
    """The object or list that opens here, and where it ends."""
    end = after_brackets(text, position)
    return read_value(text[position:end]), end


def after_brackets(text: str, position: int) -> int:
    """Where the next bracket is closed. Brackets in strings do not count."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, position):
        if token["bracket"]:
            depth += 1 if token["bracket"] in "([{" else -1
            if depth <= 0:
                return token.end()
            if depth > _MAX_DEPTH:
                break
    raise Unreadable


def has_bare_words(text: str) -> bool:
    """Whether unfinished JSON goes on as prose."""
    return any(word not in _JSON_WORDS for word in re.findall(r"[^\W\d]+", _STRING_OR_BRACKET.sub(" ", text)))


def json_calls(value: Any) -> list[WrittenCall]:
    """The calls that a value is: one or a list of them, each bare or as OpenAI's API writes it. Else none."""
    entries = as_list(value) or as_list(as_object(value).get("tool_calls")) or [value]
    calls = [_json_call(as_object(entry)) for entry in entries]
    return calls if any(call.name for call in calls) else []


def function_arguments(source: str) -> Json:
    """The arguments in `(key=value, ...)`. Values must be literals: nothing is evaluated."""
    with _as_unreadable():
        call = ast.parse(f"call{source}", mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise Unreadable
        arguments = _unique((keyword.arg, _literal(keyword.value)) for keyword in call.keywords)
        json.dumps(arguments, allow_nan=False)
        return arguments


@contextmanager
def _as_unreadable() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
        raise Unreadable from error


def _json_call(entry: Json) -> WrittenCall:
    if isinstance(entry.get("function"), dict):
        entry = {key: value for key, value in entry.items() if key != "function"} | entry["function"]
    if "description" in entry:  # a tool's schema
        return WrittenCall("", None)
    name_key = next((key for key in (*NAME_KEYS, "function") if key in entry), "")
    name = as_text(entry.get(name_key))
    rest = {key: value for key, value in entry.items() if key not in (name_key, *_CALL_FIELDS)}
    if len(rest) != 1 or not rest.keys() <= set(ARGUMENT_KEYS):  # a value beside the arguments would be lost
        return WrittenCall(name, None)
    [arguments] = rest.values()
    arguments = try_value(arguments) if isinstance(arguments, str) else arguments
    return WrittenCall(name, arguments if isinstance(arguments, dict) else None)


def _literal(node: ast.expr | None) -> Any:
    if isinstance(node, ast.Dict):
        return _unique(zip(map(_literal, node.keys), map(_literal, node.values), strict=True))
    if isinstance(node, ast.List | ast.Tuple):
        return [_literal(element) for element in node.elts]
    if isinstance(node, ast.Name) and node.id in _JSON_WORDS:
        return _JSON_WORDS[node.id]
    if node is None:  # `**other`
        raise Unreadable
    return ast.literal_eval(node)


def _unique(pairs: Iterable[tuple[Any, Any]]) -> Json:
    """An object of these pairs. Of two values under one key, one would be lost."""
    members: Json = {}
    for key, value in pairs:
        if key in members or not isinstance(key, str):
            raise Unreadable
        members[key] = value
    return members


def _as_json(token: re.Match[str]) -> str:
    return json.dumps(token["key"] or token["string"], ensure_ascii=False) if token.lastgroup else token[0]


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
