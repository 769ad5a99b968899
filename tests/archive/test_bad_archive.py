"""A deleted, locked, damaged or unsearchable archive costs a notice, and `archive check` saves what it can."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import pairwise, product

import pytest
from archive.library_chats import SETTINGS, TOOLS
from archive.test_formats import unpacked

from hermes_lean import Lean
from hermes_lean.archive import database, journal_mode
from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main
from hermes_lean.engine import open_conversations

PAGE_BYTES = 4_096


@pytest.fixture
def path(tmp_path):
    return tmp_path / "folder/archive.db"


class Talk:
    def __init__(self, path):
        self.lean = Lean(archive=path, settings=SETTINGS)
        self.history, self.sent, self.names, self.notices = [], [], set(), []

    def go_on(self, turns):
        for number in range(len(self.sent), len(self.sent) + turns):
            self.history.append({"role": "user", "content": f"Question {number}."})
            reply = {"role": "assistant", "content": f"Answer {number}. " + "Some words here. " * 200}
            turn = self.lean.turn({"model": "m", "messages": self.history, "tools": TOOLS})
            self.sent.append(json.loads(json.dumps(turn.request["messages"])))
            turn.receive({"choices": [{"message": reply}]})
            self.history.append(reply)
            self.names.add(turn.response["hermes_lean"]["conversation"])
            self.notices += turn.response["hermes_lean"]["notices"]
        return self

    def told(self, words):
        return sum(words in notice for notice in self.notices)

    @property
    def prefix_moves(self):
        return sum(later[: len(earlier)] != earlier for earlier, later in pairwise(self.sent))


def run(capsys, path, *arguments):
    status = main(["archive", *arguments, "--archive", str(path)])
    return status, capsys.readouterr().out


def exported(capsys, path):
    status, lines = run(capsys, path, "export")
    assert status == 0
    return [json.loads(line)["text"] for line in lines.splitlines()]


def scrambled(content, text):
    """The bytes of a file, with noise in place of the first page that has this text."""
    start = content.index(text) // PAGE_BYTES * PAGE_BYTES
    return content[:start] + random.Random(0).randbytes(PAGE_BYTES) + content[start + PAGE_BYTES :]


def test_a_file_deleted_while_open_is_made_anew_and_the_user_is_told(path, capsys):
    talk = Talk(path).go_on(2)
    shutil.rmtree(path.parent)
    talk.go_on(2)

    assert talk.told("was deleted or replaced") == 1
    assert exported(capsys, path) == [message["content"] for message in talk.history]


def test_a_locked_file_is_waited_for_once_and_then_catches_up(path, capsys, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.05)
    talk = Talk(path).go_on(1)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        talk.go_on(3)
        connection = talk.lean._service._archive.database._connection
        assert connection.execute("PRAGMA busy_timeout").fetchone() == (10,)
    talk.go_on(1)

    assert (talk.told("another process holds it"), len(talk.names), talk.prefix_moves) == (1, 1, 0)
    assert exported(capsys, path) == [message["content"] for message in talk.history]


@pytest.mark.parametrize(("chats", "lost"), [(5, 0), (8, 2)])
def test_chats_that_wait_for_the_file_are_written_later_or_their_loss_is_announced(
    path, capsys, caplog, monkeypatch, chats, lost
):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    monkeypatch.setattr(open_conversations, "_MAX_OPEN", 2)
    monkeypatch.setattr(open_conversations, "_MAX_WAITING", 4)
    talk = Talk(path).go_on(1)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        for number in range(chats):  # their callers walk away before the reply
            talk.lean.turn(
                {"model": "m", "messages": [{"role": "user", "content": f"Order {number}?"}], "tools": TOOLS}
            )
    talk.go_on(1)

    orders = [text for text in exported(capsys, path) if text.startswith("Order")]
    assert sorted(orders) == [f"Order {number}?" for number in range(lost, chats)]
    assert ("were dropped" in caplog.text) == bool(lost)


@pytest.mark.parametrize("ending", ["", "other.close()"])
def test_a_process_that_ends_during_an_outage_writes_what_waits_or_says_what_is_lost(path, capsys, ending):
    Talk(path).go_on(1).lean.close()
    program = f"""
import sqlite3, sys
from hermes_lean import Lean
other = sqlite3.connect(sys.argv[1])
other.execute("BEGIN IMMEDIATE")
lean = Lean(archive=sys.argv[1])
lean.turn({{"messages": [{{"role": "user", "content": "Order 1?"}}]}}, conversation="shop")
{ending}
"""
    said = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True).stderr
    assert ("Order 1?" in exported(capsys, path)) == ("were dropped" not in said) == bool(ending)


@pytest.mark.parametrize("relief", ["room", "close"])
def test_an_upgrade_without_room_is_tried_again_only_when_it_may_work(tmp_path, capsys, monkeypatch, relief):
    path = unpacked("1-library", tmp_path)
    tries, usage, migrate = [], shutil.disk_usage(path), database.migrate

    def migrate_without_room(connection):
        if not connection.execute("PRAGMA database_list").fetchone()[2]:  # it is in memory
            return migrate(connection)
        tries.append(connection.execute("PRAGMA max_page_count = 1").fetchall())
        return connection.execute("CREATE TABLE filler AS SELECT zeroblob(50000000)")

    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    monkeypatch.setattr(database, "migrate", migrate_without_room)
    talk = Talk(path).go_on(3)
    assert (len(tries), talk.told("upgrade needs free disk space"), len(talk.names)) == (1, 1, 1)

    monkeypatch.setattr(database, "migrate", migrate)
    if relief == "room":
        monkeypatch.undo()
        talk.go_on(1)
    else:
        talk.lean.close()
    assert {message["content"] for message in talk.history} < set(exported(capsys, path))


@pytest.mark.parametrize("turns_before", [0, 3])
def test_with_a_damaged_file_the_chat_goes_on_as_one_and_the_file_is_left_alone(path, turns_before):
    path.parent.mkdir()
    talk = Talk(path).go_on(turns_before)
    path.write_bytes(b"x" * PAGE_BYTES)
    talk.go_on(16 - turns_before)

    assert talk.told("archive check") >= 1 and len(talk.names) == 1
    assert 0 < talk.prefix_moves <= Talk(None).go_on(16).prefix_moves + bool(turns_before)
    assert path.read_bytes() == b"x" * PAGE_BYTES


@pytest.fixture
def without_fts5(monkeypatch):
    class Connection(sqlite3.Connection):
        def execute(self, sql, *values):
            return super().execute(sql.replace("fts5", "absent"), *values)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Connection))


def test_without_fts5_tools_are_still_hidden_and_loaded_by_name(without_fts5):
    names = [f"mcp__depot{number % 5}__count_{number}" for number in range(80)]
    tools = [{"type": "function", "function": {"name": name, "description": "Counts crates. " * 40}} for name in names]
    asked = {"model": "m", "messages": [{"role": "user", "content": "Please book the hotel."}], "tools": tools}
    turn = Lean(settings=SETTINGS).turn(asked)
    assert names[7] not in [tool["function"]["name"] for tool in turn.request["tools"]]

    function = {"name": "request_toolset", "arguments": json.dumps({"tool_name": names[7]})}
    call = {"id": "call_1", "type": "function", "function": function}
    turn.receive({"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}]})
    assert names[7] in [tool["function"]["name"] for tool in turn.request["tools"]]


def test_without_fts5_the_chat_goes_on_as_one_and_is_archived(path, capsys, without_fts5):
    talk = Talk(path).go_on(16)

    assert (talk.told("lacks FTS5"), len(talk.names)) == (1, 1)
    assert exported(capsys, path) == [message["content"] for message in talk.history]


@pytest.mark.parametrize(
    ("version", "file_system", "mode"),
    [
        ((3, 51, 3), "ext4", "wal"),
        ((3, 50, 7), "ext4", "wal"),
        ((3, 51, 2), "ext4", "delete"),
        ((3, 45, 9), "ext4", "delete"),
        ((3, 51, 3), "nfs4", "delete"),
        ((3, 51, 3), "cifs", "delete"),
    ],
)
def test_the_write_ahead_log_is_used_only_where_it_is_safe(path, tmp_path, monkeypatch, version, file_system, mode):
    (mounts := tmp_path / "mounts").write_text(f"a / ext4 rw 0 0\nb {path.parent.resolve()} {file_system} rw 0 0\n")
    monkeypatch.setattr(journal_mode, "_MOUNTS", mounts)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
    archive = Archive(path)
    with archive.database.reading() as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == (mode,)
    archive.database.close()


def test_deleted_text_leaves_the_write_ahead_log_too(path, monkeypatch):
    monkeypatch.setattr(journal_mode, "_has_fix", lambda _: True)
    monkeypatch.setattr(journal_mode, "_is_local", lambda _: True)
    talk = Talk(path).go_on(2)
    assert b"Answer 1" in path.with_name("archive.db-wal").read_bytes()
    archive = Archive(path)
    archive.delete([archive.find(talk.names.pop()).id])
    assert not any(b"Answer 1" in file.read_bytes() for file in path.parent.iterdir())


def test_check_leaves_a_sound_file_as_it_is(tmp_path, capsys):
    with closing(Archive(path := unpacked("2-library", tmp_path)).database) as upgraded:
        upgraded.maintain("PRAGMA optimize")
    filled = path.read_bytes()
    assert run(capsys, path, "check") == (0, "The archive is sound, with 6 conversation(s).\n")
    assert path.read_bytes() == filled


@pytest.mark.parametrize(
    ("version", "damage"),
    [*product([1, 2], ["the names", "the last tenth"]), (2, "a page of text"), (2, "a byte of JSON")],
)
def test_check_saves_what_can_be_read_and_keeps_the_damaged_file(tmp_path, capsys, damage, version):
    filled = (path := unpacked(f"{version}-library", tmp_path)).read_bytes()
    texts = set(exported(capsys, path))
    path = tmp_path / "other.db"
    name = Archive(tmp_path / "archive.db").conversations()[0].name.encode()
    damaged = {
        "a page of text": scrambled(filled, b"order 3 row 40"),
        "the names": scrambled(filled, name + b"library"),
        "the last tenth": filled[: len(filled) * 9 // 10],
        "a byte of JSON": filled.replace(b'"role"', b'"role\xff', 1),
    }[damage]
    path.write_bytes(damaged)

    status, said = run(capsys, path, "check")

    (kept,) = tmp_path.glob("other.db.damaged-*")
    assert status == 1 and kept.name in said and kept.read_bytes() == damaged
    assert len(texts & set(exported(capsys, path))) > len(texts) / 2
    assert run(capsys, path, "check")[0] == 0
    assert Talk(path).go_on(2).notices == []


def test_a_damaged_record_of_a_request_is_reported_and_mended(path, capsys):
    talk = Talk(path).go_on(2)
    talk.lean.close()
    path.write_bytes(path.read_bytes().replace(b'"fresh":', b'"fresh"?'))

    assert main(["savings", "--archive", str(path)]) == 2
    assert "archive check" in capsys.readouterr().err
    assert [run(capsys, path, "check")[0] for _ in range(2)] == [1, 0]
    assert exported(capsys, path) == [message["content"] for message in talk.history]
    assert main(["savings", "--archive", str(path)]) == 0


def test_a_schema_with_a_damaged_byte_is_reported_as_damage(tmp_path, capsys):
    path = unpacked("2-library", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"ON conversations (asked)", b"ON conversation\x90 (asked)"))
    assert Talk(path).go_on(2).told("archive check") == 1
    assert [run(capsys, path, "check")[0] for _ in range(2)] == [1, 0]
