"""Recall@5 of tool search on five public sets, and how often routing alone offers the labelled tools.

    python benchmarks/tool_search.py FOLDER [--semantic] [--half tuning|held_out]

Even rows of each set are for tuning and odd rows are held out.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import mean

from hermes_lean.backends.embeddings import Embeddings
from hermes_lean.core.settings import Semantic
from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.core.tools.routing import route
from hermes_lean.wire.view import Tool

SETS = {
    "livemcp_tasks": "livemcp",
    "livemcp_agent_queries": "livemcp",
    "azure": "azure",
    "toole_single": "toole",
    "toole_multi": "toole",
}
HALVES = {"tuning": slice(0, None, 2), "held_out": slice(1, None, 2), "all": slice(None)}


def rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def mcp_tools(data: Path, name: str) -> dict[str, Tool]:
    return {
        row["id"]: Tool(f"mcp__{row['server']}__{row['name']}", row["description"] or "", row["inputSchema"])
        for row in rows(data / f"catalogs/{name}.jsonl")
    }


def catalog_of(tools: list[Tool], semantic: bool) -> Catalog:
    if not semantic:
        return Catalog(tools)
    embedder = Embeddings(Semantic().model, Path(tempfile.gettempdir(), "hermes-lean-benchmark-vectors.db"))
    catalog = Catalog(tools, embedder=embedder)
    embedder.wait()
    return catalog


def recall(cases: list[dict], answers: list[list[str]], tools: dict[str, Tool]) -> float:
    """Every inner list of `gold` is needed, and any one tool in it will do."""
    return 100 * mean(
        mean(any(tools[key].name in answer for key in group if key in tools) for group in case["gold"])
        for case, answer in zip(cases, answers, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--half", choices=HALVES, default="held_out")
    args = parser.parse_args()
    print(f"{'set':22} queries  recall@5  ms/query  routed")
    scores = []
    for name, catalog_name in SETS.items():
        tools = mcp_tools(args.data, catalog_name)
        catalog = catalog_of(list(tools.values()), args.semantic)
        cases = rows(args.data / f"retrieval/{name}.jsonl")[HALVES[args.half]]
        catalog.search("warm the index")
        started = time.perf_counter()
        found = [[hit.name for hit in catalog.search(case["query"])] for case in cases]
        each = (time.perf_counter() - started) / len(cases)
        routed = recall(cases, [list(route(case["query"], catalog).tools) for case in cases], tools)
        scores.append(recall(cases, found, tools))
        print(f"{name:22} {len(cases):7} {scores[-1]:9.1f} {each * 1000:9.1f} {routed:7.1f}")
    print(f"{'mean':30} {mean(scores):9.1f}")


if __name__ == "__main__":
    main()
