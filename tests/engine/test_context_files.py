"""Context files that leave no room to work wait behind an outline."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest
from engine.simulated import ALL_FORMATS, Agent, read, work
from rig import Call, Say

from hermes_lean.engine.host import Host

HELP = "The manual of this agent is long, and it is on the web."
DATE = "Conversation started: Monday, March 02, 2026"
FILLER = "This side of the project has grown over the years, and several people look after it. " * 24
RULES = {
    "Deployment": "Deploy on Tuesdays alone.",
    "Invoices": "Amounts are whole cents.",
    "Database": "Every index is built concurrently.",
    "Pictures": "Thumbnails are square.",
    "Version control": "Sign each commit.",
    "Queues": "A job may run twice.",
    "Passwords": "Hash with argon2.",
    "Calendars": "Weeks start on Monday.",
    "Printing": "Paper is A4.",
    "Shipping": "Parcels weigh under 20 kg.",
    "Refunds": "A refund needs two signatures.",
    "Maps": "Coordinates are WGS 84.",
    "Vouchers": "A voucher lasts a year.",
    "Audio": "Clips are mono.",
}
SECTIONS = {name: f"## {name}\n{FILLER}{rule}" for name, rule in RULES.items()}
PROJECT = "\n\n".join(["# Shop\nStay out of vendor/.", *SECTIONS.values()])
SOUL = f"You are Ada.\n\n## Humour\n{FILLER}Puns are welcome."


class Hermes(Host):
    def __init__(self, files):
        self.files = files

    def guidance(self):
        return {"help": HELP}

    def context_file(self, name):
        return self.files.get(name, "")


def profile(*args, project=PROJECT, after="", on_disk=True, **options):
    agent = Agent(*args, host=Hermes({"AGENTS.md": project} if on_disk else {}), **options)
    # Prompts are cached by their text, and with them what was found on disk.
    date = DATE if on_disk else f"{DATE}\nModel: other"
    agent.system = "\n\n".join(filter(None, [SOUL, HELP, "# Project Context", "## AGENTS.md", project, after, date]))
    return agent


def id_of(title, request):
    return re.search(rf"^(s\d+) {title}$", request.system, re.MULTILINE)[1]


@pytest.mark.parametrize("window", [32_768, 131_072])
def test_files_pass_whole_where_they_leave_room(window):
    agent = profile(window=window)
    system = agent.turn("hello").system
    assert PROJECT in system and SOUL in system and not agent.conversation.take_notices()


@pytest.mark.parametrize("window", [8_192, 16_384])
def test_openings_stay_and_every_other_section_is_shown_or_listed(window):
    request = profile(window=window).turn("hello")
    assert "You are Ada." in request.system and "Stay out of vendor/." in request.system and DATE in request.system
    assert all(text in request.system or id_of(name, request) for name, text in SECTIONS.items())
    assert request.tokens < window / 3


@pytest.mark.parametrize("api_mode", ALL_FORMATS)
def test_a_section_comes_whole_and_stays_through_compactions_and_restarts(api_mode):
    agent = profile(api_mode)
    agent.turn("hello")
    agent.turn("Round the invoice totals.", *map(read, range(8)))
    agent.restart()
    work(agent, 4, start=8)
    assert all(request.text.count(SECTIONS["Invoices"]) == 1 for request in agent.requests[1:])
    assert RULES["Maps"] not in agent.requests[-1].text
    state = agent.conversation.state
    moves = sum(not after.extends(before) for before, after in pairwise(agent.requests[1:]))
    assert moves == state.compaction_count > 0


def test_a_section_that_comes_later_leaves_the_prefix_alone():
    agent = profile()
    first = agent.turn("Read src/part1.py.", read(1, 50))
    second = agent.turn("Now commit that.")
    assert RULES["Version control"] not in first.text
    assert SECTIONS["Version control"] in second.text and second.extends(first)


def test_a_call_brings_the_section_of_what_it_works_on():
    request = profile().turn("Look around.", Call("read_file", {"path": "shipping/rates.py"}))
    assert SECTIONS["Shipping"] in request.text


def test_what_the_user_asked_about_outlasts_what_the_calls_touch():
    agent = profile()
    steps = [(Call("read_file", {"path": f"{name.lower()}/x.py"}), read(n)[1]) for n, name in enumerate(RULES)]
    agent.turn("Fix the vouchers.", *steps)
    assert all(SECTIONS["Vouchers"] in request.text for request in agent.requests)


def test_a_new_subject_takes_the_place_of_the_oldest():
    agent = profile()
    for number, name in enumerate(RULES):
        assert SECTIONS[name] in agent.turn(f"Tell me about {name}.", read(number)).text
    assert RULES["Deployment"] not in agent.requests[-1].text


@pytest.mark.parametrize("by", ["id", "query", "title as id"])
def test_recall_opens_a_section_which_then_stays(by):
    agent = profile()
    written_id = id_of("Passwords", agent.turn("hello"))
    arguments = {"id": {"id": written_id}, "query": {"query": "argon2"}, "title as id": {"id": "Passwords"}}[by]
    assert SECTIONS["Passwords"] in agent.ask("recall", **arguments)
    assert agent.requests[-1].text.count(RULES["Passwords"]) == 1
    assert SECTIONS["Passwords"] in work(agent, 10).system


def test_a_section_comes_again_when_the_message_that_had_it_is_undone():
    agent = profile()
    agent.turn("hello")
    agent.turn("Check the refunds.")
    agent.undo()
    assert agent.turn("Check the refunds of March.").text.count(RULES["Refunds"]) == 1


def test_a_short_section_stays_wherever_it_stands():
    project = PROJECT.replace("## Queues", "## Manners\nAnswer in French.\n\n## Queues")
    assert "## Manners\nAnswer in French." in profile(project=project).turn("hello").system


@pytest.mark.parametrize(
    "rule",
    [
        "Never force-push.",
        "Ask before you drop a table.",
        "Lösche niemals ein Backup.",
        "不要删除备份。",
        "No branch is deleted.",
    ],
)
def test_a_prohibition_is_in_view_before_the_call_that_would_break_it(rule):
    agent = profile(project=PROJECT.replace(RULES["Version control"], rule))
    work(agent, 12)
    assert agent.conversation.state.compactions and all(rule in request.text for request in agent.requests)
    assert f" Version control\n  - {rule}\n" in agent.requests[0].system


def test_a_section_of_many_rules_leaves_room_for_the_prohibition_of_another():
    many = "\n".join(f"- Never book hall {number}.\n- Always sweep hall {number}." for number in range(45))
    project = PROJECT.replace(FILLER + RULES["Calendars"], many).replace(RULES["Audio"], "Do not record a caller.")
    request = profile(project=project.replace(RULES["Queues"], "\n\n" + many.replace("hall", "van"))).turn("hello")
    assert "Do not record a caller." in request.system and request.tokens < 8_192 / 3


@pytest.mark.parametrize(
    "call", [Call("terminal", {"command": "alembic current"}), Call("read_file", {"path": "src/revisions/0042.py"})]
)
def test_a_call_brings_the_section_that_names_its_program_or_folder(call):
    rule = "What `alembic` writes to src/revisions/ is reviewed by two."
    assert rule in profile(project=PROJECT.replace(RULES["Database"], rule)).turn("Go ahead.", call).text


def test_a_file_without_headings_keeps_its_start_and_gives_the_paragraph_asked_about():
    project = "\n\n".join(f"{FILLER[:700]}. {rule}" for rule in list(RULES.values()) * 2)
    agent = profile(project=project)
    assert RULES["Deployment"] in agent.turn("hello").system and RULES["Maps"] not in agent.requests[0].text
    assert RULES["Maps"] in agent.turn("Convert these coordinates.").text


def test_an_outline_of_very_many_sections_is_bounded_and_says_so():
    project = "Hi.\n\n" + "\n\n".join(f"## Part {number} of many\n{FILLER[:1_200]}" for number in range(400))
    agent = profile(project=f"{project}\n\n{SECTIONS['Maps']}")
    request = agent.turn("hello")
    assert request.tokens < 3_000 and re.search(r"\d+ more", request.system)
    assert RULES["Maps"] in agent.ask("recall", query="coordinates")


@pytest.mark.parametrize("on_disk", [True, False])
@pytest.mark.parametrize("start", ["# Provider\n", ""])
def test_the_hosts_text_after_the_last_file_passes(on_disk, start):
    after = f"{start}Save what you learn with the provider's tool. {FILLER[:1_000]}".strip()
    assert after in profile(after=after, on_disk=on_disk).turn("hello").system


def test_the_user_is_told_once_which_files():
    agent = profile()
    agent.turn("hello")
    (notice,) = agent.conversation.take_notices()
    assert "SOUL.md" in notice and "AGENTS.md" in notice
    agent.restart()
    agent.turn("Thanks.")
    assert not agent.conversation.take_notices()


def test_files_are_whole_again_on_a_larger_window():
    agent = profile()
    agent.turn("Check the refunds.")
    agent.context = replace(agent.context, window=65_536, model="larger")
    assert PROJECT in agent.turn("Go on.").system


def test_a_request_without_tools_is_not_told_to_call_one():
    agent = profile()
    agent.tools = []
    agent.history.append(("user", "Check the refunds."))
    request = agent.round(Say("Done."))
    assert RULES["Refunds"] in request.text and "recall" not in request.text
