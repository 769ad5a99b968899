"""Hermes' index of skills, the few of them that a message calls for, and the tools that a skill needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..language import needs
from ..language.index import Document, Embedder, Index, SearchHit, content_terms, telling
from ..language.message_kind import unwrap

_SKILL = re.compile(r" {2}( {2})?- (.+?)(?:: (.*))?")  # one that is alone in its category may have no heading
_NAMES_ONLY = re.compile(r" {2}(\S.*?) \[names only\]: (.+)")
_CATEGORY = re.compile(r" {2}(\S[^:]*):.*")
_REQUIREMENT = re.compile(r"^[ \t]*requires_tool(?:set)?s:(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_SHELL_BLOCK = re.compile(r"^[ \t]*```(?:bash|sh|shell|zsh|console|powershell)\b", re.MULTILINE)
_NAME = re.compile(r"\w[\w-]*")
_MID_SENTENCE = re.compile(r"[\w,] ")
_CANDIDATES = 10  # hits that are looked at
_MIN_SHARE_OF_BEST_SCORE = 0.5  # a weaker hit only distracts from the best one
_MIN_SIMILARITY = 0.45  # from which a skill matches by meaning alone
_MIN_WORDS = 2  # that a message and a skill share, if one is in the skill's name
_SURE_WORDS = 3  # wherever they are
_MIN_SHARE_OF_MESSAGE = 1 / 2
_CACHED_INDEXES = 12  # a gateway serves a few profiles


@dataclass(frozen=True, slots=True)
class Skill:
    """A skill. The host's index cuts its description short, and has neither its tags nor its headings."""

    name: str
    description: str = ""
    category: str = ""
    tags: str = ""
    headings: str = ""
    location: str = ""  # of its file, for an agent that reads it as any other
    of_hermes: bool = True


class SkillFile(NamedTuple):
    """What a skill's SKILL.md says about it."""

    description: str
    tags: str
    headings: str


def parse_index(text: str) -> tuple[Skill, ...]:
    """The skills between the index's tags. Other lines continue a description that had a line break."""
    skills: dict[str, Skill] = {}
    category = ""
    for line in text.split("\n"):
        if match := _SKILL.fullmatch(line):
            skills.setdefault(match[2], Skill(match[2], match[3] or "", category if match[1] else ""))
        elif match := _NAMES_ONLY.fullmatch(line):
            skills.update({name: Skill(name, "", match[1]) for name in match[2].split(", ") if name not in skills})
        elif match := _CATEGORY.fullmatch(line):
            category = match[1]
    return tuple(skills.values())


def required_tools(skill_text: str) -> list[str]:
    """The toolsets and tools that a SKILL.md requires: those that it declares, and the terminal for its commands."""
    names = [name for listed in _REQUIREMENT.findall(skill_text) for name in _NAME.findall(listed)]
    if _SHELL_BLOCK.search(skill_text):
        names.append("terminal")
    return list(dict.fromkeys(names))


class SkillIndex:
    """Search over the skills that the host lists. `read_files` is called at the first search, and may know others."""

    def __init__(
        self,
        skills: Sequence[Skill],
        embedder: Embedder | None = None,
        read_files: Callable[[], Mapping[str, SkillFile]] = dict,
    ) -> None:
        self._listed = skills
        self._embedder = embedder
        self._read_files = read_files

    def match(self, message: str, limit: int = 3) -> list[Skill]:
        """The skills worth naming with a user message, best first. Most messages have none."""
        request = unwrap(message)
        if request.is_small_talk or request.runs_skill or not self._listed:
            return []
        hits = self._search(request.text, _CANDIDATES)
        is_plain_work = _is_plain_work(request.text)
        return self._best([hit for hit in hits if _is_called_for(hit, request.text, is_plain_work)])[:limit]

    def search(self, query: str, limit: int = 3) -> list[Skill]:
        """The best skills for a query by the model, which is looking for one: any shared word will do."""
        if not self._listed:
            return []
        return self._best([hit for hit in self._search(query, limit) if hit.words or _is_close(hit)])

    def _search(self, text: str, limit: int) -> list[SearchHit]:
        index = _index_of(tuple(self._skills.values()), self._embedder)
        return index.search(needs.with_glosses(text, needs.detect(text)), limit)

    def _best(self, hits: Sequence[SearchHit]) -> list[Skill]:
        return [self._skills[hit.name] for hit in hits if hit.score >= _MIN_SHARE_OF_BEST_SCORE * hits[0].score]

    @cached_property
    def _skills(self) -> dict[str, Skill]:
        files = self._read_files()
        skills = {}
        for skill in self._listed:
            file = files.get(skill.name)
            skills[skill.name] = replace(skill, **file._asdict()) if file else skill
        return skills


@lru_cache(maxsize=_CACHED_INDEXES)
def _index_of(skills: tuple[Skill, ...], embedder: Embedder | None) -> Index:
    documents = {}
    for skill in skills:
        details = f"{skill.category} {skill.headings}" if skill.of_hermes else ""  # a path says nothing of a skill
        documents[skill.name] = Document(skill.name, "", f"{skill.description} {skill.tags}", details)
    return Index(documents, embedder)


def _is_close(hit: SearchHit) -> bool:
    return hit.similarity is not None and hit.similarity >= _MIN_SIMILARITY


def _is_called_for(hit: SearchHit, text: str, is_plain_work: bool) -> bool:
    """Whether a message shares enough with a skill. One word never does, since it may be meant in its everyday sense.

    The skill's name is listed anyway, while a suggestion has the model read thousands of tokens.
    """
    if _is_close(hit) or _names(text, hit.name):
        return True
    shared = telling(hit.words)
    if len(shared) >= _MIN_WORDS and (shared & telling(hit.name_words) or len(shared) >= _SURE_WORDS):
        return True
    # Any long message has a few words of any skill, so weaker evidence has to account for much of the message.
    if not is_plain_work and (shared or len(telling(hit.detail_words)) >= _SURE_WORDS):
        shared |= telling(hit.detail_words)
    return len(shared) >= max(_MIN_WORDS, len(telling(content_terms(text))) * _MIN_SHARE_OF_MESSAGE)


def _names(text: str, name: str) -> bool:
    """Whether a text has a skill's name as a name: hyphenated, capitalised, as a file's ending, or before "skill"."""
    for found in re.finditer(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])( skill)?", text, re.IGNORECASE):
        before = text[: found.start()][-2:]
        is_proper = not found[0].islower() and bool(_MID_SENTENCE.search(before))
        if found[1] or is_proper or before.endswith(".") or not name.isalpha():
            return True
    return False


def _is_plain_work(text: str) -> bool:
    """Whether the message clearly asks for work on files or in the shell. A wrong skill leads a model away from it."""
    return any(found.need in ("files", "shell") and found.strength >= needs.ASK for found in needs.detect(text))
