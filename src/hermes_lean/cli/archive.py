"""`hermes-lean archive`: what is kept of each conversation, and control over it."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..errors import LeanError
from .options import confirm, positive
from .stored import add_archive_arguments, named, open_archive, when
from .terminal import printable

if TYPE_CHECKING:
    from ..archive.conversation_store import ConversationStore
    from ..archive.tables import Archive, ConversationRow
    from ..core.state import StoredMessage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="archive_action", metavar="ACTION", required=True)

    def action(
        name: str, handler: Callable[[Archive, argparse.Namespace], None], summary: str
    ) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary)
        added.set_defaults(archive_run=handler)
        add_archive_arguments(added)
        return added

    listing = action("list", _list, "List the conversations, newest first")
    search = action("search", _search, "Find passages, as `recall` does")
    search.add_argument("query", nargs="+")
    search.add_argument("--conversation", metavar="NAME", help="only in this one")
    search.add_argument("--top", type=positive, default=10, metavar="N", help="at most N passages")
    for command in (listing, search):
        command.add_argument("--json", action="store_true", help="print JSON")
    show = action("show", _show, "List a conversation's messages, or print one whole")
    show.add_argument("conversation")
    show.add_argument("id", nargs="?", help="such as m12; into a pipe or file it goes byte for byte")
    export = action("export", _export, "Print every message as JSON Lines, withdrawn ones included")
    export.add_argument("conversation", nargs="*", help="by default all")
    delete = action("delete", _delete, "Delete conversations from the archive")
    delete.add_argument("conversation", nargs="+")
    prune = action("prune", _prune, "Delete the conversations that were last used long ago")
    prune.add_argument("--days", type=positive, required=True, metavar="N", help="keep those used in the last N days")
    for command in (delete, prune):
        command.add_argument("--yes", "-y", action="store_true", help="do not ask")


def run(args: argparse.Namespace) -> int:
    args.archive_run(open_archive(args), args)
    return 0


def _store(archive: Archive, listed: ConversationRow) -> ConversationStore:
    from ..archive.conversation_store import ConversationStore

    store = ConversationStore(archive, listed.name)
    store.refresh()
    if store.last_error:
        raise LeanError(store.last_error)
    return store


def _list(archive: Archive, args: argparse.Namespace) -> None:
    rows = []
    for listed in archive.conversations():
        messages, size = archive.size(listed.id)
        first = archive.read(listed.id, 1)
        opening = first.text[:200] if first else ""
        rows.append(
            {
                "conversation": listed.name,
                "updated": listed.updated,
                "messages": messages,
                "bytes": size,
                "opening": opening,
            }
        )
        if not args.json:
            line = f"{printable(listed.name):24} {when(listed.updated)} {messages:>5} messages {size / 1000:>7,.0f} kB"
            print(f"{line}\n  {printable(opening)[:76]}")
    if args.json:
        print(json.dumps(rows, indent=2))
    elif not rows:
        print("The archive is empty.")


def _search(archive: Archive, args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    chosen = [named(archive, args.conversation)] if args.conversation else archive.conversations()
    found = [
        (listed.name, passage)
        for listed in chosen
        if archive.search(listed.id, query, lambda _: True, 1)  # cheaper than loading each conversation
        for passage in _store(archive, listed).search(query, lambda _: True, args.top)
    ]
    found = sorted(found, key=lambda hit: -hit[1].score)[: args.top]
    if args.json:
        rows = [{"conversation": name, **_described(p.stored), "offset": p.start, "text": p.text} for name, p in found]
        print(json.dumps(rows, indent=2))
        return
    for name, passage in found:
        print(f"{printable(name)} {passage.stored.id} ({_author(passage.stored)})\n  {printable(passage.text)}\n")
    if not found:
        print("Nothing matches.")


def _show(archive: Archive, args: argparse.Namespace) -> None:
    from ..core.history.passages import message_number

    store = _store(archive, named(archive, args.conversation))
    if args.id is None:
        for item in store.stored_messages:
            mark = "withdrawn" if item.withdrawn else "compacted" if item.compacted else ""
            print(f"{item.id:>6} {_author(item)[:16]:16} {mark:9} {printable(store.read(item).readable[:300])[:46]}")
        return
    if not 0 < (number := message_number(args.id)) <= len(store.stored_messages):
        raise LeanError(f"{args.id!r} is not an id of this conversation, which has m1 to m{len(store.stored_messages)}")
    text = store.read(store.stored_messages[number - 1]).readable
    if sys.stdout.isatty():
        print("".join(char if char.isprintable() or char in "\n\t" else "?" for char in text))
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "surrogatepass"))


def _export(archive: Archive, args: argparse.Namespace) -> None:
    for listed in [named(archive, name) for name in args.conversation] or archive.conversations():
        store = _store(archive, listed)
        for item in store.stored_messages:
            stored = store.read(item)
            row = {"conversation": listed.name, **_described(item), "at": stored.at, "withdrawn": item.withdrawn}
            print(json.dumps({**row, "text": stored.text, **stored.extra}))


def _delete(archive: Archive, args: argparse.Namespace) -> None:
    _remove(archive, [named(archive, name) for name in args.conversation], args.yes)


def _prune(archive: Archive, args: argparse.Namespace) -> None:
    _remove(archive, archive.older_than(args.days), args.yes)


def _remove(archive: Archive, chosen: Sequence[ConversationRow], yes: bool) -> None:
    for listed in chosen:
        print(f"{printable(listed.name)}, last used {when(listed.updated)}")
    if chosen and not yes and not confirm("Delete from the archive? Hermes' own history stays."):
        chosen = []
    archive.delete({listed.id for listed in chosen})
    print(f"Deleted {len(chosen)} conversation(s).")


def _author(item: StoredMessage) -> str:
    return printable(item.source or item.role)


def _described(item: StoredMessage) -> dict[str, str]:
    return {"id": item.id, "role": item.role, **({"tool": item.source} if item.source else {})}
