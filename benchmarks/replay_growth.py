"""How the time and memory of `hermes-lean replay` grow with the number of sessions in a file.

    python benchmarks/replay_growth.py DATA [--counts N...]

The file is JSON Lines, and has the sessions of the whole-task benchmark over and over.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from transcripts import rows
from whole_tasks import SETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--counts", type=int, nargs="+", help="default: each session once, then 1,000")
    args = parser.parse_args()
    sessions = [row for name in SETS for row in rows(args.data / f"sessions/{name}.jsonl")]
    lines = [json.dumps({"messages": session["messages"]}) + "\n" for session in sessions]
    print("| Sessions | File | CPU time | For each MB | Peak memory |")
    print("|--:|--:|--:|--:|--:|")
    for count in args.counts or (len(lines), 1_000):
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(islice(cycle(lines), count))
            file.flush()
            megabytes = file.tell() / 1e6
            replay = subprocess.Popen([sys.executable, "-m", "hermes_lean", "replay", file.name], stdout=sys.stderr)
            _, status, usage = os.wait4(replay.pid, 0)
        if status:
            sys.exit("The replay failed.")
        seconds = usage.ru_utime + usage.ru_stime
        print(
            f"| {count:,} | {megabytes:.0f} MB | {seconds:.0f} s | {seconds / megabytes:.1f} s "
            f"| {usage.ru_maxrss / 1e3:.0f} MB |",
            flush=True,
        )


if __name__ == "__main__":
    main()
