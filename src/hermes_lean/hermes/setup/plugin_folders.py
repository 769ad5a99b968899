"""Where Hermes finds plugins: making this one loadable, and noticing rivals and second copies."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ... import __version__
from ...errors import LeanError
from ...wire.values import Json
from ..config import PLUGIN
from ..locate import Hermes
from .changes import is_enabled
from .config_file import write_atomically

BULK = re.compile(r"\.git|\.?venv.*|node_modules|site-packages|\.\w+_cache")
_LINK_MARK = "# Written by `hermes-lean setup`: loads the plugin from the environment that it is installed in."
_CLAIMS = {
    "the tool request_toolset": re.compile(r"""["']request_toolset["']"""),
    "the command /router": re.compile(r"""register_command\(\s*(name\s*=\s*)?["']/?router["']"""),
}


class Installed(NamedTuple):
    name: str
    path: Path


def link_folder(home: Path) -> Path:
    return home / "plugins" / PLUGIN


def is_linked(home: Path) -> bool:
    return _read(link_folder(home) / "__init__.py").startswith(_LINK_MARK)


def needs_link(hermes: Hermes, home: Path) -> bool:
    """Whether Hermes has no way to load this plugin, or only a link to where it once was."""
    if PLUGIN in hermes.entry_points:
        return False
    if is_linked(home):
        return _read(link_folder(home) / "__init__.py") != _link_source()
    return not any(plugin.name == PLUGIN for plugin in _folders(home))


def write_link(home: Path) -> None:
    folder = link_folder(home)
    if not is_linked(home) and (folder.is_symlink() or any(folder.glob("*"))):
        raise LeanError(f"{folder} is in the way and holds no plugin. Move it, and run this again.")
    write_atomically(folder / "__init__.py", _link_source())
    write_atomically(folder / "plugin.yaml", f"name: {PLUGIN}\nversion: {__version__}\n")


def remove_link(home: Path) -> None:
    shutil.rmtree(link_folder(home))


def conflicts(hermes: Hermes, home: Path, config: Json) -> list[str]:
    """A warning for each enabled plugin that claims our names, and for a second copy of this one."""
    packaged = [Installed(name, Path(path)) for name, path in hermes.entry_points.items() if path]
    plugins = [*_folders(home), *packaged]
    copies = [p for p in plugins if p.name == PLUGIN or (p.path / "src/hermes_lean/plugin.py").exists()]
    warnings = []
    if len(copies) > 1:
        places = " and ".join(str(copy.path) for copy in copies)
        warnings.append(f"{PLUGIN} is installed more than once: {places}. Remove all but one.")
    for plugin in plugins:
        if plugin in copies or not (is_enabled(config, plugin.name) or is_enabled(config, plugin.path.name)):
            continue
        source = "\n".join(map(_read, _python_files(plugin.path)))
        if claims := [claim for claim, pattern in _CLAIMS.items() if pattern.search(source)]:
            remedy = f"Switch it off: hermes plugins disable {plugin.name}"
            warnings.append(f"The plugin {plugin.name} also owns {' and '.join(claims)}. {remedy}")
    return warnings


def _link_source() -> str:
    # Only this package's path grows, so none of our environment's libraries can shadow Hermes' own.
    site = str(Path(__file__).resolve().parents[3])
    return f"{_LINK_MARK}\n__path__.append({site!r})\n\nfrom .hermes_lean.plugin import register\n"


def _folders(home: Path) -> Iterator[Installed]:
    for folder in sorted(home.glob("plugins/*/")):
        nested = [] if _manifest(folder) else sorted(folder.glob("*/"))  # Hermes allows one level of categories
        for candidate in (folder, *nested):
            if manifest := _manifest(candidate):
                name = re.search(r"""^name:\s*["']?([\w./-]+)""", manifest, re.MULTILINE)
                yield Installed(name[1] if name else candidate.name, candidate)


def _manifest(folder: Path) -> str:
    return _read(folder / "plugin.yaml") or _read(folder / "plugin.yml")


def _python_files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, subfolders, files in os.walk(path):
        subfolders[:] = [name for name in subfolders if name != "tests" and not BULK.fullmatch(name)]
        yield from (Path(folder, name) for name in files if name.endswith(".py"))


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError:
        return ""
