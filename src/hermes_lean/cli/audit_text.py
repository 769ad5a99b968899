"""The audit in a terminal."""

from __future__ import annotations

import json

from ..wire.values import Json
from .terminal import Page, share

_TOP_SKILLS = 20
_PARTS = {
    "system_prompt": "System prompt",
    "tools": "Tool schemas",
    "template": "Chat template",
    "fixed": "Fixed cost",
    "messages": "Messages",
    "total": "Whole request",
}


def show_report(report: Json) -> None:
    page = Page()
    for section in (_summary, _toolsets, _tools, _prompt, _skills, _advice):
        section(report, page)
    if report["notes"]:
        page.heading("Notes")
    for note in report["notes"]:
        page.line(note)


def show_difference(report: Json) -> None:
    page, diff = Page(), report["diff"]
    page.line(f"Fixed cost: {diff['before']:,} -> {diff['after']:,} tokens ({diff['change']:+,})", "bold")
    page.line(f"Counted with: {report['counter']}")
    page.line()
    if not diff["rows"]:
        page.line("No toolset, tool, block or skill changed.")
        return
    rows = ((r["kind"], r["name"], r["before"], r["after"], f"{r['change']:+,}") for r in diff["rows"])
    page.table(("", "name", "before", "after", "change"), rows)


def _summary(report: Json, page: Page) -> None:
    lean, window = report["lean"], report["window"]
    columns = {"stock": report["tokens"], "lean": lean["tokens"]} if lean else {"tokens": report["tokens"]}

    def cost(tokens: Json) -> str:
        return f"{tokens['fixed']:,} tokens" + (f" ({share(tokens['fixed'], window['tokens'])})" if window else "")

    beside = f" stock, {cost(lean['tokens'])} lean" if lean else ""
    page.line(f"Every request carries {cost(report['tokens'])}{beside}", "bold")
    if report["platform"]:
        state = "on" if lean and lean["active"] else "off"
        page.line(f"Hermes {report['hermes']}, {report['platform']}, {report['model']}; the plugin is {state}")
    of_window = f"Window: {window['tokens']:,} tokens ({window['source']}). " if window else ""
    page.line(f"{of_window}Counted with: {report['counter']}")
    page.line()
    shown = [key for key in _PARTS if key != "template" or report["tokens"][key]]
    page.table(("", *columns), ((_PARTS[key], *(tokens[key] for tokens in columns.values())) for key in shown))


def _toolsets(report: Json, page: Page) -> None:
    toolsets, deferred = report["toolsets_breakdown"], report["deferred_toolsets"]
    if not toolsets:
        return
    page.heading("Toolsets")
    page.table(("toolset", "tools", "tokens"), ((t["toolset"], t["tool_count"], t["tokens"]) for t in toolsets), bars=2)
    if deferred:
        page.line("Behind Hermes' Tool Search, and not sent:")
        page.table(("toolset", "tools", "tokens"), ((t["toolset"], t["tool_count"], t["tokens"]) for t in deferred))
    if advice := report["advice"]:
        page.line("To turn one off:")
        page.command(f"{advice['disable_command']} TOOLSET")
        for row in (*toolsets, *deferred):
            if not row["turn_off"].startswith(advice["disable_command"]):
                page.command(
                    row["turn_off"] + (f" # {row['toolset']}" if row["toolset"] not in row["turn_off"] else "")
                )


def _tools(report: Json, page: Page) -> None:
    if not (tools := report["tools_breakdown"]):
        return
    page.heading("Tools")
    rows = (
        (t["name"] + "*" * t["deferrable"], t["description_tokens"], t["parameter_tokens"], t["tokens"]) for t in tools
    )
    page.table(("tool", "description", "parameters", "tokens"), rows, bars=3)
    if any(tool["deferrable"] for tool in tools):
        page.line("* Hermes' own Tool Search can defer it.", "dim")


def _prompt(report: Json, page: Page) -> None:
    if not (blocks := report["blocks_breakdown"]):
        return
    page.heading("System prompt")
    if tiers := [(t["tier"], t["bytes"], t["tokens"]) for t in report["tiers_breakdown"] if t["tier"]]:
        total = report["system_prompt"]
        page.table(("cache tier", "bytes", "tokens"), [*tiers, ("total", total["bytes"], total["tokens"])])
        page.line()
    rows = ((b["name"], b["tier"], b["tool"], b["tokens"]) for b in blocks if b["tier"] != b["name"])
    page.table(("block", "tier" if tiers else "", "comes with", "tokens"), rows, bars=3)


def _skills(report: Json, page: Page) -> None:
    if not (skills := report["skills_breakdown"]):
        return
    page.heading("Skills")
    page.line(f"The index of {len(skills)} skills takes {report['skills_index']['tokens']:,} tokens in every request.")
    has_files = any(skill["skill_md_tokens"] for skill in skills)
    top = sorted(skills, key=lambda skill: (-(skill["skill_md_tokens"] or 0), -skill["tokens"]))[:_TOP_SKILLS]
    rows = ((skill["name"], skill["tokens"], skill["skill_md_tokens"]) for skill in top)
    page.table(("skill", "in the index", "when read" if has_files else ""), rows, bars=2 if has_files else 1)
    if len(skills) > len(top):
        page.line(f"and {len(skills) - len(top)} more; --json lists them all.", "dim")


def _advice(report: Json, page: Page) -> None:
    if not (advice := report["advice"]):
        return
    page.heading("Advice")
    unused, skills = advice["unused_toolsets"], advice["unused_skills"]
    saving = sum(row["tokens"] for row in unused)
    if not advice["sessions"]:
        page.line(f"There is no history yet. A lean set to grow from: {', '.join(advice['starting_set']) or 'none'}.")
    if unused:
        which = f"Never used in {advice['sessions']:,} sessions" if advice["sessions"] else "Beyond that set"
        page.line(f"{which}: {saving:,} tokens of every stock request, guidance included.")
        page.table(("toolset", "tokens"), ((row["toolset"], row["tokens"]) for row in unused), bars=1)
        for command in advice["toolset_commands"]:
            page.command(command)
    elif advice["sessions"]:
        page.line("You have used every toolset.")
    if skills:
        page.line()
        page.line(f"Never read: {len(skills)} skills, {sum(row['tokens'] for row in skills):,} tokens of the index.")
        page.table(("skill", "tokens"), ((row["name"], row["tokens"]) for row in skills[:_TOP_SKILLS]), bars=1)
        page.line(f"Untick them in `{advice['skills_command']}`, or add them all to skills.disabled in config.yaml:")
        page.command(json.dumps([row["name"] for row in skills], ensure_ascii=False))
    if advice["floor_command"]:
        page.line()
        page.line(f"Most sessions use {', '.join(advice['floor_toolsets'])}. To have the plugin always load that:")
        page.command(advice["floor_command"])
    if report["lean"] and not report["lean"]["active"]:
        page.line()
        page.line(f"Or keep every ability and send {report['lean']['tokens']['fixed']:,} tokens:")
        page.command("hermes-lean setup")
