"""Replays real coding sessions as `hermes-lean replay` does, and asks whether the lines of each edit were in view.

    python benchmarks/replay.py DATA [--half tuning|held-out] [--sets NAME...] [--windows N...] [--cache-seconds N]

Even sessions were tuned on. With --cache-seconds the model is a hosted one, whose cache expires in the sessions' real
pauses.
"""

import argparse
import logging
from pathlib import Path

from transcripts import HALVES, rows

from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Settings
from hermes_lean.replay.player import Agent, Player
from hermes_lean.replay.transcript import Transcript, transcript_of

AGENT = Agent(system=["You are a coding agent. Read before you edit, and run the tests. " * 75])


def transcript(row: dict) -> Transcript:
    """The recording has the time of each reply. The messages that led to it get the same, so a pause precedes them."""
    messages = row["messages"]
    start = 0
    for request in row.get("requests", []):
        messages[start]["timestamp"] = request["seconds"]
        start = request["message"] + 1
    return transcript_of(row["id"], row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--sets", nargs="+", default=["claude_code", "pi_coding"])
    parser.add_argument("--windows", type=int, nargs="+", default=[8_192, 16_384, 32_768])
    parser.add_argument("--cache-seconds", type=int)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    settings = Settings(cache_seconds=args.cache_seconds, assist="off")

    print(
        "| Sessions | Window | Requests | Overflows | Compactions | Prompt tokens | Cached | Cost | Edits | In view |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for name in args.sets:
        sessions = rows(args.data / f"sessions/{name}.jsonl")[HALVES[args.half]]
        for window in args.windows:
            player = Player(RequestContext(window, local=not args.cache_seconds, settings=settings), AGENT)
            for session in sessions:
                player.play(transcript(session))
            _, stock, lean = player.total()
            arms = {name: lean, f"{name}, stock as modelled": stock} if window == player.stock_window else {name: lean}
            for title, tally in arms.items():
                in_view = f"{1 - tally.edits_out_of_view / tally.edits:.1%}" if tally.edits else "-"
                print(
                    f"| {title} | {window // 1024}K | {tally.requests} | {tally.overflows} | {tally.compactions} "
                    f"| {tally.prompt_tokens:,} | {tally.totals.cached / tally.prompt_tokens:.1%} "
                    f"| {tally.totals.cost():,.0f} | {tally.edits} | {in_view} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
