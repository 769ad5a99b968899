"""Runs the agent on this terminal, as if the user had started it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from types import FrameType

from ..errors import LeanError

_PASSED_ON = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")  # as far as the system has them
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_SIGNAL_STATUS = 128  # plus its number is how a shell reports the end by a signal
_LOOPBACK = "127.0.0.1"


def run_agent(command: Sequence[str], variables: Mapping[str, str]) -> int:
    """Run a command with these further variables, pass signals on to it, and give its return code."""
    child: subprocess.Popen[bytes] | None = None
    early: list[int] = []  # those that came while it was being started

    def pass_on(number: int, _: FrameType | None) -> None:
        if child is None:
            early.append(number)
        elif not (signal.Signals(number).name in _FROM_KEYS and _has_the_keyboard()):
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]  # as under nohup
    before = {number: signal.signal(number, pass_on) for number in heeded}
    try:
        try:
            # Files that the shell opened for the command stay open. Python's own are never inherited.
            child = subprocess.Popen(command, env=_environment(variables), close_fds=False)
        except OSError as error:
            raise LeanError(f"cannot start {command[0]}: {error.strerror}") from None
        for number in early:
            child.send_signal(number)
        return child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def own_status(return_code: int) -> int:
    """Our exit status for the agent's. Where Ctrl-C ended it, this raises KeyboardInterrupt, which ends us that way."""
    if return_code == -signal.SIGINT:
        raise KeyboardInterrupt
    return return_code if return_code >= 0 else _SIGNAL_STATUS - return_code


def _has_the_keyboard() -> bool:
    """Whether this is the terminal's foreground job. A key's signal then reaches the agent without us."""
    if sys.platform == "win32":
        return True
    try:
        with open(os.ctermid(), "rb", buffering=0) as terminal:  # noqa: PTH123
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _environment(variables: Mapping[str, str]) -> dict[str, str]:
    """The agent's variables. Its requests to our proxy must not go to a web proxy."""
    environment = {**os.environ, **variables}
    exempt = environment.get("no_proxy") or environment.get("NO_PROXY", "")
    if exempt != "*" and any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in environment):
        hosts = ",".join(filter(None, [exempt, _LOOPBACK]))
        environment.update(NO_PROXY=hosts, no_proxy=hosts)
    return environment
