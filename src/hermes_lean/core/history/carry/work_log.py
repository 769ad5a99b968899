"""The work log: what was changed, run and read, and how each call ended. It quotes, and concludes nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...messages import StoredMessage
from ...tokens import estimate
from ...wording import one_line
from ..excerpt import fitting_lines
from ..results.facts import MAX_NAME_AGE_MESSAGES, Kind
from .past import Past

# The sections, most important first, with their shares of the room. What one leaves goes to the next.
_SHARES = {"failed": 0.3, "changed": 0.17, "memory": 0.08, "read": 0.15, "calls": 0.3}
_ON_ONE_LINE = ("changed", "read")
_HEADING_TOKENS = 8
_MAX_PATH_CHARS = 200
_MAX_OPEN_FAILURES = 50  # older ones are forgotten, which also bounds the search for those that a call puts right

# A name counts for each call that used it and each result that showed it, and half as much this many messages later.
_NAME_WEIGHTS = {Kind.USED.value: 3.0, Kind.SEEN.value: 1.0}
_NAME_HALF_LIFE_MESSAGES = 150


def render(past: Past, tokens: int, focus: str = "") -> str:
    """The newest entries of each section that fit; those that mention `focus` first."""
    entries = _entries(past)
    wanted = focus.lower().split()
    sections = {}
    spare = tokens * sum(share for name, share in _SHARES.items() if not entries[name])
    for name, share in _SHARES.items():
        spare += share * tokens if entries[name] else 0
        newest_first = entries[name][::-1]
        best_first = sorted(newest_first, key=lambda text: not any(word in text.lower() for word in wanted))
        kept = set(fitting_lines(best_first, spare - _HEADING_TOKENS))
        if kept:
            sections[name] = _section(past, name, [text for text in entries[name] if text in kept])
            spare -= estimate(sections[name])
    return "\n".join(sections[name] for name in ("read", "changed", "memory", "calls", "failed") if name in sections)


def identifiers(past: Past, tokens: int, shown: str) -> str:
    """The ids, paths and names that calls and results have had most and latest, unless they are in `shown`."""
    newest = past.messages[-1].number
    relevance = Counter[str]()
    in_view = set()
    for stored, fact in past.facts(*_NAME_WEIGHTS):
        age = newest - stored.number
        if not past.is_gone(stored):
            in_view.update(fact.text.split())
        elif age <= MAX_NAME_AGE_MESSAGES:
            weight = _NAME_WEIGHTS[fact.kind] * 0.5 ** (age / _NAME_HALF_LIFE_MESSAGES)
            relevance.update(dict.fromkeys(fact.text.split(), weight))
    best = [name for name, _ in relevance.most_common(tokens) if name not in in_view and name not in shown]
    names = fitting_lines(best, tokens - _HEADING_TOKENS)
    return f"{past.wording.say('work_log.identifiers')}: {', '.join(names)}" if names else ""


def carried_out(past: Past) -> list[str]:
    """The files and commands that calls were about. A request that mentions one has been seen to."""
    return [fact.subject for _, fact in past.facts(Kind.READ, Kind.CHANGED, Kind.ENDED)]


def _entries(past: Past) -> dict[str, list[str]]:
    """Each section's entries, oldest first. Calls that are still in view have none, but they do put failures right."""
    failed: dict[str, tuple[StoredMessage, str]] = {}
    sections: dict[str, dict[str, str]] = {name: {} for name in _SHARES}

    def put(section: str, subject: str, text: str) -> None:
        sections[section].pop(subject, None)
        sections[section][subject] = text

    for stored, fact in past.facts(Kind.FAILED, Kind.ENDED, Kind.READ, Kind.CHANGED, Kind.MEMORY):
        if fact.kind in (Kind.FAILED, Kind.ENDED):
            sections["calls"].pop(fact.subject, None)
            still_failed = [attempt for attempt in failed if not _is_tried_again(attempt, fact.subject, fact.kind)]
            failed = {attempt: failed[attempt] for attempt in still_failed[-_MAX_OPEN_FAILURES:]}
        if fact.kind == Kind.FAILED:
            failed[fact.subject] = (stored, fact.text)
        elif not past.is_gone(stored):
            continue
        elif fact.kind in (Kind.READ, Kind.CHANGED):
            section = "read" if fact.kind == Kind.READ else "changed"
            put(section, fact.subject, f"{one_line(fact.subject, _MAX_PATH_CHARS)} ({stored.id})")
        elif fact.text:
            put("memory" if fact.kind == Kind.MEMORY else "calls", fact.subject, f"{stored.id} {fact.text}")
    for attempt, (stored, line) in failed.items():
        if past.is_gone(stored):
            put("failed", attempt, f"{stored.id} {line}")
    for path in sections["changed"]:
        sections["read"].pop(path, None)
    return {name: list(texts.values()) for name, texts in sections.items()}


def _is_tried_again(failed_attempt: str, attempt: str, kind: str) -> bool:
    """Whether a call replaces a failure: it tried the same, or passed with less, as `pytest` does for `pytest a.py`."""
    return failed_attempt == attempt or (kind == Kind.ENDED and failed_attempt.startswith(f"{attempt} "))


def _section(past: Past, name: str, texts: Sequence[str]) -> str:
    heading = past.wording.say(f"work_log.{name}")
    if name in _ON_ONE_LINE:
        return f"{heading}: {', '.join(texts)}"
    return "\n- ".join([f"{heading}:", *texts])
