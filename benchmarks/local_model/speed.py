"""Real tokens and time to the first token from an empty cache, with the plugin and without."""

from operator import truediv

from cache import SMALL, Cache
from hermes import Exchange, Install, Recorder
from rig import Python
from server import STOCK_WINDOW, WINDOW, serve
from tables import print_table

MESSAGES = {"hello": "hello", "working request": "The date parser fails on leap years. Fix dates.py and run pytest."}


def first_requests(cache: Cache, *, plugin: bool) -> list[tuple[Exchange, float]]:
    """Each message's request, and the seconds from handing the message to a running Hermes to the first token."""
    found = []
    with serve(cache, SMALL, WINDOW if plugin else STOCK_WINDOW) as server:
        for message in MESSAGES.values():
            server.forget()
            with Recorder(server, SMALL) as recorder:
                home = Install(cache.skills(), recorder, plugin=plugin)
                sent_at = home.chat([Python("import time; result = time.time()"), message]).outputs[0]
            first = recorder.exchanges[0]
            assert first.request.tools and not first.cached and not recorder.refusals
            found.append((first, first.first_token_at - sent_at))
    return found


def measure(cache: Cache) -> None:
    lean, stock = first_requests(cache, plugin=True), first_requests(cache, plugin=False)
    rows = []
    for name, *runs in zip(MESSAGES, stock, lean, strict=True):
        before, after = ((first.prompt, wait, first.prompt_seconds, first.cpu_seconds) for first, wait in runs)
        rows += [(name, "stock", *before), (name, "hermes-lean", *after), (name, "ratio", *map(truediv, before, after))]
    print_table(("Message", "Hermes", "Prompt tokens", "First token, s", "Server's prompt time, s", "Its CPU, s"), rows)
