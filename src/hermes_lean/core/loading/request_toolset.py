"""Answers `request_toolset`. A miss gives the catalog, never a dead end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...wire.values import Json
from ..conventions import SCRIPT_TOOL
from ..prompt.skills import Skill, SkillIndex
from ..tools.signatures import signature
from ..wording import one_line, paragraphs
from . import bridge
from .loader import Loader

_CATALOG_SIZE = 4  # times the listing in the tool's description


def answer(arguments: Json, loader: Loader, skills: SkillIndex) -> str:
    state, wording, catalog = loader.state, loader.context.wording, loader.tool_forms.catalog
    toolsets = _names(arguments.get("toolsets") or arguments.get("toolset"))
    tool_names = _names(arguments.get("tool_name") or arguments.get("name"))
    query = str(arguments.get("query") or "")
    found = catalog.find([*toolsets, *tool_names[1:]], "".join(tool_names[:1]), query)
    named = list(catalog.find([], tool_names[0], "").tools) if tool_names else []
    known = [name for name in found.tools if name in state.offered or (loader.bridging and name in state.described)]

    schemas, no_room = loader.load(dict.fromkeys(found.tools, "asked for"))
    loaded = [name for name in found.tools if name not in known and name not in no_room]
    completed = named if len(named) == 1 and named[0] in known else []
    lines = [
        _listed(loader, "loaded", [] if loader.bridging else loaded),
        schemas,
        *map(loader.complete, completed),
        _listed(loader, "already", [name for name in known if name not in completed]),
        _listed(loader, "no_room", no_room),
    ]
    scripting = loader.context.scripts and SCRIPT_TOOL in {**state.offered, **state.described}
    if len(named) == 1 and scripting:
        lines.append(
            wording.say("loading.signature", signature=signature(catalog.tools[named[0]], among=catalog.tools))
        )
    for toolset in found.too_large:
        names = loader.listing(catalog.toolsets[toolset], _CATALOG_SIZE)
        lines.append(f"{wording.say('loading.too_large', toolset=toolset)}\n{names}")
    # Beside a tool that it named, a skill only distracts a model.
    matching = skills.search(" ".join([query, *found.missed])) if found.missed or not (toolsets or tool_names) else []
    lines.append(skill_lines(matching, loader))
    if found.missed and not matching:
        lines.append(wording.say("loading.missed", asked=one_line(", ".join(found.missed), 200)))
    if found.missed or not (found.tools or found.too_large):
        lines.append(catalog_text(loader))
    return paragraphs(*lines)


def refusal(arguments: Json, loader: Loader) -> str:
    """Why a bridged call did not run; for a name that is no tool, also what there is instead."""
    known = bridge.unwrap(arguments, loader).name in ("", *loader.tool_forms.catalog.tools)
    return paragraphs(bridge.refusal(arguments, loader), "" if known else catalog_text(loader))


def catalog_text(loader: Loader) -> str:
    wording = loader.context.wording
    listing = loader.listing(loader.hidden() or list(loader.tool_forms.catalog.tools), _CATALOG_SIZE)
    host_search = wording.say("loading.host_search") if "tool_search" in loader.tool_forms else ""
    return paragraphs(wording.say("loading.catalog", listing=listing), host_search)


def skill_lines(skills: Sequence[Skill], loader: Loader, already_named: str = "") -> str:
    lines = [f"- {skill.name}: {skill.description}" for skill in skills]
    lines = [line for line in lines if line not in already_named]
    return "\n".join([loader.context.wording.say("loading.skills"), *lines]) if lines else ""


def _listed(loader: Loader, key: str, names: list[str]) -> str:
    return loader.context.wording.say(f"loading.{key}", names=", ".join(names)) if names else ""


def _names(value: Any) -> list[str]:
    """Small models write a list as one string, with or without its brackets."""
    if isinstance(value, str):
        value = bridge.read_json(value) if value.lstrip().startswith("[") else value.split(",")
    return [str(name).strip() for name in value if str(name).strip()] if isinstance(value, list) else []
