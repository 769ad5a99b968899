"""What `hermes-lean run` saves for each real agent, against the same agent on its own.

    make measure-agents ARGS="DATA [AGENT...]"

The model is scripted, on loopback, with a window of 65,536 tokens. Tokens are characters / 4 of the tools and messages
in both arms. The task has 25 shell calls that each read about 800 tokens. Requests without tools are not counted.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from transcripts import rows

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from real_agents.drivers import DRIVERS
from rig import Model, Say

TASK = "Fix the failing test in tests/test_ledger.py."
WINDOW = 65_536
STEPS = 25


def sizes(name, *, direct, mcp=None):
    """The tokens of each request of the task; with MCP tools, up to the first that has them."""
    with Model(WINDOW) as model, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        agent = DRIVERS[name](root, model)
        steps = [] if mcp else agent.reading_steps(STEPS)
        if mcp and name == "opencode":
            steps = [hold_mcp_server(agent)]
        agent.configure(mcp=mcp)
        model.play(*steps, Say())
        agent.say(TASK, direct=direct)
        assert len(model.requests) == len(steps) + 1 and not model.overflows
        return [request.tokens for request in model.requests]


def hold_mcp_server(agent):
    """OpenCode 2 does not wait for it, and words the tools by when they arrive. Gives the step that lets it start."""
    command = agent.mcp_command
    gate = agent.work / "start"
    held = ["sh", "-c", 'until [ -e "$0" ]; do sleep 0.1; done; exec "$@"', str(gate)]
    agent.mcp_command = lambda tools: [*held, *command(tools)]
    return agent.run_shell("touch start; sleep 5")


def cell(direct, lean):
    return f"{direct:,} → {lean:,} ({lean / direct:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("agents", nargs="*", default=list(DRIVERS))
    args = parser.parse_args()
    catalog = rows(args.data / "catalogs/github.jsonl")
    github = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in catalog]
    print(f"| Agent | First request | With {len(github)} MCP tools | Task of {STEPS} steps |\n|---|--:|--:|--:|")
    for name in args.agents:
        tasks = [sizes(name, direct=direct) for direct in (True, False)]
        with_mcp = "has no MCP"
        if DRIVERS[name].name != "pi":
            with_mcp = cell(*(sizes(name, direct=direct, mcp=github)[-1] for direct in (True, False)))
        print(f"| {name} | {cell(tasks[0][0], tasks[1][0])} | {with_mcp} | {cell(*map(sum, tasks))} |", flush=True)


if __name__ == "__main__":
    main()
