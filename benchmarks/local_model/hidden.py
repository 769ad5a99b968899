"""Whether the large model finds a hidden tool through request_toolset, and then calls it.

Routing would offer these tools at once. To play a miss, Hermes is told "hello" and the model is shown the real message.
"""

import tomllib
from pathlib import Path

from answers import ask, reworded, scripted_model
from cache import LARGE, Cache
from hermes import Install
from rig import Python, Say
from server import WINDOW, Server, serve
from tables import print_table

CASES = tomllib.loads(Path(__file__).with_name("first_requests.toml").read_text())["hidden"]


def table(cache: Cache, server: Server, cases: list[dict]) -> None:
    with scripted_model(WINDOW) as model:
        home = Install(cache, model)
        opening = home.chat(["hello"]).requests[0]
        calls = [ask(cache, server, reworded(opening, home, case["message"])).call for case in cases]
        # Only calls of the loader are run, so nothing that the model wrote touches this machine.
        loads = {number: call for number, call in enumerate(calls) if call and call.name == "request_toolset"}
        model.play(*(step for call in loads.values() for step in (call, Say())))
        chat = home.chat([step for number in loads for step in (Python(f"chat.open('case-{number}')"), "hello")])
    follow_ups = dict(zip(loads, chat.requests[1::2], strict=True))
    rows = []
    for number, (case, call) in enumerate(zip(cases, calls, strict=True)):
        request, right = follow_ups.get(number), set(case["tools"])
        loaded = bool(request and right.intersection(request.tool_names))
        second = ask(cache, server, reworded(request, home, case["message"])).call if loaded else None
        first = f"`{call.name}({call.arguments_json})`" if call else "none"
        rows.append((case["message"], "held_out" in case, first, loaded, bool(second and second.name in right)))
    print_table(("Message", "Held out", "First call", "Right tool loaded", "Then called"), rows)


def measure(cache: Cache) -> None:
    with serve(cache, LARGE) as server:
        table(cache, server, CASES)
