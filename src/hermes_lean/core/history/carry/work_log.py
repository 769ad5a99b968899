"""The work log: the state of the work, and the calls in order with how each ended. It quotes, and concludes nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...messages import Author, Fact, StoredMessage
from ...tokens import estimate, estimate_cached
from ...wording import Wording, one_line, without_middle
from ..excerpt import fitting_lines
from ..results.facts import Kind
from ..results.processes import ended_by_report
from .past import Past, lasting, once

# The lists beside the calls, most important first, each with the share of the room that it may take.
_LISTS = {Kind.CHANGED: 0.2, Kind.WRITTEN: 0.1, Kind.MEMORY: 0.1, Kind.READ: 0.12, Kind.IDENTIFIERS: 0.15}
_HEADING_TOKENS = 8
_MIN_CHANGED_TOKENS = 70  # a folder and a few files in it
_MAX_ENTRY_CHARS = 200  # of a path, or of a process' command
_COMMON_SHARE = 0.75  # of the paths in a list are in the folder that its heading names
_MAX_PROCESSES = 8
_MAX_CALLS = 200  # the latest, from which those to show are chosen
_SHORT_CALL_CHARS = 110  # of a call that has no room to be whole
_MAX_CALL_SHARE = 1 / 3  # of the room, for one call that is whole

# A call ranks by how many have followed it. The rank only decides which are shown.
_REPEAT_AGE = 6  # is added for each later call of the same program, so that one loop does not fill the log
_TROUBLE_AGE_SHARE = 0.1  # of its age counts for a call that may have failed and was not made again
_CHANGE_AGE_SHARE = 0.15  # and for a command that changed files, since no list says how
_CHANGES = (Kind.WRITTEN, Kind.TOUCHED)
_WORD = re.compile(r"(?<![\w-])\w[\w.-]*")
_PREPARATION = re.compile(r"(?:cd|source|export|\.) [^&;⏎]*(?:&&|;|⏎)")


@dataclass(eq=False)
class _Call:
    stored: StoredMessage
    what: str  # the tool and its arguments
    ending: str
    may_have_failed: bool

    @cached_property
    def words(self) -> list[str]:
        """The tool, the program and its operands."""
        return _WORD.findall(_PREPARATION.sub("", self.what).partition("|")[0])

    def line(self, wording: Wording, *, whole: bool) -> str:
        what = self.what
        if not whole and len(what) > _SHORT_CALL_CHARS:
            masked = wording.redact(what, False) if wording.redact else what  # the cut may take a secret's name
            what = without_middle(masked, _SHORT_CALL_CHARS)
        # The user's answer is carried whole among their words. Its start alone could say the opposite.
        ending = wording.say("outcome.answered") if self.stored.words and not self.may_have_failed else self.ending
        return f"- {self.stored.id} {what} -> {ending}".removesuffix(" -> ")


def render(past: Past, tokens: int, focus: str = "") -> str:
    """What fits of the lists and the calls, what mentions `focus` first. The shell's state comes on top."""
    wanted = tuple(focus.lower().split())
    entries = {**_list_entries(past), Kind.IDENTIFIERS: _identifiers(past, "")}
    rooms = {kind: tokens * share for kind, share in _LISTS.items()}
    rooms[Kind.CHANGED] = max(rooms[Kind.CHANGED], min(_MIN_CHANGED_TOKENS, tokens))
    lists = {kind: _list(past, kind, entries[kind], rooms[kind], wanted) for kind in _LISTS}
    calls = _calls(past, tokens - sum(map(estimate_cached, lists.values())), wanted)
    entries[Kind.IDENTIFIERS] = _identifiers(past, calls)
    beside_calls = tokens - estimate_cached(calls)
    for kind in _LISTS:  # what the calls leave goes round once more
        spare = beside_calls - sum(estimate_cached(lists[other]) for other in _LISTS if other is not kind)
        lists[kind] = _list(past, kind, entries[kind], max(spare, rooms[kind]), wanted)
    names = lists.pop(Kind.IDENTIFIERS)
    lines = [lists.pop(Kind.READ), *lists.values(), calls, *_folder(past), *_processes(past), names]
    return "\n".join(filter(None, lines))


def _folder(past: Past) -> Iterator[str]:
    """Where the host saw its shell last; else the last `cd`, whose effect some hosts keep and some do not."""
    facts = past.facts(Kind.FOLDER) or past.facts(Kind.CD)
    for stored, fact in facts[-1:]:
        yield past.wording.say(f"work_log.{fact.kind}", text=one_line(fact.subject, _MAX_ENTRY_CHARS), id=stored.id)


def _processes(past: Past) -> Iterator[str]:
    running: dict[str, str] = {}
    for stored, fact in past.facts(Kind.RUNNING, Kind.EXITED):
        if fact.kind == Kind.EXITED:
            running.pop(fact.subject, None)
        else:
            values = {
                "process": one_line(fact.subject, _MAX_ENTRY_CHARS),
                "command": one_line(fact.text, _MAX_ENTRY_CHARS),
            }
            running[fact.subject] = past.wording.say("work_log.running", id=stored.id, **values)
    for stored, span in past.spans_by(Author.NOTE) if running else ():
        running.pop(ended_by_report(past.span_text(stored, span)), None)
    yield from list(running.values())[-_MAX_PROCESSES:]


def _list_entries(past: Past) -> dict[str, list[str]]:
    """The entries of each list, newest first. A file stands only in the first list that has it."""
    entries: dict[str, list[str]] = {kind: [] for kind in _LISTS}
    listed = set()
    for kind in (Kind.CHANGED, Kind.WRITTEN, Kind.MEMORY, Kind.READ):
        facts = past.facts(kind, Kind.TOUCHED) if kind is Kind.CHANGED else past.facts(kind)
        for stored, fact in reversed(facts):
            text = fact.text if kind is Kind.MEMORY else fact.subject
            if text in listed or not past.is_gone(stored):
                continue
            if not (kind is Kind.WRITTEN and any(other.kind == Kind.TOUCHED for other in stored.facts)):
                listed.add(text)
                entries[kind].append(f"{one_line(text, _MAX_ENTRY_CHARS)} ({stored.id})")
    return entries


def _identifiers(past: Past, shown: str) -> list[str]:
    """The ids and addresses that have left the view and are not in `shown`, newest first."""
    known = {fact.subject for _, fact in past.facts(Kind.RUNNING, Kind.EXITED)}
    found = []
    for stored, fact in reversed(past.facts(Kind.IDENTIFIERS)[-_MAX_CALLS:]):
        for name in fact.text.split():
            value = name if "://" in name else name.rpartition("=")[2]
            if past.is_gone(stored) and value not in known and value not in shown:
                found.append(f"{name} ({stored.id})")
            known.add(value)
    return found


def _list(past: Past, kind: str, newest_first: Sequence[str], tokens: float, wanted: Sequence[str]) -> str:
    """One line, which counts the entries that it has no room for."""
    heading = past.wording.say(f"work_log.{kind}")
    if folder := _common_folder(past, tuple(newest_first)):
        heading = past.wording.say("work_log.under", heading=heading, folder=folder)
        newest_first = [text.removeprefix(folder) for text in newest_first]
    best_first = sorted(newest_first, key=lambda text: not _mentions(text, wanted)) if wanted else newest_first
    kept = set(fitting_lines(best_first, tokens - estimate(heading)))
    if not kept:
        return ""
    texts = [text for text in reversed(newest_first) if text in kept]
    if more := len(newest_first) - len(kept):
        texts.append(past.wording.say("work_log.more", count=more))
    return f"{heading}: {', '.join(texts)}"


@once
def _common_folder(past: Past, entries: tuple[str, ...]) -> str:
    """The folder, with its last slash, that most of the whole paths are in. The others stay whole."""
    if len(entries) < 2 or not all(entry.startswith("/") for entry in entries):
        return ""
    folders = Counter(entry[: slash.end()] for entry in entries for slash in re.finditer("(?<=.)/", entry))
    common = [folder for folder, count in folders.items() if count > max(len(entries) * _COMMON_SHARE, 1)]
    return max(common, key=len, default="")


def _calls(past: Past, tokens: int, wanted: tuple[str, ...]) -> str:
    """The calls that have left the view, as many as fit. None is merged with another, or struck out by a later one."""
    room = tokens - 2 * _HEADING_TOKENS
    lines: dict[_Call, str] = {}
    for call in _best_first(past, wanted):
        if room < _HEADING_TOKENS:
            break
        if not past.is_gone(call.stored):
            continue
        group = [other for other in _with_sequels(past, call) if past.is_gone(other.stored) and other not in lines]
        # The first failure may go over the room, since the work most likely goes on with it.
        allowed = room + (tokens if call.may_have_failed and not any(other.may_have_failed for other in lines) else 0)
        for whole in (True, False):
            texts = {other: other.line(past.wording, whole=whole) for other in group}
            size = sum(estimate(text) + 1 for text in texts.values())
            if size <= allowed and not (whole and size > tokens * _MAX_CALL_SHARE * len(group)):
                lines.update(texts)
                room -= size
                break
    if not lines:
        return ""
    more = sum(past.is_gone(stored) for stored, _ in _endings(past)) - len(lines)
    heading = past.wording.say("work_log.some_calls" if more else "work_log.calls", count=more)
    return "\n".join([heading, *(lines[call] for call in _latest_calls(past) if call in lines)])


@once
def _endings(past: Past) -> list[tuple[StoredMessage, Fact]]:
    return [pair for pair in past.facts(Kind.FAILED, Kind.ENDED) if pair[1].subject]


@once
def _latest_calls(past: Past) -> list[_Call]:
    return [_call_of(past, stored, fact) for stored, fact in _endings(past)[-_MAX_CALLS:]]


@lasting
def _call_of(past: Past, stored: StoredMessage, fact: Fact) -> _Call:
    return _Call(stored, fact.subject, fact.text, fact.kind == Kind.FAILED)


@once
def _best_first(past: Past, wanted: tuple[str, ...]) -> list[_Call]:
    ranks = {}
    programs = Counter[tuple[str, ...]]()
    made_later = set()
    for age, call in enumerate(reversed(_latest_calls(past))):
        program = tuple(call.words[:2])
        is_open = call.may_have_failed and call.what not in made_later
        share = _CHANGE_AGE_SHARE if any(fact.kind in _CHANGES for fact in call.stored.facts) else 1
        rank = (age + _REPEAT_AGE * programs[program]) * (_TROUBLE_AGE_SHARE if is_open else share)
        ranks[call] = (not _mentions(call.what + call.ending, wanted), rank)
        programs[program] += 1
        made_later.add(call.what)
    return sorted(ranks, key=ranks.__getitem__)


def _with_sequels(past: Past, call: _Call | None) -> Iterator[_Call]:
    """A call, and after a failure the later call that is most like it. Alone, a failure would read as still open."""
    while call:
        yield call
        call = _most_alike(past, call) if call.may_have_failed else None


@once
def _most_alike(past: Past, call: _Call) -> _Call | None:
    calls = _latest_calls(past)
    words = set(call.words[1:])
    later = reversed(calls[calls.index(call) + 1 :])
    alike = [other for other in later if other.what == call.what or not words.isdisjoint(other.words[1:])]

    def likeness(other: _Call) -> tuple[bool, bool, int]:
        return other.what == call.what, other.words[:1] == call.words[:1], len(words.intersection(other.words))

    return max(alike, key=likeness, default=None)


def _mentions(text: str, wanted: Sequence[str]) -> bool:
    return any(word in text.lower() for word in wanted)
