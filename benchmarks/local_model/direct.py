"""One whole turn with nothing scripted: Hermes talks straight to the large model, which has to read a file."""

from answers import scripted_model
from cache import LARGE, Cache
from hermes import Install
from rig import Turn
from server import WINDOW, serve


def measure(cache: Cache) -> None:
    # The scripted model is only the proxy that keeps Hermes from outside hosts.
    with serve(cache, LARGE) as server, scripted_model(WINDOW) as model:
        model.url = str(server.http.base_url.join("/v1"))
        home = Install(cache, model)
        home.configure({"model": {"max_tokens": 200}, "agent": {"disabled_toolsets": ["terminal", "code_execution"]}})
        (home.work / "door.txt").write_text("The door code is 4817.\n")
        steps = [Turn("Show me the file door.txt", may_fail=True), "/lean status"]
        chat = home.chat(steps, env={"HERMES_WRITE_SAFE_ROOT": str(home.work)})
    for message in chat.history:
        calls = [call["function"] for call in message.get("tool_calls") or []]
        print(f"    {message['role']}: {calls or message['content']!r}")
    print(*(f"    {line}" for line in chat.outputs[-1].splitlines()), sep="\n")
