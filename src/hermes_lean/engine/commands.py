"""The `/lean` commands: what the user can see and change of one conversation."""

from __future__ import annotations

import re
import time
from collections import defaultdict

from ..core.state import Cause, Conduct, Lapse, State
from ..core.tokens import estimate
from ..core.wording import paragraphs

CHANGES = ("on", "off", "reset", "pin", "unpin")

_MAX_PINS_SHARE = 1 / 8  # of the window; pins never leave, so they must not crowd out the work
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
        return "Tools will be routed afresh at your next message."
    off = word == "off"
    if state.off == off:
        return f"hermes-lean is already {word} in this conversation."
    state.switch(off=off)
    if off:
        return "Off in this conversation: every tool is offered in full, as far as the window allows."
    return "On in this conversation."


def status(state: State) -> str:
    """What fills the window, what is loaded and why, and what has happened lately."""
    lines = [f"hermes-lean is {'off' if state.off else 'on'} in this conversation."]
    if state.sent_parts:
        lines += _size_lines(state)
        lines.append(f"Loading: {state.loading}. Detail: {state.detail}.")
        lines += _tool_lines(state)
        if lapse := _LAPSES.get(state.lapse_of(state.model)):
            lines.append(f"Hints: {state.model} {lapse}, so it is urged to call and its changes wait for your yes.")
    else:
        lines.append("No request has been trimmed yet.")
    for at, messages, before, after in state.compactions[-_MAX_COMPACTIONS_SHOWN:]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
        lines.append(f"Compacted {when}: {messages} messages archived, about {before:,} -> {after:,} tokens.")
    lines += _pin_lines(state)
    lines += [f"Note: {notice}" for notice in state.notices]
    return "\n".join(lines)


def show(state: State) -> str:
    """The carried text, as the model reads it."""
    if not state.carry:
        return "Nothing has been compacted in this conversation, so the model sees every message."
    request = f"(your message m{state.carry.turn_start}, and after these blocks the latest messages)"
    return _CONTROL_CHARACTER.sub(
        "\N{REPLACEMENT CHARACTER}", paragraphs(state.carry.before, request, state.carry.after)
    )


def _size_lines(state: State) -> list[str]:
    now = state.learned.reported or int(state.sent * state.learned.scale)
    stock = int(state.stock * state.learned.scale)
    how_known = "reported" if state.learned.reported else "estimated"
    saving = f"{1 - now / stock:.0%} less" if now <= stock else f"{now / stock - 1:.0%} MORE"
    parts = ", ".join(f"{part} {int(size * state.learned.scale):,}" for part, size in state.sent_parts.items() if size)
    return [
        f"Last request: {now:,} tokens ({how_known}); stock would send about {stock:,} ({saving}).",
        f"Window: {now / state.window:.0%} of {state.window:,} (from {state.window_source}): {parts}.",
    ]


def _tool_lines(state: State) -> list[str]:
    by_reason = defaultdict(list)
    for name, offer in state.offered.items():
        by_reason[offer.why].append(name)
    for name, offer in state.described.items():
        if name not in state.offered:
            by_reason[f"{offer.why}, through the bridge"].append(name)
    lines = ["Loaded:"] if by_reason else []
    for why, names in by_reason.items():
        more = f" and {len(names) - _MAX_NAMES_SHOWN} more" if len(names) > _MAX_NAMES_SHOWN else ""
        lines.append(f"  {', '.join(names[:_MAX_NAMES_SHOWN])}{more} ({why})")
    return lines


def _pin_lines(state: State) -> list[str]:
    return [f"Pin {number}: {pin}" for number, pin in enumerate(state.pins, 1)]


def _pin(state: State, text: str) -> str:
    if not text:
        return "\n".join(_pin_lines(state)) or "Nothing is pinned. Usage: /lean pin TEXT"
    if text in state.pins:
        return "That is already pinned."
    size = estimate("\n".join([*state.pins, text]))
    if state.window and size > state.window * _MAX_PINS_SHARE:
        return f"Not pinned: pins would take {size:,} tokens, over an eighth of the window. Shorten or unpin one."
    state.pin(text)
    return f"Pinned as {len(state.pins)}; it stays in every request of this conversation."


def _unpin(state: State, which: str) -> str:
    """Remove all pins, the one with this number, or those that contain this text. A number is never a text."""
    if not state.pins:
        return "Nothing is pinned."
    if which in ("", "all"):
        chosen = state.pins
    elif which.isdecimal():
        chosen = [pin for number, pin in enumerate(state.pins, 1) if str(number) == which.lstrip("0")]
    else:
        chosen = [pin for pin in state.pins if which.lower() in pin.lower()]
    if not chosen:
        return "\n".join(["No pin matches.", *_pin_lines(state)])
    state.unpin(chosen)
    return "\n".join(f"Unpinned: {pin}" for pin in chosen)
