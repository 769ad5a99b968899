"""Puts the carried text together: what gets room first, and in which order the model reads it.

Being in the archive is not enough, since a model does not look for what it does not know that it has lost. So room
goes first to what it cannot guess is missing, and last to what it can read again.

The order is another: what changes least comes first, since a server reads again only from the first difference. For
that, earlier words stand in *layers*. Each has the user's words and then the assistant's from the turns that left at
one compaction, and the next compaction adds its layer below. When the layers have grown too large they become one.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from ...messages import Author, StoredMessage
from ...state import CompactedText, Summary
from ...tokens import estimate, estimate_cached
from ...wording import paragraphs, without_labels
from .. import excerpt, user_words
from . import standing, todos, work_log, working_set
from .assistant_words import AssistantWords
from .known_files import KnownFiles
from .past import Past

# Shares of the limit. These parts may go over the target.
_INSTRUCTIONS_SHARE = 0.7
_ANSWERED_SHARE = 0.45
_STEERS_SHARE = 0.45
_SKILLS_SHARE = 0.6
_FOLDER_RULES_SHARE = 0.5
_MAX_PART_SHARE = 0.85  # for any other part
# Shares of the target.
_EARLIER_PROPOSALS_SHARE = 0.12
_TODOS_SHARE = 0.15
_WORDS_SHARE = 0.4
_SHORT_WORDS_SHARE = 0.7  # instead, where short statements would leave otherwise: they hold the rules
_SUMMARY_SHARE = 0.12
_CONCLUSIONS_SHARE = 0.04  # of earlier turns
_EARLIER_FINDINGS_SHARE = 0.05  # beside the calls of earlier turns
_FINDINGS_SHARE = 0.08  # of this turn
_LATE_CONCLUSIONS_SHARE = 0.25  # of earlier turns, from what the files leave
_LAYERS_SHARE = 0.3  # for the assistant's words that stay because the server has read them
_LOG_SHARE = 0.1
_FILES_SHARE = 0.55  # where it is assured
_LATE_LOG_SHARE = 0.25
_MAX_LOG_TOKENS = 2_000  # on a large window, old calls would cost more than they are worth
_MIN_LOG_TOKENS = 160  # the last failure and the files changed
_MIN_TODOS_TOKENS = 120  # the item in progress and the next few
_FENCES_TOKENS = 90  # around the words and the log, which nearly every carried text has


@dataclass(frozen=True)
class Wishes:
    """How much may be carried, and what besides the conversation itself."""

    target: int  # tokens of history that should stay, the kept messages included
    limit: int  # tokens that may stay at most
    usual: int  # the target as the window alone gives it. Parts sized by it come out the same, and so stay cached
    focus: str = ""  # what the user asked `/compress` to keep
    summaries: Sequence[Summary] = ()
    provider_note: str = ""
    files: KnownFiles = field(default_factory=KnownFiles)
    cached: CompactedText | None = None  # the last carried text, where keeping its start saves the user a wait

    def scaled(self, fraction: float) -> Wishes:
        """For another try with less room. The limit falls more slowly, since what it protects matters most."""
        limit = int(self.limit * fraction**0.5)
        smaller = replace(self, target=int(self.target * fraction), limit=limit, usual=int(self.usual * fraction))
        return smaller if fraction == 1 else replace(smaller, cached=None)


class FileRoom(Enum):
    """How much room the working set gets."""

    NONE = auto()
    SPARE = auto()  # what the other parts leave of the target
    ASSURED = auto()  # that, and at least its share


class Carried(NamedTuple):
    text: CompactedText
    cut_instructions: list[str]  # ids of standing instructions that are not whole in it
    cut_answered: list[str]  # and of the assistant's messages that the live request answers
    lacks_short_words: bool  # of the user's


class _Room:
    """What is left of the target and of the limit."""

    def __init__(self, wishes: Wishes, taken: int) -> None:
        self._wishes = wishes
        self._taken = taken + _FENCES_TOKENS

    def of_limit(self, share: float) -> int:
        """A share of what the limit still allows."""
        return int(max(self._wishes.limit - self._taken, 0) * share)

    def needed(self, share: float, at_least: int = 0) -> int:
        """A share of the usual target, even where the target is used up."""
        return min(max(int(self._wishes.usual * share), at_least), self.of_limit(_MAX_PART_SHARE))

    def spare(self, share: float = 1.0) -> int:
        """A share of the target, as far as it is not used up."""
        return max(min(int(self._wishes.target * share), self._wishes.target - self._taken), 0)

    def for_files(self, files: FileRoom) -> int:
        assured = self.needed(_FILES_SHARE) if files is FileRoom.ASSURED else 0
        return 0 if files is FileRoom.NONE else max(self.spare(), assured)

    def take(self, text: str) -> str:
        self._taken += estimate_cached(text)
        return text

    def add(self, tokens: int) -> None:
        self._taken += tokens


def compose(past: Past, turn_start: StoredMessage, wishes: Wishes, taken: int, files: FileRoom) -> Carried:
    """The text to put around `turn_start`. `taken` tokens of the target go to the kept messages."""
    wording = past.wording
    room = _Room(wishes, taken)
    assistant = AssistantWords(past)

    instructions = standing.instructions(past, room.of_limit(_INSTRUCTIONS_SHARE))
    room.take(instructions.text)
    room.add(assistant.keep_answered(room.of_limit(_ANSWERED_SHARE), room.needed(_EARLIER_PROPOSALS_SHARE)))
    steers = room.take(_steers(past, turn_start, room.of_limit(_STEERS_SHARE)))
    skills = room.take(standing.skills(past, room.of_limit(_SKILLS_SHARE)))
    folder_rules = standing.folder_rules(past, room.of_limit(_FOLDER_RULES_SHARE))
    room.take(folder_rules.text)
    todo_list = room.take(todos.render(past, room.needed(_TODOS_SHARE, _MIN_TODOS_TOKENS)))
    spoken = [stored for stored in past.gone if stored.words and not _amends(stored, turn_start)]
    words, lacks_short_words = _earlier_words(past, spoken, room, wishes.focus)
    room.take(words)
    all_words = words + steers
    layer_ends = [turn_start.number]
    cached = wishes.cached
    if cached and _can_keep_layers(cached, turn_start, spoken, words, room.needed(_LAYERS_SHARE)):
        layer_ends = sorted({*cached.layer_ends, turn_start.number})
        room.add(assistant.keep_as_before(cached.said, cached.turn_start, all_words))
        room.add(_FENCES_TOKENS * (len(layer_ends) - 1))
    notes = room.take(_notes(past, wishes, room.needed(_SUMMARY_SHARE)))
    report = room.take(_latest_report(past, turn_start, room.needed(_SUMMARY_SHARE)))
    room.add(assistant.keep_answers(room.needed(_CONCLUSIONS_SHARE), all_words))
    room.add(assistant.keep_findings(room.needed(_EARLIER_FINDINGS_SHARE), all_words, before=turn_start.number))
    room.add(assistant.keep_findings(room.needed(_FINDINGS_SHARE), all_words, after=turn_start.number))
    log_tokens = min(room.needed(_LOG_SHARE, _MIN_LOG_TOKENS), _MAX_LOG_TOKENS)
    log = room.take(work_log.render(past, log_tokens, wishes.focus))
    file_lines = room.take(working_set.render(past, wishes.files, room.for_files(files)))
    # What the files leave goes round once more.
    room.add(assistant.keep_answers(room.spare(_LATE_CONCLUSIONS_SHARE), all_words) - estimate_cached(log))
    log_tokens = min(max(room.spare(_LATE_LOG_SHARE), log_tokens), _MAX_LOG_TOKENS)
    log = room.take(work_log.render(past, log_tokens, wishes.focus))

    said = sorted(assistant.lines.items())
    layers = []
    for start, end in pairwise([0, *layer_ends]):
        if len(layer_ends) > 1:
            in_layer = [stored for stored in spoken if start <= stored.number < end]
            words = user_words.render(in_layer, past.statements, sys.maxsize, wording).text
        layers.append(wording.quote("words", words))
        layers.append(wording.quote("assistant", "\n".join(line for number, line in said if start <= number < end)))
    said_before = layers.pop()
    earlier = [instructions.text, skills, folder_rules.text, notes, *layers]
    said_since = wording.quote("findings", "\n".join(line for number, line in said if number > turn_start.number))
    work = [file_lines, wording.quote("work_log", log)]
    if past.gone[-1].number < turn_start.number:
        before = paragraphs(*earlier, *work, todo_list, said_before)
        after = ""
    else:
        # Work on this request has left the view. It is read after the request, as it happened.
        is_live = past.turn_starts[:1] == [turn_start] and not past.kept[-1].wire.ends_turn
        under_way = wording.quote("hint", wording.say("carry.under_way")) if is_live else ""
        before = paragraphs(*earlier, said_before)
        after = paragraphs(*work, report, said_since, todo_list, wording.quote("steers", steers), under_way)
    in_layers = {f"m{number}": line for number, line in said if number < turn_start.number}
    text = CompactedText(turn_start.number, before, after, folder_rules.subjects, layer_ends, in_layers)
    return Carried(text, instructions.cut, assistant.cut, lacks_short_words)


def _can_keep_layers(
    cached: CompactedText, turn_start: StoredMessage, spoken: Sequence[StoredMessage], words: str, tokens: int
) -> bool:
    """Whether the last layers outweigh their fences and fit `tokens`, and all the user's words are shown."""
    said = sum(map(estimate, cached.said.values()))
    fences = _FENCES_TOKENS * len(cached.layer_ends)
    in_order = cached.turn_start <= turn_start.number and all(one.number < turn_start.number for one in spoken)
    return fences < said <= tokens - fences and in_order and all(one.words in words for one in spoken)


def _steers(past: Past, turn_start: StoredMessage, tokens: int) -> str:
    """What the user has said during the turn. It amends the request, or is the next one."""
    said = [stored for stored in past.gone if stored.words and _amends(stored, turn_start)]
    return user_words.render(said, past.statements, tokens, past.wording).text


def _earlier_words(past: Past, said: Sequence[StoredMessage], room: _Room, focus: str) -> user_words.Words:
    in_view = [message.stored for message in past.kept]
    tokens = room.needed(_WORDS_SHARE)
    for_short = room.needed(_SHORT_WORDS_SHARE)
    return user_words.render(said, past.statements, tokens, past.wording, focus, in_view, for_short=for_short)


def _amends(stored: StoredMessage, turn_start: StoredMessage) -> bool:
    return stored.number > turn_start.number and not stored.opens_turn


def _notes(past: Past, wishes: Wishes, tokens: int) -> str:
    """The memory provider's note, and the newest of the helper model's summaries."""
    note = excerpt.fitting_lines(wishes.provider_note.splitlines(), tokens)
    wanted = [summary.text for summary in reversed(wishes.summaries) if summary.first <= past.gone[-1].number]
    summaries = excerpt.fitting_lines(wanted, tokens)
    return paragraphs(
        past.wording.quote("provider", without_labels("\n".join(note))),
        past.wording.quote("model_summary", without_labels("\n".join(reversed(summaries)))),
    )


def _latest_report(past: Past, turn_start: StoredMessage, tokens: int) -> str:
    """The host's latest report of work in the background, which is what the model is acting on since."""
    for stored, span in reversed(list(past.spans_by(Author.NOTE))):
        if stored.number > turn_start.number and span.label == "report" and past.is_gone(stored):
            source = excerpt.Source(stored.id, past.originals.text(stored), past.wording, span.start)
            text = excerpt.ends_and_errors(past.span_text(stored, span), source, tokens)
            return past.wording.quote("report", without_labels(text), id=stored.id)
    return ""
