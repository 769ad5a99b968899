import sys

import pytest
from rig import HERMES_PYTHON

from hermes_lean import invocation
from hermes_lean.errors import LeanError
from hermes_lean.hermes.locate import find_hermes
from hermes_lean.hermes.variables import profile_environment


@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}], ids=["plain", "from Notepad"])
def test_hermes_gives_a_profiles_variables_and_we_never_open_its_file(tmp_path, monkeypatch, saved):
    (tmp_path / ".env").write_text('SERVER=desk\nexport MY_KEY="a b"\n', **saved)
    monkeypatch.setenv("SERVER", "laptop")
    opened = []
    sys.addaudithook(
        lambda event, details: event == "open" and details[0] == str(tmp_path / ".env") and opened.append(1)
    )

    variables = profile_environment(tmp_path, find_hermes(HERMES_PYTHON))
    assert (variables["SERVER"], variables["MY_KEY"], opened) == ("desk", "a b", [])
    assert [file.name for file in tmp_path.iterdir()] == [".env"]


def test_inside_hermes_the_variables_are_those_that_it_has_loaded(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("SERVER=changed-since\n")
    monkeypatch.setenv("SERVER", "desk")
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    monkeypatch.setattr(invocation, "_program", invocation.INSIDE_HERMES)
    assert profile_environment(tmp_path)["SERVER"] == "desk"


def test_a_file_that_hermes_cannot_load_is_named(tmp_path):
    (tmp_path / ".env").write_bytes(b"SERVER=de\0sk\n")
    with pytest.raises(LeanError, match=r"cannot load .*\.env"):
        profile_environment(tmp_path)
