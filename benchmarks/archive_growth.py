"""How the archive's size, the time of a request and the cost of a deletion grow with chats and with branches.

    python benchmarks/archive_growth.py

All chats share one key, one greeting, one first exchange and their call ids, which is the hardest case for telling
them apart. All branches leave one long chat, at ten points in its second half.
Times are medians over the last tenth of the requests.
"""

import json
import random
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from hermes_lean import Lean
from hermes_lean.archive.tables import Archive

CHATS = (100, 1_000)
BRANCHES = (10, 100)
TRUNK_TURNS = 40
BRANCH_POINTS = 10
MESSAGES_A_TURN = 4
DELETIONS = 5
GREETING = "Welcome to the shop! I can look up orders, parcels and invoices for you. What would you like to know today?"
TOOLS = [{"type": "function", "function": {"name": "look_up", "parameters": {"type": "object", "properties": {}}}}]


@dataclass
class Run:
    """One archive, and what went into it."""

    path: Path
    text_bytes: int = 0  # that clients and the model wrote; what branches share counts once
    cpu_seconds: list[float] = field(default_factory=list)  # of each request
    wall_seconds: list[float] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.lean = Lean(archive=self.path, settings={"window": 32_768})
        self._random = random.Random(0)

    def words(self, count: int) -> str:
        return " ".join(f"word{self._random.randrange(50_000)}" for _ in range(count))

    def ask(self, history: list[dict], message: dict, reply: dict) -> None:
        history.append(message)
        request = {"model": "m", "messages": history, "tools": TOOLS}
        cpu_start = time.process_time()
        wall_start = time.perf_counter()
        response = self.lean.complete(lambda **_: {"choices": [{"message": reply}]}, request)
        self.cpu_seconds.append(time.process_time() - cpu_start)
        self.wall_seconds.append(time.perf_counter() - wall_start)
        self.names.add(response["hermes_lean"]["conversation"])
        self.text_bytes += len(message["content"]) + len(reply["content"] or "")
        history.append(reply)

    def turn(self, history: list[dict]) -> None:
        function = {"name": "look_up", "arguments": json.dumps({"order": self.words(1)})}
        call = {"id": "call_0", "type": "function", "function": function}
        calling = {"role": "assistant", "content": None, "tool_calls": [call]}
        self.ask(history, {"role": "user", "content": self.words(30)}, calling)
        result = {"role": "tool", "tool_call_id": "call_0", "content": self.words(200)}
        self.ask(history, result, {"role": "assistant", "content": self.words(60)})


def chats(run: Run, count: int) -> None:
    for _ in range(count):
        history = [{"role": "assistant", "content": GREETING}]
        run.ask(history, {"role": "user", "content": "hi"}, {"role": "assistant", "content": "Hello!"})
        run.turn(history)
        run.turn(history)


def branches(run: Run, count: int) -> None:
    trunk: list[dict] = []
    for _ in range(TRUNK_TURNS):
        run.turn(trunk)
    for number in range(count):
        turns_back = number % BRANCH_POINTS * TRUNK_TURNS // BRANCH_POINTS // 2
        history = trunk[: len(trunk) - turns_back * MESSAGES_A_TURN]
        run.turn(history)
        run.turn(history)


def deletion_seconds(path: Path) -> float:
    archive = Archive(path)
    times = []
    for row in archive.conversations()[:DELETIONS]:
        start = time.process_time()
        archive.delete([row.id])
        times.append(time.process_time() - start)
    archive.database.close()
    return statistics.median(times)


def late_median(seconds: list[float]) -> float:
    return statistics.median(seconds[-len(seconds) // 10 :])


def main() -> None:
    print("| | Conversations | Text | Archive | Against the text | A request, CPU | With the disk | A deletion, CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for fill, counts in ((chats, CHATS), (branches, BRANCHES)):
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                run = Run(Path(folder, "archive.db"))
                fill(run, count)
                run.lean.close()
                size = run.path.stat().st_size
                print(
                    f"| {count:,} {fill.__name__} | {len(run.names):,} | {run.text_bytes / 1e6:.2f} MB "
                    f"| {size / 1e6:.2f} MB | {size / run.text_bytes:.1f} "
                    f"| {late_median(run.cpu_seconds) * 1000:.1f} ms | {late_median(run.wall_seconds) * 1000:.1f} ms "
                    f"| {deletion_seconds(run.path) * 1000:.1f} ms |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
