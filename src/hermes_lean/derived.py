"""What is costly to derive from a request's prompt and tools, and is shared by all conversations that send the same."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .core.catalog import Catalog
from .core.guidance import Prompt, shorten_prompt
from .core.policy import Policy
from .core.settings import Semantic
from .core.shelf import Shelf
from .core.skills import SkillIndex
from .core.toolbox import Toolbox
from .host import Host
from .wire.view import View

if TYPE_CHECKING:
    from .backends.embeddings import Embeddings

_catalogs: Shelf[Catalog] = Shelf(12)
_toolboxes: Shelf[Toolbox] = Shelf(24)
_prompts: Shelf[list[Prompt]] = Shelf(48)
_skills: Shelf[SkillIndex] = Shelf(12)


class Derived(NamedTuple):
    prompts: list[Prompt]
    toolbox: Toolbox
    skills: SkillIndex
    has_skills: bool
    problem: str


def derive(view: View, policy: Policy, host: Host, archive_path: Path | None) -> Derived:
    meaning = meaning_for(policy.settings.semantic, archive_path and archive_path.with_name("vectors.db"))
    loader = policy.voice.request_toolset
    prompts = _prompts.get((loader, view.system), lambda: _shorten_prompts(view, host, loader))
    skills = tuple(skill for prompt in prompts for skill in prompt.skills)
    tools = [tool for tool in view.tools if tool.name not in policy.voice.names]
    entries = [(tool.name, tool.raw) for tool in tools]  # equal tools may still differ in format or cache marker
    catalog = _catalogs.get((meaning, entries), lambda: Catalog(tools, host.toolsets(tools), meaning))
    notes = {name: note for prompt in prompts for name, note in prompt.tool_notes.items()}
    contents = (catalog, notes, policy.voice, policy.scripts)
    return Derived(
        prompts,
        _toolboxes.get(contents, lambda: Toolbox(*contents)),
        _skills.get((meaning, skills), lambda: SkillIndex(skills, meaning)),
        bool(skills),
        f"Searching by words alone: {meaning.problem}." if meaning and meaning.problem else "",
    )


@cache
def meaning_for(semantic: Semantic, store: Path | None) -> Embeddings | None:
    if not semantic.enabled:
        return None
    from .backends.embeddings import Embeddings

    return Embeddings(semantic.model, store)


def _shorten_prompts(view: View, host: Host, loader: str) -> list[Prompt]:
    known, protected = host.guidance(), host.protected_texts()
    return [shorten_prompt(text, known, protected, loader) for text in view.system]
