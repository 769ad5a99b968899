"""Replays recorded agent sessions through real Hermes at 64K: stock, with the plugin, and with two peers.

    python benchmarks/whole_tasks.py DATA [--skills FOLDER] [--headroom PATH] [--noisegate FOLDER]
                                          [--half tuning|held-out] [--sets NAME...] [--arms NAME...]

The arm "hosted" has what `auto` picks for a hosted model, and "local" what it picks for a local one. Even sessions were
tuned on; a set of one session is in both halves.

The model and the tools are played from the transcript, so every arm does the same work. Where a tool is not offered,
the model spends a request on loading it. Tokens are characters / 4 in every arm, and the cache serves the longest
common prefix, unless the recording has a pause of over five minutes there. For the plugin to notice such a pause, it is
told that the cache lasts ten seconds, and the replay waits that long. A request for a summary counts as uncached, and
is answered generously: with the 1,000 tokens of paths and identifiers that come last in it. "Edits in view" is the
share of edits whose request holds the longest line that they replace.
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
from itertools import pairwise
from pathlib import Path

from transcripts import HALVES, identifiers, rows

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from rig import Call, Home, Model, Parallel, Python, Say, Turn

from hermes_lean.reports.savings import Totals

CODING = ("claude_code", "pi_coding", "openhands", "swe_smith", "swe_agent", "hermes_coding")
SETS = (*CODING, "livemcp", "mcp_atlas", "tau_airline")
WINDOW = 65_536
PROVIDER_CACHE_SECONDS = 300
PLAYED_CACHE_SECONDS = 10
SETTINGS = {"hosted": {"cache_seconds": PLAYED_CACHE_SECONDS}, "local": {}}  # the plugin's arms
# The scripted server is on loopback, so the plugin has to be made to take it for a provider's.
AS_HOSTED = Python("from hermes_lean.hermes.runtime import sessions; sessions.is_local = lambda *_: False")
# A recording has no disk. The plugin would find each file gone at a compaction, and rightly show none of its lines.
WITHOUT_DISK = Python("from hermes_lean.hermes.runtime import internals; internals.share_sandbox = lambda *_: False")
SUMMARY_CHARACTERS = 4_000
EDIT_ARGUMENTS = dict.fromkeys(("oldText", "search", "old_str"), "old_string")
EDIT_ARGUMENTS |= dict.fromkeys(("newText", "replace", "new_str"), "new_string")
# Another agent's tools as Hermes' own: the name, the arguments that are renamed, and those that are added.
AS_HERMES = {
    "bash": ("terminal", {}, {}),
    "read": ("read_file", {}, {}),
    "write": ("write_file", {}, {}),
    "edit": ("patch", EDIT_ARGUMENTS, {"mode": "replace"}),
    "grep": ("search_files", {}, {}),
    "glob": ("search_files", {}, {"target": "files"}),
    "execute_bash": ("terminal", {}, {}),
    # The commands of `str_replace_editor`.
    "view": ("read_file", {}, {}),
    "create": ("write_file", {"file_text": "content", "filename": "path"}, {}),
    "str_replace": ("patch", EDIT_ARGUMENTS, {"mode": "replace"}),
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


def as_hermes_call(function: dict) -> tuple[str, dict]:
    """The name and the arguments that a recorded call would have in Hermes."""
    given = json.loads(function["arguments"])
    verb = function["name"].lower()
    if verb == "str_replace_editor" and given["command"] in AS_HERMES:
        verb = given.pop("command")
    name, renamed, added = AS_HERMES.get(verb, (function["name"].replace("-", "_"), {}, {}))
    renamed = {"file_path": "path", **renamed} if name in BUILT_IN else {}
    return name, {renamed.get(key, key): value for key, value in given.items()} | added


class Replay:
    """One session as Hermes' turns, and a model that says what was recorded."""

    def __init__(self, session: dict, *, waits: bool) -> None:
        self.turns, self.steps, self.results, self.tools = [], [], {}, {}
        self.totals, self._asked = Counter(), set()
        self.cold = set()  # the numbers of the requests that follow a pause
        self._waits = waits
        self._requests = 0
        self._is_paused = False
        pairs = pairwise(session.get("requests", []))
        paused = {now["message"] for last, now in pairs if now["seconds"] - last["seconds"] > PROVIDER_CACHE_SECONDS}
        latest = {}
        for place, message in enumerate(session["messages"]):
            if message["role"] == "user":
                self._close_turn()
                self.turns.append(Turn(message["content"] or "."))
                self.steps.append(None)
            elif message["role"] == "tool":
                call = latest[message["tool_call_id"]]
                self.results[call.id] = _as_hermes_gives(call, message["content"] or "(no output)")
            elif message["role"] == "assistant" and self.turns and (message.get("tool_calls") or message["content"]):
                calls = [self._call(call["function"]) for call in message.get("tool_calls") or []]
                latest = {old["id"]: new for old, new in zip(message.get("tool_calls") or [], calls, strict=True)}
                self.results.update({call.id: "(aborted)" for call in calls})
                if self.steps[-1] is None or not self.steps[-1][0].calls:
                    self.steps.pop()  # Hermes would end the turn at text without a call
                step = Parallel(*calls, text=message["content"] or "") if calls else Say(message["content"])
                self.steps.append((step, place in paused))
        self._close_turn()

    def _close_turn(self) -> None:
        if self.steps and (self.steps[-1] is None or self.steps[-1][0].calls):
            self.steps[len(self.steps) - (self.steps[-1] is None) :] = [(Say(), False)]

    def _call(self, function: dict) -> Call:
        name, arguments = as_hermes_call(function)
        if name not in BUILT_IN:
            self.tools[name] = sorted({*self.tools.get(name, ()), *arguments})
        return Call(name, arguments)

    def answer(self, request):
        step, _ = self.steps[0]
        if self._is_paused:
            self.cold.add(self._requests)
        self._requests += 1
        self._is_paused = False
        hidden = [call.name for call in step.calls if call.name not in request.tools]
        unknown = [name for name in hidden if f'{{"name":"{name}"' not in request.text]
        if "request_toolset" in request.tools and unknown and len(self.steps) not in self._asked:
            self._asked.add(len(self.steps))
            return Call("request_toolset", {"tool_name": ",".join(unknown)})
        del self.steps[0]
        self._is_paused = bool(self.steps) and self.steps[0][1]
        if self._is_paused and self._waits:
            time.sleep(PLAYED_CACHE_SECONDS + 0.5)
        for replaced in filter(None, (call.arguments.get("old_string") for call in step.calls)):
            line = max(replaced.splitlines() or [""], key=len).strip()
            self.totals.update(
                edits=1, edits_in_view=line in request.prompt or json.dumps(line)[1:-1] in request.prompt
            )
        if hidden and "use_tool" in request.tools:
            calls = [_bridged(call) if call.name in hidden else call for call in step.calls]
            step = Parallel(*calls, text=step.text)
        return step


def _as_hermes_gives(call: Call, result: str) -> str:
    is_bare_output = call.name == "terminal" and not result.startswith('{"output"')
    return json.dumps({"output": result}, ensure_ascii=False) if is_bare_output else result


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


def run(session: dict, arm: str, args: argparse.Namespace) -> Counter:
    replay = Replay(session, waits=arm == "hosted")
    lean = arm in SETTINGS
    with ExitStack() as stack:
        model = stack.enter_context(Model(WINDOW, side=summary))
        config = {"model": {"context_length": WINDOW}, "agent": {"max_turns": 10_000}}
        if args.threshold and lean:
            config["compression"] = {"threshold": args.threshold}
        if arm == "noisegate":
            config["plugins"] = {"enabled": ["noisegate"]}
        home = Home(model, plugin=lean, settings=SETTINGS.get(arm), skills=0 if args.skills else 73, config=config)
        if args.skills:
            shutil.copytree(args.skills, home.path / "skills")
        home.add_plugin("z-player", PLAYER)
        recorded = json.dumps({"tools": replay.tools, "results": replay.results})
        (home.path / "plugins/z-player/recorded.json").write_text(recorded)
        if arm == "headroom":
            home.configure({"model": {"base_url": stack.enter_context(headroom_before(model, args.headroom, home))}})
        model.script = Endless(replay)
        home.run = partial(home.run, timeout=3_600)
        steps = [START, *{"hosted": [WITHOUT_DISK, AS_HOSTED], "local": [WITHOUT_DISK]}.get(arm, [])]
        home.chat([*steps, *replay.turns], env={"PYTHONPATH": str(args.noisegate)} if arm == "noisegate" else None)
    return replay.totals + sizes(model, replay.cold)


class Endless:
    """A script for the rig's model that lasts as long as the replay does."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    def __len__(self) -> int:
        return len(self._replay.steps)

    def popleft(self):
        return self._replay.answer


def sizes(model: Model, cold: set[int]) -> Counter:
    totals, previous = Counter(requests=len(model.requests) + len(model.side_requests)), ""
    for number, request in enumerate(model.requests):
        previous = "" if number in cold else previous
        cached = len(os.path.commonprefix([previous, request.prompt])) * request.tokens // len(request.prompt)
        totals.update(tokens=request.tokens, uncached=request.tokens - cached)
        previous = request.prompt
    side = sum(request.tokens for request in model.side_requests)
    return totals + Counter(tokens=side, uncached=side)


def cost(totals: Counter) -> float:
    return Totals(totals["requests"], totals["tokens"], totals["uncached"]).cost()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--skills", type=Path, help="the `skills` folder of Hermes' sdist; by default 73 are generated")
    parser.add_argument("--headroom", metavar="PATH", help="the `headroom` command, in an environment of its own")
    parser.add_argument("--noisegate", type=Path, metavar="FOLDER", help="where `pip install --target` put it")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--arms", nargs="+", choices=("stock", *SETTINGS, "headroom", "noisegate"))
    parser.add_argument("--threshold", type=float, help="compression.threshold for the plugin's arm")
    args = parser.parse_args()
    print("| Sessions | Arm | Requests | Prompt tokens | Uncached | Cost | Of stock | Edits in view |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    peers = [name for name in ("headroom", "noisegate") if getattr(args, name)]
    for name in args.sets:
        sessions = rows(args.data / f"sessions/{name}.jsonl")
        sessions = sessions[HALVES[args.half]] or sessions
        stock = None
        for arm in args.arms or ("stock", *SETTINGS, *peers):
            totals = sum((run(session, arm, args) for session in sessions), Counter())
            stock = cost(totals) if arm == "stock" else stock
            edits = f"{totals['edits_in_view'] / totals['edits']:.1%}" if totals["edits"] else "-"
            share = f"{cost(totals) / stock:.0%}" if stock else "-"
            print(
                f"| {name} ({len(sessions)}) | {arm} | {totals['requests']} | {totals['tokens']:,} "
                f"| {totals['uncached']:,} | {cost(totals):,.0f} | {share} | {edits} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
