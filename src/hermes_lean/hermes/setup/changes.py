"""The keys that `setup` writes, and how each is taken back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.window.calibration import MIN_WINDOW_TOKENS
from ...errors import LeanError
from ...wire.values import Json, as_list
from ..config import ABSENT, HERMES_MINIMUM, PLUGIN, Key, lookup, names, updated, whole_number
from ..endpoint import ModelEndpoint
from ..locate import Hermes

_SUMMARISER_TOKENS = 10_000_000  # too large to lower a real window's threshold, or to be taken for a window
_MAX_SCRIPT_CALLS = 500  # enough for one script to loop over a long list

ENABLED: Key = ("plugins", "enabled")
DISABLED: Key = ("plugins", "disabled")
ENGINE: Key = ("context", "engine")


@dataclass(frozen=True)
class Change:
    """One key of config.yaml, with its value before and after. ABSENT stands for a key that is not set."""

    key: Key
    before: Any
    after: Any
    reason: str = ""

    def reverse(self, config: Json) -> Change | None:
        """What takes this back now, or None where the user has since chosen something else."""
        now = lookup(config, self.key)
        if now == self.after or (self.after == "off" and now is False):  # saved again without its quotes
            return Change(self.key, now, self.before)
        if not (isinstance(now, list) and isinstance(self.after, list)):
            return None
        before = as_list(self.before)
        restored = [item for item in now if item in before or item not in self.after]
        restored += [item for item in before if item not in self.after and item not in now]
        return Change(self.key, now, restored) if restored != now else None


def needed_changes(config: Json, endpoint: ModelEndpoint, hermes: Hermes) -> list[Change]:
    """The changes that this config still needs for the plugin to work."""
    changes = []
    for key, value, reason in _wanted(config, endpoint, hermes):
        changes.append(_change(config, key, value, reason))
        config = applied(config, changes[-1:])
    return changes


def reversals(config: Json, changes: Sequence[Change]) -> list[Change]:
    """The changes that take these back, last first, without those that the user has since overruled."""
    found = []
    for change in reversed(changes):
        reverse = change.reverse(config)
        if reverse:
            found.append(reverse)
            config = applied(config, [reverse])
    return found


def applied(config: Json, changes: Sequence[Change]) -> Json:
    """A copy of the config with these changes made."""
    for change in changes:
        config = updated(config, change.key, change.after)
    return config


def is_enabled(config: Json, plugin: str = PLUGIN) -> bool:
    return plugin in names(config, *ENABLED) and plugin not in names(config, *DISABLED)


def without_plugin(config: Json) -> Json:
    """A copy of the config that neither loads the plugin nor names its context engine."""
    if PLUGIN in names(config, *ENABLED):
        config = updated(config, ENABLED, [name for name in names(config, *ENABLED) if name != PLUGIN])
    return updated(config, ENGINE, ABSENT) if lookup(config, ENGINE) == "lean" else config


def _wanted(config: Json, endpoint: ModelEndpoint, hermes: Hermes) -> Iterator[tuple[Key, Any, str]]:
    """Each key that has to change, with its new value and the reason that the user is shown."""

    def is_small(key: Key) -> bool:
        return (whole_number(lookup(config, key)) or 0) < HERMES_MINIMUM

    if PLUGIN not in names(config, *ENABLED):
        yield ENABLED, [*names(config, *ENABLED), PLUGIN], "Hermes loads only the plugins listed here"
    if PLUGIN in names(config, *DISABLED):
        yield DISABLED, [name for name in names(config, *DISABLED) if name != PLUGIN], "this list outranks the other"
    if lookup(config, ENGINE) != "lean":
        yield ENGINE, "lean", "compaction that loses nothing, and windows under 64K"
    search = lookup(config, ("tools", "tool_search"))
    if str(lookup(search, ("enabled",), search)).lower() not in ("off", "false", "no", "0"):
        yield ("tools", "tool_search", "enabled"), "off", "Hermes' Tool Search would hide tools from the plugin"
    summariser_window = ("auxiliary", "compression", "context_length")
    if is_small(summariser_window):
        yield (
            summariser_window,
            _SUMMARISER_TOKENS,
            "passes Hermes' 64K check of the summariser; never used as a window",
        )
    num_ctx = ("model", "ollama_num_ctx")
    if endpoint.local and is_small(num_ctx) and lookup(config, num_ctx) != 0:
        yield num_ctx, 0, "or Hermes refuses an Ollama model that is served with less than 64K"
    load_mode = ("model", "lmstudio_load_mode")
    if endpoint.is_lm_studio and lookup(config, load_mode) != "jit":
        yield load_mode, "jit", "or Hermes makes LM Studio reload the model with 64K"
    minimum = ("agent", "minimum_tool_context_length")
    if hermes.has_minimum_setting and lookup(config, minimum, None) is None:
        yield minimum, MIN_WINDOW_TOKENS, "or Hermes refuses to switch or fall back to a model with less than 64K"
    calls = ("code_execution", "max_tool_calls")
    if lookup(config, calls, None) is None:
        yield calls, _MAX_SCRIPT_CALLS, "lets one script loop over many tool calls; Hermes stops at 50"


def _change(config: Json, key: Key, value: Any, reason: str) -> Change:
    """The change that sets a key, after a check of what stands on the way to it.

    Hermes allows two shorthands, `model: NAME` and `tool_search: true`, which have to be spelled out.
    """
    for depth in range(1, len(key) + 1):
        above = key[:depth]
        found = lookup(config, above, None)
        expected: type = object
        if above != key:
            expected = dict
        elif isinstance(value, list):
            expected = list
        if found in (None, "") or isinstance(found, expected):
            continue
        if above == ("model",) and isinstance(found, str):
            return Change(above, found, {"default": found, key[-1]: value}, reason)
        if above == ("tools", "tool_search"):
            return Change(above, found, {key[-1]: value}, reason)
        kind = "a list" if expected is list else "a mapping"
        raise LeanError(f"{'.'.join(above)} in config.yaml is {found!r}, but Hermes expects {kind}. Correct it first.")
    return Change(key, lookup(config, key), value, reason)
