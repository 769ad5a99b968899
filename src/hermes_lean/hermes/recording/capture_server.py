"""Runs Hermes against an endpoint that keeps the agent's first request and answers nothing."""

from __future__ import annotations

import contextlib
import json
import subprocess
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ...errors import LeanError
from ...wire import at_route
from ...wire.values import Json
from ..locate import Hermes
from .scratch_home import Scratch

_TIMEOUT_SECONDS = 300  # an MCP server may have to be downloaded first
_POLL_SECONDS = 0.02  # how soon the server notices its shutdown
_MAX_LOG_CHARS = 600  # the end of Hermes' output, which names the cause


class NoRequest(LeanError):
    """Hermes stopped before it sent anything."""


class Recorder(ThreadingHTTPServer):
    """The model server of a recording. It is also Hermes' HTTP proxy, in which role it refuses everything."""

    def __init__(self, scratch: Scratch) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.finished = threading.Event()
        self._scratch = scratch
        self._tool_count_file = scratch.root / "tool-count"
        self._log_file = scratch.root / "log"
        self._request = ""

    def record(self, hermes: Hermes, job: Json, variables: Mapping[str, str]) -> tuple[Json, Json]:
        """The first request of an agent, and what child.py found out about that agent."""
        places = {"recorder": self.url, "tool_count_file": str(self._tool_count_file)}
        facts = self.ask(hermes, {**job, **places, "task": "record"}, variables)
        if not self._request:
            raise NoRequest(f"Hermes sent no request: {facts.get('error') or self._end_of_log()}")
        return json.loads(self._scratch.with_real_paths(self._request)), facts

    def ask(self, hermes: Hermes, job: Json, variables: Mapping[str, str]) -> Json:
        """Runs child.py in Hermes' interpreter, serving it meanwhile, and returns its answer."""
        job_file = self._scratch.root / "job"
        answer_file = self._scratch.root / "answer"
        job_file.write_text(json.dumps(job))
        command = [*hermes.command_for("recording.child"), str(job_file), str(answer_file)]
        with self._log_file.open("wb") as log:
            self._hermes = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=variables)
        threading.Thread(target=self.serve_forever, args=(_POLL_SECONDS,), daemon=True).start()
        with self._hermes:
            try:
                self._hermes.wait(_TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                raise NoRequest(f"Hermes sent no request in {_TIMEOUT_SECONDS} seconds. Try --no-mcp.") from None
            finally:
                self._hermes.kill()
                self.finished.set()
                self.shutdown()
        if not answer_file.exists():
            raise NoRequest(f"Hermes sent no request: {self._end_of_log()}")
        answer: Json = json.loads(self._scratch.with_real_paths(answer_file.read_text()))
        return answer

    def _end_of_log(self) -> str:
        return self._log_file.read_text("utf-8", "replace").strip()[-_MAX_LOG_CHARS:]

    def keeps(self, request: Json) -> bool:
        """Keeps the agent's first request. One without tools is for a title or the like, unless the agent has none."""
        if self._request or not self._tool_count_file.exists():
            return False
        if not request.get("tools") and self._tool_count_file.read_text() != "0":
            return False
        self._request = json.dumps(request)
        if self._hermes.stdin:
            self._hermes.stdin.close()
        return True


class _Handler(BaseHTTPRequestHandler):
    server: Recorder

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length") or 0))
        is_for_the_model = self.path.startswith("/") and at_route(self.path.partition("?")[0])
        if is_for_the_model and body and self.server.keeps(json.loads(body)):
            self.server.finished.wait()
            return
        with contextlib.suppress(ConnectionError):
            self.send_error(404)

    do_GET = do_CONNECT = do_POST

    def log_message(self, *_: object) -> None:
        pass
