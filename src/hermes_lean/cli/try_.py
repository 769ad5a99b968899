"""`try`: one message through real Hermes, without and with the plugin."""

from __future__ import annotations

import argparse

from ..errors import LeanError
from ..hermes.locate import profile_command
from ..hermes.recording.audit import audit_recording, differences_from_real
from ..hermes.recording.installation import Installation, Job
from ..reports.prompt_blocks import OWN, SKILLS
from ..wire.values import Json
from .options import add_hermes_arguments
from .terminal import TerminalPage, recording, share

_MAX_MESSAGE_CHARS = 40  # so that the heading fits one line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("message", nargs="*", default=["hello"], metavar="MESSAGE", help='by default "hello"')
    add_hermes_arguments(parser)


def run(args: argparse.Namespace) -> int:
    job = Job(" ".join(args.message))
    if not job.message.strip():
        raise LeanError("the message is empty")
    installation = Installation(args.hermes, args.profile, mcp=not args.no_mcp)
    installation.hermes.require_middleware()
    with recording(installation):
        stock = installation.record_stock(job)
        lean = installation.record_lean(job)

    page = TerminalPage()
    window, source = installation.window
    before = _parts(audit_recording(stock))
    after = _parts(audit_recording(lean))
    said = job.message
    if len(said) > _MAX_MESSAGE_CHARS:
        said = f"{said[: _MAX_MESSAGE_CHARS - 3]}..."
    page.line(f'"{said}" in Hermes {installation.hermes.version}, in tokens (built-in estimate)', "bold")
    page.line()
    counts = ("Tools offered", len(stock.view.tools), len(lean.view.tools))
    page.table(("", "without", "with lean"), [*((part, before[part], after[part]) for part in before), counts])
    page.line()
    ratio = before["Total"] / after["Total"]
    verdict = f"{ratio:.1f}x smaller" if ratio > 1 else "No smaller"
    shares = f"{share(after['Total'], window)} of the window instead of {share(before['Total'], window)}"
    page.line(f"{verdict}: {shares} ({window:,} tokens, {source}).", "bold")
    page.line(f"Offered at once: {', '.join(tool.name for tool in lean.view.tools)}.")
    for note in [*differences_from_real(installation, stock), *lean.facts["log"]]:
        page.line(note, "dim")
    if not installation.is_set_up:
        page.line("Nothing was changed. To switch it on:")
        page.command(profile_command(installation.profile, "setup"))
    return 0


def _parts(report: Json) -> dict[str, int]:
    """The tokens of each row of the table, from an audit."""
    blocks = report["blocks_breakdown"]
    own = sum(block["tokens"] for block in blocks if block["kind"] == OWN)
    skills = sum(block["tokens"] for block in blocks if block["kind"] == SKILLS)
    tokens = report["tokens"]
    return {
        "Tool schemas": tokens["tools"],
        "Guidance": tokens["system_prompt"] - own - skills,
        "Skills index": skills,
        "Identity, context files, memory": own,
        "Message": tokens["messages"],
        "Total": tokens["total"],
    }
