"""Hermes behind the proxy. What it redacts and what the user deletes in it is gone from our side too."""

from __future__ import annotations

import json
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..archive.tables import Archive
from ..engine.host import Host
from ..errors import ArchiveError, LeanError
from ..hermes import state_db
from ..hermes.config import lookup
from ..hermes.locate import find_hermes
from ..hermes.setup.config_file import ConfigFile
from ..hermes.variables import profile_environment
from ..wire.view import Role, WireMessage

_SWEEP_SECONDS = 60  # between two looks for deleted sessions, as in the plugin


class ProxiedHermes(Host):
    """One for a run. Hermes may have an interpreter of its own, so its redaction runs in a child process."""

    def __init__(self, program: str, home: Path, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._has_failed = False
        self._home = home
        self._archive = Archive(state_db.archive_path(home))
        self._first_message = state_db.next_message(home)
        self._origins: dict[str, str] = {}  # by conversation, until the archive has them
        self._next_sweep = 0.0
        self._lock = threading.Lock()
        self._redactor = _start_redactor(program, home)
        self._follow_state_db()

    def stored_reply(self, text: str) -> str:
        return self._ask(text, None)

    def without_secrets(self, text: str, is_file: bool) -> str:
        return self._ask(text, is_file)

    def after_request(self, conversation: str, messages: Sequence[WireMessage]) -> None:
        """Tie the conversation to its session, which a request does not name, so that it is deleted with it."""
        asked = next((message.text for message in reversed(messages) if message.role is Role.USER), "")
        with self._lock:
            if origin := state_db.origin_by_message(self._home, asked, self._first_message):
                self._origins[conversation] = origin
            self._follow_state_db()

    def close(self) -> None:
        with self._lock:
            self._next_sweep = 0.0
            self._follow_state_db()
            self._archive.database.close()
            if self._redactor:
                self._redactor.communicate()
        if self._has_failed:
            self._warn("Hermes' redaction could not be run, so archived replies and carried text may hold secrets")

    def _follow_state_db(self) -> None:
        with suppress(ArchiveError):  # a request meets the same error, and reports it
            self._store_origins()
            if time.monotonic() >= self._next_sweep:
                self._next_sweep = time.monotonic() + _SWEEP_SECONDS
                state_db.remove_unwanted(self._archive, self._home, None)

    def _store_origins(self) -> None:
        for name in list(self._origins):
            if row := self._archive.find(name):
                if row.origin != self._origins[name]:
                    self._archive.set_origins({row.id: self._origins[name]})
                del self._origins[name]

    def _ask(self, text: str, is_file: bool | None) -> str:
        child = self._redactor
        if not text:
            return text
        if child and child.stdin and child.stdout:
            with self._lock, suppress(OSError, ValueError):
                print(json.dumps([text, is_file]), file=child.stdin, flush=True)
                return str(json.loads(child.stdout.readline()))
        self._has_failed = True
        return text


def _start_redactor(program: str, home: Path) -> subprocess.Popen[str] | None:
    switch = lookup(ConfigFile.read(home).values(), ("security", "redact_secrets"), None)
    try:
        hermes = find_hermes(program)
        variables = {"HERMES_REDACT_SECRETS": str(switch is None or switch), **profile_environment(home, hermes)}
        return subprocess.Popen(
            hermes.command_for("redaction"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**variables, **hermes.variables, "HERMES_HOME": str(home)},
            text=True,
            start_new_session=True,  # so that Ctrl-C, which only interrupts Hermes' turn, does not end it
        )
    except (LeanError, OSError):
        return None
