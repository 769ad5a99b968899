"""What Hermes loads, from the entry point or from the plugin's folder."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from .hermes import kill_switch
from .hermes.internals_table import RUNNING_GATEWAY, SHARED_GATEWAY
from .invocation import INSIDE_HERMES, set_program


def register(ctx: Any) -> None:
    """Hermes calls this at each start. With the kill switch set, only the `hermes lean` command is added."""
    set_program(INSIDE_HERMES)
    ctx.register_cli_command("lean", "Set up and inspect hermes-lean", _add_commands, _run_command)
    if variable := kill_switch(os.environ):
        _warn_if_gateway_runs(variable)
    else:
        from .hermes.runtime.register import register as connect

        connect(ctx)


def _warn_if_gateway_runs(variable: str) -> None:
    """In later releases one gateway runs every chat, and a command's variables do not reach it."""
    running = SHARED_GATEWAY.find() and RUNNING_GATEWAY.find()
    if running and running(cleanup_stale=False) not in (None, os.getpid()):
        print(
            f"hermes-lean: {variable} counts only if Hermes' gateway was started with it. Otherwise put it into the "
            "profile's .env, run `hermes gateway restart`, and start a new chat.",
            file=sys.__stderr__,  # `hermes -z` may have muted sys.stderr by now
        )


def _add_commands(parser: argparse.ArgumentParser) -> None:
    from .cli import add_commands

    add_commands(parser)


def _run_command(args: argparse.Namespace) -> None:
    from .cli import dispatch

    sys.exit(dispatch(args))  # Hermes ignores a handler's return value
