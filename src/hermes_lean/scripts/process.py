"""The `project` and `strict` modes: a child Python with the user's own rights. Neither is a sandbox."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

from ..core.data import load
from ..errors import LeanError
from ..wire.values import Json
from . import child
from .result import ScriptResult
from .rpc import CallRefused, LoadResult, ToolCall, parsed
from .run_log import RunLog
from .server import Server
from .stubs import module_source

# Named one by one: no pattern can tell which other variables hold a secret.
_INHERITED = {
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE"),
    *("LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
}
_ENVIRONMENTS = ("VIRTUAL_ENV", "CONDA_PREFIX")  # the variables that name a project's Python environment
_POLL_SECONDS = 0.01  # how long a script can run on after it has passed a limit


def run_in_process(code: str, log: RunLog, call: Callable[[str, Json], Any]) -> ScriptResult:
    """Run `code` in a child process, and carry out its tool calls with `call` until it ends or is stopped."""
    ended = threading.Event()

    def answer(request: ToolCall | LoadResult) -> Any:
        if isinstance(request, LoadResult):
            return log.load(request.id)
        try:
            number = log.admit(request)
        except CallRefused:
            if log.stopped:
                ended.wait()  # an answer would let the script go on until it is killed
            raise
        try:
            result = call(request.name, request.arguments)
        except Exception:
            log.settle(number, ok=False)
            raise
        log.settle(number, ok=True)
        return parsed(result)

    with (
        tempfile.TemporaryDirectory(prefix="hermes-lean-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile("a+b") as output,  # unlike a pipe, a file cannot be held open against us
        closing(Server(Path(folder), answer)) as server,
    ):
        _prepare(Path(folder), code, log, server)
        try:
            status = _supervise(_start(Path(folder), log.mode == "project", output), log, output)
        finally:
            ended.set()
        output.seek(0)
        return log.close(output.read(log.limits.output_bytes + 1), _failure(Path(folder), status))


def _prepare(folder: Path, code: str, log: RunLog, server: Server) -> None:
    """Write the script and the modules that it needs into `folder`."""
    preamble = (
        f"from _hermes_transport import Client as _Client\n{child.TOOL_ERROR}"
        f"_send = _Client({server.address!r}, {server.token!r}, ToolError).send"
    )
    files = {
        "launcher.py": child.source("launcher"),
        "_hermes_transport.py": child.source("transport"),
        "hermes_tools.py": module_source(log.tools.values(), preamble),
        "script.py": code,
    }
    for name, text in files.items():
        (folder / name).write_bytes(text.encode("utf-8", "backslashreplace"))
    (folder / "work").mkdir()
    (folder / "tmp").mkdir()


def _start(folder: Path, in_project: bool, output: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start the launcher: with the project's Python and folder, or with our Python in an empty folder."""
    if in_project:
        inherited = _INHERITED | {*_ENVIRONMENTS, "PYTHONPATH"}
        python = _project_python()
        working_folder = None
    else:
        inherited = _INHERITED
        python = sys.executable
        working_folder = folder / "work"
    environment = {name: value for name, value in os.environ.items() if name in inherited}
    environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder / "tmp"))
    try:
        return subprocess.Popen(
            [python, "-u", "-X", "utf8", str(folder / "launcher.py")],
            cwd=working_folder,
            env=environment,
            stdin=subprocess.PIPE,  # the launcher's lifeline
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise LeanError(f"Cannot start {python} for a script: {error.strerror}") from error


def _project_python() -> str:
    """The Python of the active virtual or conda environment, else our own."""
    for root in filter(None, map(os.environ.get, _ENVIRONMENTS)):
        for place in ("bin/python", "Scripts/python.exe", "python.exe"):
            if Path(root, place).is_file():
                return str(Path(root, place))
    return sys.executable


def _supervise(process: subprocess.Popen[bytes], log: RunLog, output: IO[bytes]) -> int:
    """Wait until the process ends or passes a limit, and return its exit status."""
    deadline = time.monotonic() + log.limits.seconds
    with process:
        try:
            while process.poll() is None and not log.stopped:
                if time.monotonic() >= deadline:
                    log.stop("time")
                elif os.fstat(output.fileno()).st_size > log.limits.output_bytes:
                    log.stop("output")
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL_SECONDS)
        finally:
            _kill_group(process)  # also after a success, for what the script started
    return process.returncode


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(process.pid, signal.SIGKILL)


def _failure(folder: Path, status: int) -> str:
    """The traceback that the launcher left, else a line about the exit status. Empty after a success."""
    if status == 0:
        return ""
    with suppress(OSError):
        return (folder / "failure").read_text("utf-8", "replace")
    return str(load("scripts")["report"]["exit"].format(status=status))
