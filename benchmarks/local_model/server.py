"""One llama-server on loopback, for the length of a `with` block."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from cache import Cache

WINDOW = 8_192  # what SmolLM2 was trained on
TEMPLATE = Path(__file__).with_name("chat_template.jinja")
_START_SECONDS = 300


@dataclass
class Server:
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


@contextmanager
def serve(cache: Cache, model: str, window: int = WINDOW) -> Iterator[Server]:
    """Above `WINDOW` the model's answers mean nothing, but its counts and times do."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [cache.server(), "--model", cache.model(model), "--alias", model, "--host", "127.0.0.1", "--port", port]
    command += ["--ctx-size", window, "--override-kv", f"llama.context_length=int:{window}"]
    command += ["--jinja", "--chat-template-file", TEMPLATE, "--temp", 0]
    # One slot and no second cache, so that a request can reuse only what the one before it left.
    command += ["--parallel", 1, "--cache-ram", 0, "--slot-save-path", cache.folder]
    log = cache.folder / "llama-server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False) as http,
    ):
        try:
            if not _started(process, http):
                sys.exit(f"llama-server did not start; see {log}")
            yield Server(http, psutil.Process(process.pid))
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
