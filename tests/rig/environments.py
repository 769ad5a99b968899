"""Packages that cannot share the tests' environment, installed once into pytest's cache."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path


def installed(cache, *requirements):
    """The folder of a virtual environment with these packages."""
    folder = cache.mkdir("environment-" + hashlib.sha1(" ".join(requirements).encode()).hexdigest()[:8])
    if not (folder / "complete").exists():
        uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
        python = folder / "bin/python"
        subprocess.run([sys.executable, "-m", "venv", *(["--without-pip"] if uv else []), folder], check=True)
        install = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
        subprocess.run([*install, "--quiet", *requirements], check=True, cwd=folder)
        (folder / "complete").touch()
    return folder
