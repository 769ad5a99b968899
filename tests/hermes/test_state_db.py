"""An archive goes when its session is deleted from Hermes' own state.db, and never because that file was replaced."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from engine.simulated import Agent

from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main
from hermes_lean.hermes import state_db


class Profile:
    def __init__(self, home):
        self.home, self.file, self.archive = home, home / "state.db", Archive(None)

    def hermes(self):
        from hermes_state import SessionDB  # only now does HERMES_HOME point away from the real one

        return closing(SessionDB(self.file))

    def chat(self, name, messages=2):
        with self.hermes() as sessions:
            sessions.create_session(name, "cli")
            for _ in range(messages):
                sessions.append_message(name, "user", "hello")

    def archived_chat(self, name):
        self.chat(name)
        Agent(archive=self.archive, name=name).turn("hello")
        self.archive.set_origins({self.archive.find(name).id: state_db.look_up(self.home, name).origin})

    def back_up(self):
        with closing(sqlite3.connect(self.file)) as source, closing(sqlite3.connect(self.home / "backup")) as target:
            source.backup(target)

    def restore(self, copy=shutil.copyfile):
        for side_file in self.home.glob("state.db-*"):
            side_file.unlink()
        copy(self.home / "backup", self.file)

    def delete(self, name):
        with self.hermes() as sessions:
            sessions.delete_session(name)

    def swept(self):
        state_db.remove_unwanted(self.archive, self.home, None)
        return {row.name for row in self.archive.conversations()}


@pytest.fixture
def profile(tmp_path):
    profile = Profile(tmp_path)
    profile.archived_chat("old")
    profile.back_up()
    profile.archived_chat("new")
    return profile


@pytest.mark.parametrize("name", ["old", "new"])
def test_a_deleted_session_takes_its_archive_along(profile, name):
    profile.delete(name)
    assert profile.swept() == {"old", "new"} - {name}


def test_an_export_lacks_a_session_that_was_deleted_since_the_last_request(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    profile = Profile(tmp_path)
    profile.archive = Archive(state_db.archive_path(tmp_path))
    profile.archived_chat("kept")
    profile.archived_chat("deleted")
    profile.delete("deleted")
    assert main(["archive", "export"]) == 0
    assert {json.loads(line)["conversation"] for line in capsys.readouterr().out.splitlines()} == {"kept"}


@pytest.mark.parametrize("copy", [shutil.copyfile, shutil.move])
@pytest.mark.parametrize("later_messages", [0, 9])
def test_a_restored_backup_deletes_nothing_then_or_later(profile, copy, later_messages):
    profile.restore(copy)
    profile.chat("next", later_messages)
    assert profile.swept() == {"old", "new"}
    profile.delete("next")
    assert profile.swept() == {"old", "new"}
    profile.delete("old")
    assert profile.swept() == {"new"}


@pytest.mark.parametrize("content", [None, b"", b"x" * 4_096])
def test_a_missing_empty_or_damaged_file_deletes_nothing(profile, content):
    for file in profile.home.glob("state.db?*"):
        file.unlink()
    if content is None:
        profile.file.unlink()
    else:
        profile.file.write_bytes(content)
    assert profile.swept() == {"old", "new"}


def test_a_conversation_under_another_name_goes_with_the_session_that_has_its_message(profile):
    first = state_db.next_message(profile.home)
    with profile.hermes() as sessions:
        for name, text in (("ann", "hello, Ann here"), ("bob", "hello")):
            sessions.create_session(name, "cli")
            sessions.append_message(name, "user", text)
    for name, sent in (("proxy-1", "hello, Ann here\n\nA note of the host's \ud83d"), ("proxy-2", "hello")):
        Agent(archive=profile.archive, name=name).turn("hello")
        origin = state_db.origin_by_message(profile.home, sent, first)
        profile.archive.set_origins({profile.archive.find(name).id: origin})
    assert profile.swept() == {"old", "new", "proxy-1", "proxy-2"}
    profile.delete("ann")
    assert profile.swept() == {"old", "new", "proxy-2"}


def test_a_clone_drops_the_conversations_that_it_was_given_and_no_others(profile):
    clone = Profile(profile.home / "profiles/work")
    clone.home.mkdir(parents=True)
    clone.archive = profile.archive
    clone.archived_chat("own")
    Agent(archive=clone.archive, name="never stored").turn("hello")
    clone.archive.set_origins({clone.archive.find("never stored").id: state_db.UNSEEN})
    assert clone.swept() == {"own", "never stored"}


def test_an_archive_in_the_earlier_place_moves_with_what_only_its_log_holds(tmp_path):
    file = tmp_path / "running/archive.db"
    Agent(archive=Archive(file), name="first name").turn("hello")
    with closing(sqlite3.connect(file, isolation_level=None)) as running:
        running.executescript("PRAGMA journal_mode = WAL; UPDATE conversations SET name = 'kept'")
        shutil.copytree(file.parent, tmp_path / "hermes-lean")  # as a kill leaves it
    assert (tmp_path / "hermes-lean/archive.db-wal").stat().st_size

    moved = state_db.archive_path(tmp_path)
    assert [row.name for row in Archive(moved).conversations()] == ["kept"]
    assert list((tmp_path / "hermes-lean").iterdir()) == [moved.parent]
