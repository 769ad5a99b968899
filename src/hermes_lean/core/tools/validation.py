"""What is wrong with a call's arguments. Lenient: a value that the host can plainly convert is not wrong."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...wire.values import Json, as_list, as_object
from ...wire.view import Tool
from .provider_schema import MAX_DEPTH, is_dropped, properties_of, required_of, resolve, types_of

_MAX_PROBLEMS = 8  # that the model is told of at once
_MAX_STEPS = 20_000  # branches that refer to each other multiply; past this the tool judges its own arguments
_CLASSES: dict[str, Any] = {"string": str, "boolean": bool, "array": list, "object": dict, "null": type(None)}
# Keyword: (the values it bears on, whether a value passes, the words for the bound).
_BOUNDS: dict[str, tuple[Any, Any, str]] = {
    "minLength": (str, operator.ge, "have at least {} characters"),
    "maxLength": (str, operator.le, "have at most {} characters"),
    "minItems": (list, operator.ge, "have at least {} items"),
    "maxItems": (list, operator.le, "have at most {} items"),
    "minimum": (int | float, operator.ge, "be at least {}"),
    "maximum": (int | float, operator.le, "be at most {}"),
    "exclusiveMinimum": (int | float, operator.gt, "be more than {}"),
    "exclusiveMaximum": (int | float, operator.lt, "be less than {}"),
}
_UNFIT = object()


class _Problem(NamedTuple):
    text: str
    off_the_wire: bool = False  # the constraint is one that short schemas do not carry


def problems(tool: Tool, arguments: Json) -> list[str]:
    """What is wrong with the arguments, in words for the model. Empty if the call can run."""
    return [problem.text for problem in _check(tool, arguments)][:_MAX_PROBLEMS]


def bound_problems(tool: Tool, arguments: Json) -> list[str]:
    """Only the breaches of constraints that a short schema does not carry, so that no server enforced them."""
    return [problem.text for problem in _check(tool, arguments) if problem.off_the_wire][:_MAX_PROBLEMS]


def _check(tool: Tool, arguments: Json) -> list[_Problem]:
    return list(dict.fromkeys(_Checker(tool.parameters).check(tool.parameters, arguments, "", 0)))


class _Checker:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._steps = 0

    def check(self, node: object, value: Any, path: str, depth: int) -> Iterator[_Problem]:
        self._steps += 1
        if not isinstance(node, dict) or depth > MAX_DEPTH or self._steps > _MAX_STEPS:
            return
        label = path or "the arguments"
        if path and (kinds := types_of(node)):
            value = _converted(value, kinds)
            if value is _UNFIT:
                yield _Problem(f"{label} must be of type {' or '.join(kinds)}")
                return
        yield from _constraints(node, value, label)
        for part in (resolve(self._root, node.get("$ref")), *as_list(node.get("allOf"))):
            yield from self.check(part, value, path, depth + 1)
        for key in ("anyOf", "oneOf"):
            outcomes = [list(self.check(branch, value, path, depth + 1)) for branch in as_list(node.get(key))]
            yield from min(outcomes, key=_severity, default=())
        if isinstance(value, dict):
            yield from self._members(node, value, f"{path}." if path else "", depth)
        elif isinstance(value, list):
            fixed = as_list(node.get("prefixItems")) or as_list(node.get("items"))
            for place, item in enumerate(value):
                member = fixed[place] if place < len(fixed) else node.get("items")
                yield from self.check(member, item, f"{path}[{place}]", depth + 1)

    def _members(self, node: Json, value: Json, prefix: str, depth: int) -> Iterator[_Problem]:
        properties = properties_of(node)
        required = required_of(node)
        for name in required:
            if name not in value and "default" not in as_object(properties.get(name)):
                yield _Problem(f"{prefix}{name} is required")
        for name, member in value.items():
            if member is not None or name in required:  # models write null for what they leave out
                schema = properties.get(name, node.get("additionalProperties"))
                yield from self.check(schema, member, f"{prefix}{name}", depth + 1)


def _severity(found: list[_Problem]) -> tuple[int, int]:
    """Orders a union's branches by how well a value fits. A constraint that the model could not see counts last."""
    return sum(not problem.off_the_wire for problem in found), len(found)


def _constraints(node: Json, value: Any, label: str) -> Iterator[_Problem]:
    options = [node["const"]] if "const" in node else as_list(node.get("enum"))
    if options and value not in options and value is not None:
        listed = ", ".join(json.dumps(option, ensure_ascii=False, default=str) for option in options)
        yield _Problem(f"{label} must be one of {listed}", is_dropped("enum", node.get("enum")))
    for keyword, (kind, passes, words) in _BOUNDS.items():
        bound = node.get(keyword)
        if _is_number(bound) and isinstance(value, kind) and not isinstance(value, bool):
            size = len(value) if isinstance(value, str | list) else value
            if not passes(size, bound):
                yield _Problem(f"{label} must {words.format(bound)}, not {size}", is_dropped(keyword, bound))


def _converted(value: Any, kinds: list[str]) -> Any:
    """The value as one of the types: as it is, parsed from a string, written as one, or as a list of one."""
    candidates = [value]
    if isinstance(value, str):
        try:
            candidates.append(json.loads(value.lower() if value.lower() in ("true", "false") else value))
        except (ValueError, RecursionError):
            candidates.append(_UNFIT)
    elif _is_number(value):
        candidates.append(str(value))
    if value is not None:
        candidates.append([value])
    return next((candidate for candidate in candidates if any(_fits(candidate, kind) for kind in kinds)), _UNFIT)


def _fits(value: Any, kind: str) -> bool:
    if kind in _CLASSES:
        return isinstance(value, _CLASSES[kind])
    return _is_number(value) and (kind == "number" or isinstance(value, int) or value.is_integer())


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
