"""Whether the window is learned from llama.cpp's own error when nothing else states it."""

import json

from cache import SMALL, Cache
from hermes import Install, Recorder
from rig import Say
from server import serve
from texts import read_new_file


def measure(cache: Cache) -> None:
    with serve(cache, SMALL) as server, Recorder(server, SMALL, props=False) as recorder:
        home = Install(cache.skills(), recorder)
        first, second = (read_new_file(home.work, "English", 900) for _ in range(2))
        recorder.play(first, Say("It is read."), second, Say("That too."))
        chat = home.chat(["Read part-0.txt.", "Now read part-1.txt.", "/lean status"])
    print("Refusals:", *map(json.dumps, recorder.refusals), sep="\n    ")
    print("Sizes of the accepted requests:", ", ".join(str(exchange.prompt) for exchange in recorder.exchanges))
    print("Answers and status:", *"\n".join(chat.outputs).splitlines(), sep="\n    ")
