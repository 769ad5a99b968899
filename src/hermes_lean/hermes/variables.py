"""The variables that a profile runs with. Hermes is asked for them, since a plugin may not open its .env."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path

from ..errors import LeanError
from ..invocation import is_inside_hermes
from .internals_table import PROFILE_VARIABLES
from .locate import Hermes, find_hermes, find_home


def profile_environment(home: Path, hermes: Hermes | None = None) -> dict[str, str]:
    """The shell's variables, with the profile's own laid over them."""
    if (is_inside_hermes() and home == find_home()) or not (home / ".env").is_file():
        return dict(os.environ)  # Hermes has done that, or there are none
    variables = (hermes or find_hermes()).answer_of("variables", home)
    if not isinstance(variables, dict) or any("\0" in name + value for name, value in variables.items()):
        raise LeanError(f"Hermes cannot load {home / '.env'}. See that you may read it, and save it as UTF-8.")
    return {**os.environ, **variables}


def main() -> None:
    """Runs in Hermes' interpreter."""
    home = os.environ["HERMES_HOME"]
    with tempfile.TemporaryDirectory(prefix="hermes-lean-", ignore_cleanup_errors=True) as scratch:
        os.environ["HERMES_HOME"] = scratch  # as they are imported, later releases write into the home
        load = PROFILE_VARIABLES.require()
        os.environ["HERMES_HOME"] = home
        variables = {name.removeprefix("export "): value for name, value in load().items()}  # 0.17 leaves that on
        print(json.dumps(variables))
