"""How many tokens a local server reads while the user waits, over recorded coding sessions with their real pauses.

    python benchmarks/waiting.py DATA [--half tuning|held-out] [--speed TOKENS_A_SECOND]

The sessions of `claude_code` are played as `hermes-lean replay` does; even ones were tuned on. The server keeps the
longest common prefix with its last request, and in a pause reads as much as its speed allows. A pause lasts from one
reply to the next, since the recording has no other times. Stock is our model of Hermes 0.19, with its compression. Its
first request is larger by as much as `hermes-lean try` shows for a coding task. "Warm" leaves the first request of each
session out, for a server that still has it cached. The time that stock's summaries take to write is not counted.

The floor is what is new in each request: all of the first, and then the last reply and what follows it, as sent but
without anything that we add. "Rereads" is a template such as Qwen3's, which lays a turn out anew once the user has
spoken again. The long waits are those of over 5,000 tokens beyond the floor.

A session has only the few tools that it calls, so none is hidden. With "Hermes' tools" it has those of the installed
Hermes too, and its calls of the shell and the files are renamed to them. Any other tool then has to be loaded.
"""

import argparse
import json
import logging
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from replay import AGENT, transcript
from transcripts import HALVES, rows
from whole_tasks import Home, Model, as_hermes_call

from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Settings
from hermes_lean.core.wording import without_quotes
from hermes_lean.replay.meter import Meter, tokens_of
from hermes_lean.replay.player import USUAL_SPEED, Player
from hermes_lean.wire.view import Role

LONG_WAIT_TOKENS = 5_000
STOCK_EXTRA_TOKENS = 14_350 - 2_195
STOCK_TOOLS = [{"type": "function", "function": {"name": "others", "description": "word " * STOCK_EXTRA_TOKENS}}]
RUNS = (  # the window, whether the template rereads, `read_ahead`, and whether Hermes' tools are there
    (32_768, False, "off", False),
    (32_768, False, "on", False),
    (32_768, False, "on", True),
    (65_536, False, "off", False),
    (65_536, False, "on", False),
    (65_536, False, "on", True),
    (65_536, True, "off", False),
    (65_536, True, "on", False),
    (65_536, True, "on", True),
)


def hermes_tools() -> list[dict]:
    with Model(65_536) as model:
        return Home(model, plugin=False).first_request()["tools"]


def with_hermes_calls(session: dict) -> dict:
    session = deepcopy(session)
    for message in session["messages"]:
        for call in message.get("tool_calls") or []:
            name, arguments = as_hermes_call(call["function"])
            call["function"] = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return session


def new_tokens(tools, view) -> int:
    """The size of the last reply and what follows it; of all that there is, before the first."""
    replies = [place for place, wire in enumerate(view.messages) if wire.role is Role.ASSISTANT]
    new = [replace(wire, text=without_quotes(wire.text)) for wire in view.messages[replies[-1] if replies else 0 :]]
    return sum(map(tokens_of, new if replies else [*tools, *view.system, *new]))


def play(
    sessions: list[dict], tools: list[dict], window: int, rereads: bool, read_ahead: str, speed: float
) -> list[str]:
    meters = []

    class Server(Meter):
        def __init__(self, *args, **more):
            super().__init__(*args, **more)
            self.waits = []  # for each request: the tokens waited, and the floor
            meters.append(self)

        def laid_out(self, tools, view):
            pieces = super().laid_out(tools, view)
            if rereads:
                spoken = max(place for place, wire in enumerate(view.messages) if wire.role is Role.USER)
                if later := len(view.messages) - spoken - 1:
                    pieces.insert(-later, "<think>")
            return pieces

        def take(self, tools, view, time):
            before = self.tally.waited_tokens
            size = super().take(tools, view, time)
            self.waits.append((self.tally.waited_tokens - before, new_tokens(tools, view)))
            return size

    settings = Settings(assist="off", read_ahead=read_ahead)
    agent = replace(AGENT, tools=tools, stock_tools=STOCK_TOOLS)
    player = Player(RequestContext(window, settings=settings), agent, speed, Server)
    for session in sessions:
        player.play(transcript(with_hermes_calls(session) if tools else session))
    _, stock, lean = player.total()
    waits = [wait for meter in meters[1::2] for wait in meter.waits]  # each session makes stock's meter first
    stock_first, lean_first = (sum(meter.waits[0][0] for meter in meters[arm::2]) for arm in (0, 1))
    of_stock = [lean.waited_tokens / stock.waited_tokens]
    of_stock.append((lean.waited_tokens - lean_first) / (stock.waited_tokens - stock_first))
    return [
        f"{lean.waited_tokens:,}",
        f"{lean.waited_tokens / sum(floor for _, floor in waits):.2f}",
        *(f"{ratio:.2f}" if window == player.stock_window else "" for ratio in of_stock),
        str(sum(waited - floor > LONG_WAIT_TOKENS for waited, floor in waits)),
        str(lean.compactions),
        f"{1 - lean.edits_out_of_view / lean.edits:.1%}",
        f"{stock.waited_tokens:,}; {1 - stock.edits_out_of_view / stock.edits:.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--speed", type=float, default=USUAL_SPEED)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    sessions = rows(args.data / "sessions/claude_code.jsonl")[HALVES[args.half]]
    tools = hermes_tools()
    titles = "Window | Rereads | Read ahead | Hermes' tools | Waited | Of the floor | Of stock's | Warm | Long waits"
    print(f"| {titles} | Compactions | Edits | Stock: waited; edits |\n{'|--:' * 12}|")
    for window, rereads, read_ahead, has_tools in RUNS:
        cells = [f"{window // 1024}K", "yes" * rereads, read_ahead, "yes" * has_tools]
        cells += play(sessions, tools if has_tools else [], window, rereads, read_ahead, args.speed)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
