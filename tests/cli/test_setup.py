import io
import json
import os
import sys
from pathlib import Path

import pytest
import yaml  # Hermes' own reader
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.cli import main
from hermes_lean.hermes import locate
from hermes_lean.hermes.config import ABSENT, updated
from hermes_lean.hermes.setup import yaml_edit

MINE = """\
# my own note
model:
  default: qwen3-9b   # the fast one
  base_url: 'http://localhost:11434/v1'

plugins:
  enabled:
  - weather  # keep
  disabled:
  - hermes-lean
  - noisy
tools:
  tool_search:
    # decided in March
    enabled: auto  # for now
    threshold_pct: 10
display: {compact: yes, note: "größer"}
agent:
  system_prompt: |
    Two lines,
    kept.
"""
WRITTEN = {
    "context": {"engine": "lean"},
    "auxiliary": {"compression": {"context_length": 10_000_000}},
    "code_execution": {"max_tool_calls": 500},
}
SAVED_AS = {
    "plain": MINE,
    "crlf": MINE.replace("\n", "\r\n"),
    "bom and crlf": "\ufeff" + MINE.replace("\n", "\r\n"),
    "cr": MINE.replace("\n", "\r"),
    "no final newline": MINE + "timezone: UTC",
    "document markers": f"---\n{MINE}...\n",
    "indented": "".join(f"  {line}" for line in MINE.splitlines(keepends=True)),
    "four spaces": yaml.safe_dump(yaml.safe_load(MINE), indent=4),
    "json": json.dumps(yaml.safe_load(MINE)),
    "pretty json": json.dumps(yaml.safe_load(MINE), indent=2),
    "repeated key": "tools:\n  old: 1\n" + MINE,
    "empty sections": MINE + "context:\nauxiliary: {}\ncode_execution: ~  # later\n",
    "merge key": MINE + "base: &base {mode: project}\ncode_execution:\n  <<: *base\n",
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path))
    monkeypatch.setattr(
        "hermes_lean.cli.setup.find_hermes", lambda _: locate.Hermes(Path(sys.executable), "0.19.0", True, {})
    )
    return tmp_path


@pytest.fixture
def config(home):
    (home / "config.yaml").write_text(MINE)
    return home / "config.yaml"


def setup(*flags):
    return main(["setup", "--yes", *flags])


def values(path):
    return yaml.safe_load(path.read_text("utf-8"))


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_config_as_people_save_it_gets_our_keys_and_comes_back_byte_for_byte(config, text, capsys):
    config.write_bytes(text.encode())
    expected = values(config) | WRITTEN
    expected["code_execution"] = (values(config).get("code_execution") or {}) | WRITTEN["code_execution"]
    expected["plugins"] = {"enabled": ["weather", "hermes-lean"], "disabled": ["noisy"]}
    expected["tools"]["tool_search"]["enabled"] = "off"
    expected["model"]["ollama_num_ctx"] = 0

    assert setup() == 0
    written = config.read_bytes().decode()
    assert values(config) == expected
    assert written.count("#") == text.count("#")
    assert "\r" not in text or "\n" not in written.replace("\r\n", "")

    assert setup() == 0
    assert "Already set up" in capsys.readouterr().out
    assert setup("--undo") == 0
    assert config.read_bytes() == text.encode()
    assert not (config.parent / "plugins/hermes-lean").exists()


KEYED = {
    "in lines": MINE.replace("model:\n", "model:\n  api_key: marked-key\n"),
    "on one line": json.dumps({"model": {"provider": "ollama", "api_key": "marked-key"}, "tools": {"tool_search": 1}}),
    "beside a changed value": "context: {engine: lcm, token: marked-key}  # was marked-key",
    "there is none": None,
}


@pytest.mark.parametrize("text", KEYED.values(), ids=KEYED)
@pytest.mark.parametrize("released", [False, True], ids=["new record", "record with a copy"])
def test_the_record_holds_no_key_and_still_leads_back_to_the_very_bytes(home, text, released):
    config, record = home / "config.yaml", home / "hermes-lean/setup.json"
    if text:
        config.write_text(text)
    setup()
    if released:
        changes = json.loads(record.read_text())["changes"]
        record.write_text(json.dumps({"changes": changes, "original": text, "written": config.read_text()}))
        setup()
    assert "marked" not in record.read_text() and "original" not in record.read_text()
    assert record.stat().st_mode & 0o777 == 0o600
    setup("--undo")
    assert (config.read_text() if config.exists() else None) == text


def test_only_the_lines_of_our_keys_change(config):
    setup()
    lost = set(MINE.splitlines()) - set(config.read_text().splitlines())
    assert lost == {"    enabled: auto  # for now"}
    assert '    enabled: "off"  # for now\n' in config.read_text()


def test_undo_keeps_what_the_user_changed_since(config):
    setup()
    edited = config.read_text().replace("max_tool_calls: 500", "max_tool_calls: 80").replace('"off"', "off")
    config.write_text(edited.replace("  - weather", "  - stocks\n  - weather") + "timezone: UTC  # new\n")
    setup("--undo")
    expected = yaml.safe_load(MINE) | {"code_execution": {"max_tool_calls": 80}, "timezone": "UTC"}
    expected["plugins"] = {"enabled": ["stocks", "weather"], "disabled": ["hermes-lean", "noisy"]}
    assert values(config) == expected
    assert "# my own note" in config.read_text()


def test_a_second_setup_after_an_edit_is_undone_too(config):
    config.write_text("model:\n  provider: openrouter\n")
    setup()
    config.write_text(config.read_text().replace("openrouter", "lmstudio"))
    setup()
    assert values(config)["model"] == {"provider": "lmstudio", "ollama_num_ctx": 0, "lmstudio_load_mode": "jit"}
    setup("--undo")
    assert config.read_text() == "model:\n  provider: lmstudio\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("model: {provider: anthropic}", {"model": {"provider": "anthropic"}}),
        ("model: {provider: ollama, ollama_num_ctx: 8192}", {"model": {"provider": "ollama", "ollama_num_ctx": 0}}),
        (
            "model: {provider: ollama, ollama_num_ctx: 64000}",
            {"model": {"provider": "ollama", "ollama_num_ctx": 64000}},
        ),
        ("model: qwen\nbase_url: http://10.0.0.2/v1", {"model": {"default": "qwen", "ollama_num_ctx": 0}}),
        (
            "model: {provider: 'custom:my-box'}\ncustom_providers: [{name: My Box, base_url: 'http://box.lan/v1'}]",
            {"model": {"provider": "custom:my-box", "ollama_num_ctx": 0}},
        ),
        ("auxiliary: {compression: {context_length: 32768}}", WRITTEN),
        (
            "auxiliary: {compression: {context_length: 128000}}",
            {"auxiliary": {"compression": {"context_length": 128000}}},
        ),
        ("code_execution: {max_tool_calls: 20}", {"code_execution": {"max_tool_calls": 20}}),
        ("tools:\n  tool_search: true", {"tools": {"tool_search": {"enabled": "off"}}}),
        ("tools:\n  tool_search: off", {"tools": {"tool_search": False}}),
        ("# nothing yet", WRITTEN),
        ("", WRITTEN),
    ],
)
def test_each_key_is_written_only_where_it_is_needed(config, before, after):
    config.write_text(before)
    assert setup() == 0
    assert {key: values(config)[key] for key in after} == after


def test_a_missing_config_is_created_private_and_removed_again(home):
    setup()
    assert values(home / "config.yaml")["plugins"] == {"enabled": ["hermes-lean"]}
    assert (home / "config.yaml").stat().st_mode & 0o777 == 0o600
    setup("--undo")
    assert not (home / "config.yaml").exists()


def test_a_linked_config_stays_a_link_with_its_mode(config, home):
    real = config.rename(home / "dotfiles.yaml")
    real.chmod(0o640)
    config.symlink_to(real)
    setup()
    assert config.is_symlink()
    assert (values(real)["context"], real.stat().st_mode & 0o777) == ({"engine": "lean"}, 0o640)


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [
        (MINE.encode(), 0o444, "is read-only"),
        (MINE.encode("utf-16"), 0o644, "Save it as UTF-8"),
        (MINE.encode("cp1252"), 0o644, "not UTF-8 (line 17)"),
        (b"model:\n\tapi_key: sk-private\n", 0o644, "line 2, column 1"),
        (b"- a list\n", 0o644, "must hold keys"),
        (b"plugins:\n  enabled: weather\n", 0o644, "plugins.enabled in config.yaml is 'weather'"),
        (b"shared: &same {engine: lcm}\ncontext: *same\n", 0o644, "cannot change context.engine"),
    ],
)
def test_a_config_that_cannot_be_changed_is_left_alone_with_the_cause(config, home, content, mode, cause, capsys):
    config.write_bytes(content)
    config.chmod(mode)
    assert setup() == 2
    error = capsys.readouterr().err
    assert cause in error
    assert "sk-private" not in error
    assert config.read_bytes() == content
    assert os.listdir(home) == ["config.yaml"]  # noqa: PTH208


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("\n", 1), ("", 2)])
def test_it_warns_of_replacing_an_engine_and_asks(config, answer, status, monkeypatch, capsys):
    config.write_text("context:\n  engine: lcm\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    assert main(["setup"]) == status
    assert 'This replaces your context engine "lcm"' in capsys.readouterr().out
    assert values(config)["context"]["engine"] == ("lcm" if status else "lean")


def test_an_edit_made_while_it_asks_is_not_overwritten(config, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: config.write_text("timezone: UTC\n") and "y")
    assert main(["setup"]) == 2
    assert "changed in the meantime" in capsys.readouterr().err
    assert config.read_text() == "timezone: UTC\n"


def test_profiles_are_honoured(config, home, capsys):
    for name in ("work", "play"):
        (home / "profiles" / name).mkdir(parents=True)
    (home / "active_profile").write_text("play\n")
    setup()
    assert [path.parent.name for path in home.glob("profiles/*/config.yaml")] == ["play"]
    setup("--profile", "work")
    assert values(home / "profiles/work/config.yaml")["context"] == {"engine": "lean"}
    assert config.read_text() == MINE
    assert setup("--profile", "wrok") == 2
    assert "default, play, work" in capsys.readouterr().err


def test_another_router_and_a_second_copy_are_noticed(config, home, capsys):
    source = 'ctx.register_tool("request_toolset")\nctx.register_command(\n    "router", handle)'
    for folder, name in (("weather", "weather"), ("idle", "idle"), ("one", "hermes-lean"), ("two", "hermes-lean")):
        (home / "plugins" / folder).mkdir(parents=True)
        (home / "plugins" / folder / "plugin.yaml").write_text(f"name: {name}\n")
        (home / "plugins" / folder / "__init__.py").write_text(source)
    setup()
    said = " ".join(capsys.readouterr().out.split())
    assert "weather also owns the tool request_toolset and the command /router" in said
    assert "hermes plugins disable weather" in said
    assert "installed more than once" in said
    assert "disable idle" not in said


_NAMES = st.sampled_from("abc")
_LEAVES = st.sampled_from([0, "off", "x", None, True, "é: #", [], ["p"], ["p", "q"], ["q"]])
_TREES = st.recursive(_LEAVES, lambda inner: st.dictionaries(_NAMES, inner), max_leaves=8)


@given(
    st.dictionaries(_NAMES, _TREES),
    st.lists(_NAMES, min_size=1, max_size=3).map(tuple),
    _LEAVES | st.just(ABSENT),
    st.sampled_from([False, True, None]),
)
def test_any_key_can_be_set_or_removed_in_any_style(tree, key, value, flow):
    tree = json.loads(json.dumps(tree))  # or equal lists become anchors
    edited = yaml_edit.with_value(yaml.safe_dump(tree, default_flow_style=flow), key, value)
    assert (yaml.safe_load(edited) or {}) == updated(tree, key, value)
