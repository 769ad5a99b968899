"""The working set: those lines of the files in use that the model is most likely to need next.

They come from the disk where the host can read it, and else from what the calls have shown (`known_files.py`). The room
goes to what the task names, to the lines near recent edits, and to those that the latest output points at.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ....wire.view import Role
from ...tokens import estimate
from ...wording import paragraphs
from ..results.body import body_of, without_number
from ..results.calls import edits_of
from ..results.facts import Kind
from ..results.names import names_in
from .file_view import FileView, Line, is_telling
from .known_files import KnownFiles
from .past import Past, once
from .task_names import TaskNames

_MAX_FILES = 12  # looked at: the latest, those that the task names, and then the next latest
_NAMED_DEFINITION_WEIGHT = 0.8  # against 1 for a line that a focused read has just shown
_NAMED_FILE_WEIGHT = 0.25
_DEFINING_FILE_SHARE = 0.6  # of that, for a file that is named only through a definition in it
_GLANCED_SHARE = 0.25  # of its use counts in a file that was only glanced at, so that a named file comes first
_BLOCK_LINES = 8  # lines are kept or left out this many at a time, so that each has some context
_MENTION_WEIGHT = 0.5  # of a block that alone has a name from the latest messages
_QUOTED_WEIGHT = 0.5  # of a block that alone has a line which a search or an error has just quoted
_IMPORTS_WEIGHT = 0.5  # in a file that is worked on: new code needs new imports, however far from them it is
_OPEN_ITEM_WEIGHT = 1.0  # of a file's first block with an unticked box
_OPEN_ITEM_DECAY = 0.8  # from one such block to the next
_MENTIONING_MESSAGES = 6  # the latest, which show what the model is after
_MAX_QUOTING_CHARS = 20_000  # of such a result are looked at
_FILE_TOKENS = 40  # a fence, without its path
_GAP_TOKENS = 4  # each block's part in the remarks that give line numbers
_IMPORT = re.compile(r"(?:import|from \S+ import|use|using|#include|require)\b")
_OPEN_ITEM = re.compile(r"^[ \t]{0,12}(?:[-*+]|\d{1,3}[.)]) \[ \] ", re.MULTILINE)


@dataclass(eq=False)
class _Block:
    """A few lines in a row."""

    view: FileView
    lines: list[Line]
    starts_run: bool
    score: float  # for the use of its lines, and for being named by the task

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def render(past: Past, files: KnownFiles, tokens: int) -> str:
    """The best blocks that fit, in the order of their files, with the file that was used last at the end."""
    if tokens < 2 * _FILE_TOKENS:
        return ""
    blocks = _all_blocks(past, files)
    if not blocks:
        return ""
    in_view = _lines_in_view(past)
    candidates = [block for block in blocks if any(line.text.strip() not in in_view for line in block.lines)]
    scores = _scores(past, files, candidates)
    _favour_open_items(scores)
    chosen = set()
    paths = set()
    for block in sorted(candidates, key=lambda block: -scores[block]):
        path = block.view.path
        size = estimate(block.text) + _GAP_TOKENS + (0 if path in paths else _FILE_TOKENS + estimate(path))
        if size <= tokens and scores[block]:
            tokens -= size
            chosen.add(block)
            paths.add(path)
        elif tokens < _FILE_TOKENS:
            break
    by_path = defaultdict(list)
    for block in blocks:
        by_path[block.view.path].append(block)
    return paragraphs(*(_quoted(past, files, by_path[path], chosen) for path in by_path if path in paths))


@once
def _all_blocks(past: Past, files: KnownFiles) -> list[_Block]:
    files.history.catch_up(past)
    if not files.history.views:
        return []
    task = TaskNames.of(past)
    newest = past.messages[-1].number
    return [block for view, named in _views(files, task, newest) for block in _blocks(view, named, task, newest)]


def _views(files: KnownFiles, task: TaskNames, newest: int) -> list[tuple[FileView, float]]:
    """The files as they are now, each with how clearly the task names it. The one used last is at the end."""
    views = files.history.views.values()
    named = {view.path: _naming(view, task) for view in views}
    latest = max(view.latest for view in views)
    best_first = sorted(views, key=lambda view: (view.latest == latest, named[view.path], view.latest), reverse=True)
    # A file that has no lines gives its place to the next.
    current = (files.on_disk(view, newest) or view for view in best_first[: 2 * _MAX_FILES])
    chosen = islice((view for view in current if view.lines), _MAX_FILES)
    return [(view, named[view.path]) for view in sorted(chosen, key=lambda view: view.latest)]


def _naming(view: FileView, task: TaskNames) -> float:
    """How clearly the task names a file, or something that is defined in it."""
    defined = task.of_definitions(line.text for line in view.lines or view.former)
    return max(task.of_file(view.path), defined * _DEFINING_FILE_SHARE)


def _blocks(view: FileView, named: float, task: TaskNames, newest: int) -> Iterator[_Block]:
    fading = view.fading(newest) * (1.0 if named or view.is_worked_on else _GLANCED_SHARE)
    for run in view.runs():
        defined = task.of_lines([line.text for line in run])
        for start in range(0, len(run), _BLOCK_LINES):
            lines = run[start : start + _BLOCK_LINES]
            use = sum(line.use for line in lines) / len(lines)
            score = use * fading + _NAMED_DEFINITION_WEIGHT * max(defined[start : start + _BLOCK_LINES])
            if view.is_worked_on and any(_IMPORT.match(line.text) for line in lines):
                score += _IMPORTS_WEIGHT * view.fading(newest)
            yield _Block(view, lines, not start, score + (_NAMED_FILE_WEIGHT * named if use else 0.0))


def _scores(past: Past, files: KnownFiles, blocks: Sequence[_Block]) -> dict[_Block, float]:
    """A block is worth more where the latest messages point at it and at few others."""
    names, all_quoted = _pointers(past, files)
    blocks_with = Counter(name for block in blocks for name in names[block])
    scores = {}
    for block in blocks:
        mention = min(sum(1 / blocks_with[name] for name in names[block]), 1.0)
        scores[block] = block.score + _MENTION_WEIGHT * mention
    quoted = all_quoted.intersection(blocks)
    for block in quoted:
        scores[block] += _QUOTED_WEIGHT / len(quoted) ** 0.5
    return scores


@once
def _pointers(past: Past, files: KnownFiles) -> tuple[dict[_Block, set[str]], set[_Block]]:
    """The names from the latest messages that each block has, and the blocks from which the latest output quotes."""
    blocks = _all_blocks(past, files)
    whole = "\n".join(block.text for block in blocks)
    mentioned = [name for name in _mentioned_names(past) if name in whole]
    output = _latest_output(past)
    names = {block: set(filter(block.text.__contains__, mentioned)) for block in blocks}
    quoted = {block for block in blocks if any(line.text in output and is_telling(line.text) for line in block.lines)}
    return names, quoted


def _favour_open_items(scores: dict[_Block, float]) -> None:
    """A checklist in a file is a plan, and the work goes on with its first open items."""
    open_before = Counter[str]()
    for block in scores:
        if "[ ]" in block.text and _OPEN_ITEM.search(block.text):
            scores[block] += _OPEN_ITEM_WEIGHT * _OPEN_ITEM_DECAY ** open_before[block.view.path]
            open_before[block.view.path] += 1


def _mentioned_names(past: Past) -> set[str]:
    """The names from code in the live request and the latest messages, other than in the text of files."""
    texts = [stored.words for stored in past.turn_starts[:1]]
    for stored in past.messages[-_MENTIONING_MESSAGES:]:
        if stored.role is Role.ASSISTANT and stored.length:
            texts.append(past.originals.text(stored))
        is_read = any(fact.kind == Kind.READ for fact in stored.facts)
        texts += [
            fact.text for fact in stored.facts if fact.kind == Kind.USED or (fact.kind == Kind.SEEN and not is_read)
        ]
    return {name for text in texts for name in names_in(text).split()}


def _latest_output(past: Past) -> str:
    """What the latest searches and commands printed."""
    texts = []
    for stored in past.messages[-_MENTIONING_MESSAGES:]:
        shows_file = any(fact.kind in (Kind.READ, Kind.CHANGED, Kind.EDITED) for fact in stored.facts)
        if stored.role is Role.RESULT and not shows_file:
            texts.append(body_of(past.originals.text(stored)).text[:_MAX_QUOTING_CHARS])
    return "\n".join(texts)


def _lines_in_view(past: Past) -> set[str]:
    lines = {""}
    for message in past.kept:
        text = message.wire.text if message.stored.short is None else message.stored.short
        texts = [text, body_of(text).text, *(edit.new for call in message.wire.calls for edit in edits_of(call))]
        lines.update(without_number(line).strip() for text in texts for line in text.split("\n"))
    return lines


def _quoted(past: Past, files: KnownFiles, blocks: Sequence[_Block], chosen: set[_Block]) -> str:
    """One file's chosen blocks, each stretch under its line numbers."""
    view = blocks[0].view
    stretches: list[list[Line]] = []
    goes_on = False
    for block in blocks:
        if block in chosen and goes_on and not block.starts_run:
            stretches[-1] += block.lines
        elif block in chosen:
            stretches.append(list(block.lines))
        goes_on = block in chosen
    pieces = []
    for lines in stretches:
        key = "lines" if view.numbers_exact else "near_lines"
        first = lines[0].number
        pieces.append(
            past.wording.say(f"marker.{key if first > 0 else 'unplaced'}", first=first, last=lines[-1].number)
        )
        pieces += [line.text for line in lines]
    seen = min(line.seen for lines in stretches for line in lines)
    if view.from_disk:
        state = past.wording.say("file.on_disk", id=f"m{seen}")
    else:
        key = "file.in_doubt" if seen < files.history.last_doubt else "file.as_seen"
        state = past.wording.say(key, id=f"m{view.latest}")
    return past.wording.quote("file", "\n".join(pieces), path=view.path, state=state)
