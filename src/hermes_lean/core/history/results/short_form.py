"""Gives a message that is too large the short form that suits it."""

from __future__ import annotations

import re
from dataclasses import replace

from ....wire.view import Call
from ...conventions import SAVED_COPY_LINE, STEER
from ...language.authors import json_object_end
from ...messages import Author, Message, Span
from ...tokens import estimate
from ...wording import Wording, one_line, paragraphs, without_quotes
from .. import excerpt
from ..excerpt import Source
from . import waste
from .body import body_of, file_lines, may_be_bare_json, pattern, without_number
from .calls import Action, Purpose, purpose_of

_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_MAX_STEER_CHARS = 2_000  # a mid-turn message is looked for this near the end of a result
_OUTLINE_SHARE = 0.25  # of a file's short form
_MAX_OUTLINE_LINE_CHARS = 90  # enough for a name and its first parameters
_WHOLE_WORDS_SHARE = 0.7  # of a user message's short form; up to here the user's own words stay whole
_MIN_SPAN_TOKENS = 100  # a span that is cut keeps this much


def whole_result(message: Message, original: str, call: Call | None) -> str:
    """A result without JSON's escapes, unless its text could then pass for a marker of the host's."""
    output_end = _output_end(message, original)
    heading, text = _unescaped(original[:output_end], call)
    if not heading or waste.defused(text) != text:
        return original
    return paragraphs(heading + text, original[output_end:].strip())


def short_result(message: Message, original: str, call: Call | None, tokens: int, wording: Wording) -> str:
    """A result that is cut to about `tokens`.

    What the host appended to the tool's output, such as a folder's rules, comes on top and is never cut.
    """
    stored = message.stored
    purpose = purpose_of(call) if call else Purpose(Action.OTHER)
    output_end = _output_end(message, original)
    heading, text = _unescaped(original[:output_end], call)
    if purpose.action is Action.COMMAND and not purpose.paths:
        text = _COLOUR.sub("", text)
    text = heading + waste.defused(text) if heading else text
    source = Source(stored.id, original, wording, heading_chars=len(heading))
    if estimate(text) <= tokens:
        shown = text
    elif purpose.action is Action.READ and purpose.paths:
        shown = _page_with_outline(text, original, purpose, source, tokens)
    elif purpose.action in (Action.READ, Action.SKILL) or stored.source == wording.recall:
        shown = excerpt.first_page(text, source, tokens)
    else:
        shown = excerpt.ends_and_errors(text, source, tokens)
    saved_copy = SAVED_COPY_LINE.search(message.wire.text) if len(original) > stored.length else None
    return paragraphs(shown, saved_copy[0] if saved_copy else "", original[output_end:].strip())


def short_user_message(message: Message, original: str, tokens: int, wording: Wording) -> str:
    """A user message cut to about `tokens`. Attachments and notes are cut before the user's own words."""
    source = Source(message.stored.id, original, wording)
    spans = message.stored.spans or (Span(Author.USER, 0, len(original)),)
    # Each piece runs up to the next, so a speaker's name between two spans stays.
    starts = [0, *(span.stop for span in spans[:-1])]
    pieces = [without_quotes(original[start : span.stop]) for start, span in zip(starts, spans, strict=True)]
    sizes = [estimate(piece) for piece in pieces]
    words = sum(size for size, span in zip(sizes, spans, strict=True) if span.author is Author.USER)
    whole = [Author.INSTRUCTION, *([Author.USER] if words <= tokens * _WHOLE_WORDS_SHARE else [])]
    cut = [place for place, span in enumerate(spans) if span.author not in whole and sizes[place] > _MIN_SPAN_TOKENS]
    room = tokens - sum(sizes) + sum(sizes[place] for place in cut)
    for place in cut:
        share = max(room // len(cut), _MIN_SPAN_TOKENS)
        # The request often comes after the pasted text, so the end stays too.
        at_piece = replace(source, start=starts[place])
        pieces[place] = excerpt.ends_and_errors(pieces[place], at_piece, share, errors=False)
    return "".join(pieces).strip()


def _unescaped(output: str, call: Call | None) -> waste.Unescaped:
    """A JSON file keeps its escapes, since the model may have to quote them in an edit."""
    is_file = call and may_be_bare_json(purpose_of(call).paths, output)
    return waste.Unescaped("", output) if is_file else waste.unescaped(output)


def _output_end(message: Message, original: str) -> int:
    """Where the tool's own output ends, and what the host appended begins."""
    if json_end := json_object_end(original):
        appended = original[json_end:]
        if message.stored.spans or len(appended) <= _MAX_STEER_CHARS:
            return json_end
    rules = next((span for span in message.stored.spans if span.author is Author.FOLDER_RULES), None)
    if rules:
        return rules.start
    # Behind a proxy nobody can vouch for a mid-turn message, but it must not be cut off either.
    steer = STEER.search(original, max(len(original) - _MAX_STEER_CHARS, 0))
    return steer.start() if steer and steer.end() == len(original) else len(original)


def _page_with_outline(text: str, original: str, purpose: Purpose, source: Source, tokens: int) -> str:
    """A file's first page, and where each definition after it starts, so that the model can read just that part."""
    lines = file_lines(body_of(original).text, purpose.first_line)
    definitions = [(number, line) for number, line in lines if pattern("definition").match(line)]
    outline_room = min(int(tokens * _OUTLINE_SHARE), sum(estimate(line) + 3 for _, line in definitions))
    page = excerpt.first_page(text, source, tokens - outline_room)
    on_page = {without_number(line.rstrip("\r")) for line in page.split("\n")}
    later = [(number, line) for number, line in definitions if line not in on_page]
    outline = _outline(later, outline_room)
    return f"{page}\n{source.wording.say('marker.outline')}\n{outline}" if outline else page


def _outline(definitions: list[tuple[int, str]], tokens: int) -> str:
    """Whole definitions if they fit; else only their names, the outer ones first."""
    entries = [f"{number}: {one_line(line, _MAX_OUTLINE_LINE_CHARS)}" for number, line in definitions]
    if estimate("\n".join(entries)) <= tokens:
        return "\n".join(entries)
    names = {number: f"{number}: {_without_parameters(line)}" for number, line in definitions}
    outer_first = sorted(definitions, key=lambda definition: len(definition[1]) - len(definition[1].lstrip()))
    kept = set(excerpt.fitting_lines([names[number] for number, _ in outer_first], tokens))
    return "\n".join(name for name in names.values() if name in kept)


def _without_parameters(definition: str) -> str:
    line = one_line(definition, _MAX_OUTLINE_LINE_CHARS)
    receiver_end = line.find(")") if line.startswith("func (") else 0
    return line[:receiver_end] + line[receiver_end:].partition("(")[0]
