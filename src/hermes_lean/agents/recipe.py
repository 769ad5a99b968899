"""An agent's data file: where the agent keeps its model server, and how to give it another for one run.

CONTRIBUTING.md describes the file. Its texts are Jinja templates; what they are filled with never is one.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from jinja2 import ChainableUndefined, Environment

from ..errors import LeanError
from ..hermes.endpoint import read_endpoint
from ..hermes.locate import find_hermes, find_home
from ..hermes.setup.config_file import ConfigFile
from ..hermes.variables import profile_environment
from ..wire.values import Json, as_count, as_list, as_object, as_text
from .config_files import merged, parse_json5, read_config

DATA = Path(__file__).with_name("data")
_ANY_COMMAND = "_other"  # the file for a command that has none of its own
_EXPRESSION = re.compile(r"\{\{((?:(?!\}\}).)*)\}\}", re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}|\{env:(\w+)\}|\$(\w+)")
# The variable as a config's value names it, or the one that names its server. A table of variables alone says nothing.
_OPENAI_KEY_IN_USE = re.compile(r"OPENAI_API_KEY(?!': )|'OPENAI_BASE_URL': '[^']|https://api\.openai\.com")
_ROOMY_WINDOW_TOKENS = 1_000_000  # told to an agent whose compaction has no switch, so that it never comes due
_VERSION_SECONDS = 30
_JINJA = Environment(undefined=ChainableUndefined, keep_trailing_newline=True)


@dataclass(frozen=True)
class Configured:
    """The model that an agent would use by itself. Whatever its config does not say is empty."""

    upstream: str = ""  # the URL under which the API's routes lie
    model: str = ""
    model_is_named: bool = False  # among the agent's own arguments
    window: int = 0
    adds_version: bool = False  # the agent appends /v1 to the base URL that it is given, as Anthropic's SDKs do
    uses_openai_key: bool = field(default=False, compare=False)  # its config gives OPENAI_API_KEY a server
    signs_in: bool = field(default=False, compare=False)  # it may hold a key that no config shows
    unknown_server: str = field(default="", compare=False)  # why an empty `upstream` does not mean that it has none


@dataclass(frozen=True)
class Launch:
    """What makes an agent use the proxy."""

    arguments: list[str]  # ours around the user's
    variables: dict[str, str] = field(repr=False)
    files: dict[str, str] = field(repr=False)  # by their names in the run's own folder
    links: dict[str, str]  # likewise: files that the agent has to find there, and that we do not open


class Recipe:
    """The data file for one command line. Call `configured`, then `launch`."""

    def __init__(self, command: Sequence[str], model: str) -> None:
        """`model` is that of `--model`, if any."""
        name = Path(command[0]).stem.lower()
        self._file = data_file(name if name in known_agents() else _ANY_COMMAND)
        self.install = as_text(self._file.get("install"))  # the command that installs the agent, if it is known
        self.needs_model = bool(self._file.get("needs_model", True))  # it has to be told one along with a server
        self.naming_header = as_text(self._file.get("naming_header"))  # in which it names its conversation
        self.session_header = as_text(self._file.get("session_header"))  # or gives an id that several may share
        # What follows `--` is no option, for the agent or for us.
        self._words = list(takewhile(lambda word: word != "--", command[1:]))
        self._rest = command[1 + len(self._words) :]
        self._names: Json = {
            "env": dict(os.environ),
            "words": self._words,
            "options": partial(_options, self._words),
            "version": partial(_version, command[0]),
            "asked_model": model,
            "providers": data_file("_providers"),
            "roomy_window": _ROOMY_WINDOW_TOKENS,
            "read": read_config,
            "read_upwards": _read_upwards,
            "find_upwards": _find_upwards,
            "parse": _parse,
            "merged": merged,
            "expanded": _expanded,
            "absolute": lambda path: os.path.normpath(Path(path).expanduser().absolute()),
            "assigned": _assigned,
            "hermes_profile": partial(_hermes_profile, command[0]),
            "platform": sys.platform,
            "sep": os.sep,
            "pathsep": os.pathsep,
        }

    @property
    def profile_home(self) -> Path | None:
        """The home of the profile that Hermes will use; None for any other agent. Known after `configured`."""
        home = as_object(self._names.get("profile")).get("home")
        return home if isinstance(home, Path) else None

    def configured(self) -> Configured:
        """Read the agent's config. Raises LeanError where the agent cannot be put behind the proxy."""
        facts = self._define(self._file["facts"])
        if refusal := facts.get("refusal"):
            raise LeanError(refusal)
        upstream = as_text(facts.get("upstream")).strip().rstrip("/")
        adds_version = bool(upstream and facts.get("adds_version"))
        if adds_version:
            upstream = f"{upstream.removesuffix('/v1')}/v1"
        model = as_text(facts.get("model"))
        window = as_count(facts.get("window"))
        uses_openai_key = any(map(_OPENAI_KEY_IN_USE.search, map(repr, facts.values())))
        named, signs_in = bool(facts.get("named")), bool(facts.get("signs_in"))
        unknown_server = as_text(facts.get("unknown_server"))
        return Configured(upstream, model, named, window, adds_version, uses_openai_key, signs_in, unknown_server)

    def launch(
        self, url: str, model: str, api_key: str, folder: Path, *, keeps_provider: bool, foreign: bool = False
    ) -> Launch:
        """How to point the agent at `url`: by changing the address of its own provider, or by adding one.

        A `foreign` server is one for which the agent's own keys were not given.
        """
        self._names |= {"url": url, "model": model, "api_key": api_key, "folder": str(folder), "foreign": foreign}
        case = self._file.get("own_provider" if keeps_provider else "new_provider", {})
        self._define(case.get("facts", {}))
        sections = [self._filled({**section, "facts": None}) for section in (self._file.get("start", {}), case)]
        both = merged(*sections)
        files = as_object(both.get("files"))
        first, last = (_flat(section.get(key) for section in sections) for key in ("arguments", "last_arguments"))
        return Launch(
            arguments=[*first, *self._words, *last, *self._rest],
            variables={name: _written(value) for name, value in as_object(both.get("variables")).items()},
            files={name: _written(content) for name, content in files.items() if content},
            links={name: file for name, file in as_object(both.get("links")).items() if Path(file).exists()},
        )

    def _define(self, facts: Json) -> Json:
        """Work out each fact in turn. The later ones, and all that follows, can name it."""
        for name, template in facts.items():
            self._names[name] = self._filled(template)
        return {name: self._names[name] for name in facts}

    def _filled(self, template: Any) -> Any:
        """The value with its templates filled in. One that is a single expression keeps its type; none is left out."""
        if isinstance(template, dict):
            pairs = ((str(self._filled(key)), self._filled(value)) for key, value in template.items())
            return {key: value for key, value in pairs if value is not None}
        if isinstance(template, list):
            return [value for value in map(self._filled, template) if value is not None]
        if not isinstance(template, str):
            return template
        if expression := _EXPRESSION.fullmatch(template.strip()):
            return _JINJA.compile_expression(expression[1])(self._names)
        return _JINJA.from_string(template).render(self._names)


def data_file(name: str) -> Json:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def known_agents() -> list[str]:
    """The commands that have a data file."""
    return sorted(file.stem for file in DATA.glob("[!_]*.toml"))


def _options(arguments: Sequence[str], *flags: str) -> list[str]:
    """The values that the agent's own arguments give these flags, the latest first."""
    values: list[str] = []
    for place, argument in enumerate(arguments):
        flag, equals, value = argument.partition("=")
        if flag in flags:
            values += [value] if equals else arguments[place + 1 : place + 2]
    return values[::-1]


def _version(program: str) -> str:
    """What the agent prints for `--version`; empty where it cannot be asked."""
    try:
        command = [shutil.which(program) or program, "--version"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_VERSION_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()


def _read_upwards(*names: str) -> Json:
    """These files of the working folder and of those above it in its repository, the nearer over the further."""
    folders = []
    for folder in (Path.cwd(), *Path.cwd().parents):
        folders.append(folder)
        if (folder / ".git").exists():
            break
    return merged(*(read_config(str(folder / name)) for folder in reversed(folders) for name in names))


def _find_upwards(*names: str) -> str:
    """The nearest of these files, in the working folder or in any above it; empty where there is none."""
    files = (folder / Path(name).expanduser() for folder in (Path.cwd(), *Path.cwd().parents) for name in names)
    return str(next(filter(os.path.isfile, files), ""))


def _assigned(assignments: Iterable[str]) -> Json:
    """The table that `KEY=VALUE` arguments make. A value that is not TOML is a string."""
    tables = []
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        for line in (assignment, f"{key}={json.dumps(value)}"):
            with suppress(ValueError):
                tables.append(tomllib.loads(line))
                break
    return merged(*tables)


def _hermes_profile(program: str, name: str | None) -> Json:
    """The home, the model server and the variables of a Hermes profile, as the other commands read them."""
    home = find_home(name)
    hermes = None
    with suppress(LeanError):  # `run` says itself that there is no such program
        hermes = find_hermes(program)
    variables = profile_environment(home, hermes)
    endpoint = read_endpoint(ConfigFile.read(home).values(), variables)
    return {"home": home, "endpoint": endpoint, "variables": variables, "hermes": hermes}


def _parse(text: Any, source: str) -> Any:
    """The JSON in a variable's text."""
    try:
        return parse_json5(as_text(text))
    except (ValueError, RecursionError) as error:
        raise LeanError(f"cannot read {source}: {error}") from None


def _expanded(text: Any) -> str:
    """A config value with the variables that it names filled in."""
    return _VARIABLE.sub(lambda match: os.environ.get(match[match.lastindex or 0], ""), as_text(text))


def _flat(lists: Iterable[Any]) -> list[str]:
    """The arguments of these lists, in which a template may have made a list of one entry."""
    entries = (entry for arguments in lists for entry in as_list(arguments))
    return [str(word) for entry in entries for word in (entry if isinstance(entry, list) else [entry])]


def _written(value: Any) -> str:
    """A text as it is, and a table as JSON, which is YAML too."""
    return value if isinstance(value, str) else json.dumps(value, default=str)
