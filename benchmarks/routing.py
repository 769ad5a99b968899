"""How often a first message has its tools at once, and what share of the tools it loads.

    python benchmarks/routing.py [--data FOLDER] [--semantic] [--misses SET]

The tools are those of an installed Hermes, without and with the toolsets that need setting up. With the data
folder, the public regression set is scored too, and the sets are run again beside 824 MCP tools.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from statistics import mean

from tool_search import catalog_of, mcp_tools, rows

from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.core.tools.routing import opening_tools, route
from hermes_lean.wire.view import Tool

EVERYDAY = {
    *("browser", "clarify", "code_execution", "cronjob", "delegation", "file", "homeassistant", "image_gen"),
    *("memory", "session_search", "skills", "terminal", "todo", "tts", "vision", "web"),
}
NEED_SET_UP = {"browser", "homeassistant", "image_gen"}
FLOOR = {"memory", "skill_view"}
BUDGET = 65_536 // 4

Case = tuple[str, set[str]]


def hermes_tools() -> list[Tool]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["HERMES_HOME"] = home
        from tools.registry import discover_builtin_tools, registry

        discover_builtin_tools()
        names = [name for name in registry.get_all_tool_names() if registry.get_toolset_for_tool(name) in EVERYDAY]
        schemas = [registry.get_schema(name) for name in names if not name.endswith("_terminal")]  # desktop app only
    return [Tool(schema["name"], schema["description"], schema["parameters"]) for schema in schemas]


def own_cases(name: str) -> list[Case]:
    cases, toolsets = [], set()
    for line in Path(__file__).with_name("data").joinpath(f"first_messages_{name}.txt").read_text("utf-8").splitlines():
        if line.endswith("]:"):
            toolsets = set(line[1:-2].split()) - {"none"}
        elif line and not line.startswith("#"):
            cases.append((line, toolsets))
    return cases


def public_cases(data: Path) -> list[Case]:
    """Without the rows whose label is only what was allowed."""
    labelled = [row for row in rows(data / "routing/hermes_first_messages.jsonl") if row["label"] != "allowed"]
    return [(row["prompt"], set(row["toolsets"])) for row in labelled]


def score(name: str, cases: list[Case], catalog: Catalog, show_misses: bool) -> None:
    """A message is served when every tool of every toolset that it needs is offered."""
    cases = [(message, toolsets) for message, toolsets in cases if toolsets <= catalog.toolsets.keys()]
    served, shares, idle, sure, strangers = [], [], [], [], []
    started = time.perf_counter()
    decisions = [route(message, catalog) for message, _ in cases]
    each = (time.perf_counter() - started) / len(cases)
    for (message, toolsets), decision in zip(cases, decisions, strict=True):
        offered = FLOOR | set(opening_tools(decision, catalog, BUDGET))
        has_all = all(offered.issuperset(catalog.toolsets[toolset]) for toolset in toolsets)
        (served if toolsets else idle).append(has_all if toolsets else len(offered - FLOOR) <= 2)
        shares.append(sum(map(catalog.is_builtin, offered)) / len(catalog.builtins))
        strangers.append(sum(not catalog.is_builtin(tool) for tool in offered))
        sure.append(decision.sure)
        if show_misses and not (has_all and decision.sure and (toolsets or not decision.tools) and not strangers[-1]):
            verdict = "MISS" if not has_all else "extra" if decision.sure else "unsure"
            print(f"  {verdict} {sorted(toolsets)} {json.dumps(message[:160], ensure_ascii=False)}", end=" ")
            print(sorted(set(decision.reasons.values())), [tool for tool in offered if not catalog.is_builtin(tool)])
    print(
        f"{name:10} {len(cases):4} {mean(served):7.1%} {mean(shares):7.1%} {mean(sure):5.0%}"
        f" {mean(idle or [1]):11.0%} {mean(strangers):9.2f} {each * 1000:6.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--misses", metavar="SET", help="list the messages of this set that were not routed exactly")
    args = parser.parse_args()
    sets = {name: own_cases(name) for name in ("tuning", "held_out")}
    builtin = hermes_tools()
    tool_lists = [[tool for tool in builtin if Catalog([tool]).toolset_of(tool.name) not in NEED_SET_UP], builtin]
    if args.data:
        sets["public"] = public_cases(args.data)
        servers = [tool for name in ("github", "azure", "livemcp") for tool in mcp_tools(args.data, name).values()]
        tool_lists.append(builtin + servers)
    for tools in tool_lists:
        catalog = catalog_of(tools, args.semantic)
        route("warm the index", catalog)
        print(f"\n{len(tools)} tools\nset        rows  served  loaded  sure  none needed MCP tools     ms")
        for name, cases in sets.items():
            score(name, cases, catalog, name == args.misses)


if __name__ == "__main__":
    main()
