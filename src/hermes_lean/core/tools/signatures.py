"""A tool as a typed Python function: the name that `hermes_tools` gives it, and its parameters."""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ...wire.values import Json, as_list, as_object
from ...wire.view import Tool
from .provider_schema import properties_of, required_of, resolve

# What `hermes_tools` holds besides tools. The last three are Hermes' own helpers.
_MODULE_NAMES = {"Any", "Literal", "ToolError", "call_tool", "load_result", "json_parse", "retry", "shell_quote"}
_STUB_NAMES = {"_invoke", "_given", "__debug__"}
_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "dict", "null": "None"}
_MAX_DEPTH = 4  # levels of a type; what lies deeper is `Any`
_MAX_LITERALS = 16  # values; a longer enum is shown as its type


@dataclass(frozen=True, slots=True)
class Parameter:
    """One parameter of a `Function`."""

    key: str  # as the schema spells it
    name: str  # as Python spells it
    types: tuple[str, ...]
    required: bool

    def __str__(self) -> str:
        return f"{self.name}: {' | '.join(self.types)}{'' if self.required else ' = ...'}"


@dataclass(frozen=True, slots=True)
class Function:
    """A tool's signature. `str` gives it as Python source."""

    name: str
    parameters: tuple[Parameter, ...]
    rest: str  # the name of `**rest`, where the schema allows keys that it does not list

    def __str__(self) -> str:
        required = [str(parameter) for parameter in self.parameters if parameter.required]
        optional = [str(parameter) for parameter in self.parameters if not parameter.required]
        parts = required
        if optional:
            parts += ["*", *optional]
        if self.rest:
            parts.append(f"**{self.rest}: Any")
        return f"{self.name}({', '.join(parts)}) -> Any"


def signature(tool: Tool, among: Iterable[str] = ()) -> str:
    """A tool's signature as text. The other tools, `among`, matter where two share a spelling (`a-b`, `a_b`)."""
    return str(function(tool, exported_names([tool.name, *among])[tool.name]))


def exported_names(tool_names: Iterable[str]) -> dict[str, str]:
    """The name in `hermes_tools` of each tool."""
    return _identifiers(sorted(set(tool_names)), _MODULE_NAMES, public=True)


def function(tool: Tool, name: str) -> Function:
    """The signature of a tool that is exported as `name`."""
    schema = as_object(tool.parameters)
    properties = properties_of(schema)
    required = required_of(schema)
    names = _identifiers([*properties, *required], _STUB_NAMES, public=False)
    parameters = tuple(
        Parameter(key, names[key], _types(properties.get(key), schema, _MAX_DEPTH), key in required)
        for key in dict.fromkeys([*properties, *required])
    )
    is_open = schema.get("additionalProperties", "properties" not in schema) is not False
    is_open = is_open or any(key in schema for key in ("anyOf", "oneOf", "allOf", "patternProperties"))
    return Function(name, parameters, _unused("rest", set(names.values())) if is_open else "")


def _identifiers(keys: list[str], reserved: Collection[str], *, public: bool) -> dict[str, str]:
    """A distinct Python name for each key. A `public` one does not start with an underscore."""
    spelled = {key: _spell(key, public) for key in keys}
    taken = {*reserved, *keyword.kwlist}
    names = {}
    # A key that is an identifier already keeps its name, whatever else is spelled like it.
    for key in sorted(spelled, key=lambda key: spelled[key] != key or key in taken):
        names[key] = _unused(spelled[key], taken)
        taken.add(names[key])
    return names


def _spell(key: str, public: bool) -> str:
    kept = "".join(char if f"_{char}".isidentifier() else "_" for char in unicodedata.normalize("NFKC", key))
    name = kept if kept.isidentifier() else f"_{kept}"
    return unicodedata.normalize("NFKC", f"tool{name}" if public and name.startswith("_") else name)


def _unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _types(node: object, root: Json, depth: int) -> tuple[str, ...]:
    """The members of the union that a schema stands for."""
    schema = as_object(node) if depth else {}
    values = [schema["const"]] if "const" in schema else as_list(schema.get("enum"))
    if "$ref" in schema:
        found = list(_types(resolve(root, schema["$ref"]), root, depth - 1))
    elif 0 < len(values) <= _MAX_LITERALS and all(isinstance(value, str | int | None) for value in values):
        literals = ", ".join(repr(value) for value in values if value is not None)
        found = [f"Literal[{literals}]"] if literals else []
        if None in values:
            found.append("None")
    elif options := as_list(schema.get("anyOf") or schema.get("oneOf")):
        found = [member for option in options for member in _types(option, root, depth - 1)]
    else:
        found = []
        for kind in as_list(schema.get("type")) or [schema.get("type")]:
            if kind == "array":
                found.append(f"list[{' | '.join(_types(schema.get('items'), root, depth - 1))}]")
            else:
                found.append(_TYPES.get(str(kind), "Any"))
    if schema.get("nullable") is True:
        found.append("None")
    return ("Any",) if "Any" in found else tuple(dict.fromkeys(found))
