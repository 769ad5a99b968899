"""Where Hermes finds plugins: making this one loadable, and noticing rivals and second copies."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml.error import YAMLError

from ... import __version__
from ...errors import LeanError
from ...wire.values import Json, as_text, get
from ..config import PLUGIN
from ..locate import Hermes
from . import yaml_edit
from .atomic_write import write_atomically
from .changes import is_enabled

# Folders inside a plugin that are large and hold none of its own code.
BULK = re.compile(r"\.git|\.?venv.*|node_modules|site-packages|\.\w+_cache")
_LINK_MARK = "# Written by `hermes-lean setup`: loads the plugin from the environment that it is installed in."
_CLAIMS = {
    "the tool request_toolset": re.compile(r"""["']request_toolset["']"""),
    "the command /router": re.compile(r"""register_command\(\s*(name\s*=\s*)?["']/?router["']"""),
}


class Installed(NamedTuple):
    """A plugin that Hermes can find, and where its code is."""

    name: str
    path: Path


def link_folder(home: Path) -> Path:
    """The place of the link, which stands in for a clone where the plugin was installed as a package.

    It has a loader for the package and the dashboard's tab, since Hermes looks for a tab only in such a folder.
    """
    return home / "plugins" / PLUGIN


def is_linked(home: Path) -> bool:
    return _read(link_folder(home) / "__init__.py").startswith(_LINK_MARK)


def can_load(hermes: Hermes, home: Path) -> bool:
    """Whether Hermes finds this plugin at all."""
    return PLUGIN in hermes.entry_points or any(plugin.name == PLUGIN for plugin in _folders(home))


def needs_link(hermes: Hermes, home: Path) -> bool:
    """Whether the profile has no folder of this plugin, or only a link that another copy or version wrote."""
    if is_linked(home):
        return any(_read(link_folder(home) / name) != text for name, text in _link_files(hermes).items())
    return not any(plugin.name == PLUGIN for plugin in _folders(home))


def write_link(hermes: Hermes, home: Path) -> None:
    folder = link_folder(home)
    if not is_linked(home) and (folder.is_symlink() or any(folder.glob("*"))):
        raise LeanError(f"{folder} is in the way and holds no plugin. Move it, and run this again.")
    for name, text in _link_files(hermes).items():
        write_atomically(folder / name, text)


def remove_link(home: Path) -> None:
    shutil.rmtree(link_folder(home))


def conflicts(hermes: Hermes, home: Path, config: Json) -> list[str]:
    """A warning for each enabled plugin that claims our names, and for a second copy of this one."""
    packaged = [Installed(name, Path(path)) for name, path in hermes.entry_points.items() if path]
    plugins = [*_folders(home), *packaged]
    copies = [plugin for plugin in plugins if _is_ours(plugin)]
    warnings = []
    if len(copies) > 1:
        places = " and ".join(str(copy.path) for copy in copies)
        warnings.append(f"{PLUGIN} is installed more than once: {places}. Remove all but one.")
    for plugin in plugins:
        if plugin in copies or not (is_enabled(config, plugin.name) or is_enabled(config, plugin.path.name)):
            continue
        source = "\n".join(map(_read, _python_files(plugin.path)))
        claims = [claim for claim, pattern in _CLAIMS.items() if pattern.search(source)]
        if claims:
            remedy = f"Switch it off: hermes plugins disable {plugin.name}"
            warnings.append(f"The plugin {plugin.name} also owns {' and '.join(claims)}. {remedy}")
    return warnings


def _is_ours(plugin: Installed) -> bool:
    return plugin.name == PLUGIN or (plugin.path / "src/hermes_lean/plugin.py").exists()


def _link_files(hermes: Hermes) -> dict[str, str]:
    """The text of each file of the link, the one with the mark first."""
    package = Path(__file__).resolve().parents[2]
    # Only this package's path grows, so none of our environment's libraries can shadow Hermes' own.
    loader = f"__path__.append({str(package.parent)!r})\n\nfrom .hermes_lean.plugin import register\n"
    files = {"__init__.py": f"{_LINK_MARK}\n{loader}"}
    if PLUGIN not in hermes.entry_points:  # or Hermes would find the plugin twice
        files["plugin.yaml"] = f"name: {PLUGIN}\nversion: {__version__}\n"
    in_wheel = package / "dashboard/tab"
    tab = in_wheel if in_wheel.is_dir() else package.parents[1] / "dashboard"
    return files | {f"dashboard/{file.name}": _read(file) for file in tab.glob("*.*")}


def _folders(home: Path) -> Iterator[Installed]:
    """The plugins that are installed as folders in a profile."""
    for folder in sorted(home.glob("plugins/*/")):
        nested = [] if _manifest(folder) else sorted(folder.glob("*/"))  # Hermes allows one level of categories
        for candidate in (folder, *nested):
            if manifest := _manifest(candidate):
                yield Installed(_name_in(manifest) or candidate.name, candidate)


def _name_in(manifest: str) -> str:
    try:
        return as_text(get(yaml_edit.parse(manifest), "name"))
    except (YAMLError, ValueError, RecursionError):
        return ""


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
