"""Keeps large context files from filling the window, and brings their sections as the work calls for them.

A section comes as a note on the newest message, so that the prefix holds. At the next compaction, those in use go
back to their own place in the system prompt. A wrong guess costs tokens; after a miss the outline still names it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from ...wire.values import Json
from ...wire.view import Role
from ..messages import Message, NoteKind, StoredMessage
from ..prompt.outline import FileSection, Outline
from ..state import Part
from ..wording import Wording, paragraphs
from .draft import Draft

_MAX_PROMPT_SHARE = 1 / 3  # of the window; beside a larger system prompt, every few steps would compact
_ROOM_TO_WORK_TOKENS = 16_000  # a prompt that leaves this much passes whole, whatever its share
_MAX_WINDOW_RATIO = 1.5  # an outline is made anew once the window has grown or shrunk by this factor
_IN_USE_SHARE = 1 / 6  # of the window, for the sections that the work has called for
_WORDS_OF_USER = 1  # rare words that a message must share with a section's text
_WORDS_OF_CALL = 3  # and a call, whose arguments may hold a whole file
_MAX_TARGET_CHARS = 300  # an argument up to this is a path or a command; a longer one is content


def choose_outline(draft: Draft) -> bool:
    """Have the context files outlined where they leave no room to work. True if they passed whole until now."""
    state = draft.state
    window = draft.budget.share(1)
    before = state.outlined_for
    if before / _MAX_WINDOW_RATIO <= window <= before * _MAX_WINDOW_RATIO:
        return False
    if before:
        state.outline_files(0)
    leaves_room = draft.parts()[Part.SYSTEM] <= max(window * _MAX_PROMPT_SHARE, window - _ROOM_TO_WORK_TOKENS)
    if leaves_room or not draft.outline(window).waiting:
        return False
    state.outline_files(window)
    return not before


def bring_sections(draft: Draft) -> None:
    """Note which sections the new messages call for, and add those in use that are not in view to the newest."""
    outline = draft.outline()
    new = draft.new_messages()
    if not outline.waiting or not new:
        return
    state = draft.state
    live = draft.latest_message()
    turn_start = live.stored.number if live else 0
    turn = [message for message in new if message.stored.number >= turn_start]
    said = " ".join(message.stored.words for message in turn)
    own_tools = draft.context.wording.own_tools
    calls = [call for message in turn for call in message.wire.calls if call.name not in own_tools]
    done = " ".join(call.arguments for call in calls)
    values = [value for call in calls for value in call.parsed().values() if isinstance(value, str)]
    targets = " ".join(value for value in values if len(value) <= _MAX_TARGET_CHARS)
    ongoing = [key for key, number in state.sections_in_use.items() if number >= turn_start]
    called_for = [
        *_keys(_opened(outline, turn, draft.context.wording)),
        *_keys(outline.called_for(said, _WORDS_OF_USER)),
        *ongoing,  # before what the calls suggest, or each step could push out what the last one brought
        *_keys(outline.naming(targets)),
        *_keys(outline.called_for(done, _WORDS_OF_CALL)),
    ]
    numbers = dict.fromkeys(called_for, new[-1].stored.number)
    in_use = _fitting(outline, [*called_for, *state.sections_in_use], draft.budget.share(_IN_USE_SHARE))
    state.use_sections({key: numbers.get(key) or state.sections_in_use[key] for key in _keys(in_use)})
    in_view = _in_view(draft)
    for section in in_use:
        if section.key not in in_view and new[-1].stored.role in (Role.USER, Role.RESULT):
            new[-1].stored.add_note(NoteKind.SECTION, section.quoted(draft.context.wording), section.key)


def keep_at_compaction(draft: Draft, *, has_room: bool = True) -> list[StoredMessage]:
    """Move the sections in use from the messages to the system prompt. Gives the messages that changed."""
    state = draft.state
    if not has_room:
        state.use_sections({})
    changed = [message.stored for message in draft.visible() if message.stored.drop_notes(NoteKind.SECTION)]
    if changed or set(state.sections_in_prompt) != set(state.sections_in_use):
        state.put_sections_in_prompt()
        draft.budget.use_count(0, None)
    return changed


def answer(arguments: Json, outline: Outline, wording: Wording, from_archive: Callable[[], str]) -> str:
    """The result of a call of `recall`, with the section that it names or best matches before what the archive has."""
    written_id = str(arguments.get("id") or "").strip("[] ").lower()
    query = str(arguments.get("query") or "").strip()
    if named := [section for section in outline.waiting if section.id in (written_id, query)]:
        return named[0].quoted(wording)
    found = outline.called_for(query or written_id, _WORDS_OF_USER)  # a model may give a title as the id
    return paragraphs(found[0].quoted(wording), from_archive() if query else "") if found else from_archive()


def _opened(outline: Outline, messages: Sequence[Message], wording: Wording) -> list[FileSection]:
    """The sections that the model has read with `recall`, in these messages."""
    recalled = [message for message in messages if message.stored.source == wording.recall]
    results = [message.stored.short or message.wire.text for message in recalled]
    return [section for result in results for section in outline.waiting if section.section.text.strip() in result]


def _in_view(draft: Draft) -> Collection[str]:
    visible = draft.visible()
    noted = (note.subject for message in visible for note in message.stored.notes if note.kind is NoteKind.SECTION)
    opened = _opened(draft.outline(), visible, draft.context.wording)
    return {*draft.state.sections_in_prompt, *noted, *_keys(opened)}


def _fitting(outline: Outline, keys: Iterable[str], room: int) -> list[FileSection]:
    """The sections of these keys that fit into `room` tokens, in that order."""
    sections = {section.key: section for section in outline.waiting}
    fitting = []
    for key in dict.fromkeys(keys):
        if key in sections and sections[key].tokens <= room:
            fitting.append(sections[key])
            room -= sections[key].tokens
    return fitting


def _keys(sections: Iterable[FileSection]) -> list[str]:
    return [section.key for section in sections]
