"""setup.json: what `setup` changed in a profile, for `--undo` and for recording stock Hermes.

config.yaml may hold keys, so the record has no text of it but the words that `setup` replaced.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ...errors import LeanError
from ..config import ABSENT, PLUGIN
from .atomic_write import write_atomically
from .changes import Change

_LINE = re.compile(r"[^\r\n]+[\r\n]*|[\r\n]+")
_WORD = re.compile(r"[\w-]+|\s+|.")


class Splice(NamedTuple):
    """A stretch of the written file, and what stood in its place before."""

    start: int
    stop: int
    before: str


@dataclass(frozen=True)
class SetupRecord:
    """The changes by key, and the way back to the very bytes for as long as the user has edited nothing."""

    changes: list[Change]
    digest: str  # of config.yaml with those changes
    splices: list[Splice] | None  # None where there was no file

    @classmethod
    def of(cls, changes: list[Change], original: str | None, written: str | None) -> SetupRecord:
        """The record for config.yaml without and with these changes."""
        return cls(changes, _digest(written), None if original is None else list(_splices(written or "", original)))

    @staticmethod
    def path(home: Path) -> Path:
        return home / PLUGIN / "setup.json"

    @classmethod
    def read(cls, home: Path) -> SetupRecord | None:
        """The profile's record. One of format 1 or 2, which holds all of config.yaml, is written anew without that."""
        path = cls.path(home)
        try:
            saved = json.loads(path.read_bytes())
            changes = [Change(tuple(row["key"]), row.get("before", ABSENT), row["after"]) for row in saved["changes"]]
            if "original" not in saved:
                return cls(changes, saved["digest"], saved["splices"] and [Splice(*row) for row in saved["splices"]])
            record = cls.of(changes, saved["original"], saved["written"])
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise LeanError(f"cannot read {path}, the record of what setup changed: {error}. Delete it.") from error
        with suppress(OSError):  # a profile that cannot be written can still be looked at
            record.save(home)
        return record

    def save(self, home: Path) -> None:
        changes = []
        for change in self.changes:
            row = {"key": change.key, "after": change.after}
            if change.before is not ABSENT:
                row["before"] = change.before
            changes.append(row)
        saved = {"changes": changes, "digest": self.digest, "splices": self.splices}
        write_atomically(self.path(home), json.dumps(saved, indent=2, default=str))

    def is_as_written(self, text: str) -> bool:
        return _digest(text) == self.digest

    def original(self, written: str) -> str | None:
        """config.yaml without our changes, given one that `is_as_written`."""
        if self.splices is None:
            return None
        for start, stop, before in reversed(self.splices):
            written = written[:start] + before + written[stop:]
        return written


def _digest(text: str | None) -> str:
    return hashlib.sha256((text or "").encode()).hexdigest()


def _splices(written: str, original: str) -> Iterator[Splice]:
    """The words that differ. Lines alone would not do, since a line in braces may hold a key beside ours."""
    for lines in _differences(_LINE.findall(written), _LINE.findall(original), 0):
        words = _WORD.findall(written[lines.start : lines.stop])
        yield from _differences(words, _WORD.findall(lines.before), lines.start)


def _differences(written: Sequence[str], original: Sequence[str], start: int) -> Iterator[Splice]:
    offsets = list(accumulate(map(len, written), initial=start))
    for kind, first, stop, old_first, old_stop in SequenceMatcher(None, written, original, False).get_opcodes():
        if kind != "equal":
            yield Splice(offsets[first], offsets[stop], "".join(original[old_first:old_stop]))
