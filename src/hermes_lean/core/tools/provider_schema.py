"""A JSON Schema without its padding, in forms that every provider accepts.

Gemini rejects arrays without `items`, nodes without a type, lists of types and enums of numbers. Moonshot rejects
objects without `required`, `$ref` with siblings and tuple `items`. llama.cpp's grammar fails on long bounds.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from ...wire.values import Json, as_list, as_object, as_text
from ..language.words import spelled_out

LENGTH_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")
BRANCHES = ("anyOf", "oneOf", "allOf")
MAX_DEPTH = 40  # levels of a schema; no real tool has more, and Python's stack is finite
_MAX_LENGTH_BOUND = 100  # characters or items; llama.cpp writes a grammar rule for each one
_PADDING = {"title", "examples", "example", "$schema", "$id", "$comment", "$defs", "definitions", "additionalItems"}
_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_TYPE_NAMES = (*_TYPES.values(), "null")
_OWN_KEYWORDS = {
    "object": ("properties", "required", "additionalProperties"),
    "array": ("items", "prefixItems", "minItems", "maxItems", "uniqueItems"),
    "string": ("minLength", "maxLength", "pattern", "format"),
}


def resolve(root: Json, reference: object) -> Json | None:
    """What a `$ref` into the same schema points at."""
    if not (isinstance(reference, str) and (reference == "#" or reference.startswith("#/"))):
        return None
    node: Any = root
    for step in reference.split("/")[1:]:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        if isinstance(node, list):
            node = {str(place): item for place, item in enumerate(node)}
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else None


def is_dropped(keyword: str, value: object) -> bool:
    """Whether a constraint stays off the wire, to be checked on the call instead."""
    if keyword == "enum":
        return isinstance(value, list) and any(not isinstance(option, str | None) for option in value)
    return keyword in LENGTH_BOUNDS and isinstance(value, int | float) and value > _MAX_LENGTH_BOUND


def properties_of(node: Json) -> Json:
    """The schema of each member that a node lists, by its name."""
    return as_object(node.get("properties"))


def required_of(node: Json) -> list[str]:
    """The valid names that a node requires."""
    return [name for name in as_list(node.get("required")) if isinstance(name, str)]


def types_of(node: Json) -> list[str]:
    """The valid types that a node declares."""
    declared = node.get("type")
    return [name for name in as_list(declared) or [declared] if name in _TYPE_NAMES]


def for_all_providers(schema: Json, root: Json) -> Json:
    """`schema`, which is `root` with some or all of its parameters, rewritten."""
    rewriter = _Rewriter(root)
    result = rewriter.node({**schema, "type": "object"}, 0)
    result.pop("description", None)
    definitions: Json = {}
    while pending := [reference for reference, name in rewriter.shared.items() if name not in definitions]:
        for reference in pending:
            definitions[rewriter.shared[reference]] = rewriter.node(resolve(root, reference), 1)
    return {**result, "$defs": definitions} if definitions else result


class _Rewriter:
    """Rewrites the nodes of one schema, and collects the definitions that have to stay references."""

    def __init__(self, root: Json) -> None:
        self._root = root
        self._uses = Counter(_references(root, 0))
        self._inlined: set[str] = set()
        self.shared: dict[str, str] = {}  # the name under `$defs` of each reference that stays one

    def node(self, source: object, depth: int) -> Json:
        if not isinstance(source, dict) or depth > MAX_DEPTH:
            return {"type": source} if source in ("string", "integer", "number", "boolean") else _anything()
        if "$ref" in source:
            return self._reference(source, depth)
        kinds = types_of(source) or _implied_types(source)
        node = self._keywords(source)
        if len(kinds) > 1:
            notes: Json = {key: node.pop(key) for key in ("description", "default") if key in node}
            return {"anyOf": [self.node(_as_type(node, kind), depth + 1) for kind in kinds], **notes}
        for key in BRANCHES:
            branches = as_list(node.pop(key, None))
            if branches:
                node[key] = [self._branch(branch, kinds, depth + 1) for branch in branches]
        if not kinds:
            return node if any(key in node for key in BRANCHES) else {**_anything(), **node}
        node = {"type": kinds[0], **node}
        if kinds == ["object"]:
            self._object(node, depth)
        elif kinds == ["array"]:
            self._array(node, depth)
        return node

    def _keywords(self, source: Json) -> Json:
        node = {
            key: value
            for key, value in source.items()
            if key not in (*_PADDING, "type", "description") and not str(key).startswith("x-")
            if not is_dropped(key, value)
        }
        text = as_text(source.get("description"))
        if examples := source.get("examples", source.get("example")):
            text = f"{text} For example: {json.dumps(examples, ensure_ascii=False, default=str)}.".lstrip()
        options = source.get("enum")
        if is_dropped("enum", options):
            text = f"{text} One of {json.dumps(options, ensure_ascii=False, default=str)}.".lstrip()
        elif any(option is not None for option in as_list(options)):
            node["enum"] = [option for option in as_list(options) if option is not None]
        else:
            node.pop("enum", None)
        return {**node, "description": text} if text else node

    def _branch(self, branch: object, kinds: list[str], depth: int) -> Json:
        """A branch that only adds constraints, such as `{"required": ["id"]}`, has the type of its parent."""
        if kinds and isinstance(branch, dict) and "$ref" not in branch:
            branch = {"type": kinds[0], **branch}
        return self.node(branch, depth)

    def _object(self, node: Json, depth: int) -> None:
        properties = node.get("properties")
        if isinstance(properties, dict):
            node["properties"] = {
                name: self.node(_titled(name, child), depth + 1) for name, child in properties.items()
            }
        else:
            node["properties"] = {}
            if depth:  # a grammar would otherwise allow the empty object only
                node.setdefault("additionalProperties", True)
        node["required"] = required_of(node)
        if isinstance(extra := node.get("additionalProperties"), dict):
            node["additionalProperties"] = self.node(extra, depth + 1) if extra else True

    def _array(self, node: Json, depth: int) -> None:
        given = [node.pop("prefixItems", None), node.get("items")]
        members = [member for part in given for member in as_list(part) or [part] if member]
        forms: list[Json] = []
        for member in members:
            form = self.node(member, depth + 1)
            if form not in forms:
                forms.append(form)
        node["items"] = forms[0] if len(forms) == 1 else {"anyOf": forms or _single_values()}

    def _reference(self, source: Json, depth: int) -> Json:
        """Inlined where it is used once, since Ollama drops `$ref`; else kept, since inlining can grow without end."""
        reference = source["$ref"]
        siblings = {key: value for key, value in source.items() if key != "$ref"}
        target = resolve(self._root, reference)
        if target is None:
            return self.node(siblings, depth)
        is_leaf = not any(isinstance(value, dict) or key in (*BRANCHES, "$ref") for key, value in target.items())
        if is_leaf or (self._uses[reference] == 1 and reference not in self._inlined):
            self._inlined.add(reference)
            merged = {**target, **siblings}
            if isinstance(own := siblings.get("properties"), dict) and isinstance(target.get("properties"), dict):
                merged["properties"] = {**target["properties"], **own}
            return self.node(merged, depth and depth + 1)
        name = self.shared.setdefault(reference, f"d{len(self.shared)}")
        pointer = {"$ref": f"#/$defs/{name}"}
        notes = {key: value for key, value in self._keywords(siblings).items() if key in ("description", "default")}
        return {"anyOf": [pointer], **notes} if notes else pointer


def _titled(name: object, node: object) -> object:
    """The parameter with its title in its description, unless that only spells its name, as most titles do."""
    if not isinstance(node, dict) or spelled_out(as_text(node.get("title"))) in ("", spelled_out(str(name))):
        return node
    return {**node, "description": f"{node['title']}. {as_text(node.get('description'))}".rstrip()}


def _references(node: object, depth: int) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get("$ref"), str):
        yield node["$ref"]
    if isinstance(node, dict | list) and depth <= 3 * MAX_DEPTH:
        for child in node.values() if isinstance(node, dict) else node:
            yield from _references(child, depth + 1)


def _implied_types(node: Json) -> list[str]:
    """The types of a node that declares none, by its keywords or its values."""
    for kind, keywords in _OWN_KEYWORDS.items():
        if any(keyword in node and not isinstance(node[keyword], bool) for keyword in keywords):
            return [kind]
    values = as_list(node.get("enum"))
    if not values and "const" in node:
        values = [node["const"]]
    return list(dict.fromkeys(_TYPES.get(type(value), "null") for value in values))


def _as_type(node: Json, kind: str) -> Json:
    """One branch of a node that lists several types, with the keywords that bear on it."""
    if kind == "null":
        return {"type": kind}
    foreign = {keyword for other, keywords in _OWN_KEYWORDS.items() if other != kind for keyword in keywords}
    foreign.update(BRANCHES)
    if kind != "string":
        foreign.add("enum")
    return {"type": kind, **{key: value for key, value in node.items() if key not in foreign}}


def _single_values() -> list[Json]:
    any_object = {"type": "object", "properties": {}, "required": [], "additionalProperties": True}
    return [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, any_object]


def _anything() -> Json:
    return {"anyOf": [*_single_values(), {"type": "array", "items": {"anyOf": _single_values()}}]}
