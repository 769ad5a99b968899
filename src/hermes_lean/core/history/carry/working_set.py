"""The working set: those lines of the files in use that the model is most likely to need next.

Old reads and edits are not kept as they were. They are merged into one view of each file, so a superseded read and an
echoed edit cost nothing, and the room goes to the lines near recent edits and to those that the work mentions.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....wire.view import Role
from ...messages import Author, StoredMessage
from ...tokens import estimate
from ...wording import paragraphs, without_labels
from ..results.body import body_of, file_lines, without_number
from ..results.calls import edits_of, purpose_of
from ..results.facts import Kind, names_in
from .file_view import FileView, Line, is_telling
from .past import Past

_MAX_FILES = 12  # looked at, the latest first
_MAX_AGE_MESSAGES = 300  # an older read or edit is not looked at
_MAX_FILE_CHARS = 400_000  # a larger read is data, and nobody edits it by quoting lines
_HALF_LIFE_MESSAGES = 10  # of a call's weight
_BLOCK_LINES = 8  # lines are kept or left out this many at a time, so that each has some context
_MENTION_WEIGHT = 0.5  # of a block that alone has a name from the latest messages
_QUOTED_WEIGHT = 0.5  # of a block that alone has a line which a search or an error has just quoted
_OPEN_ITEM_WEIGHT = 1.0  # of a file's first block with an unticked box
_OPEN_ITEM_DECAY = 0.8  # from one such block to the next
_MENTIONING_MESSAGES = 6  # the latest, which show what the model is after
_MAX_QUOTING_CHARS = 20_000  # of such a result are looked at
_FILE_TOKENS = 30  # a fence, without its path
_GAP_TOKENS = 4  # each block's part in the remarks that give line numbers
_OPEN_ITEM = re.compile(r"^[ \t]{0,12}(?:[-*+]|\d{1,3}[.)]) \[ \] ", re.MULTILINE)


@dataclass(eq=False)
class _Block:
    """A few lines in a row."""

    view: FileView
    lines: list[Line]
    starts_run: bool
    score: float = 0.0

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


def render(past: Past, tokens: int) -> str:
    """The best blocks that fit, in the order of their files, with the file that was used last at the end."""
    if tokens < 2 * _FILE_TOKENS:
        return ""
    in_view = _lines_in_view(past)
    blocks = [block for view in _views(past) for block in _blocks(view)]
    candidates = [block for block in blocks if any(line.text.strip() not in in_view for line in block.lines)]
    _score(candidates, _mentioned_names(past), _latest_output(past))
    _favour_open_items(candidates)
    chosen = set()
    paths = set()
    for block in sorted(candidates, key=lambda block: -block.score):
        path = block.view.path
        size = estimate(block.text) + _GAP_TOKENS + (0 if path in paths else _FILE_TOKENS + estimate(path))
        if size <= tokens:
            tokens -= size
            chosen.add(block)
            paths.add(path)
        elif tokens < _FILE_TOKENS:
            break
    by_path = defaultdict(list)
    for block in blocks:
        by_path[block.view.path].append(block)
    return paragraphs(*(_quoted(past, by_path[path], chosen) for path in by_path if path in paths))


def _views(past: Past) -> Iterator[FileView]:
    """The files as the calls that are out of view left them, the one used last at the end."""
    newest = past.messages[-1].number
    calls_on: dict[str, list[tuple[StoredMessage, str]]] = {}
    for stored, fact in past.facts(Kind.READ, Kind.CHANGED, Kind.EDITED):
        if newest - stored.number <= _MAX_AGE_MESSAGES:
            path = _known_path(fact.subject, list(calls_on))
            calls_on[path] = [*calls_on.pop(path, []), (stored, fact.kind)]
    for path in list(calls_on)[-_MAX_FILES:]:
        view = FileView(path)
        for stored, kind in calls_on[path]:
            weight = 0.5 ** ((newest - stored.number) / _HALF_LIFE_MESSAGES)
            # An edit that stays in view is applied too, or the model would read lines that it has just replaced.
            if past.is_gone(stored) or kind != Kind.READ or _is_shortened(stored):
                _apply(past, view, stored, kind, weight)
        yield view


def _apply(past: Past, view: FileView, result: StoredMessage, kind: str, weight: float) -> None:
    call = past.originals.call(result)
    if not call:
        return
    view.last_id = result.id
    if kind == Kind.READ:
        text = past.originals.text(result)
        output_end = next((span.start for span in result.spans if span.author is not Author.TOOL), len(text))
        if output_end <= _MAX_FILE_CHARS:
            view.read(file_lines(body_of(text[:output_end]).text, purpose_of(call).first_line), weight)
        return
    for edit in edits_of(call):
        if _known_path(edit.path, [view.path]) != view.path:
            continue
        if kind == Kind.CHANGED:
            view.edit(edit, weight)
        else:
            view.forget(edit)


def _is_shortened(stored: StoredMessage) -> bool:
    return stored.short is not None


def _known_path(path: str, known: Sequence[str]) -> str:
    """The name under which a file is known already. Models write one file with its whole path and without."""
    bare = path.removeprefix("./")
    for other in known:
        shorter, longer = sorted((bare, other.removeprefix("./")), key=len)
        if longer == shorter or (longer.startswith("/") and longer.endswith(f"/{shorter}")):
            return other
    return path


def _blocks(view: FileView) -> Iterator[_Block]:
    for run in view.runs():
        for start in range(0, len(run), _BLOCK_LINES):
            yield _Block(view, run[start : start + _BLOCK_LINES], starts_run=not start)


def _score(blocks: Sequence[_Block], mentioned: set[str], output: str) -> None:
    """A block is worth the use of its lines, and more where the work points at it and at few others."""
    names = [{name for name in mentioned if name in text} for text in (block.text for block in blocks)]
    blocks_with = Counter(name for found in names for name in found)
    for block, found in zip(blocks, names, strict=True):
        use = sum(line.use for line in block.lines) / len(block.lines)
        mention = min(sum(1 / blocks_with[name] for name in found), 1.0)
        block.score = use + _MENTION_WEIGHT * mention
    quoted = [block for block in blocks if any(is_telling(line.text) and line.text in output for line in block.lines)]
    for block in quoted:
        block.score += _QUOTED_WEIGHT / len(quoted) ** 0.5


def _favour_open_items(blocks: Sequence[_Block]) -> None:
    """A checklist in a file is a plan, and the work goes on with its first open items."""
    open_before = Counter[str]()
    for block in blocks:
        if _OPEN_ITEM.search(block.text):
            block.score += _OPEN_ITEM_WEIGHT * _OPEN_ITEM_DECAY ** open_before[block.view.path]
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


def _quoted(past: Past, blocks: Sequence[_Block], chosen: set[_Block]) -> str:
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
            past.wording.say(
                f"marker.{key if first else 'unplaced'}", first=first, last=lines[-1].number, id=view.last_id
            )
        )
        pieces += [line.text for line in lines]
    return past.wording.quote("file", without_labels("\n".join(pieces)), path=view.path, id=view.last_id)
