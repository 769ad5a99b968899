"""Whether requests stay inside the window when the real tokenizer counts far more than the estimate.

The server renders and counts each request. The model is scripted, and refuses what the server would.
"""

from cache import SMALL, Cache
from hermes import Install
from rig import Model, Python, Say
from server import WINDOW, Server, serve
from tables import print_table
from texts import KINDS, read_new_file

from hermes_lean.core.tokens import estimate

# The lines of each file that a turn reads: in English, which misleads the plugin about the tokenizer, then the others.
TURNS = (((60,), (10, 60, 30, 300, 60, 60, 10, 300)), ((60, 60, 60), (300, 300, 60, 300)))


def row(cache: Cache, server: Server, kind: str) -> tuple:
    with Model(WINDOW, count=server.count) as model:
        home, script, steps = Install(cache.skills(), model), [], []
        for number, (english, others) in enumerate(TURNS):
            script += [read_new_file(home.work, "English", lines) for lines in english]
            script += [*(read_new_file(home.work, kind, lines) for lines in others), Say()]
            steps += [Python(f"chat.open('turn-{number}')"), "Read the files in this folder."]
        model.play(*script)
        requests = home.chat(steps).requests  # which fails unless every turn finishes
    sample = (home.work / script[-2].arguments["path"]).read_text(encoding="utf-8")
    ratio = server.count({"messages": [{"role": "user", "content": sample}]}) / estimate(sample)
    return kind, f"{ratio:.2f}", len(requests), max(map(server.count, requests)), len(model.overflows)


def measure(cache: Cache) -> None:
    with serve(cache, SMALL) as server:
        header = ("Text", "Real tokens per estimated", "Accepted requests", "Largest", "Refused, then refitted")
        print_table(header, [row(cache, server, kind) for kind in KINDS])
