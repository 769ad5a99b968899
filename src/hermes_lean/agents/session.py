"""One run of an agent, from reading its config to the line on what was saved."""

from __future__ import annotations

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ..backends.windows import HostWindow
from ..core.settings import Settings
from ..errors import ArchiveError, LeanError
from ..hermes.config import PLUGIN
from ..hermes.locate import find_home
from ..hermes.state_db import archive_path
from ..proxy.access import Guard
from ..proxy.app import Proxy
from ..proxy.server import listen, serving
from ..proxy.upstream import Upstream
from ..relay.outcome import Outcome
from ..relay.service import Service
from ..terminal_text import printable
from .hermes_host import ProxiedHermes
from .process import own_status, run_agent
from .recipe import Configured, Recipe, known_agents
from .tally import saved_line
from .target import Target, choose_target

_LOG_NAME = "run.log"
_MAX_LOG_BYTES = 1 << 20  # about 6,000 requests; one older file is kept
_LOGGERS = ("hermes_lean", "uvicorn.error", "asyncio")


def run_through_proxy(command: Sequence[str], upstream: str, model: str, settings: Settings) -> int:
    """Run an agent's command line through a proxy of its own, and give its exit status."""
    recipe = Recipe(command, model)
    program = _program(command[0], recipe)
    configured = recipe.configured()
    target = choose_target(upstream, model, configured, needs_model=recipe.needs_model)
    if target.found:
        _say(f"using {target.model or 'the server'} at {target.api}, the usual port of {target.found}")

    home = recipe.profile_home or find_home()
    service = Service(target.api, settings, archive_path(home), "proxy", host_windows=_windows(configured, target))
    try:
        service.check_archive()
    except ArchiveError as error:
        _say(f"going on without the archive for now: {error}")
    outcomes: list[Outcome] = []
    proxy = Proxy(
        Upstream(target.api, exact=True),
        service,
        Guard(only_key=target.api_key if target.is_foreign else None),
        on_done=outcomes.append,
        naming_header=recipe.naming_header,
        session_header=recipe.session_header,
    )
    log_file = home / PLUGIN / _LOG_NAME
    with ExitStack() as stack:
        stack.enter_context(_logging_to(log_file))
        if recipe.profile_home:
            service.host = stack.enter_context(closing(ProxiedHermes(program, home, _say)))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hermes-lean-")))
        listener = stack.enter_context(listen("127.0.0.1", 0))
        root = f"http://127.0.0.1:{listener.getsockname()[1]}"
        url = root if target.keeps_provider and configured.adds_version else f"{root}/v1"
        launch = recipe.launch(
            url, target.model, target.api_key, folder, keeps_provider=target.keeps_provider, foreign=target.is_foreign
        )
        for name, text in launch.files.items():
            (folder / name).write_text(text, "utf-8")
        for name, file in launch.links.items():
            (folder / name).symlink_to(Path(file).absolute())
        stack.enter_context(serving(proxy, listener))
        status = run_agent([program, *launch.arguments], launch.variables)
    for obstacle in service.obstacles:
        _say(f"a request passed untouched: {obstacle}")
    troubles = proxy.errors.count + sum(outcome.warnings + bool(outcome.failure) for outcome in outcomes)
    if outcomes or not service.obstacles:
        _say(saved_line(outcomes) + (f"; {troubles} warning(s) in {log_file}" if troubles else ""))
    return own_status(status)


def _program(name: str, recipe: Recipe) -> str:
    """The file that a command's name stands for."""
    found = shutil.which(name)
    if found:
        return found
    if os.sep in name:
        raise LeanError(f"{name} is not a program that can be run")
    remedy = f"Install it with `{recipe.install}`" if recipe.install else f"Known agents: {', '.join(known_agents())}"
    raise LeanError(f"there is no {name!r} on PATH. {remedy}")


def _windows(configured: Configured, target: Target) -> dict[str, HostWindow]:
    """The window in the agent's config, which we now keep to in its place."""
    if not (configured.window and target.keeps_provider):
        return {}
    return {target.model: HostWindow(configured.window, "the agent's config", configured=True)}


class _PrivateLog(RotatingFileHandler):
    """A log that only its owner can read, also once it has rotated, and whatever mode it had."""

    def _open(self) -> TextIOWrapper:
        file = Path(self.baseFilename)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        for written in file.parent.glob(f"{file.name}*"):
            written.chmod(0o600)
        return super()._open()


@contextmanager
def _logging_to(file: Path) -> Iterator[None]:
    """Send the proxy's log to a file, since the terminal is the agent's."""
    try:
        handler: logging.Handler = _PrivateLog(file, "a", _MAX_LOG_BYTES, 1, "utf-8", errors="replace")
    except OSError as error:
        _say(f"going on without a log: cannot write {file}: {error.strerror}")
        handler = logging.NullHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    loggers = [logging.getLogger(name) for name in _LOGGERS]
    loggers[0].setLevel(logging.INFO)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        handler.close()


def _say(line: str) -> None:
    with suppress(OSError):  # the terminal may be gone, and the agent's status still counts
        print(f"hermes-lean: {printable(line)}", file=sys.stderr)
