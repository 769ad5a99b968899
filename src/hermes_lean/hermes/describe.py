"""A script for an interpreter that may have Hermes: prints what `locate.Hermes` holds, or fails.

It answers in a tenth of a second, since it looks at Hermes' files and imports none of them. Nor can it import ours.
"""

from __future__ import annotations

import json
import re
from importlib import metadata, util
from pathlib import Path


def _source(module: str) -> str | None:
    """The folder or file of a module's top-level package."""
    spec = util.find_spec(module.partition(".")[0])
    if spec is None:
        return None
    return next(iter(spec.submodule_search_locations or []), spec.origin)


def _command_line_package() -> Path:
    """The folder of `hermes_cli`, which later releases keep inside `hermes_agent`."""
    new_package = _source("hermes_agent")
    if new_package and Path(new_package, "hermes_cli").is_dir():
        return Path(new_package, "hermes_cli")
    old_package = _source("hermes_cli")
    if old_package is None:
        raise SystemExit("there is no Hermes here")
    return Path(old_package)


def _version(package: Path) -> str:
    """As the installer stamped it, else as the source states it, else as the distribution does."""
    for folder in package.parents[:2]:
        stamp = folder / "install-stamp.json"
        if stamp.is_file():
            stamped = json.loads(stamp.read_bytes()).get("baseVersion")
            if stamped:
                return str(stamped)
    stated = re.search(r'__version__ = "(.+?)"', (package / "__init__.py").read_text("utf-8"))
    if stated:
        return stated[1]
    owners = metadata.packages_distributions()
    for distribution in owners.get("hermes_cli") or owners.get("hermes_agent") or ():
        return metadata.version(distribution)
    return "(unknown version)"


def _has_minimum_setting(package: Path) -> bool:
    source = package.parent / "agent/model_metadata.py"
    return source.is_file() and b'"minimum_tool_context_length"' in source.read_bytes()


def main() -> None:
    package = _command_line_package()
    plugins = metadata.entry_points(group="hermes_agent.plugins")
    facts = {
        "version": _version(package),
        "has_middleware": (package / "middleware.py").exists(),
        "can_isolate": (package / "plugin_isolation.py").exists(),
        "shares_gateway": (package.parent / "agent/session_client_env.py").exists(),
        "has_minimum_setting": _has_minimum_setting(package),
        "entry_points": {plugin.name: _source(plugin.module) for plugin in plugins},
    }
    print(json.dumps(facts))


if __name__ == "__main__":
    main()
