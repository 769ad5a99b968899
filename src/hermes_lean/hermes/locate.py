"""Finding the user's Hermes: its interpreter, and the home of a profile."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import LeanError

_PYTHON_NAME = re.compile(r"python[\d.]*(\.exe)?", re.IGNORECASE)
_IN_A_FOLDER = [
    f"{venv}{python}" for venv in ("", "venv/", ".venv/") for python in ("bin/python", "Scripts/python.exe")
]
# The program that a launcher names by its absolute path: in its #! line, or after `exec` as the installer writes it.
_LAUNCHED = re.compile(r"""^(?:#!|'*exec'?) *(?:"(/[^"\n]*)"|'(/[^'\n]*)'|(/\S*))""", re.MULTILINE)
_MAX_LAUNCHER_BYTES = 16_384  # a launcher is a few lines; the `hermes` on PATH might also be a large binary
_MAX_LAUNCHER_DEPTH = 3  # the installer's wrapper starts a console script, which names the interpreter
_ANSWER_TIMEOUT_SECONDS = 60  # for a cold disk

# Answers in a tenth of a second, since it imports nothing of Hermes.
_QUESTION = """
import json, pathlib, re
from importlib import metadata, util

def source(module):
    spec = util.find_spec(module.partition(".")[0])
    return spec and next(iter(spec.submodule_search_locations or []), spec.origin)

package = pathlib.Path(source("hermes_cli"))
stated = re.findall(rb'__version__ = "(.+?)"', (package / "__init__.py").read_bytes())
owners = () if stated else metadata.packages_distributions().get("hermes_cli", ())
print(json.dumps({
    "version": stated[0].decode() if stated else next(map(metadata.version, owners), "(unknown version)"),
    "has_middleware": (package / "middleware.py").exists(),
    "entry_points": {p.name: source(p.module) for p in metadata.entry_points(group="hermes_agent.plugins")},
}))
"""


@dataclass(frozen=True)
class Hermes:
    """An installed Hermes: its interpreter, and what that says about it."""

    python: Path
    version: str
    has_middleware: bool
    entry_points: dict[str, str | None]  # plugin name: where its code is

    def require_middleware(self) -> None:
        if not self.has_middleware:
            raise LeanError(
                f"Hermes {self.version} has no request middleware, which came with 0.17. Run `hermes update`."
            )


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


def find_hermes(hint: str | None = None) -> Hermes:
    """Finds Hermes in the usual places, or at `hint`: its interpreter, its command or its environment's folder."""
    starts = [Path(shutil.which(hint) or hint).expanduser().absolute()] if hint else _usual_places()
    tried: dict[Path, str] = {}
    for start in starts:
        for python in _interpreters(start, _MAX_LAUNCHER_DEPTH):
            if python not in tried and (hermes := _ask(python)):
                return hermes
            tried[python] = "cannot import Hermes"
        tried.setdefault(start, "leads to no interpreter with Hermes" if start.exists() else "does not exist")
    lines = [] if hint or shutil.which("hermes") else ["hermes: not on PATH"]
    lines += [f"{path}: {outcome}" for path, outcome in tried.items()]
    remedy = "Pass --hermes PATH, with the Python that runs Hermes (such as ~/.hermes/hermes-agent/venv/bin/python)."
    raise LeanError("\n  ".join(["cannot find Hermes. Tried:", *lines]) + f"\n{remedy}")


def _default_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local") / "hermes"
    return Path.home() / ".hermes"


def _usual_places() -> list[Path]:
    """Where to look. The command that the user types outranks a Hermes that merely shares our environment."""
    inside_hermes = [sys.executable] if "hermes_cli.main" in sys.modules else []
    installers = [str(_default_root() / "hermes-agent"), "/usr/local/lib/hermes-agent"]
    return [Path(place) for place in (*inside_hermes, shutil.which("hermes"), sys.executable, *installers) if place]


def _interpreters(path: Path, depth: int) -> Iterator[Path]:
    """The interpreters that a folder holds or a launcher leads to, the likeliest first."""
    if path.is_dir():
        yield from (path / inside for inside in _IN_A_FOLDER if (path / inside).is_file())
    elif path.is_file() and _PYTHON_NAME.fullmatch(path.name):
        yield path  # unresolved: a virtual environment's interpreter is a link out of it
    elif path.is_file() and depth:
        script = path.resolve()
        for program in _launched_by(script):
            yield from _interpreters(program, depth - 1)
        yield from filter(Path.is_file, (script.with_name("python"), script.with_name("python.exe")))


def _launched_by(script: Path) -> list[Path]:
    """The Pythons and `hermes` commands that a launcher names. It is read, and not run."""
    try:
        with script.open("rb") as file:
            text = file.read(_MAX_LAUNCHER_BYTES).decode("utf-8", "replace")
    except OSError:
        return []
    programs = [Path("".join(spellings)) for spellings in _LAUNCHED.findall(text)]
    return [program for program in programs if "python" in program.name or "hermes" in program.name]


def _ask(python: Path) -> Hermes | None:
    try:
        done = subprocess.run(
            [python, "-P", "-c", _QUESTION], capture_output=True, timeout=_ANSWER_TIMEOUT_SECONDS, check=True
        )
        return Hermes(python, **json.loads(done.stdout.splitlines()[-1]))
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return None
