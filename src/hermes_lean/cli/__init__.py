"""The command line, also mounted in Hermes as `hermes lean`.

Each command is a module with `add_arguments(parser)` and `run(args) -> int`. Hermes builds this parser for its own
commands too, so a command module imports what is slow inside `run`.
"""

from __future__ import annotations

import argparse
import importlib
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..errors import LeanError
from ..invocation import set_program

# Command: (module, help).
COMMANDS = {
    "try": ("try_", "Show a request without and with the plugin; needs no model and changes nothing"),
    "setup": ("setup", "Switch the plugin on in Hermes' config.yaml, or take that back"),
    "doctor": ("doctor", "Prove on a recorded request that trimming happens"),
    "audit": ("audit", "Show where every token of a request goes"),
    "route": ("route", "Explain which tools a message loads"),
    "search": ("search", "Search tools as request_toolset does"),
    "savings": ("savings", "Report what was sent against what stock would have sent"),
    "replay": ("replay", "Play your own sessions with and without the plugin; needs no model and changes nothing"),
    "show": ("show", "Draw a conversation: what each request carried, had lost and recalled"),
    "archive": ("archive", "List, search, show, export and delete archived conversations"),
    "proxy": ("proxy", "Serve the same engine to any agent, in front of a model server"),
    "run": ("run", "Start another agent with that proxy in front of its model, for this run only"),
}

_EXIT_ERROR = 2
_EXIT_INTERRUPTED = 130  # as a shell reports SIGINT
_EXIT_BROKEN_PIPE = 141  # and SIGPIPE


def add_commands(parser: argparse.ArgumentParser) -> None:
    """Adds every command to our own parser, or to the one that Hermes made for `hermes lean`."""
    parser.add_argument("--version", action="version", version=f"hermes-lean {__version__}")
    commands = parser.add_subparsers(dest="lean_command", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        module = importlib.import_module(f".{module_name}", __name__)
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(lean_run=module.run)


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
        return _EXIT_INTERRUPTED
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
