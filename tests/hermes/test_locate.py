import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from hermes_lean.errors import LeanError
from hermes_lean.hermes import locate
from hermes_lean.hermes.locate import find_hermes

VENV = Path(sys.prefix)
BARE_PYTHON = Path(sys.executable).resolve()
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


LATER_START = """
import runpy, site, sys
sys.path.insert(0, {checkout!r})
site.addsitedir({packages!r})
assert sys.argv[1] == "--run-module"
module = sys.argv.pop()
del sys.argv[1]
runpy.run_module(module, run_name="__main__")
"""


@pytest.fixture
def later_install(commands):
    """As a later installer lays it out: a launcher starts a bare Python, which adds the checkout and its packages."""
    checkout = commands.parent / "source tree"
    (checkout / "hermes_agent/hermes_cli").mkdir(parents=True)
    for file in ("hermes_bootstrap", "hermes_agent/__init__", "hermes_agent/hermes_cli/__init__"):
        (checkout / f"{file}.py").touch()
    (checkout / "install-stamp.json").write_text('{"baseVersion": "1.4.0"}')
    start = LATER_START.format(checkout=str(checkout), packages=sysconfig.get_path("purelib"))
    launcher = checkout / ".hermes/bin/hermes"
    launcher.parent.mkdir(parents=True)
    for script, words in {launcher: [BARE_PYTHON, "-I", "-S", "-c", start], commands / "hermes": [launcher]}.items():
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
        script.chmod(0o755)
    return checkout


def test_a_later_install_is_found_by_its_command_and_by_its_folder(later_install):
    for hermes in (find_hermes(), find_hermes(str(later_install))):
        assert (hermes.python, hermes.version) == (VENV / "bin/python", "1.4.0")
        assert hermes.variables == {"PYTHONPATH": str(later_install)}


def test_a_later_install_is_found_from_inside_it(later_install):
    path = [str(later_install), sysconfig.get_path("purelib"), str(Path(locate.__file__).parents[2])]
    inside = f"""
import sys
sys.path[:0] = {path!r}
from hermes_lean.hermes.locate import find_hermes
print(find_hermes(sys.executable).python)
"""
    assert subprocess.check_output([BARE_PYTHON, "-I", "-c", inside], text=True).strip() == str(VENV / "bin/python")


@pytest.mark.parametrize(
    ("version", "older"), [("0.19.0", True), ("0.22.2.post1", False), ("1.1", False), ("?", False)]
)
def test_an_unknown_release_is_not_taken_for_an_old_one(version, older):
    assert locate.Hermes(Path(), version, True, {}).is_older_than("0.22") is older


@pytest.mark.parametrize("hint", ["", "bin/hermes", "bin/python"])
def test_the_flag_takes_a_folder_a_command_or_an_interpreter(commands, hint):
    assert find_hermes(str(VENV / hint)).python.parent == VENV / "bin"


def test_a_failed_search_says_what_it_tried_and_what_to_pass(commands):
    python = commands / "python3"
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    with pytest.raises(LeanError, match=r"(?s)python3: cannot import Hermes.*Pass --hermes PATH.*replaces our extra"):
        find_hermes(str(python))
    with pytest.raises(LeanError, match="nowhere: does not exist"):
        find_hermes(str(commands / "nowhere"))
