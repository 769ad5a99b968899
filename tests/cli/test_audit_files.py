import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rig import Mcp
from rig.browser import needs_chromium, use_page

from hermes_lean.cli import main
from hermes_lean.cli.audit import page as audit_page
from hermes_lean.hermes.recording.advice import Switches, ToolUsage, advise
from hermes_lean.reports.audit import ESTIMATE, AgentFacts, audit

ENTRIES = Mcp(54).entries()
ENTRIES[7]["description"] *= 30
BODIES = [{"name": e["name"], "description": e["description"], "parameters": e["inputSchema"]} for e in ENTRIES]
TOOLS = [{"type": "function", "function": body} for body in BODIES]
INDEX = "".join(f"    - skill-{number}: Does thing {number}\n" for number in range(25))
PROMPT = f"Be brief, größer 你好.\n\n<available_skills>\n  area:\n{INDEX}  more [names only]: p, q\n</available_skills>"
HI = {"role": "user", "content": "hi"}
CHAT = {"model": "m", "messages": [{"role": "system", "content": PROMPT}, HI], "tools": TOOLS}
HOSTILE = '</script><img src=x onerror="document.title=1">[red]\x1b[2J\u202e' + "long" * 40


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *flags, status=0):
        file = tmp_path / "saved.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        assert main(["audit", str(file), *map(str, flags)]) == status
        said = capsys.readouterr()
        return said.err if status else json.loads(said.out) if "--json" in flags else said.out

    return run


def lines(records):
    return "\r\n".join(json.dumps(record) for record in records).encode()


def test_many_tools_are_ranked_and_add_up_to_the_total(run):
    report = run(CHAT, "--json")
    costs = [tool["tokens"] for tool in report["tools_breakdown"]]
    assert len(costs) == 54
    assert costs == sorted(costs, reverse=True)
    assert report["tools_breakdown"][0]["name"] == ENTRIES[7]["name"]
    tokens = report["tokens"]
    assert sum(costs) == sum(row["tokens"] for row in report["toolsets_breakdown"]) == tokens["tools"]
    assert tokens["fixed"] == tokens["tools"] + ESTIMATE.text(PROMPT) == tokens["total"] - ESTIMATE.text("hi")
    shared = [row for row in report["skills_breakdown"] if row["name"] in "pq"]
    assert sum(row["index_line_bytes"] for row in shared) == len("  more [names only]: p, q")


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(CHAT, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(CHAT, ensure_ascii=False).encode("utf-16"),
        {"reason": "preflight", "request": {"method": "POST", "headers": {}, "body": CHAT}},
        lines([{"messages": [HI]}, CHAT]),
    ],
    ids=["bom and crlf", "utf-16", "hermes dump", "json lines"],
)
def test_a_request_as_people_save_it_reads_the_same(run, saved):
    assert run(saved, "--json") | {"notes": []} == run(CHAT, "--json")


@pytest.mark.parametrize(
    "saved",
    [
        TOOLS,
        lines(TOOLS),
        {"tools": ENTRIES},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": ENTRIES}},
        lines(
            [{"result": {"capabilities": {}}}, {"result": {"tools": ENTRIES[:9]}}, {"result": {"tools": ENTRIES[9:]}}]
        ),
    ],
    ids=["array", "json lines", "mcp result", "mcp reply", "mcp pages"],
)
def test_a_tool_list_in_any_form_reads_the_same(run, saved):
    assert run(saved, "--json")["tools_breakdown"] == run(CHAT, "--json")["tools_breakdown"]


def test_the_other_two_formats_give_the_same_parts(run):
    blocks = [{"name": e["name"], "description": e["description"], "input_schema": e["inputSchema"]} for e in ENTRIES]
    anthropic = {"system": [{"type": "text", "text": PROMPT}], "messages": [HI], "tools": blocks}
    responses = {"instructions": PROMPT, "input": "hi", "tools": [{"type": "function", **body} for body in BODIES]}

    def parts(request):
        report = run(request, "--json")
        tools = {t["name"]: (t["description_tokens"], t["parameter_tokens"]) for t in report["tools_breakdown"]}
        return tools, report["system_prompt"], report["tokens"]["messages"]

    assert parts(anthropic) == parts(responses) == parts(CHAT)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b'{"messages": [\n  {"role" "user"}]}', "line 2, column 11"),
        (b"[" * 100_000, "nested more than"),
        ({"choices": []}, "the top level is neither a request nor a tool"),
        ([TOOLS[0], 7], "item 2 is neither"),
        ({"messages": "hi"}, "`messages` is not an array"),
        ({"messages": [], "toolConfig": {}}, "Bedrock"),
    ],
    ids=range(6),
)
def test_anything_else_gets_the_cause_and_the_position(run, saved, cause):
    assert cause in run(saved, status=2)


def test_the_limit_sets_the_exit_status(run):
    fixed = run(CHAT, "--json")["tokens"]["fixed"]
    run(CHAT, "--max-tokens", fixed)
    assert f"{fixed:,} tokens" in run(CHAT, "--max-tokens", fixed - 1, status=1)


def test_a_diff_names_what_grew(run, tmp_path):
    old = tmp_path / "old.json"
    old.write_text(json.dumps(run(TOOLS[:7], "--json")), "utf-16")
    diff = run(TOOLS[1:8], "--json", "--diff", old)["diff"]
    tools = [row for row in diff["rows"] if row["kind"] == "tool"]
    assert [(row["name"], row["change"] > 0) for row in tools] == [(ENTRIES[7]["name"], True), ("get_invoice", False)]
    assert sum(row["change"] for row in tools) == diff["change"]
    assert f"({diff['change']:+,})" in run(TOOLS[1:8], "--diff", old)
    assert "counted with built-in estimate" in run(TOOLS, "--diff", old, "--tokenizer", "chars4", status=2)
    old.write_text('{"tools": {"count": 3}}')
    assert "audit --json" in run(TOOLS, "--diff", old, status=2)


def test_the_terminal_report_fits_and_shows_text_as_text(run):
    report = run(CHAT | {"tools": [*TOOLS, {"name": HOSTILE + "\ud83d"}]}, "--window", 8192)
    assert max(map(len, report.splitlines())) <= 80
    assert "\x1b" not in report
    assert "\u202e" not in report
    assert "</script><img" in report
    assert "built-in estimate" in report
    assert "and 7 more" in report


def test_no_color_outranks_a_colour_terminal(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in run(CHAT)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run(CHAT)


_FRAGMENTS = [
    PROMPT,
    "\n\n",
    " ",
    "# Project Context\n",
    "## AGENTS.md\n",
    "Host: x",
    "═" * 12 + "\nMEMORY (",
    "é\ud83d",
]


@given(st.lists(st.sampled_from(_FRAGMENTS)), st.lists(st.sampled_from(_FRAGMENTS), min_size=3, max_size=3))
def test_blocks_cover_any_prompt_exactly_once(fragments, known):
    prompt = "".join(fragments)
    facts = AgentFacts(tiers={"stable": known[0], "volatile": known[1]}, texts={"identity": known[2]})
    report = audit({"messages": [{"role": "system", "content": prompt}]}, ESTIMATE, facts)
    assert sum(block["chars"] for block in report["blocks_breakdown"]) == len(prompt)
    assert sum(tier["tokens"] for tier in report["tiers_breakdown"]) == ESTIMATE.text(prompt)


@needs_chromium
def test_the_page_draws_both_sides_and_its_checkboxes_give_the_total_and_the_command(tmp_path):
    toolsets = {body["name"]: ("web", "file", "mcp-shop")[place % 3] for place, body in enumerate(BODIES)}
    report = audit(CHAT | {"tools": [*TOOLS, {"name": HOSTILE}]}, ESTIMATE, AgentFacts(toolsets | {HOSTILE: HOSTILE}))
    switches = Switches("work", "cli", ["web", "file"])
    for row in report["toolsets_breakdown"]:
        row["turn_off"] = switches.turn_off(row["toolset"])
    report |= {"platform": "cli", "window": {"tokens": 32_768, "source": "test"}, "notes": [HOSTILE]}
    report |= {"lean": audit({"messages": [HI], "tools": TOOLS[:1]}), "advice": advise(report, ToolUsage(), switches)}
    (tmp_path / "audit.html").write_text(audit_page(report), "utf-8")
    script = """
      const area = (selector) => all(selector).map((e) => e.getBoundingClientRect())
        .reduce((sum, box) => sum + box.width * box.height, 0);
      const look = () => ({
        totals: all(".total").map((e) => Number(e.textContent.replace(",", ""))),
        toolShare: area("#stock .map .tools") / area("#stock .map"),
        command: page.getElementById("command").textContent,
      });
      const before = look();
      all("input[name=toolset]").slice(0, 3).forEach((box) => box.click());
      const text = { images: all("img").length, title: page.title, labels: all(".toolsets")[0].textContent };
      return { before, after: look(), ...text };
    """
    seen = use_page(tmp_path / "audit.html", script)

    off = report["toolsets_breakdown"][:3]
    assert seen["before"]["totals"] == [report["tokens"]["fixed"], report["lean"]["tokens"]["fixed"]]
    assert seen["before"]["toolShare"] == pytest.approx(report["tokens"]["tools"] / 32_768, rel=0.03)
    assert seen["after"]["totals"] == [report["tokens"]["fixed"] - sum(row["tokens"] for row in off), 0]
    assert seen["after"]["command"].splitlines() == [
        "hermes -p work tools disable --platform cli file web",
        "hermes -p work config set mcp_servers.shop.enabled false",
    ]
    assert (seen["images"], seen["title"]) == (0, "Token audit")
    assert HOSTILE in seen["labels"]
