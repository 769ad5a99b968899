"""The pins that a person keeps for all their sessions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager

from .tables import Archive


def read_pins(archive: Archive, person: str) -> list[str]:
    """That person's pins, oldest first."""
    with archive.database.reading() as database:
        row = database.execute("SELECT texts FROM pins WHERE person = ?", (person,)).fetchone()
    with archive.parsing():
        return list(map(str, json.loads(row[0]))) if row else []


@contextmanager
def editing_pins(archive: Archive, person: str) -> Iterator[list[str]]:
    """The same as a list to change, which is then stored. No other process can change it meanwhile."""
    with archive.database.writing() as database:
        pins = read_pins(archive, person)
        yield pins
        database.execute("INSERT OR REPLACE INTO pins VALUES (?, ?)", (person, json.dumps(pins)))
