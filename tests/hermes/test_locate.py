import sys
from pathlib import Path

import pytest

from hermes_lean.errors import LeanError
from hermes_lean.hermes.locate import find_hermes

VENV = Path(sys.prefix)
WRAPPERS = {
    "installer": '#!/usr/bin/env bash\nunset PYTHONPATH\nexec "{home}/my agent/bin/hermes" "$@"\n',
    "later installer": '#!/usr/bin/env bash\nexec "{home}/my agent/bin/python" "{home}/my agent/hermes" "$@"\n',
    "pip": "#!/bin/sh\n'''exec' '{home}/my agent/bin/python' \"$0\" \"$@\"\n' '''\n",
}


@pytest.fixture
def commands(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "own/bin/python"))
    (tmp_path / "my agent").symlink_to(VENV)
    (tmp_path / "bin").mkdir()
    return tmp_path / "bin"


@pytest.mark.parametrize("wrapper", WRAPPERS.values(), ids=WRAPPERS)
def test_the_interpreter_is_found_behind_a_wrapper(commands, wrapper):
    (commands / "hermes").write_text(wrapper.format(home=commands.parent))
    (commands / "hermes").chmod(0o755)
    hermes = find_hermes()
    assert hermes.python.parent.resolve() == (VENV / "bin").resolve()
    assert hermes.has_middleware
    assert "hermes-lean" in hermes.entry_points


@pytest.mark.parametrize("hint", ["", "bin/hermes", "bin/python"])
def test_the_flag_takes_a_folder_a_command_or_an_interpreter(commands, hint):
    assert find_hermes(str(VENV / hint)).python.parent == VENV / "bin"


def test_a_failed_search_says_what_it_tried_and_what_to_pass(commands):
    python = commands / "python3"
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    with pytest.raises(LeanError, match=r"(?s)python3: cannot import Hermes.*Pass --hermes PATH"):
        find_hermes(str(python))
    with pytest.raises(LeanError, match="nowhere: does not exist"):
        find_hermes(str(commands / "nowhere"))
