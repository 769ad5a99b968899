"""The Hermes Agent host: the only code that imports Hermes."""

import os

KILL_SWITCHES = ("HERMES_LEAN_ENABLED", "HERMES_TOKEN_ROUTER_ENABLED")


def switched_off() -> bool:
    return any(os.environ.get(name, "").strip().lower() in ("0", "false", "no", "off") for name in KILL_SWITCHES)
