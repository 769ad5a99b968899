"""The list of skills in another agent's system prompt. Where every line of it is recognised, it is treated like
Hermes' index: it leaves the prompt, and `skill_choice` shows the names and describes those that a message calls for.
"""

from __future__ import annotations

import html
import re
from typing import NamedTuple

from ..tokens import estimate
from ..wording import Wording
from .guidance import Prompt
from .skills import Skill

_MIN_LIST_TOKENS = 300  # a shorter list costs little more than the names and the sentence that would replace it
_SKILL_FILE = "SKILL.md"


class _Layout(NamedTuple):
    """One way to write the list. `whole` has the entries as its first group, and `entry` has to match each in turn."""

    whole: re.Pattern[str]
    entry: re.Pattern[str]


_LAYOUTS = (
    _Layout(  # the Agent Skills layout, as OpenCode, pi and OpenClaw write it
        re.compile(r"^<available_skills>\n((?:(?!</?available_skills>).)++)</available_skills>$", re.M | re.S),
        re.compile(
            r"  <skill>\n    <name>(?P<name>[^<\n]++)</name>\n"
            r"    <description>(?P<description>(?:(?!</description>).)*+)</description>\n"
            r"(?:    <location>(?P<location>[^<\n]*+)</location>\n)?  </skill>\n",
            re.S,
        ),
    ),
    _Layout(  # Codex
        re.compile(r"^### Available skills\n((?:- .*+\n)++)(?=###|</skills_instructions>)", re.M),
        re.compile(r"- (?P<name>\S+): (?:(?P<description>.*) )?\(file: (?P<location>[^()\n]++)\)\n"),
    ),
)


def without_list(text: str, wording: Wording) -> Prompt | None:
    """The prompt with a sentence in place of its list of skills. None where it has no such list that is worth it.

    Of two lists, one may be a copy in the user's own files, so both stay.
    """
    found = [(match, layout) for layout in _LAYOUTS for match in layout.whole.finditer(text)]
    if len(found) != 1:
        return None
    match, layout = found[0]
    skills = _read_entries(match[1], layout.entry)
    if not skills or estimate(match[1]) < _MIN_LIST_TOKENS:
        return None
    sentence = wording.say("loading.skills_moved", count=len(skills))
    return Prompt(f"{text[: match.start(1)]}{sentence}\n{text[match.end(1) :]}", {}, skills)


def _read_entries(text: str, entry: re.Pattern[str]) -> tuple[Skill, ...]:
    """The skills of a list; none if anything in it is not an entry, or if a name does not tell one from the others."""
    skills: dict[str, Skill] = {}
    position = 0
    while position < len(text):
        match = entry.match(text, position)
        if not match:
            return ()
        name, description, location = (html.unescape(field or "") for field in match.groups())
        if name in skills:
            return ()
        # Skills in one folder share a category, from which the path of each can be told.
        category = location.replace(f"/{name}/{_SKILL_FILE}", f"/NAME/{_SKILL_FILE}") or "skills"
        skills[name] = Skill(name, description, category, location=location, of_hermes=False)
        position = match.end()
    return tuple(skills.values())
