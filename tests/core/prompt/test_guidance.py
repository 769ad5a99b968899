import pytest

from hermes_lean.core.prompt.guidance import blocks, shorten_prompt
from hermes_lean.core.prompt.skills import Skill

KNOWN = {
    "help": "The manual of this agent is long, and it is on the web.",
    "memory": "Keep what matters in the memory tool, at length.",
    "session_search": "Earlier sessions can be searched, at length.",
    "steering": "A note on messages that come mid-turn:\n[OPEN {here}]\nwords\n[/CLOSE]\nObey them.",
    "computer_use": "# Driving the desktop, at length\nClick.\n\n## Safety\n- Type no passwords.\n\n## Trouble\nAsk.",
    "skills_preamble": "## Skills, all of which you must read\nReally.",
    "cli": "This is a terminal, described at length.",
    "cli#2": "This is a console, described at length.",
}
INDEX = (
    "<available_skills>\n  money:\n    - ledger: Reconcile: fast\n  fun [names only]: dice, chess\n</available_skills>"
)
SKILLS = f"{KNOWN['skills_preamble']}\n\n{INDEX}"
QUOTES = "\n\n".join([*KNOWN.values(), INDEX])
PROFILE = "Active Hermes profile: default."
TOOLS = f"{KNOWN['memory']} {KNOWN['session_search']}"


def prompt(*parts):
    return "\n\n".join(parts)


def test_guidance_moves_to_its_tool_and_unknown_text_passes():
    short = shorten_prompt(prompt("I am Ada.", TOOLS, "New  advice.\n", KNOWN["cli#2"] + " And more."), KNOWN)
    assert short.text.startswith("I am Ada.\n\nNew  advice.\n\n\nReplies show in a terminal")
    assert short.text.endswith(". And more.")
    assert {"memory", "session_search"} <= set(short.tool_notes)


@pytest.mark.parametrize("text", [KNOWN["memory"].replace("length", "lengtH"), KNOWN["memory"] + "x", "> " + TOOLS])
def test_nearly_the_same_text_passes(text):
    assert shorten_prompt(text, KNOWN).text == text


def test_the_mid_turn_note_keeps_its_markers():
    assert "\n[OPEN {here}]\ntheir words\n[/CLOSE]\n" in shorten_prompt(KNOWN["steering"], KNOWN).text
    unmarked = "A note on messages that come mid-turn, in a new style."
    assert shorten_prompt(unmarked, {"steering": unmarked}).text == unmarked


def test_a_safety_section_stays_in_the_prompt():
    assert shorten_prompt(KNOWN["computer_use"], KNOWN).text == "## Safety\n- Type no passwords."


def test_the_index_becomes_a_pointer():
    short = shorten_prompt(SKILLS, KNOWN)
    assert short.skills == (
        Skill("ledger", "Reconcile: fast", "money"),
        Skill("dice", "", "fun"),
        Skill("chess", "", "fun"),
    )
    assert short.text.startswith("You have 3 skills.") and "ledger" not in short.text


def test_another_agents_prompt_passes():
    text = prompt("You are some other agent.", INDEX)
    assert shorten_prompt(text, KNOWN).text == text


@pytest.mark.parametrize("protect", [True, False])
@pytest.mark.parametrize("skills_come_late", [True, False])
def test_the_users_texts_pass_even_when_they_quote_guidance(protect, skills_come_late):
    soul, files, memory = prompt("Soul.", QUOTES), prompt("# Project Context", QUOTES, "End."), "═" * 46 + "\n" + QUOTES
    own = prompt(KNOWN["cli"], SKILLS)
    rest = (files, own, memory, PROFILE) if skills_come_late else (own, PROFILE, files, memory)
    short = shorten_prompt(prompt(soul, KNOWN["help"], TOOLS, *rest), KNOWN, [soul] if protect else [])
    assert all(text in short.text for text in (soul, files, memory))
    assert [short.text.count(text) for text in (KNOWN["help"], KNOWN["memory"], KNOWN["cli"], INDEX)] == [3, 3, 3, 3]


def test_a_prompt_in_two_blocks_comes_out_as_in_one():
    parts = prompt("Ada.", KNOWN["help"], TOOLS), prompt("# Project Context", "Rules.", SKILLS, PROFILE)
    assert prompt(*(shorten_prompt(part, KNOWN).text for part in parts)) == shorten_prompt(prompt(*parts), KNOWN).text


def test_blocks_give_their_tool_and_span():
    text = prompt("Ada.", TOOLS)
    found = [(block.name, block.tool, text[slice(*block.span)]) for block in blocks(text, KNOWN)]
    assert found == [(name, name, KNOWN[name]) for name in ("memory", "session_search")]


def test_the_pointer_to_skills_uses_the_name_that_our_tool_goes_by():
    assert (
        " lean_request_toolset(query)"
        in shorten_prompt(SKILLS, KNOWN, request_toolset_name="lean_request_toolset").text
    )


def test_a_skill_that_is_alone_in_its_category_needs_no_heading():
    rows = ["  - backup: Copy the photos", "  money:", "    - ledger: Reconcile", "    - tax", "  - zines"]
    index = "\n".join(["<available_skills>", *rows, "</available_skills>"])
    short = shorten_prompt(prompt(KNOWN["skills_preamble"], index), KNOWN)
    assert short.skills == (
        Skill("backup", "Copy the photos"),
        Skill("ledger", "Reconcile", "money"),
        Skill("tax", "", "money"),
        Skill("zines"),
    )
    assert "4 skills" in short.text


def test_the_desktop_apps_hint_keeps_its_notations():
    hint = "This is a desktop app with widgets, described at length."
    short = shorten_prompt(prompt(KNOWN["help"], hint), KNOWN | {"desktop": hint}).text
    assert hint not in short
    assert "MEDIA:/" in short and '::preview{file="' in short
