"""The audit of a profile against what the same Hermes puts on the wire."""

import json
import shlex

from rig import Call, Mcp, Say

PROVIDER = """
from agent.memory_provider import MemoryProvider

class Notes(MemoryProvider):
    name = "notes"
    def is_available(self): return True
    def initialize(self, *args, **kwargs): open({flag!r}, "w").close()
    def get_tool_schemas(self):
        return [{{"name": "notes_find", "description": "Find a note.", "parameters": {{"type": "object"}}}}]

def register(ctx):
    ctx.register_memory_provider(Notes())
"""


def audit(home, *flags, status=0):
    return json.loads(home.run("hermes-lean", "audit", "--json", *flags, status=status).stdout)


def assert_is_the_wire(report, request):
    assert sorted(tool["name"] for tool in report["tools_breakdown"]) == sorted(request.tool_names)
    assert report["tools"]["json_bytes"] == len(json.dumps(request["tools"], ensure_ascii=False).encode())
    assert report["system_prompt"]["bytes"] == len(request.system.encode())
    assert sum(row["tokens"] for row in report["toolsets_breakdown"]) == report["tokens"]["tools"]


def test_telegram_with_few_toolsets_an_mcp_server_and_a_history(model, make_home):
    toolsets = {"telegram": ["file", "skills", "memory", "todo", "cronjob"]}
    config = {"platform_toolsets": toolsets, "tools": {"tool_search": {"enabled": "off"}}}
    home = make_home(model, plugin=False, config=config, skills=25, mcp={"shop": Mcp(6)})
    (home.work / "AGENTS.md").write_text("Amounts are private cents.\n")
    (home.path / "memories").mkdir()
    (home.path / "memories/MEMORY.md").write_text("Works in private Lisbon.")
    model.play(Call("skill_view", {"name": "review-slides-1"}), Call("read_file", {"path": "AGENTS.md"}), Say())
    wire = home.chat(["hello"], platform="telegram").requests[0]

    report = audit(home, "--platform", "telegram", "--max-tokens", "3000", status=1)

    assert_is_the_wire(report, wire)
    assert report["lean"]["tokens"]["fixed"] < 3000 < report["sent_tokens"] == report["tokens"]["fixed"]
    assert "private" not in json.dumps(report)
    tiers = {row["tier"]: row["bytes"] for row in report["tiers_breakdown"]}
    assert list(tiers.values()) == [*(size for _, _, size in report["sections"]), 4]
    blocks = {row["name"]: row for row in report["blocks_breakdown"]}
    assert {"identity", "AGENTS.md", "MEMORY.md", "platform_hint", "skills_index"} <= set(blocks)
    assert blocks["memory"]["tool"] == "memory"
    shop = next(row for row in report["toolsets_breakdown"] if row["toolset"] == "mcp-shop")
    assert (shop["tool_count"], shop["turn_off"]) == (6, "hermes config set mcp_servers.shop.enabled false")
    assert all(tool["deferrable"] for tool in report["tools_breakdown"] if tool["toolset"] == "mcp-shop")
    skill = report["skills_breakdown"][0]
    assert skill["skill_md_bytes"] == (home.path / skill["path"]).stat().st_size

    advice = report["advice"]
    assert {row["toolset"] for row in advice["unused_toolsets"]} == {"memory", "todo", "cronjob", "mcp-shop"}
    assert len(advice["unused_skills"]) == 24
    for command in advice["toolset_commands"]:
        home.run(*shlex.split(command))
    assert home.config["mcp_servers"]["shop"]["enabled"] is False
    assert not {"memory", "todo", "cronjob"} & set(home.config["platform_toolsets"]["telegram"])


def test_tools_that_hermes_adds_itself_are_named_and_prompt_size_is_a_subset(model, make_home, tmp_path):
    config = {"memory": {"provider": "notes"}, "tools": {"tool_search": {"enabled": "on"}}}
    home = make_home(model, plugin=False, config=config, skills=3, mcp={"shop": Mcp(6)})
    (home.path / "plugins/notes").mkdir(parents=True)
    (home.path / "plugins/notes/__init__.py").write_text(PROVIDER.format(flag=str(tmp_path / "started")))

    report = audit(home)

    assert not (tmp_path / "started").exists()
    turn_off = {row["toolset"]: row["turn_off"] for row in report["toolsets_breakdown"]}
    assert turn_off["memory_provider"] == "hermes memory off"
    assert turn_off["tool_search"] == "hermes config set tools.tool_search.enabled off"
    assert "mcp-shop" in [row["toolset"] for row in report["deferred_toolsets"]]
    assert "terminal" in report["advice"]["starting_set"]
    own = json.loads(home.run("hermes", "prompt-size", "--json").stdout)
    assert set(own) <= set(report)
    assert all(set(own[key]) <= set(report[key]) for key in own if isinstance(own[key], dict))
    assert [label for label, _, _ in own["sections"]] == [label for label, _, _ in report["sections"]]
    assert own["skills_index"]["bytes"] == report["skills_index"]["bytes"]


def test_with_the_plugin_on_the_limit_applies_to_what_it_sends(model, make_home):
    home = make_home(model)
    wire = home.chat(["hello"], toolsets=["terminal", "file", "lean"]).requests[0]

    report = audit(home, "--toolsets", "terminal,file", "--max-tokens", "2000")

    assert {row["toolset"] for row in report["toolsets_breakdown"]} == {"terminal", "file"}
    assert report["sent_tokens"] < 2000 < report["tokens"]["fixed"]
    assert report["window"] == {"tokens": 65_536, "source": "llama.cpp"}
    assert_is_the_wire(report["lean"], wire)
    assert report["advice"]["sessions"] == 1
    assert report["advice"]["toolset_commands"] == []


def test_a_wrong_toolset_gets_the_right_ones(model, make_home):
    done = make_home(model).run("hermes-lean", "audit", "--toolsets", "terminl", status=2)
    assert "there is no toolset 'terminl'" in done.stderr
    assert "terminal" in done.stderr
