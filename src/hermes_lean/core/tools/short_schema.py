"""Short forms of a tool that keep its contract: names, types, enums, defaults, what is required, and its warnings."""

from __future__ import annotations

import re
from dataclasses import replace
from enum import StrEnum
from typing import Any

from ...wire.values import Json
from ...wire.view import Tool
from .. import data
from .provider_schema import BRANCHES, for_all_providers

_TOOL_TEXT = 200
_PARAMETER_TEXT = 90
_MOST_OPTIONAL = 4
_MOST_NAMED = 8
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*#]|[A-Z]\w+:))")


class SchemaForm(StrEnum):
    SHORT = "short"  # short descriptions, and only the parameters that are commonly needed
    WHOLE = "whole"  # short descriptions, every parameter
    FULL = "full"  # the tool as it came


def shorten(tool: Tool, detail: SchemaForm) -> Tool:
    if detail == SchemaForm.FULL:
        return tool
    written = _written(tool)
    omitted = left_out(tool) if detail == SchemaForm.SHORT else []
    notes = written.get("common", {}) | written.get("rare", {})
    kept = {name: _noted(node, notes.get(name)) for name, node in _properties(tool).items() if name not in omitted}
    schema = {**tool.parameters, "properties": kept}
    parameters = for_all_providers(
        schema, tool.parameters, lambda text: text if text in notes.values() else _brief(text)
    )

    description = written.get("text") or _gist(tool.description, _TOOL_TEXT)
    if omitted:
        names = ", ".join(map(str, omitted[:_MOST_NAMED])) + (", …" if len(omitted) > _MOST_NAMED else "")
        description = f"{description} {data.load('schemas')['general']['left_out'].format(names=names)}".lstrip()
    return replace(tool, description=description, parameters=parameters)


def left_out(tool: Tool) -> list[str]:
    """The optional parameters that the short form lacks, since small models invent values for those they see."""
    if any(key in tool.parameters for key in (*BRANCHES, "$ref", "if", "dependentRequired", "dependencies")):
        return []  # which parameters are required depends on the call
    optional = {name: node for name, node in _properties(tool).items() if name not in _required(tool)}
    if written := _written(tool):
        return [name for name in optional if name not in written.get("common", {})]
    general = data.load("schemas")["general"]
    plain = [name for name, node in optional.items() if not _is_tuning(str(name), node, general["tuning"])]
    plain.sort(key=lambda name: not re.fullmatch(general["subject"], str(name), re.IGNORECASE))
    warned = [name for name, node in optional.items() if _guards(str(name), node)]
    return [name for name in optional if name not in (*plain[:_MOST_OPTIONAL], *warned)]


def _properties(tool: Tool) -> Json:
    properties = tool.parameters.get("properties")
    return properties if isinstance(properties, dict) else {}


def _required(tool: Tool) -> list[Any]:
    required = tool.parameters.get("required")
    return required if isinstance(required, list) else []


def _written(tool: Tool) -> Json:
    """Our own text for a tool of Hermes, if the tool has the parameters that the text speaks of."""
    table = data.load("schemas")
    properties = _properties(tool).keys()
    for form in table["tools"].get(table["renamed"].get(tool.name, tool.name), ()):
        common, known = form.get("common", {}), [*form.get("common", {}), *form.get("rare", {})]
        fits = common.keys() <= properties and all(name in known for name in _required(tool))
        if fits and form.get("mark", "") in tool.description:
            return dict(form)
    return {}


def _noted(node: object, note: str | None) -> object:
    """The parameter with our text for it. That text covers what is inside it too."""
    if note is None or not isinstance(node, dict):
        return node
    return {**_undescribed(node, 0), "description": note}


def _undescribed(node: Any, depth: int) -> Any:
    if isinstance(node, list) and depth < 8:
        return [_undescribed(item, depth + 1) for item in node]
    if isinstance(node, dict) and depth < 8:
        return {
            key: value if key in ("default", "enum") else _undescribed(value, depth + 1)
            for key, value in node.items()
            if not (key == "description" and isinstance(value, str))
        }
    return node


def _is_tuning(name: str, node: object, tuning: str) -> bool:
    has_default = isinstance(node, dict) and (node.get("default") not in (None, "") or node.get("deprecated") is True)
    return has_default or bool(re.fullmatch(tuning, name, re.IGNORECASE))


def _guards(name: str, node: object) -> bool:
    """A switch that makes the call safe, or one that is dangerous unless it is turned off."""
    general = data.load("schemas")["general"]
    is_on = isinstance(node, dict) and node.get("default") is True
    return bool(re.fullmatch(general["safety"], name, re.IGNORECASE) or (is_on and re.search(general["risky"], name)))


def _brief(text: str) -> str:
    return _gist(text, _PARAMETER_TEXT)


def _gist(text: str, length: int) -> str:
    """The opening sentences that fit in `length` characters, and every later one that warns."""
    general = data.load("schemas")["general"]
    sentences = [" ".join(part.split()) for part in _SENTENCE_END.split(text) if part.strip()]
    kept: list[str] = []
    room = length
    for sentence in sentences:
        room -= len(sentence.encode("utf-8", "replace"))
        if room >= 0 or re.search(general["warning"], sentence, re.IGNORECASE):
            kept.append(sentence)
        elif not kept:  # an opening sentence is worth some overrun
            kept.append(sentence if len(sentence) <= 2 * length else sentence[: 2 * length].rsplit(" ", 1)[0] + "…")
    return " ".join(dict.fromkeys(kept))
