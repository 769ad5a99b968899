"""The audit in a terminal."""

from __future__ import annotations

import json
from operator import itemgetter

from ..core.conventions import SOUL_FILE
from ..reports.prompt_blocks import IDENTITY
from ..wire.values import Json
from .terminal import TerminalPage, share

_MAX_SKILLS_SHOWN = 20  # about a screen; --json has them all
_MIN_OUTLINED_TOKENS = 30  # a smaller difference in a file's size may come from counting alone
_PARTS = {
    "system_prompt": "System prompt",
    "tools": "Tool schemas",
    "template": "Chat template",
    "fixed": "Fixed cost",
    "messages": "Messages",
    "total": "Whole request",
}


def show_report(report: Json) -> None:
    """Prints a whole audit, section by section."""
    page = TerminalPage()
    for section in (_summary, _sent_now, _context_files, _toolsets, _tools, _prompt, _skills, _advice):
        section(report, page)
    if report["notes"]:
        page.heading("Notes")
    for note in report["notes"]:
        page.line(note)


def show_difference(report: Json) -> None:
    """Prints what changed since an earlier audit."""
    page = TerminalPage()
    diff = report["diff"]
    page.line(f"Fixed cost: {diff['before']:,} -> {diff['after']:,} tokens ({diff['change']:+,})", "bold")
    page.line(f"Counted with: {report['counter']}")
    page.line()
    if not diff["rows"]:
        page.line("No toolset, tool, block or skill changed.")
        return
    rows = ((row["kind"], row["name"], row["before"], row["after"], f"{row['change']:+,}") for row in diff["rows"])
    page.table(("", "name", "before", "after", "change"), rows)


def _summary(report: Json, page: TerminalPage) -> None:
    lean = report["lean"]
    window = report["window"]
    headline = f"Every request carries {_fixed_cost(report['tokens'], window)}"
    columns = {"tokens": report["tokens"]}
    if lean:
        headline += f" without the plugin, {_fixed_cost(lean['tokens'], window)} with it"
        columns = {"without": report["tokens"], "with lean": lean["tokens"]}
    page.line(headline, "bold")
    if report["platform"]:
        state = "on" if _is_on(report) else "off"
        page.line(f"Hermes {report['hermes']}, {report['platform']}, {report['model']}; the plugin is {state}")
    basis = f"Counted with: {report['counter']}"
    if window:
        basis = f"Window: {window['tokens']:,} tokens ({window['source']}). {basis}"
    page.line(basis)
    page.line()
    rows = []
    for part, label in _PARTS.items():
        if part != "template" or report["tokens"][part]:
            rows.append([label, *(tokens[part] for tokens in columns.values())])
    page.table(("", *columns), rows)


def _fixed_cost(tokens: Json, window: Json | None) -> str:
    if window:
        return f"{tokens['fixed']:,} tokens ({share(tokens['fixed'], window['tokens'])})"
    return f"{tokens['fixed']:,} tokens"


def _is_on(report: Json) -> bool:
    return bool(report["lean"] and report["lean"]["active"])


def _stock_heading(title: str, report: Json, page: TerminalPage) -> None:
    page.heading(f"{title}, without the plugin" if _is_on(report) else title)


def _sent_now(report: Json, page: TerminalPage) -> None:
    if _is_on(report):
        rows = [(f"tool {tool['name']}", tool["tokens"]) for tool in report["lean"]["tools_breakdown"]]
        rows += [(block["name"], block["tokens"]) for block in report["lean"]["blocks_breakdown"]]
        page.heading('What the plugin sends for "hello"')
        page.table(("part", "tokens"), sorted(rows, key=lambda row: -row[1]), bars=1)


def _context_files(report: Json, page: TerminalPage) -> None:
    files = report.get("context_files")
    if not files:
        return
    page.heading("Context files and memory")
    whole = sum(file["tokens"] for file in files)
    page.line(f"Whole, they take {whole:,} tokens ({share(whole, report['window']['tokens'])}) of every request.")
    names = {IDENTITY: f"{SOUL_FILE} ({IDENTITY})"}
    rows = [(names.get(file["name"], file["name"]), file["tokens"], file["lean_tokens"]) for file in files]
    page.table(("file", "whole", "with lean"), rows)
    if any((file["lean_tokens"] or file["tokens"]) < file["tokens"] - _MIN_OUTLINED_TOKENS for file in files):
        page.line("They leave too little room, so with the plugin some sections wait behind an outline.")


def _toolsets(report: Json, page: TerminalPage) -> None:
    toolsets = report["toolsets_breakdown"]
    deferred = report["deferred_toolsets"]
    advice = report["advice"]
    if not toolsets:
        return
    head = ("toolset", "tools", "tokens")
    cells = itemgetter("toolset", "tool_count", "tokens")
    _stock_heading("Toolsets", report, page)
    page.table(head, map(cells, toolsets), bars=2)
    if deferred:
        page.line("Behind Hermes' Tool Search, and not sent:")
        page.table(head, map(cells, deferred))
    if not advice or _is_on(report):
        return
    page.line("To turn one off:")
    page.command(f"{advice['disable_command']} TOOLSET")
    for row in (*toolsets, *deferred):
        command = row["turn_off"]
        if command.startswith(advice["disable_command"]):
            continue
        if row["toolset"] not in command:
            command += f" # {row['toolset']}"
        page.command(command)


def _tools(report: Json, page: TerminalPage) -> None:
    tools = report["tools_breakdown"]
    if not tools:
        return
    _stock_heading("Tools", report, page)
    rows = []
    for tool in tools:
        mark = "*" if tool["deferrable"] else ""
        rows.append((tool["name"] + mark, tool["description_tokens"], tool["parameter_tokens"], tool["tokens"]))
    page.table(("tool", "description", "parameters", "tokens"), rows, bars=3)
    if any(tool["deferrable"] for tool in tools):
        page.line("* Hermes' own Tool Search can defer it.", "dim")


def _prompt(report: Json, page: TerminalPage) -> None:
    blocks = report["blocks_breakdown"]
    if not blocks:
        return
    _stock_heading("System prompt", report, page)
    rows = map(itemgetter("name", "tool", "tokens"), blocks)
    page.table(("part", "comes with the tool", "tokens"), rows, bars=2)


def _skills(report: Json, page: TerminalPage) -> None:
    skills = report["skills_breakdown"]
    if not skills:
        return
    _stock_heading("Skills", report, page)
    page.line(f"The index of {len(skills)} skills takes {report['skills_index']['tokens']:,} tokens in every request.")
    largest_first = sorted(skills, key=lambda skill: (-(skill["skill_md_tokens"] or 0), -skill["tokens"]))
    rows = [(skill["name"], skill["tokens"], skill["skill_md_tokens"]) for skill in largest_first[:_MAX_SKILLS_SHOWN]]
    if any(skill["skill_md_tokens"] for skill in skills):
        page.table(("skill", "in the index", "when read"), rows, bars=2)
    else:
        page.table(("skill", "in the index", ""), rows, bars=1)
    if len(skills) > len(rows):
        page.line(f"and {len(skills) - len(rows)} more; --json lists them all.", "dim")


def _advice(report: Json, page: TerminalPage) -> None:
    advice = report["advice"]
    if not advice:
        return
    page.heading("Advice")
    if _is_on(report) and not advice["unused_toolsets"]:
        page.line("Keep your toolsets on: one that the plugin hides costs only its name until it is needed.")
    _unused_toolsets(advice, page)
    _unused_skills(advice, page)
    if advice["floor_command"]:
        page.line()
        toolsets = ", ".join(advice["floor_toolsets"]) or "no further toolset"
        page.line(f"By what your sessions use, the plugin should always send {toolsets}:")
        page.command(advice["floor_command"])
    if report["lean"] and not report["lean"]["active"]:
        page.line()
        page.line(f"Or keep every ability and send {report['lean']['tokens']['fixed']:,} tokens:")
        page.command(advice["setup_command"])


def _unused_toolsets(advice: Json, page: TerminalPage) -> None:
    unused = advice["unused_toolsets"]
    if advice["starting_set"]:
        page.line(f"There is no history yet. A small set to grow from: {', '.join(advice['starting_set'])}.")
    if unused:
        which = f"Never used in {advice['sessions']:,} sessions" if advice["sessions"] else "Beyond a starting set"
        saving = sum(row["tokens"] for row in unused)
        page.line(f"{which}: {saving:,} tokens of every request, guidance included.")
        page.table(("toolset", "tokens"), ((row["toolset"], row["tokens"]) for row in unused), bars=1)
        for command in advice["toolset_commands"]:
            page.command(command)
    elif advice["sessions"] and all(row["calls"] for row in advice["usage"]):
        page.line("You have used every toolset.")


def _unused_skills(advice: Json, page: TerminalPage) -> None:
    skills = advice["unused_skills"]
    if not skills:
        return
    page.line()
    page.line(f"Never read: {len(skills)} skills, {sum(row['tokens'] for row in skills):,} tokens of the index.")
    page.table(("skill", "tokens"), ((row["name"], row["tokens"]) for row in skills[:_MAX_SKILLS_SHOWN]), bars=1)
    page.line(f"Untick them in `{advice['skills_command']}`, or add them all to skills.disabled in config.yaml:")
    page.command(json.dumps([row["name"] for row in skills], ensure_ascii=False))
