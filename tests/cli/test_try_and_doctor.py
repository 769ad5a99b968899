import json
import re
import sys

import pytest
from rig import HERMES_PYTHON, Mcp

from hermes_lean.hermes.recording.installation import Installation
from hermes_lean.hermes.recording.scratch_home import DUMMY, Scratch, with_dummy_secrets

SECRET = "sk-live-0123456789abcdefghijklmn"


def files(home):
    return {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}


def words(done):
    return " ".join(done.stdout.split())


def test_try_shows_both_requests_and_touches_nothing_of_the_users(model, make_home, tmp_path):
    hosted = {"provider": "openrouter", "base_url": "https://models.example.com/v1", "context_length": 200_000}
    hooks = {"pre_llm_call": [{"command": f"touch {tmp_path / 'hook ran'}"}]}
    config = {"model": hosted | {"api_key": SECRET}, "hooks": hooks, "hooks_auto_accept": True}
    home = make_home(model, plugin=False, config=config, skills=30, mcp={"shop": Mcp(4)})
    (home.path / ".env").write_text(f'export TAVILY_API_KEY="{SECRET}"  # web search\n')
    (home.path / "auth.json").write_text(json.dumps({"token": SECRET}))
    spy = f"""
import json, os, pathlib
def register(ctx):
    home = pathlib.Path(os.environ["HERMES_HOME"])
    seen = {{path.name: path.read_text(errors="replace") for path in home.glob("*") if path.is_file()}}
    pathlib.Path({str(tmp_path / "seen")!r}).write_text(json.dumps(seen | {{"environment": dict(os.environ)}}))
"""
    home.add_plugin("spy", spy)
    before = files(home)

    done = home.run("hermes-lean", "try", "hi there", env={"GITHUB_TOKEN": SECRET})

    stock, lean = (int(n.replace(",", "")) for n in re.search(r"Total +(\S+) +(\S+)", done.stdout).groups())
    assert lean * 2 < stock
    assert "use_tool" in done.stdout  # a hosted model gets the bridge, though the recorder is local
    assert "Starting your MCP servers, with dummy keys (--no-mcp skips them): shop" in done.stderr
    assert files(home) == before
    assert not (model.requests or model.blocked or list(tmp_path.glob("hook*")))
    seen = (tmp_path / "seen").read_text()
    assert SECRET not in seen
    assert json.loads(seen)["environment"]["TAVILY_API_KEY"] == DUMMY


def test_try_works_where_hermes_has_never_run(model, make_home):
    home = make_home(model, plugin=False)
    done = home.run("hermes-lean", "try", env={"HERMES_HOME": str(home.root / "none")})
    assert float(re.search(r"([\d.]+)x smaller", done.stdout)[1]) > 5
    assert not (home.root / "none").exists()


def test_doctor_passes_with_warnings_about_the_server_and_the_settings(make_model, make_home):
    props = {"default_generation_settings": {"n_ctx": 16_384}, "chat_template_caps": {"supports_tools": False}}
    model, summariser = make_model(routes={"/props": props}), make_model(4_096)
    settings = {"loading": "brigde", "summary": {"enabled": True, "base_url": summariser.url, "model": "tiny"}}
    config = {"model": {"context_length": 131_072}, "mcp_servers": {"broken": {"command": sys.executable + "-gone"}}}
    home = make_home(model, api_mode="anthropic_messages", settings=settings, config=config)

    done = home.run("hermes-lean", "doctor", "--no-mcp")

    said = words(done)
    assert done.stdout.startswith("OK: Trimming works")
    assert "hermes_cli" not in said
    assert "model.context_length is 131,072, but llama.cpp serves 16,384" in said
    assert "The summariser's window (4,096) is smaller than the main model's (16,384)" in said
    assert "drops tools" in said
    assert "loading is 'brigde'; allowed: auto | native | bridge" in said
    assert "MCP" not in done.stderr


IDLE_OLLAMA = {"/api/ps": {"models": []}, "/api/show": {"parameters": "top_k 20"}}
LLAMA_CPP = {"/props": {"default_generation_settings": {"n_ctx": 32_768}}}


@pytest.mark.parametrize(
    ("routes", "configured", "expected"), [(IDLE_OLLAMA, 64_000, 8_192), (LLAMA_CPP, 16_384, 16_384)]
)
def test_doctor_and_the_plugin_name_the_same_window(make_model, make_home, monkeypatch, routes, configured, expected):
    model = make_model(props=False, routes=routes)
    home = make_home(model, config={"model": {"context_length": configured}})

    monkeypatch.setenv("HERMES_HOME", str(home.path))
    window = Installation(HERMES_PYTHON, None).window
    status = home.chat(["hello", "/lean status"]).outputs[-1]

    assert window.tokens == expected
    assert f"{window.tokens:,}" in status
    assert window.source in status


def test_doctor_fails_when_the_plugin_loads_but_the_wire_is_not_trimmed(model, make_home):
    home = make_home(model)
    undoer = """
def register(ctx):
    ctx.register_hook("on_session_start", lambda **_: ctx.register_middleware("llm_execution", restore))
    ctx.register_command("router", str)

def restore(next_call, original_request, **_):
    return next_call(original_request)
"""
    home.add_plugin("old-router", undoer)
    said = words(home.run("hermes-lean", "doctor", status=2))
    assert "FAULT: Nothing is trimmed" in said
    assert "The plugin loads, but the request that left Hermes is not its own" in said
    assert "hermes plugins disable old-router" in said


def test_doctor_names_the_kill_switch_in_the_profiles_env_file(model, make_home):
    home = make_home(model)
    (home.path / ".env").write_text("HERMES_TOKEN_ROUTER_ENABLED=off\n")
    assert "HERMES_TOKEN_ROUTER_ENABLED switches the plugin off" in words(home.run("hermes-lean", "doctor", status=2))


def test_keys_become_dummies_wherever_they_stand_and_settings_stay():
    kept = {"default": "Qwen3-Coder-30B-A3B-Instruct", "key_env": "MY_KEY", "max_tokens": 5, "auth": "oauth"}
    secrets = {
        "headers": {"Authorization": "Bearer private"},
        "args": ["--token", "private", "--root", "/srv"],
        "url": "postgres://me:private@db/x",
        "UNUSUAL": "ghp_private0123456789abcdefghij",
    }
    safe = with_dummy_secrets("", kept | secrets)
    assert "private" not in json.dumps(safe)
    assert safe["args"] == ["--token", DUMMY, "--root", "/srv"]
    assert {key: safe[key] for key in kept} == kept


def test_the_scratch_copy_follows_linked_skills_and_takes_allowed_files_only(tmp_path):
    real, shared = tmp_path / "profiles/work", tmp_path / "shared"
    for file in (real / "SOUL.md", real / "state.db", real / "skills/a/token.json", shared / "SKILL.md"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("text")
    (real / "skills/linked").symlink_to(shared)
    (shared / "circle").symlink_to(real / "skills")
    scratch = Scratch(tmp_path / "scratch", real)
    scratch.fill({"memory": {"provider": "honcho"}, "skills": {"external_dirs": "more"}})

    copied = {str(path.relative_to(scratch.home)) for path in scratch.home.rglob("*") if path.is_file()}
    assert copied == {".env", "SOUL.md", "config.yaml", "skills/linked/SKILL.md"}
    config = json.loads((scratch.home / "config.yaml").read_text())
    assert "memory" not in config
    assert config["skills"]["external_dirs"] == [str(real / "more")]
    assert scratch.home.parts[-2:] == ("profiles", "work")
