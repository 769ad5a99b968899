"""Finds the names in a call or a result: those from code, and the identifiers that nobody could guess again."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

_SCANNED_CHARS = 20_000  # of a text
_MAX_IDENTIFIERS = 12  # from one text
_MAX_CODE_NAMES = 50  # likewise

_WORD = re.compile(r"\w{4,80}", re.ASCII)
_LABELLED_ID = re.compile(
    r'"((?:\w{1,30}_)?id|\w{0,30}(?:Id|ID))": ?"?([\w.:-]{4,60})(?<!null)["},\n]|\b(commit) ([0-9a-f]{7,12})'
)
_IDENTIFIER = re.compile(
    r"https?://[^\s\"'<>\\)\]]{4,120}+(?![^\s\"'<>\\)\]])"  # whole or not at all
    r"|(?<![\w/-])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![\w/-])"  # UUID
    r"|\b[A-Z]{2,10}-\d{2,7}\b"  # ticket
)
_PATH = re.compile(r"(?<![\w/.\\-])/?(?:[\w.-]{1,60}/){1,10}[\w-]{1,60}\.[A-Za-z]{1,5}\b")
_JSON_KEY = re.compile(r'"(\w{1,80})":')
_CODE_NAME = re.compile(r"[a-z0-9][A-Z][a-z]|[A-Za-z0-9]_[A-Za-z0-9]")  # the joint in camelCase or snake_case
_ESCAPE = re.compile(r"\\[nrt]")


def identifiers_in(text: str) -> str:
    """A text's first ids, addresses and tickets. An id comes with its key, without which it would be noise."""
    text = _ESCAPE.sub(" ", text[:_SCANNED_CHARS])
    labelled = {
        value or digest: f"{key or word}={value or digest}" for key, value, word, digest in _LABELLED_ID.findall(text)
    }
    bare = [name for name in _IDENTIFIER.findall(_candidates(text)) if name not in labelled]
    return " ".join(islice(dict.fromkeys([*labelled.values(), *bare]), _MAX_IDENTIFIERS))


def names_in(text: str) -> str:
    """A text's first paths, and the names from code that it has most often, which are those that it is about."""
    text = _ESCAPE.sub(" ", text[:_SCANNED_CHARS])
    paths = islice(dict.fromkeys(_PATH.findall(_candidates(text))), _MAX_IDENTIFIERS)
    keys = set(_JSON_KEY.findall(text))
    by_frequency = Counter(_WORD.findall(text)).most_common()
    code_names = (word for word, _ in by_frequency if word not in keys and _CODE_NAME.search(word))
    return " ".join([*paths, *islice(code_names, _MAX_CODE_NAMES)])


def _candidates(text: str) -> str:
    """The patterns are slow, so they see only the few distinct words that could match."""
    return " ".join(word for word in dict.fromkeys(text.split()) if "/" in word or "-" in word)
