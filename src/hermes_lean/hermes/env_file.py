"""A profile's .env. Only the commands read it; the running plugin asks Hermes for a secret."""

from __future__ import annotations

import io
import os
from pathlib import Path

from dotenv import dotenv_values

from ..errors import LeanError


def profile_environment(home: Path) -> dict[str, str]:
    """The variables that Hermes runs with: the profile's .env outranks the shell."""
    path = home / ".env"
    try:
        text = path.read_text("utf-8-sig", "replace")
    except OSError:
        text = ""
    if "\0" in text:
        raise LeanError(f"{path} holds zero bytes, which no variable may. Save it as UTF-8.")
    written = dotenv_values(stream=io.StringIO(text))
    return {**os.environ, **{name: value for name, value in written.items() if value is not None}}
