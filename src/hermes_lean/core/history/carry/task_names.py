"""Which files and definitions the task names: in the live request, the todo list and the assistant's last words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ....wire.view import Role
from ...language.words import ends
from ..results.body import pattern
from ..results.shell import names_file
from . import todos
from .past import Past

_MAX_TEXT_CHARS = 4_000  # of one text are looked at
_SAID_MESSAGES = 40  # the assistant's last words are looked for this far back
_TODO_DECAY = 0.6  # from one open item to the next
_PROSE_WEIGHT = 0.5  # of a name that is also a plain word, such as "charge"
_HALF_WORTH_LINES = 60  # this far into a definition, a line is worth half of its first
_MAX_CACHED_LINES = 16_384  # most lines of the files in use are the same at the next compaction
_WORD = re.compile(r"(?<!\w)([`.]?)([^\W\d]\w{2,80})(\(?)")
_RECEIVER = re.compile(r"^func \([^)]*\)")
_DEFINED = re.compile(r"(\w+) ?[(<:={]|(\w+)(?: (?:struct|interface|extends|implements)\b|\s*$)")


@dataclass
class TaskNames:
    """Weights are between 0, for what the task does not name, and 1."""

    texts: list[tuple[str, float]]
    words: dict[str, float]

    @classmethod
    def of(cls, past: Past) -> TaskNames:
        turn = past.start_of_last(1)
        texts = [(stored.words, 1.0) for stored in past.messages if stored.number >= turn and stored.words]
        texts += [(item, _TODO_DECAY**place) for place, item in enumerate(todos.next_items(past))]
        said = [each for each in past.messages[-_SAID_MESSAGES:] if each.role is Role.ASSISTANT and each.length]
        texts += [(past.originals.text(stored), 1.0) for stored in said[-1:]]
        texts = [(ends(text, _MAX_TEXT_CHARS), weight) for text, weight in texts]
        words: dict[str, float] = {}
        for text, weight in texts:
            for before, word, after in _WORD.findall(text):
                is_prose = not (before or after) and word.isalpha() and word[1:].islower()
                words[word] = max(words.get(word, 0.0), weight * (_PROSE_WEIGHT if is_prose else 1.0))
        return cls(texts, words)

    def of_file(self, path: str) -> float:
        return max((weight for text, weight in self.texts if names_file(text, path)), default=0.0)

    def of_definitions(self, lines: Iterable[str]) -> float:
        """The weight of the most clearly named definition among some lines. A plain word is too weak a sign."""
        best = max((self.words.get(name, 0.0) for name in set(map(_defined_name, lines))), default=0.0)
        return best if best > _PROSE_WEIGHT else 0.0

    def of_lines(self, lines: Sequence[str]) -> list[float]:
        """The weight of each of some lines in a row. A definition reaches to the next line that is no deeper."""
        weights = [0.0] * len(lines)
        for start, line in enumerate(lines):
            if weight := self.words.get(_defined_name(line)):
                depth = _depth(line)
                for place in range(start, len(lines)):
                    text = lines[place]
                    is_outside = place > start and text.strip() and _depth(text) <= depth
                    if is_outside and text.lstrip()[0] not in "{})]":
                        break
                    fading = _HALF_WORTH_LINES / (_HALF_WORTH_LINES + place - start)
                    weights[place] = max(weights[place], weight * fading)
        return weights


@lru_cache(_MAX_CACHED_LINES)
def _defined_name(line: str) -> str:
    """Empty for a line that defines nothing. A heading's words are prose."""
    if line.startswith(("#", "[")) or not pattern("definition").match(line):
        return ""
    found = _DEFINED.search(_RECEIVER.sub("", line[:200]))
    return (found[1] or found[2]) if found else ""


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
