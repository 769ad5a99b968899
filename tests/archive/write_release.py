"""Writes the files of formats/ for one release, with that release's own code.

PYTHONPATH=RELEASE/src:RELEASE/tests python tests/archive/write_release.py
"""

import contextlib
import json
import os
import sqlite3
import sys
import tempfile
from pathlib import Path
from unittest import mock

from engine.simulated import Agent, Archive
from library_chats import SETTINGS, converse_in_the_library
from sessions import hold_sessions

from hermes_lean import Lean
from hermes_lean.archive.migrations import MIGRATIONS
from hermes_lean.cli import main, setup
from hermes_lean.hermes import locate

FOLDER = Path(__file__).with_name("formats")
FORMAT = len(MIGRATIONS)


def literal(value):
    if isinstance(value, bytes):
        with contextlib.suppress(UnicodeDecodeError):
            if b"\0" not in value and b"\r" not in value:
                return f"CAST({literal(value.decode())} AS BLOB)"
        return f"x'{value.hex()}'"
    return (
        "'{}'".format(value.replace("'", "''")) if isinstance(value, str) else "NULL" if value is None else repr(value)
    )


def statements(database):
    """Unlike `iterdump`, this keeps texts readable, and a full-text table's rowids."""
    yield f"PRAGMA user_version = {FORMAT}"
    schema = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
    schema = sorted((row for row in schema if not row[1].startswith("passages_")), key=lambda row: "sqlite_" in row[1])
    for kind, name, sql in schema:
        yield f"DELETE FROM {name}" if name == "sqlite_sequence" else sql
        if kind == "table":
            rows = database.execute(f"SELECT {'rowid, ' * ('VIRTUAL' in sql)}* FROM {name}")
            columns = ", ".join(column[0] for column in rows.description)
            yield from (f"INSERT INTO {name} ({columns}) VALUES ({', '.join(map(literal, row))})" for row in rows)


def dump(path, name):
    with contextlib.closing(sqlite3.connect(path)) as database:
        (FOLDER / f"{name}.sql").write_text("".join(f"{line};\n" for line in statements(database)), "utf-8")


def write(folder):
    archive = Archive(folder / "sessions.db")
    agents = hold_sessions(lambda name, **settings: Agent(archive=archive, name=name, settings=settings), FORMAT > 1)
    sent = {name: agent.requests[-1]["messages"] for name, agent in agents.items()}
    (FOLDER / f"{FORMAT}-sent.json").write_text(json.dumps(sent, indent=1))
    dump(folder / "sessions.db", FORMAT)

    lean = Lean(archive=folder / "library.db", settings=SETTINGS)
    converse_in_the_library(lean)
    lean.close()
    dump(folder / "library.db", f"{FORMAT}-library")

    os.environ["HERMES_HOME"] = str(folder)
    (folder / "config.yaml").write_text("# mine\nmodel:\n  default: qwen3\ntools:\n  tool_search: {enabled: auto}\n")
    hermes = locate.Hermes(Path(sys.executable), "0.19.0", True, {})
    with mock.patch.object(setup if hasattr(setup, "find_hermes") else locate, "find_hermes", return_value=hermes):
        main(["setup", "--yes"])
    (FOLDER / f"{FORMAT}-setup.json").write_bytes((folder / "hermes-lean/setup.json").read_bytes())

    with (FOLDER / f"{FORMAT}-audit.json").open("w") as report, contextlib.redirect_stdout(report):
        return main(["audit", str(FOLDER / "request.json"), "--json"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(write(Path(scratch)))
