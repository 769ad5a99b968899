"""What is costly to derive from a request's prompt and tools, and is shared by all conversations that send the same."""

from __future__ import annotations

import copy
import threading
from collections import deque
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ..core.conventions import SKILL_TOOL
from ..core.loading.tool_forms import ToolForms
from ..core.prompt import agent_skills
from ..core.prompt.guidance import Prompt, shorten_prompt
from ..core.prompt.skills import SkillIndex
from ..core.request_context import RequestContext
from ..core.settings import Semantic
from ..core.tools.catalog import Catalog
from ..core.wording import Wording
from ..wire.view import Tool, View
from .host import Host

if TYPE_CHECKING:
    from ..backends.embeddings import Embeddings

Value = TypeVar("Value")


class EqualityCache(Generic[Value]):
    """A small cache for keys that cannot be hashed. A key must not change once it is in here."""

    def __init__(self, size: int) -> None:
        self._entries: deque[tuple[object, Value]] = deque(maxlen=size)
        self._lock = threading.Lock()

    def find(self, key: object) -> Value | None:
        with self._lock:
            for place, (known, value) in enumerate(self._entries):
                if known == key:
                    del self._entries[place]
                    self._entries.appendleft((known, value))
                    return value
        return None

    def add(self, key: object, value: Value) -> Value:
        with self._lock:
            self._entries.appendleft((key, value))
        return value

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        value = self.find(key)
        return self.add(key, make()) if value is None else value


# The sizes are entries: a gateway serves a few profiles, each with a few sets of tools and several prompts.
_catalogs: EqualityCache[Catalog] = EqualityCache(12)
_tool_forms: EqualityCache[ToolForms] = EqualityCache(24)
_prompts: EqualityCache[list[Prompt]] = EqualityCache(48)


class RequestIndex(NamedTuple):
    """The prompt, tools and skills of a request, ready to be searched and sent."""

    prompts: list[Prompt]
    tool_forms: ToolForms
    skills: SkillIndex
    has_skills: bool
    problem: str  # for the user, where the embedder could not be loaded


def index_request(view: View, context: RequestContext, host: Host, archive_path: Path | None) -> RequestIndex:
    """Index a request, reusing what was derived from an equal prompt or equal tools."""
    embedder = embedder_for(context.settings.semantic, archive_path and archive_path.with_name("vectors.db"))
    prompts = _prompts.get((context.wording, view.system), lambda: _shorten_prompts(view, host, context.wording))
    skills = tuple(skill for prompt in prompts for skill in prompt.skills)
    tools = [tool for tool in view.tools if tool.name not in context.wording.own_tools]
    catalog = _catalog_for(tools, host, embedder)
    notes = {name: note for prompt in prompts for name, note in prompt.tool_notes.items()}
    contents = (catalog, notes, context.wording, context.scripts)
    return RequestIndex(
        prompts,
        _tool_forms.get(contents, lambda: ToolForms(*contents)),
        SkillIndex(skills, embedder, host.skill_files),
        bool(skills) or any(SKILL_TOOL in prompt.text for prompt in prompts),
        f"Searching by words alone: {embedder.problem}." if embedder and embedder.problem else "",
    )


@cache
def embedder_for(semantic: Semantic, store: Path | None) -> Embeddings | None:
    """The one embedder of these settings, or None where search by meaning is off."""
    if not semantic.enabled:
        return None
    from ..backends.embeddings import Embeddings

    return Embeddings(semantic.model, store)


def _catalog_for(tools: list[Tool], host: Host, embedder: Embeddings | None) -> Catalog:
    """The catalog of these tools. It holds a copy, since a caller may edit its own in place for the next request."""

    def key(listed: list[Tool]) -> object:
        return embedder, [(tool.name, tool.raw) for tool in listed]  # `raw` also has the format and the cache marker

    catalog = _catalogs.find(key(tools))
    if catalog is None:
        copied = copy.deepcopy(tools)
        catalog = _catalogs.add(key(copied), Catalog(copied, host.toolsets(tools), embedder))
    return catalog


def _shorten_prompts(view: View, host: Host, wording: Wording) -> list[Prompt]:
    known = host.guidance()
    protected = host.protected_texts()
    prompts = [
        shorten_prompt(text, known, protected, wording.request_toolset, host.context_file) for text in view.system
    ]
    is_hermes = bool(known) or [prompt.text for prompt in prompts] != view.system
    if is_hermes or not wording.offered:
        return prompts
    return [agent_skills.without_list(prompt.text, wording) or prompt for prompt in prompts]
