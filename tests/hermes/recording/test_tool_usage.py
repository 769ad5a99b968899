import json
import sqlite3
from contextlib import closing

import pytest

from hermes_lean.errors import LeanError
from hermes_lean.hermes.recording.advice import Switches, ToolUsage, advise
from hermes_lean.hermes.recording.tool_usage import read_history
from hermes_lean.reports.audit import ESTIMATE, AgentFacts, audit


def called(call_id, name, /, **arguments):
    return json.dumps([{"id": call_id, "function": {"name": name, "arguments": json.dumps(arguments)}}])


def test_advice_counts_each_real_use_once_and_leaves_the_database_alone(tmp_path):
    rows = [(f"s{number}", "assistant", "", called("1", "terminal"), 1, 0) for number in range(6)]
    rows += [
        ("s0", "assistant", "", called("1", "terminal"), 0, 1),  # stored again by a compaction
        ("s0", "assistant", "", called("2", "todo"), 0, 0),  # undone
        ("s1", "assistant", "", called("3", "tool_call", name="mcp__shop__get"), 0, 1),
        ("s1", "assistant", "", called("4", "execute_code", code="print(web_search('x'))"), 1, 0),
        ("s2", "assistant", "", called("5", "skill_view", name="area/maps"), 1, 0),
        ("s2", "user", '[IMPORTANT: The user has invoked the "fonts" skill]', None, 1, 0),
        ("s2", "assistant", "", "{broken", 1, 0),
    ]
    with closing(sqlite3.connect(tmp_path / "state.db")) as database, database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("CREATE TABLE messages (session_id, role, content, tool_calls, active, compacted)")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", rows)
    toolsets = {"terminal": "terminal", "todo": "todo", "web_search": "web", "mcp__shop__get": "mcp-shop"}
    toolsets["odd"] = "mcp-my $erver"
    index = "<available_skills>\n  area:\n    - maps: M\n    - fonts: F\n    - slides: S\n</available_skills>"
    report = audit(
        {"system": index, "messages": [], "tools": [{"name": n} for n in toolsets]}, ESTIMATE, AgentFacts(toolsets)
    )

    advice = advise(report, read_history(tmp_path), Switches(None, "cli", ["terminal", "todo", "web"]))

    calls = {row["toolset"]: row["calls"] for row in advice["usage"]}
    assert calls == {"terminal": 6, "todo": 0, "web": 1, "mcp-shop": 1, "mcp-my $erver": 0}
    assert advice["toolset_commands"] == [
        "hermes tools disable --platform cli todo",
        "hermes config set 'mcp_servers.my $erver.enabled' false",
    ]
    assert [row["name"] for row in advice["unused_skills"]] == ["slides"]
    assert advice["floor_command"] == "hermes config set plugins.entries.hermes-lean.settings.floor_toolsets terminal"
    assert [path.name for path in tmp_path.iterdir()] == ["state.db"]


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "state.db").write_text("not a database" * 100)
    with pytest.raises(LeanError, match=r"state\.db: file is not a database"):
        read_history(tmp_path)


def test_with_the_plugin_on_advice_is_about_what_it_sends():
    def sending(**sizes):
        tools = [{"name": name, "toolset": name, "tokens": tokens} for name, tokens in sizes.items()]
        return {"tools_breakdown": tools, "toolsets_breakdown": tools, "blocks_breakdown": [], "skills_breakdown": []}

    stock = sending(terminal=1500, memory=700, web=600, shop=900, file=1400)
    stock["skills_breakdown"] = [{"name": "slides", "tokens": 800}]
    lean = sending(terminal=700, memory=140, web=600, shop=900, file=600)
    history = ToolUsage(3, {"file": ["one"]}, {"file": 2})
    switches = Switches(None, "cli", ["terminal", "memory", "web", "shop", "file"])

    advice = advise(stock, history, switches, lean, always=["web", "file"])

    assert advice["toolset_commands"] == ["hermes tools disable --platform cli shop"]
    assert advice["floor_command"].endswith("floor_toolsets file")
    assert advice["unused_skills"] == []
    assert advise(stock, ToolUsage(), switches, lean)["toolset_commands"] == []
