"""The Hermes Agent host: the only code that imports Hermes."""

from collections.abc import Mapping

KILL_SWITCHES = ("HERMES_LEAN_ENABLED", "HERMES_TOKEN_ROUTER_ENABLED")
ISOLATED = (
    "plugins.isolation is host, and from a process of its own hermes-lean cannot change requests, so it stays off. "
    "To use it, run `hermes config set plugins.isolation in_process`."
)
NOT_SET_UP = "hermes-lean is not set up, so Hermes still refuses a window under 64K. Run `hermes lean setup`."


def kill_switch(environment: Mapping[str, str]) -> str | None:
    """The name of the variable that switches the plugin off, if one does."""
    for name in KILL_SWITCHES:
        if environment.get(name, "").strip().lower() in ("0", "false", "no", "off"):
            return name
    return None
