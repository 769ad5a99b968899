"""The command line, also mounted in Hermes as `hermes lean`.

Each command is a module with `add_arguments(parser)` and `run(args) -> int`. Hermes builds this parser for its own
commands too, so a command's module is imported only once that command is chosen.
"""

from __future__ import annotations

import argparse
import importlib
import keyword
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import __version__
from ..errors import LeanError
from ..invocation import set_program

COMMANDS = {
    "try": "Show a request without and with the plugin; needs no model and changes nothing",
    "setup": "Switch the plugin on in Hermes' config.yaml, or take that back",
    "doctor": "Prove on a recorded request that trimming happens",
    "audit": "Show where every token of a request goes",
    "route": "Explain which tools a message loads",
    "search": "Search tools as request_toolset does",
    "savings": "Report the tokens, cost and time that were saved",
    "replay": "Play your own sessions with and without the plugin; needs no model and changes nothing",
    "show": "Draw a conversation: what each request carried, had lost and recalled",
    "archive": "List, search, show, export and delete archived conversations",
    "proxy": "Stand between any agent and its model server, and do there what the plugin does",
    "run": "Start another agent with that proxy in front of its model, for this run only",
}

_EXIT_ERROR = 2
_EXIT_BROKEN_PIPE = 141  # as a shell reports SIGPIPE


class _CommandParser(argparse.ArgumentParser):
    """Gets its arguments from its command's module when it is about to parse them."""

    def __init__(self, command: str = "", **options: Any) -> None:
        super().__init__(**options)
        self._command = command

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._command and not self.get_default("lean_run"):
            name = f"{self._command}_" if keyword.iskeyword(self._command) else self._command
            module = importlib.import_module(f".{name}", __name__)
            module.add_arguments(self)
            self.set_defaults(lean_run=module.run)
        return super().parse_known_args(args, namespace)


def add_commands(parser: argparse.ArgumentParser) -> None:
    """Adds every command to our own parser, or to the one that Hermes made for `hermes lean`."""
    parser.add_argument("--version", action="version", version=f"hermes-lean {__version__}")
    parser.set_defaults(lean_run=_show_state)
    commands = parser.add_subparsers(dest="lean_command", metavar="COMMAND", parser_class=_CommandParser)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, command=name, help=summary, description=summary)


def _show_state(_: argparse.Namespace) -> int:
    from . import state

    return state.run()


def dispatch(args: argparse.Namespace) -> int:
    """Runs the chosen command and returns its exit status. An error meant for the user becomes one message."""
    try:
        status: int = args.lean_run(args)
        sys.stdout.flush()
    except LeanError as error:
        print(f"hermes-lean: {error}", file=sys.stderr)
        return _EXIT_ERROR
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return _EXIT_BROKEN_PIPE
    except KeyboardInterrupt:
        # Python then ends by the signal itself. A shell script goes on after any exit status, even 130.
        sys.excepthook = lambda *_: None
        raise
    return status


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        set_program(_program_as_typed())
    parser = argparse.ArgumentParser(prog="hermes-lean", description="Small requests and long memory for agents.")
    add_commands(parser)
    return dispatch(parser.parse_args(argv))


def _program_as_typed() -> str:
    """What starts this program again: its bare name where PATH leads here, else the way that it was started."""
    started = Path(sys.argv[0])
    if started.name == "__main__.py":
        return shlex.join([sys.executable, "-m", "hermes_lean"])
    on_path = shutil.which(started.name)
    if on_path and Path(on_path).resolve().parent == started.resolve().parent:
        return started.name
    return shlex.quote(sys.argv[0])
