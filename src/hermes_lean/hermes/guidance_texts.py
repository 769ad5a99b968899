"""The exact texts of the running Hermes' guidance, so that a release newer than our fingerprints is recognised too."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterator
from functools import cache
from typing import Any

from .internals_table import CODING_CONTEXT, ONE_SHOT_FOOTPRINT, PROMPT_BUILDER

log = logging.getLogger(__name__)

# Block: constants of agent.prompt_builder. Each release has only some of them.
_CONSTANTS = {
    "help": ("HERMES_AGENT_HELP_GUIDANCE", "HERMES_AGENT_HELP_GUIDANCE_NO_SKILLS"),
    "task_completion": ("TASK_COMPLETION_GUIDANCE",),
    "parallel_calls": ("PARALLEL_TOOL_CALL_GUIDANCE",),
    "memory": ("MEMORY_GUIDANCE",),
    "user_profile": ("USER_PROFILE_GUIDANCE",),
    "session_search": ("SESSION_SEARCH_GUIDANCE",),
    "skill_upkeep": ("SKILLS_GUIDANCE",),
    "kanban": ("KANBAN_GUIDANCE",),
    "steering": ("STEER_CHANNEL_NOTE",),
    "computer_use": ("COMPUTER_USE_GUIDANCE",),
    "enforcement": ("TOOL_USE_ENFORCEMENT_GUIDANCE",),
    "execution": ("OPENAI_MODEL_EXECUTION_GUIDANCE",),
    "google": ("GOOGLE_MODEL_OPERATIONAL_GUIDANCE",),
}
_EXECUTION_TOOLS = ("terminal", "execute_code", "read_file")

Texts = Iterator[tuple[str, Any]]


@cache
def known_guidance() -> dict[str, str]:
    """Hermes' guidance by block name. Further wordings of one block are `name#2` and so on."""
    wordings: dict[str, dict[str, None]] = {}
    for source in (_constants, _built, _coding, _skills):
        try:
            for name, text in source():
                if isinstance(text, str) and text.strip():
                    wordings.setdefault(name, {})[text.strip()] = None
        except Exception:  # Hermes' internals may change in any way; what is not recognised passes
            log.debug("hermes-lean: cannot read all of Hermes' guidance", exc_info=True)
    known = {}
    for name, texts in wordings.items():
        for number, text in enumerate(texts, 1):
            known[name if number == 1 else f"{name}#{number}"] = text
    return known


def _constants() -> Texts:
    builder = PROMPT_BUILDER.find()
    for name, constants in _CONSTANTS.items():
        yield from ((name, getattr(builder, constant, None)) for constant in constants)
    hints = getattr(builder, "PLATFORM_HINTS", {})
    yield from ((platform, hints.get(platform)) for platform in ("cli", "tui"))
    if "::preview{" in hints.get("desktop", ""):  # our short form tells of widgets, which earlier releases lack
        yield "desktop", hints["desktop"]
    yield "skills_preamble_one_shot", getattr(ONE_SHOT_FOOTPRINT.find(), "ONESHOT_SKILLS_LOAD_GUIDANCE", None)


def _built() -> Texts:
    """Blocks whose wording depends on the system or on the tools that are enabled."""
    builder = PROMPT_BUILDER.find()
    if build := getattr(builder, "computer_use_guidance", None):
        yield from (("computer_use", build(system)) for system in ("darwin", "win32", "linux"))
    if build := getattr(builder, "execution_guidance_text", None):
        for count in range(len(_EXECUTION_TOOLS) + 1):
            yield from (("execution", build(tools)) for tools in itertools.combinations(_EXECUTION_TOOLS, count))
    if build := getattr(builder, "build_memory_guidance", None):
        yield "memory", build(True, True, skill_manage_available=False)
        yield "user_profile", build(False, True, skill_manage_available=False)


def _coding() -> Texts:
    coding = CODING_CONTEXT.find()
    brief = getattr(coding, "CODING_AGENT_GUIDANCE", "")
    yield "coding", brief
    yield "coding", brief.replace(getattr(coding, "_TODO_SENTENCE", ""), getattr(coding, "_NO_TODO_SENTENCE", ""))
    for family, (_, line) in getattr(coding, "_EDIT_FORMAT_GUIDANCE", {}).items():
        yield f"edit_format_{family}", line


def _skills() -> Texts:
    """The words around the index are no constant, so they are read off an index that Hermes builds."""
    one_shot = getattr(ONE_SHOT_FOOTPRINT.find(), "ONESHOT_SKILLS_LOAD_GUIDANCE", "").strip()
    if build := getattr(PROMPT_BUILDER.find(), "build_skills_system_prompt", None):
        for tools in ({"web_search"}, {"terminal"}):
            preamble, _, rest = build(available_tools=tools).partition("<available_skills>")
            if rest and preamble.strip() != one_shot:
                yield "skills_preamble", preamble
                yield "skills_footer", rest.rpartition("</available_skills>")[2].strip().partition("\n")[0]
