"""What is costly to derive from a request's prompt and tools, and is shared by all conversations that send the same."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ..core.loading.tool_forms import ToolForms
from ..core.prompt.guidance import Prompt, shorten_prompt
from ..core.prompt.skills import SkillIndex
from ..core.request_context import RequestContext
from ..core.settings import Semantic
from ..core.tools.catalog import Catalog
from ..wire.view import View
from .host import Host

if TYPE_CHECKING:
    from ..backends.embeddings import Embeddings

Value = TypeVar("Value")


class EqualityCache(Generic[Value]):
    """A small cache for keys that cannot be hashed. Hosts mostly send the same objects, which compare at once."""

    def __init__(self, size: int) -> None:
        self._entries: deque[tuple[object, Value]] = deque(maxlen=size)
        self._lock = threading.Lock()

    def get(self, key: object, make: Callable[[], Value]) -> Value:
        with self._lock:
            for place, (known, value) in enumerate(self._entries):
                if known == key:
                    del self._entries[place]
                    self._entries.appendleft((key, value))
                    return value
        value = make()
        with self._lock:
            self._entries.appendleft((key, value))
        return value


_catalogs: EqualityCache[Catalog] = EqualityCache(12)
_tool_forms: EqualityCache[ToolForms] = EqualityCache(24)
_prompts: EqualityCache[list[Prompt]] = EqualityCache(48)
_skills: EqualityCache[SkillIndex] = EqualityCache(12)


class RequestIndex(NamedTuple):
    prompts: list[Prompt]
    tool_forms: ToolForms
    skills: SkillIndex
    has_skills: bool
    problem: str


def index_request(view: View, context: RequestContext, host: Host, archive_path: Path | None) -> RequestIndex:
    embedder = embedder_for(context.settings.semantic, archive_path and archive_path.with_name("vectors.db"))
    loader = context.wording.request_toolset
    prompts = _prompts.get((loader, view.system), lambda: _shorten_prompts(view, host, loader))
    skills = tuple(skill for prompt in prompts for skill in prompt.skills)
    tools = [tool for tool in view.tools if tool.name not in context.wording.own_tools]
    entries = [(tool.name, tool.raw) for tool in tools]  # equal tools may still differ in format or cache marker
    catalog = _catalogs.get((embedder, entries), lambda: Catalog(tools, host.toolsets(tools), embedder))
    notes = {name: note for prompt in prompts for name, note in prompt.tool_notes.items()}
    contents = (catalog, notes, context.wording, context.scripts)
    return RequestIndex(
        prompts,
        _tool_forms.get(contents, lambda: ToolForms(*contents)),
        _skills.get((embedder, skills), lambda: SkillIndex(skills, embedder)),
        bool(skills),
        f"Searching by words alone: {embedder.problem}." if embedder and embedder.problem else "",
    )


@cache
def embedder_for(semantic: Semantic, store: Path | None) -> Embeddings | None:
    if not semantic.enabled:
        return None
    from ..backends.embeddings import Embeddings

    return Embeddings(semantic.model, store)


def _shorten_prompts(view: View, host: Host, loader: str) -> list[Prompt]:
    known, protected = host.guidance(), host.protected_texts()
    return [shorten_prompt(text, known, protected, loader) for text in view.system]
