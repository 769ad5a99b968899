"""Hermes' real dashboard, on a scratch home."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from .home import HERMES_PYTHON
from .waiting import wait_for


@contextmanager
def dashboard(home):
    """Its address, while it runs."""
    log = home.root / "dashboard.log"
    command = [shutil.which("hermes", path=home.env["PATH"]), "dashboard", "--port", "0", "--no-open", "--skip-build"]
    variables = {**home.env, "PYTHONUNBUFFERED": "1"}
    if not any(Path(HERMES_PYTHON).parents[1].glob("lib/*/site-packages/hermes_cli/web_dist")):
        # This release ships no built page. Its server still signs in, and serves the tab's files and routes.
        (home.root / "page/assets").mkdir(parents=True, exist_ok=True)
        (home.root / "page/index.html").write_text("<html><head></head></html>")
        variables["HERMES_WEB_DIST"] = str(home.root / "page")

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())

    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=home.work, env=variables, stdout=output, stderr=output)
    try:
        yield wait_for(address, "the dashboard")[0]
    finally:
        process.kill()
        process.wait()
