"""One llama-server for the length of a `with` block. Its Unix socket can be reached from a sandbox with no network."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from socket import create_server

import httpx
import psutil
from cache import SMALL, Cache

WINDOW = 8_192  # what SmolLM2 was trained on
STOCK_WINDOW = 65_536  # stock Hermes refuses to start below this, which is also SmolLM3's
_PROMPT_CACHE_MB = 4_000  # one of stock's prompts takes 1,200
_START_SECONDS = 300


@dataclass
class Server:
    socket: Path | None
    http: httpx.Client
    process: psutil.Process

    def complete(self, request: dict, max_tokens: int) -> httpx.Response:
        """The most likely answer, in one piece."""
        body = {key: value for key, value in request.items() if key != "stream_options"}
        body |= {"stream": False, "max_tokens": max_tokens}
        return self.http.post("/v1/chat/completions", json=body)

    def prompt(self, request: dict) -> str:
        return self.http.post("/apply-template", json=request).raise_for_status().json()["prompt"]

    def count(self, request: dict) -> int:
        """The request's exact size, with no inference."""
        reply = self.http.post("/tokenize", json={"content": self.prompt(request), "add_special": True})
        return len(reply.raise_for_status().json()["tokens"])

    def forget(self) -> None:
        """Empty the prefix cache."""
        self.http.post("/slots/0?action=erase").raise_for_status()

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system


def connect(socket: Path) -> httpx.Client:
    return httpx.Client(transport=httpx.HTTPTransport(uds=str(socket)), base_url="http://localhost", timeout=None)


@contextmanager
def serve(cache: Cache, model: str, window: int = WINDOW, template: Path | None = None) -> Iterator[Server]:
    """Above the window that a model was trained on its answers mean nothing, but its counts and times do."""
    command = [cache.server(), "--model", cache.model(model), "--alias", model]
    command += ["--ctx-size", window, "--override-kv", f"llama.context_length=int:{window}"]
    command += ["--jinja", "--chat-template-file", template or cache.template(model), "--temp", 0]
    command += ["--parallel", 1, "--slot-save-path", cache.folder]
    if model == SMALL:  # no second cache, so that a request can reuse only what the one before it left
        command += ["--cache-ram", 0]
    else:  # each request starts from the closest of all earlier prompts
        command += ["--cache-ram", _PROMPT_CACHE_MB, "--slot-prompt-similarity", 0]
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "llama.sock")
        yield from _run([*command, "--host", socket], connect(socket), socket, cache.folder / "llama-server.log")


@contextmanager
def serve_with_slots(cache: Cache, template: Path, batch: int) -> Iterator[Server]:
    """The small model on a loopback port, with llama.cpp's default of four slots that share one pool."""
    with create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [cache.server(), "--model", cache.model(SMALL), "--alias", SMALL, "--ctx-size", WINDOW]
    command += ["--jinja", "--chat-template-file", template, "--port", port, "--batch-size", batch]
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False)
    yield from _run(command, http, None, cache.folder / "llama-server.log")


def _run(command: list, http: httpx.Client, socket: Path | None, log: Path) -> Iterator[Server]:
    with (
        log.open("w") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output) as process,
        http,
    ):
        try:
            if not _started(process, http):
                sys.exit(f"llama-server did not start; see {log}")
            yield Server(socket, http, psutil.Process(process.pid))
        finally:
            process.kill()


def _started(process: subprocess.Popen, http: httpx.Client) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if http.get("/health", timeout=5).is_success:
                return True
        time.sleep(0.2)
    return False
