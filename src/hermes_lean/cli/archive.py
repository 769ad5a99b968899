"""`hermes-lean archive`: what is kept of each conversation, and control over it."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence

from ..archive.passages import PassageIndex
from ..archive.repair import find_damage, repair
from ..archive.tables import Archive, ConversationRow
from ..core.history.passages import Passage, message_number
from ..core.language import authors
from ..core.language.index import can_search
from ..core.messages import StoredMessage
from ..errors import LeanError
from ..terminal_text import printable
from ..wire.view import Role
from .options import confirm, positive
from .stored import add_archive_arguments, named, open_archive, store_of, when

Handler = Callable[[Archive, argparse.Namespace], int | None]  # gives an exit status other than 0

_OPENING_CHARS = 200  # of the user's first words, in a listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="archive_action", metavar="ACTION", required=True)

    def action(name: str, handler: Handler, summary: str) -> argparse.ArgumentParser:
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
    action("check", _check, "Test the file, and save what can be read of a damaged one")


def run(args: argparse.Namespace) -> int:
    return args.archive_run(open_archive(args, as_it_is=args.archive_run is _check), args) or 0


def opening(archive: Archive, row: ConversationRow) -> str:
    """The user's first words, without what the agent put around them. Failing those, the first text."""
    first = archive.read(row.id, 1)
    text = first.text if first else ""
    words = authors.words_of(text, authors.split(Role.USER, text, opening=True))
    if words or not first:
        return words[:_OPENING_CHARS]
    return next((stored.words for stored in store_of(archive, row).stored_messages if stored.words), text)[
        :_OPENING_CHARS
    ]


def _list(archive: Archive, args: argparse.Namespace) -> None:
    listed = []
    for row in archive.conversations():
        messages, size = archive.size(row.id)
        words = opening(archive, row)
        facts = {"conversation": row.name, "updated": row.updated, "messages": messages, "bytes": size}
        listed.append({**facts, "opening": words})
        if not args.json:
            print(f"{printable(row.name):24} {when(row.updated)} {messages:>5} messages {size / 1000:>7,.0f} kB")
            print(f"  {printable(words)[:76]}")
    if args.json:
        print(json.dumps(listed, indent=2))
    elif not listed:
        print("The archive is empty.")


def _search(archive: Archive, args: argparse.Namespace) -> None:
    chosen = [named(archive, args.conversation)] if args.conversation else archive.conversations()
    found = best_passages(archive, chosen, " ".join(args.query), args.top)
    if args.json:
        rows = [{"conversation": name, **_described(p.stored), "offset": p.start, "text": p.text} for name, p in found]
        print(json.dumps(rows, indent=2))
        return
    for name, passage in found:
        print(f"{printable(name)} {passage.stored.id} ({_author(passage.stored)})\n  {printable(passage.text)}\n")
    if not found:
        print("Nothing matches.")


def best_passages(archive: Archive, rows: Sequence[ConversationRow], query: str, top: int) -> list[tuple[str, Passage]]:
    """Each conversation's best passages, ranked against each other in an index of their own."""
    if not can_search():
        raise LeanError("this Python's SQLite lacks FTS5, which a search needs; `archive export` works without it")
    found = [
        (row.name, passage) for row in rows for passage in store_of(archive, row).search(query, lambda _: True, top)
    ]
    if len(rows) == 1:
        return found
    index = PassageIndex()
    index.add(enumerate(passage.text for _, passage in found))
    best = dict.fromkeys(hit.number for hit in index.search(query, lambda _: True, top))
    return [found[number] for number in best]


def _show(archive: Archive, args: argparse.Namespace) -> None:
    store = store_of(archive, named(archive, args.conversation))
    if args.id is None:
        for stored in store.stored_messages:
            start = printable(store.read(stored).readable[:300])[:46]
            print(f"{stored.id:>6} {_author(stored)[:16]:16} {_fate(stored):9} {start}")
        return
    number = message_number(args.id)
    if not 0 < number <= len(store.stored_messages):
        raise LeanError(f"{args.id!r} is not an id of this conversation, which has m1 to m{len(store.stored_messages)}")
    text = store.read(store.stored_messages[number - 1]).readable
    if sys.stdout.isatty():
        print("".join(char if char.isprintable() or char in "\n\t" else "?" for char in text))
    else:
        sys.stdout.buffer.write(text.encode("utf-8", "surrogatepass"))


def _export(archive: Archive, args: argparse.Namespace) -> None:
    for row in [named(archive, name) for name in args.conversation] or archive.conversations():
        store = store_of(archive, row)
        for stored in store.stored_messages:
            text = store.read(stored)
            facts = {"conversation": row.name, **_described(stored), "at": text.at, "withdrawn": stored.withdrawn}
            print(json.dumps({**facts, "text": text.text, **text.extra}))


def _delete(archive: Archive, args: argparse.Namespace) -> None:
    _remove(archive, [named(archive, name) for name in args.conversation], args.yes)


def _prune(archive: Archive, args: argparse.Namespace) -> None:
    _remove(archive, archive.older_than(args.days), args.yes)


def _remove(archive: Archive, chosen: Sequence[ConversationRow], yes: bool) -> None:
    for row in chosen:
        print(f"{printable(row.name)}, last used {when(row.updated)}")
    if chosen and not yes and not confirm("Delete from the archive? Hermes' own history stays."):
        chosen = []
    print(*delete(archive, chosen), sep="\n")


def delete(archive: Archive, chosen: Sequence[ConversationRow]) -> list[str]:
    """Deletes conversations, and gives the lines that tell the user what is gone and what stays."""
    archive.delete({row.id for row in chosen})
    lines = [f"Deleted {len(chosen)} conversation(s)."]
    families = {row.family for row in chosen}
    if branches := [printable(row.name) for row in archive.conversations() if row.family in families]:
        lines.append(f"What they share with these branches stays: {', '.join(branches)}")
    return lines


def _check(archive: Archive, _: argparse.Namespace) -> int:
    damage = find_damage(archive)
    if not damage or not archive.database.path:
        print(f"The archive is sound, with {len(archive.conversations())} conversation(s).")
        return 0
    print(f"The archive is damaged: {printable(damage)}")
    archive.database.close()
    saved = repair(archive.database.path)
    print(f"A new one has taken its place, with {len(saved.whole)} whole conversation(s).")
    for name, messages in saved.in_part.items():
        print(f"Of {printable(name)}, {messages} message(s) were saved.")
    print(f"The damaged file is kept as {saved.kept_as}. Delete it once you no longer need it.")
    return 1


def _author(stored: StoredMessage) -> str:
    return printable(stored.source or stored.role)


def _fate(stored: StoredMessage) -> str:
    if stored.withdrawn:
        return "withdrawn"
    return "compacted" if stored.compacted else ""


def _described(stored: StoredMessage) -> dict[str, str]:
    return {"id": stored.id, "role": stored.role, **({"tool": stored.source} if stored.source else {})}
