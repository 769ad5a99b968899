"""A throwaway copy of a profile that shapes a request as the real one does, and holds no credentials."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...wire.values import Json
from ..config import ABSENT, SETTINGS, lookup, section, updated
from ..locate import profile_name
from ..setup.plugin_folders import BULK

DUMMY = "dummy-key-for-a-recording"
_FILES = (
    "SOUL.md",
    "memories/MEMORY.md",
    "memories/USER.md",
    "context_length_cache.yaml",  # these three let Hermes name the window without a network
    "models_dev_cache.json",
    "cache/openrouter_model_metadata.json",
)
# Folders, and the files that are copied from each.
_TREES = {
    "skills": re.compile(r"(SKILL|DESCRIPTION)\.md"),
    "plugins": re.compile(r"(?!.*(auth|token|secret|credential).*\.json).*\.(pyc?|so|ya?ml|toml|json|md|txt|html|sql)"),
}
_SECRET_NAME = re.compile(
    r"(key|keys|token|secret|password|passwd|credentials?|authorization|cookie|webhook(_url)?|dsn|(^|_)(pat|pass)|-auth)$",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(r"(?<![A-Za-z0-9/])(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}(?![A-Za-z0-9/])|(?<=://)[^/@\s]+(?=@)")
_SECRET_ASSIGNMENT = re.compile(r"((?:key|token|secret|password)=|\bBearer )[^&\s]+", re.IGNORECASE)
_DROPPED_VARIABLE = re.compile(
    r"(?i:\w+_proxy)|XDG_\w+|SSH_AUTH_SOCK|(CODEX|CLAUDE|GH)_(HOME|CONFIG_DIR)|TERMINAL_(CWD|ENV)"
    r"|HERMES_(SESSION_\w+|KANBAN_\w+|INTERACTIVE|DUMP_REQUESTS)"
)
_SKILL_FOLDERS = ("skills", "external_dirs")
# Keys that would make a recording run a command or reach a service.
_OFF: dict[tuple[str, ...], Any] = {
    ("hooks",): ABSENT,
    ("secrets",): ABSENT,
    ("fallback_model",): ABSENT,
    ("fallback_providers",): ABSENT,
    ("memory", "provider"): ABSENT,
    ("terminal", "backend"): ABSENT,  # Hermes would start the container, or log in, to describe it
    (*SETTINGS, "classifier"): ABSENT,
    (*SETTINGS, "summary"): ABSENT,
    ("security", "allow_lazy_installs"): False,
    ("security", "tirith_enabled"): False,
}


class Scratch:
    """A Hermes home under a temporary folder, which stands in for the user's own home folder too."""

    def __init__(self, root: Path, real_home: Path) -> None:
        self.root = root
        self.real_home = real_home
        if real_home.is_relative_to(Path.home()) and ".." not in real_home.parts:
            self.home = root / real_home.relative_to(Path.home())  # Hermes writes this path as ~/... in schemas
        else:
            profile = profile_name(real_home)
            self.home = root / (f".hermes/profiles/{profile}" if profile else ".hermes")

    def fill(self, config: Json) -> None:
        """Copies what shapes a request from the real home, and writes `config` with its secrets replaced."""
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / ".env").touch()  # without one, a .env in Hermes' checkout would outrank the dummies
        for name in _FILES:
            _copy(self.real_home / name, self.home / name)
        for name, allowed in _TREES.items():
            _copy_tree(self.real_home / name, self.home / name, allowed, set())
        config = with_dummy_secrets("", config)
        for key, value in _OFF.items():
            config = updated(config, key, value)
        if folders := lookup(config, _SKILL_FOLDERS, None):
            folders = folders if isinstance(folders, list) else [folders]
            config = updated(config, _SKILL_FOLDERS, [self._real_path(str(folder)) for folder in folders])
        for name, server in section(config, "mcp_servers").items():
            if isinstance(server, dict) and "command" in server:  # it needs its own caches, or npx downloads it anew
                variables = {"HOME": str(Path.home())} | section(server, "env")
                config = updated(config, ("mcp_servers", name, "env"), variables)
        (self.home / "config.yaml").write_text(json.dumps(config, ensure_ascii=False, default=str), "utf-8")

    def environment(self, real: Mapping[str, str], config: Json, proxy: str) -> dict[str, str]:
        """The variables for a recording.

        `proxy` refuses everything, so that only the MCP servers which the user was told of can be reached.
        """
        urls = (lookup(server, ("url",), "") for server in section(config, "mcp_servers").values())
        reachable = ["127.0.0.1", "localhost", *filter(None, (urlsplit(str(url)).hostname for url in urls))]
        kept = {
            name: with_dummy_secrets(name, value)
            for name, value in real.items()
            if not _DROPPED_VARIABLE.fullmatch(name)
        }
        caches = {"HF_HOME": "huggingface", "PLAYWRIGHT_BROWSERS_PATH": "ms-playwright"}
        programs = [str(self.real_home / folder) for folder in ("node/bin", "node_modules/.bin", "bin")]
        return {
            **{name: str(Path.home() / ".cache" / folder) for name, folder in caches.items()},
            **kept,
            **dict.fromkeys(("HOME", "USERPROFILE"), str(self.root)),
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy),
            "NO_PROXY": ",".join(reachable),
            "PATH": os.pathsep.join([real.get("PATH", os.defpath), *programs]),
            "HERMES_HOME": str(self.home),
            "HERMES_DISABLE_LAZY_INSTALLS": "1",  # or a later Hermes would install its dependencies for this home
            "HF_HUB_OFFLINE": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "GIT_OPTIONAL_LOCKS": "0",  # or Hermes' `git status` rewrites the index of the user's repository
        }

    def with_real_paths(self, json_text: str) -> str:
        """The text with each scratch path replaced by the real one."""
        for ours, theirs in ((self.home, self.real_home), (self.root, Path.home())):
            json_text = json_text.replace(json.dumps(str(ours))[1:-1], json.dumps(str(theirs))[1:-1])
        return json_text

    def _real_path(self, folder: str) -> str:
        return str(self.real_home / os.path.expanduser(os.path.expandvars(folder)))  # noqa: PTH111


def with_dummy_secrets(name: str, value: Any) -> Any:
    """A copy in which each secret is a dummy. Its name stays: Hermes offers many tools only where a key is set."""
    if isinstance(value, dict):
        return {str(key): with_dummy_secrets(str(key), item) for key, item in value.items()}
    if isinstance(value, list):
        items = []
        label = name
        for item in value:  # in a command line, the flag before a value says what it is
            items.append(with_dummy_secrets(label, item))
            label = item if str(item).startswith("--") else name
        return items
    if not isinstance(value, str) or not value:
        return value
    if _SECRET_NAME.search(name):
        return DUMMY
    return _SECRET_VALUE.sub(DUMMY, _SECRET_ASSIGNMENT.sub(rf"\1{DUMMY}", value))


def _copy(source: Path, target: Path) -> None:
    if source.is_file() and os.access(source, os.R_OK):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def _copy_tree(source: Path, target: Path, allowed: re.Pattern[str], above: set[Path]) -> None:
    """Copies the allowed files of a folder. It follows links, as Hermes does, but not in a circle."""
    if not source.is_dir() or source.resolve() in above:
        return
    for entry in source.glob("*"):
        if entry.is_dir() and not BULK.fullmatch(entry.name):
            _copy_tree(entry, target / entry.name, allowed, above | {source.resolve()})
        elif allowed.fullmatch(entry.name):
            _copy(entry, target / entry.name)
