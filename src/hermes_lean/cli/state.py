"""The program without a command: whether it is set up, what it has done so far, and what to do next."""

from __future__ import annotations

from .. import __version__
from ..errors import LeanError
from ..hermes.locate import find_home, profile_command
from ..hermes.recording.installation import Installation
from ..invocation import command
from ..reports.timeline.model import counted
from .stored import archive_of, when
from .terminal import TerminalPage


def run() -> int:
    page = TerminalPage()
    home = find_home()
    conversations = archive_of(home).conversations()
    try:
        installation = Installation(None, None)
    except LeanError as error:
        page.line(f"hermes-lean {__version__} is not working in Hermes:", "bold")
        for line in str(error).splitlines():
            page.line(line)
        steps = {command("run AGENT"): "use it with another agent, such as opencode or codex"}
    else:
        page.line(
            f"hermes-lean {__version__} is {'not ready' if installation.why_not_ready else 'on'} in {home}.", "bold"
        )
        if installation.why_not_ready:
            page.line(installation.why_not_ready)
            steps = {profile_command(installation.profile, "try"): "see first what it would save; changes nothing"}
        elif conversations:
            steps = {command("savings"): "what it has saved", "hermes dashboard": "the same and more, in the tab Lean"}
        else:
            steps = {
                "hermes": "chat as before; /lean shows what is being sent",
                command("doctor"): "prove that it works",
            }
    if conversations:
        page.line(
            f"Archived: {counted(len(conversations), 'conversation')}, the last on {when(conversations[0].updated)}."
        )
    steps[command("--help")] = "every command"
    page.line()
    for typed, effect in steps.items():
        page.row(f"{typed:{max(map(len, steps))}}   {effect}")
    return 0
