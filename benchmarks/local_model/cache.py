"""llama.cpp, the models and Hermes' bundled skills, each fetched on first use."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

SMALL, LARGE = "SmolLM2-135M-Instruct", "SmolLM2-1.7B-Instruct"
QUANTISATION = {SMALL: "Q8_0", LARGE: "Q4_0"}
LLAMA_CPP = "llama.cpp=9222=cpu*"
HERMES = "hermes-agent==0.19.0"
CONVERTER_NEEDS = ("gguf>=0.17", "huggingface_hub", "ml_dtypes", "safetensors>=0.6")
DEFAULT_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hermes-lean-benchmark"


@dataclass
class Cache:
    folder: Path
    given_server: Path | None = None
    given_skills: Path | None = None

    def server(self) -> Path:
        if found := shutil.which(self.given_server or "llama-server"):
            return Path(found).resolve()
        if self.given_server:
            sys.exit(f"--llama-server: {self.given_server} is not a program")
        installed = self.folder / "llama.cpp/bin/llama-server"
        if not installed.exists():
            if not shutil.which("micromamba"):
                sys.exit("Put llama-server or micromamba on PATH, or give --llama-server.")
            channel = ("--override-channels", "--channel", "conda-forge")
            _run("Installing llama.cpp", "micromamba", "create", "-y", "-p", installed.parents[1], *channel, LLAMA_CPP)
        return installed

    def model(self, name: str) -> Path:
        file = self.folder / f"{name}-{QUANTISATION[name]}.gguf"
        if file.exists():
            return file
        quantiser = self.server().with_name("llama-quantize")
        if not quantiser.exists():
            sys.exit(f"{quantiser} is missing. It comes with llama.cpp, and is needed once, to make {file}.")
        python, converter = self._python(), Path(__file__).with_name("convert.py")
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            whole, quantised = Path(scratch, "whole.gguf"), Path(scratch, "quantised.gguf")
            _run("Preparing the converter", python, "-m", "pip", "install", *CONVERTER_NEEDS)
            _run(f"Downloading and converting {name}", python, "-P", converter, f"HuggingFaceTB/{name}", whole)
            _run(f"Quantising {name}", quantiser, whole, quantised, QUANTISATION[name])
            return quantised.rename(file)

    def skills(self) -> Path:
        """Hermes' installer copies these into each profile, but its wheel lacks them."""
        skills = self.given_skills or self.folder / "skills"
        if not self.given_skills and not skills.exists():
            download = (self._python(), "-m", "pip", "download", "--no-deps", "--no-binary", "hermes-agent", HERMES)
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                _run("Downloading Hermes' skills", *download, "--dest", scratch)
                with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
                    archive.extractall(scratch, filter="data")
                next(Path(scratch).glob("*/skills")).rename(skills)
        if not any(skills.rglob("SKILL.md")):
            sys.exit(f"{skills} holds no SKILL.md")
        return skills

    def _python(self) -> Path:
        """An environment of its own, so that nothing is installed beside Hermes."""
        environment = self.folder / "python"
        if not (environment / "bin/pip").exists():
            _run("Making a Python environment", sys.executable, "-m", "venv", environment)
        return environment / "bin/python"


def _run(purpose: str, *command: str | Path) -> None:
    print(f"{purpose}…", file=sys.stderr)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stdout[-2000:]}\n{purpose} failed with exit status {done.returncode}.")
