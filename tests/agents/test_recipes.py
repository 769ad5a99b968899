"""What each data file reads from an agent's config, and what it starts the agent with."""

import json
import os
import socket
import sys
import tomllib
from pathlib import Path

import pytest

from hermes_lean import LeanError
from hermes_lean.agents import target
from hermes_lean.agents.config_files import parse_json5
from hermes_lean.agents.recipe import Configured, Recipe, known_agents
from hermes_lean.agents.target import choose_target

DESK = "http://127.0.0.1:9/v1"  # only read, never asked
PROXY = "http://127.0.0.1:7/v1"
ENTRY = {"id": "big", "contextWindow": 32_768}
CONFIGS = {
    "opencode": {
        ".config/opencode/opencode.jsonc": {
            "model": "desk/big",
            "provider": {"desk": {"options": {"baseURL": DESK}, "models": {"big": {"limit": {"context": 32_768}}}}},
        }
    },
    "claude": {
        ".claude/settings.json": {
            "model": "big",
            "env": {"ANTHROPIC_BASE_URL": DESK.removesuffix("/v1"), "CLAUDE_CODE_MAX_CONTEXT_TOKENS": "32768"},
        }
    },
    "codex": {
        ".codex/config.toml": 'model = "big"\nmodel_provider = "desk"\nmodel_context_window = 32768\n'
        f'[model_providers.desk]\nbase_url = "{DESK}"\n'
    },
    "pi": {".pi/agent/models.json": {"providers": {"desk": {"baseUrl": DESK, "models": [ENTRY]}}}},
    "qwen": {
        ".qwen/settings.json": {
            "model": {"name": "big", "generationConfig": {"contextWindowSize": 32_768}},
            "env": {"OPENAI_BASE_URL": DESK},
        }
    },
    "openclaw": {
        ".openclaw/openclaw.json": {
            "agents": {"defaults": {"model": "desk/big"}},
            "models": {"providers": {"desk": {"baseUrl": DESK, "models": [ENTRY]}}},
        }
    },
    "hermes": {".hermes/config.yaml": f"model:\n  default: big\n  base_url: {DESK}\n  context_length: 32768\n"},
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home and environment. Gives a function that writes files there."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))

    def write(files, encoding="utf-8", newline="\n"):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content, indent=1)
            (tmp_path / name).write_text(text, encoding, newline=newline)

    return write


def launched(command, model="big", *, keeps_provider=True):
    recipe = Recipe(command, "")
    recipe.configured()
    return recipe.launch(PROXY, model, "flag-key", "/run", keeps_provider=keeps_provider)


def test_every_data_file_has_a_config_here():
    assert known_agents() == sorted(CONFIGS)


@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}], ids=["plain", "from Notepad"])
@pytest.mark.parametrize("agent", CONFIGS)
def test_the_server_the_model_and_the_window_come_from_the_agents_config(home, agent, saved):
    assert Recipe([agent], "").configured() == Configured()
    home(CONFIGS[agent], **saved)
    assert Recipe([f"/opt/bin/{agent}"], "").configured() == Configured(
        DESK, "big", window=32_768, adds_version=agent == "claude"
    )


@pytest.mark.parametrize("keeps_provider", [True, False])
@pytest.mark.parametrize("agent", CONFIGS)
def test_a_launch_names_the_proxy_and_the_model_as_text_and_puts_no_key_into_a_file(home, agent, keeps_provider):
    home(CONFIGS[agent] if keeps_provider else {})
    launch = launched([agent], "org/m-{{7*7}}:1.5", keeps_provider=keeps_provider)
    everything = json.dumps([launch.arguments, launch.variables, launch.files])
    assert "127.0.0.1:7" in everything and "org/m-{{7*7}}:1.5" in everything and "127.0.0.1:9" not in everything
    assert "flag-key" not in json.dumps([launch.arguments, launch.files])
    assert ("flag-key" in launch.variables.values()) != keeps_provider


def test_the_agents_own_arguments_and_the_projects_config_count(home):
    home(CONFIGS["codex"] | {".codex/far.config.toml": 'model = "huge"'} | CONFIGS["opencode"])
    assert Recipe(["codex", "exec", "--profile=far"], "").configured().model == "huge"
    assert Recipe(["codex", "-c", f"model_providers.desk.base_url={PROXY}"], "").configured().upstream == PROXY
    assert Recipe(["codex", "--", "-m", "no flag"], "").configured().model == "big"

    home({"opencode.json": {"model": "anthropic/claude"}})
    assert Recipe(["opencode"], "").configured() == Configured("https://api.anthropic.com/v1", "claude")
    assert Recipe(["opencode", "-m", "desk/small"], "").configured() == Configured(DESK, "small", model_is_named=True)


def test_pi_finds_the_provider_of_a_model_and_knows_who_appends_the_version(home):
    far = {"baseUrl": "https://example.com", "api": "anthropic-messages", "models": [{"id": "org/huge"}]}
    home({".pi/agent/models.json": {"providers": {"desk": {"baseUrl": DESK, "models": [ENTRY]}, "far": far}}})
    for named in ("org/huge", "far/org/huge"):
        expected = Configured("https://example.com/v1", "org/huge", model_is_named=True, adds_version=True)
        assert Recipe(["pi", "--model", named], "").configured() == expected


@pytest.mark.parametrize(
    ("version", "words", "arguments"),
    [
        ("1.19.5", "run hello", "run hello --model lean/big"),
        ("1.19.5", "", "--model lean/big"),
        ("opencode v2.2.5", "run -c -- -m", "run -c --standalone --model lean/big -- -m"),
        ("opencode v2.2.5", "--continue", "--continue --standalone"),
        ("opencode v2.2.5", "--standalone", "--standalone"),
        ("opencode v2.2.5", "serve", "serve"),
    ],
)
def test_opencode_2_gets_a_server_of_its_own_and_a_model_only_where_it_takes_one(home, version, words, arguments):
    home({"opencode": f"#!/bin/sh\necho {version}"})
    Path("opencode").chmod(0o755)
    launch = launched(["./opencode", *words.split()], keeps_provider=False)
    assert launch.arguments == arguments.split()
    assert json.loads(launch.variables["OPENCODE_CONFIG_CONTENT"])["compaction"] == {"auto": False}


def test_opencode_2s_form_of_a_config_is_read_and_overridden(home, monkeypatch):
    desk = {"settings": {"baseURL": DESK}, "models": {"big": {"limit": {"context": 8_192}}}}
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", json.dumps({"model": "desk/big#high", "providers": {"desk": desk}}))
    assert Recipe(["opencode"], "").configured() == Configured(DESK, "big", window=8_192)
    assert DESK not in launched(["opencode"]).variables["OPENCODE_CONFIG_CONTENT"]


def test_claude_code_goes_to_anthropic_only_with_a_key_and_gives_no_other_server_one(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-shell")
    signed_in = Recipe(["claude", "--model", "opus"], "").configured()
    chosen = choose_target(model.url, "", signed_in, needs_model=True)
    assert (signed_in.upstream, chosen.model, chosen.api_key, chosen.is_foreign) == ("", model.name, "none", True)

    monkeypatch.setenv("ANTHROPIC_API_KEY", "own-key")
    assert Recipe(["claude"], "").configured().upstream == "https://api.anthropic.com/v1"
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "1")
    assert Recipe(["claude"], "").configured().upstream == ""


def test_a_folder_chooses_claude_codes_server_only_once_it_is_trusted(home, monkeypatch, tmp_path):
    home({"code/repo/.claude/settings.json": {"env": {"ANTHROPIC_BASE_URL": DESK}}})
    monkeypatch.chdir("code/repo")
    home({".claude.json": {"projects": {f"{tmp_path}/code/re": {"hasTrustDialogAccepted": True}}}})
    with pytest.raises(LeanError, match="trust the folder"):
        Recipe(["claude"], "").configured()
    assert Recipe(["claude", "--setting-sources", "user"], "").configured().upstream == ""
    home({".claude.json": {"projects": {f"{tmp_path}/code": {"hasTrustDialogAccepted": True}}}})
    assert Recipe(["claude"], "").configured().upstream == DESK


def test_the_settings_that_the_user_gives_claude_code_stay(home):
    home({"mine.json": {"permissions": {"deny": ["Bash"]}}})
    for given in ("mine.json", Path("mine.json").read_text()):
        launch = launched(["claude", "--settings", given], keeps_provider=False)
        assert launch.arguments[-2:] == ["--settings", "/run/settings.json"]
        assert json.loads(launch.files["settings.json"])["permissions"] == {"deny": ["Bash"]}


@pytest.mark.parametrize("command", ["opencode --server http://127.0.0.1:9", "claude --bg hello"])
def test_work_that_another_process_would_do_is_refused(command):
    with pytest.raises(LeanError, match=command.split()[1]):
        Recipe(command.split(), "").configured()


def test_a_folder_that_qwen_may_not_trust_does_not_choose_the_server(home, monkeypatch):
    home(CONFIGS["qwen"] | {"repo/.qwen/settings.json": {"env": {"OPENAI_BASE_URL": PROXY}}})
    monkeypatch.chdir("repo")
    assert Recipe(["qwen"], "").configured().upstream == PROXY
    home({".qwen/settings.json": {"security": {"folderTrust": {"enabled": True}, "auth": {"baseUrl": DESK}}}})
    assert Recipe(["qwen"], "").configured().upstream == DESK


@pytest.mark.parametrize("file", [".env", ".qwen/.env", "work/.env", "work/repo/.qwen/.env"])
def test_a_dotenv_of_qwens_is_not_read_and_no_server_is_guessed_for_its_key(home, monkeypatch, tmp_path, model, file):
    """The file may name another server than the settings do, and hold that one's key."""
    home(CONFIGS["qwen"] | {file: f"OPENAI_BASE_URL={PROXY}\nOPENAI_API_KEY=secret", "work/repo/.git/HEAD": ""})
    monkeypatch.chdir("work/repo")
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-files-server")

    def chosen(flag=""):
        return choose_target(flag, "", Recipe(["qwen"], "").configured(), needs_model=True)

    with pytest.raises(LeanError, match="Set OPENAI_BASE_URL in your shell, or pass --upstream") as refusal:
        chosen()
    assert str(refusal.value).startswith(str(tmp_path / file))
    assert chosen(model.url).is_foreign and chosen(model.url).api_key == "none"
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    assert chosen() == target.Target(model.url, "big", keeps_provider=True)


def test_codex_gets_arguments_that_are_toml():
    arguments = launched(["codex"], 'a "b"', keeps_provider=False).arguments
    config = tomllib.loads("\n".join(arguments[1::2]))
    assert set(arguments[::2]) == {"-c"} and config["model"] == 'a "b"'
    assert config["model_providers"]["lean"]["base_url"] == PROXY and config["model_auto_compact_token_limit"] > 500_000


def test_what_the_user_or_an_administrator_laid_over_a_config_stays(home, monkeypatch, tmp_path):
    home({"admin/qwen.json": {"tools": {"exclude": ["web"]}}, "admin/config.yaml": "approvals: {mode: manual}"})
    home({"admin/.env": "LIMIT=1\n"})
    monkeypatch.setenv("QWEN_CODE_SYSTEM_SETTINGS_PATH", str(tmp_path / "admin/qwen.json"))
    monkeypatch.setenv("HERMES_MANAGED_DIR", str(tmp_path / "admin"))
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", '{"permission": {"bash": "deny"}}')

    qwen, hermes, opencode = (launched([name], keeps_provider=False) for name in ("qwen", "hermes", "opencode"))
    assert json.loads(qwen.files["settings.json"])["tools"] == {"exclude": ["web"]}
    assert qwen.variables["QWEN_CODE_SYSTEM_DEFAULTS_PATH"] == str(tmp_path / "admin/system-defaults.json")
    assert json.loads(hermes.files["config.yaml"])["approvals"] == {"mode": "manual"}
    assert hermes.links == {".env": str(tmp_path / "admin/.env")}
    assert json.loads(opencode.variables["OPENCODE_CONFIG_CONTENT"])["permission"] == {"bash": "deny"}


def test_another_command_keeps_the_server_of_the_sdk_that_we_do_not_stand_in_front_of(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://example.com/claude/")
    assert Recipe(["tool"], "").configured() == Configured("https://example.com/claude/v1", adds_version=True)
    assert list(launched(["tool"], "").variables) == ["ANTHROPIC_BASE_URL"]
    monkeypatch.setenv("OPENAI_BASE_URL", DESK)
    assert launched(["tool"], "").variables == {"OPENAI_BASE_URL": PROXY, "OPENAI_API_BASE": PROXY}


def test_a_broken_config_is_named_with_its_line(home):
    home({".config/opencode/opencode.json": '/* one\ntwo */ {\n"model" "x"}'})
    with pytest.raises(LeanError, match=r"opencode\.json: .* line 3"):
        Recipe(["opencode"], "").configured()


def test_json5_reads_as_its_authors_mean_it():
    text = """// top\n{ $include: 'it\\'s "here"', url: "http://a/*b*/", /* c, */ list: [1, "x,]", ], // d\n}"""
    assert parse_json5(text) == {"$include": 'it\'s "here"', "url": "http://a/*b*/", "list": [1, "x,]"]}


def test_the_flag_comes_first_then_the_config_then_a_usual_port(make_model, monkeypatch):
    listed = {"data": [{"id": "nomic-embed-text"}, {"id": "first"}, {"id": "big"}]}
    flagged, configured, usual = (make_model(routes={"/v1/models": listed}) for _ in range(3))
    other_service = make_model(routes={"/v1/models": {"status": "ok"}})
    own = Configured(configured.url, "mine")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        ports = {"one": f"http://127.0.0.1:{unused.getsockname()[1]}/v1", "two": other_service.url, "three": usual.url}
        monkeypatch.setattr(target, "usual_servers", lambda: ports)

        def chosen(flag, model, config):
            found = choose_target(flag, model, config, needs_model=True)
            return found.api, found.model, found.keeps_provider

        assert chosen(flagged.root, "", own) == (flagged.url, "first", True)
        assert chosen(flagged.root, "", Configured(configured.url, "big")) == (flagged.url, "big", True)
        assert chosen(flagged.root, "", Configured("https://example.com/v1", "big")) == (flagged.url, "big", False)
        assert chosen("", "", own) == (configured.url, "mine", True)
        assert chosen("", "asked", Configured()) == (usual.url, "asked", False)
        del ports["three"]
        with pytest.raises(LeanError, match=r"\(one\), \d+ \(two\)\. Start one, or pass --upstream"):
            chosen("", "", Configured())


@pytest.mark.parametrize(("env_key", "sent"), [("OPENAI_API_KEY", "none"), ("FAR_KEY", "from-the-shell")])
def test_a_key_that_the_config_gives_to_its_own_server_is_not_for_upstream(home, model, monkeypatch, env_key, sent):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-shell")
    far = f'model_provider = "far"\n[model_providers.far]\nbase_url = "https://example.com/v1"\nenv_key = "{env_key}"\n'
    home({".codex/config.toml": far})
    assert choose_target(model.url, "", Recipe(["codex"], "").configured(), needs_model=True).api_key == sent


def test_the_key_of_openrouter_does_not_go_to_a_server_that_is_left_over_in_hermes_config(home, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "hosted-key")
    home({".hermes/config.yaml": f"model: {{provider: openrouter, base_url: '{DESK}', api_key: desk-key}}"})
    assert Recipe(["hermes"], "").configured().upstream == "https://openrouter.ai/api/v1"
    assert launched(["hermes"]).variables["HERMES_LEAN_UPSTREAM_KEY"] == "hosted-key"


def test_a_hermes_whose_gateway_runs_every_chat_is_refused(home, monkeypatch, tmp_path):
    home({"later/hermes_cli/__init__.py": '__version__ = "0.24.0"', "later/agent/session_client_env.py": ""})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "later"))
    with pytest.raises(LeanError, match="runs every chat in its gateway"):
        Recipe([str(Path(sys.executable).with_name("hermes"))], "").configured()
