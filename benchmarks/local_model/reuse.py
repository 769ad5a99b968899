"""The server's own cached-token counts over a conversation with a load and a compaction."""

from itertools import pairwise

from cache import SMALL, Cache
from hermes import Exchange, Install, Recorder
from rig import Call, Say
from server import serve
from tables import print_table
from texts import read_new_file


def change(before: Exchange, after: Exchange) -> str:
    """What the recorded requests show, not what the plugin says that it did."""
    old, new = before.request, after.request
    if new["messages"][: len(old["messages"])] != old["messages"]:
        return "compaction"
    return "load" if new["tools"] != old["tools"] else "append"


def measure(cache: Cache) -> None:
    with serve(cache, SMALL) as server, Recorder(server, SMALL) as recorder:
        home = Install(cache.skills(), recorder)
        reads = [read_new_file(home.work, kind, 30) for kind in ("English", "Python") * 4]
        turns = {
            "hello": [Say("Hello.")],
            "Thanks, good to know.": [Say("Any time.")],
            "Go ahead.": [Call("request_toolset", {"tool_name": "read_file"}), *reads[:3], Say("Three are read.")],
            "Go on.": [*reads[3:], Say("All are read.")],
            "Thank you.": [Say("You are welcome.")],
        }
        recorder.play(*(step for steps in turns.values() for step in steps))
        home.chat(list(turns))
    exchanges = recorder.exchanges
    changes = ["first", *(change(*pair) for pair in pairwise(exchanges))]
    rows = [
        (number, why, step.prompt, step.cached, step.prompt - step.cached, step.cpu_seconds)
        for number, (why, step) in enumerate(zip(changes, exchanges, strict=True), 1)
    ]
    print_table(("Request", "Change", "Prompt tokens", "Cached", "Read anew", "Server's CPU, s"), rows)
    total, cached = sum(step.prompt for step in exchanges), sum(step.cached for step in exchanges)
    print(f"\n{cached:,} of {total:,} prompt tokens were cached ({cached / total:.0%}).", end=" ")
    print(f"The server refused {len(recorder.refusals)} requests.")
