"""Follows a conversation's calls, and keeps a view of each file that they read or edit.

Each result is taken once, so a compaction pays only for the calls since the last one. Nothing here is stored: after a
restart or an undo, the views are made anew from the archive.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ....wire.values import as_text
from ....wire.view import Call, Role
from ...messages import Author, StoredMessage
from ..results.calls import Action, FileEdit, edits_of, purpose_of
from ..results.facts import Kind
from ..results.reach import may_change
from ..results.shell import names_file
from .file_pages import FilePage, page_of, pages_in_diff
from .file_view import FileView
from .past import Past

_MAX_AGE_MESSAGES = 300  # a file that no call has read or edited for longer is forgotten
_LINES_BEFORE_MOST_USED = 1_000  # where the page that is read from disk starts
_ABSOLUTE = re.compile(r"[/\\~]|[A-Za-z]:[/\\]")
_MOVES_FILE = "*** Move"  # in a patch

# The host's own read of a file from a line on: the call and its result. None where it cannot read.
Reader = Callable[[str, int], "tuple[Call, str] | None"]


@dataclass
class FileHistory:
    """What the calls so far have shown of the files. A conversation keeps one for as long as it is open."""

    views: dict[str, FileView] = field(default_factory=dict)  # by path, the one used last at the end
    last_doubt: int = 0  # the number of the latest result whose call may have changed any file
    _taken: list[tuple[StoredMessage, bool, int]] = field(default_factory=list)

    def catch_up(self, past: Past) -> None:
        """Take in the results that are new."""
        results = [(each, each.withdrawn, each.checksum) for each in past.stored_messages if each.role is Role.RESULT]
        if results[: len(self._taken)] != self._taken:
            self.views, self.last_doubt, self._taken = {}, 0, []
        new = results[len(self._taken) :]
        self._taken = [(past.messages[0], True, -1)]  # so that it starts anew after an error
        oldest = past.messages[-1].number - _MAX_AGE_MESSAGES
        self.views = {path: view for path, view in self.views.items() if view.latest >= oldest}
        for stored, _, _ in new:
            if stored.number < oldest:
                self.views = {}
            elif self.views or any(fact.kind in (Kind.READ, Kind.CHANGED, Kind.EDITED) for fact in stored.facts):
                self._take(past, stored)
        self._taken = results

    def _take(self, past: Past, result: StoredMessage) -> None:
        call = past.originals.call(result)
        if call and call.name in past.wording.own_tools:
            return
        purpose = purpose_of(call) if call else None
        kinds = {fact.kind for fact in result.facts}
        if not (call and purpose):
            self.last_doubt = result.number
        elif purpose.action is Action.EDIT:
            self._take_edit(call, result, kinds, past.originals.text(result))
        elif purpose.paths and not result.withdrawn:
            self._take_read(call, result, whole_path(result, call, purpose.paths[0]), _output(past, result))
        elif purpose.action is Action.COMMAND:
            self.last_doubt = result.number
            self._end(lambda path: may_change(purpose.subject, path))
        elif purpose.action is Action.OTHER:
            self.last_doubt = result.number

    def _take_read(self, call: Call, result: StoredMessage, path: str, output: str) -> None:
        if not any(fact.kind == Kind.READ for fact in result.facts):
            self._end(lambda other: _may_be_same(other, path))  # it may be gone
        elif page := page_of(call, output):
            view = self._use(path, result)
            view.is_worked_on = view.is_worked_on or view.was_read or page.first > 1
            view.was_read = True
            view.read(page)

    def _take_edit(self, call: Call, result: StoredMessage, kinds: set[str], output: str) -> None:
        paths = [whole_path(result, call, path) for path in purpose_of(call).paths]
        edits = [edit._replace(path=whole_path(result, call, edit.path)) for edit in edits_of(call)]
        if kinds.isdisjoint((Kind.CHANGED, Kind.EDITED)):
            self.last_doubt = result.number  # it failed, but perhaps not at its first step
            return
        # An edit that was undone has left the conversation, and not the disk.
        if Kind.CHANGED not in kinds or result.withdrawn or _MOVES_FILE in call.arguments or not edits:
            self._end(lambda other: names_file(call.arguments, other) or other in paths)
            return
        hunks = list(pages_in_diff(output)) if len(paths) == 1 else []
        for path in dict.fromkeys(paths):
            self._end(lambda other: other != path and _may_be_same(other, path))  # noqa: B023 - called at once
            _apply(self._use(path, result), [edit for edit in edits if edit.path == path], hunks)

    def _use(self, path: str, result: StoredMessage) -> FileView:
        view = self.views.pop(path, FileView(path))
        self.views[path] = view
        view.advance(result.number)
        return view

    def _end(self, is_affected: Callable[[str], bool]) -> None:
        for path, view in self.views.items():
            if is_affected(path):
                view.end()


@dataclass(eq=False)
class KnownFiles:
    """The files as one compaction sees them. It may plan several times, and reads each file at most once."""

    history: FileHistory = field(default_factory=FileHistory)
    reader: Reader | None = None
    _on_disk: dict[str, FileView | None] = field(default_factory=dict)

    def on_disk(self, view: FileView, newest: int) -> FileView | None:
        """The file as it is now, with no lines if it cannot be read. None where the host does not see the disk."""
        if view.path not in self._on_disk:
            # Only a file whose text the model has had, and not by a relative path, which may lead elsewhere by now.
            may_read = (view.was_read or view.was_written) and _ABSOLUTE.match(view.path)
            first = max(view.most_used() - _LINES_BEFORE_MOST_USED, 1)
            read = self.reader(view.path, first) if self.reader and may_read else None
            self._on_disk[view.path] = view.as_on_disk(page_of(*read) or FilePage.of_text(""), newest) if read else None
        return self._on_disk[view.path]


def _apply(view: FileView, edits: list[FileEdit], hunks: list[FilePage]) -> None:
    """Make a call's edits. Where one has no known place, or the result's diff disagrees, the diff alone is kept."""
    placed = True
    for edit in edits:
        if not view.edit(edit):
            view.edit_elsewhere(edit)
            placed = False
    if hunks and not (placed and all(map(view.agrees_with, hunks))):
        view.end()
        for hunk in hunks:
            view.read(hunk)


def whole_path(result: StoredMessage, call: Call, path: str) -> str:
    """A file's path in its plainest form, and whole where the host has said in which folder the call ran."""
    for folder in (as_text(call.parsed().get("workdir")), result.folder):
        if folder and not _ABSOLUTE.match(path):
            path = f"{folder}/{path}"
    return posixpath.normpath(path)


def _may_be_same(path: str, other: str) -> bool:
    """Whether two paths could lead to one file, from some folder."""
    shorter, longer = sorted((each.replace("\\", "/").lstrip("./~") for each in (path, other)), key=len)
    both_whole = path.startswith("/") and other.startswith("/")
    return path == other or (not both_whole and f"/{longer}".endswith(f"/{shorter}"))


def _output(past: Past, result: StoredMessage) -> str:
    """A result without what the host appended to it."""
    text = past.originals.text(result)
    return text[: next((span.start for span in result.spans if span.author is not Author.TOOL), len(text))]
