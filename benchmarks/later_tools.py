"""Over whole conversations, how often the tool that the model calls next is on offer with all the arguments it needs.

    python benchmarks/later_tools.py FOLDER [--half tuning|held_out|all] [--window TOKENS] [--misses]

Conversations are replayed through the library, with their own tools alone and among 297 others. One set is ToolTalk's.
The others are in `data/`: model-written and model-labelled, with eight invented servers each. The held-out one was
written after the routing code was final. The "wordy" row pads the descriptions, so that a guess costs more.
The last column is what the servers' schemas add to first messages that are meant for Hermes' own tools.
"""

import argparse
import json
import re
from pathlib import Path
from statistics import mean

from routing import hermes_tools, own_cases
from tool_search import HALVES, mcp_tools, rows

from hermes_lean import Lean
from hermes_lean.core.tokens import estimate
from hermes_lean.wire.view import Tool

OWN_DATA = Path(__file__).with_name("data")
PADDING = (
    " The answer is a JSON object. If it cannot be done, the object has an error code and nothing has changed." * 4
)


def replay(conversation: dict, tools: list[dict], window: int, show_misses: bool) -> tuple[list[bool], list[int], int]:
    """For each call whether it was on offer and the tokens of all schemas then, and how often the tools changed."""
    lean = Lean(settings={"window": window, "loading": "native"})
    history = [{"role": "system", "content": "You are a helpful assistant."}]
    offered = []
    sizes = []
    tool_lists = set()

    def answer(reply: dict) -> list[dict]:
        turn = lean.turn({"model": "m", "messages": list(history), "tools": tools})
        sent = turn.request["tools"]
        tool_lists.add(json.dumps(sent))
        turn.receive({"id": "r", "choices": [{"message": reply}]})
        history.append(reply)
        return sent

    for step in conversation["turns"]:
        history.append({"role": "user", "content": step["user"]})
        for call in step["calls"]:
            name = "mcp__" + call["tool"].replace("/", "__")
            call_id = f"call_{len(history)}"
            function = {"name": name, "arguments": json.dumps(call["arguments"])}
            sent = answer(
                {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
            )
            shown = {tool["function"]["name"]: tool["function"]["parameters"].get("properties", {}) for tool in sent}
            offered.append(name in shown and call["arguments"].keys() <= shown[name].keys())
            sizes.append(estimate(json.dumps(sent)))
            if show_misses and not offered[-1]:
                print(f"  {name}{' (arguments)' * (name in shown)}: {step['user'][:140]!r}")
            history.append({"role": "tool", "tool_call_id": call_id, "content": json.dumps(call.get("result", "ok"))})
        answer({"role": "assistant", "content": step.get("assistant") or "Done."})
    return offered, sizes, len(tool_lists) - 1


def wasted_tokens(message: str, tools: list[dict], lean: Lean) -> int:
    """The size of the servers' schemas in a new user's first request."""
    request = {"model": "m", "messages": [{"role": "user", "content": message}], "tools": tools}
    sent = lean.turn(request, user=message).request
    return sum(estimate(json.dumps(tool)) for tool in sent["tools"] if tool["function"]["name"].startswith("mcp__"))


def tools_of(data: Path, *catalogs: str) -> list[dict]:
    return as_functions([tool for catalog in catalogs for tool in mcp_tools(data, catalog).values()])


def as_functions(tools: list[Tool]) -> list[dict]:
    functions = [{"name": t.name, "description": t.description, "parameters": t.parameters} for t in tools]
    return [{"type": "function", "function": function} for function in functions]


def own_lines(name: str) -> list[str]:
    return [line for line in (OWN_DATA / name).read_text("utf-8").splitlines() if not line.startswith("#")]


def own_tools(half: str, padding: str = "") -> list[dict]:
    tools = []
    for line in filter(None, own_lines(f"servers_{half}.txt")):
        name, parameters, description = re.fullmatch(r"(\S+)\((.*?)\) (.+)", line).groups()
        schema = {"type": "object", "properties": {key: {"type": "string"} for key in parameters.split()}}
        function = {"name": f"mcp__{name.replace('/', '__')}", "description": description + padding}
        tools.append({"type": "function", "function": function | {"parameters": schema}})
    return tools


def own_conversations(half: str) -> list[dict]:
    conversations = []
    for block in "\n".join(own_lines(f"conversations_{half}.txt")).strip().split("\n\n"):
        turns = [line.split(" => ") for line in block.split("\n")]
        calls = [[{"tool": name, "arguments": {}} for name in names.split()] for _, names in turns]
        conversations.append(
            {"turns": [{"user": turn[0], "calls": its} for turn, its in zip(turns, calls, strict=True)]}
        )
    return conversations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held_out")
    parser.add_argument("--window", type=int, default=32_768)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    public = rows(args.data / "multi_turn/tooltalk.jsonl")[HALVES[args.half]]
    others = tools_of(args.data, "github", "azure")
    hermes = as_functions(hermes_tools())
    unrelated = [message for message, toolsets in own_cases("held_out") if toolsets]
    arms = [
        ("ToolTalk", public, tools_of(args.data, "tooltalk")),
        ("ToolTalk", public, tools_of(args.data, "tooltalk") + others),
    ]
    for name in ("tuning", "tuning_2") if args.half == "tuning" else ("held_out",):
        own = own_conversations(name)
        arms += [
            ("own", own, own_tools(name)),
            ("own, Hermes", own, hermes + own_tools(name)),
            ("own", own, own_tools(name) + others),
            ("own, wordy", own, own_tools(name, PADDING)),
        ]
    print("set         tools  calls  on offer  tokens of schemas  prefix moves a conversation  unrelated task")
    for label, conversations, tools in arms:
        runs = [replay(conversation, tools, args.window, args.misses) for conversation in conversations]
        offered = [flag for flags, _, _ in runs for flag in flags]
        tokens = mean(size for _, sizes, _ in runs for size in sizes)
        moves = mean(run[2] for run in runs)
        lean = Lean(settings={"window": args.window, "loading": "native"})
        wasted = mean(wasted_tokens(message, tools, lean) for message in unrelated)
        print(
            f"{label:11} {len(tools):5} {len(offered):6} {mean(offered):9.1%} {tokens:18,.0f} {moves:28.1f}"
            f" {wasted:15,.0f}"
        )


if __name__ == "__main__":
    main()
