"""The wait for a follow-up after six calls and a pause, with reading ahead and without; and a cancelled read."""

import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import openai
from cache import SMALL, Cache
from hermes import Exchange, Install, Recorder
from rig import Call, Python, Say
from server import WINDOW, Server, serve, serve_with_slots
from tables import print_table
from texts import read_new_file

from hermes_lean import Lean

TEMPLATES = {"Qwen3": "Qwen-Qwen3-0.6B", "Qwen3.5": "Qwen3.5-4B"}
REQUEST, FOLLOW_UP = "Read the six parts in this folder.", "Thanks. Which is longest?"
READ_FILE = {"name": "read_file", "parameters": {"type": "object", "properties": {"path": {"type": "string"}}}}
TOOLS = [{"type": "function", "function": READ_FILE}]
_CALLS = 6
_LINES = 12  # of each file
_MANY_LINES = 60  # so that the turn takes more than one batch

_CHAT = "the one that is read"
_THOUGHT = "There is another part to read."
_SECONDS_BEFORE_CANCEL = 3
# The user is back once the server has read.
_PAUSE = """
    import threading, time
    for thread in threading.enumerate():
        if thread.name == "lean-read-ahead":
            thread.join()
    result = time.time()
"""


def script(folder: Path) -> list[Call | Say]:
    calls = [read_new_file(folder, "English", _LINES) for _ in range(_CALLS)]
    for call in calls:
        call.thinking = _THOUGHT
    return [*calls, Say("All six are read.", _THOUGHT)]


def in_hermes(cache: Cache, recorder: Recorder, setting: str) -> float:
    """Plays the turn and the follow-up, and gives the time at which that was sent."""
    home = Install(cache.skills(), recorder, settings={"read_ahead": setting})
    recorder.play(*script(home.work))
    return home.chat([REQUEST, Python(_PAUSE), FOLLOW_UP]).outputs[1]


def in_library(_: Cache, recorder: Recorder, setting: str) -> float:
    """The same for an agent that sends the model's reasoning back, which Hermes does not."""
    with tempfile.TemporaryDirectory() as folder, Lean(settings={"read_ahead": setting}) as lean:
        recorder.play(*script(Path(folder)))
        client = lean.wrap(openai.OpenAI(base_url=recorder.url, api_key="none", timeout=None))
        messages = [{"role": "user", "content": REQUEST}]
        for step in list(recorder.script):
            messages.append(ask(client, messages).choices[0].message.to_dict())
            messages += (result_of(call, Path(folder)) for call in step.calls)
        wait_for_reading()
        sent_at = time.time()
        ask(client, [*messages, {"role": "user", "content": FOLLOW_UP}])
    return sent_at


def ask(client: openai.OpenAI, messages: list[dict]) -> openai.types.chat.ChatCompletion:
    return client.chat.completions.create(model=SMALL, messages=messages, tools=TOOLS, max_tokens=2)


def result_of(call: Call, folder: Path) -> dict:
    return {"role": "tool", "tool_call_id": call.id, "content": (folder / call.arguments["path"]).read_text()}


def wait_for_reading() -> None:
    for thread in threading.enumerate():
        if thread.name == "lean-read-ahead":
            thread.join()


def follow_up(cache: Cache, server: Server, agent: Callable, setting: str) -> tuple[int, float, float]:
    """The tokens that the follow-up waits for, the seconds to its first token, and the CPU seconds in those."""
    server.forget()
    with Recorder(server, SMALL) as recorder:
        sent_at = agent(cache, recorder, setting)
    assert not recorder.refusals
    last: Exchange = next(step for step in recorder.exchanges if step.first_token_at > sent_at)
    return last.prompt - last.cached, last.first_token_at - sent_at, last.cpu_seconds


def measure_follow_ups(cache: Cache) -> None:
    cases = [("Qwen3", in_library, "on"), ("Qwen3", in_hermes, "auto"), ("Qwen3.5", in_hermes, "auto")]
    rows = []
    for name, agent, setting in cases:
        with serve(cache, SMALL, WINDOW, cache.template_of_llama_cpp(TEMPLATES[name])) as server:
            off, on = (follow_up(cache, server, agent, value) for value in ("off", setting))
        case = name, "Hermes" if agent is in_hermes else "sends reasoning back"
        ratios = (f"{part / whole:.3f}" for part, whole in zip(on, off, strict=True))
        rows += [(*case, "off", *off), (*case, setting, *on), (*case, "ratio", *ratios)]
    print_table(("Template", "Agent", "read_ahead", "Tokens read", "First token, s", "Server's CPU, s"), rows)


def unread_turn(lean: Lean, folder: Path) -> list[dict]:
    """Ends a turn that the server has never seen, so that all of it is read ahead. Gives its history."""
    messages = [{"role": "user", "content": REQUEST}]
    for call in [read_new_file(folder, "English", _MANY_LINES) for _ in range(_CALLS)]:
        made = {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments_json}}
        messages += [{"role": "assistant", "content": "", "tool_calls": [made]}, result_of(call, folder)]
    reply = {"role": "assistant", "content": "All six are read."}
    request = {"model": SMALL, "messages": messages, "tools": TOOLS}
    lean.turn(request, conversation=_CHAT).receive({"choices": [{"message": reply}]})
    return [*messages, reply]


def busy_slots(server: Server) -> int:
    return sum(slot["is_processing"] for slot in server.http.get("/slots").json())


def interrupt(lean: Lean, url: str, history: list[dict], conversation: str) -> tuple[int, int]:
    """Asks in the middle of the reading. Gives that request's tokens, and how many of them were cached."""
    time.sleep(_SECONDS_BEFORE_CANCEL)
    client = openai.OpenAI(base_url=url, api_key="none", timeout=None)
    messages = [*history, {"role": "user", "content": FOLLOW_UP}]
    request = {"model": SMALL, "messages": messages, "tools": TOOLS, "max_tokens": 1}
    usage = lean.complete(client.chat.completions.create, request, conversation=conversation)["usage"]
    return usage["prompt_tokens"], usage["prompt_tokens_details"]["cached_tokens"]


def measure_cancelling(cache: Cache) -> None:
    """Each row has a turn of its own read ahead, and counts until the request that interrupts it is answered."""
    rows = []
    for name, batch in (("nothing", 2_048), ("a new chat", 2_048), ("a new chat", 512), ("the follow-up", 2_048)):
        with (
            serve_with_slots(cache, cache.template_of_llama_cpp(TEMPLATES["Qwen3"]), batch) as server,
            tempfile.TemporaryDirectory() as folder,
            Lean(url := f"{server.http.base_url}/v1", settings={"read_ahead": "on"}) as lean,
        ):
            cpu_before = server.cpu_seconds()
            history = unread_turn(lean, Path(folder))
            counts = "", ""
            if name == "nothing":
                wait_for_reading()
            else:
                counts = interrupt(lean, url, *((history, _CHAT) if name == "the follow-up" else ([], "")))
            rows.append((name, batch, *counts, server.cpu_seconds() - cpu_before, busy_slots(server)))
    print_table(("Interrupted by", "Batch", "Its tokens", "Cached", "Server's CPU, s", "Slots busy then"), rows)


def measure(cache: Cache) -> None:
    measure_follow_ups(cache)
    print()
    measure_cancelling(cache)
