"""`show`: a conversation's window over time, and what one of its requests held."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..errors import LeanError
from ..reports.timeline.reader import read_timeline
from .html_page import write_html
from .options import positive
from .show_page import page
from .show_text import show_conversation, show_request
from .stored import add_archive_arguments, named, open_archive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("conversation", nargs="?", metavar="NAME", help="as `archive list` gives it; by default the latest used")
    add("--request", type=positive, metavar="N", help="what this request carried, what had left and what was recalled")
    add("--all", action="store_true", help="list every turn, mark and message, and not only the latest")
    add("--html", type=Path, metavar="FILE", help="write a self-contained page, which holds the conversation's text")
    add_archive_arguments(parser)


def run(args: argparse.Namespace) -> int:
    archive = open_archive(args)
    if args.conversation is not None:
        conversation = named(archive, args.conversation)
    elif conversations := archive.conversations():
        conversation = conversations[0]
    else:
        raise LeanError("the archive is empty; it gets the conversations that you have while the plugin is on")
    if args.html and archive.database.path and _is_same_file(args.html, archive.database.path):
        raise LeanError(f"{args.html} is the archive itself; give --html another file")
    timeline = read_timeline(archive, conversation)
    count = len(timeline.requests)
    if not count:
        raise LeanError(f"no request of {conversation.name!r} is recorded")
    if args.request and args.request > count:
        raise LeanError(f"there is no request {args.request}; {conversation.name!r} has requests 1 to {count}")
    if args.html:
        write_html(page(timeline, args.request or count), args.html, private=True)
    if args.request:
        show_request(timeline, timeline.requests[args.request - 1], whole_lists=args.all)
    else:
        show_conversation(timeline, whole_lists=args.all)
    if args.html:
        print(
            f"\nWrote {args.html}. It holds the conversation's text: the system prompt, your messages, withdrawn "
            "ones too, and tool results, with any secret in them.",
            file=sys.stderr,
        )
    return 0


def _is_same_file(page: Path, archive: Path) -> bool:
    return page.expanduser().exists() and page.expanduser().samefile(archive)
