"""Replays real coding sessions at small windows, and asks whether the lines of each edit were in view.

    python benchmarks/working_set.py DATA [--half tuning|held-out] [--set claude_code|pi_coding] [--windows N ...]

An edit counts where the longest line that it replaces stands somewhere in the history, and is in view where the request
has it. "Cached" is what a longest-prefix cache serves. A token is four characters of JSON. Even sessions were tuned on.
"""

import argparse
import json
import os
from collections import Counter
from pathlib import Path

from transcripts import plain_text, requests_in, rows, tools_of

from hermes_lean import Lean

SYSTEM = {"role": "system", "content": "You are a coding agent. Read before you edit, and run the tests. " * 75}
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}


def replaced_lines(reply: dict) -> list[str]:
    arguments = [json.loads(call["function"]["arguments"]) for call in reply.get("tool_calls") or []]
    olds = [fields.get("old_string") or fields.get("oldText") or "" for fields in arguments]
    return [max(map(str.strip, old.splitlines()), key=len) for old in olds if old.strip()]


def replay(messages: list[dict], window: int) -> Counter:
    lean = Lean(settings={"window": window})
    tools = tools_of(messages)
    totals = Counter()
    previous = ""
    for history, reply in requests_in(messages):
        turn = lean.turn({"model": "m", "messages": [SYSTEM, *history], "tools": tools})
        sent = turn.request
        text = "".join(json.dumps(part, ensure_ascii=False) for part in [sent["tools"], *sent["messages"]])
        turn.receive({"choices": [{"message": reply}], "usage": {"prompt_tokens": len(text) // 4}})
        cached = len(os.path.commonprefix([previous, text]))
        totals.update(requests=1, size=len(text), cached=cached, compactions=cached < len(previous))
        totals["overflows"] += len(text) // 4 > window
        for line in replaced_lines(reply):
            if any(line in plain_text(message) for message in history):
                totals.update(edits=1, in_view=any(line in plain_text(message) for message in sent["messages"]))
        previous = text
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--set", default="claude_code")
    parser.add_argument("--windows", type=int, nargs="+", default=[8_192, 16_384, 32_768])
    args = parser.parse_args()
    sessions = rows(args.data / f"sessions/{args.set}.jsonl")[HALVES[args.half]]

    print("| Window | Requests | Overflows | Compactions | Prompt tokens | Cached | Edits | In view |")
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for window in args.windows:
        found = sum((replay(session["messages"], window) for session in sessions), Counter())
        print(
            f"| {window // 1024}K | {found['requests']} | {found['overflows']} | {found['compactions']} "
            f"| {found['size'] // 4:,} | {found['cached'] / found['size']:.1%} | {found['edits']} "
            f"| {found['in_view'] / found['edits']:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
