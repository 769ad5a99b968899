"""Answers `request_toolset`. A miss gives the catalog, never a dead end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...wire.values import Json
from ..conventions import HOST_SEARCH_TOOL, SCRIPT_TOOL
from ..prompt.skills import Skill, SkillIndex
from ..state import Why
from ..tools.pricing import siblings
from ..tools.signatures import signature
from ..wording import Wording, one_line, paragraphs
from . import bridge
from .loader import OPENING_SHARE, Loader
from .notations import try_value

_CATALOG_SIZE = 4  # times the listing in the tool's description
_MAX_ASKED_CHARS = 200  # of a request that is repeated to the model
_MAX_SKILL_CHARS = 240  # of a skill's description: enough to tell whether it fits


def answer(arguments: Json, loader: Loader, skills: SkillIndex) -> str:
    """Load what the model asks for, and say what came of it."""
    wording = loader.context.wording
    catalog = loader.tool_forms.catalog
    toolsets = _names(arguments.get("toolsets") or arguments.get("toolset"))
    tool_names = _names(arguments.get("tool_name") or arguments.get("name"))
    query = str(arguments.get("query") or "")
    found = catalog.find(
        [*toolsets, *tool_names[1:]], "".join(tool_names[:1]), query, loader.budget.share(OPENING_SHARE)
    )
    named = catalog.find([], tool_names[0]).tools if tool_names else ()
    lines = _load(found.tools, named[0] if len(named) == 1 else "", loader)
    for toolset in found.too_large:
        names = loader.listing(catalog.toolsets[toolset], _CATALOG_SIZE)
        lines.append(f"{wording.say('loading.too_large', toolset=toolset)}\n{names}")
    matching: list[Skill] = []
    if found.missed or not (toolsets or tool_names):  # beside a tool that it named, a skill only distracts a model
        matching = skills.search(" ".join([query, *found.missed]))
    lines.append(skill_lines(matching, wording))
    if found.missed and not matching:
        lines.append(wording.say("loading.missed", asked=one_line(", ".join(found.missed), _MAX_ASKED_CHARS)))
    if found.missed or not (found.tools or found.too_large):
        lines.append(_catalog_text(loader))
    return paragraphs(*lines)


def refusal(arguments: Json, loader: Loader) -> str:
    """Why a bridged call did not run; for a name that is no tool, also what there is instead."""
    known = bridge.unwrap(arguments, loader).name in ("", *loader.tool_forms.catalog.tools)
    return paragraphs(bridge.refusal(arguments, loader), "" if known else _catalog_text(loader))


def skill_lines(skills: Sequence[Skill], wording: Wording, already_shown: str = "") -> str:
    """These skills with their descriptions, but for those that the model has been shown so."""
    lines = [line for line in map(_skill_line, skills) if line not in already_shown]
    if not lines:
        return ""
    return "\n".join([wording.say("loading.skills" if skills[0].of_hermes else "loading.agent_skills"), *lines])


def _skill_line(skill: Skill) -> str:
    line = f"- {skill.name}: {one_line(skill.description, _MAX_SKILL_CHARS)}"
    return f"{line.rstrip()} ({skill.location})" if skill.location else line


def _load(names: Sequence[str], named: str, loader: Loader) -> list[str]:
    """Load these tools, and give the lines that say so. One that is `named` and loaded already is completed."""
    catalog = loader.tool_forms.catalog
    known = [name for name in names if name in loader.known()]
    schemas, no_room = loader.load(dict.fromkeys(names, Why.ASKED_FOR))
    loaded = [name for name in names if name not in known and name not in no_room]
    if loaded and not loader.bridging:  # the prefix moves anyway, and need not do so again for each of the others
        loader.load_worthwhile(siblings(loaded, catalog, loader.budget.share(OPENING_SHARE)))
    lines = [
        schemas if loader.bridging else _listed(loader, "loaded", loaded),
        loader.complete(named) if named in known else "",
        _listed(loader, "already", [name for name in known if name != named]),
        _listed(loader, "no_room", no_room),
    ]
    if named and loader.context.scripts and SCRIPT_TOOL in loader.known():
        written = signature(catalog.tools[named], among=catalog.tools)
        lines.append(loader.context.wording.say("loading.signature", signature=written))
    return lines


def _catalog_text(loader: Loader) -> str:
    wording = loader.context.wording
    listing = loader.listing(loader.hidden() or list(loader.tool_forms.catalog.tools), _CATALOG_SIZE)
    host_searches = HOST_SEARCH_TOOL in loader.tool_forms or HOST_SEARCH_TOOL in loader.context.opaque_tools
    host_search = wording.say("loading.host_search") if host_searches else ""
    return paragraphs(wording.say("loading.catalog", listing=listing), host_search)


def _listed(loader: Loader, key: str, names: list[str]) -> str:
    return loader.context.wording.say(f"loading.{key}", names=", ".join(names)) if names else ""


def _names(value: Any) -> list[str]:
    """The names in an argument. Small models write a list as one string, with or without its brackets."""
    if isinstance(value, str):
        value = try_value(value) if value.lstrip().startswith("[") else value.split(",")
    return [str(name).strip() for name in value if str(name).strip()] if isinstance(value, list) else []
