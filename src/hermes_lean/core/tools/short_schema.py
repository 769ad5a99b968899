"""Short forms of a tool that keep its contract.

That is: names and types, what is required, the values that a required parameter takes, every rule and prohibition, the
parameters that make a result smaller or a call safe, and each parameter that the remaining text names.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from typing import Any

from ...wire.values import Json, as_list, as_object, as_text
from ...wire.view import Tool
from .. import data
from ..language.needs import forms
from ..language.words import spelled_out
from .gist import has, parameter_gist, tool_gist
from .provider_schema import BRANCHES, for_all_providers

_TOOL_OPENING_BYTES = 200  # about two sentences, which say what the tool does
_PARAMETER_OPENING_BYTES = 90  # about one
_MAX_PLAIN_OPTIONAL = 6  # parameters that stay for no other reason than that a call may be about them
_MAX_NAMED_LEFT_OUT = 8  # parameters that are named in the remark on what is missing
_MAX_NOTE_DEPTH = 8  # levels of a parameter of Hermes that our text for it covers
_IDENTIFIER = re.compile(r"[\w-]+")


class SchemaForm(StrEnum):
    """How much of a tool is sent. The values are stored."""

    SHORT = "short"  # short descriptions, and only the parameters that are commonly needed
    WHOLE = "whole"  # short descriptions, every parameter
    FULL = "full"  # the tool as it came


def shorten(tool: Tool, form: SchemaForm) -> Tool:
    """The tool in that form. Its description ends with a remark on what was left out."""
    if form == SchemaForm.FULL:
        return tool
    written = _written(tool)
    omitted = left_out(tool) if form == SchemaForm.SHORT else []
    notes = written.get("common", {}) | written.get("rare", {})
    kept = {name: _noted(node, notes.get(name)) for name, node in _properties(tool).items()}
    for name in omitted:
        del kept[name]
    schema = {**tool.parameters, "properties": kept}
    if form == SchemaForm.SHORT and "require" in written:
        schema["required"] = written["require"]
    parameters = for_all_providers(
        schema, tool.parameters, lambda text: text if text in notes.values() else _brief(text)
    )
    description, was_cut = (written["text"], False) if written else _description(tool)
    return replace(tool, description=f"{description} {_remark(was_cut, omitted)}".strip(), parameters=parameters)


def has_own_text(tool: Tool) -> bool:
    """Whether this is a tool of Hermes for which we have written a short text."""
    return bool(_written(tool))


def left_out(tool: Tool) -> list[str]:
    """The optional parameters that the short form lacks, since small models invent values for those they see."""
    if any(key in tool.parameters for key in (*BRANCHES, "$ref", "if", "dependentRequired", "dependencies")):
        return []  # which parameters are required depends on the call
    properties = _properties(tool)
    if written := _written(tool):
        return [name for name in properties if name not in written.get("common", {})]
    required = set(_required(tool))
    optional = {name: node for name, node in properties.items() if name not in required}
    plain = [name for name, node in optional.items() if not _is_tuning(str(name), node)]
    plain.sort(key=lambda name: not has("subject", str(name)))
    needed = [name for name, node in optional.items() if has("narrowing", str(name)) or _guards(str(name), node)]
    kept = _with_named(tool, [*required, *plain[:_MAX_PLAIN_OPTIONAL], *needed])
    return [name for name in optional if name not in kept]


def _with_named(tool: Tool, names: Iterable[str]) -> set[str]:
    """These parameters, and every other that the short texts of the tool and of those kept tell the model of."""
    properties = _properties(tool)
    kept: set[str] = set()
    pending = [*names, *_IDENTIFIER.findall(_description(tool)[0])]
    while pending:
        name = pending.pop()
        if name in properties and name not in kept:
            kept.add(name)
            node = as_object(properties[name])
            pending += _IDENTIFIER.findall(" ".join(map(_brief, _descriptions(node))))
            pending += map(as_text, as_list(node.get("enum")))  # a mode is often named after its parameter
    return kept


def _descriptions(node: Json) -> Iterator[str]:
    """The description of a parameter, and those of everything inside it."""
    pending: list[Any] = [node]
    while pending:
        value = pending.pop()
        yield as_text(as_object(value).get("description"))
        pending += [inner for inner in (*as_object(value).values(), *as_list(value)) if isinstance(inner, dict | list)]


def _description(tool: Tool) -> tuple[str, bool]:
    """The tool's own description in short, with any list that has the values of a required parameter."""
    properties = _properties(tool)
    required = _required(tool)
    words = {word for name in required for word in _word_forms(name)}
    takes_free_text = any("enum" not in as_object(properties.get(name)) for name in required)

    def lists_values(heading: str) -> bool:
        return (takes_free_text and has("list_of_values", heading)) or not words.isdisjoint(_word_forms(heading))

    return tool_gist(tool.description, _TOOL_OPENING_BYTES, lists_values)


def _word_forms(text: str) -> Iterator[str]:
    return (form for word in spelled_out(text).split() for form in forms(word))


def _brief(text: str) -> str:
    return parameter_gist(text, _PARAMETER_OPENING_BYTES)


def _remark(was_cut: bool, omitted: list[str]) -> str:
    texts = data.load("schemas")["remarks"]
    remarks = [texts["cut"]] if was_cut else []
    if omitted:
        names = [str(name) for name in omitted[:_MAX_NAMED_LEFT_OUT]]
        if len(omitted) > _MAX_NAMED_LEFT_OUT:
            names.append("…")
        remarks.append(texts["left_out"].format(names=", ".join(names)))
    return " ".join(remarks)


def _properties(tool: Tool) -> Json:
    return as_object(tool.parameters.get("properties"))


def _required(tool: Tool) -> list[str]:
    return [name for name in as_list(tool.parameters.get("required")) if isinstance(name, str)]


def _written(tool: Tool) -> Json:
    """Our own text for a tool of Hermes, if the tool has the parameters and the behaviour that the text speaks of."""
    table = data.load("schemas")
    properties = _properties(tool)
    for form in table["tools"].get(table["renamed"].get(tool.name, tool.name), ()):
        common = form.get("common", {})
        known = common | form.get("rare", {})
        if not (common.keys() <= properties.keys() and known.keys() >= set(_required(tool))):
            continue
        texts = [tool.description, *(as_text(as_object(node).get("description")) for node in properties.values())]
        if any(form.get("mark", "") in text for text in texts):
            return dict(form)
    return {}


def _noted(node: object, note: str | None) -> object:
    """The parameter with our text for it. That text covers what is inside it too."""
    if note is None or not isinstance(node, dict):
        return node
    return {**_undescribed(node, 0), "description": note}


def _undescribed(node: Any, depth: int) -> Any:
    if isinstance(node, list) and depth < _MAX_NOTE_DEPTH:
        return [_undescribed(item, depth + 1) for item in node]
    if isinstance(node, dict) and depth < _MAX_NOTE_DEPTH:
        return {
            key: value if key in ("default", "enum") else _undescribed(value, depth + 1)
            for key, value in node.items()
            if not (key == "description" and isinstance(value, str))
        }
    return node


def _is_tuning(name: str, node: object) -> bool:
    """Whether a parameter adjusts a call without changing what it is about."""
    keywords = as_object(node)
    return keywords.get("default") not in (None, "") or keywords.get("deprecated") is True or has("tuning", name)


def _guards(name: str, node: object) -> bool:
    """Whether a switch makes the call safe, or is dangerous unless it is turned off."""
    return has("safety", name) or (as_object(node).get("default") is True and has("risky", name))
