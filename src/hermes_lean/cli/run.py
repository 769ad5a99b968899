"""`hermes-lean run`: starts an agent with a proxy in front of its model server, for this run only."""

from __future__ import annotations

import argparse

from ..agents.session import run_through_proxy
from ..errors import LeanError
from ..invocation import command
from .options import given_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--upstream URL] [--model NAME] [--set KEY=VALUE] AGENT [ARGS…]"
    add = parser.add_argument
    add("--upstream", default="", metavar="URL", help="the model server; by default the agent's own, or a local one")
    add("--model", default="", metavar="NAME", help="the model; by default the agent's own, or the server's first")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting, such as read_ahead=off")
    add(
        "agent_command",
        nargs=argparse.REMAINDER,
        metavar="AGENT [ARGS…]",
        help="opencode, claude, codex, pi, qwen, openclaw, hermes, or any command that reads OPENAI_BASE_URL",
    )


def run(args: argparse.Namespace) -> int:
    words = args.agent_command[1:] if args.agent_command[:1] == ["--"] else args.agent_command
    if not words:
        raise LeanError(f"name the agent to start, as in `{command('run opencode')}`")
    return run_through_proxy(words, args.upstream, args.model, given_settings(args.set))
