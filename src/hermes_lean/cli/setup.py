"""`setup`: switch the plugin on in a profile's config.yaml, or take that back."""

from __future__ import annotations

import argparse
import json
from typing import Any

from ..hermes import ISOLATED
from ..hermes.config import ABSENT
from ..hermes.locate import find_hermes, find_home, profile_command, profile_name
from ..hermes.setup.changes import ENGINE, is_enabled
from ..hermes.setup.plan import SetupPlan, plan_setup, plan_undo
from ..hermes.setup.plugin_folders import conflicts, link_folder
from .options import add_hermes_arguments, confirm
from .terminal import TerminalPage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--undo", action="store_true", help="take back what setup changed, and nothing else")
    add_hermes_arguments(parser, records=False)


def run(args: argparse.Namespace) -> int:
    home = find_home(args.profile)
    page = TerminalPage()
    if args.undo:
        plan = plan_undo(home)
    else:
        hermes = find_hermes(args.hermes)
        plan = plan_setup(hermes, home)
        for warning in conflicts(hermes, home, plan.new.values()):
            page.line(f"Warning: {warning}", "yellow")
        if hermes.isolates_plugins(plan.new.values()):
            page.line(f"Warning: {ISOLATED}", "yellow")

    if plan.is_empty:
        page.line("Nothing to take back." if args.undo else f"Already set up in {plan.old.path}.")
    else:
        _show(plan, page, args.undo)
        if not (args.yes or confirm("Go ahead?")):
            page.line("Nothing was changed.")
            return 1
        plan.carry_out()
        check = "" if args.undo else f" `{profile_command(profile_name(home), 'doctor')}` checks the result."
        page.line(f"Done. Restart Hermes and any gateway (`hermes gateway restart`), then start a new chat.{check}")
    if args.undo and is_enabled(plan.new.values()):
        page.line("The plugin stays enabled, since setup did not enable it: `hermes plugins disable hermes-lean`.")
    return 0


def _show(plan: SetupPlan, page: TerminalPage, undo: bool) -> None:
    """Prints each change that the plan would make."""

    def shown(value: Any) -> str:
        return "(not set)" if value is ABSENT else json.dumps(value, ensure_ascii=False, default=str)

    if plan.changes:
        print(f"Changes to {plan.old.path}:")
    for change in plan.changes:
        print(f"  {'.'.join(change.key)}: {shown(change.before)} -> {shown(change.after)}")
        if change.reason:
            print(f"      {change.reason}")
        if change.key == ENGINE and not undo and change.before not in (ABSENT, None, "", "compressor"):
            page.line(f"This replaces your context engine {shown(change.before)}; --undo brings it back.", "yellow")
    if plan.link:
        print(f"Write {link_folder(plan.old.path.parent)}, from where Hermes loads the plugin and its dashboard tab.")
    if plan.unlink:
        print(f"Remove {link_folder(plan.old.path.parent)}, which setup wrote.")
