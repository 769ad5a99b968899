"""Lists of skills in other agents' prompts, in their layouts and with words of our own."""

import json

import pytest
from proxy.harness import PARAMETERS

from hermes_lean import Lean

TOPICS = ("invoices", "slides", "backups", "podcasts", "recipes", "contracts", "sensors", "maps", "fonts", "surveys")
SKILLS = {
    f"{action}-{topic}": f"{action.title()} {topic} by the house procedure, with checks &amp; a report at each step."
    for action in ("review", "convert", "publish")
    for topic in TOPICS
}
TASK = "Please publish the podcasts from last week."


def tagged(skills):
    entries = (
        f"  <skill>\n    <name>{name}</name>\n    <description>{text}</description>\n"
        f"    <location>/opt/skills/{name}/SKILL.md</location>\n  </skill>\n"
        for name, text in skills.items()
    )
    return f"<available_skills>\n{''.join(entries)}</available_skills>"


def bulleted(skills):
    entries = (f"- {name}: {text} (file: /opt/skills/{name}/SKILL.md)\n" for name, text in skills.items())
    return f"<skills_instructions>\n### Available skills\n{''.join(entries)}</skills_instructions>"


def sent(listed, message, tools=("read",)):
    messages = [{"role": "system", "content": f"Be brief.\n{listed}\nToday is Monday."}]
    functions = [{"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in tools]
    request = {"messages": [*messages, {"role": "user", "content": message}], "tools": functions}
    return Lean(settings={"window": 16_384}).turn(request).request


@pytest.mark.parametrize("layout", [tagged, bulleted])
@pytest.mark.parametrize("tools", [("read",), ("read", "skill")])
def test_a_task_sees_every_name_with_its_path_and_the_fitting_skill_described(layout, tools):
    request = sent(layout(SKILLS), TASK, tools)
    system, user = (message["content"] for message in request["messages"])

    assert system.startswith("Be brief.\n") and system.endswith("\nToday is Monday.") and "house" not in system
    assert f"/opt/skills/NAME/SKILL.md: {', '.join(SKILLS)}" in json.dumps(request["tools"])
    assert "Publish podcasts by the house procedure, with checks & a report" in user
    assert "(/opt/skills/publish-podcasts/SKILL.md)" in user and "skill_view" not in json.dumps(request)


def test_small_talk_pays_for_no_skill_and_a_search_finds_one():
    assert "podcasts" not in json.dumps(sent(tagged(SKILLS), "hello"))

    request = {"instructions": tagged(SKILLS), "input": "hello", "tools": [{"type": "function", "name": "read"}]}
    turn = Lean(settings={"window": 16_384}).turn(request)
    asked = {"type": "function_call", "call_id": "c", "name": "request_toolset", "arguments": '{"query": "fonts"}'}
    turn.receive({"output": [asked]})
    assert "/opt/skills/review-fonts/SKILL.md" in turn.request["input"][-1]["output"]


@pytest.mark.parametrize(
    ("listed", "tools"),
    [
        (tagged(SKILLS).replace("  </skill>", "    <rule>Ask first.</rule>\n  </skill>", 1), ("read",)),
        (bulleted(SKILLS).replace("- review-maps", "- Never publish on Fridays.\n- review-maps"), ("read",)),
        (f"{tagged(SKILLS)}\nMy own notes:\n{tagged(SKILLS)}", ("read",)),
        (tagged(dict(list(SKILLS.items())[:2])), ("read",)),
        (tagged(SKILLS), ()),
    ],
    ids=["unknown field", "unknown line", "twice", "short", "no tools"],
)
def test_any_other_list_stays(listed, tools):
    assert listed in sent(listed, TASK, tools)["messages"][0]["content"]
