"""Context files that are too large for the window: what stays of them, what waits, and what a text calls for."""

from __future__ import annotations

import math
import re
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..language.index import commonplace, word_list
from ..language.words import ends, stems, terms
from ..tokens import estimate
from ..wording import Wording, one_line, paragraphs
from .context_files import ContextFile
from .guidance import Prompt
from .rules import rules_of
from .sections import Section, split

# Shares of the window.
_STAYING_SHARE = 1 / 8  # for the openings, and then for short sections
_SHORT_SHARE = 1 / 40  # a section up to this stays if it can: it is often a general rule, which no word would bring
_WHOLE_SHARE = 1 / 10  # a larger section waits as its subsections, or in parts
_LIST_SHARE = 1 / 16  # for the titles of those that wait
_RULES_SHARE = 1 / 16  # for their rules, beside what the staying ones leave of their share

_TITLE_CHARS = (60, 36, 20)  # the longest with which all titles fit
_MAX_QUERY_CHARS = 2_000  # the middle of a longer text was pasted
_HEADING_WEIGHT = 3  # of a word in a section's heading, against one in its text
_MAX_TELLING_SHARE = 1 / 4  # of the sections; a word that more of them have tells nothing about any
_MAX_BY_TEXT = 2  # sections that a text calls for by their bodies alone
_CACHED_OUTLINES = 12  # a gateway serves a few profiles
_CODE = re.compile(r"```.*?```|`[^`\n]+`|(?<!\S)\S*(?:\w/|\w\.[a-z]{2})\S*", re.DOTALL)  # or a bare path


@dataclass(frozen=True, eq=False)
class FileSection:
    """A section of a context file, under the id by which the model asks for it."""

    id: str
    file: ContextFile
    section: Section

    @cached_property
    def tokens(self) -> int:
        return estimate(self.section.text)

    @cached_property
    def title(self) -> str:
        """Its heading. A part also has its first words, which tell it from the other parts."""
        heading = "".join(self.section.headings[-1:])
        if heading and not self.section.is_part:
            return heading
        start = self.section.text.lstrip("#* \t\r\n").removeprefix(heading)
        return f"{heading}: {one_line(start, _TITLE_CHARS[0])}".removeprefix(": ")

    @cached_property
    def key(self) -> str:
        """What it is stored as. Unlike the id, this holds when the file gains a section."""
        return f"{self.file.name} {zlib.crc32(self.section.text.strip().encode('utf-8', 'replace'))}"

    def quoted(self, wording: Wording) -> str:
        place = " > ".join([self.file.name, *self.section.headings])
        return wording.quote("section", self.section.text.strip(), id=self.id, place=place)


class Outline:
    """The context files of one prompt, laid out for a window of `window` estimated tokens."""

    def __init__(self, files: Sequence[ContextFile], window: int) -> None:
        self._window = window
        pieces = [(file, section) for file in files for section in split(file.text, int(window * _WHOLE_SHARE))]
        sections = [FileSection(f"s{number}", *piece) for number, piece in enumerate(pieces, 1)]
        self._by_file = {file: [section for section in sections if section.file is file] for file in files}
        staying = self._staying()
        self.waiting = [section for section in sections if section not in staying]
        self._rules = self._staying_rules(sum(section.tokens for section in staying))
        self._code_words = {section: _words(" ".join(_CODE.findall(section.section.text))) for section in self.waiting}
        self._heading_words = {section: _words(" ".join(section.section.headings)) for section in self.waiting}
        self._words = {section: _words(section.section.text) | self._heading_words[section] for section in self.waiting}
        self._holders = Counter(word for words in self._words.values() for word in words)

    def apply(self, prompt: str, shown: Collection[str], wording: Wording) -> str:
        """The prompt with a list in place of the waiting sections. Those whose keys are `shown` keep their place."""
        for file, sections in self._by_file.items():
            left_out = [section for section in self.waiting if section.file is file and section.key not in shown]
            if left_out:
                kept = "".join(section.section.text for section in sections if section not in left_out)
                prompt = prompt.replace(file.text, paragraphs(kept.rstrip(), self._list(left_out, wording)), 1)
        return prompt

    def called_for(self, text: str, min_words: int) -> list[FileSection]:
        """The waiting sections that a text bears on, best first.

        Those are the ones with a word of it in their heading, and the best of those that share `min_words` rare words.
        """
        asked = _words(ends(text, _MAX_QUERY_CHARS))
        rare = {word for word in asked - commonplace() if self._holders[word] <= self._most_holders}
        ranked = sorted(self.waiting, key=lambda section: -self._score(section, asked))
        by_heading = [section for section in ranked if asked & self._heading_words[section]]
        by_text = [section for section in ranked if len(rare & self._words[section]) >= min_words]
        return [section for section in ranked if section in by_heading or section in by_text[:_MAX_BY_TEXT]]

    def naming(self, targets: str) -> list[FileSection]:
        """The waiting sections that name these files or commands in their own code and paths, best first."""
        asked = _words(targets)
        holders = Counter(word for words in self._code_words.values() for word in words & asked)
        rare = {word for word in asked - commonplace() if holders[word] <= self._most_holders}
        named = [section for section in self.waiting if rare & self._code_words[section]]
        return sorted(named, key=lambda section: -self._score(section, asked))[:_MAX_BY_TEXT]

    @property
    def _most_holders(self) -> float:
        return max(len(self.waiting) * _MAX_TELLING_SHARE, 1)

    def _score(self, section: FileSection, asked: frozenset[str]) -> float:
        rarity = {word: math.log(1 + len(self.waiting) / self._holders[word]) for word in asked & self._words[section]}
        in_heading = self._heading_words[section]
        return sum(weight * (_HEADING_WEIGHT if word in in_heading else 1) for word, weight in rarity.items())

    def _staying(self) -> set[FileSection]:
        """What may not be the user's, then each file's opening as far as there is room, then the shortest sections."""
        staying = {sections[-1] for file, sections in self._by_file.items() if not file.ends_surely}
        room = self._window * _STAYING_SHARE
        files = self._by_file.values()
        places = {section: place for sections in files for place, section in enumerate(sections)}
        openings = sorted((section for section in places if not section.section.headings), key=places.__getitem__)
        interrupted = set()  # the files whose opening has a gap; nothing after the gap stays
        for section in openings:
            if section.file not in interrupted and section.tokens <= room:
                staying.add(section)
                room -= section.tokens
            else:
                interrupted.add(section.file)
        whole = [section for section in places if section.section.headings and not section.section.is_part]
        for section in sorted(whole, key=lambda section: section.tokens):
            if section.tokens <= min(room, self._window * _SHORT_SHARE):
                staying.add(section)
                room -= section.tokens
        return staying

    def _staying_rules(self, staying_tokens: int) -> dict[FileSection, list[str]]:
        """The lines that quote each waiting section's rules. Prohibitions get room first, and sections take turns."""
        room = self._window * _RULES_SHARE + max(self._window * _STAYING_SHARE - staying_tokens, 0)
        lines: dict[FileSection, dict[str, tuple[bool, int]]] = {}
        for section in self.waiting:
            turns: Counter[bool] = Counter()
            lines[section] = {}
            for rule in rules_of(section.section):
                lines[section][f"  - {rule.text}"] = (not rule.forbids, turns[rule.forbids])
                turns[rule.forbids] += 1
        ranked = [(rank, line, section) for section in lines for line, rank in lines[section].items()]
        chosen = set()
        for _, line, section in sorted(ranked, key=lambda entry: (entry[0], len(entry[1]))):
            if estimate(line) <= room:
                chosen.add((section, line))
                room -= estimate(line)
        return {section: [line for line in lines[section] if (section, line) in chosen] for section in lines}

    def _list(self, sections: Sequence[FileSection], wording: Wording) -> str:
        """The titles of one file's sections, in that file's share of the room, each above its rules."""
        room = self._window * _LIST_SHARE * len(sections) / len(self.waiting)
        for chars in _TITLE_CHARS:
            lines = [f"{section.id} {one_line(section.title, chars)}" for section in sections]
            if estimate("\n".join(lines)) <= room:
                break
        count = int(len(lines) * room / estimate("\n".join(lines)))
        entries = [[line, *self._rules[section]] for line, section in zip(lines, sections, strict=True)]
        lines = ["\n".join(entry) for place, entry in enumerate(entries) if place < count or entry[1:]]
        if len(lines) < len(sections):
            lines.append(wording.say("outline.more", count=len(sections) - len(lines)))
        return "\n".join([wording.say("outline.opening", file=sections[0].file.name, id=sections[0].id), *lines])


def outline_of(prompts: Sequence[Prompt], window: int) -> Outline:
    """The outline of these prompts' files. For a window of 0 nothing waits."""
    return _cached_outline(tuple(file for prompt in prompts for file in prompt.files) if window else (), window)


_cached_outline = lru_cache(maxsize=_CACHED_OUTLINES)(Outline)


def _words(text: str) -> frozenset[str]:
    filler = word_list("filler")
    return stems(" ".join(term for term in terms(text) if term not in filler and not term.isdigit()))
