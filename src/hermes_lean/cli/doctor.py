"""`doctor`: prove on a recorded request that trimming happens."""

from __future__ import annotations

import argparse

from ..hermes.recording.doctor import diagnose
from ..hermes.recording.installation import Installation
from .options import add_hermes_arguments
from .terminal import TerminalPage, recording

_STYLES = {"ok": "green", "warning": "yellow", "fault": "red", "missing": "yellow", "not needed": "dim"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--internals", action="store_true", help="also list each of Hermes' internals that is used")
    add_hermes_arguments(parser)


def run(args: argparse.Namespace) -> int:
    installation = Installation(args.hermes, args.profile, mcp=not args.no_mcp)
    with recording(installation):
        internals, findings = diagnose(installation)

    page = TerminalPage()
    for finding in sorted(findings, key=lambda finding: finding.level == "warning"):
        page.line(f"{finding.level.upper()}: {finding.text}", _STYLES[finding.level])
        page.line()
    window = installation.window
    print(f"Hermes   {installation.hermes.version}, {installation.hermes.python}")
    print(f"Profile  {installation.home}")
    print(f"Window   {window.tokens:,} tokens ({window.source})")
    if args.internals:
        page.heading("Hermes' internals that hermes-lean uses")
        for check in internals:
            page.row(f"{check.state:10}  {check.name}", _STYLES.get(check.state, ""))
    return 2 if any(finding.level == "fault" for finding in findings) else 0
