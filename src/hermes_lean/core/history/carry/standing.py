"""Text that the model has to go on following: the host's instructions and summary, skills, and folders' rules.

Each stays whole if it can. One that cannot says how to get it back.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ....wire.view import Role
from ...messages import Author, Span, StoredMessage
from ...tokens import estimate
from ...wording import Wording, one_line, paragraphs
from .. import excerpt
from ..results.body import body_of
from ..results.facts import Kind
from .past import Originals, Past

_TURNS_IN_USE = 4  # a skill stays this long, since "go on" and a question in between do not end its use
_CALLS_AT_WORK = 12  # a folder that one of this many latest calls names or ran in is being worked in
_MAX_POINTERS = 6  # to skills or rules that are not shown
_MAX_NAME_CHARS = 120  # of a skill or a file in a fence; the host or the model wrote it
_FENCE_TOKENS = 35  # around one quoted text
_MIN_PAGE_TOKENS = 120  # with less room, a pointer says more than the start of the text


class Shown(NamedTuple):
    text: str
    cut: list[str]  # the ids of the messages that are not whole in it
    subjects: list[str]  # of the texts that it quotes, whole or in part


def instructions(past: Past, tokens: int) -> Shown:
    """The newest version of each standing instruction, and the host's own summary."""
    found = []
    for author in (Author.INSTRUCTION, Author.SUMMARY):
        # One that the host itself took out of its history is no longer its wish.
        held = (pair for pair in past.spans_by(author) if pair[0].position is not None or pair[0].compacted)
        found += _newest_versions(past, held)
    return _fitted(past, found, tokens)


def skills(past: Past, tokens: int) -> str:
    """The skills that the latest turns loaded, and a pointer to each older one."""
    found = _newest_versions(past, past.spans_by(Author.SKILL))
    in_use = [pair for pair in found if pair[0].number >= past.start_of_last(_TURNS_IN_USE)]
    return paragraphs(
        _pointers(past, [pair for pair in found if pair not in in_use]), _fitted(past, in_use, tokens).text
    )


def folder_rules(past: Past, tokens: int) -> Shown:
    """The rules of the folders being worked in, and a pointer to the others."""
    found = _newest_versions(past, past.spans_by(Author.FOLDER_RULES))
    if not found:
        return Shown("", [], [])
    results = (stored for stored in reversed(past.messages) if stored.role is Role.RESULT)
    at_work = " ".join(places_of(stored, past.originals) for stored in islice(results, _CALLS_AT_WORK))
    in_use = [(stored, span) for stored, span in found if names_folder(at_work, span)]
    shown = _fitted(past, in_use, tokens)
    return shown._replace(text=paragraphs(_pointers(past, [pair for pair in found if pair not in in_use]), shown.text))


def subject_of(stored: StoredMessage, span: Span) -> str:
    """What a standing text is known by once it is quoted."""
    return f"{stored.id} {span.label}"


def places_of(result: StoredMessage, originals: Originals) -> str:
    """What tells where a call worked: its arguments, and the shell's folder, which no call names after a `cd`."""
    call = originals.call(result)
    folders = [fact.subject for fact in result.facts if fact.kind == Kind.FOLDER]
    return " ".join([call.arguments if call else "", result.folder, *folders])


def names_folder(places: str, rules: Span) -> bool:
    """Whether the places of a call name the folder that these rules are for, by any path that leads there."""
    folders = re.split(r"[/\\]", rules.label)[:-1]
    return not folders or bool(re.search(rf"(?<![\w.-]){re.escape(folders[-1])}(?![\w.-])", places))


def quoted(stored: StoredMessage, span: Span, originals: Originals, tokens: int, wording: Wording) -> str:
    """A standing text in its fence, or its first page where it is larger than `tokens`."""
    original = originals.text(stored)
    text = _text(stored, span, original)
    page = excerpt.first_page(text, excerpt.Source(stored.id, original, wording, span.start), tokens)
    return wording.quote(span.author, page, name=span.label, id=stored.id)


def _text(stored: StoredMessage, span: Span, original: str) -> str:
    text = original[span.start : span.stop].strip()
    return (body_of(text).text or text) if stored.role is Role.RESULT else text


def _newest_versions(past: Past, spans: Iterable[tuple[StoredMessage, Span]]) -> list[tuple[StoredMessage, Span]]:
    """Of spans with one label the last, unless that is in view anyway. Oldest first."""
    newest: dict[str, tuple[StoredMessage, Span]] = {}
    for stored, span in spans:
        topic = span.label or ("" if span.author is Author.SUMMARY else past.span_text(stored, span))
        newest.pop(topic, None)
        newest[topic] = (stored, span)
    return [(stored, span) for stored, span in newest.values() if past.is_gone(stored)]


def _fitted(past: Past, found: list[tuple[StoredMessage, Span]], tokens: int) -> Shown:
    """As many whole as fit, newest first. The first that does not gets what is left, and the others a pointer."""
    sizes = {pair: estimate(_text(*pair, past.originals.text(pair[0]))) + _FENCE_TOKENS for pair in found}
    room = {}
    for pair in reversed(found):
        if sizes[pair] <= tokens:
            room[pair] = sizes[pair]
            tokens -= sizes[pair]
    cut = [pair for pair in found if pair not in room]
    if cut and tokens >= _MIN_PAGE_TOKENS + _FENCE_TOKENS:
        room[cut[-1]] = tokens - _FENCE_TOKENS
    texts = [quoted(*pair, past.originals, room[pair], past.wording) for pair in found if pair in room]
    pointers = _pointers(past, [pair for pair in cut if pair not in room])
    return Shown(paragraphs(pointers, *texts), [stored.id for stored, _ in cut], [subject_of(*pair) for pair in room])


def _pointers(past: Past, found: list[tuple[StoredMessage, Span]]) -> str:
    lines = [
        past.wording.say(f"pointer.{span.author}", name=one_line(span.label, _MAX_NAME_CHARS), id=stored.id)
        for stored, span in found[-_MAX_POINTERS:]
    ]
    return past.wording.quote("pointers", "\n".join(lines))
