"""Writes the notes that go out after a new message: hints, a folder's rules, and passages from the archive.

A note is stored with its kind and subject (`messages.Note`), and those alone tell a later request what is in view.
The notes that urge a small model to call are in `assistance.py`.
"""

from __future__ import annotations

from ...wire.view import Role
from ..history.carry import standing
from ..history.carry.past import Originals
from ..language.message_kind import UserRequest
from ..language.words import ends
from ..loading.request_toolset import skill_lines
from ..messages import Author, Message, NoteKind
from ..prompt.skills import SkillIndex
from ..wording import paragraphs
from . import skill_choice
from .draft import Draft

_MAX_RULES_SHARE = 1 / 6  # of the window
_PASSAGES_SHARE = 1 / 14  # of the window; it can be paid with every message, at the uncached price
_MAX_PASSAGES_TOKENS = 1_500  # a large window loses little, and carries more
_QUESTION_FACTOR = 1.5  # beyond it, more passages answer hardly any more questions
_MAX_QUERY_CHARS = 2_000  # of a message; the middle of a longer one was pasted


def add_hint(message: Message, draft: Draft, text: str, kind: NoteKind = NoteKind.HINT) -> None:
    """Add words of our own, in the fence that suits the model."""
    wording = draft.context.wording
    message.stored.add_note(kind, wording.aside(text) if draft.needs_pushes() else wording.quote("hint", text))


def add_skills(message: Message, draft: Draft, skills: SkillIndex, schemas: str) -> None:
    """Add one hint: `schemas`, the list of all skills if the model has none, and the best matches described."""
    has_list = draft.state.skill_listing or skill_choice.a_message_has_list(draft)
    listing = "" if has_list else skill_choice.list_of_skills(draft)
    shown = "".join(earlier.stored.note for earlier in draft.visible())
    best = [] if skill_choice.invokes_skill(message) else skills.match(message.stored.words)
    text = paragraphs(schemas, listing, skill_lines(best, draft.context.wording, shown))
    add_hint(message, draft, text, NoteKind.SKILL_LIST if listing else NoteKind.HINT)


def bring_back_folder_rules(draft: Draft, originals: Originals) -> None:
    """Add a folder's rules to the first new result from there, unless they are in view. A host shows them only once."""
    carry = draft.state.carry
    results = [message.stored for message in draft.new_messages() if message.stored.role is Role.RESULT]
    if not carry or not results:
        return
    newest = {}
    for stored in draft.stored_messages:
        if stored.spans and not stored.withdrawn:
            newest.update({span.label: (stored, span) for span in stored.spans if span.author is Author.FOLDER_RULES})
    in_view = {*carry.folder_rules, *(note.subject for message in draft.visible() for note in message.stored.notes)}
    for stored, rules in newest.values():
        subject = standing.subject_of(stored, rules)
        if not stored.compacted or subject in in_view:
            continue
        for result in results:
            if standing.names_folder(standing.places_of(result, originals), rules):
                tokens = draft.budget.share(_MAX_RULES_SHARE)
                quoted = standing.quoted(stored, rules, originals, tokens, draft.context.wording)
                result.add_note(NoteKind.FOLDER_RULES, quoted, subject)
                break


def recall_query(draft: Draft) -> str:
    """What to search the archive for unasked: the user's own words in the new message. Empty for no search."""
    new = draft.new_message()
    if not new or not draft.context.settings.auto_recall or draft.state.off:
        return ""
    if not draft.state.carry and all(message.stored.short is None for message in draft.visible()):
        return ""  # everything is in view
    request = UserRequest(ends(new.stored.words, _MAX_QUERY_CHARS))
    return "" if request.is_small_talk and not request.asks else request.text


def recall_room(draft: Draft) -> int:
    """The tokens for passages. A question gets more, as its answer may lie in several turns and nowhere else."""
    words = recall_query(draft)
    if not words:
        return 0
    tokens = min(draft.budget.share(_PASSAGES_SHARE), _MAX_PASSAGES_TOKENS)
    return int(tokens * _QUESTION_FACTOR) if UserRequest(words).asks else tokens
