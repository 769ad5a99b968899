"""The `/lean` commands: what the user can see and change of one conversation."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Sequence

from ..archive.conversation_store import ConversationStore
from ..archive.tool_usage import latest_records
from ..core.messages import NoteKind, StoredMessage
from ..core.state import Cause, Conduct, Lapse, State
from ..core.tokens import estimate
from ..core.window.waiting import duration, time_waited
from ..core.wording import paragraphs
from ..errors import ArchiveError

CHANGES = ("on", "off", "reset", "pin", "unpin")

_MAX_PINS_SHARE = 1 / 8  # of the window; pins never leave, so they must not crowd out the work
_MAX_LASTING_TOKENS = 500  # of the pins for every session, which have to fit any window
_MAX_NAMES_SHOWN = 12  # tools in one line of status
_MAX_COMPACTIONS_SHOWN = 5  # the latest, so that status fits a screen
# A terminal would obey these where a tool's output has them, and cannot print a lone surrogate.
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LAPSES = {Lapse.DENIED: "denied an ability that it has", Lapse.CLAIMED: "claimed work with no call"}


def change(state: State, word: str, text: str) -> str:
    """Carry out one of `CHANGES`, and give the answer for the user."""
    if word == "pin":
        return _pin(state, text)
    if word == "unpin":
        return _unpin(state, text)
    if word == "reset":
        state.rebuild_tools(Cause.RESET)
        if state.model in state.conduct:
            state.note_conduct(state.model, Conduct(Lapse.NONE, time.time()))
        return "Tools will be chosen afresh at your next message."
    off = word == "off"
    if state.off == off:
        return f"hermes-lean is already {word} in this conversation."
    state.switch(off=off)
    if off:
        return "Off in this conversation: every tool is offered in full, as far as the window allows."
    return "On in this conversation."


def change_lasting(pins: list[str], word: str, text: str) -> str:
    """Carry out `pin --always` or `unpin --always` on a person's pins, in place, and give the answer for the user."""
    if not text:
        usage = "Usage: /lean pin --always TEXT, /lean unpin --always NUMBER | TEXT | all"
        return "\n".join([*(_lasting_lines(pins) or ["Nothing is pinned for every session."]), usage])
    if word == "unpin":
        chosen = _chosen(pins, text)
        pins[:] = [pin for pin in pins if pin not in chosen]
        return "\n".join([f"Unpinned: {pin}" for pin in chosen] or ["No pin matches.", *_lasting_lines(pins)])
    if text in pins:
        return "That is already pinned for every session."
    size = estimate("\n".join([*pins, text]))
    if size > _MAX_LASTING_TOKENS:
        return f"Not pinned: such pins would take {size:,} tokens, over {_MAX_LASTING_TOKENS}. Shorten or unpin one."
    pins.append(text)
    return f"Pinned as {len(pins)} for every session of yours. /lean pin --always lists these."


def status(store: ConversationStore) -> str:
    """What fills the window, what is loaded and why, and what has happened lately."""
    state = store.state
    lines = [f"hermes-lean is {'off' if state.off else 'on'} in this conversation."]
    if state.sent_parts:
        lines += _size_lines(state)
        lines += _wait_lines(store)
        lines += _tool_lines(state)
        if lapse := _LAPSES.get(state.lapse_of(state.model)):
            lines.append(f"Hints: {state.model} {lapse}, so it is urged to call and its changes wait for your yes.")
    else:
        lines.append("Nothing has been sent yet. After a message, this shows what fills the window.")
    for at, messages, before, after in state.compactions[-_MAX_COMPACTIONS_SHOWN:]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
        lines.append(f"Compacted {when}: {messages} messages archived, about {before:,} -> {after:,} tokens.")
    lines += _pin_lines(state) + _lasting_lines(state.lasting_pins)
    lines += [f"Note: {notice}" for notice in state.notices]
    return "\n".join(lines)


def show(state: State, stored_messages: Sequence[StoredMessage]) -> str:
    """The carried text and the passages from earlier sessions, as the model reads them."""
    if state.carry:
        request = f"(your message m{state.carry.turn_start}, and after these blocks the latest messages)"
        parts = [state.carry.before, request, state.carry.after]
    else:
        parts = ["Nothing has been compacted in this conversation, so the model sees every message."]
    for stored in stored_messages:
        for note in () if stored.compacted or stored.withdrawn else stored.notes:
            if note.kind is NoteKind.EARLIER:
                text = note.text or "(They are read again with your next message.)"
                parts.append(f"Recalled from earlier sessions for your message {stored.id}:\n{text}")
    return _CONTROL_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", paragraphs(*parts))


def _size_lines(state: State) -> list[str]:
    now = state.learned.reported or int(state.sent * state.learned.scale)
    stock = int(state.stock * state.learned.scale)
    how_known = "reported" if state.learned.reported else "estimated"
    saving = f"{1 - now / stock:.0%} less" if now <= stock else f"{now / stock - 1:.0%} MORE"
    parts = ", ".join(f"{part} {int(size * state.learned.scale):,}" for part, size in state.sent_parts.items() if size)
    return [
        f"Last request: {now:,} tokens ({how_known}); without hermes-lean about {stock:,} ({saving}).",
        f"Window: {now / state.window:.0%} of {state.window:,} (from {state.window_source}): {parts}.",
    ]


def _wait_lines(store: ConversationStore) -> list[str]:
    """None until a local server's replies have shown its speed."""
    try:
        row = store.archive.find(store.name)
        records = [record for _, record in store.archive.records(row.id)] if row else []
    except ArchiveError:
        return []
    waited = time_waited(records, latest_records(store.archive))
    return (
        ["Waited for the server to read: about {}; without hermes-lean about {}.".format(*map(duration, waited))]
        if waited
        else []
    )


def _tool_lines(state: State) -> list[str]:
    by_reason = defaultdict(list)
    for name, offer in state.offered.items():
        by_reason[offer.reason].append(name)
    for name, offer in state.described.items():
        if name not in state.offered:
            by_reason[f"{offer.reason}; described in a message"].append(name)
    lines = ["Tools in view (the model can ask for any other):"] if by_reason else []
    for why, names in by_reason.items():
        more = f" and {len(names) - _MAX_NAMES_SHOWN} more" if len(names) > _MAX_NAMES_SHOWN else ""
        lines.append(f"  {', '.join(names[:_MAX_NAMES_SHOWN])}{more} ({why})")
    return lines


def _pin_lines(state: State) -> list[str]:
    return [f"Pin {number}: {pin}" for number, pin in enumerate(state.pins, 1)]


def _lasting_lines(pins: Sequence[str]) -> list[str]:
    return [f"Pin {number} for every session: {pin}" for number, pin in enumerate(pins, 1)]


def _pin(state: State, text: str) -> str:
    if not text:
        return "\n".join(_pin_lines(state)) or "Nothing is pinned. Usage: /lean pin [--always] TEXT"
    if text in state.pins:
        return "That is already pinned."
    size = estimate("\n".join([*state.pins, text]))
    if state.window and size > state.window * _MAX_PINS_SHARE:
        return f"Not pinned: pins would take {size:,} tokens, over an eighth of the window. Shorten or unpin one."
    state.pin(text)
    return f"Pinned as {len(state.pins)}; it stays in every request of this conversation."


def _unpin(state: State, which: str) -> str:
    chosen = _chosen(state.pins, which)
    if chosen:
        state.unpin(chosen)
    lines = [f"Unpinned: {pin}" for pin in chosen]
    lines = lines or (["No pin matches.", *_pin_lines(state)] if state.pins else ["Nothing is pinned."])
    if state.lasting_pins:
        lines.append("Pins for every session are removed with /lean unpin --always.")
    return "\n".join(lines)


def _chosen(pins: Sequence[str], which: str) -> list[str]:
    """All pins, the one with this number, or those that contain this text. A number is never a text."""
    if which in ("", "all"):
        return list(pins)
    if which.isdecimal():
        return [pin for number, pin in enumerate(pins, 1) if str(number) == which.lstrip("0")]
    return [pin for pin in pins if which.lower() in pin.lower()]
