"""What Hermes loads, from the entry point or from the plugin's folder."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from .hermes import kill_switch
from .invocation import set_program


def register(ctx: Any) -> None:
    """Hermes calls this at each start. With the kill switch set, only the `hermes lean` command is added."""
    set_program("hermes lean")
    ctx.register_cli_command("lean", "Set up and inspect hermes-lean", _add_commands, _run_command)
    if not kill_switch(os.environ):
        from .hermes.runtime.register import register as connect

        connect(ctx)


def _add_commands(parser: argparse.ArgumentParser) -> None:
    from .cli import add_commands

    add_commands(parser)


def _run_command(args: argparse.Namespace) -> None:
    from .cli import dispatch

    sys.exit(dispatch(args))  # Hermes ignores a handler's return value
