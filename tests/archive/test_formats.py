"""Archives of every format, each written by the code that had that format.

A file in formats/ never changes. A new format adds two: one made by `write`, and one by library_chats.py.
"""

import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from archive.library_chats import GREETING, SETTINGS, Chat, converse_in_the_library
from engine.simulated import Agent, prose, read
from rig import Call

from hermes_lean import Lean
from hermes_lean.archive.migrations import MIGRATIONS
from hermes_lean.archive.repair import find_damage
from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main

FOLDER = Path(__file__).with_name("formats")
LOG = f"{prose(4_000, 'log')}\nERROR: 端口 77 is taken \ud83d"
VERSIONS = (1, 2)
# Opens an archive, and is killed as SQLite starts the statement that has a given text in it for the nth time.
KILLED = """
import os, signal, sqlite3, sys
from pathlib import Path
from hermes_lean.archive.tables import Archive
path, text, left = sys.argv[1], sys.argv[2], [int(sys.argv[3])]
def trace(statement):
    left[0] -= text in statement
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
class Traced(sqlite3.Connection):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.execute("PRAGMA cache_size = 2")  # so that changed pages have reached the disk
        self.set_trace_callback(trace)
connect = sqlite3.connect
sqlite3.connect = lambda *args, **options: connect(*args, factory=Traced, **options)
Archive(Path(path)).conversations()
"""
# Each transaction with which the release that had format 1 wrote, up to its first statement that format 2 lacks.
OLD_WRITES = [
    ["UPDATE conversations SET updated = 1, revision = 9, state = '{}' WHERE id = 1"],
    ["INSERT INTO conversations VALUES (NULL, 'new', '', 1, 1, 1, '{}')"],
    ["INSERT INTO conversations SELECT NULL, 'copy', '', 1, 1, 1, state FROM conversations WHERE id = 1"],
    ["INSERT OR REPLACE INTO heads VALUES (1, x'00', x'00', x'00', 1)"],
    ["DELETE FROM conversations WHERE id = 1", "DELETE FROM passages WHERE rowid BETWEEN 0 AND 9"],
]


def unpacked(name, folder):
    (path := folder / "archive.db").write_bytes(gzip.decompress((FOLDER / f"{name}.db.gz").read_bytes()))
    return path


def originals(path):
    """Every message in a file of format 1, read without our code."""
    with closing(sqlite3.connect(path)) as raw:
        sql = "SELECT name, number, text, extra FROM originals JOIN conversations ON id = conversation"
        return {
            (name, f"m{number}"): {"text": text.decode(), **json.loads(extra)}
            for name, number, text, extra in raw.execute(sql)
        }


def assert_holds(path, expected, capsys):
    assert main(["archive", "export", "--archive", str(path)]) == 0
    rows = {(row["conversation"], row["id"]): row for row in map(json.loads, capsys.readouterr().out.splitlines())}
    assert rows.keys() == expected.keys() and len(rows) > 100
    assert all(rows[key].items() >= expected[key].items() for key in rows)
    assert find_damage(Archive(path)) == ""


def converse(agent):
    agent.turn("Never touch vendor/. Run it.", (Call("terminal", {"command": "make"}, id="call_log"), LOG))
    for number in range(10):
        call, result = read(number)
        agent.turn(f"Read src/part{number}.py.", (Call(call.name, call.arguments, id=f"call_{number}"), result))


def write(path):
    agent = Agent(archive=Archive(path))
    converse(agent)
    agent.conversation.control("pin", "Answer in French.")
    agent.turn("A withdrawn secret.")
    agent.undo()
    agent.turn("Thanks.")
    agent.archive.database.close()
    (FOLDER / f"{len(MIGRATIONS)}.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_conversation_opens_whole_and_goes_on(version, tmp_path):
    path = unpacked(version, tmp_path)
    converse(host := Agent())
    host.turn("Thanks.")
    agent = Agent(archive=Archive(path))
    agent.history, stored = host.history, agent.archive.size(1)[0]

    request = agent.turn("Go on.")

    assert agent.archive.size(1)[0] == stored + 2 == len(agent.history) + 2  # with the withdrawn turn
    assert "Never touch vendor/." in request.text and "Answer in French." in request.text
    assert "part0 line 1 " not in request.text and agent.records[-1].cache_break != "compaction"
    assert agent.conversation.read_archived("m3") == LOG
    assert json.loads(agent.conversation.read_archived("m7")) == json.loads(read(0)[1])
    assert "端口 77" in agent.ask("recall", query="端口")
    assert "withdrawn secret" not in agent.ask("recall", query="secret")


@pytest.mark.parametrize("version", VERSIONS)
def test_each_stored_chat_is_known_again_by_its_history_and_recalls_only_its_own(version, tmp_path):
    path = unpacked(f"{version}-library", tmp_path)
    chats = converse_in_the_library(Lean(settings=SETTINGS))
    names = {row.name for row in Archive(path).conversations()}
    lean = Lean(archive=path, settings=SETTINGS)
    secrets = ("walrus7", "heron3", "otter5", "lynx9", "visa4111")
    recalled = {}
    for label, chat in chats.items():
        chat.lean = lean
        answers = " ".join(map(chat.recall, ("depot", "door code", "card")))
        recalled[label] = {secret for secret in secrets if secret in answers}

    assert recalled == {
        "orders": {"walrus7", "heron3"},
        "branch": {"walrus7", "otter5"},
        "neighbour": {"lynx9"},
        "payer": set(),  # it has dropped that message, and has nothing to prove that it ever had it
        "stranger": set(),
    }
    assert {label for label, chat in chats.items() if chat.name not in names} <= {"payer"}
    assert names <= {row.name for row in Archive(path).conversations()}
    assert "visa4111" not in json.dumps(chats["stranger"].sent)


def test_a_stock_reply_that_ended_a_chat_of_format_1_gives_no_other_chat_its_text(tmp_path):
    lean = Lean(archive=unpacked("1-library", tmp_path), settings=SETTINGS)
    history = [{"role": "user", "content": "Good morning."}, {"role": "assistant", "content": GREETING}]
    assert "crane2" not in Chat(lean, history).recall("safe")


def test_a_round_that_the_client_never_saw_is_still_put_back_after_the_upgrade(tmp_path):
    orders = converse_in_the_library(Lean(settings=SETTINGS))["orders"]
    orders.lean = Lean(archive=unpacked("1-library", tmp_path), settings=SETTINGS)
    for _ in range(2):
        calls = [call["function"] for sent in orders.say("Go on.")["messages"] for call in sent.get("tool_calls", ())]
        assert {"name": "recall", "arguments": '{"query": "depot"}'} in calls


@pytest.mark.parametrize(
    ("statement", "count"),
    [("INSERT INTO texts", 3), ("DROP TABLE IF EXISTS heads", 1), ("user_version = 3", 1), ("journal_mode", 1)],
)
def test_a_kill_during_the_upgrade_loses_nothing(statement, count, tmp_path, capsys):
    path = unpacked("1-library", tmp_path)
    expected = originals(path)
    killed = subprocess.run([sys.executable, "-c", KILLED, path, statement, str(count)], check=False)

    assert killed.returncode == -signal.SIGKILL
    assert_holds(path, expected, capsys)


def test_the_release_before_can_change_nothing_in_a_file_that_it_still_has_open(tmp_path, capsys):
    path = unpacked("1-library", tmp_path)
    expected = originals(path)
    with closing(sqlite3.connect(path)) as old:
        old.execute("PRAGMA foreign_keys = ON")
        old.execute("SELECT revision FROM conversations").fetchall()
        assert_holds(path, expected, capsys)
        for statements in OLD_WRITES:
            with pytest.raises(sqlite3.OperationalError, match=r"no such|columns"), old:
                list(map(old.execute, statements))
        assert_holds(path, expected, capsys)
