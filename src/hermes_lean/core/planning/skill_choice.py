"""Keeps the host's skills discoverable once its index has left the system prompt.

From the first message that is not small talk, the model sees the list of all skills. At a cold moment the list goes
into the description of the tool that reads one. At any other it goes with the message, so that the prefix holds.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ...wire.values import as_text, get, try_json
from ..messages import Author, Message, NoteKind
from ..prompt.skills import Skill, required_tools
from ..settings import COMPACT_WINDOW
from ..tokens import estimate
from ..tools import listing
from ..tools.pricing import Prospect
from ..tools.roles import ToolRole
from .draft import Draft

_NAMES_SHARE = 1 / 12  # of the window; Hermes' 73 bundled skills fit it at 8K
_MAX_NAMES_TOKENS = 2_500  # about 400 skills; more are found by search
_DESCRIPTIONS_SHARE = 1 / 32  # of a large window
_REQUIRED_CHANCE = 1.0  # a skill that was loaded is followed


def list_in_tool(draft: Draft, *, wanted: bool) -> None:
    """At a cold moment: put the list into the tool's description, unless a visible message has it."""
    due = wanted and not a_message_has_list(draft)
    draft.state.skill_listing = list_of_skills(draft) if due else ""


def tools_required_by(message: Message, draft: Draft) -> dict[str, Prospect]:
    """The tools that a skill requires, if the message has loaded one: as a tool's result, or by the user's command."""
    catalog = draft.loader.tool_forms.catalog
    text = message.wire.text
    if catalog.roles.get(message.stored.source) is ToolRole.SKILL:
        text = as_text(get(try_json(text), "content")) or text
    elif not invokes_skill(message):
        return {}
    names = [name for word in required_tools(text) for name in catalog.of_kind(word) or catalog.find([word]).tools]
    return dict.fromkeys(names, Prospect(_REQUIRED_CHANCE, "a skill requires it"))


def invokes_skill(message: Message) -> bool:
    return message.stored.opens_turn and any(span.author is Author.SKILL for span in message.stored.spans)


def a_message_has_list(draft: Draft) -> bool:
    return any(message.stored.has_note(NoteKind.SKILL_LIST) for message in draft.visible())


def list_of_skills(draft: Draft) -> str:
    """Every skill's name under its category, as far as they fit; in a large window, with its description."""
    skills = [skill for prompt in draft.prompts for skill in prompt.skills]
    if not (skills and draft.state.short_prompt):
        return ""
    by_category: defaultdict[str, list[Skill]] = defaultdict(list)
    for skill in skills:
        by_category[skill.category].append(skill)
    text = "\n".join(_described(category, members) for category, members in by_category.items())
    if draft.budget.window <= COMPACT_WINDOW or estimate(text) > draft.budget.share(_DESCRIPTIONS_SHARE):
        names = {category: [skill.name for skill in members] for category, members in by_category.items()}
        text = listing.render([], names, min(draft.budget.share(_NAMES_SHARE), _MAX_NAMES_TOKENS))
    return f"{draft.context.wording.say('loading.all_skills')}\n{text}"


def _described(category: str, skills: Sequence[Skill]) -> str:
    lines = [f"- {skill.name}: {skill.description}".removesuffix(": ") for skill in skills]
    return "\n".join([f"{category}:", *lines])
