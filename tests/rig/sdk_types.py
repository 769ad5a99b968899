"""Checks a request against the request types of the official SDKs, and builds examples from those types.

The types are TypedDicts, which the SDKs themselves never check. pydantic would take seconds to compile them, and looks
into an `Iterable` only when it is read.
"""

import importlib
import json
import types
import typing
from functools import cache, lru_cache

from typing_extensions import get_type_hints, is_typeddict

from .request import ANTHROPIC, CHAT, RESPONSES

_MODULES = {
    CHAT: ("openai.types.chat.completion_create_params", "CompletionCreateParamsBase"),
    ANTHROPIC: ("anthropic.types.beta.message_create_params", "MessageCreateParamsBase"),
    RESPONSES: ("openai.types.responses.response_create_params", "ResponseCreateParamsBase"),
}
_OPTIONAL_IN_PRACTICE = ("annotations",)  # Hermes replays the model's text without them
_PLAIN_EXAMPLES = {str: "text", int: 1, float: 1.0, bool: True, object: {}}


def request_type(api_mode):
    module, name = _MODULES[api_mode]
    return getattr(importlib.import_module(module), name)


def type_problems(body, api_mode):
    """Where a request departs from its type. Chat servers and the top level of any request may have more fields."""
    found = []
    for key, (_, required) in fields(request_type(api_mode)).items():
        if key not in body:
            found += [f"{key} is missing"] * required
            continue
        # Requests repeat their messages and tools, so each is checked alone and only once.
        values = [[item] for item in body[key]] if isinstance(body[key], list) else [body[key]]
        for value in values:
            found += _field_problems(api_mode, key, json.dumps(value))
    return found


@lru_cache(maxsize=4_096)
def _field_problems(api_mode, key, text):
    kind, _ = fields(request_type(api_mode))[key]
    return _problems(json.loads(text), kind, key, closed=api_mode != CHAT)


@cache
def fields(typed_dict):
    """Name -> (type, whether it is required)."""
    marked = get_type_hints(typed_dict, include_extras=True)
    return {
        name: (kind, typing.get_origin(marked[name]) is typing.Required)
        for name, kind in get_type_hints(typed_dict).items()
    }


def _members(kind):
    """The types of a union, or else the type alone."""
    return typing.get_args(kind) if typing.get_origin(kind) in (typing.Union, types.UnionType) else (kind,)


def listed_types(typed_dict, field):
    """The TypedDicts that the list in a field may hold."""
    lists = filter(_is_list, _members(fields(typed_dict)[field][0])) if field in fields(typed_dict) else ()
    return [kind for one in lists for kind in _members(typing.get_args(one)[0]) if is_typeddict(kind)]


def example(kind):
    """A value of this type, with its required fields and its `type`."""
    kind = _members(kind)[0]
    if is_typeddict(kind):
        return {name: example(inner) for name, (inner, required) in fields(kind).items() if required or name == "type"}
    if typing.get_origin(kind) is typing.Literal:
        return typing.get_args(kind)[0]
    return [example(typing.get_args(kind)[0])] if _is_list(kind) else _PLAIN_EXAMPLES.get(kind, {})


def _is_list(kind):
    return typing.get_origin(kind) not in (None, dict, typing.Literal, typing.Union, types.UnionType)


def _problems(value, kind, path, *, closed):
    options = _members(kind)
    if len(options) > 1:
        return _union_problems(value, options, path, closed=closed)
    if is_typeddict(kind) and isinstance(value, dict):
        return _object_problems(value, kind, path, closed=closed)
    if _is_list(kind) and isinstance(value, list):
        return [
            problem
            for item in value
            for problem in _problems(item, typing.get_args(kind)[0], f"{path}[]", closed=closed)
        ]
    return [] if _is_plain_match(value, kind) else [f"{path} cannot be {json.dumps(value)[:80]}"]


def _union_problems(value, options, path, *, closed):
    """Nothing if one option fits, else the problems of the nearest."""
    attempts = []
    for option in options:
        found = _problems(value, option, path, closed=closed)
        if not found:
            return []
        attempts.append(found)
    other_kind = tuple(f"{path}{field} cannot be" for field in ("", ".type", ".role"))
    return min(attempts, key=lambda found: (any(problem.startswith(other_kind) for problem in found), len(found)))


def _object_problems(value, kind, path, *, closed):
    known = fields(kind)
    found = [f"{path}.{name} is unknown" for name in value if closed and name not in known]
    for name, (inner, required) in known.items():
        if name in value:
            found += _problems(value[name], inner, f"{path}.{name}", closed=closed)
        elif required and name not in _OPTIONAL_IN_PRACTICE:
            found.append(f"{path}.{name} is missing")
    return found


def _is_plain_match(value, kind):
    origin = typing.get_origin(kind)
    if origin is typing.Literal:
        return value in typing.get_args(kind)
    if is_typeddict(kind) or _is_list(kind):
        return False
    return isinstance(value, int | float if kind is float else origin or kind)
