"""`audit`: where every token of a request goes, for a Hermes profile or for a saved request of any agent."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from ..errors import LeanError
from ..hermes.recording.audit import audit_installation
from ..hermes.recording.installation import Installation, Job
from ..reports.audit import audit
from ..reports.diff import difference
from ..reports.saved_requests import saved_request
from ..reports.tokenizers import open_counter, server_counter
from ..wire.values import Json
from .audit_text import show_difference, show_report
from .files import read_json
from .html_page import render, write_html
from .options import add_hermes_arguments, positive
from .terminal import recording

_FOR_HERMES_ONLY = ("platform", "all_tools", "what_if", "hermes", "profile", "no_mcp")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a saved request or tool list (- for standard input) instead of Hermes")
    add("--platform", metavar="NAME", help="cli (the default), telegram, discord, cron, ...")
    selection = parser.add_mutually_exclusive_group().add_argument
    selection("--all-tools", action="store_true", help="count the toolsets that are switched off too")
    selection("--toolsets", dest="what_if", metavar="A,B", help="what if only these toolsets were on")
    add("--window", type=positive, metavar="TOKENS", help="the window to compare with")
    add(
        "--tokenizer",
        default="estimate",
        metavar="NAME",
        help="estimate (the default), chars4, server, a server's URL, a tokenizer.json, a Hugging Face name, "
        "or a tiktoken encoding",
    )
    add("--json", action="store_true", help="print everything as JSON")
    add("--html", type=Path, metavar="FILE", help="write a self-contained page")
    add("--max-tokens", type=positive, metavar="N", help="exit 1 if the fixed cost that is really sent is above N")
    add("--diff", metavar="OLD.json", help="show what changed since an earlier --json")
    add_hermes_arguments(parser)


def run(args: argparse.Namespace) -> int:
    old = read_json(args.diff) if args.diff else None  # first, so that a wrong name costs no recording
    report = _of_file(args) if args.file else _of_hermes(args)
    if args.diff:
        report["diff"] = difference(old, report)
    if args.html:
        write_html(page(report), args.html)
        print(f"Wrote {args.html}", file=sys.stderr)
    if args.json:
        print(json.dumps(report, indent=2))
    elif args.diff:
        show_difference(report)
    else:
        show_report(report)
    if args.max_tokens and report["sent_tokens"] > args.max_tokens:
        print(f"The fixed cost is {report['sent_tokens']:,} tokens, above {args.max_tokens:,}.", file=sys.stderr)
        return 1
    return 0


def page(report: Json) -> str:
    skills = [{**skill, "path": ""} for skill in report["skills_breakdown"]]  # pages get shared
    return render("audit", "Token audit", report | {"skills_breakdown": skills})


def _of_file(args: argparse.Namespace) -> Json:
    if any(getattr(args, option) for option in _FOR_HERMES_ONLY):
        raise LeanError("--platform, --all-tools, --toolsets, --hermes, --profile and --no-mcp do not apply to a file")
    if args.tokenizer == "server":
        raise LeanError("a file names no server; pass its URL, such as --tokenizer http://127.0.0.1:8080")
    request, notes = saved_request(read_json(args.file))
    report = audit(request, open_counter(args.tokenizer))
    window = {"tokens": args.window, "source": "--window"} if args.window else None
    context: Json = {"platform": None, "window": window, "lean": None, "advice": None, "deferred_toolsets": []}
    return report | context | {"sent_tokens": report["tokens"]["fixed"], "notes": notes}


def _of_hermes(args: argparse.Namespace) -> Json:
    installation = Installation(args.hermes, args.profile, mcp=not args.no_mcp, window=args.window)
    endpoint = installation.endpoint
    if args.tokenizer != "server":
        counter = open_counter(args.tokenizer)
    elif endpoint.base_url:
        counter = server_counter(endpoint.base_url, endpoint.model, endpoint.api_key)
    else:
        raise LeanError("--tokenizer server needs model.base_url in config.yaml; or pass the server's URL")
    toolsets = None
    if args.what_if is not None:
        toolsets = tuple(args.what_if.replace(",", " ").split())
    job = Job(platform=(args.platform or "cli").lower(), toolsets=toolsets, all_tools=args.all_tools)
    with recording(installation):
        return audit_installation(installation, job, counter)
