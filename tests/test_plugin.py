"""What the manifest and the packaging declare, against what the plugin does."""

import os
import tomllib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_origin, get_type_hints
from unittest.mock import Mock

import pytest

from hermes_lean import __version__, invocation, plugin
from hermes_lean.core.settings import Settings, read_settings
from hermes_lean.hermes.internals_table import HOOK_NAMES, RUNNING_GATEWAY, SHARED_GATEWAY
from hermes_lean.hermes.setup import yaml_edit

CHECKOUT = Path(__file__).parents[1]
MANIFEST = yaml_edit.parse((CHECKOUT / "plugin.yaml").read_text())
SCHEMA = MANIFEST["config_schema"]


@pytest.fixture
def context(monkeypatch):
    monkeypatch.setattr(invocation, "_program", invocation._program)  # registering changes it
    return Mock()


def registered(method):
    return sorted(call.args[0] for call in method.call_args_list)


def test_the_manifest_names_this_version():
    assert MANIFEST["version"] == __version__


def test_a_hook_that_this_hermes_does_not_know_is_left_out(context):
    plugin.register(context)
    assert set(registered(context.register_hook)) <= HOOK_NAMES.require()


def test_the_manifest_declares_exactly_what_is_registered(context, monkeypatch):
    monkeypatch.setattr(HOOK_NAMES, "find", lambda: {"on_session_delete", "post_auxiliary_call"})
    plugin.register(context)
    assert registered(context.register_tool) == sorted(MANIFEST["provides_tools"])
    assert registered(context.register_hook) == sorted(MANIFEST["provides_hooks"])
    assert registered(context.register_middleware) == sorted(MANIFEST["provides_middleware"])


def test_the_schema_has_every_setting_and_no_other():
    assert set(SCHEMA) == {setting.name for setting in fields(Settings)}


@pytest.mark.parametrize("setting", fields(Settings), ids=lambda setting: setting.name)
def test_the_schema_gives_a_settings_type_default_and_choices(setting):
    declared = SCHEMA[setting.name]
    kind = get_type_hints(Settings)[setting.name]
    if is_dataclass(kind):
        assert declared["type"] == "dict"
        assert all(key.name in declared["description"] for key in fields(kind))
        return
    assert declared["type"] == ("list" if get_origin(kind) is tuple else (get_args(kind) or [kind])[0].__name__)
    assert read_settings({setting.name: declared.get("default")}) == (Settings(), [])
    assert ("default" in declared) == (setting.default is not None)
    if kind is str:
        assert " | ".join(declared["choices"]) == setting.metadata["allowed"]


def test_installing_adds_nothing_to_hermes_own_dependencies():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert MANIFEST["python_runtime"] == "external"
    assert "hermes-agent" not in str([project["dependencies"], project["optional-dependencies"]])


def test_under_isolation_it_stays_off_and_says_why(context, monkeypatch):
    monkeypatch.setenv("HERMES_PLUGIN_HOST_PROCESS", "1")
    plugin.register(context)
    assert {call[0] for call in context.method_calls} == {"register_cli_command", "register_command"}
    name, handler, _ = context.register_command.call_args.args
    assert name == "lean"
    assert "hermes config set plugins.isolation in_process" in handler("status")


def test_inside_hermes_messages_name_its_command(context):
    plugin.register(context)
    assert invocation.command("audit --json") == "hermes lean audit --json"


@pytest.mark.parametrize(
    ("is_shared", "gateway", "warns"),
    [(True, os.getppid(), True), (True, os.getpid(), False), (True, None, False), (False, os.getppid(), False)],
    ids=["another process", "this process", "none runs", "only for messaging"],
)
def test_the_kill_switch_says_when_it_misses_the_gateway(context, monkeypatch, capfd, is_shared, gateway, warns):
    monkeypatch.setenv("HERMES_LEAN_ENABLED", "0")
    monkeypatch.setattr(SHARED_GATEWAY, "find", lambda: is_shared)
    monkeypatch.setattr(RUNNING_GATEWAY, "find", lambda: lambda cleanup_stale: gateway)
    plugin.register(context)
    assert ("hermes gateway restart" in capfd.readouterr().err) == warns
