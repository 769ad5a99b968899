"""The tools of a Responses request, wherever they stand: in `tools` or in `additional_tools` items, bare or in a
namespace. They are read as one list, and each goes out in the place that it came from.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .. import namespaces, tool_list
from ..values import Json, as_json_text, as_list, get, without
from ..view import Tool

_IN_TOOLS = 0  # the number of the list in the request's own field; those of the items follow


class _Place(NamedTuple):
    """Where a tool stands."""

    list_number: int
    namespace: str


class _ToolList:
    """One list of tools, without those that are ours to choose from."""

    def __init__(self, given: list[Any]) -> None:
        self.given = given
        self.opaque: list[Any] = []  # entries that go out as they are
        self.emptied: dict[str, Json] = {}  # the other namespaces, with only their opaque tools


class ToolPlaces:
    """Reads a request's tools when it is made. `write` puts a choice of them back."""

    def __init__(self, request: Json) -> None:
        self._items = [item for item in as_list(request.get("input")) if is_tools_item(item)]
        self._lists = [_ToolList(as_list(holder.get("tools"))) for holder in (request, *self._items)]
        self._tools: dict[str, Tool] = {}
        self._places: dict[str, _Place] = {}
        for number in range(len(self._lists)):
            self._read_list(number)

    @property
    def tools(self) -> list[Tool]:
        """The tools that we may hide or shorten, under their qualified names."""
        return list(self._tools.values())

    @property
    def opaque(self) -> list[Any]:
        """The entries that always go out."""
        entries = []
        for listed in self._lists:
            entries += [*listed.opaque, *(namespace for namespace in listed.emptied.values() if namespace["tools"])]
        return entries

    @property
    def namespace_texts(self) -> dict[str, str]:
        """What each namespace says of itself, of those that go out only with a tool of our choice."""
        emptied = (item for listed in self._lists for item in listed.emptied.items())
        return {name: as_json_text(without(entry, "tools")) for name, entry in emptied if not entry["tools"]}

    def write(self, request: Json, chosen: Sequence[Tool]) -> Json:
        """The request with these tools. Its input has the items of the one that was read, or equal copies."""
        placed = [(self._places.get(tool.name) or self._place_for_own_tools(), tool) for tool in chosen]
        written = [self._write_list(number, placed) for number in range(len(self._lists))]
        patched = dict(request)
        if self._lists[_IN_TOOLS].given or written[_IN_TOOLS]:
            patched["tools"] = written[_IN_TOOLS]
        if self._items:
            patched["input"] = list(_with_lists(request["input"], self._items, written[1:]))
        return patched

    def _read_list(self, number: int) -> None:
        listed = self._lists[number]
        for entry in listed.given:
            is_namespace = get(entry, "type") == "namespace" and namespaces.is_usable(entry.get("name"))
            namespace = entry["name"] if is_namespace else ""
            tools, opaque = tool_list.split_tools(entry.get("tools") if is_namespace else [entry])
            if not tools:
                listed.opaque.append(entry)
            elif is_namespace:
                earlier = as_list(get(listed.emptied.get(namespace), "tools"))
                listed.emptied[namespace] = {**entry, "tools": [*earlier, *opaque]}
            for tool in tools:
                self._add(tool, _Place(number, namespace))

    def _add(self, tool: Tool, place: _Place) -> None:
        """Of two tools with one name, the first in a list counts, and a later list defines it anew."""
        name = namespaces.qualified(place.namespace, tool.name)
        if name not in self._places or self._places[name].list_number < place.list_number:
            self._tools[name] = replace(tool, name=name) if name != tool.name else tool
            self._places[name] = place

    def _place_for_own_tools(self) -> _Place:
        """The first list that has tools, since a model that takes them in an item may take them nowhere else."""
        number = next((number for number, listed in enumerate(self._lists) if listed.given), _IN_TOOLS)
        return _Place(number, namespaces.DEFAULT if namespaces.DEFAULT in self._lists[number].emptied else "")

    def _write_list(self, number: int, placed: Sequence[tuple[_Place, Tool]]) -> list[Any]:
        """One list. A namespace stands where its first tool would, and is left out if it has none."""
        listed = self._lists[number]
        filled = {name: {**entry, "tools": list(entry["tools"])} for name, entry in listed.emptied.items()}
        entries = [namespace for namespace in filled.values() if namespace["tools"]]
        for place, tool in placed:
            if place.list_number != number:
                continue
            if not place.namespace:
                entries.append(_write_tool(tool))
                continue
            if not filled[place.namespace]["tools"]:
                entries.append(filled[place.namespace])
            filled[place.namespace]["tools"].append(_write_tool(tool))
        return tool_list.write_tools(listed.given, listed.opaque, entries)


def is_tools_item(item: Any) -> bool:
    return isinstance(item, dict) and item.get("type") == "additional_tools"


def _with_lists(items: list[Any], holders: list[Any], lists: list[list[Any]]) -> Iterator[Any]:
    """The input, with a new list in each of the `holders` that had one. One whose tools are all hidden is left out."""
    start = 0  # two holders may be equal
    for item in items:
        if item not in holders[start:] or not as_list(item.get("tools")):
            yield item
            continue
        place = holders.index(item, start)
        start = place + 1
        if lists[place]:
            yield {**item, "tools": lists[place]}


def _write_tool(tool: Tool) -> Json:
    _, own_name = namespaces.split(tool.name)
    # Left out, `strict` defaults to true here, which forbids the open object of `use_tool`.
    original = tool.raw or {"type": "function", "strict": False}
    return tool_list.tool_body(tool, original, "parameters") | {"name": own_name}
