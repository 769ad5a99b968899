"""Both install routes, from outside the checkout, into a Hermes that has no other copy of the plugin."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest
from rig import HERMES_PYTHON
from rig.dashboard import dashboard

CHECKOUT = Path(__file__).parents[2]


def environment(path, without):
    """A virtual environment with this one's packages, less those whose name holds a word of `without`."""
    venv.create(path, symlinks=True)
    (packages,) = path.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(word in entry.name for word in without):
            (packages / entry.name).symlink_to(entry)
    return path / "bin/python"


@pytest.fixture
def project(tmp_path):
    """All of it, since later releases of Hermes scan the whole repository before they install it."""
    unpublished = shutil.ignore_patterns(".*", "__pycache__", "dist", "build")
    return shutil.copytree(CHECKOUT, tmp_path / "project", ignore=unpublished)


@pytest.fixture
def home(model, make_home, tmp_path):
    """Its `hermes` is a wrapper script, as the installer's is."""
    python = environment(tmp_path / "agent", ["hermes_lean"]) if sys.executable == HERMES_PYTHON else HERMES_PYTHON
    wrapper = tmp_path / "commands/hermes"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec "{python}" -m hermes_cli.main "$@"\n')
    wrapper.chmod(0o755)
    home = make_home(model, plugin=False)
    home.env["PATH"] = os.pathsep.join([str(wrapper.parent), str(Path(shutil.which("git")).parent), os.defpath])
    return home


def assert_lean(request):
    assert "request_toolset" in request.tool_names
    assert "terminal" not in request.tool_names


def assert_has_tab(home):
    """Hermes' dashboard serves the tab, and the tab finds the one conversation."""
    with dashboard(home) as url, httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        token = re.search(r'__HERMES_SESSION_TOKEN__ *= *"(.+?)"', client.get("/").text)[1]
        assert "register(" in client.get("/dashboard-plugins/hermes-lean/index.js").text
        client.headers["X-Hermes-Session-Token"] = token
        assert client.get("/api/plugins/hermes-lean/latest").json()["opening"] == "hello"
        assert client.get("/api/plugins/hermes-lean/readiness").json() == {"problem": ""}


def test_from_git(home, project):
    git = ("git", "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        home.run(*git, *arguments)

    if "--yes-deps" in home.run("hermes", "plugins", "install", "--help").stdout:
        # This installer first downloads a Python of its own, for any plugin. Here is what it does after that.
        home.run("git", "clone", project, home.path / "plugins/hermes-lean")
        home.configure({"plugins": {"enabled": ["hermes-lean"]}})
    else:
        assert "hermes lean setup" in home.run("hermes", "plugins", "install", project.as_uri(), "--enable").stdout
    assert "not ready" in home.run("hermes", "lean").stdout
    assert "Run `hermes lean setup`" in home.run("hermes", "-z", "hello").stderr
    done = home.run("hermes", "lean", "setup", "--yes")

    assert "`hermes lean doctor`" in " ".join(done.stdout.split())
    assert home.config["context"] == {"engine": "lean"}
    assert_lean(home.first_request())
    assert_has_tab(home)


def test_the_catalogs_validator_accepts_it(home, project):
    if "validate" not in home.run("hermes", "plugins", "--help").stdout:
        pytest.skip("this Hermes has no validator; `make test-releases` runs one that has")
    report = json.loads(home.run("hermes", "plugins", "validate", project, "--json").stdout)
    assert {"name": "security scan", "ok": True, "detail": "safe"} in report["checks"]  # or installing asks first


def test_from_a_wheel_in_an_environment_of_its_own(home, project, tmp_path):
    python = environment(tmp_path / "own", ["hermes"])
    uv = shutil.which("uv") or Path(sys.executable).with_name("uv")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--python", sys.executable, project], check=True)
    (wheel,) = project.glob("dist/*.whl")
    subprocess.run([uv, "pip", "install", "--quiet", "--no-deps", "--python", python, wheel], check=True)
    command, before = python.with_name("hermes-lean"), home.config_file.read_bytes()

    done = home.run(command, "setup", "--yes")
    assert f"`{command}doctor`" in "".join(done.stdout.split())  # it is not on PATH
    assert_lean(home.first_request())
    assert_has_tab(home)
    home.run(command, "audit", "-", "--html", "page.html", stdin='[{"name": "ping"}]')
    assert "ping" in (home.work / "page.html").read_text()

    home.run(command, "setup", "--undo", "--yes")
    assert home.config_file.read_bytes() == before
    assert not (home.path / "plugins/hermes-lean").exists()
