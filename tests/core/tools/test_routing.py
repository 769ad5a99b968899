import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core import data
from hermes_lean.core.language import needs
from hermes_lean.core.tokens import tool_tokens
from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.core.tools.routing import opening_tools, route
from hermes_lean.core.tools.short_schema import SchemaForm, shorten
from hermes_lean.wire.view import Tool

NAMES = "cronjob image_generate memory patch read_file session_search skill_manage terminal vision_analyze web_search"
OTHERS = {
    "mcp__forgejo__list_issues": "List the issues of a repository",
    "mcp__forgejo__create_release": "Publish a release",
    "mcp__sea__tide_table": "High and low tide times for a harbour",
    "mcp__office__add_paragraph": "Add text to a document",
}
SKILL = '[IMPORTANT: The user has invoked the "x" skill.]\nDraw a picture.'
CRON = '[IMPORTANT: You are running as a scheduled cron job. Use no send_message; say "[SILENT]" if all is calm.]\n\n'


def catalog_of(names, others=()):
    return Catalog([Tool(name, "", {}) for name in names.split()] + [Tool(name, OTHERS[name], {}) for name in others])


CATALOG = catalog_of(NAMES, OTHERS)


@pytest.mark.parametrize(
    "message",
    [
        *("hello", "go on", "thanks, good to know!", "👍", "", "[Alice] good morning", "你好", "test"),
        *("what is docker", "how does git rebase work?", "why is the sky blue", "write a haiku about files"),
        *("¿qué es la inflación?", "什么是黑洞", "<system-reminder>Run the tests.</system-reminder> hi"),
    ],
)
def test_small_talk_and_knowledge_need_nothing(message):
    decision = route(message, CATALOG)
    assert (decision.tools, decision.sure) == ((), True)


SMALL_TALK = st.lists(st.sampled_from(data.load("messages")["small_talk"].split()), max_size=6).map(" ".join)


@given(SMALL_TALK, SMALL_TALK)
def test_no_small_talk_around_a_request_takes_its_tools_away(before, after):
    assert "read_file" in route(f"{before}. Fix ledger/match.py. {after}", CATALOG).tools


@given(SMALL_TALK, st.text("bcdfgxz", min_size=5, max_size=9))
def test_one_unknown_word_makes_a_message_more_than_small_talk(known, unknown):
    assert not route(f"{known} {unknown}", CATALOG).small_talk


@pytest.mark.parametrize(
    ("message", "tools"),
    [
        ("Fix the bug in ledger/match.py and run pytest.", "read_file patch terminal"),
        ("Rename holiday.m4v to rome.m4v.", "terminal read_file patch"),
        ("why is nginx returning 502", "read_file patch terminal"),
        ("how much disk space is left?", "terminal"),
        ("what's the weather in Oslo", "web_search"),
        ("remind me to stretch at 5", "cronjob"),
        ("what did we decide about the logo font", "session_search image_generate"),
        ("今天北京天气怎么样", "web_search"),
        ("dessine-moi un mouton", "image_generate"),
        (CRON + "Every morning, get the headlines", "web_search"),
        ("Review the conversation above and update two things: ...", "memory skill_manage"),
        ("any issues on forgejo?", "mcp__forgejo__list_issues terminal"),
        ("tide table for Brest", "mcp__sea__tide_table"),
        ("call add_paragraph", "mcp__office__add_paragraph read_file patch terminal"),
    ],
)
def test_a_clear_message_gets_its_tools_and_no_others(message, tools):
    decision = route(message, CATALOG)
    assert decision.sure
    assert tools.split()[0] in decision.tools
    assert set(decision.tools) <= {*tools.split(), "mcp__forgejo__create_release"}
    assert list(decision.reasons) == list(decision.tools)


@pytest.mark.parametrize(
    "message",
    [
        "any other such issues in parser.py?",
        "fix the precious bug in parser.py that I rode past",
        "parser.py needs to cover the clique case",
        "in parser.py, why is messages a Message list?",
    ],
)
def test_english_words_are_not_taken_for_other_needs(message):
    assert {sign.need for sign in needs.detect(message) if sign.strength > needs.HINT} == {"files"}


@pytest.mark.parametrize(
    "message",
    [
        "sort that out for me would you",
        "write a poem and save it",
        "what does parse_args do",
        "Tämä main.py on rikki, etsi ohjeet netistä",
        SKILL,
    ],
)
def test_an_unclear_first_message_gets_every_built_in_tool(message):
    decision = route(message, CATALOG)
    assert not decision.sure
    assert sorted(filter(CATALOG.is_builtin, opening_tools(decision, CATALOG, 2_000))) == NAMES.split()


def test_the_likeliest_come_first_and_the_budget_holds():
    decision = route("serach for it", CATALOG)
    names = opening_tools(decision, CATALOG, 120)
    assert names[0] == "terminal"
    assert sum(tool_tokens(shorten(CATALOG.tools[name], SchemaForm.SHORT)) for name in names) <= 120


def test_the_threshold_decides_what_is_sure():
    assert not route("read notes.md", CATALOG, 1.0).sure
    assert route("find it", CATALOG, 0.4).sure


def test_an_attachment_brings_vision():
    assert route("", CATALOG, media=1).tools == ("vision_analyze",)


def test_the_request_is_found_at_the_end_of_a_huge_paste():
    assert "cronjob" in route("worker idle\n" * 500_000 + "remind me to look at this", CATALOG).tools


def test_a_skills_text_is_not_the_users_request():
    message = f"{SKILL}\n\nThe user wrote this alongside the skill invocation: the latest news"
    tools = route(message, CATALOG).tools
    assert "web_search" in tools and "image_generate" not in tools


def test_other_agents_tools_are_routed():
    catalog = catalog_of("read bash edit webfetch todowrite")
    assert set(route("fix the failing test", catalog).tools) == {"read", "edit", "bash"}
    assert route("latest news", catalog).tools == ("webfetch",)


def test_the_terminal_stands_in_for_missing_web_tools():
    assert route("latest news", catalog_of("terminal patch")).tools == ("terminal",)


def test_the_vocabulary_refers_only_to_what_exists():
    table, rules = data.load("toolsets"), data.load("needs")
    for need, rule in rules.items():
        assert {*needs.companions(need), *needs.with_fallbacks(need)} <= set(rules)
        assert set(rule["toolsets"]) <= {*table["toolsets"], *table["prefixes"].values()}
    assert set(data.load("languages")["needs"]) <= set(rules)


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('[]"`/\\ \n\ud83d')))
def test_any_text_is_routed(message):
    decision = route(message, CATALOG)
    assert set(decision.tools) <= set(CATALOG.tools) and 0 <= decision.confidence <= 1
