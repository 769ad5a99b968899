"""`hermes-lean replay`: what the plugin would have done with your own sessions."""

from __future__ import annotations

import argparse
import json
import logging
import shlex
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import track

from ..archive.tables import Archive
from ..archive.tool_usage import latest_records
from ..backends.probes import LLAMA_CPP
from ..core.request_context import RequestContext
from ..core.window.waiting import reading_speed
from ..errors import LeanError
from ..hermes import stored_sessions
from ..hermes.config import SETTINGS, updated
from ..hermes.configured import COMPRESSION_KEYS, read_context
from ..hermes.recording.installation import Installation, Job
from ..hermes.state_db import archive_path
from ..invocation import command
from ..replay.meter import Measurements
from ..replay.player import USUAL_SPEED, Agent, Player
from ..replay.transcript import Transcript, transcript_of, transcripts_in
from ..wire.values import Json
from . import costs
from .files import json_values, label
from .options import add_hermes_arguments, assignment, days_ago, positive
from .terminal import TerminalPage, recording

_FILE_WINDOW_TOKENS = 65_536  # a transcript names none; this is the first round size that stock Hermes accepts
_MAX_SESSIONS_SHOWN = 5  # --json has them all
_COSTS = {
    "requests": "Requests",
    "prompt_tokens": "Prompt tokens",
    "uncached_tokens": "Of those, uncached",
    "waited_tokens": "Of those, waited for",
    "cost": "Cost",
}
_METHOD = (
    "Counted: the plugin's real requests for your recorded messages, in our token estimate. Modelled: a server that "
    "caches every repeated prefix, a model that answers as it did and loads a hidden tool with one request, and "
    "Hermes' own compression. No helper model runs."
)


class _Source(NamedTuple):
    """Sessions to play, with a player that is set up for them."""

    player: Player
    transcripts: Iterable[Transcript]
    sessions: int | None  # their number, where it is known beforehand


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="transcripts in the chat format; by default your Hermes sessions"
    )
    parser.add_argument("--window", type=positive, metavar="TOKENS", help="try this window")
    parser.add_argument("--days", type=positive, metavar="N", help="only the sessions of the last N days")
    parser.add_argument(
        "--set", action="append", default=[], dest="changes", metavar="KEY=VALUE", help="try a setting; may be repeated"
    )
    parser.add_argument(
        "--speed", type=positive, metavar="TOKENS", help="try a local server that reads this many tokens a second"
    )
    costs.add_price_argument(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every session")
    add_hermes_arguments(parser)


def run(args: argparse.Namespace) -> int:
    logging.getLogger("hermes_lean").setLevel(logging.ERROR)  # its notices would be about conversations that are over
    since = days_ago(args.days)
    player, transcripts, sessions = _from_files(args, since) if args.files else _from_hermes(args, since)
    console = Console(stderr=True)
    for transcript in track(
        transcripts, "Replaying", sessions, console=console, transient=True, disable=not sys.stderr.isatty()
    ):
        player.play(transcript)
    if args.json:
        print(json.dumps(_as_json(player, args.prices), indent=2))
    elif player.outcomes:
        _print(player, args.prices)
    else:
        print("There is no session with an answer to replay.")
    return 0


def _from_files(args: argparse.Namespace, since: float) -> _Source:
    """A transcript brings its own prompt and tools, so no Hermes is needed. Its model is taken for a hosted one."""
    context = _context({}, args, _FILE_WINDOW_TOKENS)
    player = _player(replace(context, local=False, scripts=False), Agent(), args)
    # A first reading counts the sessions and finds a fault early, without keeping them. A pipe can be read only once.
    can_read_twice = all(name != "-" and Path(name).expanduser().is_file() for name in args.files)
    sessions = sum(1 for _ in _saved_transcripts(args.files, since)) if can_read_twice else None
    return _Source(player, _saved_transcripts(args.files, since), sessions)


def _saved_transcripts(files: list[str], since: float) -> Iterator[Transcript]:
    for name in files:
        for transcript in transcripts_in(json_values(name), label(name)):
            if since and transcript.times and not any(transcript.times):
                raise LeanError(f"--days needs a `timestamp` on the messages, in seconds since 1970: {transcript.name}")
            if max(transcript.times, default=0) >= since:
                yield transcript


def _from_hermes(args: argparse.Namespace, since: float) -> _Source:
    """Hermes stores no tools with a session, so they are recorded as the profile has them today."""
    installation = Installation(args.hermes, args.profile, mcp=not args.no_mcp)
    _context(installation.config, args, 0)  # so that a wrong --set is refused before anything starts
    ids = stored_sessions.session_ids(installation.home, since)
    agent = Agent()
    if ids:
        with recording(installation):
            stock = installation.record_stock(Job())
        agent = Agent(stock.view.system, stock.facts["tools"], [tool.raw for tool in stock.view.tools], stock.toolsets)
    local = installation.endpoint.local or not installation.has_model
    context = _context(installation.config, args, installation.window.tokens)
    transcripts = (transcript_of(name, stored_sessions.read_session(installation.home, name)) for name in ids)
    server = installation.server_info
    context = replace(context, local=local, runs_on=server.source if server and server.runs_model else "")
    return _Source(_player(context, agent, args, _learned_speed(installation)), transcripts, len(ids))


def _learned_speed(installation: Installation) -> float | None:
    """How fast the profile's model has read so far. Where there is no archive, none is made."""
    path = archive_path(installation.home)
    return reading_speed(latest_records(Archive(path)), installation.endpoint.model) if path.exists() else None


def _player(context: RequestContext, agent: Agent, args: argparse.Namespace, speed: float | None = None) -> Player:
    if args.speed:
        return Player(replace(context, local=True, runs_on=LLAMA_CPP), agent, args.speed)
    return Player(context, agent, speed or USUAL_SPEED)


def _context(config: Json, args: argparse.Namespace, window: int) -> RequestContext:
    """What the config says, with the options on top. `window` counts where neither names one."""
    _, known_problems = read_context(config)
    for change in [*args.changes, *([f"window={args.window}"] if args.window else [])]:
        name, value = assignment(change)
        key = tuple(name.split("."))
        config = updated(config, key if key in COMPRESSION_KEYS else (*SETTINGS, *key), value)
    context, problems = read_context(config)
    if wrong := [problem for problem in problems if problem not in known_problems]:
        raise LeanError("; ".join(wrong).replace(f"{'.'.join(SETTINGS)}: ", ""))
    return replace(context, window=context.settings.window or window)


def _figures(tally: Measurements, prices: costs.UserPrices) -> Json:
    return asdict(tally) | {"cost": costs.cost(tally.totals, prices)}


def _as_json(player: Player, prices: costs.UserPrices) -> Json:
    total = player.total()
    return {
        "stock": _figures(total.stock, prices) | {"window": player.stock_window},
        "lean": _figures(total.lean, prices) | {"window": player.context.window},
        "tokens_a_second": player.speed,
        "suggested_floor": player.suggested_floor(),
        "sessions": [
            {"name": name, "stock": _figures(stock, prices), "lean": _figures(lean, prices)}
            for name, stock, lean in player.outcomes
        ],
    }


def _print(player: Player, prices: costs.UserPrices) -> None:
    page = TerminalPage()
    total = player.total()
    stock = _figures(total.stock, prices)
    lean = _figures(total.lean, prices)
    page.line(f"{len(player.outcomes):,} session(s) on a window of {player.context.window:,} tokens", "bold")
    if player.stock_window > player.context.window:
        page.line(f"Without the plugin, Hermes refuses that window, so it is given {player.stock_window:,}.")
    page.line()
    rows = [(title, stock[key], lean[key], costs.change(stock[key], lean[key])) for key, title in _COSTS.items()]
    if player.context.local:
        rows.append(costs.time_row(total.stock.waited_tokens / player.speed, total.lean.waited_tokens / player.speed))
    lacks = {
        "compactions": "Compactions",
        "overflows": "Requests that did not fit",
        "calls_not_offered": f"Calls of a hidden tool, of {lean['calls']:,}",
        "edits_out_of_view": f"Edits of lines out of view, of {lean['edits']:,}",
    }
    rows += [(title, stock[key], lean[key], "") for key, title in lacks.items()]
    page.table(("", "without", "with lean", "change"), rows)
    _print_worst(page, player)
    page.line()
    if floor := player.suggested_floor():
        page.line("Many sessions had to load the same tools. Try always sending them:")
        names = ",".join(dict.fromkeys([*player.context.settings.floor_toolsets, *floor]))
        page.command(command(f"replay --set {shlex.quote(f'floor_toolsets={names}')}"))
    if player.context.local:
        page.line(f"Time is for reading {player.speed:,.0f} tokens a second; --speed takes another figure.", "dim")
    page.line(f"{costs.cost_unit(total.lean.totals, prices)} {_METHOD}", "dim")


def _print_worst(page: TerminalPage, player: Player) -> None:
    """The sessions in which the most was missing."""
    rows = [(name, lean.calls_not_offered, lean.edits_out_of_view) for name, _, lean in player.outcomes]
    rows = sorted((row for row in rows if row[1] or row[2]), key=lambda row: -row[1] - row[2])
    if rows and len(player.outcomes) > 1:
        page.heading("Where the most was missing")
        page.table(("Session", "hidden tools", "lines out of view"), rows[:_MAX_SESSIONS_SHOWN])
