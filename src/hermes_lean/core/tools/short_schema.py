"""The forms in which a tool is sent.

Only a tool of Hermes that we recognise has a short form, and we wrote it. Nobody can tell by words which sentence of
another tool holds its unit or its prohibition, so that one keeps all its text, or says that it was cut.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace
from enum import StrEnum
from typing import Any

from ...wire.values import Json, as_object, as_text
from ...wire.view import Tool
from .. import data
from ..tokens import tool_tokens
from .provider_schema import BRANCHES, for_all_providers, properties_of, required_of

_CUT_TOOL_CHARS = 800  # of the description of a tool that cannot fit
_CUT_PARAMETER_CHARS = 160  # of each of its parameters'
_MAX_CUT_TOKENS = 1_200  # a tool that is still larger keeps only its required parameters
_MAX_NAMED_LEFT_OUT = 8  # parameters that are named in the remark on what is missing
_MAX_REWRITTEN_DEPTH = 16  # levels of a schema whose texts are replaced or cut


class SchemaForm(StrEnum):
    """How much of a tool is sent. The values are stored. For a tool that we do not know, the first two are the same."""

    SHORT = "short"  # our texts, and only the parameters that are commonly needed
    WHOLE = "whole"  # our texts, and every parameter
    FULL = "full"  # the tool as it came
    CUT = "cut"  # only the start of each long text


def shorten(tool: Tool, form: SchemaForm) -> Tool:
    """The tool in that form. Its description ends with a remark on what was left out."""
    if form == SchemaForm.FULL:
        return tool
    if written := _written(tool):
        return _in_our_words(tool, written, form)
    whole = replace(tool, parameters=for_all_providers(tool.parameters, tool.parameters))
    about_parameters = as_text(tool.parameters.get("description"))
    if about_parameters not in tool.description:
        whole = replace(whole, description=f"{tool.description}\n{about_parameters}".strip())
    return _cut(whole) if form == SchemaForm.CUT else whole


def has_own_text(tool: Tool) -> bool:
    """Whether this is a tool of Hermes for which we have written a short text."""
    return bool(_written(tool))


def left_out(tool: Tool) -> list[str]:
    """The optional parameters that our short form lacks, since small models invent values for those they see."""
    written = _written(tool)
    return _parameters_besides(written.get("common", {}), tool) if written else []


def _in_our_words(tool: Tool, written: Json, form: SchemaForm) -> Tool:
    notes = written.get("common", {}) | written.get("rare", {})
    noted = {name: _noted(node, notes.get(name)) for name, node in properties_of(tool.parameters).items()}
    ours = replace(tool, description=written["text"], parameters={**tool.parameters, "properties": noted})
    if form == SchemaForm.SHORT:
        ours = _without(left_out(tool), ours)
        if "require" in written:
            ours.parameters["required"] = written["require"]
    return replace(ours, parameters=for_all_providers(ours.parameters, tool.parameters))


def _cut(tool: Tool) -> Tool:
    parameters = _with_texts(tool.parameters, lambda text: _start(text, _CUT_PARAMETER_CHARS))
    cut = replace(tool, description=_start(tool.description, _CUT_TOOL_CHARS), parameters=parameters)
    if tool_tokens(cut) > _MAX_CUT_TOKENS:
        cut = _without(_parameters_besides(required_of(cut.parameters), cut), cut)
    if cut == tool:
        return tool
    return replace(cut, description=f"{cut.description}\n{data.load('schemas')['remarks']['cut']}")


def _parameters_besides(needed: Container[str], tool: Tool) -> list[str]:
    if any(key in tool.parameters for key in (*BRANCHES, "$ref", "if", "dependentRequired", "dependencies")):
        return []  # which parameters are required depends on the call
    return [name for name in properties_of(tool.parameters) if name not in needed]


def _without(omitted: list[str], tool: Tool) -> Tool:
    """The tool without these parameters, and with a remark that names them."""
    if not omitted:
        return tool
    names = [str(name) for name in omitted[:_MAX_NAMED_LEFT_OUT]]
    if len(omitted) > _MAX_NAMED_LEFT_OUT:
        names.append("…")
    remark = data.load("schemas")["remarks"]["left_out"].format(names=", ".join(names))
    kept = {name: node for name, node in properties_of(tool.parameters).items() if name not in omitted}
    return replace(tool, description=f"{tool.description} {remark}", parameters={**tool.parameters, "properties": kept})


def _start(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def _written(tool: Tool) -> Json:
    """Our own text for a tool of Hermes, if the tool has the parameters and the behaviour that the text speaks of."""
    table = data.load("schemas")
    properties = properties_of(tool.parameters)
    for form in table["tools"].get(table["renamed"].get(tool.name, tool.name), ()):
        common = form.get("common", {})
        known = common | form.get("rare", {})
        if not (common.keys() <= properties.keys() and known.keys() >= set(required_of(tool.parameters))):
            continue
        texts = [tool.description, *(as_text(as_object(node).get("description")) for node in properties.values())]
        if any(form.get("mark", "") in text for text in texts):
            return dict(form)
    return {}


def _noted(node: object, note: str | None) -> object:
    """The parameter with our text for it. That text covers what is inside it too."""
    if note is None or not isinstance(node, dict):
        return node
    return {**_with_texts(node, lambda _: ""), "description": note}


def _with_texts(node: Any, rewrite: Callable[[str], str], depth: int = 0) -> Any:
    """The schema with each description rewritten."""
    if isinstance(node, list) and depth < _MAX_REWRITTEN_DEPTH:
        return [_with_texts(item, rewrite, depth + 1) for item in node]
    if not isinstance(node, dict) or depth >= _MAX_REWRITTEN_DEPTH:
        return node
    result = {}
    for key, value in node.items():
        if key == "description" and isinstance(value, str):
            result[key] = rewrite(value)
        else:
            result[key] = value if key in ("default", "enum", "const") else _with_texts(value, rewrite, depth + 1)
    return result
