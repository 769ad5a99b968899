"""The user's wait for a server to read: how fast it reads, and how to say a time."""

from __future__ import annotations

_MAX_SECONDS_SHOWN = 120  # a longer time is given in minutes, and likewise in hours


def duration(seconds: float) -> str:
    """A time for people, no more exact than an estimate deserves."""
    if seconds < _MAX_SECONDS_SHOWN:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    minutes = seconds / 60
    return f"{minutes:.0f} min" if minutes < _MAX_SECONDS_SHOWN else f"{minutes / 60:,.1f} h"
