"""Recording the first request of real Hermes for a profile: as stock, with the plugin, or just as it is set up."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...backends.probes import ServerInfo, probe_server
from ...backends.windows import HostWindow, with_window
from ...core.request_context import RequestContext
from ...core.settings import read_settings
from ...wire import FORMATS
from ...wire.values import Json
from ...wire.view import View
from .. import ISOLATED, KILL_SWITCHES, kill_switch
from ..config import ABSENT, HERMES_MINIMUM, ISOLATION, PLUGIN, SETTINGS, lookup, names, section, updated
from ..configured import MODEL_DATA, host_window
from ..endpoint import read_endpoint
from ..locate import find_hermes, find_home, profile_command, profile_name
from ..setup import plugin_folders
from ..setup.changes import DISABLED, ENABLED, ENGINE, Change, applied, needed_changes, reversals, without_plugin
from ..setup.config_file import ConfigFile
from ..setup.record import SetupRecord
from ..variables import profile_environment
from .capture_server import Recorder
from .scratch_home import Scratch

_ASSUMED_WINDOW_TOKENS = 65_536  # with no model configured: the first round size that stock Hermes accepts


class Window(NamedTuple):
    """A window's size, and where that figure came from."""

    tokens: int
    source: str


@dataclass(frozen=True)
class Job:
    """What to record: a message on a platform, with the configured toolsets unless others are named."""

    message: str = "hello"
    platform: str = "cli"
    toolsets: tuple[str, ...] | None = None
    all_tools: bool = False


@dataclass(frozen=True)
class Recording:
    """The first request that Hermes sent for a job."""

    request: Json
    facts: Json  # what child.py found out about the agent

    @cached_property
    def view(self) -> View:
        return FORMATS[self.facts["recorded_mode"]].read(self.request)

    @cached_property
    def toolsets(self) -> dict[str, str]:
        """Tool name to toolset, also for the tools that Hermes adds outside its registry."""
        return {
            **{name: toolset or "plugin" for name, toolset in self.facts["toolsets"].items()},
            **dict.fromkeys(self.facts["bridge_tools"], "tool_search"),
            **dict.fromkeys(self.facts["engine_tools"], "context_engine"),
            **dict.fromkeys(self.facts["memory_tools"], "memory_provider"),
        }


class Installation:
    """The user's set-up, only ever read. Without a model in it, a local one with a 64K window is assumed.

    A recording starts the user's MCP servers only with `mcp`. A command that passes it has to offer `--no-mcp`.
    """

    def __init__(
        self, hermes: str | None, profile: str | None, *, mcp: bool = False, window: int | None = None
    ) -> None:
        self.home = find_home(profile)
        self.profile = profile_name(self.home)
        self.config = ConfigFile.read(self.home).values()
        self.hermes = find_hermes(hermes)
        self.environment = profile_environment(self.home, self.hermes)
        self.endpoint = read_endpoint(self.config, self.environment)
        self.settings, self.setting_problems = read_settings(lookup(self.config, SETTINGS, None))
        self.has_model = bool(self.endpoint.model or self.endpoint.base_url)
        self.mcp = mcp
        self._asked_window = window
        self._hermes_window = 0  # Hermes' own figure, known after the first recording

    @cached_property
    def server_info(self) -> ServerInfo | None:
        """What the model's server says about itself. Only a server of the user's own is asked."""
        endpoint = self.endpoint
        is_own = endpoint.local and endpoint.base_url
        return probe_server(endpoint.base_url, endpoint.model, endpoint.api_key) if is_own else None

    @property
    def window(self) -> Window:
        """The window that the plugin would use."""
        return self._window_given(self._hermes_window)

    def _window_given(self, hermes_figure: int) -> Window:
        if self._asked_window:
            return Window(self._asked_window, "--window")
        of_host = host_window(self.endpoint, self.endpoint.model, hermes_figure)
        if not (self.has_model or self.endpoint.context_length):
            of_host = HostWindow(_ASSUMED_WINDOW_TOKENS, "assumed")
        context = with_window(RequestContext(0, settings=self.settings), self.server_info, of_host)
        return Window(context.window, context.window_source)

    @property
    def run_setup(self) -> str:
        """The remedy for most faults, as a sentence."""
        return f"Run `{profile_command(self.profile, 'setup')}`."

    @property
    def why_inactive(self) -> str:
        """What keeps Hermes from loading the plugin and letting it trim, with the remedy; empty if nothing does."""
        if not self.hermes.has_middleware:
            return f"Hermes {self.hermes.version} has no request middleware. Run `hermes update`."
        if self.hermes.isolates_plugins(self.config):
            return ISOLATED
        if variable := kill_switch(self.environment):
            remedy = "Unset it, in the shell and in the profile's .env, and restart Hermes' gateway if one runs."
            return f"{variable} switches the plugin off. {remedy}"
        if PLUGIN in names(self.config, *DISABLED):
            return f"The plugin is in plugins.disabled. {self.run_setup}"
        if PLUGIN not in names(self.config, *ENABLED):
            return f"The plugin is not in plugins.enabled. {self.run_setup}"
        if not plugin_folders.can_load(self.hermes, self.home):
            return f"Hermes' interpreter, {self.hermes.python}, has no way to load the plugin. {self.run_setup}"
        return ""

    @property
    def missing_changes(self) -> list[Change]:
        """What `setup` would still write to config.yaml."""
        return needed_changes(self.config, self.endpoint, self.hermes)

    @property
    def why_not_ready(self) -> str:
        """The same, or else that `setup` has something left to do."""
        if self.why_inactive:
            return self.why_inactive
        if self.missing_changes:
            return f"config.yaml lacks settings that the plugin needs. {self.run_setup}"
        if plugin_folders.needs_link(self.hermes, self.home):
            return f"The dashboard's tab is missing or out of date. {self.run_setup}"
        return ""

    @property
    def is_active(self) -> bool:
        return not self.why_inactive

    @property
    def is_set_up(self) -> bool:
        """Whether the plugin is active, and also the context engine."""
        return self.is_active and lookup(self.config, ENGINE) == "lean"

    @property
    def configured_servers(self) -> Json:
        servers = section(self.config, "mcp_servers")
        return {str(name): server for name, server in servers.items() if lookup(server, ("enabled",), True)}

    @property
    def started_servers(self) -> Json:
        """The MCP servers that a recording starts. Without its tokens, one that uses OAuth would open a browser."""
        servers = self.configured_servers if self.mcp else {}
        return {name: server for name, server in servers.items() if lookup(server, ("auth",)) != "oauth"}

    @cached_property
    def stock_config(self) -> Json:
        """The config with the plugin off and every key that `setup` wrote taken back."""
        setup_record = SetupRecord.read(self.home)
        ours = setup_record.changes if setup_record else []
        return without_plugin(applied(self.config, reversals(self.config, ours)))

    def record_stock(self, job: Job) -> Recording:
        """Records without the plugin. Stock Hermes refuses a small window, so it is told the smallest it accepts."""
        recording = self._record(job, self.stock_config, self.environment, min_window=HERMES_MINIMUM)
        self._hermes_window = recording.facts["window"]
        return recording

    def record_as_configured(self, job: Job) -> Recording:
        return self._record(job, self._with_auto_resolved(self.config), self.environment)

    def record_lean(self, job: Job) -> Recording:
        """Records with the plugin: as configured where the plugin is on, else as it would be after `setup`."""
        if self.is_set_up:
            return self.record_as_configured(job)
        config = self._with_auto_resolved(applied(self.config, self.missing_changes))
        config = updated(config, ISOLATION, ABSENT)
        environment = {name: value for name, value in self.environment.items() if name not in KILL_SWITCHES}
        return self._record(job, config, environment, link=True)

    def find_internals(self) -> Json:
        """Where this Hermes has each entry of the table of internals, by its label; None for a missing one."""
        with self._scratch_run({}, self.environment) as (recorder, variables):
            return recorder.ask(self.hermes, {"task": "check_internals"}, variables)

    def _with_auto_resolved(self, config: Json) -> Json:
        """The config with each `auto` spelled out, since the plugin would take the recorder for a local server."""
        local = self.endpoint.local or not self.has_model
        window = self.window.tokens
        explicit = {
            "loading": self.settings.loading_for(local, window),
            "detail": self.settings.detail_for(local, window),
            "window": window,
        }
        return updated(config, SETTINGS, section(config, *SETTINGS) | explicit)

    def _record(
        self, job: Job, config: Json, environment: dict[str, str], *, min_window: int = 0, link: bool = False
    ) -> Recording:
        config = updated(config, ("mcp_servers",), self.started_servers or ABSENT)
        order = asdict(job) | asdict(replace(self.endpoint, api_key="", model=self.endpoint.model or "local-model"))
        # Where Hermes' own figure would count, the child has to ask for it. 0 tells it so.
        hermes_decides = self._window_given(HERMES_MINIMUM).source == MODEL_DATA
        order["window"] = self._hermes_window if hermes_decides else self.window.tokens
        order["min_window"] = min_window
        order["formats"] = list(FORMATS)
        order["memory_provider"] = lookup(config, ("memory", "provider"), "")
        with self._scratch_run(config, environment, link=link) as (recorder, variables):
            return Recording(*recorder.record(self.hermes, order, variables | self._surface(job)))

    @contextmanager
    def _scratch_run(
        self, config: Json, environment: dict[str, str], *, link: bool = False
    ) -> Iterator[tuple[Recorder, dict[str, str]]]:
        """A recorder, and the variables that start Hermes in a scratch home with this config."""
        with tempfile.TemporaryDirectory(prefix="hermes-lean-", ignore_cleanup_errors=True) as root:
            scratch = Scratch(Path(root).resolve(), self.home)
            scratch.fill(config)
            if link and PLUGIN not in self.hermes.entry_points and plugin_folders.needs_link(self.hermes, scratch.home):
                plugin_folders.write_link(self.hermes, scratch.home)
            with Recorder(scratch) as recorder:
                yield recorder, scratch.environment(environment, config, recorder.url) | self.hermes.variables

    def _surface(self, job: Job) -> dict[str, str]:
        """What the CLI or the gateway puts into the environment before it starts an agent."""
        if job.platform == "cli":
            variables = {"TERMINAL_CWD": str(Path.cwd())}
            if job.all_tools:
                variables["HERMES_INTERACTIVE"] = "1"
            return variables
        folder = os.path.expanduser(str(lookup(self.config, ("terminal", "cwd"), ".")))  # noqa: PTH111
        folder = folder if Path(folder).is_absolute() else str(Path.cwd())
        return {"TERMINAL_CWD": folder, "HERMES_PLATFORM": job.platform, "HERMES_EXEC_ASK": "1"}
