"""`hermes-lean proxy`: hermes-lean between any agent and its model server."""

from __future__ import annotations

import argparse
import logging
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from ..agents.target import local_server
from ..errors import LeanError
from ..hermes.locate import find_home
from ..hermes.state_db import archive_path
from ..proxy.access import Guard, is_loopback
from ..proxy.app import Proxy
from ..proxy.server import listen, serve
from ..proxy.upstream import Upstream
from ..relay.service import Service
from .options import given_settings, positive

_TOKEN_VARIABLE = "HERMES_LEAN_PROXY_TOKEN"
_TOKEN = re.compile(r"[\w.~-]{16,}", re.ASCII)  # too long to guess, and usable in a URL's path as it is


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--upstream", metavar="URL", help="the model server, with or without /v1; by default a local one")
    add("--port", type=_port, default=8777, metavar="N", help="the port to listen on (%(default)s); 0 for any")
    add("--host", default="127.0.0.1", help=f"the address to listen on; beyond loopback, set {_TOKEN_VARIABLE}")
    add("--allow-host", action="append", default=[], metavar="NAME", help="accept this name as Host and as Origin")
    add("--window", type=positive, metavar="N", help="the model's real window, where the server does not state it")
    add("--advertise-window", type=positive, metavar="N", help="the window that clients are told")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting, such as loading=native")
    add("--max-rounds", type=positive, default=8, metavar="N", help="model requests for one of the client's (8)")
    add("--scripts", type=positive, nargs="?", const=300, metavar="SECONDS", help="offer sandboxed scripts (300 s)")
    add("--archive", type=Path, metavar="FILE", help="where to keep conversations; by default in Hermes' home")


def run(args: argparse.Namespace) -> int:
    guard = _guard(args)
    settings = given_settings(args.set, args.window)
    if args.upstream is None:
        kind, api, _ = local_server()
        print(f"Found a server on the usual port of {kind}. It gets no keys.", file=sys.stderr)
        upstream = Upstream(api)
        guard = replace(guard, only_key="")
    else:
        upstream = Upstream(args.upstream)
    archive = args.archive.expanduser() if args.archive else archive_path(find_home())
    service = Service(upstream.api, settings, archive, "proxy", max_rounds=args.max_rounds, script_seconds=args.scripts)
    service.check_archive()
    with listen(args.host, args.port) as listener:
        host = f"[{args.host}]" if ":" in args.host else args.host
        path = "/TOKEN/v1" if guard.token else "/v1"
        url = f"http://{host}:{listener.getsockname()[1]}{path}"
        print(f"Set the client's base URL to {url}\nUpstream: {upstream.api}\nArchive:  {archive}", file=sys.stderr)
        log = logging.getLogger("hermes_lean")
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        serve(Proxy(upstream, service, guard, args.advertise_window), listener)
    return 0


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65_536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _guard(args: argparse.Namespace) -> Guard:
    """Who may use the proxy. One that other machines can reach does not start without a token."""
    token = os.environ.get(_TOKEN_VARIABLE, "").strip()
    exposed = not is_loopback(args.host)
    if exposed and not token:
        raise LeanError(f"other machines can reach --host {args.host!r}, so set {_TOKEN_VARIABLE} to a secret first")
    if token and not _TOKEN.fullmatch(token):
        raise LeanError(f"{_TOKEN_VARIABLE} needs at least 16 characters, all of them letters, digits or . _ ~ -")
    return Guard(token, frozenset(name.lower() for name in (args.host, *args.allow_host) if name), exposed)
