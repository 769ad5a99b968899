"""Requests and tokens of two tasks, as direct calls and as a script, and what the script runner adds.

    python benchmarks/scripts.py [--runner-only]

The tasks run in an installed Hermes, against a scripted model and an MCP issue tracker with generated issues.
"""

import argparse
import json
import os.path
import random
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from hermes_lean.core.tokens import estimate
from hermes_lean.scripts import Limits, run_script
from hermes_lean.wire.view import Tool

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rig import Call, Home, Model, Parallel

WORDS = ("the", "server", "client", "request", "window", "cache", "reply", "fails", "after", "when", "slow", "file")
SEARCH, GET = "mcp__tracker__search_issues", "mcp__tracker__get_issue"
RUNS, CALLS = 15, 2_000


def issue(number: int) -> dict:
    """About 2 KB of JSON."""
    chance = random.Random(number)
    return {
        "number": number,
        "title": " ".join(chance.choices(WORDS, k=7)),
        "state": "open" if number % 3 == 0 else "closed",
        "version": f"2.{chance.randrange(9)}",
        "comments": chance.randrange(30),
        "body": " ".join(chance.choices(WORDS, k=330)),
    }


def serve_tracker() -> None:
    from mcp.server.fastmcp import FastMCP

    server = FastMCP("tracker", log_level="ERROR")

    @server.tool(structured_output=False)
    def search_issues(query: str) -> str:
        """Search the issues. Gives the number, title and state of each."""
        return json.dumps([{key: issue(n)[key] for key in ("number", "title", "state")} for n in range(1, 46)])

    @server.tool(structured_output=False)
    def get_issue(number: int) -> str:
        """Get one issue, with its version, count of comments and body."""
        return json.dumps(issue(number))

    server.run()


def gets(numbers: range) -> list[Call]:
    return [Call(GET, {"number": number}) for number in numbers]


# For each task: the message, the direct calls in the stages that depend on each other, the script, what it must print.
TASKS = {
    "search, filter, extract": (
        "Search the tracker's issues for crashes. Which versions do the open ones name?",
        lambda: [[Call(SEARCH, {"query": "crash"})], gets(range(3, 46, 3))],
        f"from hermes_tools import {SEARCH}, {GET}\n"
        f'found = [hit["number"] for hit in {SEARCH}("crash")["result"] if hit["state"] == "open"]\n'
        f'print(sorted({{{GET}(number)["result"]["version"] for number in found}}))',
        str(sorted({issue(number)["version"] for number in range(3, 46, 3)})),
    ),
    "60-call loop": (
        "Get the tracker's issues 1 to 60. How many comments do they have in all?",
        lambda: [gets(range(1, 61))],
        f'from hermes_tools import {GET}\nprint(sum({GET}(n)["result"]["comments"] for n in range(1, 61)))',
        str(sum(issue(number)["comments"] for number in range(1, 61))),
    ),
}


def play(message: str, steps: list, plugin: bool) -> tuple[list[int], list[str]]:
    """Requests, prompt tokens and uncached prompt tokens; and the results that the model saw."""
    tracker = {"command": sys.executable, "args": [str(Path(__file__).resolve()), "--serve"]}
    with Model(262_144) as model:
        model.play(*steps)
        requests = Home(model, plugin=plugin, config={"mcp_servers": {"tracker": tracker}}).chat([message]).requests
        results = [model.result(call) for step in steps for call in step.calls]
    prompts = [request.prompt for request in requests]
    fresh = [now[len(os.path.commonprefix([before, now])) :] for before, now in pairwise(["", *prompts])]
    return [len(prompts), sum(map(estimate, prompts)), sum(map(estimate, fresh))], results


def compare_tasks() -> None:
    print("| Task | Way | Requests | Prompt tokens | Uncached | Tokens, as a multiple of the script's |")
    print("|---|---|--:|--:|--:|--:|")
    for task, (message, stages, code, answer) in TASKS.items():
        # The script is charged one more request, to load execute_code and see the tool's signature.
        look_up = Call("request_toolset", {"toolsets": ["code_execution"], "tool_name": GET})
        steps = [look_up, Call("execute_code", {"code": code})]
        scripted, results = play(message, steps, plugin=True)
        assert json.loads(results[-1])["output"].strip() == answer, results
        rows = {"script": scripted}
        for host, plugin in (("hermes-lean", True), ("stock", False)):
            ways = {
                "one call a request": [call for stage in stages() for call in stage],
                "all calls at once": [Parallel(*stage) for stage in stages()],
            }
            for way, steps in ways.items():
                rows[f"{host}, {way}"], results = play(message, steps, plugin)
                assert "comments" in results[-1], results[-1]
        for way, (requests, tokens, uncached) in rows.items():
            print(f"| {task} | {way} | {requests} | {tokens:,} | {uncached:,} | {tokens / scripted[1]:.1f} |")


def milliseconds(action) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1_000

    return median(once() for _ in range(RUNS))


def time_runner() -> None:
    schema = {"properties": {"n": {"type": "integer"}, "note": {"type": "string"}}, "required": ["n"]}
    tools = [Tool(f"tool_{number}", "Does one thing.", schema) for number in range(100)]

    def loop(mode: str, calls: int) -> float:
        def run() -> None:
            code = f"from hermes_tools import tool_0\nfor n in range({calls}): tool_0(n)"
            result = run_script(code, tools, lambda _, arguments: arguments, mode=mode, limits=Limits(calls=CALLS))
            assert result.ok and len(result.calls) == calls, result.text

        return milliseconds(run)

    bare = milliseconds(lambda: subprocess.run([sys.executable, "-c", "pass"], check=True))
    print(f"`python -c pass` takes {bare:.0f} ms. With {len(tools)} tools, medians of {RUNS} runs:\n")
    print("| Mode | Start to end, ms | As a multiple of bare Python | Each call, ms |\n|---|--:|--:|--:|")
    for mode in ("project", "strict", "sandbox"):
        start = loop(mode, 0)
        print(f"| {mode} | {start:.0f} | {start / bare:.1f} | {(loop(mode, CALLS) - start) / CALLS:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runner-only", action="store_true", help="skip the tasks, which need Hermes")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve_tracker()
        return
    time_runner()
    if not options.runner_only:
        print()
        compare_tasks()


if __name__ == "__main__":
    main()
