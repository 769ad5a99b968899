"""Hermes' index of skills, and the few of them that a message calls for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..language.index import Document, Embedder, Index, SearchHit, content_terms, word_list
from ..language.message_kind import unwrap

_SKILL = re.compile(r" {4}- (.+?)(?:: (.*))?")
_NAMES_ONLY = re.compile(r" {2}(\S.*?) \[names only\]: (.+)")
_CATEGORY = re.compile(r" {2}(\S[^:]*):.*")
_CANDIDATES = 10
_NEAR_BEST = 0.5
_CLOSE_IN_MEANING = 0.45


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    description: str = ""
    category: str = ""


def parse_index(text: str) -> tuple[Skill, ...]:
    """The skills between the index's tags. Other lines continue a description that had a line break."""
    skills: dict[str, Skill] = {}
    category = ""
    for line in text.split("\n"):
        if match := _SKILL.fullmatch(line):
            skills.setdefault(match[1], Skill(match[1], match[2] or "", category))
        elif match := _NAMES_ONLY.fullmatch(line):
            skills.update({name: Skill(name, "", match[1]) for name in match[2].split(", ") if name not in skills})
        elif match := _CATEGORY.fullmatch(line):
            category = match[1]
    return tuple(skills.values())


class SkillIndex:
    def __init__(self, skills: Sequence[Skill], embedder: Embedder | None = None) -> None:
        self._skills = {skill.name: skill for skill in skills}
        self._embedder = embedder

    def match(self, message: str, limit: int = 3) -> list[Skill]:
        """The skills worth naming with a user message, best first. Most messages have none."""
        said = unwrap(message)
        if said.is_small_talk or said.runs_skill or not self._skills:
            return []
        hits = self._index.search(said.text, _CANDIDATES)
        sharing = [hit for hit in hits if any(len(word) > 3 for word in hit.words - word_list("generic"))]
        # "Check my email" has one word to go by, which is enough when only one skill has it.
        is_terse = len(content_terms(said.text)) <= 2 and len(sharing) == 1
        hits = sharing if is_terse else list(filter(_is_called_for, hits))
        return [self._skills[hit.name] for hit in hits if hit.score >= _NEAR_BEST * hits[0].score][:limit]

    def search(self, query: str, limit: int = 3) -> list[Skill]:
        """The best skills for a query by the model, which is looking for one: any shared word will do."""
        hits = [hit for hit in self._index.search(query, limit) if hit.words or _is_close(hit)]
        return [self._skills[hit.name] for hit in hits if hit.score >= _NEAR_BEST * hits[0].score]

    @cached_property
    def _index(self) -> Index:
        documents = {
            name: Document(name, "", skill.description, skill.category) for name, skill in self._skills.items()
        }
        return Index(documents, self._embedder)


def _is_close(hit: SearchHit) -> bool:
    return hit.similarity is not None and hit.similarity >= _CLOSE_IN_MEANING


def _is_called_for(hit: SearchHit) -> bool:
    generic = word_list("generic")
    name = set(content_terms(hit.name))
    if hit.name_words - generic and (len(hit.words) >= 2 or hit.name_words >= name - generic):
        return True
    return _is_close(hit) or len(hit.words - generic) >= 2
