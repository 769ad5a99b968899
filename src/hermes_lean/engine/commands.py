"""What the user can see and change of one conversation."""

from __future__ import annotations

import time
from collections import defaultdict

from ..core.state import State
from ..core.tokens import estimate

_PINS_SHARE = 1 / 8
_NAMES_SHOWN = 12


def control(state: State, word: str, text: str) -> str:
    if word == "pin":
        return _pin(state, text) if text else _pins(state) or "Nothing is pinned. Usage: /lean pin TEXT"
    if word == "unpin":
        return _unpin(state, text)
    if word == "reset":
        state.layout_due = "reset"
        return "Tools will be routed afresh at your next message."
    if word in ("on", "off"):
        if state.off == (word == "off"):
            return f"hermes-lean is already {word} in this conversation."
        state.off, state.layout_due = word == "off", f"lean is {word}"
        if state.off:
            return "Off in this conversation: every tool is offered in full, as far as the window allows."
        return "On in this conversation."
    return status(state)


def status(state: State) -> str:
    lines = [f"hermes-lean is {'off' if state.off else 'on'} in this conversation."]
    if state.sent_parts:
        now, scale = state.reported or int(state.sent * state.scale), state.scale
        stock = int(state.stock * scale)
        change = f"{1 - now / stock:.0%} less" if now <= stock else f"{now / stock - 1:.0%} MORE"
        parts = ", ".join(f"{part} {int(size * scale):,}" for part, size in state.sent_parts.items() if size)
        lines += [
            f"Last request: {now:,} tokens ({'reported' if state.reported else 'estimated'}); "
            f"stock would send about {stock:,} ({change}).",
            f"Window: {now / state.window:.0%} of {state.window:,} (from {state.window_source}): {parts}.",
            f"Loading: {state.loading}. Detail: {state.detail}.",
            *_tool_lines(state),
        ]
    else:
        lines.append("No request has been trimmed yet.")
    for at, messages, before, after in state.compactions[-5:]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
        lines.append(f"Compacted {when}: {messages} messages archived, about {before:,} -> {after:,} tokens.")
    return "\n".join(filter(None, [*lines, _pins(state), *(f"Note: {notice}" for notice in state.notices)]))


def _tool_lines(state: State) -> list[str]:
    by_reason = defaultdict(list)
    for name, offer in state.offered.items():
        by_reason[offer.why].append(name)
    for name, offer in state.described.items():
        if name not in state.offered:
            by_reason[f"{offer.why}, through the bridge"].append(name)
    lines = ["Loaded:"] if by_reason else []
    for why, names in by_reason.items():
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        lines.append(f"  {', '.join(names[:_NAMES_SHOWN])}{more} ({why})")
    return lines


def _pins(state: State) -> str:
    return "\n".join(f"Pin {number}: {pin}" for number, pin in enumerate(state.pins, 1))


def _pin(state: State, text: str) -> str:
    if text in state.pins:
        return "That is already pinned."
    size = estimate("\n".join([*state.pins, text]))
    if state.window and size > state.window * _PINS_SHARE:
        return f"Not pinned: pins would take {size:,} tokens, over an eighth of the window. Shorten or unpin one."
    state.pins.append(text)
    state.break_due = "pins changed"
    return f"Pinned as {len(state.pins)}; it stays in every request of this conversation."


def _unpin(state: State, which: str) -> str:
    """By number, by a part of its text, or all of them."""
    chosen = [pin for number, pin in enumerate(state.pins, 1) if which in ("", "all", str(number))]
    chosen = chosen or [pin for pin in state.pins if which.lower() in pin.lower()]
    if not chosen:
        return f"No pin matches.\n{_pins(state)}" if state.pins else "Nothing is pinned."
    state.pins = [pin for pin in state.pins if pin not in chosen]
    state.break_due = "pins changed"
    return "\n".join(f"Unpinned: {pin}" for pin in chosen)
