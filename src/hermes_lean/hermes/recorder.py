"""The endpoint that a recording points Hermes at. It keeps the agent's request and answers nothing."""

from __future__ import annotations

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ..wire.view import Json

_MODEL_ROUTES = ("/chat/completions", "/messages", "/responses")


@contextlib.contextmanager
def recording_endpoint(keep: Callable[[Json], bool]) -> Iterator[str]:
    """Yields its URL. A request that `keep` accepts is held open; all else, proxied traffic included, is refused."""
    closed = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length") or 0))
            is_for_the_model = self.path.startswith("/") and self.path.partition("?")[0].endswith(_MODEL_ROUTES)
            if is_for_the_model and body and keep(json.loads(body)):
                closed.wait()
                return
            with contextlib.suppress(ConnectionError):
                self.send_error(404)

        do_GET = do_CONNECT = do_POST

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            closed.set()
            server.shutdown()
