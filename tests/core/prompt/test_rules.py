"""A rule that is quoted without its section must still say what it said there."""

import pytest

from hermes_lean.core.prompt.rules import rules_of
from hermes_lean.core.prompt.sections import Section

PROSE = "The service has grown over the years, and several people look after it. " * 3


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"{PROSE}Never edit\nvendor/ by hand. {PROSE}", ["Never edit vendor/ by hand."]),
        (f"{PROSE}Never use a tool, e.g. Sed, on v1.2 files.", ["Never use a tool, e.g. Sed, on v1.2 files."]),
        (f"{PROSE}Some squash. Don't do that.", ["Some squash. Don't do that."]),
        (f"{PROSE}Never deploy at night. Except for a hotfix.", ["Never deploy at night. Except for a hotfix."]),
        ("Never:\n- push\n- always retry\n\nFeel free to:\n- pull", ["Never: push", "Never: always retry"]),
        ("### Don'ts\n1. Rebase\n\n### Tips\n1. Pull", ["Don'ts: Rebase"]),
        ("**On Fridays:**\n\n* do not deploy", ["On Fridays: do not deploy"]),
        ("- In tests\n  - never sleep\n- Use threads", ["In tests: never sleep"]),
        ("Never run this:\n```sh\nmake wipe\n```\nThe rest is fine.", ["Never run this: make wipe"]),
        ("```\n# never reached\n```\nThe cache is not shared.", []),
    ],
)
def test_a_rule_keeps_what_leads_into_it_and_what_limits_it(text, rules, newline):
    section = Section(("Work",), f"## Work\n{text}".replace("\n", newline))
    assert [rule.text for rule in rules_of(section)] == rules


def test_a_heading_far_above_forbids_what_stands_under_it():
    (rule,) = rules_of(Section(("Forbidden", "Git"), "### Git\n- rewriting history"))
    assert rule == ("Forbidden: rewriting history", True)
