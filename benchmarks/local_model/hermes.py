"""Real Hermes in a scratch home, and a recorder to put between it and llama-server."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

from rig import Fail, Home, Model, Request, Say
from rig.replies import BUILDERS, Usage
from server import Server


class Install(Home):
    """A default install with the bundled skills, and with patience: a CPU takes minutes over one stock request.

    Nothing is read ahead unless `settings` say so, since a scripted user makes no pauses but by accident.
    """

    def __init__(self, skills: Path, model: Model, *, plugin: bool = True, **options: object) -> None:
        if plugin:
            options["settings"] = {"read_ahead": "off", **(options.get("settings") or {})}
        super().__init__(model, plugin=False, **options)
        self.env.update(HERMES_LOCAL_STREAM_STALE_TIMEOUT="7200", HERMES_API_TIMEOUT="7200")
        shutil.copytree(skills, self.path / "skills")
        if plugin:
            self.run("hermes-lean", "setup", "--yes")

    def run(self, *command: object, **options: object) -> CompletedProcess:
        return super().run(*command, **options, timeout=None)


@dataclass
class Exchange:
    request: Request
    prompt: int  # this and the next two are the server's own figures
    cached: int
    prompt_seconds: float
    cpu_seconds: float
    first_token_at: float


class Recorder(Model):
    """Passes everything on to the server, whose counts and errors reach Hermes unchanged.

    The server writes one token. Hermes gets the next step of the script in its place, since the small model cannot
    call tools. With `props=False`, the routes that state the window are hidden.
    """

    def __init__(self, server: Server, name: str, *, props: bool = True) -> None:
        super().__init__(props=props)
        self.server, self.name = server, name
        self.exchanges: list[Exchange] = []
        self.refusals: list[dict] = []

    def complete(self, request: Request) -> Fail | tuple:
        cpu_before = self.server.cpu_seconds()
        response = self.server.complete(request, max_tokens=1)
        reply = response.json()
        if response.is_error:
            self.refusals.append(reply["error"])
            return Fail(response.status_code, reply)
        prompt, cached = reply["usage"]["prompt_tokens"], reply["usage"]["prompt_tokens_details"]["cached_tokens"]
        seconds, cpu = reply["timings"]["prompt_ms"] / 1_000, self.server.cpu_seconds() - cpu_before
        self.exchanges.append(Exchange(request, prompt, cached, seconds, cpu, time.time()))
        wants_answer = request.tools and request.get("max_tokens") != 1
        step = self.script.popleft() if self.script and wants_answer else Say()
        return BUILDERS[request.api_mode](step, Usage(prompt, cached, 1), {"id": reply["id"], "model": self.name})

    def describe(self, path: str, body: dict) -> Fail | dict:
        if not self.props:
            return Fail(404, "Not found")
        response = self.server.http.post(path, json=body) if body else self.server.http.get(path)
        return response.json() if response.is_success else Fail(response.status_code, response.text)
