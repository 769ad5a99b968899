"""An archive goes when its session is deleted from Hermes' own state.db, and never because that file was replaced."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from engine.simulated import Agent

from hermes_lean.archive.tables import Archive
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
