"""Tells a model's answer from the reasoning that some servers leave in its text."""

from __future__ import annotations

import re

_OPENING = "<think>"
_CLOSING = "</think>"
_THOUGHTS = re.compile(rf"{_OPENING}.*?(?:{_CLOSING}|\Z)", re.DOTALL)


def without_thoughts(text: str) -> str:
    """A reply as most hosts keep it. Stored hashes are made from this, so its result must never change."""
    return _THOUGHTS.sub("", text)


def after_thinking(text: str) -> int:
    """Where the answer begins. Only reasoning that opens the reply counts, since an answer may speak of the tags."""
    if not text[:20].lstrip().startswith(_OPENING):
        return 0
    closing = text.find(_CLOSING)  # a stream asks at every token, and the pattern takes a hundred times as long
    return closing + len(_CLOSING) if closing >= 0 else len(text)


def conclusion(text: str) -> str:
    """What follows the last reasoning, also where the opening tag was part of the prompt."""
    return without_thoughts(text.rpartition(_CLOSING)[2]).strip()
