import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hermes_lean.backends.classifier import classify
from hermes_lean.core.settings import Endpoint
from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.wire.view import Tool

CATALOG = Catalog([Tool(name, "A private description.", {}) for name in ("terminal", "read_file", "web_search")])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen = self.path, self.headers["Authorization"], json.loads(body)
        with contextlib.suppress(OSError):
            for piece in self.server.pieces:
                self.wfile.write(piece)
                if self.server.done.wait(self.server.pause):
                    return

    def log_message(self, *_):
        """Quiet."""


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.done, server.pause = threading.Event(), 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


def reply(content, status=200):
    return f"HTTP/1.0 {status} X\r\n\r\n{json.dumps({'choices': [{'message': {'content': content}}]})}".encode()


def ask(server, *pieces, timeout_ms=20_000):
    server.pieces = pieces
    endpoint = Endpoint(True, f"http://127.0.0.1:{server.server_port}/v1/", "small", "", timeout_ms)
    return classify("[Ann] is it jacket time? \ud83d", CATALOG, endpoint, "key")


def test_it_sends_the_message_and_tool_names_only(server):
    decision = ask(server, reply('<think>{"toolsets": []}? No.</think>```json\n{"toolsets": ["Web", "moon"]}\n```'))
    assert (decision.tools, decision.sure) == (("web_search",), True)
    path, authorization, body = server.seen
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer key", "small")
    system, user = (message["content"] for message in body["messages"])
    assert "file: read_file" in system and "private" not in system
    assert user == "is it jacket time? \ud83d"


def test_no_toolset_is_an_answer(server):
    assert ask(server, reply('{"toolsets": []}')).tools == ()


@pytest.mark.parametrize(
    "response",
    [
        *map(reply, ('{"toolsets": null}', '{"toolsets": ["moon"]}', '{"toolsets": [web]}', "Take a jacket.", None)),
        reply('{"toolsets": ["web"]}', 500),
        b"HTTP/1.0 200 OK\r\n\r\n<html>",
        b"",
    ],
)
def test_any_failure_leaves_the_rules_decision(server, response):
    assert ask(server, response) is None


def test_a_server_that_trickles_is_given_up_on(server):
    server.pause = 0.05
    assert ask(server, *(bytes([byte]) for byte in reply('{"toolsets": ["web"]}')), timeout_ms=300) is None
