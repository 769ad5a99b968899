"""Replays recorded agent sessions through real Hermes at 64K: stock, with the plugin, and behind Headroom.

    python benchmarks/whole_tasks.py DATA [--skills FOLDER] [--headroom PATH] [--sets NAME...] [--arms NAME...]

The model and the tools are played from the transcript, so every arm does the same work. Where a tool is not offered,
the model spends a request on loading it. Tokens are characters / 4 in every arm, and the cache serves the longest
common prefix. A request for a summary counts as uncached, and is answered generously: with the 1,000 tokens of paths
and identifiers that come last in it. "In view" is the share of the paths and identifiers in the model's next call that
the request holds, of those that the session had shown before. A name in a list counts as
much as one in its context, so "edits in view" is the stricter measure: the share of edits whose request holds the
longest line that they replace.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from transcripts import identifiers, rows, used_by_calls

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from rig import Call, Home, Model, Parallel, Python, Say, Turn

SETS = ("pi_coding", "livemcp", "hermes_coding", "tau_airline", "swe_agent")
WINDOW = 65_536
READ_PRICE, WRITE_PRICE = 0.1, 1.25
SUMMARY_CHARACTERS = 4_000
# Another agent's tools as Hermes' own: the name, the arguments that are renamed, and those that are added.
AS_HERMES = {
    "bash": ("terminal", {}, {}),
    "read": ("read_file", {}, {}),
    "write": ("write_file", {}, {}),
    "edit": (
        "patch",
        {"oldText": "old_string", "newText": "new_string", "search": "old_string", "replace": "new_string"},
        {"mode": "replace"},
    ),
}
PLAYER = """
import json, pathlib
def register(ctx):
    recorded = json.loads(pathlib.Path(__file__).with_name("recorded.json").read_text())
    for name, keys in recorded["tools"].items():
        parameters = {"type": "object", "properties": {key: {"description": key} for key in keys}}
        schema = {"name": name, "description": name.replace("_", " "), "parameters": parameters}
        ctx.register_tool(name, "session", schema, lambda *_, **__: "")
    def play(tool_name, args, next_call, tool_call_id="", **_):
        return next_call(args) if tool_name == "request_toolset" else recorded["results"].get(tool_call_id, "")
    global start
    start = lambda: ctx.register_middleware("tool_execution", play)
"""
# Registered last, so that it stands where the tools would. Should that fail, the replay ends before anything runs.
START = Python("import hermes_plugins.z_player as player; player.start(); agent.max_iterations = 10_000")
BUILT_IN = {"terminal", "read_file", "write_file", "patch", "search_files", "session_search"}


class Replay:
    """One session as Hermes' turns, and a model that says what was recorded."""

    def __init__(self, messages: list[dict]) -> None:
        self.turns, self.steps, self.results, self.tools = [], [], {}, {}
        self.totals, self._asked = Counter(), set()
        shown, latest = set(), {}
        for message in messages:
            if message["role"] == "user":
                self._close_turn()
                self.turns.append(Turn(message["content"] or "."))
                self.steps.append(None)
            elif message["role"] == "tool":
                self.results[latest[message["tool_call_id"]]] = message["content"] or "(no output)"
            elif message["role"] == "assistant" and self.turns and (message.get("tool_calls") or message["content"]):
                calls = [self._call(call["function"]) for call in message.get("tool_calls") or []]
                latest = {old["id"]: new.id for old, new in zip(message.get("tool_calls") or [], calls, strict=True)}
                self.results.update(dict.fromkeys(latest.values(), "(aborted)"))
                if self.steps[-1] is None or not self.steps[-1][0].calls:
                    self.steps.pop()  # Hermes would end the turn at text without a call
                step = Parallel(*calls, text=message["content"] or "") if calls else Say(message["content"])
                self.steps.append((step, used_by_calls(message) & shown))
            shown |= identifiers(message) if message["role"] != "system" else set()
        self._close_turn()

    def _close_turn(self) -> None:
        if self.steps and (self.steps[-1] is None or self.steps[-1][0].calls):
            self.steps[len(self.steps) - (self.steps[-1] is None) :] = [(Say(), set())]

    def _call(self, function: dict) -> Call:
        name, renamed, added = AS_HERMES.get(function["name"], (function["name"].replace("-", "_"), {}, {}))
        arguments = {renamed.get(key, key): value for key, value in json.loads(function["arguments"]).items()} | added
        if name not in BUILT_IN:
            self.tools[name] = sorted({*self.tools.get(name, ()), *arguments})
        return Call(name, arguments)

    def answer(self, request):
        step, needed = self.steps[0]
        hidden = [call.name for call in step.calls if call.name not in request.tools]
        unknown = [name for name in hidden if f'{{"name":"{name}"' not in request.text]
        if "request_toolset" in request.tools and unknown and len(self.steps) not in self._asked:
            self._asked.add(len(self.steps))
            return Call("request_toolset", {"tool_name": ",".join(unknown)})
        del self.steps[0]
        self.totals.update(needed=len(needed), in_view=sum(name in request.prompt for name in needed))
        for replaced in filter(None, (call.arguments.get("old_string") for call in step.calls)):
            line = max(replaced.splitlines() or [""], key=len).strip()
            self.totals.update(
                edits=1, edits_in_view=line in request.prompt or json.dumps(line)[1:-1] in request.prompt
            )
        if hidden and "use_tool" in request.tools:
            calls = [_bridged(call) if call.name in hidden else call for call in step.calls]
            step = Parallel(*calls, text=step.text)
        return step


def _bridged(call: Call) -> Call:
    return Call("use_tool", {"name": call.name, "arguments": call.arguments}, id=call.id)


def summary(request) -> Say:
    names = [name for line in reversed(request.text.splitlines()) for name in sorted(identifiers({"content": line}))]
    return Say("Summary: " + " ".join(dict.fromkeys(names))[:SUMMARY_CHARACTERS])


@contextmanager
def headroom_before(model: Model, command: str, home: Home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--port", str(port), "--openai-api-url", model.root, "--no-telemetry", "--no-cache", "--no-rate-limit"]
    kept = {name: value for name, value in os.environ.items() if name.startswith(("TIKTOKEN_", "HF_"))}
    with (home.root / "headroom.log").open("w") as log:
        server = subprocess.Popen([command, "proxy", *flags], env={**home.env, **kept}, stdout=log, stderr=log)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()


def run(messages: list[dict], arm: str, args: argparse.Namespace) -> Counter:
    replay, lean = Replay(messages), arm in ("native", "bridge")
    with ExitStack() as stack:
        model = stack.enter_context(Model(WINDOW, side=summary))
        config = {"model": {"context_length": WINDOW}, "agent": {"max_turns": 10_000}}
        if args.threshold and lean:
            config["compression"] = {"threshold": args.threshold}
        home = Home(
            model, plugin=lean, settings=lean and {"loading": arm}, skills=0 if args.skills else 73, config=config
        )
        if args.skills:
            shutil.copytree(args.skills, home.path / "skills")
        player = home.path / "plugins/z-player"
        player.mkdir(parents=True)
        (player / "plugin.yaml").write_text("name: z-player")
        (player / "__init__.py").write_text(PLAYER)
        (player / "recorded.json").write_text(json.dumps({"tools": replay.tools, "results": replay.results}))
        home.configure({"plugins": {"enabled": ["z-player", *home.config.get("plugins", {}).get("enabled", [])]}})
        if arm == "headroom":
            home.configure({"model": {"base_url": stack.enter_context(headroom_before(model, args.headroom, home))}})
        model.script = Endless(replay)
        home.run = partial(home.run, timeout=3_600)
        home.chat([START, *replay.turns])
    return replay.totals + sizes(model)


class Endless:
    """A script for the rig's model that lasts as long as the replay does."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    def __len__(self) -> int:
        return len(self._replay.steps)

    def popleft(self):
        return self._replay.answer


def sizes(model: Model) -> Counter:
    totals, previous = Counter(requests=len(model.requests) + len(model.side_requests)), ""
    for request in model.requests:
        cached = len(os.path.commonprefix([previous, request.prompt])) * request.tokens // len(request.prompt)
        totals.update(tokens=request.tokens, uncached=request.tokens - cached)
        previous = request.prompt
    side = sum(request.tokens for request in model.side_requests)
    return totals + Counter(tokens=side, uncached=side)


def cost(totals: Counter) -> float:
    return (totals["tokens"] - totals["uncached"]) * READ_PRICE + totals["uncached"] * WRITE_PRICE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--skills", type=Path, help="the `skills` folder of Hermes' sdist; by default 73 are generated")
    parser.add_argument("--headroom", metavar="PATH", help="the `headroom` command, in an environment of its own")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--arms", nargs="+", choices=("stock", "native", "bridge", "headroom"))
    parser.add_argument("--threshold", type=float, help="compression.threshold for the plugin's arm")
    args = parser.parse_args()
    print("| Sessions | Arm | Requests | Prompt tokens | Uncached | Cost | Of stock | In view | Edits in view |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in args.sets:
        sessions, stock = rows(args.data / f"sessions/{name}.jsonl"), None
        for arm in args.arms or ("stock", "native", "bridge", *(["headroom"] if args.headroom else [])):
            totals = sum((run(session["messages"], arm, args) for session in sessions), Counter())
            stock = cost(totals) if arm == "stock" else stock
            edits = f"{totals['edits_in_view'] / totals['edits']:.1%}" if totals["edits"] else "-"
            share = f"{cost(totals) / stock:.0%}" if stock else "-"
            print(
                f"| {name} ({len(sessions)}) | {arm} | {totals['requests']} | {totals['tokens']:,} "
                f"| {totals['uncached']:,} | {cost(totals):,.0f} | {share} "
                f"| {totals['in_view'] / max(totals['needed'], 1):.1%} | {edits} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
