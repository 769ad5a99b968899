"""Finding the user's Hermes: its interpreter, and the home of a profile."""

from __future__ import annotations

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import LeanError
from ..invocation import command
from ..wire.values import Json, try_json
from .config import ISOLATION, lookup
from .internals_table import PLUGIN_MANAGER

_PYTHON_NAME = re.compile(r"python[\d.]*(\.exe)?", re.IGNORECASE)
_IN_A_VENV = ("bin/python", "Scripts/python.exe")
# A later installer's launcher comes first: the environment of an earlier one may still lie beside it.
_IN_A_FOLDER = (".hermes/bin/hermes", *(venv + python for venv in ("", "venv/", ".venv/") for python in _IN_A_VENV))
# The program that a launcher names by its absolute path: in its #! line, or after `exec` as the installer writes it.
_LAUNCHED = re.compile(r"""^(?:#!|'{0,3}exec'?) *(?:"(/[^"\n]*)"|'(/[^'\n]*)'|(/\S*))""", re.MULTILINE)
_RUN_MODULE = "--run-module"  # an option of the launchers that choose their dependencies at each start
_MAX_LAUNCHER_BYTES = 65_536  # a launcher holds a short program; the `hermes` on PATH might also be a large binary
_MAX_LAUNCHER_DEPTH = 3  # the installer's wrapper starts a second launcher, which leads to the interpreter
_ANSWER_TIMEOUT_SECONDS = 60  # for a cold disk
# Loads this package under a name of its own. So none of our environment's libraries can shadow Hermes' own, and the
# plugin that Hermes then loads is the installed one, not this copy.
_START_CHILD = """
import importlib, sys, types
package = sys.modules.setdefault("lean_recorder", types.ModuleType("lean_recorder"))
package.__path__ = [sys.argv[1]]
importlib.import_module(f"lean_recorder.hermes.{sys.argv[2]}").main(*sys.argv[3:])
"""

_REMEDY = (
    "Pass --hermes PATH, with the hermes command or the Python that runs it. If you have no Hermes, install one: "
    "pip install 'hermes-agent[mcp]' replaces our extra `hermes`."
)


@dataclass(frozen=True)
class Hermes:
    """An installed Hermes: its interpreter, and what that says about it."""

    python: Path
    version: str
    has_middleware: bool
    entry_points: dict[str, str | None]  # plugin name: where its code is
    can_isolate: bool = False  # whether it knows plugins.isolation
    shares_gateway: bool = False  # whether one gateway runs the turns of every surface, the command line included
    has_minimum_setting: bool = False  # whether config.yaml can lower the smallest window that it accepts
    variables: dict[str, str] = field(default_factory=dict)  # what the interpreter needs to import this Hermes

    def command_for(self, module: str) -> list[str]:
        """The command that runs `main` of one of this package's modules in Hermes' interpreter."""
        return [str(self.python), "-P", "-c", _START_CHILD, str(Path(__file__).parents[1]), module]

    def answer_of(self, module: str, home: Path) -> object:
        """The JSON that such a `main` prints last for a profile, or None where it fails."""
        printed = _output(self.command_for(module), self.variables | {"HERMES_HOME": str(home)})
        return try_json(printed.strip().rpartition("\n")[2])

    def require_middleware(self) -> None:
        if not self.has_middleware:
            raise LeanError(
                f"Hermes {self.version} has no request middleware, which came with 0.17. Run `hermes update`."
            )

    def isolates_plugins(self, config: Json) -> bool:
        """Whether plugins get a process of their own, where ours cannot work. `setup` leaves that security choice."""
        return self.can_isolate and str(lookup(config, ISOLATION)).strip().lower() == "host"

    def is_older_than(self, release: str) -> bool:
        """False where the version is unknown. Features are detected; this only judges whether a miss is news."""
        version = _numbers(self.version)
        return any(version) and version < _numbers(release)


class _Interpreter(NamedTuple):
    python: Path
    checkout: Path | None = None  # Hermes' code, where that is not part of the interpreter's environment


def find_home(profile: str | None = None) -> Path:
    """The home that `hermes [--profile NAME]` would use. The default profile's need not exist yet."""
    home = Path(os.environ.get("HERMES_HOME", "").strip() or _default_root()).expanduser().absolute()
    if profile is None and profile_name(home):
        return home
    root = home.parents[1] if profile_name(home) else home
    if profile is None and (root / "active_profile").is_file():
        profile = (root / "active_profile").read_text("utf-8-sig", "replace")
    name = (profile or "").strip().lower()
    if name in ("", "default"):
        return root
    known = sorted(folder.name for folder in root.glob("profiles/*") if folder.is_dir())
    if name not in known:
        raise LeanError(f"there is no profile {name!r} in {root}; there is: {', '.join(['default', *known])}")
    return root / "profiles" / name


def profile_name(home: Path) -> str | None:
    """The name of the profile that has this home, or None for the default one."""
    return home.name if home.parent.name == "profiles" else None


def profile_command(profile: str | None, words: str) -> str:
    """One of our commands as this user types it, for a named profile or the default one."""
    return command(f"{words} --profile {shlex.quote(profile)}" if profile else words)


def find_hermes(hint: str | None = None) -> Hermes:
    """Finds Hermes in the usual places, or at `hint`: its interpreter, its command or its environment's folder."""
    starts = [Path(shutil.which(hint) or hint).expanduser().absolute()] if hint else _usual_places()
    tried: dict[Path, str] = {}
    for start in starts:
        for interpreter in _interpreters(start, _MAX_LAUNCHER_DEPTH):
            hermes = None if interpreter.python in tried else _ask(interpreter)
            if hermes:
                return hermes
            tried[interpreter.python] = "cannot import Hermes"
        tried.setdefault(start, "leads to no interpreter with Hermes" if start.exists() else "does not exist")
    lines = [] if hint or shutil.which("hermes") else ["hermes: not on PATH"]
    lines += [f"{path}: {outcome}" for path, outcome in tried.items()]
    raise LeanError("\n  ".join(["cannot find Hermes. Tried:", *lines]) + f"\n{_REMEDY}")


def _default_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local") / "hermes"
    return Path.home() / ".hermes"


def _usual_places() -> list[Path]:
    """Where to look. The command that the user types outranks a Hermes that merely shares our environment."""
    inside_hermes = [sys.executable] if PLUGIN_MANAGER.if_loaded() else []
    installers = [str(_default_root() / "hermes-agent"), "/usr/local/lib/hermes-agent"]
    return [Path(place) for place in (*inside_hermes, shutil.which("hermes"), sys.executable, *installers) if place]


def _interpreters(path: Path, depth: int) -> Iterator[_Interpreter]:
    """The interpreters that a folder holds or a launcher leads to, the likeliest first."""
    if path.is_dir():
        for inside in _IN_A_FOLDER:
            yield from _interpreters(path / inside, depth)
    elif path.is_file() and _PYTHON_NAME.fullmatch(path.name):
        if path == Path(sys.executable):
            yield from _from_import_path(sys.path)
        yield _Interpreter(path)  # unresolved: a virtual environment's interpreter is a link out of it
    elif path.is_file() and depth:
        yield from _behind_launcher(path.resolve(), depth)


def _behind_launcher(launcher: Path, depth: int) -> Iterator[_Interpreter]:
    try:
        with launcher.open("rb") as file:
            text = file.read(_MAX_LAUNCHER_BYTES).decode("utf-8", "replace")
    except OSError:
        return
    if _RUN_MODULE in text:
        yield from _from_import_path(_import_path_of(launcher))
    for spellings in _LAUNCHED.findall(text):
        program = Path("".join(spellings))
        if "python" in program.name or "hermes" in program.name:
            yield from _interpreters(program, depth - 1)
    for beside in ("python", "python.exe"):
        yield from _interpreters(launcher.with_name(beside), depth)


def _import_path_of(launcher: Path) -> list[str]:
    """The `sys.path` that a launcher gives Hermes, as the standard module `site` prints it."""
    # Without this variable, the launcher would first finish a pending update.
    listing = _output([launcher, _RUN_MODULE, "site"], {"HERMES_DISABLE_LAZY_INSTALLS": "1"})
    return [ast.literal_eval(entry) for entry in re.findall(r"""^ +('.*'|".*"),$""", listing, re.MULTILINE)]


def _from_import_path(entries: Sequence[str]) -> Iterator[_Interpreter]:
    """The environment and the checkout on the import path of a Hermes that its later installer set up.

    That one starts a bare Python, and puts both on the path by itself. What it chose depends on the real home, so a
    recording cannot start it the same way, and uses the environment's own interpreter.
    """
    folders = [Path(entry) for entry in entries if Path(entry).is_absolute()]
    checkouts = [folder for folder in folders if (folder / "hermes_bootstrap.py").is_file()]
    if not checkouts or checkouts[0].name == "site-packages":
        return
    for packages in (folder for folder in folders if folder.name == "site-packages"):
        for venv in packages.parents[1:3]:  # Lib/site-packages on Windows, else lib/python3.x/site-packages
            for python in (venv / inside for inside in _IN_A_VENV):
                if python.is_file():
                    yield _Interpreter(python, checkouts[0])


def _ask(interpreter: _Interpreter) -> Hermes | None:
    variables = {"PYTHONPATH": str(interpreter.checkout)} if interpreter.checkout else {}
    printed = _output([interpreter.python, "-P", Path(__file__).with_name("describe.py")], variables)
    facts = try_json(printed.strip().rpartition("\n")[2])
    return Hermes(interpreter.python, **facts, variables=variables) if isinstance(facts, dict) else None


def _output(arguments: Sequence[str | Path], variables: dict[str, str]) -> str:
    """What a program prints, or nothing where it fails."""
    try:
        printed = subprocess.check_output(
            arguments,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_ANSWER_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(printed).replace("\r\n", "\n")


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])
